@tool
class_name FluidTest
extends Node2D
## The base of every suite. Each "test_" method runs on a new instance, a child of the root.
##
## A failed check does not stop the test. Every check returns whether it held, and NaN fails them all.

## The first physics or process step after a draw, while frames() waits for a render thread.
signal frame_began

## The frame rate that Godot is launched with.
const BASE_FPS: float = 60.0

## Gives the same numbers in every run of a test.
var rng := RandomNumberGenerator.new()
## The checks so far. A test that makes none fails.
var assertion_count: int = 0


func _init() -> void:
	rng.seed = 1


## Prints a record for xtask.
static func report(record: Array) -> void:
	print("@@fluid-test ", JSON.stringify(record))


## Lets [param count] frames pass, and returns after the last is drawn (headless: processed).
func frames(count: int = 1) -> void:
	for _frame: int in count:
		if DisplayServer.get_name() == "headless":
			await get_tree().process_frame
			# Timers run after every node's _process.
			await get_tree().create_timer(0.0).timeout
		elif RenderingServer.is_on_render_thread():
			await _next_draw()
			await RenderingServer.frame_post_draw
		else:
			# From a separate render thread, frame_post_draw arrives at any point of a later frame.
			await _next_draw()
			await _next_frame_start()
			RenderingServer.force_sync()


## The frames by which the ink on screen is behind its input.
func ink_delay() -> int:
	var copied := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	return 1 if copied and not Engine.is_editor_hint() else 0


## Draws one more frame, or as many as the ink needs to show, and returns the last.
func screenshot() -> Image:
	await frames(1 + ink_delay())
	return last_frame()


## The frame that was drawn last. No time passes.
func last_frame() -> Image:
	return get_viewport().get_texture().get_image()


## Saves a picture as target/test-frames/[param file_name].png, for a person to look at.
func save_frame(image: Image, file_name: String) -> void:
	var path := frame_path(file_name)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	image.save_png(path)


## Where [method save_frame] puts a picture.
func frame_path(file_name: String) -> String:
	return OS.get_environment("FLUID_FX_TEST_FRAMES").path_join(file_name.trim_suffix(".png") + ".png")


## Makes each frame last 1 / [param fps] seconds, until the test ends.
func set_fps(fps: float) -> void:
	Engine.time_scale = BASE_FPS / fps


## Whether the tests run with --long.
func is_long_run() -> bool:
	return OS.has_environment("FLUID_FX_LONG")


## Prints a line, such as a measured figure, under the test's result.
func note(text: String) -> void:
	report(["note", text])


## Requires exactly [param count] errors or warnings that contain [param text], anywhere in this test.
func expect_message(text: String, count: int = 1) -> void:
	assertion_count += 1
	report(["expect", text, count])


## Lets any number of errors or warnings that contain [param text] pass, anywhere in this test.
func allow_messages(text: String) -> void:
	report(["allow", text])


## Requires [param condition].
func check(condition: bool, message: String = "") -> bool:
	return _verify(condition, message, "is false")


## Requires [param value] == [param expected].
func check_eq(value: Variant, expected: Variant, message: String = "") -> bool:
	return _verify(value == expected, message, "got %s, expected %s" % [value, expected])


## Requires a number, a vector or a colour to be within a distance of [param expected].
func check_near(value: Variant, expected: Variant, tolerance: float, message: String = "") -> bool:
	var is_near := _magnitude(value - expected) <= tolerance
	return _verify(is_near, message, "got %s, expected %s ± %s" % [value, expected, tolerance])


## Requires [param value] < [param limit].
func check_less(value: float, limit: float, message: String = "") -> bool:
	return _verify(value < limit, message, "got %s, expected less than %s" % [value, limit])


## Requires [param value] > [param limit].
func check_greater(value: float, limit: float, message: String = "") -> bool:
	return _verify(value > limit, message, "got %s, expected more than %s" % [value, limit])


## Requires [param low] <= [param value] <= [param high].
func check_between(value: float, low: float, high: float, message: String = "") -> bool:
	return _verify(low <= value and value <= high, message, "got %s, expected %s to %s" % [value, low, high])


func _verify(holds: bool, message: String, finding: String) -> bool:
	assertion_count += 1
	if not holds:
		report(["fail", "%s%s: %s" % [_caller(), message if message else "check", finding]])
	return holds


## The place of the failed check. Godot 4.4 has no stack without a debugger.
func _caller() -> String:
	for call_site: Dictionary in get_stack():
		if not call_site.source.ends_with("/fluid_test.gd"):
			return "%s:%d: " % [call_site.source.get_file(), call_site.line]
	return ""


func _magnitude(difference: Variant) -> float:
	if difference is Color:
		return Vector4(difference.r, difference.g, difference.b, difference.a).length()
	return absf(difference) if difference is float or difference is int else difference.length()


func _next_draw() -> void:
	if Engine.is_editor_hint():
		# The editor draws only after a change.
		RenderingServer.canvas_item_set_modulate(get_canvas_item(), modulate)
	await RenderingServer.frame_pre_draw


func _next_frame_start() -> void:
	var starts: Array[Signal] = [get_tree().physics_frame, get_tree().process_frame]
	for start: Signal in starts:
		start.connect(frame_began.emit)
	await frame_began
	for start: Signal in starts:
		start.disconnect(frame_began.emit)
