extends SubViewport
## A body of waves with spray on a chequered floor, filling over half of the picture.

## Between particles, for the default particle_size.
const SPACING: float = 0.06
## The water's width, mean depth and length, relative to each other.
const PROPORTIONS: Vector3 = Vector3(8.0, 1.0, 6.0)

var liquid: FluidRenderer3D = FluidRenderer3D.new()
var camera: Camera3D = Camera3D.new()
var points: PackedVector3Array = []


func _init(count: int, pixels: Vector2i) -> void:
	size = pixels
	own_world_3d = true
	render_target_update_mode = UPDATE_ALWAYS
	var depth: float = SPACING * pow(count / (PROPORTIONS.x * PROPORTIONS.z), 1.0 / 3.0)
	_fill(count, depth)
	liquid.set_points(points)
	add_child(liquid)
	camera.fov = 50.0
	camera.position = depth * Vector3(1.5, 4.5, 5.5)
	camera.transform = camera.transform.looking_at(depth * Vector3(0.0, 0.0, 0.6))
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_SKY
	camera.environment.sky = Sky.new()
	camera.environment.sky.sky_material = ProceduralSkyMaterial.new()
	add_child(camera)
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-50.0, 170.0, 0.0)
	add_child(sun)
	_add_floor(depth)


## The share of the picture that the liquid covers.
func coverage() -> float:
	var pictures: Array[Image] = []
	liquid.debug = true
	for shown: bool in [false, true]:
		liquid.visible = shown
		await RenderingServer.frame_post_draw
		await RenderingServer.frame_post_draw
		pictures.append(get_texture().get_image())
		pictures[-1].resize(64, 36, Image.INTERPOLATE_NEAREST)
	liquid.debug = false
	var changed: int = 0
	for index: int in 64 * 36:
		var pixel: Vector2i = Vector2i(index % 64, index >> 6)
		changed += int(pictures[0].get_pixelv(pixel) != pictures[1].get_pixelv(pixel))
	return changed / (64.0 * 36.0)


## Columns of a jittered lattice up to the waves, in no order, as a solver leaves them. The rest is spray.
func _fill(count: int, depth: float) -> void:
	seed(1)
	var body: Array[Vector3] = []
	var cells: Vector3i = Vector3i(0.5 * PROPORTIONS * depth / SPACING)
	for x: int in range(-cells.x, cells.x):
		for z: int in range(-cells.z, cells.z):
			var place: Vector2 = Vector2(x, z) * SPACING / depth
			var height: float = depth * (0.98 + 0.25 * sin(2.4 * place.x + place.y) + 0.15 * sin(3.1 * place.y))
			for y: int in roundi(height / SPACING):
				var jitter: Vector3 = 0.3 * Vector3(randf(), randf(), randf())
				body.append((Vector3(x, 0.0, z) + jitter) * SPACING + Vector3.UP * (height - y * SPACING))
	while body.size() < count:
		var offset: Vector3 = Vector3(randfn(0.0, 0.5), 1.0 + absf(randfn(0.0, 0.5)), randfn(-1.0, 0.5))
		body.append(depth * offset)
	body.shuffle()
	points = PackedVector3Array(body.slice(0, count))


func _add_floor(depth: float) -> void:
	var tiles: Image = Image.create_empty(2, 2, false, Image.FORMAT_RGB8)
	tiles.fill(Color(0.85, 0.85, 0.8))
	tiles.set_pixel(0, 0, Color.GRAY)
	tiles.set_pixel(1, 1, Color.GRAY)
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_texture = ImageTexture.create_from_image(tiles)
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	material.uv1_scale = Vector3(30.0, 30.0, 1.0)
	var ground: MeshInstance3D = MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.material_override = material
	ground.scale = Vector3.ONE * 15.0 * depth
	add_child(ground)
