extends Node
## Casts each effect in the real game and saves a contact sheet, effects.jpg, with a PNG of each tile.
##
## The folder comes from the user argument --frames-dir=PATH. Run it with --fixed-fps 60.

const GAME: PackedScene = preload("res://game_scene.tscn")
const GAME_SIZE: Vector2i = Vector2i(1152, 648)
const TILE: Vector2i = Vector2i(576, 384)
const COLUMNS: int = 3
const JPEG_QUALITY: float = 0.88
## For each key: the seconds until the effect looks its best, and the tile's centre from where the hero began.
const SHOTS: Dictionary[Key, Vector3] = {
	KEY_Z: Vector3(0.28, 60, -130),
	KEY_X: Vector3(0.4, 170, -130),
	KEY_C: Vector3(1.2, 0, -130),
	KEY_V: Vector3(1.1, 230, -130),
	KEY_A: Vector3(1.5, 200, -150),
	KEY_S: Vector3(1.5, 190, -160),
	KEY_D: Vector3(0.46, 60, -110),
	KEY_F: Vector3(0.92, 220, -130),
	KEY_Q: Vector3(1.7, 210, -130),
	KEY_W: Vector3(1.75, 150, -150),
	KEY_E: Vector3(0.78, 440, -130),
}
## The keys that the last tile, of the whole game, presses, with the seconds that it waits after each.
const FINALE: Dictionary[Key, float] = {KEY_A: 0.6, KEY_V: 0.9}

var _folder: String = "user://"
var _tiles: Dictionary[String, Image] = {}


func _ready() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--frames-dir="):
			_folder = argument.trim_prefix("--frames-dir=")
	DirAccess.make_dir_recursive_absolute(_folder)
	for key: Key in SHOTS:
		await _shoot_effect(key)
	await _shoot_game()
	await _save_sheet()
	get_tree().quit()


func _shoot_effect(key: Key) -> void:
	var view: SubViewport = _add_view(TILE, GAME.instantiate())
	var player: Player = view.get_node(^"Game/Stage/Player")
	view.get_node(^"Game/Hud").hide()
	view.get_node(^"Game/Canvas").hide()
	view.get_node(^"Game/Camera").position = player.position + Vector2(SHOTS[key].y, SHOTS[key].z)
	await _press(view, key, SHOTS[key].x)
	for spell: Spell in player.spells:
		if spell.key == key:
			_keep(view, "%s  %s" % [OS.get_keycode_string(key), spell.resource_name])


func _shoot_game() -> void:
	var view: SubViewport = _add_view(GAME_SIZE, GAME.instantiate())
	for key: Key in FINALE:
		await _press(view, key, FINALE[key])
	_keep(view, "The game")


func _save_sheet() -> void:
	var grid: GridContainer = GridContainer.new()
	grid.columns = COLUMNS
	grid.add_theme_constant_override(&"h_separation", 0)
	grid.add_theme_constant_override(&"v_separation", 0)
	for title: String in _tiles:
		var tile: TextureRect = TextureRect.new()
		tile.texture = ImageTexture.create_from_image(_tiles[title])
		tile.custom_minimum_size = TILE
		tile.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
		tile.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
		var label: Label = Label.new()
		label.text = title
		label.position = Vector2(14.0, 4.0)
		label.add_theme_font_size_override(&"font_size", 22)
		tile.add_child(label)
		grid.add_child(tile)
	var rows: int = ceili(_tiles.size() / float(COLUMNS))
	var view: SubViewport = _add_view(TILE * Vector2i(COLUMNS, rows), grid)
	await get_tree().process_frame
	await RenderingServer.frame_post_draw
	view.get_texture().get_image().save_jpg(_folder.path_join("effects.jpg"), JPEG_QUALITY)


func _add_view(size: Vector2i, content: Node) -> SubViewport:
	var view: SubViewport = SubViewport.new()
	view.size = size
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.add_child(content)
	add_child(view)
	return view


func _press(view: SubViewport, key: Key, wait: float) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = true
	await get_tree().process_frame
	view.push_input(event)
	await get_tree().create_timer(wait).timeout
	await RenderingServer.frame_post_draw


func _keep(view: SubViewport, title: String) -> void:
	_tiles[title] = view.get_texture().get_image()
	_tiles[title].save_png(_folder.path_join("%02d.png" % _tiles.size()))
	view.queue_free()
