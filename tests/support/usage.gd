class_name Usage
extends RefCounted
## What the game holds at this moment.


## The bytes of Godot's textures and buffers, and the count of objects. Both come back exactly.
static func exact() -> Array[int]:
	var video := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		var device := RenderingServer.get_rendering_device()
		video = device.get_memory_usage(RenderingDevice.MEMORY_TEXTURES)
		video += device.get_memory_usage(RenderingDevice.MEMORY_BUFFERS)
	return [video, int(Performance.get_monitor(Performance.OBJECT_COUNT))]


## The process's resident bytes, with the add-on's and a software GPU's. Off Linux, only Godot's own.
static func memory() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status != null and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("RssAnon"):
			return 1024 * line.to_int()
	return OS.get_static_memory_usage()
