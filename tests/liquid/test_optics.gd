extends "res://liquid/liquid_test.gd"
## What light does in the liquid.

const GEOMETRIC := FluidRenderer3D.THICKNESS_GEOMETRIC
const SCENE := FluidRenderer3D.ENVIRONMENT_SCENE
## A liquid that shows only what its surface sends back.
const BLACK := {
	"fluid_color": Color.BLACK, "density": 100.0, "use_fixed_thickness": true, "minimum_thickness": 1.0
}


func test_colour_follows_the_formula_through_a_geometric_thickness() -> void:
	stage(lattice(Vector3i(21, 21, 17), 0.025), {"thickness_mode": GEOMETRIC})
	for _case: int in 4:
		var color := Color(rng.randf(), rng.randf(), rng.randf())
		var density := rng.randf_range(0.2, 5.0)
		var seen := await middle({"fluid_color": color, "density": density})
		check_near(seen, _passed(color, density, 0.5), 0.01, "%s at %s" % [color, density])


func test_thickness_ends_at_an_object_within() -> void:
	stage(lattice(Vector3i(21, 21, 17), 0.025), {"thickness_mode": GEOMETRIC})
	add_card(Vector2.ONE, Vector3(0.0, 0.0, 0.05), Color.WHITE)
	check_near(await middle(), _passed(liquid.fluid_color, 2.0, 0.2), 0.01, "geometric")
	liquid.set_points([Vector3(0, 0, 0.5), Vector3(0, 0, 1.0), Vector3(0, 0, -0.5)])
	var seen := await middle({"thickness_mode": 0, "particle_size": 0.4, "enable_blur_thickness": false})
	check_near(seen, _passed(liquid.fluid_color, 2.0, 0.1), 0.01, "two of three particles")


func test_accumulated_thickness_adds_each_particles_share() -> void:
	stage(lattice(Vector3i(1, 1, 6), 0.2), {"particle_size": 0.5})
	for share: float in [0.05, 0.12]:
		var image := await shown(FluidRenderer3D.DEBUG_THICKNESS_TEXTURE, {"particle_thickness_alpha": share})
		check_near(image.get_pixelv(MIDDLE).r, 6.0 * share, 0.003)


func test_each_thickness_blur_setting_spreads_a_peak() -> void:
	stage([Vector3.ZERO], {"particle_size": 0.3, "particle_thickness_alpha": 0.8})
	var last := 0.81
	for settings: Dictionary in [
		{"enable_blur_thickness": false},
		{"enable_blur_thickness": true},
		{"blur_thickness_filter_size": 10},
		{"blur_thickness_num_iterations": 3},
	]:
		var peak := (
			(await shown(FluidRenderer3D.DEBUG_THICKNESS_BLURRED_TEXTURE, settings)).get_pixelv(MIDDLE).r
		)
		check_between(peak, 0.4 * last, last - 0.01, str(settings))
		last = peak


func test_thin_liquid_is_hidden_faded_or_given_a_fixed_thickness() -> void:
	stage(lattice(Vector3i(1, 1, 2), 0.2), {"particle_size": 0.6, "enable_blur_thickness": false})
	var full := _passed(liquid.fluid_color, 2.0, 0.1)
	check_near(await middle({"minimum_thickness": 0.09}), full, 0.005, "thick enough")
	check_near(await middle({"minimum_thickness": 0.11}), Color.WHITE, 0.005, "too thin")
	check_near(await middle({"minimum_thickness": 0.0, "edge_softness": 1.9}), full, 0.005, "two particles")
	check_near(await middle({"edge_softness": 4.0}), full.lerp(Color.WHITE, 0.5), 0.005, "half of four")
	var fixed := await middle({"use_fixed_thickness": true, "minimum_thickness": 0.7})
	check_near(fixed, _passed(liquid.fluid_color, 2.0, 0.7), 0.005, "fixed")


