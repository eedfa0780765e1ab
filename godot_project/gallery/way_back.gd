extends CanvasLayer
## Stays over an example that the gallery has opened, and leads back with a button or Esc.

## The gallery's scene.
var gallery: String
## The card that was opened.
var chosen: int


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		get_viewport().set_input_as_handled()
		go_back.call_deferred()


func go_back() -> void:
	var tree: SceneTree = get_tree()
	# There is none during the frame in which the example is opened.
	if is_queued_for_deletion() or not tree.current_scene:
		return
	queue_free()
	tree.current_scene.free()
	var scene: Node = (load(gallery) as PackedScene).instantiate()
	scene.set(&"chosen", chosen)
	tree.root.add_child(scene)
	tree.current_scene = scene
