extends "open_scenes.gd"
## The main scene of the exported sample: casts every spell of the game, then opens every example.

## Every effect shows ink within this many seconds of its key.
const INK_TIME: float = 1.0


func _play() -> void:
	var game: Node = load("res://game_scene.tscn").instantiate()
	game.get_node(^"Glow").environment.glow_enabled = false
	add_child(game)
	var player: Node = game.get_node(^"Stage/Player")
	for spell: Resource in player.spells:
		var press := InputEventKey.new()
		press.physical_keycode = spell.key
		press.pressed = true
		get_viewport().push_input(press)
		var effect: Node = (await player.spell_cast)[1]
		var timer := get_tree().create_timer(INK_TIME)
		while timer.time_left > 0.0 and not _has_ink(effect):
			await RenderingServer.frame_post_draw
		print("inked " if _has_ink(effect) else "no ink from ", effect.scene_file_path)
		effect.queue_free()
	game.queue_free()
	await _open_all("res://examples")


func _has_ink(effect: Node) -> bool:
	for fluid: FluidSimulationController in effect.find_children("*", "FluidSimulationController"):
		var ink := fluid.get_dye_image()
		ink.convert(Image.FORMAT_RGBA8)
		if not ink.is_invisible():
			return true
	return false
