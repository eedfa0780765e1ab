extends FluidTest
## Absurd sizes allocate nothing, and casting for hours holds no more than casting for a moment.
##
## The validation layers keep memory of their own.
## validation: off

const PUFF: PackedScene = preload("res://pool/scenes/puff.tscn")
const MIB: int = 1 << 20
const BATCH: int = 20


func test_absurd_sizes_and_counts_are_refused_before_anything_is_allocated() -> void:
	var pool := FluidPool.new()
	add_child(pool)
	var rig := Rig.new(self)
	var square := Rig.texture(Vector2i(4, 4), func(_uv: Vector2) -> Color: return Color.WHITE)
	rig.add_pen({"brush_shape": FluidBrushNode.SHAPE_TEXTURE, "brush_texture": square})
	var capture := rig.add_named(GroupNoiseCaptureViewport.new(), "Capture")
	await frames(6)
	var before := [Usage.exact()[0], Usage.memory()]
	var huge := Vector2i(65536, 65536)
	var attempts := {
		"texture_size": rig.controller.set.bind("texture_size", huge),
		"capture_size": capture.set.bind("capture_size", huge),
		"acquire()'s size": pool.acquire.bind(huge, 10),
		"continuous_ink_quality": rig.brush.set.bind("continuous_ink_quality", 1_000_000),
		"prewarm_count": pool.set.bind("prewarm_count", 1_000_000),
		"prewarm()'s count": pool.prewarm.bind(Rig.SIZE, 10, 1_000_000),
		"prewarm_from_scene()'s count": pool.prewarm_from_scene.bind(PUFF, 1_000_000),
		"prewarm_gncv()'s count": pool.prewarm_gncv.bind(Rig.SIZE, &"any", 1_000_000),
	}
	for subject: String in attempts:
		expect_message(subject + " cannot be")
		attempts[subject].call()
	await frames(1)
	var dispatches := FluidProfiler.get_dispatch_count()
	rig.brush.position.x = 1e6
	await frames(1)
	check_eq(FluidProfiler.get_dispatch_count(), dispatches, "a stroke of a million pixels")
	await frames(3)
	check_eq(Usage.exact()[0], before[0], "video memory")
	check_less(Usage.memory() - before[1], 4 * MIB, "memory")
	check_greater(rig.ink().at(Vector2.ZERO).a, 0.9, "the effect goes on")


func test_a_million_stamps_in_one_frame_are_cut_short() -> void:
	var rig := Rig.new(self, {"texture_size": Vector2i(8, 8)})
	rig.add_dot(Vector2.ZERO)
	await frames(3)
	var before := Usage.memory()
	for _step: int in 1_000_000 if is_long_run() else 20_000:
		rig.controller.splat(Rig.MIDDLE, 1, Color.RED, Vector2.ZERO)
	expect_message("splat() was called over")
	check_less(Usage.memory() - before, MIB, "memory while they wait")
	await frames(2)
	check_less(
		Usage.memory() - before,
		96 * MIB,
		"and once those that were kept are drawn, each over the whole area"
	)


func test_effects_that_are_cast_and_freed_leave_memory_flat() -> void:
	add_child(FluidPool.new())
	await frames(1)
	var count := 10_000 if is_long_run() else 300
	var usage := []
	for casts: int in [10 * BATCH, count]:
		await _cast(casts)
		usage.append([Usage.exact(), OS.get_static_memory_usage(), Usage.memory()])
	var before: Array = usage[0]
	var after: Array = usage[1]
	note(
		(
			"[video bytes, objects], Godot's bytes, the process's: %s, after %d effects %s"
			% [before, count, after]
		)
	)
	check_eq(after[0], before[0], "video memory and objects")
	check_less(after[1] - before[1], 0.1 * MIB, "Godot's memory")
	check_less(after[2] - before[2], 4 * MIB, "the process's memory")


## More at once than the pool keeps, so that some sets are reused and some are made and freed.
func _cast(count: int) -> void:
	for _batch: int in count / BATCH:
		var rigs := range(BATCH).map(_effect)
		await frames(2)
		check_greater(FluidProfiler.get_dispatch_count(), BATCH)
		rigs.map(func(rig: Rig) -> void: rig.queue_free())
	await frames(6)


func _effect(index: int) -> Rig:
	var rig := Rig.new(self, {"texture_size": Vector2i(8, 8), "use_deferred_init": index % 2 == 0})
	rig.add_brush()
	var stamp := Rig.texture(Vector2i(2, 2), func(_uv: Vector2) -> Color: return Color.WHITE)
	match index:
		0:
			rig.add_named(Sprite2D.new(), "Body", {"texture": stamp}).add_to_group(&"fluid_capture")
			rig.add_named(GroupNoiseCaptureViewport.new(), "Capture", {"pool_subviewports": true})
			rig.brush.brush_shape = FluidBrushNode.SHAPE_GLOBAL_TEXTURE
			rig.brush.global_texture_viewport_path = ^"../Capture/FinalLayer"
		1:
			rig.add_named(Label.new(), "Body", {"text": "Ink"})
			Rig.configure(
				rig.brush,
				{"brush_shape": FluidBrushNode.SHAPE_NODE_CAPTURE, "emit_target_path": ^"../Body"}
			)
		2:
			Rig.configure(rig.brush, {"brush_shape": FluidBrushNode.SHAPE_TEXTURE, "brush_texture": stamp})
			rig.controller.heat_gradient = Gradient.new()
		3:
			rig.add_effect(Rig.circle(3), {"strength_gradient": Curve.new()})
			rig.controller.get_dye_texture()
		4:
			rig.add_named(Sprite2D.new(), "Body", {"texture": stamp})
			rig.add_named(FluidSensorNode.new(), "Sensor", {"source_path": ^"../Body"})
			rig.add_named(FluidObstacleNode.new(), "Wall", {"source_path": ^"../Body"})
	return rig
