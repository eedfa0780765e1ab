extends "res://liquid/liquid_test.gd"
## The scene's lights, shadows and fog reach a liquid, and refractive glass shows it.
## timeout: 200

const BLOCK := Vector3i(16, 16, 4)
const PAINT := {
	"lighting_mode": FluidRenderer3D.LIGHTING_ENGINE, "opacity": 1.0, "fluid_color": Color.WHITE
}


func test_a_spot_light_lights_it_and_a_shadow_falls_on_it() -> void:
	stage(lattice(BLOCK), PAINT)
	camera.environment.background_color = Color.BLACK
	view.positional_shadow_atlas_size = 1024
	check_near(await middle(), Color.BLACK, 0.01)
	view.add_child(Rig.configure(SpotLight3D.new(), {"position": Vector3(0, 0, 2), "shadow_enabled": true}))
	check_greater((await middle()).r, 0.3)
	var card := add_card(Vector2(0.15, 0.15), Vector3(0, 0, 1), Color.BLACK)
	card.mesh = Rig.configure(BoxMesh.new(), {"size": Vector3(0.3, 0.3, 0.1)})
	card.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	await frames(1)
	check_less((await middle()).r, 0.05)


func test_each_kind_of_fog_hides_it_as_it_hides_a_wall() -> void:
	stage(lattice(Vector3i(8, 16, 4)), {"density": 1000.0, "fluid_color": Color.BLACK})
	add_card(Vector2(0.3, 1), Vector3(0.5, 0, 0.12), Color.BLACK)
	var fogs := [
		{"fog_enabled": true, "fog_density": 0.2},
		{
			"fog_enabled": true,
			"fog_mode": Environment.FOG_MODE_DEPTH,
			"fog_depth_begin": 1.0,
			"fog_depth_end": 7.0
		},
		{"fog_enabled": true, "fog_density": 0.0, "fog_height": 1.0, "fog_height_density": 0.7},
		{
			"volumetric_fog_enabled": true,
			"volumetric_fog_emission": Color.WHITE,
			"volumetric_fog_density": 0.2
		},
	]
	for fog: Dictionary in fogs:
		camera.environment = Rig.configure(
			Environment.new(), fog.merged({"background_mode": Environment.BG_COLOR})
		)
		for mode: int in [0, 1] if "fog_enabled" in fog else [1]:
			var image := await picture({"lighting_mode": mode})
			var wall := color_at(image, Vector3(0.5, 0, 0.12))
			check_greater(wall.g, 0.02)
			check_near(image.get_pixelv(MIDDLE), wall, 0.1 * wall.g + 0.005, "%s in mode %d" % [fog, mode])


func test_two_cameras_each_see_their_own_picture() -> void:
	stage(lattice(Vector3i(4, 4, 4)), PAINT.merged({"glow": 1.0, "fluid_color": Color.GREEN}, true))
	var other := add_view()
	other.world_3d = view.find_world_3d()
	other.size = Vector2i(64, 48)
	other.get_camera_3d().position.x = 0.5
	await frames(1)
	check_near(mean_place(covered(await picture())), Vector2(MIDDLE), 1.5)
	var image := await picture({}, other)
	check_less(color_at(image, Vector3.ZERO, other.get_camera_3d()).r, 0.2)
	check_eq(image.get_pixel(48, 40), Color.WHITE)


func test_refractive_glass_shows_it() -> void:
	# Godot's own copy of the screen draws this finding, with or without a liquid.
	allow_messages("Set 3, Binding 0, Index 0] is accessed by a OpTypeImage")
	stage(lattice(BLOCK), {"density": 1000.0, "fluid_color": Color.RED})
	var glass := {
		"refraction_enabled": true,
		"albedo_color": Color(0, 0, 0, 0),
		"roughness": 0.0,
		"metallic_specular": 0.0
	}
	add_card(Vector2.ONE, Vector3(0, 0, 1), Color.WHITE).material_override = Rig.configure(
		StandardMaterial3D.new(), glass
	)
	await frames(2)
	for mode: int in 2:
		check_near(await middle({"lighting_mode": mode}), Color.RED, 0.1)
