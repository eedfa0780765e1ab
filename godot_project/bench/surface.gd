extends Node
## What a frame of FluidSurface3D costs with 512 cells along each side, in microseconds.

const Meter := preload("res://bench/meter.gd")

const SIDE: float = 24.0
const WADERS: int = 32
## Each case's settings of its surface.
const CASES: Dictionary[String, Dictionary] = {
	"32 wakes": {},
	"32 wakes, no foam": {"foam": 0.0},
	"32 wakes, walls": {"boundary_mode": FluidSurface3D.BOUNDARY_WALLS},
	"32 in fog": {"kind": FluidSurface3D.KIND_FOG},
}

var _waders: Array[Node3D] = []
var _time: float = 0.0


func _process(delta: float) -> void:
	_time += delta
	for index: int in _waders.size():
		var home: Vector3 = Vector3(index % 8 - 3.5, 0.0, 2.0 * (index >> 3) - 3.0) * SIDE / 9.0
		_waders[index].position = home + Vector3.RIGHT.rotated(Vector3.UP, 2.0 * _time + index)


func measure(meter: Meter, _options: Dictionary[String, String]) -> Dictionary:
	var results: Dictionary = {}
	for title: String in CASES:
		await meter.wait(10)
		var memory: float = meter.video_memory_mib()
		var surface: FluidSurface3D = _waded(CASES[title])
		await meter.wait(mini(meter.frames, 120))
		results[title] = {
			"gpu_usec": (await meter.gpu_times(FluidProfiler.TIMESTAMPS_TOTAL, "surface_")).total,
			"main_thread_usec": Meter.percentile((await meter.frame_times(meter.frames)).main_thread, 0.5),
			"dispatches": FluidProfiler.get_dispatch_count(),
			"video_memory_mib": meter.video_memory_mib() - memory,
			"passes_usec": await meter.gpu_times(FluidProfiler.TIMESTAMPS_PASSES, "surface_"),
		}
		print("surface ", title, " ", JSON.stringify(results[title], "", false))
		_waders.clear()
		surface.free()
	return results


func _waded(settings: Dictionary) -> FluidSurface3D:
	var surface: FluidSurface3D = FluidSurface3D.new()
	surface.size = Vector2.ONE * SIDE
	surface.resolution = 512
	surface.hide()
	for setting: String in settings:
		surface.set(setting, settings[setting])
	var capsule: CapsuleShape3D = CapsuleShape3D.new()
	capsule.radius = 0.3
	for _index: int in WADERS:
		var holder: CollisionShape3D = CollisionShape3D.new()
		holder.shape = capsule
		_waders.append(FluidObstacle3D.new())
		_waders[-1].add_child(holder)
		surface.add_child(_waders[-1])
	add_child(surface)
	return surface