func test_an_edge_under_the_liquid_is_shifted_by_snells_law() -> void:
	stage(
		lattice(Vector3i(8, 64, 1), 0.025),
		{"density": 0, "use_fixed_thickness": true, "minimum_thickness": 0.5}
	)
	liquid.particle_size = 0.4
	camera.set_orthogonal(1.0, 0.05, 100.0)
	liquid.rotation.x = -PI / 4.0
	add_card(Vector2(4.0, 2.0), Vector3(0.0, 1.0, -2.0), Color.BLACK)
	var shift := 0.5 * sin(PI / 4.0 - asin(sin(PI / 4.0) / 1.333)) * SIDE
	for strength: float in [0.0, 1.0, 0.5]:
		var image := await picture({"refraction_strength": strength, "blur_depth_filter_size": 2})
		var dark := 0.0
		for y: int in SIDE:
			dark += 1.0 - image.get_pixel(MIDDLE.x, y).r
		check_near(dark, MIDDLE.y - strength * shift, 0.7, "dark rows at %s" % strength)


func test_refraction_does_not_fetch_what_stands_in_front() -> void:
	stage(lattice(Vector3i(30, 30, 6)), {"density": 0, "refraction_strength": 3})
	liquid.rotation.x = -PI / 4.0
	add_card(Vector2(2.0, 0.1), Vector3(0.0, 0.0, 1.5), Color.BLACK)
	var with_liquid := covered(await picture()).size()
	check_near(with_liquid, covered(await picture({"visible": false})).size(), 0.1 * SIDE, "dark pixels")


func test_reflection_follows_fresnel_up_to_its_clamp() -> void:
	stage(lattice(Vector3i(20, 60, 1), 0.02), BLACK.merged({"environment_mode": SCENE}))
	for degrees: float in [0.0, 60.0, 70.0]:
		liquid.rotation_degrees.x = -degrees
		var schlick := 0.02 + 0.98 * pow(1.0 - cos(deg_to_rad(degrees)), 5.0)
		check_near((await middle()).g / schlick, 1.0, 0.08, "at %s°" % degrees)
	check_near((await middle({"fresnel_clamp": 0.05})).g, 0.05, 0.001, "clamped")
	check_eq(
		(await middle({"environment_mode": FluidRenderer3D.ENVIRONMENT_NONE})).g, 0.0, "with no environment"
	)


func test_it_reflects_each_side_of_the_scenes_sky_and_of_a_cubemap() -> void:
	stage(lattice(Vector3i(16, 16, 1), 0.02), BLACK.merged({"environment_mode": SCENE}))
	var sky := add_sky("max(EYEDIR, vec3(0.0))")
	var normals: Array[Vector3] = [Vector3(1, 0, 1), Vector3(0, 1, 1), Vector3(0, 0, 1)]
	for axis: int in 3:
		liquid.basis = Basis.looking_at(-normals[axis])
		check_near(_hue(await middle()), Basis()[axis], 0.12, "the sky along axis %d" % axis)
	camera.environment.sky_rotation.y = -PI / 2.0
	var reflected := _hue(await middle())
	camera.rotation.y = PI
	check_near(reflected, _hue(await middle()), 0.12, "the turned sky, as a camera sees it")
	camera.rotation.y = 0.0
	sky.set_shader_parameter("tint", Vector3(0.0, 9.0, 0.0))
	await frames(16)
	check_greater(_hue(await middle()).y, 0.95, "a changed sky")

	var faces: Array[Image] = []
	for color: Color in [Color.RED, Color.BLACK, Color.GREEN, Color.BLACK, Color.BLUE, Color.BLACK]:
		faces.append(Image.create_empty(4, 4, false, Image.FORMAT_RGB8))
		faces[-1].fill(color)
	liquid.environment_map = Cubemap.new()
	liquid.environment_map.create_from_images(faces)
	liquid.environment_mode = FluidRenderer3D.ENVIRONMENT_CUSTOM
	for axis: int in 3:
		liquid.basis = Basis.looking_at(-normals[axis])
		check_near(_hue(await middle()), Basis()[axis], 0.02, "the cubemap along axis %d" % axis)


