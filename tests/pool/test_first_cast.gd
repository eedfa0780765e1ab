extends FluidTest
## The pool compiles pipelines ahead of time. The launch is its own, so that no other test has compiled them.
## launch: --resolution 200x160
## validation: off


func test_the_first_cast_compiles_no_pipeline() -> void:
	# Godot's own pipeline for a plain sprite.
	var sprite := Sprite2D.new()
	sprite.texture = GradientTexture2D.new()
	sprite.position = Vector2(150, 120)
	sprite.add_to_group(&"fluid_capture")
	add_child(sprite)
	var before := (await screenshot()).get_data()
	var cold := _pipelines()
	add_child(FluidPool.new())
	check((await screenshot()).get_data() == before, "warming up shows nothing")
	await frames(2)
	var warm := _pipelines()
	check_greater(warm, cold, "pipelines after start-up")

	var effect: Node = load("res://pool/scenes/puff.tscn").instantiate()
	var capture := GroupNoiseCaptureViewport.new()
	capture.local_scene_only = false
	effect.add_child(capture)
	add_child(effect)
	await frames(2)
	check_greater(last_frame().get_pixel(100, 80).b, 0.5, "ink")
	check_eq(_pipelines(), warm, "pipelines after the cast")


func test_no_script_notices_the_effect_that_warms_up() -> void:
	var pool := FluidPool.new()
	var heard := []
	var hear := func(node: Node) -> void: heard.append(node)
	for event: Signal in [get_tree().node_added, get_tree().node_removed, pool.child_entered_tree]:
		event.connect(hear)
	# It would complain of having no shape to the first controller that met it.
	add_child(FluidObstacleNode.new())
	add_child(pool)
	await frames(2)
	check_eq(heard, get_children())
	check_eq(
		[pool.get_child_count(true), pool.get_stats().created, FluidProfiler.get_dispatch_count()], [0, 0, 0]
	)
	get_tree().node_added.disconnect(hear)
	get_tree().node_removed.disconnect(hear)


func _pipelines() -> int:
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_CANVAS)
