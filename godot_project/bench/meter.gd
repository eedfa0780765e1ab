extends Node
## Measures whatever is in the scene. All times are in microseconds.

const PREFIX: String = "fluid_fx:"

## Frames per measurement.
var frames: int = 600


## The value below which [param share] of [param values] lie.
static func percentile(values: PackedFloat64Array, share: float) -> float:
	if values.is_empty():
		return 0.0
	var sorted: PackedFloat64Array = values.duplicate()
	sorted.sort()
	return sorted[mini(int(share * sorted.size()), sorted.size() - 1)]


## Saves what a viewport shows, if the options name a folder for that.
static func save_frame(viewport: Viewport, title: String, options: Dictionary[String, String]) -> void:
	if options.has("frames-dir"):
		var file: String = title.to_snake_case().validate_filename().replace(",", "") + ".png"
		viewport.get_texture().get_image().save_png(options["frames-dir"].path_join(file))


func wait(count: int) -> void:
	for _frame: int in count:
		await get_tree().process_frame


## Each frame's length and the add-on's share of the main thread, with no timestamps taken.
func frame_times(count: int) -> Dictionary[String, PackedFloat64Array]:
	var lengths: PackedFloat64Array = []
	var own: PackedFloat64Array = []
	var before: int = Time.get_ticks_usec()
	for _frame: int in count:
		await get_tree().process_frame
		var now: int = Time.get_ticks_usec()
		lengths.append(now - before)
		own.append(FluidProfiler.get_main_thread_usec())
		before = now
	return {"frame": lengths, "main_thread": own}


## The median GPU time of all passes, as "total", and with TIMESTAMPS_PASSES of each kind of pass.
## [param system] is what stands before "begin" and "end" in the names of a 3D system's timestamps.
func gpu_times(level: int, system: String = "") -> Dictionary[String, float]:
	FluidProfiler.set_timestamps(level)
	await wait(5)
	var samples: Dictionary[String, PackedFloat64Array] = {}
	for _frame: int in frames:
		await get_tree().process_frame
		var spent: Dictionary[String, float] = _read_timestamps(PREFIX + system)
		for part: String in spent:
			samples.get_or_add(part, PackedFloat64Array()).append(spent[part])
	FluidProfiler.set_timestamps(FluidProfiler.TIMESTAMPS_OFF)
	var medians: Dictionary[String, float] = {}
	for part: String in samples:
		medians[part] = percentile(samples[part], 0.5)
	return medians


func video_memory_mib() -> float:
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_VIDEO_MEM_USED) / 1048576.0


func _read_timestamps(bracket: String) -> Dictionary[String, float]:
	var device: RenderingDevice = RenderingServer.get_rendering_device()
	var spent: Dictionary[String, float] = {}
	var begin: int = 0
	var last: int = 0
	for index: int in device.get_captured_timestamps_count():
		var label: String = device.get_captured_timestamp_name(index)
		var time: int = device.get_captured_timestamp_gpu_time(index)
		if label == bracket + "begin":
			begin = time
		elif label == bracket + "end":
			spent["total"] = (time - begin) / 1000.0
		elif label.begins_with(PREFIX):
			var part: String = label.trim_prefix(PREFIX)
			spent[part] = spent.get(part, 0.0) + (time - last) / 1000.0
		last = time
	return spent
