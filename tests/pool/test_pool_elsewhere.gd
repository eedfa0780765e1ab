extends FluidTest
## The pool with the other renderers.
## launch: --headless
## launch: --rendering-method gl_compatibility

const PUFF: PackedScene = preload("res://pool/scenes/puff.tscn")


func test_a_prewarmed_set_is_used_twice() -> void:
	var pool := FluidPool.new()
	pool.prewarm_scenes = [PUFF]
	add_child(pool)
	for _cast: int in 2:
		var effect := PUFF.instantiate()
		add_child(effect)
		var fluid: FluidSimulationController = effect.get_node("Fluid")
		check_eq(fluid.get_dye_image().get_pixel(24, 16).a, 0.0, "blank at first")
		await frames(2)
		check_greater(fluid.get_dye_image().get_pixel(24, 16).a, 0.5, "ink")
		effect.free()
	check_eq(pool.get_stats().created, 1)
