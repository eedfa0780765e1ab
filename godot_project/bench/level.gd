extends Node2D
## A load for the benchmark, as a game's level has it: torches that stand still, each in a scene of its own.

const Load := preload("res://bench/load.gd")

const PRESETS: PackedStringArray = ["fire", "smoke", "magic", "poison", "ink", "watercolour"]
const MIXED_SIZES: Array[Vector2i] = [
	Vector2i(128, 128), Vector2i(64, 96), Vector2i(96, 192), Vector2i(200, 150), Vector2i(112, 112)
]
## The radius of a flame's brush, in texels.
const FLAME_RADIUS: float = 9.0
const TILE: int = 16
const PLUME: FluidPreset = preload("res://bench/plume.tres")
const STYLE: FluidStyle = preload("res://bench/style.tres")

var count: int = 1
var texture_size: Vector2i = Vector2i(128, 128)
var flames_per_area: int = 1
## Whether the torches differ in size and preset.
var mixed: bool = false
## Whether a flame grows with its area. Otherwise it has as many texels as in an area of 128.
var tall: bool = false
var off_screen: bool = false
## Whether a flame burns fuel in turbulence, and is drawn in a style. Otherwise it is hot ink.
var alive: bool = false
## The side of a tile map that is an obstacle, in tiles.
var map_side: int = 0

var _fluids: Array[FluidSimulationController] = []


func _ready() -> void:
	var window: Vector2 = get_viewport_rect().size
	for index: int in count:
		var size: Vector2i = MIXED_SIZES[index % MIXED_SIZES.size()] if mixed else texture_size
		var torch: Node2D = _make_torch(size, PRESETS[index % PRESETS.size() if mixed else 0])
		torch.scale = Vector2.ONE * window.y / ceilf(sqrt(count)) / size.y
		torch.position = window * (Load.grid_place(index, count) + Vector2(3.0 * int(off_screen), 0.0))
		add_child(torch)
		if off_screen:
			var pause: int = FluidSimulationController.OFF_SCREEN_PAUSE
			# It burns before it is left alone.
			get_tree().create_timer(0.5).timeout.connect(_fluids[index].set.bind(&"off_screen_mode", pause))
	if map_side > 0:
		_add_map()


## The share of the first torch's area that holds visible ink.
func coverage() -> float:
	return Load.coverage_of(_fluids[0])


func _make_torch(size: Vector2i, preset_name: String) -> Node2D:
	var torch: Node2D = Load.EFFECT.instantiate()
	var fluid: FluidSimulationController = torch.get_node(^"Fluid")
	var first: FluidBrushNode = torch.get_node(^"Brush")
	var preset: FluidPreset = load("res://addons/fluid_fx/presets/%s.tres" % preset_name)
	(preset if mixed or alive else PLUME).apply_to(fluid)
	if alive:
		fluid.style = STYLE
	fluid.texture_size = size
	first.input_radius = FLAME_RADIUS / mini(size.x, size.y)
	if not (tall or mixed):
		# These settings are in shorter sides of the area.
		var share: float = 128.0 / mini(size.x, size.y)
		fluid.buoyancy *= share
		fluid.curl_strength *= share
		fluid.velocity_floor *= share
		fluid.viscosity *= sqrt(share)
		first.spray_outflow_strength *= share
		first.dye_diffusion *= share * share
	for index: int in flames_per_area:
		var brush: FluidBrushNode = first if index == 0 else first.duplicate()
		var place: Vector2 = Load.grid_place(index, flames_per_area) + Vector2(0.0, 0.3 / sqrt(flames_per_area))
		brush.position = (place - Vector2(0.5, 0.5)) * Vector2(size)
		if index > 0:
			torch.add_child(brush)
	_fluids.append(fluid)
	return torch


func _add_map() -> void:
	var source: TileSetAtlasSource = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create_empty(TILE, TILE, false, Image.FORMAT_RGBA8))
	var map: TileMapLayer = TileMapLayer.new()
	map.tile_set = TileSet.new()
	map.tile_set.add_physics_layer()
	map.tile_set.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	var tile: TileData = source.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	for y: int in map_side:
		for x: int in map_side:
			# Ledges, with gaps between them.
			if y % 8 < 4 and (x + 5 * (y >> 3)) % 24 < 14:
				map.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	# All of it lies in the area.
	map.scale = Vector2.ONE * get_viewport_rect().size.y / (TILE * map_side)
	add_child(map)
	var walls: FluidObstacleNode = FluidObstacleNode.new()
	walls.source_path = map.get_path()
	add_child(walls)
