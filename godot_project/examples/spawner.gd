extends Node2D
## Adds an effect at each click, and by itself at random places around this node.

@export var effect: PackedScene
## The seconds between two that come by themselves.
@export var interval: float = 1.0
## How far from this node those may be.
@export var scatter := Vector2.ZERO
## Whether each points in a random direction.
@export var turns: bool = false

var _waited: float = 0.0


func _ready() -> void:
	_spawn(Vector2.ZERO)


func _process(delta: float) -> void:
	_waited += delta
	if _waited >= interval:
		_spawn(scatter * Vector2(randf_range(-1.0, 1.0), randf_range(-1.0, 1.0)))


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = make_input_local(event) as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		_spawn(click.position)


func _spawn(point: Vector2) -> void:
	var spawned: Node2D = effect.instantiate()
	spawned.position = point
	spawned.rotation = randf() * TAU if turns else 0.0
	add_child(spawned)
	_waited = 0.0
