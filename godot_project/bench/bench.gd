extends Node
## Measures what effects cost, prints a table and saves the same figures as JSON.
##
## Run it with --fixed-fps 60, so that each frame is one step however fast frames come. User arguments:
## --json=PATH, --only=PART_OF_A_NAME, --frames=COUNT and --frames-dir=PATH for a picture of each case.

const Level := preload("res://bench/level.gd")
const Load := preload("res://bench/load.gd")
const Meter := preload("res://bench/meter.gd")

const WINDOW: Vector2i = Vector2i(768, 512)
## Each case's settings of its Load.
const CASES: Dictionary[String, Dictionary] = {
	"1 effect": {},
	"1 effect, alive": {"alive": true},
	"1 effect, fog": {"fog": true},
	"1 effect, stain, queries": {"stains": true},
	"16 effects": {"count": 16},
	"16 effects, alive": {"count": 16, "alive": true},
	"64 effects": {"count": 64},
	"608x342, scale 1": {"texture_size": Vector2i(608, 342), "simulation_scale": 1.0},
	"1920x1080, scale 1": {"texture_size": Vector2i(1920, 1080), "simulation_scale": 1.0},
	"256 brushes, 64 forces": {"brush_count": 256, "force_count": 64},
	"64 obstacles, 64 sensors": {"world_count": 64},
	"100 sleeping": {"count": 100, "asleep": true},
}
## Each case's settings of its Level.
const LEVELS: Dictionary[String, Dictionary] = {
	"1 flame": {},
	"1 flame, alive": {"alive": true},
	"25 flames": {"count": 25},
	"256 flames": {"count": 256},
	"256 flames, alive": {"count": 256, "alive": true},
	"256 flames, mixed": {"count": 256, "mixed": true},
	"256 flames in one area": {"flames_per_area": 256, "texture_size": Vector2i(2048, 2048)},
	"1 flame in 4096x2048": {"texture_size": Vector2i(4096, 2048)},
	"1 tall flame in 4096x2048": {"texture_size": Vector2i(4096, 2048), "tall": true},
	"1 flame, tile map": {"texture_size": Vector2i(768, 512), "map_side": 200},
	"16 off screen": {"count": 16, "texture_size": Vector2i(768, 512), "off_screen": true},
}
## The other systems' benchmarks, each a node with a measure() method.
const SYSTEMS: Dictionary[String, GDScript] = {
	"liquid": preload("res://bench/liquid.gd"),
	"solver": preload("res://bench/solver.gd"),
	"volume": preload("res://bench/volume.gd"),
	"surface": preload("res://bench/surface.gd"),
	"world_weather": preload("res://bench/world_weather.gd"),
	"particles": preload("res://bench/particles.gd"),
	"weather": preload("res://bench/weather.gd"),
}
const ROW: String = "%-24s %8s %8s %8s %9s %10s %8s %6s"
const CASTS: int = 20

var _meter: Meter = Meter.new()
var _options: Dictionary[String, String] = {}
var _empty: PackedFloat64Array = []


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		var pair: PackedStringArray = argument.trim_prefix("--").split("=", true, 1)
		_options[pair[0]] = pair[-1]
	_meter.frames = int(_options.get("frames", "600"))
	add_child(_meter)
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	get_window().size = WINDOW
	get_viewport().use_hdr_2d = false
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	FluidBufferPool.prewarm_from_scene(Load.EFFECT, 1)
	await _meter.wait(_meter.frames)

	var report: Dictionary = {
		"gpu": RenderingServer.get_video_adapter_name(), "cpu": OS.get_processor_name()
	}
	print("%s, %s. Times in microseconds." % [report.gpu, report.cpu])
	if _is_wanted("cast"):
		report["cast"] = await _measure_casts()
	# Each case then allocates its own buffers, which is how their size is known.
	FluidBufferPool.pool_enabled = false
	print(ROW % ["case", "GPU", "main", "added", "added p99", "dispatches", "MiB", "ink"])
	report["cases"] = await _measure_cases()
	for title: String in SYSTEMS.keys().filter(_is_wanted):
		var system: Node = SYSTEMS[title].new()
		add_child(system)
		report[title] = await system.call(&"measure", _meter, _options)
		system.free()
	if _options.has("json"):
		FileAccess.open(_options.json, FileAccess.WRITE).store_string(JSON.stringify(report, "\t", false))
	get_tree().quit()


