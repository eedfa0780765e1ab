extends "driver.gd"
## Plays the sample game with keys and the mouse, and prints what it sees for test_sample_game.gd.

## Every effect shows ink this many seconds after its key.
const INK_TIME: float = 0.4
## The seconds after the last pose by which every effect has ended.
const LIFETIME: float = 3.5
## Ends a run that a script error has cut short, in seconds of the game's time.
const DEADLINE: float = 40.0

var _game: Node
var _player: Node2D
var _effect: Node
var _effects: Dictionary = {}


func _initialize() -> void:
	create_timer(DEADLINE).timeout.connect(quit.bind(1))
	_game = load("res://game_scene.tscn").instantiate()
	_game.get_node("Glow").environment.glow_enabled = false
	root.add_child(_game)
	await process_frame
	_player = _game.get_node("Stage/Player")
	_player.spell_cast.connect(func(_spell: Resource, effect: Node) -> void: _effect = effect)
	node_added.connect(Coarse.apply)
	var keys: String = ""
	for entry: Node in _game.get_node("Hud/Legend").get_children():
		keys += entry.get_node("Key").text
	_report("legend", keys)
	await _walk()
	for key: String in keys:
		await _cast(key)
	await _wait(LIFETIME)
	for key: String in _effects:
		_report(key + " freed", not is_instance_valid(_effects[key]))
	var alpha: float = 1.0
	for dummy: Node in get_nodes_in_group("targets"):
		alpha = minf(alpha, dummy.get_node("Body").modulate.a)
	_report("dummy_alpha", alpha)
	await _paint()
	await _switch()
	quit()


func _walk() -> void:
	var start: float = _player.position.x
	await _hold(KEY_RIGHT, 0.3)
	_report("walked", _player.position.x - start)


func _cast(key: String) -> void:
	_effect = null
	await _hold(OS.find_keycode_from_string(key), INK_TIME)
	if is_instance_valid(_effect):
		_effects[key] = _effect
		_report(key, {"scene": _effect.scene_file_path, "ink": _inked_texels(_effect)})
	while _player.is_casting():
		await process_frame


func _paint() -> void:
	await _drag(Vector2(300, 200), Vector2(80, 0))
	_report("painted", _inked_texels(_game.get_node("Canvas")))


func _switch() -> void:
	var shown: Array[bool] = []
	for _press: int in 2:
		await _hold(KEY_TAB, 0.1)
		shown.append(_player.is_visible_in_tree())
	_report("stage_after_tabs", shown)
