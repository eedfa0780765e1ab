extends FluidTest
## Real faults, which xtask runs apart from the suites and requires the log check to find.
##
## Those that look like one of Godot's own findings show that its excuse covers nothing else. They make
## no checks of their own: the checks are in rust/xtask/src/suites/planted.rs.

## The size of Godot's canvas state, and of the smaller of a 3D viewport's two uniform buffers.
const ENGINE_SIZES: Array[int] = [272, 144]
const COUNTER: String = """#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Count { uint count; };
void main() { count += 1; }
"""

var _device := RenderingServer.get_rendering_device()


func two_dispatches_without_a_barrier() -> void:
	var source := RDShaderSource.new()
	source.source_compute = COUNTER
	var shader := _device.shader_create_from_spirv(_device.shader_compile_spirv_from_source(source))
	var counter := _device.storage_buffer_create(4)
	var uniform := RDUniform.new()
	uniform.uniform_type = RenderingDevice.UNIFORM_TYPE_STORAGE_BUFFER
	uniform.add_id(counter)
	var pipeline := _device.compute_pipeline_create(shader)
	var uniforms := _device.uniform_set_create([uniform], shader, 0)
	var list := _device.compute_list_begin()
	_device.compute_list_bind_compute_pipeline(list, pipeline)
	_device.compute_list_bind_uniform_set(list, uniforms, 0)
	_device.compute_list_dispatch(list, 1, 1, 1)
	_device.compute_list_dispatch(list, 1, 1, 1)
	_device.compute_list_end()
	await frames(1)
	_device.free_rid(shader)
	_device.free_rid(counter)


## Godot puts no barrier between a frame's last write to a buffer and the next frame's first.
func uploads_that_nothing_reads() -> void:
	var buffers := ENGINE_SIZES.map(_device.storage_buffer_create)
	for _frame: int in 3:
		for index: int in buffers.size():
			var bytes := PackedByteArray()
			bytes.resize(ENGINE_SIZES[index])
			# Enough of them to come after the frame's last barrier.
			for _upload: int in 12:
				_device.buffer_update(buffers[index], 0, bytes.size(), bytes)
		await frames(1)
	buffers.map(_device.free_rid)


func a_leaked_texture() -> void:
	var format := RDTextureFormat.new()
	format.usage_bits = RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT
	RenderingServer.call_on_render_thread(_device.texture_create.bind(format, RDTextureView.new()))
	await frames(1)


func a_leaked_object() -> void:
	Object.new()
