extends Timer
## Throws a crate into the water now and then, and takes the oldest away.

const MOST: int = 4

@export var crate: PackedScene
@export var place: Vector3 = Vector3.ZERO
@export var throw: Vector3 = Vector3.ZERO


func _ready() -> void:
	timeout.connect(_throw)
	_throw()


func _throw() -> void:
	var body: RigidBody3D = crate.instantiate()
	body.position = place
	body.linear_velocity = throw.rotated(Vector3.UP, randf_range(-0.3, 0.3))
	body.angular_velocity = Vector3(randf(), randf(), randf()) * 3.0
	add_child(body)
	if get_child_count() > MOST:
		get_child(0).queue_free()
