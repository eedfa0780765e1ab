extends Node2D
## A level in which a cast cloud follows the corridors, hurts skeletons, stains the floor and can be lit.
##
## Nothing here connects the cloud to the walls, the crates or the skeletons: each brings its own
## FluidObstacleNode or FluidSensorNode. The torches are on layer 2 and have no mask, so they meet neither.
## The mist is on layer 3, where only the hero's brush reaches it.

const CLOUD: PackedScene = preload("cloud.tscn")
const SPARK: PackedScene = preload("spark.tscn")
## Older clouds make way beyond this many.
const MAX_CLOUDS: int = 4

@onready var _walls: TileMapLayer = $Walls
@onready var _clouds: Node2D = $Clouds


func _ready() -> void:
	cast(($FirstCast as Node2D).position)


func _unhandled_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = make_input_local(event) as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		cast(click.position)
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT:
		ignite(click.position)


## Strikes a spark at [param point]. Its heat reaches any cloud there.
func ignite(point: Vector2) -> void:
	var spark: Node2D = SPARK.instantiate()
	spark.position = point
	add_child(spark)


## Releases a cloud at [param point], if there is floor.
func cast(point: Vector2) -> void:
	var tile: TileData = _walls.get_cell_tile_data(_walls.local_to_map(point))
	if tile == null or tile.get_collision_polygons_count(0) > 0:
		return
	if _clouds.get_child_count() >= MAX_CLOUDS:
		_clouds.get_child(0).free()
	var cloud: Node2D = CLOUD.instantiate()
	cloud.position = point
	_clouds.add_child(cloud)
