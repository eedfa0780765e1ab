@tool
extends Node
## Holds a node in the editor while the add-on is installed again, then reloads the library as a
## click into the editor's window would.


func _ready() -> void:
	if not Engine.is_editor_hint():
		return
	var files := EditorInterface.get_resource_filesystem()
	await files.sources_changed
	while files.is_scanning():
		await get_tree().create_timer(0.1).timeout
	var fluid := FluidSimulationController.new()
	fluid.texture_size = Vector2i(96, 64)
	add_child(fluid)
	print("the editor is open")
	while not FileAccess.file_exists("res://installed"):
		await get_tree().create_timer(0.1).timeout
	var status := GDExtensionManager.reload_extension("res://addons/fluid_fx/fluid_fx.gdextension")
	if status == GDExtensionManager.LOAD_STATUS_OK and fluid.get(&"texture_size") == Vector2i(96, 64):
		print("the node lives on")
	get_tree().quit()
