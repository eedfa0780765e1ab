class_name Tank
extends SubViewport
## A small liquid in 2D or 3D, in a world of its own.
##
## Tests give it cells, with y up from the box's low left corner.

const CELLS := Vector2(24, 16)
## The cells of a 3D one along z.
const DEPTH: float = 4.0

var liquid: Node
var is_flat: bool
## A cell in pixels or metres.
var cell: float


func _init(parent: Node, axes: int, settings: Dictionary = {}) -> void:
	is_flat = axes == 2
	cell = 8.0 if is_flat else 0.08
	size = Vector2i(CELLS * 8.0)
	own_world_3d = true
	render_target_update_mode = SubViewport.UPDATE_DISABLED
	var own := {
		"size": extent(CELLS), "cell_size": cell, "position": place(0.5 * CELLS), "seed": 1, "foam": 0.0
	}
	liquid = add("FluidLiquid", own.merged(settings, true))
	parent.add_child(self)


## The dimensions that this renderer runs.
static func all_axes() -> Array:
	return [2, 3] if RenderingServer.get_rendering_device() != null else [2]


func way(cells: Vector2) -> Variant:
	return Vector2(cells.x, -cells.y) * cell if is_flat else Vector3(cells.x, cells.y, 0) * cell


func place(cells: Vector2) -> Variant:
	return way(cells - Vector2(0, CELLS.y))


func extent(cells: Vector2) -> Variant:
	return cells * cell if is_flat else Vector3(cells.x, cells.y, DEPTH) * cell


func cells_of(point: Variant) -> Vector2:
	return Vector2(point.x, -point.y if is_flat else point.y) / cell + Vector2(0, CELLS.y)


## [param type] is a class, without its "2D" or "3D".
func add(type: String, settings: Dictionary, parent: Node = self) -> Node:
	var flat := {"FluidObstacle": "FluidObstacleNode", "FluidSensor": "FluidSensorNode"}
	flat["FluidForce"] = "FluidEffectNode"
	var node: Node = ClassDB.instantiate(flat.get(type, type + "2D") if is_flat else type + "3D")
	parent.add_child(Rig.configure(node, settings))
	return node


func add_emitter(at: Vector2, radius: float, settings: Dictionary = {}) -> Node:
	return add("FluidLiquidEmitter", settings.merged({"position": place(at), "radius": radius * cell}))


## A node with a box for its shape. In 3D that is [param depth] times as deep as the liquid.
func add_shaped(type: String, region: Rect2, settings: Dictionary = {}, depth: float = 2.0) -> Node:
	var node := add(type, settings.merged({"position": place(region.get_center())}))
	add_box(node, Rect2(-0.5 * region.size, region.size), depth)
	return node


func add_box(parent: Node, region: Rect2, depth: float = 2.0) -> void:
	var shape: Resource = RectangleShape2D.new() if is_flat else BoxShape3D.new()
	shape.size = extent(region.size) if is_flat else extent(region.size) * Vector3(1, 1, depth)
	add("CollisionShape", {"shape": shape, "position": way(region.get_center())}, parent)


func fill(region: Rect2, color: Color = Color(1, 1, 1, 0)) -> void:
	var sides: Variant = extent(region.size)
	var corner: Variant = place(region.get_center()) - 0.5 * sides
	liquid.fill(Rect2(corner, sides) if is_flat else AABB(corner, sides), color)


func points() -> Array:
	return Array(liquid.get_particle_positions()).map(cells_of)


## The area that the particles in a region would fill.
func area(region: Rect2 = Rect2(-1e6, -1e6, 2e6, 2e6)) -> float:
	return points().filter(region.has_point).size() / (4.0 if is_flat else 8.0 * DEPTH)


func middle() -> Vector2:
	var all := points()
	return (
		all.reduce(func(sum: Vector2, it: Vector2) -> Vector2: return sum + it, Vector2.ZERO) / all.size()
	)


func picture() -> Image:
	render_target_update_mode = SubViewport.UPDATE_ALWAYS
	for _frame: int in 2:
		await RenderingServer.frame_post_draw
	render_target_update_mode = SubViewport.UPDATE_DISABLED
	return get_texture().get_image()
