@tool
extends Node
## Runs the tests that "cargo xtask test" lists, in a game or in the editor, and quits.
##
## It only reports what happens. The verdicts come from xtask, which also sees the engine's log.

## What a test may change without putting it back.
const ENGINE_STATE: Array[StringName] = [
	&"time_scale",
	&"physics_ticks_per_second",
	&"max_physics_steps_per_frame",
	&"physics_jitter_fix",
]
const TREE_STATE: Array[StringName] = [&"paused", &"physics_interpolation"]
const ROOT_STATE: Array[StringName] = [
	&"content_scale_mode",
	&"content_scale_aspect",
	&"content_scale_size",
	&"content_scale_factor",
	&"size",
	&"canvas_transform",
	&"global_canvas_transform",
	&"use_hdr_2d",
	&"transparent_bg",
	&"msaa_2d",
	&"msaa_3d",
]

## Frames after a test, in which freed nodes release their GPU resources and read-backs arrive.
const SETTLE_FRAMES: int = 3

## The values of the properties above, and the calls that put them back.
var _restorers: Array[Callable] = []
## Waits for frames between the tests.
var _clock: FluidTest
## The Vulkan handle of an object that is older than any of a test's, or 0.
var _first_handle: int = 0


func _ready() -> void:
	if OS.has_environment("FLUID_FX_TEST_PLAN"):
		_run_plan(FileAccess.get_file_as_string(OS.get_environment("FLUID_FX_TEST_PLAN")))


func _run_plan(plan: String) -> void:
	RenderingServer.call_on_render_thread(_take_first_handle)
	_clock = FluidTest.new()
	add_child(_clock)
	await _clock.frames(SETTLE_FRAMES)
	while Engine.is_editor_hint() and _editor_is_scanning():
		await _clock.frames(1)
	await _clock.frames(SETTLE_FRAMES)

	_remember(Engine, ENGINE_STATE)
	_remember(get_tree(), TREE_STATE)
	_remember(get_tree().root, ROOT_STATE)
	var clear_color := RenderingServer.get_default_clear_color()

	for line: String in plan.split("\n", false):
		FluidTest.report(["begin", line])
		FluidTest.report(["first handle", "", _first_handle])
		await _run_test("res://" + line.get_slice("::", 0), line.get_slice("::", 1))
		for restore: Callable in _restorers:
			restore.call()
		RenderingServer.set_default_clear_color(clear_color)
		await _clock.frames(SETTLE_FRAMES)
		FluidTest.report(["end"])
	# Godot can hang if it quits while pipelines still wait to be compiled. This task queues behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(Time.get_ticks_msec))
	get_tree().quit()


func _run_test(path: String, method: String) -> void:
	var suite := load(path) as GDScript
	if suite == null or not suite.can_instantiate():
		FluidTest.report(["fail", "the suite does not compile, or runs in the editor without @tool"])
		return
	var test: FluidTest = suite.new()
	test.name = method
	get_tree().root.add_child(test)
	await test.call(method)
	if test.assertion_count == 0:
		FluidTest.report(["fail", "the test checked nothing"])
	# The test may have ended inside a signal of one of its own nodes, which cannot be freed yet.
	test.queue_free()
	await test.tree_exited


## The validation layer numbers objects as they are made, so this tells the log check which are Godot's own.
func _take_first_handle() -> void:
	var device := RenderingServer.get_rendering_device()
	if device != null:
		var sampler := device.sampler_create(RDSamplerState.new())
		_first_handle = device.get_driver_resource(RenderingDevice.DRIVER_RESOURCE_SAMPLER, sampler, 0)
		device.free_rid(sampler)
		FluidTest.report(["first handle", "", _first_handle])


func _remember(object: Object, properties: Array[StringName]) -> void:
	for property: StringName in properties:
		_restorers.append(_restore.bind(object, property, object.get(property)))


func _restore(object: Object, property: StringName, value: Variant) -> void:
	if object.get(property) != value:
		object.set(property, value)


func _editor_is_scanning() -> bool:
	# An export template does not know the name.
	return Engine.get_singleton("EditorInterface").get_resource_filesystem().is_scanning()
