class_name Room
extends SubViewport
## A small volume from -1 to 1 along each axis, in a black world of its own.
## Nothing moves or fades by default.

const STILL := {
	"size": Vector3(2, 2, 2),
	"resolution": 16,
	"seed": 1,
	"buoyancy": 0.0,
	"cooling": 0.0,
	"dissipation": 0.0,
	"fuel_decay": 0.0,
	"turbulence": 0.0,
	"vorticity": 0.0,
	"edge_fade": 0.0,
	"light_energy": 0.0,
	"queryable": true,
}
const SIDE: int = 48

var volume: FluidVolume3D
var camera: Camera3D
var environment := Environment.new()


func _init(parent: Node, settings: Dictionary = {}, has_volume: bool = true) -> void:
	size = Vector2i(SIDE, SIDE)
	own_world_3d = true
	use_hdr_2d = true
	positional_shadow_atlas_size = 0
	render_target_update_mode = SubViewport.UPDATE_DISABLED
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	if has_volume:
		volume = add(FluidVolume3D.new(), STILL.merged(settings, true))
	camera = add(Camera3D.new(), {"position": Vector3(0, 0, 5), "fov": 30.0, "environment": environment})
	parent.add_child(self)


func add(node: Node, settings: Dictionary = {}, parent: Node = self) -> Node:
	parent.add_child(Rig.configure(node, settings))
	return node


## An even one that gives only smoke.
func add_emitter(settings: Dictionary = {}, parent: Node = self) -> FluidVolumeEmitter3D:
	var plain := {"smoke": 1.0, "temperature": 0.0, "flicker": 0.0}
	return add(FluidVolumeEmitter3D.new(), plain.merged(settings, true), parent)


## Fills a box once.
func fill(region: AABB, settings: Dictionary = {}) -> void:
	var boxed := {"shape": 1, "box_size": region.size, "position": region.get_center()}
	var emitter := add_emitter(boxed.merged(settings))
	volume.advance(0.01)
	emitter.free()


func add_shaped(node: Node, region: AABB, settings: Dictionary = {}) -> Node:
	add(CollisionShape3D.new(), {"shape": Rig.configure(BoxShape3D.new(), {"size": region.size})}, node)
	return add(node, settings.merged({"position": region.get_center()}))


## A box of one flat colour.
func add_block(region: AABB, color: Color) -> MeshInstance3D:
	var material: Material = Rig.configure(
		StandardMaterial3D.new(), {"albedo_color": color, "shading_mode": 0}
	)
	var mesh: Mesh = Rig.configure(BoxMesh.new(), {"size": region.size, "material": material})
	return add(MeshInstance3D.new(), {"mesh": mesh, "position": region.get_center()})


## In linear light.
func picture() -> Image:
	render_target_update_mode = SubViewport.UPDATE_ALWAYS
	for _frame: int in 3:
		await RenderingServer.frame_post_draw
	render_target_update_mode = SubViewport.UPDATE_DISABLED
	return get_texture().get_image()


func seen_at(point: Vector3 = Vector3.ZERO) -> Color:
	return (await picture()).get_pixelv(Vector2i(camera.unproject_position(point)))
