extends Node3D
## Pours ink onto a surface where it stands.

@export var surface: FluidSurface3D
@export var color: Color = Color.WHITE
@export var radius: float = 0.25


func _physics_process(_delta: float) -> void:
	surface.add_ink(global_position, radius, color)
