@tool
extends FluidTest
## A small 3D stage whose picture is read in linear light. The camera looks down -z at the origin from 4 m.

const SIDE: int = 96
const MIDDLE := Vector2i(48, 48)

var view: SubViewport
var camera: Camera3D
var liquid: FluidRenderer3D


## Sets up the stage before a white background, with a liquid that reflects nothing.
func stage(points: PackedVector3Array, settings: Dictionary = {}) -> void:
	allow_messages("texture_2d_get causing RenderingServer synchronizations")
	view = add_view()
	view.own_world_3d = true
	camera = view.get_camera_3d()
	liquid = add_liquid(points, settings)


func add_view() -> SubViewport:
	var added := SubViewport.new()
	added.size = Vector2i(SIDE, SIDE)
	added.use_hdr_2d = true
	added.positional_shadow_atlas_size = 0
	added.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var eye := Camera3D.new()
	eye.fov = 20.0
	eye.position.z = 4.0
	eye.environment = Environment.new()
	eye.environment.background_mode = Environment.BG_COLOR
	eye.environment.background_color = Color.WHITE
	added.add_child(eye)
	add_child(added)
	return added


func add_liquid(points: PackedVector3Array, settings: Dictionary = {}) -> FluidRenderer3D:
	var added := FluidRenderer3D.new()
	added.environment_mode = FluidRenderer3D.ENVIRONMENT_NONE
	for setting: String in settings:
		added.set(setting, settings[setting])
	added.set_points(points)
	view.add_child(added)
	return added


## An unlit rectangle that faces +z.
func add_card(size: Vector2, place: Vector3, color: Color) -> MeshInstance3D:
	var card := MeshInstance3D.new()
	card.mesh = QuadMesh.new()
	card.mesh.size = size
	card.position = place
	card.material_override = StandardMaterial3D.new()
	card.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	card.material_override.albedo_color = color
	if color.a < 1.0:
		card.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	view.add_child(card)
	return card


## A sky whose colour is an expression of the shading language, plus the uniform "tint".
func add_sky(expression: String) -> ShaderMaterial:
	var paint := ShaderMaterial.new()
	paint.shader = Shader.new()
	paint.shader.code = "shader_type sky; uniform vec3 tint; void sky() { COLOR = %s + tint; }" % expression
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.sky = Sky.new()
	camera.environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	camera.environment.sky.sky_material = paint
	return paint


## A lattice about the origin, each point moved by up to [param jitter] along each axis.
func lattice(counts: Vector3i, spacing: float = 0.05, jitter: float = 0.0) -> PackedVector3Array:
	var points := PackedVector3Array()
	for x: int in counts.x:
		for y: int in counts.y:
			for z: int in counts.z:
				var shake := Vector3(rng.randf_range(-1, 1), rng.randf_range(-1, 1), rng.randf_range(-1, 1))
				points.append((Vector3(x, y, z) - 0.5 * Vector3(counts - Vector3i.ONE)) * spacing + shake * jitter)
	return points


## The next frame, with these settings changed first.
func picture(settings: Dictionary = {}, of: SubViewport = view) -> Image:
	for setting: String in settings:
		liquid.set(setting, settings[setting])
	await frames(1)
	return of.get_texture().get_image()


func middle(settings: Dictionary = {}) -> Color:
	return (await picture(settings)).get_pixelv(MIDDLE)


## What a debug view shows in the next frame.
func shown(feature: int, settings: Dictionary = {}) -> Image:
	return await picture(settings.merged({"debug": true, "debug_feature": feature}))


func color_at(image: Image, point: Vector3, eye: Camera3D = camera) -> Color:
	return image.get_pixelv(Vector2i(eye.unproject_position(point)))


## The pixels that are not white.
func covered(image: Image) -> Array[Vector2]:
	var pixels: Array[Vector2] = []
	for y: int in image.get_height():
		for x: int in image.get_width():
			if image.get_pixel(x, y).r < 0.9:
				pixels.append(Vector2(x, y) + Vector2(0.5, 0.5))
	return pixels


func mean_place(pixels: Array[Vector2]) -> Vector2:
	return pixels.reduce(func(a: Vector2, b: Vector2) -> Vector2: return a + b, Vector2.ZERO) / pixels.size()


## The mean angle in degrees between the normals around the middle and a direction in the world.
func lean(direction: Vector3, settings: Dictionary = {}) -> float:
	var image := await shown(FluidRenderer3D.DEBUG_NORMALS, settings)
	var sum := 0.0
	for y: int in range(-16, 16):
		for x: int in range(-16, 16):
			var color := image.get_pixelv(MIDDLE + Vector2i(x, y))
			sum += (camera.basis * (2.0 * Vector3(color.r, color.g, color.b) - Vector3.ONE)).angle_to(direction)
	return rad_to_deg(sum / 1024.0)
