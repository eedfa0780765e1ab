extends Node
## What a step of FluidVolume3D costs, and what lighting and drawing one costs, in microseconds.

const Meter := preload("res://bench/meter.gd")
const CAMPFIRE: FluidVolumePreset = preload("res://addons/fluid_fx/presets/volumes/campfire.tres")
const EXPLOSION: FluidVolumePreset = preload("res://addons/fluid_fx/presets/volumes/explosion.tres")

const PICTURE: Vector2i = Vector2i(1920, 1080)
const SIDE: float = 4.0


func measure(meter: Meter, options: Dictionary[String, String]) -> Dictionary:
	var cases: Dictionary[String, Callable] = {
		"128, full": _filled.bind(1.0, FluidVolume3D.DETAIL_MEDIUM),
		"128, full, low detail": _filled.bind(1.0, FluidVolume3D.DETAIL_LOW),
		"128, full, high detail": _filled.bind(1.0, FluidVolume3D.DETAIL_HIGH),
		"128, a tenth": _filled.bind(0.1, FluidVolume3D.DETAIL_MEDIUM),
		"1 campfire": _campfires.bind(1),
		"16 campfires": _campfires.bind(16),
	}
	var results: Dictionary = {}
	for title: String in cases:
		results[title] = await _measure_steps(meter, cases[title])
		print("volume ", title, " ", JSON.stringify(results[title], "", false))
	var drawn: Dictionary[String, Callable] = {
		"explosion": _explosion, "full": cases["128, full"], "16 campfires": cases["16 campfires"]
	}
	for title: String in drawn:
		results["drawing " + title] = await _measure_drawing(
			meter, drawn[title], "volume " + title, options
		)
		print("volume drawing ", title, " ", JSON.stringify(results["drawing " + title], "", false))
	return results


## Stirred smoke in a share of the box, which fades before it gets far from there.
func _filled(share: float, detail: int) -> Node3D:
	var volume: FluidVolume3D = FluidVolume3D.new()
	volume.size = Vector3.ONE * SIDE
	volume.resolution = 128
	volume.detail = detail
	volume.buoyancy = 0.0
	volume.density = 0.7
	volume.dissipation = 30.0
	volume.cooling = 30.0
	var emitter: FluidVolumeEmitter3D = FluidVolumeEmitter3D.new()
	emitter.shape = FluidVolumeEmitter3D.SHAPE_BOX
	emitter.box_size = volume.size * pow(share, 1.0 / 3.0)
	emitter.temperature = 0.3
	emitter.flicker = 0.0
	volume.add_child(emitter)
	return volume


## Each has 48 cells along every side.
func _campfires(count: int) -> Node3D:
	var camp: Node3D = Node3D.new()
	for index: int in count:
		var volume: FluidVolume3D = FluidVolume3D.new()
		var emitter: FluidVolumeEmitter3D = FluidVolumeEmitter3D.new()
		volume.add_child(emitter)
		CAMPFIRE.apply_to(volume)
		volume.size = Vector3.ONE * 2.0
		volume.resolution = 48
		volume.position = 2.0 * Vector3(index % 4 - 1.5, (index >> 2) - 1.5, 0.0)
		emitter.position.y = -0.8
		camp.add_child(volume)
	return camp


func _explosion() -> Node3D:
	var volume: FluidVolume3D = FluidVolume3D.new()
	var emitter: FluidVolumeEmitter3D = FluidVolumeEmitter3D.new()
	volume.add_child(emitter)
	EXPLOSION.apply_to(volume)
	volume.size = Vector3.ONE * 12.0
	volume.resolution = 128
	volume.seed = 1
	emitter.position.y = -5.5
	return volume


func _measure_steps(meter: Meter, make: Callable) -> Dictionary:
	await meter.wait(10)
	var memory: float = meter.video_memory_mib()
	var scene: Node3D = make.call()
	scene.hide()
	add_child(scene)
	await meter.wait(mini(meter.frames, 200))
	var result: Dictionary = {
		"gpu_usec": (await meter.gpu_times(FluidProfiler.TIMESTAMPS_TOTAL, "volume_")).total,
		"main_thread_usec": Meter.percentile((await meter.frame_times(meter.frames)).main_thread, 0.5),
		"dispatches": FluidProfiler.get_dispatch_count(),
		"video_memory_mib": meter.video_memory_mib() - memory,
		"passes_usec": await meter.gpu_times(FluidProfiler.TIMESTAMPS_PASSES, "volume_"),
	}
	scene.free()
	return result


## The volumes stand still, and their boxes cover half of the picture.
func _measure_drawing(
	meter: Meter, make: Callable, title: String, options: Dictionary[String, String]
) -> Dictionary:
	var view: SubViewport = SubViewport.new()
	view.size = PICTURE
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var scene: Node3D = make.call()
	view.add_child(scene)
	var volumes: Array[Node] = view.find_children("*", "FluidVolume3D", true, false)
	var bounds: AABB = AABB()
	for volume: FluidVolume3D in volumes:
		volume.simulation_active = false
		volume.light_energy = 0.0
		bounds = bounds.merge(AABB(volume.position - 0.5 * volume.size, volume.size))
	var camera: Camera3D = Camera3D.new()
	camera.fov = 40.0
	camera.position.z = bounds.end.z + bounds.end.y / (tan(deg_to_rad(20.0)) * sqrt(0.5 * PICTURE.aspect()))
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.rotation = Vector3(-0.8, 0.9, 0.0)
	for node: Node in [camera, sun]:
		view.add_child(node)
	add_child(view)
	await meter.wait(10)
	var empty: float = Meter.percentile((await meter.frame_times(meter.frames)).frame, 0.5)
	for volume: FluidVolume3D in volumes:
		volume.advance(1.5)
	await meter.wait(30)
	var result: Dictionary = {
		"added_usec": Meter.percentile((await meter.frame_times(meter.frames)).frame, 0.5) - empty,
		"gpu_usec": (await meter.gpu_times(FluidProfiler.TIMESTAMPS_TOTAL, "smoke_")).total,
		"passes_usec": await meter.gpu_times(FluidProfiler.TIMESTAMPS_PASSES, "smoke_"),
	}
	Meter.save_frame(view, title, options)
	view.free()
	return result
