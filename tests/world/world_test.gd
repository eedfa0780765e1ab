extends FluidTest
## What the suites of obstacles and sensors share.

const FLAT := {"input_radius": 3.0, "edge_hardness": 20.0}
const TILE: int = 16
## The tiles of tile_map(): a block, the top left half of one, a bar along its top left, and floor.
const BLOCK := Vector2i(0, 0)
const SLOPE := Vector2i(1, 0)
const LEDGE := Vector2i(2, 0)
const FLOOR := Vector2i(3, 0)


## Gives [param node] a shape, which is a Shape2D or the points of a polygon, and a parent.
func shaped(node: Node2D, parent: Node, outline: Variant, settings: Dictionary = {}) -> Node2D:
	if outline is Shape2D:
		node.add_child(Rig.configure(CollisionShape2D.new(), {"shape": outline}), true)
	elif outline != null:
		node.add_child(
			Rig.configure(CollisionPolygon2D.new(), {"polygon": PackedVector2Array(outline)}), true
		)
	parent.add_child(Rig.configure(node, settings), true)
	return node


func obstacle(parent: Node, outline: Variant, settings: Dictionary = {}) -> FluidObstacleNode:
	return shaped(FluidObstacleNode.new(), parent, outline, settings)


## An obstacle that takes its form from [param source], which joins [param parent] unless it has one.
func obstacle_of(parent: Node, source: Node) -> FluidObstacleNode:
	if source.get_parent() == null:
		parent.add_child(source, true)
	return obstacle(parent, null, {"source_path": source.get_path()})


## A sensor that lists its signals in its "log" metadata, as [entered, controller].
func sensor(parent: Node, outline: Variant, settings: Dictionary = {}) -> FluidSensorNode:
	var node: FluidSensorNode = shaped(FluidSensorNode.new(), parent, outline, settings)
	var heard := []
	node.set_meta(&"log", heard)
	node.ink_entered.connect(func(fluid: FluidSimulationController) -> void: heard.append([true, fluid]))
	node.ink_exited.connect(func(fluid: FluidSimulationController) -> void: heard.append([false, fluid]))
	return node


func signals_of(node: FluidSensorNode) -> Array:
	return node.get_meta(&"log")


func box(width: float, height: float) -> Shape2D:
	return Rig.configure(RectangleShape2D.new(), {"size": Vector2(width, height)})


## A controller that is filled with ink in every frame, except where there are solids.
func flooded(settings: Dictionary = {}, parent: Node = self) -> Rig:
	var rig := Rig.new(parent, settings)
	rig.add_pen(FLAT)
	return rig


## Requires no ink at the [param solid] points of a flooded rig, and ink at the [param open] ones.
func check_solids(rig: Rig, solid: Array, open: Array, message: String) -> void:
	var ink := rig.ink()
	for point: Vector2 in solid:
		check_eq(ink.at(point).a, 0.0, "%s is solid at %s" % [message, point])
	for point: Vector2 in open:
		check_greater(ink.at(point).a, 0.2, "%s is open at %s" % [message, point])


## The ink within a rectangle of the controller's space.
func ink_in(ink: Ink, rect: Rect2) -> float:
	var sum := 0.0
	for y: int in range(rect.position.y, rect.end.y):
		for x: int in range(rect.position.x, rect.end.x):
			sum += ink.at(Vector2(x + 0.5, y + 0.5)).a
	return sum


func tile_map() -> TileMapLayer:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(
		Image.create_empty(4 * TILE, TILE, false, Image.FORMAT_RGBA8)
	)
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(atlas, 0)
	var polygons := {
		BLOCK: [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)],
		SLOPE: [Vector2(-8, -8), Vector2(8, -8), Vector2(-8, 8)],
		LEDGE: [Vector2(-8, -8), Vector2(2, -8), Vector2(2, -2), Vector2(-8, -2)],
	}
	atlas.create_tile(FLOOR)
	for tile: Vector2i in polygons:
		atlas.create_tile(tile)
		atlas.get_tile_data(tile, 0).add_collision_polygon(0)
		atlas.get_tile_data(tile, 0).set_collision_polygon_points(0, 0, polygons[tile])
	return layer
