extends "res://liquid/liquid_test.gd"
## A headset's two views.


class Headset:
	extends XRInterfaceExtension
	## How far each display is turned outwards, in radians.
	var cant: float = 0.0
	var target: RID

	func eye(index: int) -> Transform3D:
		var side := 2 * index - 1
		return Transform3D(Basis(Vector3.UP, -side * cant), Vector3(0.2 * side, 0.0, 4.0))

	func lens() -> Projection:
		return Projection.create_perspective(30.0, 1.0, 0.1, 50.0)

	func _get_name() -> StringName:
		return &"Headset"

	func _is_initialized() -> bool:
		return true

	func _get_view_count() -> int:
		return 2

	func _get_render_target_size() -> Vector2:
		return Vector2(SIDE, SIDE)

	func _get_camera_transform() -> Transform3D:
		return Transform3D(Basis(), Vector3(0.0, 0.0, 4.0))

	func _get_transform_for_view(index: int, _origin: Transform3D) -> Transform3D:
		return eye(index)

	func _get_projection_for_view(
		_index: int, _aspect: float, _near: float, _far: float
	) -> PackedFloat64Array:
		return range(16).map(func(entry: int) -> float: return lens()[entry >> 2][entry & 3])

	func _pre_draw_viewport(render_target: RID) -> bool:
		target = render_target
		return true


func test_each_eye_sees_it_in_its_place() -> void:
	var centre := Vector3(0.1, -0.15, 1.0)
	stage([centre], {"fluid_color": Color.BLACK, "density": 900.0, "particle_size": 0.4})
	# Without glow, Godot's tone mapper binds a texture of one layer for two views, which fails validation.
	Rig.configure(camera.environment, {"glow_enabled": true, "glow_intensity": 0.0})
	var headset := Headset.new()
	XRServer.add_interface(headset)
	XRServer.primary_interface = headset
	view.use_xr = true
	for cant: float in [0.0, 0.08]:
		headset.cant = cant
		await frames(2)
		var texture := headset.get_render_target_texture(headset.target)
		for index: int in 2:
			var bytes := RenderingServer.get_rendering_device().texture_get_data(texture, index)
			var image := Image.create_from_data(SIDE, SIDE, false, Image.FORMAT_RGBAH, bytes)
			var local := headset.eye(index).inverse() * centre
			var clip := headset.lens() * Vector4(local.x, local.y, local.z, 1.0)
			var expected := 0.5 * SIDE * Vector2(1.0 + clip.x / clip.w, 1.0 - clip.y / clip.w)
			check_near(mean_place(covered(image)), expected, 0.75, "eye %d, turned by %s" % [index, cant])
	view.use_xr = false
	XRServer.primary_interface = null
	XRServer.remove_interface(headset)
