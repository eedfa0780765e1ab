extends FluidTest
## A machine where no GPU can compute. "--no-header" only gives each launch a process of its own.
## launch: --headless --no-header
## launch: --rendering-method gl_compatibility --no-header


func test_an_effect_finishes_and_a_player_is_told_once_why_nothing_shows() -> void:
	# Asks for a backend that this system does not have.
	OS.set_environment("WGPU_BACKEND", "dx12" if OS.get_name() == "macOS" else "metal")
	expect_message("found no GPU", 0 if DisplayServer.get_name() == "headless" else 1)
	var rigs := [Rig.new(self, {"free_when_finished": true}), Rig.new(self, {"free_when_finished": true})]
	for rig: Rig in rigs:
		rig.add_brush({"duration": 0.1})
		rig.controller.get_dye_texture()
	await frames(3)
	check_eq([rigs[0].controller.is_sleeping(), rigs[0].ink().total], [false, 0.0])
	await frames(20)
	check_eq(get_child_count(), 0)
