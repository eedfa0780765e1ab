extends Node3D
## A wall of water collapses, again and again. Its particles never leave the GPU.

const Solver := preload("mpm/solver.gd")
## The inside of the tank, from the liquid's origin.
const TANK := Vector3(4.4, 2.0, 1.8)
const BLOCK := Vector3(1.4, 1.5, 1.8)
## The x and z of its axis, and its radius.
const PILLAR := Vector3(2.9, 0.8, 0.2)
## Particles are drawn this many times as wide as they are apart, so that they overlap.
const OVERLAP: float = 2.2
## What a particle adds to the thickness, per metre between particles.
const THICKNESS: float = 1.6
## A slower machine shows slow motion, instead of falling further behind in each frame.
const LONGEST_FRAME: float = 1.0 / 30.0

## Read when the scene starts. More particles give finer splashes, and need more steps too.
@export_range(1000, 1000000, 1000) var particle_count: int = 120000
## Simulated seconds per second. Slow motion makes the tank look larger.
@export_range(0.0, 1.0) var speed: float = 0.6
## The simulated seconds after which it starts again.
@export_range(0.1, 30.0) var duration: float = 6.0

var _solver: Solver
var _time: float = 0.0
var _steps_taken: int = 0


func _enter_tree() -> void:
	if not _can_compute() and has_node("Liquid"):
		# Before it enters the tree, where it would warn of the same thing.
		$Liquid.free()


func _ready() -> void:
	var hint: Label = $Hint
	if not _can_compute():
		hint.text = "The dam break needs compute shaders: use the Forward+ or the Mobile renderer."
		return
	hint.text = "%d particles from an MLS-MPM solver in compute shaders" % particle_count
	var liquid: FluidRenderer3D = $Liquid
	_solver = Solver.new(particle_count, TANK, BLOCK, PILLAR)
	_solver.started.connect(liquid.set_data_buffer_gpu.bind(particle_count, Solver.STRIDE))
	liquid.particle_size = OVERLAP * _solver.spacing
	# In proportion to a particle's size, so that the water has the same colour at any count.
	liquid.particle_thickness_alpha = THICKNESS * _solver.spacing
	RenderingServer.call_on_render_thread(_solver.start)


func _process(delta: float) -> void:
	if _solver == null:
		return
	_time += speed * minf(delta, LONGEST_FRAME)
	if _time > duration:
		_time = 0.0
		_steps_taken = 0
		RenderingServer.call_on_render_thread(_solver.refill)
	var steps := floori(_time / _solver.step_time) - _steps_taken
	_steps_taken += steps
	RenderingServer.call_on_render_thread(_solver.advance.bind(steps))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _solver != null:
		# The lambda's own reference keeps the solver alive until the render thread has come to it.
		var solver := _solver
		RenderingServer.call_on_render_thread(func() -> void: solver.stop())


func _can_compute() -> bool:
	var is_compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	return not is_compatibility and RenderingServer.get_rendering_device() != null
