extends SubViewport
## A row of cells in a world of its own, seen along -z without perspective, and shown without tone mapping.

const CELL: int = 24
## Godot's view vector points at the camera's position, also without perspective.
const DISTANCE: float = 1000.0
const MATERIALS: String = "res://addons/fluid_fx/materials/"

var environment := Environment.new()
var cells: Array[MeshInstance3D] = []
var camera: Camera3D
var sun: DirectionalLight3D


## Each cell is one unit wide, and holds [param mesh] with one of [param materials].
func _init(parent: Node, mesh: Mesh, materials: Array) -> void:
	size = CELL * Vector2i(materials.size(), 1)
	own_world_3d = true
	use_hdr_2d = true
	positional_shadow_atlas_size = 256
	render_target_update_mode = SubViewport.UPDATE_ALWAYS
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	var place := Vector3(0.5 * (materials.size() - 1), 0, DISTANCE)
	var lens := {"projection": Camera3D.PROJECTION_ORTHOGONAL, "near": DISTANCE - 4.0, "far": DISTANCE + 4.0}
	camera = add(Camera3D.new(), lens.merged({"size": 1.0, "position": place, "environment": environment}))
	for material: Material in materials:
		var settings := {"mesh": mesh, "material_override": material, "position": Vector3.RIGHT * cells.size()}
		cells.append(add(MeshInstance3D.new(), settings))
	sun = add(DirectionalLight3D.new(), {"directional_shadow_mode": 0})
	parent.add_child(self)


## A copy of a ready material.
static func ready_made(model: String, parameters: Dictionary = {}) -> ShaderMaterial:
	var material: ShaderMaterial = load(MATERIALS + model + ".tres").duplicate()
	for parameter: String in parameters:
		material.set_shader_parameter(parameter, parameters[parameter])
	return material


func add(node: Node3D, settings: Dictionary) -> Node3D:
	add_child(Rig.configure(node, settings))
	return node


func shine_from(direction: Vector3) -> void:
	sun.basis = Basis(Quaternion(Vector3.BACK, direction))


## The linear colours of a cell, row by row.
func pixels(cell: int) -> PackedVector3Array:
	var image := get_texture().get_image()
	var is_linear := RenderingServer.get_current_rendering_method() != "gl_compatibility"
	var colors := PackedVector3Array()
	for y: int in CELL:
		for x: int in CELL:
			var color := image.get_pixel(cell * CELL + x, y)
			color = color if is_linear else color.srgb_to_linear()
			colors.append(Vector3(color.r, color.g, color.b))
	return colors


func centre(cell: int) -> Vector3:
	return pixels(cell)[(CELL + 1) * (CELL >> 1)]


## The summed difference between two cells, as a share of the light in the second.
func difference(cell: int, other: int) -> float:
	var first := pixels(cell)
	var second := pixels(other)
	var apart := 0.0
	var light := 0.0
	for index: int in first.size():
		apart += first[index].distance_to(second[index])
		light += second[index].length()
	return apart / light
