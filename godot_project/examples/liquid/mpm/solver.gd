extends RefCounted
## Water in a tank with a round pillar, by MLS-MPM on the main RenderingDevice.
##
## Its methods belong to the render thread: call them through [method RenderingServer.call_on_render_thread].

## Emitted on the main thread, with the buffer of particles.
signal started(particles: RID)

enum Kernel { FILL, SCATTER, ACCELERATE, GATHER }
## In the order of their bindings.
enum Buffer { PARTICLES, MASSES, MOMENTA, VELOCITIES }

const KERNELS: Array[RDShaderFile] = [
	preload("fill.glsl"), preload("scatter.glsl"), preload("accelerate.glsl"), preload("gather.glsl")
]
## The bytes of a particle, which begins with its position.
const STRIDE: int = 80
const PARTICLES_PER_CELL: float = 4.0
## How far sound goes in a step: SOUND_SPEED in scatter.glsl.
const CELLS_PER_STEP: float = 0.45
## In metres per second: twice the flow's top speed. Real water's would need tiny steps.
const SOUND_SPEED: float = 11.0
const GRAVITY: float = 9.8
## As in common.glslinc.
const GROUP_SIZE: float = 64.0
const MARGIN: int = 2

## The mean distance between particles, in metres.
var spacing: float
## The seconds that one step simulates.
var step_time: float

var _particle_count: int
var _node_count: int
var _constants: PackedByteArray
var _device: RenderingDevice
var _buffers: Array[RID] = []
var _shaders: Array[RID] = []
var _pipelines: Array[RID] = []
var _sets: Array[RID] = []


## The water starts as a [param block] in a corner of the [param tank]. [param pillar] is x, z and radius.
func _init(particle_count: int, tank: Vector3, block: Vector3, pillar: Vector3) -> void:
	_particle_count = particle_count
	spacing = pow(block.x * block.y * block.z / particle_count, 1.0 / 3.0)
	var cell := spacing * pow(PARTICLES_PER_CELL, 1.0 / 3.0)
	step_time = CELLS_PER_STEP * cell / SOUND_SPEED
	var nodes := Vector3i((tank / cell).ceil()) + (2 * MARGIN + 1) * Vector3i.ONE
	_node_count = nodes.x * nodes.y * nodes.z
	var reals := PackedFloat32Array()
	var gravity := GRAVITY * step_time * step_time / cell
	for row: Array in [[tank, cell], [block, 1.0 / PARTICLES_PER_CELL], [pillar, gravity]]:
		var cells: Vector3 = row[0] / cell
		reals.append_array([cells.x, cells.y, cells.z, row[1]])
	var whole := PackedInt32Array([nodes.x, nodes.y, nodes.z, particle_count])
	_constants = reals.to_byte_array() + whole.to_byte_array()


func start() -> void:
	_device = RenderingServer.get_rendering_device()
	var uniforms: Array[RDUniform] = []
	for bytes: int in [STRIDE * _particle_count, 4 * _node_count, 12 * _node_count, 16 * _node_count]:
		var uniform := RDUniform.new()
		uniform.uniform_type = RenderingDevice.UNIFORM_TYPE_STORAGE_BUFFER
		uniform.binding = _buffers.size()
		_buffers.append(_device.storage_buffer_create(bytes))
		uniform.add_id(_buffers[-1])
		uniforms.append(uniform)
	for file: RDShaderFile in KERNELS:
		_shaders.append(_device.shader_create_from_spirv(file.get_spirv()))
		_pipelines.append(_device.compute_pipeline_create(_shaders[-1]))
		_sets.append(_device.uniform_set_create(uniforms, _shaders[-1], 0))
	refill()
	started.emit.call_deferred(_buffers[Buffer.PARTICLES])


## Puts the water back in its block.
func refill() -> void:
	_device.buffer_clear(_buffers[Buffer.MASSES], 0, 4 * _node_count)
	_run(Kernel.FILL, _particle_count)


func advance(steps: int) -> void:
	for _step: int in steps:
		# This also makes a frame wait for the one before: Godot only does so where a buffer's use changes.
		_device.buffer_clear(_buffers[Buffer.MOMENTA], 0, 12 * _node_count)
		_run(Kernel.SCATTER, _particle_count)
		_run(Kernel.ACCELERATE, _node_count)
		_run(Kernel.GATHER, _particle_count)


## A shader takes its pipeline and its uniform set with it.
func stop() -> void:
	for rid: RID in _shaders + _buffers:
		_device.free_rid(rid)


## Each kernel has a list of its own, as Godot puts barriers between lists and not within one.
func _run(kernel: Kernel, threads: int) -> void:
	var list := _device.compute_list_begin()
	_device.compute_list_bind_compute_pipeline(list, _pipelines[kernel])
	_device.compute_list_bind_uniform_set(list, _sets[kernel], 0)
	_device.compute_list_set_push_constant(list, _constants, _constants.size())
	_device.compute_list_dispatch(list, ceili(threads / GROUP_SIZE), 1, 1)
	_device.compute_list_end()
