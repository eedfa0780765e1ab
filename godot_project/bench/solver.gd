extends Node
## What 1/60 s of a dam break costs FluidLiquid2D and FluidLiquid3D, in microseconds, drawing apart.
##
## The column is twice as high as it is wide, in a box that is four times as wide and a quarter higher.

const Meter := preload("res://bench/meter.gd")

const COUNTS: Array[int] = [100_000, 1_000_000]
## The column's height in pixels and in metres, whatever its particles.
const HEIGHT_2D: float = 512.0
const HEIGHT_3D: float = 2.0
## The frames from the break on that are measured.
const FRAMES: int = 120
## Godot keeps 256 in a frame, some of them its own.
const MOST_TIMESTAMPS: int = 200


func measure(meter: Meter, _options: Dictionary[String, String]) -> Dictionary:
	var results: Dictionary = {}
	var frames: int = meter.frames
	meter.frames = mini(frames, FRAMES)
	for count: int in COUNTS:
		for axes: int in [2, 3]:
			var key: String = "solver %dD %d" % [axes, count]
			results[key] = await _measure(meter, _flat.bind(count) if axes == 2 else _deep.bind(count))
			print(key, " ", JSON.stringify(results[key], "", false))
	meter.frames = frames
	return results


func _flat(count: int) -> Node:
	var liquid: FluidLiquid2D = FluidLiquid2D.new()
	liquid.size = Vector2(2.0, 1.25) * HEIGHT_2D
	liquid.cell_size = HEIGHT_2D / sqrt(count / 2.0)
	liquid.max_particles = roundi(1.02 * count)
	liquid.position = Vector2(0.5, -0.5) * liquid.size
	liquid.fill(Rect2(0.0, -HEIGHT_2D, 0.5 * HEIGHT_2D, HEIGHT_2D))
	return liquid


func _deep(count: int) -> Node:
	var liquid: FluidLiquid3D = FluidLiquid3D.new()
	liquid.size = Vector3(2.0, 1.25, 0.75) * HEIGHT_3D
	liquid.cell_size = HEIGHT_3D / pow(count / 3.0, 1.0 / 3.0)
	liquid.max_particles = roundi(1.1 * count)
	liquid.position = 0.5 * liquid.size
	liquid.fill(AABB(Vector3.ZERO, Vector3(0.5 * HEIGHT_3D, HEIGHT_3D, liquid.size.z)))
	return liquid


## Each figure is from a break of its own.
func _measure(meter: Meter, make: Callable) -> Dictionary:
	var result: Dictionary = {}
	for part: String in ["memory", "total", "passes", "main"]:
		await meter.wait(10)
		var memory: float = meter.video_memory_mib()
		var liquid: Node = make.call()
		liquid.call(&"hide")
		add_child(liquid)
		while liquid.call(&"get_particle_count") == 0:
			await meter.wait(1)
		match part:
			"memory":
				result["video_memory_mib"] = meter.video_memory_mib() - memory
				result["particles"] = liquid.call(&"get_particle_count")
				result["dispatches"] = FluidProfiler.get_dispatch_count()
			"total":
				result["gpu_usec"] = (await meter.gpu_times(FluidProfiler.TIMESTAMPS_TOTAL, "solver_")).total
			"passes" when result.dispatches < MOST_TIMESTAMPS:
				result["passes_usec"] = await meter.gpu_times(FluidProfiler.TIMESTAMPS_PASSES, "solver_")
			"main":
				var times: Dictionary[String, PackedFloat64Array] = await meter.frame_times(meter.frames)
				result["main_thread_usec"] = Meter.percentile(times.main_thread, 0.5)
		liquid.free()
	return result
