extends CharacterBody2D
## Patrols, and loses health while its FluidSensorNode is in ink. It knows of no spell.

const SPEED: float = 14.0
## The share of its health that ink of density 1 takes in a second.
const DAMAGE: float = 0.6
const POISONED := Color(1.0, 0.45, 0.75)
const SECONDS_DEAD: float = 5.0

## The way from its place to the other end of its round.
@export var patrol := Vector2(24, 0)

var health: float = 1.0
var _outbound: bool = true

@onready var _home: Vector2 = position
@onready var _sensor: FluidSensorNode = $Sensor
@onready var _sprite: Sprite2D = $Sprite
@onready var _bar: Control = $Health
@onready var _fill: Control = $Health/Fill


func _physics_process(delta: float) -> void:
	var goal: Vector2 = _home + patrol if _outbound else _home
	velocity = SPEED * position.direction_to(goal)
	_sprite.flip_h = velocity.x < 0.0
	if move_and_slide() or position.distance_to(goal) < 1.0:
		_outbound = not _outbound
	if _sensor.is_in_ink():
		health = maxf(health - DAMAGE * minf(_sensor.get_density(), 1.0) * delta, 0.0)
	_bar.visible = health < 1.0
	_fill.scale.x = health
	if health == 0.0:
		_die()


## Connected to both of the sensor's signals.
func _show_poison(_controller: FluidSimulationController) -> void:
	_sprite.modulate = POISONED if _sensor.is_in_ink() else Color.WHITE


func _die() -> void:
	set_physics_process(false)
	var tween: Tween = create_tween()
	tween.tween_property(_sprite, ^"rotation", 0.5 * PI, 0.2)
	tween.tween_property(self, ^"modulate:a", 0.0, 0.8)
	tween.tween_callback(_rise).set_delay(SECONDS_DEAD)
	tween.tween_property(self, ^"modulate:a", 1.0, 0.4)


func _rise() -> void:
	health = 1.0
	_sprite.rotation = 0.0
	set_physics_process(true)
