extends SceneTree
## A game that quits in the middle of a bake.


func _initialize() -> void:
	await process_frame
	var rig := Rig.new(root, {"texture_size": Vector2i(16, 16)})
	var baker := FluidBakerNode.new()
	baker.output_path = "user://quit_in_bake.png"
	rig.add_child(baker)
	baker.progressed.connect(quit.unbind(1))
	if baker.bake() != OK:
		quit(1)
