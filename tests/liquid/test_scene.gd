extends "res://liquid/liquid_test.gd"
## The liquid among other things: objects, liquids, viewports and compositors.
## launch: default
## launch: --rendering-method mobile
## launch: --render-thread separate
## launch: --render-thread separate --verbose

## A liquid that lets through half of the green and blue.
const RED := {
	"particle_size": 0.8,
	"fluid_color": Color.RED,
	"density": 0.693147,
	"use_fixed_thickness": true,
	"minimum_thickness": 1.0,
	"refraction_strength": 0.0,
}
const PINK := Color(1.0, 0.5, 0.5)


class Counter:
	extends CompositorEffect
	var calls: int = 0

	func _render_callback(_type: int, _data: RenderData) -> void:
		calls += 1


func test_it_lies_between_opaque_and_transparent_objects() -> void:
	stage([Vector3.ZERO], RED)
	var pillar := add_card(Vector2(0.1, 2.0), Vector3(-0.2, 0.0, 1.0), Color.GREEN)
	var glass := add_card(Vector2(0.1, 2.0), Vector3(0.2, 0.0, 1.0), Color(0.0, 0.0, 1.0, 0.5))
	var hidden := add_card(Vector2(0.1, 2.0), Vector3(0.0, 0.0, -1.0), Color(0.0, 0.0, 0.0, 0.5))
	for samples: Viewport.MSAA in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		view.msaa_3d = samples
		var image := await picture()
		check_near(color_at(image, pillar.position), Color.GREEN, 0.02, "the pillar hides it")
		check_near(color_at(image, glass.position), PINK.lerp(Color.BLUE, 0.5), 0.02, "glass shows over it")
		check_near(color_at(image, hidden.position), PINK, 0.02, "its depth hides glass behind it")


func test_it_lines_up_with_the_scene_however_that_is_drawn() -> void:
	var centre := Vector3(0.25, -0.15, 0.3)
	stage([centre], RED.merged({"fluid_color": Color.BLACK, "density": 9.0, "particle_size": 0.4}, true))
	view.size = Vector2i(131, 77)
	for change: Callable in [
		view.set_msaa_3d.bind(Viewport.MSAA_4X),
		view.set_scaling_3d_scale.bind(0.6),
		view.set_scaling_3d_scale.bind(1.5),
		view.set_msaa_3d.bind(Viewport.MSAA_DISABLED),
		view.set_use_hdr_2d.bind(false),
		camera.set_h_offset.bind(0.3),
		camera.set_frustum.bind(0.4, Vector2(-0.1, 0.03), 1.0, 50.0),
		camera.set_orthogonal.bind(1.5, 0.1, 50.0),
	]:
		change.call()
		var local := camera.get_camera_transform().affine_inverse() * centre
		var clip := camera.get_camera_projection() * Vector4(local.x, local.y, local.z, 1.0)
		var expected := 0.5 * Vector2(view.size) * Vector2(1.0 + clip.x / clip.w, 1.0 - clip.y / clip.w)
		check_near(mean_place(covered(await picture())), expected, 0.75, str(change))


func test_a_near_liquid_shows_a_far_one_through_it() -> void:
	stage([Vector3(0.0, 0.0, 1.0)], RED)
	var blue := add_liquid([Vector3(0.0, 0.0, -1.0)], RED.merged({"fluid_color": Color.BLUE}, true))
	for samples: Viewport.MSAA in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		view.msaa_3d = samples
		for distance: float in [0.0, 3.0]:
			blue.position.z = distance
			check_near(
				await middle(), Color(0.5, 0.25, 0.5), 0.02, "with the blue one moved by %s" % distance
			)


func test_it_reflects_the_sky_at_its_brightness_from_the_first_frame() -> void:
	stage(
		lattice(Vector3i(20, 60, 1), 0.02),
		{"fluid_color": Color.BLACK, "density": 1000.0, "fresnel_clamp": 0.1}
	)
	liquid.environment_mode = FluidRenderer3D.ENVIRONMENT_SCENE
	liquid.rotation_degrees.x = -75.0
	add_sky("vec3(0.3, 0.6, 0.9)")
	check_near(await middle(), Color(0.03, 0.06, 0.09), 0.004)


func test_each_viewport_draws_the_liquids_of_its_world_and_layers() -> void:
	stage([Vector3(0.3, 0.0, 0.0)], RED.merged({"use_anisotropy": true, "particle_size": 0.3}, true))
	var behind := add_view()
	behind.world_3d = view.find_world_3d()
	behind.size = Vector2i(70, 50)
	behind.get_camera_3d().transform = Transform3D(Basis(Vector3.UP, PI), Vector3(0.0, 0.0, -4.0))
	var elsewhere := add_view()
	check_near(color_at(await picture(), Vector3(0.3, 0.0, 0.0)), PINK, 0.02, "its own viewport")
	var image := await picture({}, behind)
	check_near(
		color_at(image, Vector3(0.3, 0.0, 0.0), behind.get_camera_3d()), PINK, 0.02, "another of its world"
	)
	check_near(
		color_at(await picture({}, elsewhere), Vector3(0.3, 0.0, 0.0)), Color.WHITE, 0.02, "another world"
	)
	camera.cull_mask = 2
	check_near(color_at(await picture(), Vector3(0.3, 0.0, 0.0)), Color.WHITE, 0.02, "a layer that is culled")
	check_near(
		color_at(await picture({"layers": 3}), Vector3(0.3, 0.0, 0.0)), PINK, 0.02, "a layer that is seen"
	)


func test_the_users_compositor_effects_run_beside_it_and_after_it_leaves() -> void:
	stage([Vector3.ZERO], RED)
	var surroundings := WorldEnvironment.new()
	view.add_child(surroundings)
	for holder: Node in [surroundings, camera]:
		await frames(1)
		var counter := Counter.new()
		holder.compositor = Compositor.new()
		holder.compositor.compositor_effects = [null, counter] as Array[CompositorEffect]
		check_near(await middle(), PINK, 0.02, "beside the compositor of a " + holder.get_class())
		check_eq(counter.calls, 1, "their effect ran")
		check_eq(holder.compositor.compositor_effects.size(), 2, "their list is as they made it")
		view.remove_child(liquid)
		check_near(await middle(), Color.WHITE, 0.02, "gone")
		check_eq(counter.calls, 2, "their effect still runs")
		view.add_child(liquid)


func test_it_frees_its_memory_on_leaving_and_on_resizing() -> void:
	stage([Vector3.ZERO], RED.merged({"use_anisotropy": true}))
	await frames(4)
	var drawing := Usage.exact()
	for side: int in [50, 120, 64, SIDE]:
		view.size.x = side
		await frames(1)
	await frames(4)
	check_eq(Usage.exact()[0], drawing[0], "after resizing")
	view.remove_child(liquid)
	await frames(4)
	var without := Usage.exact()
	check_less(without[0], drawing[0] - 20 * SIDE * SIDE, "its maps are freed")
	view.add_child(liquid)
	check_near(await middle(), PINK, 0.02, "it is back")
	view.remove_child(liquid)
	await frames(4)
	check_eq(Usage.exact(), without, "after leaving again")
	liquid.free()
