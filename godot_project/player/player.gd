class_name Player
extends Node2D
## The hero: walks with the arrow keys and casts [member spells].

## Emitted when a spell's effect has entered the tree.
signal spell_cast(spell: Spell, effect: Node2D)

## Pixels per second. Depth is foreshortened, so walking up and down is slower.
const WALK_SPEED: Vector2 = Vector2(300.0, 160.0)
const DASH_SPEED: float = 1000.0
## The seconds of the dash pose during which the hero moves.
const DASH_TIME: float = 0.34
## The part of the courtyard that the feet stay in.
const FLOOR: Rect2 = Rect2(60.0, 440.0, 1032.0, 110.0)

## What each key casts.
@export var spells: Array[Spell] = []

## A spell asked for during another's pose, so that quick combinations lose no key.
var _next: Spell

@onready var _body: Node2D = $Body
@onready var _gait: AnimationPlayer = $Gait
@onready var _pose: AnimationPlayer = $Pose


func _process(delta: float) -> void:
	if _next and not is_casting():
		_cast(_next)
		_next = null
	var velocity: Vector2 = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * WALK_SPEED
	if _pose.current_animation == &"dash" and _pose.current_animation_position < DASH_TIME:
		velocity = Vector2(_body.scale.x * DASH_SPEED, 0.0)
	elif velocity.x != 0.0 and not is_casting():
		_body.scale.x = signf(velocity.x)
	position = (position + velocity * delta).clamp(FLOOR.position, FLOOR.end)
	_gait.play(&"run" if velocity else &"idle")


func _unhandled_key_input(event: InputEvent) -> void:
	for spell: Spell in spells:
		if event.is_pressed() and not event.is_echo() and event.physical_keycode == spell.key:
			_next = spell


## Whether a spell's pose is still playing.
func is_casting() -> bool:
	return _pose.is_playing() and _pose.current_animation != &"rest"


func _cast(spell: Spell) -> void:
	var effect: Node2D = spell.effect.instantiate()
	effect.scale.x = _body.scale.x
	match spell.place:
		Spell.Place.GROUND:
			effect.position = position
			add_sibling(effect)
		Spell.Place.CASTER:
			add_child(effect)
		Spell.Place.TARGET:
			_nearest_target().add_child(effect)
	_pose.play(spell.pose)
	spell_cast.emit(spell, effect)


## The hero stands in when there is no target.
func _nearest_target() -> Node2D:
	var nearest: Node2D = self
	var least: float = INF
	for target: Node2D in get_tree().get_nodes_in_group(&"targets"):
		var distance: float = global_position.distance_to(target.global_position)
		if distance < least:
			nearest = target
			least = distance
	return nearest
