extends "res://liquid/liquid_test.gd"
## The liquid is the same wherever it and its camera are put, and in whatever it is drawn.
## launch: default
## launch: --rendering-method mobile

const FAR := Vector3(8000.0, 8000.0, -8000.0)
## A liquid that lets through half of the green and blue.
const RED := {
	"particle_size": 0.8,
	"fluid_color": Color.RED,
	"density": 0.693147,
	"use_fixed_thickness": true,
	"minimum_thickness": 1.0,
	"refraction_strength": 0.0,
}


func test_a_mirrored_or_stretched_parent_moves_the_particles_and_keeps_them_round() -> void:
	var points := lattice(Vector3i(8, 6, 2), 0.06, 0.02)
	_stage_lit(points)
	for stretched: bool in [false, true]:
		for scaled: Vector3 in [Vector3(-1, 1, 1), Vector3(1.5, -0.7, 2.0)]:
			var parent := Transform3D(Basis.from_scale(scaled) * Basis(Vector3.BACK, 0.4), Vector3(0.1, 0, 0))
			liquid.transform = Transform3D.IDENTITY
			liquid.set_points(parent * points)
			var expected := await picture({"use_anisotropy": stretched})
			liquid.transform = parent
			liquid.set_points(points)
			check_less(_apart(await picture(), expected), 0.001, "%s, anisotropy %s" % [scaled, stretched])


func test_a_mirrored_or_stretched_camera_sees_the_mirrored_picture() -> void:
	_stage_lit(lattice(Vector3i(8, 6, 2), 0.06, 0.02))
	var expected := await picture({"use_anisotropy": true})
	expected.flip_x()
	var parent := Node3D.new()
	view.add_child(parent)
	camera.reparent(parent)
	parent.scale = Vector3(-2.0, 3.0, 1.0)
	check_less(_apart(await picture(), expected), 0.001)


func test_fine_particles_look_the_same_8_km_away() -> void:
	_stage_lit(lattice(Vector3i(14, 14, 2), 0.004, 0.001))
	camera.position.z = 0.25
	for stretched: bool in [false, true]:
		var expected := await picture({"particle_size": 0.007, "use_anisotropy": stretched})
		for node: Node3D in [liquid, camera]:
			node.position += FAR
		# The sky is looked at again from there.
		await frames(6)
		check_less(_apart(await picture(), expected), 0.001, "anisotropy %s" % stretched)
		for node: Node3D in [liquid, camera]:
			node.position -= FAR


func test_in_a_transparent_viewport_it_is_like_tinted_glass() -> void:
	stage([Vector3.ZERO], RED)
	view.transparent_bg = true
	var glass := add_card(Vector2(0.2, 0.2), Vector3(0.52, 0.0, 0.4), Color(1.0, 0.0, 0.0, 0.5))
	for change: Callable in [
		view.set_msaa_3d.bind(Viewport.MSAA_4X),
		view.set_msaa_3d.bind(Viewport.MSAA_DISABLED),
		camera.environment.set_bg_color.bind(Color.BLACK),
		camera.environment.set_fog_enabled.bind(true),
		camera.environment.set_fog_density.bind(0.3),
		view.set_use_hdr_2d.bind(false),
	]:
		change.call()
		var image := await picture()
		# Without HDR 2D, Mobile has two bits of alpha, and a half may round either way.
		var is_coarse := not view.use_hdr_2d and RenderingServer.get_current_rendering_method() == "mobile"
		var tolerance := 0.35 if is_coarse else 0.02
		check_near(image.get_pixelv(MIDDLE), color_at(image, glass.position), tolerance, str(change))
		check_eq(image.get_pixel(2, 2).a, 0.0, "nothing beside it")


func test_a_clear_liquids_highlight_covers_in_a_transparent_viewport() -> void:
	var shiny := {"density": 0.0, "dir_light": Vector3.FORWARD, "specular_power": 20.0}
	stage([Vector3.ZERO], RED.merged(shiny, true))
	view.transparent_bg = true
	camera.environment.background_color = Color.BLACK
	var image := await picture()
	check_near(image.get_pixelv(MIDDLE), Color.WHITE, 0.15, "the highlight")
	check_less(color_at(image, Vector3(0.3, 0.0, 0.0)).a, 0.02, "the clear part")


func test_an_opaque_viewports_alpha_is_no_coverage() -> void:
	stage([Vector3.ZERO], RED)
	camera.environment.background_color = Color(0.0, 0.0, 0.0, 0.0)
	var seen := await middle()
	check_near(Vector3(seen.r, seen.g, seen.b), Vector3.ZERO, 0.01, "black stays black behind it")


## Water with a highlight, which reflects a sky that differs in every direction.
func _stage_lit(points: PackedVector3Array) -> void:
	stage(points, {"dir_light": Vector3(0.5, -0.3, -1.0), "specular_power": 30.0})
	liquid.environment_mode = FluidRenderer3D.ENVIRONMENT_SCENE
	add_sky("0.5 + 0.4 * EYEDIR")


## The mean distance between two pictures' colours.
func _apart(first: Image, second: Image) -> float:
	var sum := 0.0
	for y: int in SIDE:
		for x: int in SIDE:
			var gap := first.get_pixel(x, y) - second.get_pixel(x, y)
			sum += Vector3(gap.r, gap.g, gap.b).length()
	return sum / (SIDE * SIDE)