func _is_wanted(title: String) -> bool:
	return title.containsn(_options.get("only", title))


func _measure_cases() -> Dictionary:
	var results: Dictionary = {}
	var cases: Dictionary = CASES.merged(LEVELS)
	for title: String in cases.keys().filter(_is_wanted):
		var scene: Node2D = (Load if title in CASES else Level).new()
		for setting: String in cases[title]:
			scene.set(setting, cases[title][setting])
		results[title] = await _measure(title, scene)
	return results


func _measure(title: String, scene: Node2D) -> Dictionary:
	await _meter.wait(10)
	_empty = (await _meter.frame_times(_meter.frames)).frame
	var memory: float = _meter.video_memory_mib()
	add_child(scene)
	await _meter.wait(mini(_meter.frames, 200))
	var times: Dictionary[String, PackedFloat64Array] = await _meter.frame_times(_meter.frames)
	var empty: float = Meter.percentile(_empty, 0.5)
	var result: Dictionary = {
		"gpu_usec": (await _meter.gpu_times(FluidProfiler.TIMESTAMPS_TOTAL)).get("total", 0.0),
		"main_thread_usec": Meter.percentile(times.main_thread, 0.5),
		"added_usec": Meter.percentile(times.frame, 0.5) - empty,
		"added_p99_usec": Meter.percentile(times.frame, 0.99) - empty,
		"dispatches": FluidProfiler.get_dispatch_count(),
		"video_memory_mib": _meter.video_memory_mib() - memory,
		"ink_coverage": scene.call(&"coverage"),
	}
	print(ROW % ([title] + result.values().map(snappedf.bind(0.01))))
	result["empty_frame_usec"] = empty
	result["empty_frame_p99_usec"] = Meter.percentile(_empty, 0.99)
	result["passes_usec"] = await _meter.gpu_times(FluidProfiler.TIMESTAMPS_PASSES)
	print("    ", JSON.stringify(result.passes_usec, "", false))
	Meter.save_frame(get_viewport(), title, _options)
	scene.free()
	return result


## A cast costs its instantiation, and what its first frames spend beyond a running effect's.
func _measure_casts() -> Dictionary:
	var costs: PackedFloat64Array = []
	var worst_frames: PackedFloat64Array = []
	var running: PackedFloat64Array = []
	for _cast: int in CASTS:
		await _meter.wait(30)
		var started: int = Time.get_ticks_usec()
		var effect: Node2D = Load.EFFECT.instantiate()
		effect.position = 0.5 * Vector2(WINDOW)
		add_child(effect)
		var spawning: int = Time.get_ticks_usec() - started
		var first: Dictionary[String, PackedFloat64Array] = await _meter.frame_times(4)
		var later: Dictionary[String, PackedFloat64Array] = await _meter.frame_times(30)
		effect.queue_free()
		var cost: float = spawning
		for spent: float in first.main_thread:
			cost += maxf(spent - Meter.percentile(later.main_thread, 0.5), 0.0)
		first.frame[0] += spawning
		costs.append(cost)
		worst_frames.append(Meter.percentile(first.frame, 1.0))
		running.append_array(later.frame)
	var result: Dictionary = {
		"first_usec": costs[0],
		"median_usec": Meter.percentile(costs, 0.5),
		"first_worst_frame_usec": worst_frames[0],
		"median_worst_frame_usec": Meter.percentile(worst_frames, 0.5),
		"running_frame_usec": Meter.percentile(running, 0.5),
	}
	print("cast ", JSON.stringify(result, "", false))
	return result
