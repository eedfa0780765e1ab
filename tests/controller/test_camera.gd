extends "res://world/world_test.gd"
## Canvases that Godot moves for the camera. The camera's motion alone never moves, stirs or smears ink.

const VIEW := Vector2i(96, 64)
const VIEW_MIDDLE := Vector2(48, 32)
const FITTED := {"auto_fit_to_window": true}
const WORLD := {"world_space": true, "edge_fade": 0.0}
const BOTH := {"auto_fit_to_window": true, "world_space": true}
const LAYERS: Array[String] = ["canvas", "far layer", "near layer", "Parallax2D", "ParallaxLayer"]
## A brush that stirs, and whose ink lasts.
const STIRRING := {"force_scale": 85.0, "input_radius": 0.06}

var _view: SubViewport
var _camera: Camera2D


func test_a_fitted_area_covers_the_view_in_every_layer() -> void:
	for kind: String in LAYERS:
		for settings: Dictionary in [FITTED, BOTH]:
			var rig := await _rig_in(kind, settings)
			Rig.configure(_camera, {"position": Vector2(700, -300), "zoom": Vector2(1.5, 1.5), "rotation": 0.4})
			rig.controller.splat(Vector2.ZERO, 1e5, Color.WHITE, Vector2.ZERO)
			await frames(2)
			check_near(_seen().total / (VIEW.x * VIEW.y), 1.0, 0.05, "%s %s" % [kind, settings])


func test_ink_stays_on_a_sprite_of_its_layer_and_is_not_stirred() -> void:
	for kind: String in LAYERS:
		for settings: Dictionary in [{}, WORLD, BOTH]:
			var rig := await _rig_in(kind, settings)
			var what := "%s %s" % [kind, settings]
			rig.add_pen(STIRRING)
			obstacle(rig, box(6, 6), {"position": Vector2(0, 14)})
			await frames(1)
			var laid := _seen()
			for _frame: int in 4:
				_camera.position += Vector2(3, -1)
				await frames(1)
			check_eq(rig.flow().peak, 0.0, what)
			var ink := _seen()
			check_near(ink.spread, laid.spread, 0.25, what)
			rig.controller.hide()
			rig.add_child(_mark())
			await frames(1)
			check_near(ink.centroid, _seen().centroid, 0.6, what)


func test_ink_is_under_the_pointer_in_every_layer() -> void:
	for kind: String in LAYERS:
		for settings: Dictionary in [{}, WORLD, FITTED, BOTH]:
			var rig := await _rig_in(kind, settings)
			Rig.configure(_camera, {"position": Vector2(12, 6), "zoom": Vector2(1.25, 1.25), "rotation": 0.3})
			rig.add_pen({"emit_mode": FluidBrushNode.EMIT_MODE_MOUSE})
			_point_at(Vector2(40, 25))
			await frames(1)
			check_near(_seen().centroid, Vector2(40, 25), 0.5, "%s %s" % [kind, settings])


func test_a_brush_finds_its_target_in_a_scaled_layer() -> void:
	var depths := await _rig_in("far layer", {})
	var target := _mark()
	depths.add_child(target)
	_camera.position = Vector2(30, 10)
	await frames(1)
	var shown := _seen().centroid
	target.hide()
	var rig := Rig.new(_view, BOTH)
	rig.add_pen({"emit_mode": FluidBrushNode.EMIT_MODE_TARGET_NODE, "emit_target_path": target.get_path()})
	await frames(1)
	check_near(_seen().centroid, shown, 0.6)


