extends Node
## Measures VfxParticleSystem3D beside a GPUParticles3D of the same look: a full box of drifting specks.
##
## Run it with --fixed-fps 60. Options: "particle-counts", such as "1000,5000", and "frames-dir".

const Meter := preload("res://bench/meter.gd")

const COUNTS: String = "10000,1000000"
## Each case's opacity, and the draw order of Godot's particles; -1 for ours.
const CASES: Dictionary[String, Array] = {
	"opaque, ours": [true, -1],
	"opaque, Godot": [true, GPUParticles3D.DRAW_ORDER_INDEX],
	"translucent, ours": [false, -1],
	"translucent, Godot unsorted": [false, GPUParticles3D.DRAW_ORDER_INDEX],
	"translucent, Godot sorted": [false, GPUParticles3D.DRAW_ORDER_VIEW_DEPTH],
}
const ROW: String = "%-28s %9s %9s %9s %9s %9s %7s"
const BEGIN: String = "bench:begin"
## Each case is measured for at most this many frames and microseconds, twice.
const MOST_FRAMES: int = 200
const MOST_USEC: int = 350_000

const LIFETIME: float = 2.0
const HALF_BOX: Vector3 = Vector3(3.0, 1.6, 2.0)
const VELOCITY: Vector3 = Vector3(0.0, 0.5, 0.0)
const GRAVITY: Vector3 = Vector3(0.0, -0.5, 0.0)
const START_COLOR: Color = Color(1.0, 0.8, 0.3, 0.8)
const END_COLOR: Color = Color(0.2, 0.4, 1.0, 0.2)

var _meter: Meter


func measure(meter: Meter, options: Dictionary[String, String]) -> Dictionary:
	_meter = meter
	var camera: Camera3D = Camera3D.new()
	camera.position.z = 5.0
	add_child(camera)
	camera.make_current()
	print(ROW % ["particles", "live", "GPU", "compute", "frame", "CPU", "main"])
	var results: Dictionary = {"empty": await _measure_case("empty scene", null)}
	for count: String in options.get("particle-counts", COUNTS).split(","):
		for title: String in CASES:
			var is_opaque: bool = CASES[title][0]
			var order: int = CASES[title][1]
			var particles: Node3D = (
				_ours(count.to_int(), is_opaque) if order < 0 else _godots(count.to_int(), is_opaque, order)
			)
			var case: String = "%s, %s" % [count, title]
			results[case] = await _measure_case(title, particles)
			Meter.save_frame(get_viewport(), "particles " + case, options)
			particles.free()
		for title: String in ["boxes", "triangles"]:
			var bouncing: Node3D = _bouncing(count.to_int(), title == "triangles")
			results["%s, among %s" % [count, title]] = await _measure_case(
				"opaque, among " + title, bouncing
			)
			bouncing.free()
	camera.free()
	return results


func _measure_case(title: String, particles: Node3D) -> Dictionary:
	if particles:
		add_child(particles)
	# A few long frames fill the box.
	Engine.time_scale = 15.0
	await _meter.wait(12)
	Engine.time_scale = 1.0
	var started: int = Time.get_ticks_usec()
	await _meter.wait(6)
	var frames: int = MOST_USEC * 6 / maxi(Time.get_ticks_usec() - started, 1)
	frames = clampi(frames, 5, mini(MOST_FRAMES, maxi(_meter.frames, 5)))
	var times: Dictionary[String, PackedFloat64Array] = await _meter.frame_times(frames)
	var result: Dictionary = await _timestamps(frames)
	result.frame_usec = Meter.percentile(times.frame, 0.5)
	result.main_thread_usec = Meter.percentile(times.main_thread, 0.5)
	result.live = 0
	if particles:
		result.live = particles.amount if particles is GPUParticles3D else particles.get_active_count()
	var figures: Array = [
		result.live,
		result.gpu_usec,
		result.compute_usec,
		result.frame_usec,
		result.cpu_usec,
		result.main_thread_usec
	]
	print(ROW % ([title] + figures.map(func(figure: float) -> int: return roundi(figure))))
	return result


## The medians of a whole frame on the GPU and of its recording on the CPU, and of our passes alone.
func _timestamps(frames: int) -> Dictionary:
	var device: RenderingDevice = RenderingServer.get_rendering_device()
	var viewport: RID = get_viewport().get_viewport_rid()
	var samples: Dictionary[String, Array] = {"gpu_usec": [], "cpu_usec": [], "compute_usec": []}
	# This gives a timestamp after the viewport is drawn. Godot steps its particles before it begins to draw.
	RenderingServer.viewport_set_measure_render_time(viewport, true)
	FluidProfiler.set_timestamps(FluidProfiler.TIMESTAMPS_TOTAL)
	for _frame: int in frames + 3:
		await get_tree().process_frame
		device.capture_timestamp(BEGIN)
		var at: Dictionary[String, int] = {}
		var last: int = device.get_captured_timestamps_count() - 1
		for index: int in last + 1:
			at[device.get_captured_timestamp_name(index)] = index
		if at.has(BEGIN):
			samples.gpu_usec.append(_between(device, at[BEGIN], last))
			var began: int = device.get_captured_timestamp_cpu_time(at[BEGIN])
			samples.cpu_usec.append(device.get_captured_timestamp_cpu_time(last) - began)
		if at.has("vfx_particles:end"):
			samples.compute_usec.append(
				_between(device, at["vfx_particles:begin"], at["vfx_particles:end"])
			)
	FluidProfiler.set_timestamps(FluidProfiler.TIMESTAMPS_OFF)
	RenderingServer.viewport_set_measure_render_time(viewport, false)
	var medians: Dictionary = {}
	for figure: String in samples:
		medians[figure] = Meter.percentile(samples[figure], 0.5)
	return medians


