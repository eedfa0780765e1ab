extends Node
## What FluidRenderer3D costs at 1920×1080, in microseconds.

const Load := preload("res://bench/liquid_load.gd")
const Meter := preload("res://bench/meter.gd")

const SIZE: Vector2i = Vector2i(1920, 1080)
const COUNTS: Array[int] = [100_000, 1_000_000]
## Each case's settings of the liquid.
const CASES: Dictionary[String, Dictionary] = {
	"default": {},
	"finest":
	{
		"use_anisotropy": true,
		"depth_filter": FluidRenderer3D.DEPTH_FILTER_NARROW_RANGE,
		"blur_depth_filter_size": 15,
		"blur_depth_num_iterations": 6,
		"thickness_mode": FluidRenderer3D.THICKNESS_GEOMETRIC,
	},
	"engine lighting": {"lighting_mode": FluidRenderer3D.LIGHTING_ENGINE},
	"half-size maps": {"depth_map_size": 960, "thickness_map_size": 960},
}


func measure(meter: Meter, options: Dictionary[String, String]) -> Dictionary:
	var results: Dictionary = {}
	for count: int in COUNTS:
		var scene: Load = Load.new(count, SIZE)
		add_child(scene)
		for title: String in CASES:
			var key: String = "liquid %d %s" % [count, title]
			results[key] = await _measure(meter, scene, CASES[title])
			print(key, " ", JSON.stringify(results[key], "", false))
			Meter.save_frame(scene, key, options)
		scene.free()
	return results


func _measure(meter: Meter, scene: Load, settings: Dictionary) -> Dictionary:
	for case: Dictionary in CASES.values():
		for setting: String in case:
			var default: Variant = ClassDB.class_get_property_default_value(&"FluidRenderer3D", setting)
			scene.liquid.set(setting, settings.get(setting, default))
	scene.liquid.hide()
	await meter.wait(10)
	var frames: int = meter.frames
	meter.frames = mini(frames, 100)
	var memory: float = meter.video_memory_mib()
	scene.liquid.show()
	await meter.wait(10)
	var result: Dictionary = {
		"gpu_usec": (await meter.gpu_times(FluidProfiler.TIMESTAMPS_TOTAL, "liquid_")).get("total", 0.0),
		"video_memory_mib": meter.video_memory_mib() - memory,
		"passes_usec": await meter.gpu_times(FluidProfiler.TIMESTAMPS_PASSES, "liquid_"),
		"coverage": await scene.coverage(),
	}
	# Last, since Godot draws the floor with a slower shader until it has compiled the right one.
	var lengths: PackedFloat64Array = []
	for shown: bool in [false, true]:
		scene.liquid.visible = shown
		await meter.wait(3)
		lengths.append(Meter.percentile((await meter.frame_times(meter.frames)).frame, 0.5))
	result["added_usec"] = lengths[1] - lengths[0]
	meter.frames = frames
	await meter.wait(3)
	return result
