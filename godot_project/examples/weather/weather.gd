extends Node3D
## Rain and snow take turns while the camera flies and zooms. Space changes them at once.

## The seconds that one kind of weather takes to give way to the other.
const CHANGE: float = 2.5
## What the camera looks at.
const FOCUS: Vector3 = Vector3(0.0, 5.0, 0.0)

var _time: float = 0.0
var _snows: bool = false
var _change: Tween

@onready var _camera: Camera3D = $Camera
@onready var _rain: VfxWeather = $Rain
@onready var _snow: VfxWeather = $Snow
@onready var _valley: ShaderMaterial = ($Valley as MeshInstance3D).material_override
@onready var _turn: Timer = $Turn


func _process(delta: float) -> void:
	_time += delta
	var away: float = 0.5 - 0.5 * cos(0.3 * _time)
	var place: Vector3 = Vector3(0.0, lerpf(3.0, 45.0, away * away), lerpf(24.0, 130.0, away))
	_camera.look_at_from_position(place.rotated(Vector3.UP, PI / 4.0 - 0.45 * cos(0.17 * _time)), FOCUS)
	_camera.fov = 45.0 + 25.0 * sin(0.43 * _time)
	# Gusts. The rain blows the chimney's controller, so the smoke leans with it.
	_rain.wind_angle = 26.0 * cos(0.25 * _time) + 4.0 * sin(1.1 * _time)
	_snow.wind_angle = 1.4 * _rain.wind_angle


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_select"):
		change_weather()


func change_weather() -> void:
	_snows = not _snows
	_turn.start()
	if _change:
		_change.kill()
	_change = create_tween().set_parallel()
	_change.tween_property(_rain, "intensity", 0.0 if _snows else 0.8, CHANGE)
	_change.tween_property(_snow, "intensity", 0.7 if _snows else 0.0, CHANGE)
	_change.tween_property(_snow, "atmosphere_strength", float(_snows), CHANGE)
	_change.tween_property(_valley, "shader_parameter/snow", float(_snows), 1.5 * CHANGE)
