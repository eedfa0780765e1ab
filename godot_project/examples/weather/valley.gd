extends MeshInstance3D
## Builds the scenery as one flat-shaded mesh: hills, pines and a cabin.

const CELLS: int = 44
## Metres from the cabin to the edge of the land.
const REACH: float = 700.0
const PINES: int = 420

const GRASS: Color = Color(0.3, 0.42, 0.24)
const ROCK: Color = Color(0.34, 0.37, 0.36)
const NEEDLES: Color = Color(0.11, 0.27, 0.2)
const BARK: Color = Color(0.25, 0.18, 0.14)
const WALLS: Color = Color(0.58, 0.2, 0.15)
const ROOF: Color = Color(0.2, 0.21, 0.25)
## The shader makes what has no alpha glow.
const WINDOW: Color = Color(1.0, 0.72, 0.3, 0.0)

var _surface: SurfaceTool = SurfaceTool.new()
var _noise: FastNoiseLite = FastNoiseLite.new()
var _random: RandomNumberGenerator = RandomNumberGenerator.new()


func _ready() -> void:
	_random.seed = 4
	_noise.frequency = 0.005
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	_surface.set_smooth_group(-1)
	_add_land()
	for _pine: int in PINES:
		var spot: Vector2 = (
			Vector2.from_angle(_random.randf() * TAU) * (11.0 + 230.0 * _random.randf() ** 1.5)
		)
		# The camera flies to and fro over the clearing before the cabin.
		if absf(spot.angle_to(Vector2(0.7, 0.7))) > 0.7 or spot.length() > 140.0:
			_add_pine(_ground(spot), _random.randf_range(5.0, 10.0))
	_add_cabin()
	_surface.generate_normals()
	mesh = _surface.commit()


func _ground(spot: Vector2) -> Vector3:
	var rise: float = smoothstep(15.0, 520.0, spot.length())
	return Vector3(spot.x, rise * (70.0 + 130.0 * _noise.get_noise_2dv(spot)), spot.y)


## Its cells grow with their distance from the cabin.
func _add_land() -> void:
	for cell: int in CELLS * CELLS:
		var first: Vector2 = Vector2(cell % CELLS, floorf(cell / float(CELLS)))
		var corners: Array[Vector3] = []
		for corner: Vector2 in [Vector2(0, 0), Vector2(1, 0), Vector2(1, 1), Vector2(0, 1)]:
			var grid: Vector2 = (first + corner) * 2.0 / CELLS - Vector2.ONE
			corners.append(_ground(REACH * grid * grid.abs()))
		var color: Color = GRASS.lerp(ROCK, smoothstep(25.0, 80.0, corners[0].y))
		for triangle: Array in [[0, 1, 2], [0, 2, 3]]:
			_surface.set_color(color.darkened(0.08 * _random.randf()))
			for index: int in triangle:
				_surface.add_vertex(corners[index])


func _add_pine(foot: Vector3, height: float) -> void:
	var color: Color = NEEDLES.lightened(0.08 * _random.randf())
	_add_cone(foot + Vector3.DOWN, 0.05 * height, 0.7 * height, BARK)
	for tier: int in 3:
		var base: Vector3 = foot + Vector3.UP * height * (0.16 + 0.23 * tier)
		_add_cone(base, height * (0.27 - 0.06 * tier), 0.4 * height, color)


func _add_cone(base: Vector3, radius: float, height: float, color: Color) -> void:
	var spoke: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, _random.randf() * TAU) * radius
	_surface.set_color(color)
	for side: int in 6:
		_surface.add_vertex(base + Vector3.UP * height)
		_surface.add_vertex(base + spoke.rotated(Vector3.UP, TAU * (side + 1) / 6.0))
		_surface.add_vertex(base + spoke.rotated(Vector3.UP, TAU * side / 6.0))


func _add_cabin() -> void:
	_add_shape(BoxMesh.new(), Vector3(0.0, 1.5, 0.0), Vector3(6.0, 3.0, 7.0), WALLS)
	_add_shape(PrismMesh.new(), Vector3(0.0, 4.2, 0.0), Vector3(7.4, 2.6, 7.8), ROOF)
	_add_shape(PrismMesh.new(), Vector3(0.0, 4.0, 0.0), Vector3(6.2, 2.18, 7.84), WALLS)
	_add_shape(BoxMesh.new(), Vector3(0.0, 5.5, 0.0), Vector3(0.9, 2.0, 0.9), ROCK)
	_add_shape(BoxMesh.new(), Vector3(-1.3, 1.05, 3.5), Vector3(1.1, 2.1, 0.1), BARK)
	_add_shape(BoxMesh.new(), Vector3(1.2, 1.7, 0.0), Vector3(1.3, 1.0, 7.1), WINDOW)
	for z: float in [-1.6, 1.6]:
		_add_shape(BoxMesh.new(), Vector3(0.0, 1.7, z), Vector3(6.1, 1.0, 1.2), WINDOW)


func _add_shape(shape: Mesh, centre: Vector3, size: Vector3, color: Color) -> void:
	_surface.set_color(color)
	for corner: Vector3 in shape.get_faces():
		_surface.add_vertex(centre + corner * size)
