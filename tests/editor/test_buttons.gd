@tool
extends FluidTest
## Presses every button and menu item of the add-on, which it finds by itself, in a focused editor.
##
## With one window a dialog takes the focus even where no window manager would give it. A tool script calls
## the edited nodes whenever the engine lets it.
## launch: --editor --single-window --resolution 1024x640 --rendering-method gl_compatibility
## validation: off

const SCENE: String = "res://editor/stage.tscn"
const FLIPBOOK: String = "user://pressed.png"
## What keeps a node's work short, and out of the project.
const QUICK := {
	"output_path": FLIPBOOK, "frame_count": 1, "frame_size": Vector2i(16, 0), "max_particles": 8
}

var stage: Node
var focus_losses: int = 0


func _notification(what: int) -> void:
	if what in [NOTIFICATION_WM_WINDOW_FOCUS_OUT, NOTIFICATION_WM_WINDOW_FOCUS_IN]:
		focus_losses += int(what == NOTIFICATION_WM_WINDOW_FOCUS_OUT)
		_meddle()


func test_every_inspector_button_can_be_pressed() -> void:
	await _open_stage()
	DirAccess.remove_absolute(FLIPBOOK)
	var is_button := func(property: Dictionary) -> bool: return property.hint == PROPERTY_HINT_TOOL_BUTTON
	for type: StringName in Members.classes(&"Node"):
		for property: Dictionary in ClassDB.class_get_property_list(type, true).filter(is_button):
			var node := _add(type)
			var text: String = property.hint_string.get_slice(",", 0)
			var is_it := func(button: Button) -> bool: return button.text == text
			var found := (await _inspect(node, "Button")).filter(is_it)
			if check_eq(found.size(), 1, "%s has %s" % [type, text]):
				found[0].pressed.emit()
				await frames(1)
				while _dialog() != null:
					await frames(1)
				note("%s: %s" % [type, text])
			node.queue_free()
	check(FileAccess.file_exists(FLIPBOOK), "a flipbook was baked")
	check_greater(focus_losses, 0, "a dialog took the focus")
	_close_stage()


func test_every_item_of_an_inspector_menu_can_be_chosen() -> void:
	await _open_stage()
	allow_messages("needs the Forward+ or Mobile renderer")
	allow_messages("FluidSurface3D lies flat and still")
	var chosen := 0
	for type: StringName in Members.classes(&"Node"):
		var node := _add(type)
		var index := 0
		while index >= 0:
			# A choice may have the inspector replace its menus.
			var items := _items_of((await _inspect(node, "MenuButton")).filter(_is_ours))
			if index < items.size():
				items[index].call()
				chosen += 1
			if _dialog() != null:
				await frames(1)
				_dialog().get_cancel_button().pressed.emit()
				await frames(1)
			index = index + 1 if index + 1 < items.size() else -1
		node.queue_free()
	check_greater(chosen, 2, "items chosen")
	_close_stage()


func test_every_control_of_the_toolbar_can_be_used() -> void:
	await _open_stage()
	var capture: GroupNoiseCaptureViewport = _add(&"GroupNoiseCaptureViewport")
	capture.setup_children()
	for layer: SubViewport in capture.get_children():
		layer.size = Vector2i(8, 8)
		layer.size_changed.connect(_meddle)
	EditorInterface.set_main_screen_editor("2D")
	await frames(1)
	var bar := EditorInterface.get_base_control().find_child("FluidPreview", true, false)
	for control: Control in bar.get_children():
		if not control.visible:
			bar.get_child(0).pressed.emit()
		if control is OptionButton:
			for index: int in range(control.item_count - 1, -1, -1):
				control.get_popup().index_pressed.emit(index)
				await frames(1)
		elif control is Slider:
			control.value = 0.1
			await frames(2)
		elif control is Button:
			control.pressed.emit()
			await frames(2)
	check_eq(capture.get_child(0).size, Vector2i(32, 32), "the preview ran")
	bar.get_node("Stop").pressed.emit()
	check_eq(capture.get_child(0).size, Vector2i(8, 8), "and ended")
	_close_stage()


func test_a_message_names_a_node_from_the_edited_scenes_root() -> void:
	await _open_stage()
	expect_message('FluidBrushNode "Stage/Brush": input_radius cannot be')
	stage.get_node("Brush").input_radius = NAN
	_close_stage()


func _open_stage() -> void:
	EditorInterface.open_scene_from_path(SCENE)
	await frames(2)
	stage = EditorInterface.get_edited_scene_root()
	stage.get_node("Force").free()
	stage.get_node("Fluid").texture_size = Vector2i(32, 32)
	stage.get_node("Brush").position = Vector2.ZERO
	get_tree().node_added.connect(_on_node_added)


func _close_stage() -> void:
	stage = null
	EditorInterface.get_editor_undo_redo().clear_history()
	EditorInterface.reload_scene_from_path(SCENE)


func _add(type: StringName) -> Node:
	var node: Node = ClassDB.instantiate(type)
	for setting: String in QUICK:
		if setting in node:
			node.set(setting, QUICK[setting])
	stage.add_child(node, true)
	node.owner = stage
	return node


## Shows a node in the inspector, and returns that one's controls of a class.
func _inspect(node: Node, type: String) -> Array:
	EditorInterface.edit_node(node)
	var inspector := EditorInterface.get_inspector()
	await get_tree().process_frame
	await get_tree().process_frame
	# A folded group may not have made its rows yet.
	inspector.propagate_call(&"unfold")
	return inspector.find_children("*", type, true, false)


## A call that chooses each item of these menus.
func _items_of(menus: Array) -> Array[Callable]:
	var items: Array[Callable] = []
	for menu: MenuButton in menus:
		menu.about_to_popup.emit()
		var popup := menu.get_popup()
		for index: int in popup.item_count:
			if not popup.is_item_separator(index):
				items.append(popup.index_pressed.emit.bind(index))
	return items


func _dialog() -> Window:
	var window := get_tree().root.get_last_exclusive_window()
	return null if window == get_tree().root else window


func _is_ours(node: Node) -> bool:
	return ClassDB.class_get_api_type(node.get_class()) == ClassDB.API_EXTENSION


func _on_node_added(node: Node) -> void:
	if node is Window or (is_instance_valid(stage) and stage.is_ancestor_of(node)):
		_meddle()


## Has each edited node take a value that it already has.
func _meddle() -> void:
	for node: Node in stage.get_children().filter(_is_ours) if is_instance_valid(stage) else []:
		var property: String = Members.saved(node.get_class())[-1].name
		node.set(property, node.get(property))