func test_a_camera_cut_leaves_no_streak() -> void:
	var mouse := {"emit_mode": FluidBrushNode.EMIT_MODE_MOUSE}
	var followed := {"emit_mode": FluidBrushNode.EMIT_MODE_TARGET_NODE, "emit_target_path": ^"../../Hud/Mark"}
	for case: Array in [[FITTED, {}], [BOTH, mouse], [{}, mouse], [BOTH, followed]]:
		var rig := await _rig_in("canvas", case[0])
		var hud := Rig.configure(CanvasLayer.new(), {"name": "Hud"})
		hud.add_child(Rig.configure(Node2D.new(), {"name": "Mark", "position": VIEW_MIDDLE}))
		_view.add_child(hud)
		rig.add_pen(STIRRING.merged(case[1]))
		_point_at(VIEW_MIDDLE)
		await frames(2)
		var dot := _seen().total
		_camera.position.x += 24
		await frames(2)
		check_near(_seen().total, 2.0 * dot, 0.1 * dot, "two dots with %s" % [case])
		check_eq(_seen().width_at(VIEW_MIDDLE.x - 12), 0.0, str(case))
		check_eq(rig.flow().peak, 0.0, str(case))


func test_a_brush_still_stirs_by_its_own_movement_while_the_camera_moves() -> void:
	for case: Array in [[Vector2(0, 3), true], [Vector2(2, 0), false]]:
		var rig := await _rig_in("canvas", FITTED)
		rig.add_pen(STIRRING.merged({"spread_force_to_advection_scale": 0.0}))
		for _frame: int in 5:
			await frames(1)
			rig.brush.position.x += 2
			_camera.position += case[0]
		if case[1]:
			# Its way over the screen is 1.0 from this. Pressure turns a slanting row of pushes a little.
			check_near(rig.flow().heading.normalized(), Vector2.RIGHT, 0.4, "across the camera's way")
		else:
			check_eq(rig.flow().peak, 0.0, "it rests on the screen when the camera follows it")


func test_a_wall_that_the_camera_passes_pushes_nothing() -> void:
	for case: Array in [["canvas", FITTED], ["Parallax2D", WORLD], ["Parallax2D", {}]]:
		var rig := await _rig_in(case[0], case[1].merged({"auto_sleep_enabled": false}))
		obstacle(_view, box(6, 30), {"position": Vector2(8, 0)})
		for _frame: int in 5:
			await frames(1)
			_camera.position.x += 3
		check_eq(rig.flow().peak, 0.0, str(case))


func test_an_obstacle_stops_only_the_ink_of_its_parallax_layer() -> void:
	var rig := await _rig_in("Parallax2D", {})
	rig.add_pen(FLAT)
	obstacle(rig, box(10, 10), {"position": Vector2(-20, 0)})
	obstacle(_view, box(10, 10), {"position": Vector2(20, 0)})
	await frames(2)
	check_solids(rig, [Vector2(-20, 0)], [Vector2(20, 0)], "the layer")


func test_a_waiting_stamp_or_splat_goes_with_its_parallax_layer() -> void:
	var rig := await _rig_in("Parallax2D", {})
	rig.add_pen({"emit_trigger": FluidBrushNode.EMIT_TRIGGER_SIGNAL})
	await frames(1)
	rig.brush.emit_once()
	rig.controller.splat(rig.global_position, 6, Color.WHITE, Vector2.ZERO)
	_camera.position.x += 30
	await frames(1)
	check_near(rig.ink().centroid, Vector2.ZERO, 0.1)


func test_a_viewports_picture_over_a_fitted_area_is_not_dragged_by_the_camera() -> void:
	var rig := await _rig_in("canvas", BOTH)
	var picture := Rig.viewport(rig, VIEW)
	picture.transparent_bg = true
	picture.add_child(Rig.configure(_mark(), {"position": VIEW_MIDDLE}))
	var stamp := {"brush_shape": 3, "global_texture_viewport_path": picture.get_path()}
	rig.add_pen(STIRRING.merged(stamp))
	await frames(3)
	_camera.position.x += 24
	await frames(2)
	check_greater(_seen().width_at(VIEW_MIDDLE.x - 24), 3.0, "the old stamp")
	check_eq(_seen().width_at(VIEW_MIDDLE.x - 12), 0.0)
	check_eq(rig.flow().peak, 0.0)


