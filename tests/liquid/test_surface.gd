extends "res://liquid/liquid_test.gd"
## The liquid's shape: depth, normals, smoothing and anisotropy.

const DEPTH := FluidRenderer3D.DEBUG_DEPTH_BLURRED_TEXTURE
const THICKNESS := FluidRenderer3D.DEBUG_THICKNESS_TEXTURE
const GEOMETRIC := FluidRenderer3D.THICKNESS_GEOMETRIC


func test_a_flat_slab_has_its_planes_normal() -> void:
	stage(lattice(Vector3i(32, 32, 4), 0.05, 0.005))
	var worst := 0.0
	for projection: int in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		camera.projection = projection
		camera.size = 1.4
		for turn: Vector3 in [Vector3.ZERO, Vector3(-0.8, 0.3, 0.2)]:
			liquid.rotation = turn
			for settings: Dictionary in [
				{"depth_filter": 0, "use_anisotropy": false}, {"depth_filter": 1}, {"use_anisotropy": true}
			]:
				var error := await lean(liquid.basis.z, settings)
				check_less(error, 3.0, "projection %d, turned %s, %s" % [projection, turn, settings])
				worst = maxf(worst, error)
	note("the normals are off by at most %.2f° on average" % worst)


func test_a_particle_is_a_sphere_of_its_size_in_world_units() -> void:
	stage([Vector3.ZERO])
	liquid.scale = Vector3.ONE * 3.0
	# The last one covers enough pixels to be shared among workgroups.
	for diameter: float in [0.2, 0.5, 1.2]:
		var image := await shown(FluidRenderer3D.DEBUG_DEPTH_TEXTURE, {"particle_size": diameter})
		var depth := image.get_pixelv(MIDDLE).r * 100.0 * diameter
		check_near(depth, 4.0 - 0.5 * diameter, 0.01, "the depth of its front")
		var radius := 0.5 * SIDE * tan(asin(diameter / 8.0)) / tan(deg_to_rad(10.0))
		check_near(sqrt(covered(image).size() / PI), radius, 0.25, "its radius in pixels")


func test_spheres_anywhere_in_a_wide_view_are_whole() -> void:
	stage([], {"particle_size": 1.5})
	camera.fov = 100.0
	for _case: int in 4:
		var centre := Vector3(rng.randf_range(-3, 3), rng.randf_range(-3, 3), rng.randf_range(-1, 1))
		liquid.set_points([centre])
		var image := await shown(FluidRenderer3D.DEBUG_DEPTH_TEXTURE)
		var wrong := 0
		for index: int in SIDE * SIDE:
			var pixel := Vector2i(index % SIDE, floori(index / float(SIDE)))
			var ray := camera.project_ray_normal(Vector2(pixel) + Vector2(0.5, 0.5))
			var miss := (centre - camera.position).cross(ray).length() - 0.75
			wrong += int(absf(miss) > 0.001 and (miss < 0.0) != (image.get_pixelv(pixel).r < 0.9))
		check_eq(wrong, 0, "wrong pixels of a sphere at %s" % centre)


func test_each_smoothing_setting_smooths_as_it_says() -> void:
	stage(lattice(Vector3i(18, 18, 3), 0.06, 0.02))
	for filter: int in 2:
		var usual := await lean(Vector3.BACK, {"depth_filter": filter})
		for rougher: Dictionary in [
			{"enable_blur_depth": false},
			{"blur_depth_filter_size": 3},
			{"blur_depth_num_iterations": 1},
			{"blur_depth_max_filter_size": 1},
			{"blur_depth_depth_scale": 0.1},
		]:
			check_greater(await _lean_with(rougher), 1.3 * usual, "%s with filter %d" % [rougher, filter])
		for smoother: Dictionary in [{"blur_depth_filter_size": 15}, {"blur_depth_num_iterations": 8}]:
			check_less(await _lean_with(smoother), 0.75 * usual, "%s with filter %d" % [smoother, filter])


func test_sheets_stay_apart_beyond_the_depth_scale_and_merge_within_it() -> void:
	var near := Transform3D(Basis(), Vector3(-0.4, 0.0, 1.0)) * lattice(Vector3i(16, 16, 1))
	stage(near + lattice(Vector3i(24, 24, 1)), {"blur_depth_filter_size": 15})
	for filter: int in 2:
		var beside := MIDDLE + Vector2i(5, 0)
		var apart := await shown(DEPTH, {"depth_filter": filter, "blur_depth_depth_scale": 10})
		check_near(apart.get_pixelv(beside).r * 10.0, 3.955, 0.02, "the far sheet beside the near one")
		var merged := await shown(DEPTH, {"blur_depth_depth_scale": 60})
		check_less(merged.get_pixelv(beside).r * 10.0, 3.85, "merged")


func test_the_narrow_range_filter_keeps_a_slope_that_the_bilateral_one_bends() -> void:
	stage(lattice(Vector3i(32, 32, 3)), {"blur_depth_filter_size": 20, "blur_depth_depth_scale": 1})
	liquid.rotation.x = -0.9
	var bilateral := await lean(liquid.basis.z)
	var narrow := await lean(liquid.basis.z, {"depth_filter": FluidRenderer3D.DEPTH_FILTER_NARROW_RANGE})
	check_less(narrow, minf(3.0, 0.5 * bilateral), "against %.1f°" % bilateral)


