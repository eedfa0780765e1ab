@tool
extends StaticBody3D
## Builds a meadow with a hollow for water at a height of 0, as a mesh and a height map.

## The corners along each side, and the metres between them.
const SIDE: int = 97
const SPACING: float = 0.5

## The radii of the hollow along X and Z.
@export var hollow: Vector2 = Vector2(5.0, 4.0)
@export var depth: float = 0.6
## The ground stays level within this distance of the middle, and rises to hills beyond.
@export var clearing: float = 13.0
@export var material: Material

var _noise: FastNoiseLite = FastNoiseLite.new()


func _ready() -> void:
	_noise.frequency = 0.16
	var plane: PlaneMesh = PlaneMesh.new()
	plane.size = Vector2.ONE * (SIDE - 1)
	plane.subdivide_width = SIDE - 2
	plane.subdivide_depth = SIDE - 2
	var arrays: Array = plane.get_mesh_arrays()
	var corners: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var heights: PackedFloat32Array = []
	for index: int in corners.size():
		corners[index].y = height_at(SPACING * Vector2(corners[index].x, corners[index].z)) / SPACING
		heights.append(corners[index].y)
	# The mesh starts at its far corner, and a height map at its near one.
	heights.reverse()
	arrays[Mesh.ARRAY_VERTEX] = corners
	_add_mesh(arrays)
	_add_shape(heights)


func height_at(spot: Vector2) -> float:
	var wobble: float = _noise.get_noise_2dv(spot)
	var beyond: float = ((spot / hollow).length() - 1.0) * minf(hollow.x, hollow.y) + 0.9 * wobble
	var bank: float = 0.2 * smoothstep(-0.5, 0.9, beyond) - (depth + 0.05) * smoothstep(0.3, -2.2, beyond)
	var hills: float = smoothstep(clearing, 24.0, spot.length()) * smoothstep(0.0, 6.0, beyond)
	return bank + hills * (2.5 + 2.0 * wobble)


func _add_mesh(arrays: Array) -> void:
	var surface: SurfaceTool = SurfaceTool.new()
	surface.create_from_arrays(arrays)
	surface.generate_normals()
	var shown: MeshInstance3D = MeshInstance3D.new()
	shown.mesh = surface.commit()
	shown.material_override = material
	shown.scale = Vector3.ONE * SPACING
	add_child(shown)


func _add_shape(heights: PackedFloat32Array) -> void:
	var map: HeightMapShape3D = HeightMapShape3D.new()
	map.map_width = SIDE
	map.map_depth = SIDE
	map.map_data = heights
	var holder: CollisionShape3D = CollisionShape3D.new()
	holder.shape = map
	holder.scale = Vector3.ONE * SPACING
	add_child(holder)
