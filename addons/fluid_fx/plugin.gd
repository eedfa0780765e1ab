@tool
extends EditorPlugin
## Autoloads the buffer pool while the plugin is enabled. The nodes and their gizmos work without it.

const AUTOLOAD: String = "FluidBufferPool"
const POOL_SCENE: String = "fluid_buffer_pool.tscn"


func _enable_plugin() -> void:
	# An autoload of that name may be the user's own pool.
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		add_autoload_singleton(AUTOLOAD, POOL_SCENE)


func _disable_plugin() -> void:
	var path: String = ProjectSettings.get_setting("autoload/" + AUTOLOAD, "").trim_prefix("*")
	if path.begins_with("uid://"):
		path = ResourceUID.get_id_path(ResourceUID.text_to_id(path))
	if path == get_script().resource_path.get_base_dir().path_join(POOL_SCENE):
		remove_autoload_singleton(AUTOLOAD)
