extends CharacterBody3D
## Walks round its route until an arrow key is pressed, and then obeys the keys. Space jumps.

const GRAVITY: float = 12.0
const JUMP: float = 4.5
const SHOVE: float = 400.0

@export var speed: float = 2.2
## Points along X and Z.
@export var route: PackedVector2Array = []
## Keeps its distance from the walker.
@export var camera: Camera3D

var _next: int = 0


func _physics_process(delta: float) -> void:
	var way: Vector2 = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	if way != Vector2.ZERO:
		route = []
	if not route.is_empty():
		way = route[_next] - Vector2(position.x, position.z)
		_next = (_next + int(way.length() < 0.6)) % route.size()
	var pace: Vector2 = Vector2(velocity.x, velocity.z).move_toward(speed * way.limit_length(), 6.0 * delta)
	var jumps: bool = is_on_floor() and Input.is_action_just_pressed(&"ui_select")
	velocity = Vector3(pace.x, JUMP if jumps else velocity.y - GRAVITY * delta, pace.y)
	move_and_slide()
	for index: int in get_slide_collision_count():
		var hit: KinematicCollision3D = get_slide_collision(index)
		if hit.get_collider() is RigidBody3D:
			(hit.get_collider() as RigidBody3D).apply_central_force(-SHOVE * hit.get_normal())
	if pace.length() > 0.2:
		rotation.y = lerp_angle(rotation.y, -pace.angle(), 8.0 * delta)
	if camera:
		camera.position += get_position_delta() * Vector3(1.0, 0.0, 1.0)
