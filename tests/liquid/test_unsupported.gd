extends "res://liquid/liquid_test.gd"
## Where Godot has no RenderingDevice.
## launch: --rendering-method gl_compatibility
## launch: --headless


func test_it_warns_once_or_on_a_server_not_at_all_and_the_game_goes_on() -> void:
	var is_server := DisplayServer.get_name() == "headless"
	expect_message("FluidRenderer3D needs the Forward+ or Mobile renderer", 0 if is_server else 1)
	stage([Vector3.ZERO])
	add_liquid([Vector3.ZERO])
	await frames(3)
	check_eq(liquid.particle_count, 1)
	check_eq(liquid.set_data_buffer_gpu(RID(), 1), ERR_UNAVAILABLE)
	if not is_server:
		check_eq(await middle(), Color.WHITE)
