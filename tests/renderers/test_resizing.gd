extends FluidTest
## An area that is fitted to a view whose corner is dragged, where its picture arrives a frame late.
## launch: --rendering-method gl_compatibility


func test_100_resizes_of_the_view_show_no_bad_frame_and_use_no_more_memory() -> void:
	add_child(FluidPool.new())
	var view := Rig.viewport(self, Vector2i(32, 32))
	var rig := Rig.new(view, {"auto_fit_to_window": true, "world_space": true})
	rig.position = Vector2(10, 10)
	rig.add_pen({"input_color": Color.RED, "input_radius": 0.2})
	var memory := []
	await frames(2)
	for _round: int in 2:
		for _resize: int in 50:
			view.size = Vector2i(rng.randi_range(28, 40), rng.randi_range(28, 40))
			await frames(1)
			var image := view.get_texture().get_image()
			check_near(image.get_pixel(10, 10), Color.RED, 0.15)
			check_eq(image.get_pixel(26, 26), Color.BLACK)
		view.size = Vector2i(32, 32)
		await frames(4)
		memory.append(Usage.exact())
	check_eq(memory[1], memory[0], "video memory and objects")