func test_a_zoom_leaves_the_flow_its_speed_in_the_world() -> void:
	var speeds := []
	for zoom: float in [1.0, 0.5]:
		var rig := await _rig_in("canvas", BOTH.merged({"curl_strength": 0.0, "viscosity": 0.0}))
		rig.controller.splat(Vector2.ZERO, 16, Color.WHITE, Vector2(40, 0))
		await frames(2)
		_camera.zoom = Vector2(zoom, zoom)
		await frames(2)
		speeds.append(rig.flow().at(Vector2(2, 0)).x)
	check_near(speeds[1] / speeds[0], 1.0, 0.15)


func test_a_turned_camera_leaves_a_brush_its_size() -> void:
	var rig := await _rig_in("canvas", BOTH)
	var amounts := []
	for angle: float in [0.0, 0.7]:
		_camera.rotation = angle
		rig.controller.clear()
		rig.add_dot(Vector2.ZERO, {"input_radius": 0.2})
		await frames(1)
		amounts.append(_seen().total)
	check_near(amounts[1] / amounts[0], 1.0, 0.05)


func test_a_zooming_shaking_camera_leaves_still_ink_as_it_was() -> void:
	var rig := await _rig_in("canvas", BOTH)
	rig.add_dot(Vector2(5, 3), {"input_radius": 0.1, "edge_hardness": 8.0})
	await frames(1)
	var laid := _seen()
	for frame: int in 41:
		_camera.rotation = 0.05 * sin(0.3 * PI * frame)
		_camera.zoom = Vector2.ONE * (1.0 + 0.3 * sin(PI * frame / 40.0))
		await frames(1)
	await frames(16)
	check_near(rig.controller.get_area_rect().size, Vector2(VIEW), 0.01, "the area fits the view again")
	note("%.3f %s %s %s %s" % [_seen().difference(laid), _seen().spread, laid.spread, _seen().total, laid.total])
	check_near(_seen().centroid, laid.centroid, 0.2)
	check_near(_seen().spread, laid.spread, 0.3)
	check_near(_seen().total / laid.total, 1.0, 0.05)


## A rig in the middle of a new view, in a layer of one of the LAYERS kinds.
func _rig_in(kind: String, settings: Dictionary) -> Rig:
	if _view != null:
		_view.free()
	_view = Rig.viewport(self, VIEW)
	_camera = Rig.configure(Camera2D.new(), {"ignore_rotation": false})
	_view.add_child(_camera)
	var layer: Node = _view
	var half := Vector2(0.5, 0.5)
	if kind.ends_with(" layer"):
		layer = Rig.configure(CanvasLayer.new(), {"follow_viewport_enabled": true})
		layer.follow_viewport_scale = 0.7 if kind == "far layer" else 1.3
		_view.add_child(layer)
	elif kind == "Parallax2D":
		layer = Rig.configure(Parallax2D.new(), {"scroll_scale": half, "scroll_offset": 0.5 * VIEW_MIDDLE})
		_view.add_child(layer)
	elif kind == "ParallaxLayer":
		layer = Rig.configure(ParallaxLayer.new(), {"motion_scale": half, "motion_offset": 0.5 * VIEW_MIDDLE})
		_view.add_child(ParallaxBackground.new())
		_view.get_child(-1).add_child(layer)
	var rig := Rig.new(layer, settings.merged({"texture_size": VIEW}))
	rig.position = Vector2.ZERO
	await frames(1)
	return rig


func _mark() -> Node2D:
	var corners := [Vector2(-3, -3), Vector2(3, -3), Vector2(3, 3), Vector2(-3, 3)]
	return Rig.configure(Polygon2D.new(), {"polygon": PackedVector2Array(corners)})


func _point_at(place: Vector2) -> void:
	_view.push_input(Rig.configure(InputEventMouseMotion.new(), {"position": place}), true)


func _seen() -> Ink:
	return Ink.seen(_view.get_texture().get_image())
