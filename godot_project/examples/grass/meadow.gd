extends Node2D
## Plants a row of blades that share this node's material.

const HEIGHT: float = 100.0
## A blade bends only at its vertices.
const JOINTS: int = 6

@export var width: float = 1152.0
@export var blades: int = 420


func _ready() -> void:
	var outline := PackedVector2Array([Vector2(0, -HEIGHT)])
	var quads: Array[PackedInt32Array] = [[0, 1, 2]]
	for joint: int in range(1, JOINTS + 1):
		var share := float(joint) / JOINTS
		var edge := Vector2(4.0 * sqrt(share), HEIGHT * (share - 1.0))
		outline.append_array([edge * Vector2(-1, 1), edge])
		if joint > 1:
			quads.append([2 * joint - 3, 2 * joint - 1, 2 * joint, 2 * joint - 2])
	for index: int in blades:
		var blade := Polygon2D.new()
		blade.polygon = outline
		blade.polygons = quads
		blade.color = Color.from_hsv(randf_range(0.22, 0.4), 0.65, lerpf(0.4, 0.9, float(index) / blades))
		blade.position.x = randf() * width
		blade.rotation = randf_range(-0.12, 0.12)
		blade.scale.y = randf_range(0.9, 1.9)
		blade.use_parent_material = true
		add_child(blade)
