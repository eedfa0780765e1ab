extends Node
## Plays the painting scene with a scripted mouse, then the gallery, and saves frames without a display.
##
## The folder comes from the user argument --frames-dir=PATH.

const STROKE_FRAMES: int = 130
const GALLERY_FRAMES: int = 60
const SAVED_FRAMES: Array[int] = [40, 85, 130, 170]


func _ready() -> void:
	var folder: String = "user://"
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--frames-dir="):
			folder = argument.trim_prefix("--frames-dir=")
	for frame: int in SAVED_FRAMES[-1] + 1:
		if frame <= STROKE_FRAMES:
			_move_mouse(frame)
		await RenderingServer.frame_post_draw
		if frame in SAVED_FRAMES:
			_save(folder.path_join("painting_%03d.png" % frame))
	$Painting.queue_free()
	add_child(preload("res://gallery/gallery.tscn").instantiate())
	for _frame: int in GALLERY_FRAMES:
		await RenderingServer.frame_post_draw
	_save(folder.path_join("gallery.png"))
	get_tree().quit()


func _save(path: String) -> void:
	get_viewport().get_texture().get_image().save_png(path)


func _move_mouse(frame: int) -> void:
	var turn: float = TAU * frame / STROKE_FRAMES
	var along: Vector2 = Vector2(0.34 * sin(turn - 1.2), 0.27 * sin(2.0 * turn + 0.4))
	var event: InputEventMouse = InputEventMouseMotion.new()
	if frame == 0 or frame == STROKE_FRAMES:
		var button: InputEventMouseButton = InputEventMouseButton.new()
		button.button_index = MOUSE_BUTTON_LEFT
		button.pressed = frame == 0
		event = button
	event.position = get_viewport().get_visible_rect().size * (Vector2(0.5, 0.5) + along)
	get_viewport().push_input(event, true)
