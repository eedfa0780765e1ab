extends FluidTest
## Godot draws only after a change in low-processor mode.


func test_an_effect_plays_to_its_end_with_nothing_else_changing() -> void:
	var fluid := FluidSimulationController.new()
	fluid.texture_size = Vector2i(32, 32)
	fluid.dye_evaporation = 3.0
	add_child(fluid)
	await frames(3)
	OS.low_processor_usage_mode = true
	for _frame: int in 5:
		await get_tree().process_frame
	fluid.splat(Vector2.ZERO, 8.0, Color.WHITE, Vector2.ZERO)
	for _frame: int in 60:
		await get_tree().process_frame
	OS.low_processor_usage_mode = false
	check(fluid.is_sleeping(), "the ink has faded")
