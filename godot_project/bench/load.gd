extends Node2D
## A load for the benchmark: a grid of effects whose brushes move, each kept over half full of ink.

const EFFECT: PackedScene = preload("res://bench/effect.tscn")
## Frames between the large splats that replace the ink that has faded.
const REFILL_FRAMES: int = 24

var count: int = 1
var texture_size: Vector2i = Vector2i(768, 512)
var simulation_scale: float = 0.5
var brush_count: int = 1
var force_count: int = 0
## The count of moving obstacles, and of sensors.
var world_count: int = 0
var asleep: bool = false
## Whether it has turbulence, fuel and a style.
var alive: bool = false
var fog: bool = false
## Whether it is queryable, and lies on a stain of its size.
var stains: bool = false

var _fluids: Array[FluidSimulationController] = []
var _brushes: Array[FluidBrushNode] = []
var _obstacles: Array[Node2D] = []
var _homes: PackedVector2Array = []
var _frame: int = 0


## The share of an area that holds visible ink.
static func coverage_of(fluid: FluidSimulationController) -> float:
	var image: Image = fluid.get_dye_image()
	image.resize(96, 64, Image.INTERPOLATE_NEAREST)
	var inked: int = 0
	for y: int in 64:
		for x: int in 96:
			inked += int(image.get_pixel(x, y).a > fluid.dye_alpha_cutoff)
	return inked / (96.0 * 64.0)


## The centre of a cell of the smallest square grid of [param total] cells, from 0 to 1.
static func grid_place(index: int, total: int) -> Vector2:
	var columns: int = ceili(sqrt(total))
	return (Vector2(index % columns, floori(index / float(columns))) + Vector2(0.5, 0.5)) / columns


func _ready() -> void:
	var window: Vector2 = get_viewport_rect().size
	var columns: int = ceili(sqrt(count))
	for index: int in count:
		var effect: Node2D = _make_effect()
		effect.scale = window / Vector2(texture_size) / columns
		effect.position = window * grid_place(index, count)
		add_child(effect)
	set_process(not asleep)


func _process(_delta: float) -> void:
	_frame += 1
	var reach: Vector2 = 0.35 * Vector2(texture_size) / sqrt(sqrt(brush_count))
	var swing: Vector2 = reach * Vector2(cos(0.05 * _frame), sin(0.08 * _frame))
	for index: int in _brushes.size():
		_brushes[index].position = _homes[index] + (swing if index % 2 == 0 else -swing)
	for index: int in _obstacles.size():
		_obstacles[index].position = _in_area(index, world_count) + 0.08 * swing
		_obstacles[index].rotation = 0.03 * _frame
	for index: int in range(_frame % REFILL_FRAMES, count, REFILL_FRAMES):
		_refill(_fluids[index])


## The share of the first effect's area that holds visible ink.
func coverage() -> float:
	return coverage_of(_fluids[0])


func _make_effect() -> Node2D:
	var effect: Node2D = EFFECT.instantiate()
	var fluid: FluidSimulationController = effect.get_node(^"Fluid")
	fluid.texture_size = texture_size
	fluid.simulation_scale = simulation_scale
	_fluids.append(fluid)
	var first: FluidBrushNode = effect.get_node(^"Brush")
	if alive:
		fluid.turbulence = 1.0
		fluid.style = preload("res://bench/style.tres")
		first.fuel = 1.0
		first.temperature = 1.0
	fluid.ambient_color.a = 0.5 * float(fog)
	if stains:
		fluid.queryable = true
		effect.add_child(FluidStain2D.new())
	if asleep:
		# It has been awake, as a level's sleeping effects have.
		first.dye_evaporation = 20.0
		get_tree().create_timer(0.1).timeout.connect(first.set.bind(&"emitting", false))
	for index: int in brush_count:
		var brush: FluidBrushNode = first if index == 0 else first.duplicate()
		if index > 0:
			brush.input_color = Color.from_hsv(index * 0.13, 0.7, 1.0)
			effect.add_child(brush)
		_brushes.append(brush)
		_homes.append(0.8 * _in_area(index, brush_count))
	for index: int in force_count:
		effect.add_child(_make_force(index))
	for index: int in world_count:
		var box: RectangleShape2D = RectangleShape2D.new()
		box.size = Vector2(32.0, 16.0)
		_obstacles.append(_with_shape(FluidObstacleNode.new(), box))
		effect.add_child(_obstacles[-1])
		var sensor: Node2D = _with_shape(FluidSensorNode.new(), _circle(24.0))
		sensor.position = _in_area(index, world_count) + Vector2(24.0, 8.0)
		effect.add_child(sensor)
	return effect


func _make_force(index: int) -> Node2D:
	var force: FluidEffectNode = FluidEffectNode.new()
	force.position = _in_area(index, force_count)
	force.force_mode = index % 2
	force.direction = 1.0 if index % 4 == 0 else -1.0
	force.vortex_strength = 0.5
	return _with_shape(force, _circle(50.0))


func _circle(radius: float) -> CircleShape2D:
	var circle: CircleShape2D = CircleShape2D.new()
	circle.radius = radius
	return circle


func _with_shape(node: Node2D, shape: Shape2D) -> Node2D:
	var holder: CollisionShape2D = CollisionShape2D.new()
	holder.shape = shape
	node.add_child(holder)
	return node


func _refill(fluid: FluidSimulationController) -> void:
	var radius: float = 0.5 * texture_size.y * fluid.global_scale.y
	for side: float in [-1.0, 1.0]:
		var place: Vector2 = fluid.to_global(Vector2(0.22 * side * texture_size.x, 0.0))
		var color: Color = Color.from_hsv(0.003 * _frame + 0.2 * side, 0.7, 0.9, 0.6)
		fluid.splat(place, radius, color, Vector2(0.0, 0.1 * side * radius))


func _in_area(index: int, total: int) -> Vector2:
	return (grid_place(index, total) - Vector2(0.5, 0.5)) * Vector2(texture_size)
