extends "driver.gd"
## Opens each card of the gallery and comes back, by keyboard and by mouse in turn, and prints what it sees.

## The frames for which each scene runs.
const FRAMES: int = 4
## Ends a run that a script error has cut short, in seconds of the game's time.
const DEADLINE: float = 120.0
## The share of a picture's height, at the bottom, that holds the way back.
const CORNER: float = 0.12

var _gallery: String = ProjectSettings.get_setting("application/run/main_scene")


func _initialize() -> void:
	create_timer(DEADLINE).timeout.connect(quit.bind(1))
	node_added.connect(Coarse.apply)
	change_scene_to_file(_gallery)
	await _frames(2)
	current_scene.get_node("Painting/Wanderer").free()
	current_scene.get_node("Painting/Fluid").clear()
	await _drag(Vector2(40, 300), Vector2(80, 0))
	_report("painted", _inked_texels(current_scene))
	var top: float = _card(0).global_position.y
	_click(_card(0), MOUSE_BUTTON_WHEEL_DOWN)
	_report("scrolled", top - _card(0).global_position.y)
	_click(_card(0), MOUSE_BUTTON_WHEEL_UP)
	for index: int in _card(0).get_parent().get_child_count():
		await _visit(index, index % 2 == 1)
		_tap(KEY_RIGHT)
	quit()


func _visit(index: int, by_mouse: bool) -> void:
	var card: Control = _card(index)
	var fits: bool = root.get_visible_rect().encloses(card.get_global_rect())
	for label: Label in card.find_children("*", "Label"):
		fits = fits and card.get_global_rect().encloses(label.get_global_rect())
	var nodes: int = root.get_child_count()
	if by_mouse:
		_click(card)
	else:
		_tap(KEY_ENTER)
	await _frames(2)
	var path: String = current_scene.scene_file_path
	# Text alone is no picture.
	for label: Label in current_scene.find_children("*", "Label", true, false):
		label.hide()
	if "painting" in path:
		await _drag(Vector2(300, 200), Vector2(80, 0))
	await _frames(FRAMES - 2)
	var detail: float = _detail(root.get_texture().get_image())
	if by_mouse:
		_click(root.get_node("WayBack/Button"))
	else:
		_tap(KEY_ESCAPE)
	await _frames(1)
	var is_back: bool = current_scene.scene_file_path == _gallery and root.get_child_count() == nodes
	_report(path, {"fits": fits, "detail": detail, "is_back": is_back and _card(index).has_focus()})


func _card(index: int) -> Control:
	return current_scene.get_node("Shelf/Cards").get_child(index)


func _click(control: Control, button: MouseButton = MOUSE_BUTTON_LEFT) -> void:
	var point: Vector2 = control.get_global_rect().get_center()
	_move_mouse(point)
	_press_mouse(button, point, true)
	_press_mouse(button, point, false)


func _tap(key: Key) -> void:
	for pressed: bool in [true, false]:
		root.push_input(_key_event(key, pressed))


func _frames(count: int) -> void:
	for _frame: int in count:
		await process_frame
		await RenderingServer.frame_post_draw


## The share of the pixels that plainly differ from the one a little to their right.
func _detail(image: Image) -> float:
	var count: int = 0
	for y: int in int(image.get_height() * (1.0 - CORNER)):
		for x: int in image.get_width() - 4:
			var change: Color = image.get_pixel(x, y) - image.get_pixel(x + 4, y)
			count += int(Vector3(change.r, change.g, change.b).length() > 0.06)
	return count / float(image.get_width() * image.get_height())
