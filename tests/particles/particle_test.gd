class_name ParticleTest
extends FluidTest
## What the particle suites share: a small 3D view, and systems whose particles are easy to predict.

## Particles that stay where they were born, too small to cover a pixel.
const STILL := {
	"velocity_min": Vector3.ZERO,
	"velocity_max": Vector3.ZERO,
	"gravity": Vector3.ZERO,
	"lifetime": Vector2(100, 100),
	"start_size": Vector2.ZERO,
	"end_size": Vector2.ZERO,
	"start_rotation": Vector2.ZERO,
	"angular_velocity": Vector2.ZERO,
	"seed": 1,
}
## The view's side in pixels. It shows 4 metres around the origin, from +Z.
const SIDE: int = 64

var view := SubViewport.new()
var camera := Camera3D.new()
## The last of each that was added.
var system: VfxParticleSystem3D
var emitter: VfxParticleEmitter3D


func _init() -> void:
	super()
	view.size = Vector2i(SIDE, SIDE)
	view.own_world_3d = true
	# Linear floats, so that blending can be checked by its formula.
	view.use_hdr_2d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.set_orthogonal(4.0, 0.1, 100.0)
	camera.position.z = 10.0
	view.add_child(camera)
	add_child(view)


## Adds a playing system of one emitter with these settings, beyond STILL.
func play(settings: Dictionary = {}, system_settings: Dictionary = {}) -> VfxParticleEmitter3D:
	system = Rig.configure(VfxParticleSystem3D.new(), system_settings)
	view.add_child(system)
	add_emitter(settings)
	system.play()
	return emitter


func add_emitter(settings: Dictionary) -> VfxParticleEmitter3D:
	emitter = Rig.configure(VfxParticleEmitter3D.new(), STILL.merged(settings, true))
	system.add_child(emitter)
	return emitter


## Settings for [param count] births in the first millisecond.
func burst(count: int, settings: Dictionary = {}) -> Dictionary:
	var own := {"looping": false, "duration": 0.001, "emission_rate": count * 1000.0, "max_particles": count}
	return own.merged(settings, true)


## Settings for one particle of a steady size and colour.
func speck(size: float, color: Color, settings: Dictionary = {}) -> Dictionary:
	var sizes := Vector2(size, size)
	var own := {"start_size": sizes, "end_size": sizes, "start_color": color, "end_color": color}
	return burst(1, own.merged(settings, true))


func launched(velocity: Vector3, settings: Dictionary = {}) -> Dictionary:
	return {"velocity_min": velocity, "velocity_max": velocity}.merged(settings, true)


## Makes frames last 1 / [param fps] seconds from the next one on, wherever in a frame it is called.
func settle_at(fps: float) -> void:
	set_fps(fps)
	await frames(1)


## The linear colour that the view showed last at a point of the XY plane.
func shown(point: Vector2 = Vector2.ZERO) -> Color:
	return Color(view.get_texture().get_image().get_pixelv(pixel_of(point)), 1.0)


func pixel_of(point: Vector2) -> Vector2i:
	return (Vector2(point.x, -point.y) / 4.0 + Vector2(0.5, 0.5)) * SIDE


## Adds a small viewport, without a camera, that shows the view's world.
func add_view() -> SubViewport:
	var added := SubViewport.new()
	added.size = Vector2i(16, 16)
	added.world_3d = view.find_world_3d()
	added.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(added)
	return added


func white() -> Texture2D:
	return Rig.texture(Vector2i.ONE, func(_uv: Vector2) -> Color: return Color.WHITE)
