extends Node
## Measures the GPU time that rain and snow add to an empty 1920×1080 frame, beside a plain tint's.

const Meter := preload("res://bench/meter.gd")

const SIZE: Vector2i = Vector2i(1920, 1080)
const TINT: String = "tint"
## Each case's settings of its VfxWeather.
const CASES: Dictionary[String, Dictionary] = {
	"rain": {"kind": VfxWeather.KIND_RAIN},
	"rain, full": {"kind": VfxWeather.KIND_RAIN, "intensity": 1.0},
	"snow": {"kind": VfxWeather.KIND_SNOW},
	"snow, full": {"kind": VfxWeather.KIND_SNOW, "intensity": 1.0},
}
const MOST_FRAMES: int = 200
## Shaders are compiled in these, and the times of the case before arrive.
const SETTLING_FRAMES: int = 10
const ROW: String = "%-24s %8s %8s"

var _viewport: SubViewport


## Returns the empty frame's microseconds, and what each case adds, also as a multiple of the tint's.
func measure(meter: Meter, options: Dictionary[String, String]) -> Dictionary:
	_viewport = SubViewport.new()
	_viewport.size = SIZE
	_viewport.disable_3d = true
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(_viewport)
	RenderingServer.viewport_set_measure_render_time(_viewport.get_viewport_rid(), true)
	var empty: float = await _gpu_time(meter)
	var results: Dictionary = {"empty_usec": empty}
	print(ROW % ["weather at %dx%d" % [SIZE.x, SIZE.y], "GPU", "x tint"])
	for title: String in [TINT] + CASES.keys():
		var subject: Node = _tint() if title == TINT else _weather(CASES[title])
		_viewport.add_child(subject)
		var added: float = await _gpu_time(meter) - empty
		var ratio: float = 1.0 if title == TINT else added / maxf(results[TINT].added_usec, 0.001)
		results[title] = {"added_usec": added, "times_tint": ratio}
		print(ROW % [title, snappedf(added, 0.1), snappedf(ratio, 0.01)])
		Meter.save_frame(_viewport, "weather " + title, options)
		subject.free()
	_viewport.free()
	return results


func _tint() -> ColorRect:
	var tint: ColorRect = ColorRect.new()
	tint.size = SIZE
	tint.color = Color(0.5, 0.6, 0.8, 0.3)
	return tint


func _weather(settings: Dictionary) -> VfxWeather:
	var weather: VfxWeather = VfxWeather.new()
	for setting: String in settings:
		weather.set(setting, settings[setting])
	return weather


func _gpu_time(meter: Meter) -> float:
	await meter.wait(SETTLING_FRAMES)
	var times: PackedFloat64Array = []
	for _frame: int in mini(meter.frames, MOST_FRAMES):
		await meter.wait(1)
		times.append(1000.0 * RenderingServer.viewport_get_measured_render_time_gpu(_viewport.get_viewport_rid()))
	return Meter.percentile(times, 0.5)
