extends Node
## Measures the time that rain and snow in the world add to a 1920×1080 frame of a hut among trees.

const Meter := preload("res://bench/meter.gd")
const SCENE: PackedScene = preload("res://examples/weather/shelter.tscn")

## Each case's settings of its VfxWeather.
const CASES: Dictionary[String, Dictionary] = {
	"dry": {"enabled": false},
	"rain": {"enabled": true, "intensity": 0.5},
	"rain, full": {"intensity": 1.0},
	"rain, full, roofs in every frame": {"roof_update_interval": 0.0},
	"snow, full": {"kind": VfxWeather.KIND_SNOW, "roof_update_interval": 0.5},
}


## The mean counts the frames that look for roofs too.
func measure(meter: Meter, options: Dictionary[String, String]) -> Dictionary:
	var view: SubViewport = SubViewport.new()
	view.size = Vector2i(1920, 1080)
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var scene: Node3D = SCENE.instantiate()
	scene.get_node("Water").free()
	view.add_child(scene)
	add_child(view)
	scene.set_process(false)
	view.get_camera_3d().look_at_from_position(Vector3(3.0, 1.9, 3.0), Vector3(0.0, 1.5, -7.0))
	var weather: VfxWeather = scene.get_node("Weather")
	weather.ground_materials = []
	var results: Dictionary = {}
	for title: String in CASES:
		for setting: String in CASES[title]:
			weather.set(setting, CASES[title][setting])
		await meter.wait(mini(meter.frames, 200))
		var mean: float = 0.0
		for length: float in (await meter.frame_times(meter.frames)).frame:
			mean += length / meter.frames
		results[title] = {"frame_usec": mean}
		results[title].added_usec = mean - results.dry.frame_usec
		print("world weather ", title, " ", JSON.stringify(results[title], "", false))
		Meter.save_frame(view, "world weather " + title, options)
	view.free()
	return results