func test_reflecting_the_sky_leaves_the_scenes_own_light_alone() -> void:
	stage(lattice(Vector3i(16, 16, 1), 0.02), BLACK)
	camera.environment.background_energy_multiplier = 0.5
	camera.attributes = CameraAttributesPractical.new()
	camera.attributes.exposure_multiplier = 1.5
	var card := add_card(Vector2(0.2, 0.2), Vector3(0.5, 0.0, 0.0), Color.WHITE)
	card.material_override = StandardMaterial3D.new()
	card.material_override.metallic = 1.0
	card.material_override.roughness = 0.0
	var images: Array[Image] = []
	for mode: int in [FluidRenderer3D.ENVIRONMENT_NONE, SCENE]:
		add_sky("vec3(0.1 * POSITION.z)")
		images.append(await picture({"environment_mode": mode}))
	var metal := color_at(images[0], card.position)
	check_near(color_at(images[1], card.position), metal, 0.002, "a metal card")
	check_near(
		images[1].get_pixelv(MIDDLE).g / metal.g, 0.02, 0.001, "the liquid's share of what the card reflects"
	)


func test_it_reflects_the_sky_that_the_weather_has_made() -> void:
	stage(lattice(Vector3i(16, 16, 1), 0.02), BLACK.merged({"environment_mode": SCENE}))
	add_sky("vec3(0.1, 0.3, 1.0)")
	var weather := VfxWeather.new()
	weather.intensity = 0.0
	weather.sky_saturation_shift = -1.0
	view.add_child(weather)
	await frames(8)
	var image := await picture()
	check_less(image.get_pixel(1, 1).s, 0.05, "the sky is grey")
	check_near(
		image.get_pixelv(MIDDLE) * 50.0, image.get_pixel(1, 1) * Color(1, 1, 1, 50), 0.08, "its reflection"
	)


func test_the_highlight_is_the_first_suns_or_the_given_ones() -> void:
	stage(lattice(Vector3i(16, 16, 1), 0.02), BLACK)
	camera.set_orthogonal(1.0, 0.05, 100.0)
	check_eq((await middle()).r, 0.0, "without a sun")
	var suns: Array[DirectionalLight3D] = []
	for color: Color in [Color.RED, Color.GREEN]:
		suns.append(DirectionalLight3D.new())
		suns[-1].light_color = color
		suns[-1].light_energy = 0.5
		view.add_child(suns[-1])
	check_near(await middle(), Color(0.5, 0, 0), 0.02, "the first sun")
	suns[0].hide()
	check_near(await middle(), Color(0, 0.5, 0), 0.02, "the first visible one")
	suns[1].rotation.y = 0.2
	for power: float in [250.0, 50.0]:
		check_near(
			(await middle({"specular_power": power})).g, 0.5 * pow(cos(0.1), power), 0.02, "off its peak"
		)
	suns[1].free()
	check_near(await middle({"dir_light": Vector3(0, 0, -5)}), Color.WHITE, 0.02, "a given direction")


func test_fog_lies_in_front_of_it() -> void:
	stage(lattice(Vector3i(16, 16, 1), 0.02), BLACK)
	camera.environment.fog_enabled = true
	camera.environment.fog_density = 0.2
	add_card(Vector2(0.2, 0.2), Vector3(0.4, 0.0, 0.05), Color.BLACK)
	var image := await picture()
	check_greater(image.get_pixelv(MIDDLE).b, 0.1, "fogged")
	check_near(image.get_pixelv(MIDDLE), color_at(image, Vector3(0.4, 0.0, 0.05)), 0.01, "as a black card is")


func _passed(color: Color, density: float, thickness: float) -> Color:
	var depth := (Color.WHITE - color) * density * thickness
	return Color(exp(-depth.r), exp(-depth.g), exp(-depth.b))


func _hue(color: Color) -> Vector3:
	return Vector3(color.r, color.g, color.b).normalized()