func _between(device: RenderingDevice, first: int, last: int) -> float:
	return (
		(device.get_captured_timestamp_gpu_time(last) - device.get_captured_timestamp_gpu_time(first))
		/ 1000.0
	)


## Any count covers the same share of the picture.
func _size(count: int) -> float:
	return 10.0 / sqrt(count)


func _ours(count: int, is_opaque: bool) -> Node3D:
	var emitter: VfxParticleEmitter3D = VfxParticleEmitter3D.new()
	emitter.max_particles = count
	emitter.emission_rate = count / LIFETIME
	emitter.lifetime = Vector2.ONE * LIFETIME
	emitter.shape = VfxParticleEmitter3D.SHAPE_BOX
	emitter.shape_size = HALF_BOX
	emitter.velocity_min = VELOCITY
	emitter.velocity_max = VELOCITY
	emitter.gravity = GRAVITY
	emitter.start_size = Vector2.ONE * _size(count)
	emitter.end_size = emitter.start_size * 0.5
	emitter.start_color = START_COLOR
	emitter.end_color = END_COLOR
	emitter.texture = _disc()
	if is_opaque:
		emitter.blend_mode = VfxParticleEmitter3D.BLEND_MODE_OPAQUE
	var system: VfxParticleSystem3D = VfxParticleSystem3D.new()
	system.autoplay = true
	system.add_child(emitter)
	return system


## Eight obstacles: a floor that they land on, a wall, and six boxes or balls of 4,224 triangles.
func _bouncing(count: int, are_meshes: bool) -> Node3D:
	var system: Node3D = _ours(count, true)
	var emitter: VfxParticleEmitter3D = system.get_child(0)
	emitter.collision_mode = VfxParticleEmitter3D.COLLISION_BOUNCE
	emitter.gravity = 4.0 * GRAVITY
	system.add_child(_box(Vector3(0.0, -HALF_BOX.y - 0.5, 0.0), Vector3(20.0, 1.0, 20.0)))
	system.add_child(_box(Vector3.ZERO, Vector3(0.1, 4.0, 4.0)))
	var ball: Shape3D = SphereMesh.new().create_trimesh_shape()
	for index: int in 6:
		var obstacle: Node3D = _box(Vector3(index - 2.5, -1.0, 2.0 * (index & 1) - 1.0), Vector3.ONE)
		if are_meshes:
			(obstacle.get_child(0) as CollisionShape3D).shape = ball
		system.add_child(obstacle)
	return system


func _box(centre: Vector3, size: Vector3) -> Node3D:
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = size
	var holder: CollisionShape3D = CollisionShape3D.new()
	holder.shape = shape
	var obstacle: FluidObstacle3D = FluidObstacle3D.new()
	obstacle.position = centre
	obstacle.add_child(holder)
	return obstacle


func _godots(count: int, is_opaque: bool, order: int) -> Node3D:
	var motion: ParticleProcessMaterial = ParticleProcessMaterial.new()
	motion.emission_shape = ParticleProcessMaterial.EMISSION_SHAPE_BOX
	motion.emission_box_extents = HALF_BOX
	motion.direction = VELOCITY.normalized()
	motion.spread = 0.0
	motion.initial_velocity = Vector2.ONE * VELOCITY.length()
	motion.gravity = GRAVITY
	motion.angle = Vector2(0.0, 360.0)
	motion.angular_velocity = Vector2(-1.0, 1.0) * rad_to_deg(1.0)
	var shrinking: CurveTexture = CurveTexture.new()
	shrinking.curve = Curve.new()
	shrinking.curve.add_point(Vector2(0.0, 1.0), 0.0, -0.5)
	shrinking.curve.add_point(Vector2(1.0, 0.5), -0.5)
	motion.scale_curve = shrinking
	var colors: GradientTexture1D = GradientTexture1D.new()
	colors.gradient = Gradient.new()
	colors.gradient.colors = [START_COLOR, END_COLOR]
	motion.color_ramp = colors

	var look: StandardMaterial3D = StandardMaterial3D.new()
	look.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	look.vertex_color_use_as_albedo = true
	look.vertex_color_is_srgb = true
	look.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	look.billboard_keep_scale = true
	look.albedo_texture = _disc()
	if not is_opaque:
		look.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var quad: QuadMesh = QuadMesh.new()
	quad.size = Vector2.ONE * _size(count)
	quad.material = look

	var particles: GPUParticles3D = GPUParticles3D.new()
	particles.amount = count
	particles.lifetime = LIFETIME
	particles.fixed_fps = 0
	particles.interpolate = false
	particles.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	particles.draw_order = order as GPUParticles3D.DrawOrder
	particles.process_material = motion
	particles.draw_pass_1 = quad
	return particles


func _disc() -> Texture2D:
	var disc: GradientTexture2D = GradientTexture2D.new()
	disc.width = 16
	disc.height = 16
	disc.fill = GradientTexture2D.FILL_RADIAL
	disc.fill_from = Vector2(0.5, 0.5)
	disc.fill_to = Vector2(1.0, 0.5)
	disc.gradient = Gradient.new()
	disc.gradient.colors = [Color.WHITE, Color.TRANSPARENT]
	return disc
