extends CharacterBody2D
## Walks with the arrow keys. Its FluidObstacleNode parts the cloud.

const SPEED: float = 70.0

@onready var _sprite: Sprite2D = $Sprite


func _physics_process(_delta: float) -> void:
	velocity = SPEED * Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	move_and_slide()
	if velocity.x != 0.0:
		_sprite.flip_h = velocity.x < 0.0
