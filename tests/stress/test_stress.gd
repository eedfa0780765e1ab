extends FluidTest
## Random and hostile use of every class gives the messages that ledger.gd allows, and nothing else.
##
## FLUID_FX_SEED chooses another run.
## launch: default
## launch: --headless
## launch: --rendering-method gl_compatibility
## timeout: 300

const Ledger := preload("res://stress/ledger.gd")
const Monkey := preload("res://stress/monkey.gd")


func test_random_operations_break_nothing() -> void:
	await _stress(3000)


func test_they_break_nothing_in_a_batch() -> void:
	# With so many awake, every small effect joins them.
	for _index: int in 8:
		Rig.new(self, {"texture_size": Vector2i(8, 8), "auto_sleep_enabled": false}).position.x = -100
	await _stress(3000)


func test_they_break_nothing_beside_an_area_that_skips_tiles() -> void:
	var large := {"texture_size": Vector2i(512, 256), "simulation_scale": 2.0, "auto_sleep_enabled": false}
	await _stress(2000, Rig.configure(FluidSimulationController.new(), large))


## [param bystander] is a sibling of the monkey's nodes, and the monkey leaves it alone.
func _stress(operations: int, bystander: Node = null) -> void:
	rng.seed = OS.get_environment("FLUID_FX_SEED").to_int()
	DirAccess.make_dir_recursive_absolute(Monkey.Values.FOLDER)
	var view := Rig.viewport(self, Vector2i(32, 24))
	Rig.configure(view, {"disable_3d": false, "canvas_transform": Transform2D(0, Vector2(16, 12))})
	var still := {
		"position": Vector3(0, 0, 4), "physics_interpolation_mode": PHYSICS_INTERPOLATION_MODE_OFF
	}
	view.add_child(Rig.configure(Camera3D.new(), still))
	if bystander:
		view.add_child(bystander)
	var monkey := Monkey.new(view, rng)
	if not monkey.ledger.open():
		note("This Godot has no Logger, so the messages are not counted.")
		for source: String in monkey.ledger.sources:
			allow_messages(source)

	# Godot can only be asked about a liquid's buffer by using it, and logs each use that fails.
	allow_messages("Storage buffer supplied (binding: 0) is invalid")
	# FluidProfiler.set_timestamps() says that this can happen, and the message names the cure.
	allow_messages("Tried capturing more timestamps")

	var counts := Vector2i.ZERO
	while monkey.operations < operations * (34 if is_long_run() else 1):
		# In bursts, so that effects also get to run their course.
		for _operation: int in rng.randi_range(0, 360 if rng.randf() < 0.2 else 8):
			monkey.step()
		if rng.randf() < 0.03:
			await _minimise(monkey)
		await frames(1)
		counts += Vector2i(1, FluidProfiler.get_dispatch_count())
	note("%d operations on %s" % [monkey.operations, ", ".join(monkey.classes)])
	note("%d frames, %d dispatches; signals: %s" % [counts.x, counts.y, monkey.signals])
	check_greater(counts.y, counts.x, "effects ran meanwhile")
	check(monkey.signals.has("woke_up"), "handlers ran")

	# A message that comes with every frame shows here.
	monkey.stop()
	get_tree().paused = false
	Engine.time_scale = 1.0
	await frames(4)
	monkey.clean_up()
	_check_messages(monkey.ledger)
	await frames(3)
	check_eq(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), 0.0, "orphans")
	var rig := Rig.new(self)
	rig.add_pen({"input_color": Color.RED})
	await frames(2)
	check_near(rig.ink().at(Vector2.ZERO), Color.RED, 0.05, "a plain effect")
	if DisplayServer.get_name() != "headless":
		check_near(last_frame().get_pixelv(Rig.MIDDLE), Color.RED, 0.05, "on screen")
	for file: String in DirAccess.get_files_at(Monkey.Values.FOLDER):
		DirAccess.remove_absolute(Monkey.Values.FOLDER.path_join(file))


func test_the_ledger_refuses_what_no_hostile_operation_explains() -> void:
	var refusal := 'FluidBrushNode "Pen": input_radius cannot be NaN.'
	var broken := 'FluidBrushNode "Pen": brush_texture is empty, and this mode needs it.'
	# Whether the operation is hostile, or null for none; the messages; and how many of them are faults.
	for case: Array in [
		[true, [refusal], 0],
		[true, [refusal, broken], 1],
		[false, [refusal], 1],
		[null, [refusal], 1],
		[null, [broken], 0],
		[null, [broken, broken], 1],
		[null, [Ledger.NO_LIQUID, Ledger.NO_LIQUID], 1],
	]:
		var ledger := Ledger.new()
		var speak: Callable = func() -> void: case[1].map(ledger.hear)
		if case[0] == null:
			speak.call()
		else:
			ledger.run(speak, case[0], [])
		check_eq(ledger.faults.size(), case[2], str(case))


func _check_messages(ledger: Ledger) -> void:
	ledger.close()
	note("%d messages of hostile operations, %d of scenes" % [ledger.counts.x, ledger.counts.y])
	check(ledger.faults.is_empty(), "messages against the rules:\n" + "\n".join(ledger.faults))
	# So the log may hold none that the ledger has not judged.
	for source: String in ledger.heard:
		expect_message(source, ledger.heard[source])


func _minimise(monkey: Monkey) -> void:
	RenderingServer.render_loop_enabled = false
	for _frame: int in 4:
		await get_tree().process_frame
		monkey.step()
	RenderingServer.render_loop_enabled = true