func test_a_calm_surface_has_no_stripes_however_near_it_is() -> void:
	stage(lattice(Vector3i(12, 2, 20), 0.1, 0.007), {"particle_size": 0.16, "blur_depth_filter_size": 15})
	view.size = Vector2i(48, 256)
	camera.fov = 50.0
	# Along the surface, down on it, and down on its far edge.
	for look: Array in [[0.2, 0.9, -0.1], [0.3, 0.0, -1.3], [0.3, -0.9, -1.0]]:
		camera.transform = Transform3D(Basis(Vector3.RIGHT, look[2]), Vector3(0.0, look[0], look[1]))
		for filter: int in 2:
			var image := await shown(FluidRenderer3D.DEBUG_NORMALS, {"depth_filter": filter})
			var bends: Array[float] = []
			for y: int in range(8, 248):
				for x: int in range(4, 48, 8):
					var rows := [-1, 0, 1].map(func(down: int) -> Color: return image.get_pixel(x, y + down))
					if image.get_pixel(x, y - 8).r < 0.99:
						bends.append(absf(rows[0].g - 2.0 * rows[1].g + rows[2].g))
			var mean: float = bends.reduce(func(a: float, b: float) -> float: return a + b) / bends.size()
			note("%s %d %.4f" % [look, filter, mean])
			check_less(mean, 0.005, "the normals' second difference from %s with filter %d" % [look, filter])


func test_smaller_maps_lose_detail_and_stay_in_place() -> void:
	var centre := Vector3(0.2, -0.1, 0.0)
	stage([centre], {"particle_size": 0.5, "particle_thickness_alpha": 0.5, "blur_thickness_filter_size": 1})
	for setting: String in [
		"depth_map_size", "thickness_map_size", "blur_depth_size_divisor", "blur_thickness_size_divisor"
	]:
		var feature := DEPTH if "depth" in setting else FluidRenderer3D.DEBUG_THICKNESS_BLURRED_TEXTURE
		var usual: int = liquid.get(setting)
		var fine := await shown(feature)
		var coarse := await shown(feature, {setting: 4 if "divisor" in setting else 24})
		check(fine.get_data() != coarse.get_data(), setting + " changes the picture")
		check_near(mean_place(covered(coarse)), camera.unproject_position(centre), 1.0, setting)
		check_near(color_at(coarse, centre).r / color_at(fine, centre).r, 1.0, 0.06, setting)
		liquid.set(setting, usual)


func test_a_sheet_at_any_angle_is_as_thin_as_its_ellipsoids() -> void:
	stage(lattice(Vector3i(20, 20, 1), 0.03), {"thickness_mode": GEOMETRIC, "use_anisotropy": true})
	for ratio: float in [1.0, 2.0, 4.0, 8.0]:
		var turn := Basis.from_euler(TAU * Vector3(rng.randf(), rng.randf(), rng.randf()))
		liquid.transform = Transform3D(turn, 20.0 * Vector3(rng.randf(), -rng.randf(), rng.randf()))
		camera.transform = liquid.transform.translated_local(Vector3(0.0, 0.0, 4.0))
		var thickness := (await shown(THICKNESS, {"anisotropy_max_ratio": ratio})).get_pixelv(MIDDLE).r
		# Axes of ratio : ratio : 1 that keep the sphere's volume.
		check_near(thickness / (0.1 * pow(ratio, -2.0 / 3.0)), 0.97, 0.05, "at a ratio of %s" % ratio)


func test_a_particle_with_too_few_neighbours_stays_a_sphere() -> void:
	stage(lattice(Vector3i(9, 9, 1), 0.07), {"thickness_mode": GEOMETRIC, "use_anisotropy": true})
	# Within the default radius of 0.15 the middle one has 12 neighbours, and within 0.11 it has 8.
	for case: Array in [[12, 0.0, 0.04], [13, 0.0, 0.1], [9, 0.11, 0.1], [8, 0.11, 0.04]]:
		var image := await shown(THICKNESS, {"anisotropy_min_neighbors": case[0], "anisotropy_radius": case[1]})
		check_near(image.get_pixelv(MIDDLE).r, case[2], 0.005, str(case))


func test_anisotropy_smoothing_moves_particles_to_their_neighbours() -> void:
	stage([Vector3(-0.4, 0, 0), Vector3(0.4, 0, 0)], {"use_anisotropy": true, "anisotropy_radius": 1.6})
	# The other one weighs 1 - (0.8 / 1.6)³.
	var way := 0.8 * 0.875 / 1.875
	for share: float in [0.0, 0.5]:
		var image := await shown(DEPTH, {"anisotropy_smoothing": share})
		var right := covered(image).filter(func(pixel: Vector2) -> bool: return pixel.x > MIDDLE.x)
		check_near(mean_place(right), camera.unproject_position(Vector3(0.4 - share * way, 0, 0)), 0.5)


func _lean_with(settings: Dictionary) -> float:
	var setting: String = settings.keys()[0]
	var usual: Variant = liquid.get(setting)
	var result := await lean(Vector3.BACK, settings)
	liquid.set(setting, usual)
	return result


func test_a_lower_quality_keeps_the_shape() -> void:
	stage(lattice(Vector3i(10, 10, 4), 0.05))
	var pool := FluidPool.new()
	add_child(pool)
	var fine := await shown(THICKNESS)
	pool.quality = 0.5
	var coarse := await shown(THICKNESS)
	check(coarse.get_data() != fine.get_data(), "it is another picture")
	check_near(covered(coarse).size(), covered(fine).size(), 0.15 * covered(fine).size())
	check_near(mean_place(covered(coarse)), mean_place(covered(fine)), 0.5)
	var middle_part := Rect2i(MIDDLE - Vector2i(8, 8), Vector2i(16, 16))
	var thickness := Ink.seen(fine.get_region(middle_part)).total
	check_near(Ink.seen(coarse.get_region(middle_part)).total, thickness, 0.05 * thickness)
