extends Node3D
## Feeds a FluidRenderer3D from a script, which rocks and splashes the water.

const Slosh := preload("slosh.gd")
## A slower machine shows slow motion, instead of falling further behind in each frame.
const LONGEST_FRAME: float = 1.0 / 30.0
## The radians per second at which the pool is rocked along and across. They are near two of its own rhythms.
const ROCKING := Vector2(3.7, 2.4)

## Simulated seconds per second.
@export_range(0.0, 1.5) var speed: float = 0.75
## How hard the pool is rocked, in metres per second squared.
@export_range(0.0, 1.0) var rocking: float = 0.45
## How hard gusts ripple the water, in metres per second.
@export_range(0.0, 1.0) var breeze: float = 0.35

var _water := Slosh.new()
var _time: float = 0.0
var _owed: float = Slosh.STEP

@onready var _liquid: FluidRenderer3D = $Liquid
@onready var _camera: Camera3D = $Camera


func _process(delta: float) -> void:
	_owed += speed * minf(delta, LONGEST_FRAME)
	while _owed >= Slosh.STEP:
		_owed -= Slosh.STEP
		_time += Slosh.STEP
		_water.ruffle(breeze)
		_water.step(rocking * Vector2(cos(ROCKING.x * _time), 0.6 * sin(ROCKING.y * _time)))
	_water.place_particles()
	_liquid.set_points(_water.points)


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click == null or not click.pressed or click.button_index != MOUSE_BUTTON_LEFT:
		return
	var ray := _camera.project_ray_normal(click.position)
	var hit: Variant = Plane(Vector3.UP, Slosh.DEPTH).intersects_ray(_camera.global_position, ray)
	if hit != null:
		_splash(Vector2(hit.x, hit.z))


func _on_timer_timeout() -> void:
	_splash(Slosh.CORNER * Vector2(_water.random.randf_range(0.0, 0.6), _water.random.randf_range(-0.4, 0.4)))


func _splash(place: Vector2) -> void:
	_water.splash(place, 0.32, 1.8)
