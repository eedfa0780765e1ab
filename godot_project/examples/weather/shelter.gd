extends Node3D
## Takes the camera in and out of a hut. Space changes between rain and snow.

const INSIDE: Vector3 = Vector3(-0.9, 1.6, -8.4)
const OUTSIDE: Vector3 = Vector3(3.0, 1.9, 1.5)
const DOOR: Vector3 = Vector3(0.0, 1.5, -5.0)

var _time: float = 0.0

@onready var _camera: Camera3D = $Camera
@onready var _weather: VfxWeather = $Weather


func _process(delta: float) -> void:
	_time += delta
	var out: float = smoothstep(0.15, 0.85, 0.5 - 0.5 * cos(0.3 * _time))
	_camera.position = INSIDE.bezier_interpolate(DOOR, DOOR + 3.0 * Vector3.BACK, OUTSIDE, out)
	_camera.rotation.y = lerpf(-2.55, -5.95, smoothstep(0.45, 1.0, out))


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_select"):
		_weather.kind = 1 - _weather.kind
		create_tween().tween_property(_weather, "ground_cover", 0.9, 4.0).from(0.0)
