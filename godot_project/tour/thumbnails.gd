extends Node
## Renders the gallery's pictures into the project. Run it with --fixed-fps 30.
##
## It renders those that are missing, or with user arguments those whose scene's path contains one of them.

const Entries := preload("res://gallery/entries.gd")

const GAME_SIZE: Vector2i = Vector2i(1152, 648)
const PICTURE_SIZE: Vector2i = Vector2i(320, 180)
const QUALITY: float = 0.72
const FRAMES: int = 72
## An explosion is at its best much earlier.
const EXPLOSION_FRAMES: int = 13
## The keys that the sample game is given, by frame.
const KEYS: Dictionary[int, Key] = {26: KEY_A, 45: KEY_V}


func _ready() -> void:
	var wanted: Array = OS.get_cmdline_user_args()
	for entry: Array in Entries.ALL:
		var path: String = entry[0]
		var is_named: bool = wanted.any(func(part: String) -> bool: return part in path)
		if is_named if wanted else not FileAccess.file_exists(Entries.picture_of(path)):
			await _render(path)
	get_tree().quit()


func _render(path: String) -> void:
	var view: SubViewport = SubViewport.new()
	view.size = 2 * PICTURE_SIZE
	view.size_2d_override = GAME_SIZE
	view.size_2d_override_stretch = true
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.add_child((load(path) as PackedScene).instantiate())
	add_child(view)
	for hint: Node in view.find_children("Hint", "Label", true, false):
		(hint as Label).hide()
	for frame: int in EXPLOSION_FRAMES if "explosion" in path else FRAMES:
		await get_tree().process_frame
		if "painting" in path:
			_paint(view, frame)
		elif "game_scene" in path and frame in KEYS:
			var key: InputEventKey = InputEventKey.new()
			key.physical_keycode = KEYS[frame]
			key.pressed = true
			view.push_input(key)
	await RenderingServer.frame_post_draw
	var picture: Image = view.get_texture().get_image()
	picture.resize(PICTURE_SIZE.x, PICTURE_SIZE.y, Image.INTERPOLATE_LANCZOS)
	picture.save_webp(Entries.picture_of(path), true, QUALITY)
	view.queue_free()


func _paint(view: SubViewport, frame: int) -> void:
	var event: InputEventMouse = InputEventMouseMotion.new()
	if frame == 0:
		var button: InputEventMouseButton = InputEventMouseButton.new()
		button.button_index = MOUSE_BUTTON_LEFT
		button.pressed = true
		event = button
	var turn: float = TAU * frame / FRAMES
	event.position = Vector2(GAME_SIZE) * Vector2(0.5 + 0.34 * sin(turn - 1.2), 0.5 + 0.27 * sin(2.0 * turn))
	view.push_input(event, true)
