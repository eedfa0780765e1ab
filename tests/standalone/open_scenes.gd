extends Node
## Runs each scene under the folder in the user argument for a moment, and quits.

const Coarse := preload("coarse.gd")
const FRAMES: int = 2


func _ready() -> void:
	get_tree().node_added.connect(Coarse.apply)
	await _play()
	get_tree().quit()


func _play() -> void:
	await _open_all(OS.get_cmdline_user_args()[0])


func _open_all(folder: String) -> void:
	for entry: String in ResourceLoader.list_directory(folder):
		var path := folder.path_join(entry)
		if entry.ends_with("/"):
			await _open_all(path)
		elif entry.ends_with(".tscn"):
			await _open(path)
		elif entry.get_extension() in ["gd", "gdshader", "tres"]:
			load(path)


func _open(path: String) -> void:
	var packed: PackedScene = load(path)
	if not packed:
		return
	var scene := packed.instantiate()
	# Some effects act on the body of the character that they are cast on.
	var holder := Node2D.new()
	var body := Polygon2D.new()
	body.name = "Body"
	body.polygon = [Vector2(-20, 0), Vector2(0, -80), Vector2(20, 0)]
	holder.add_child(body)
	holder.add_child(scene)
	add_child(holder)
	for _frame: int in FRAMES + 1:
		await get_tree().process_frame
	holder.free()
	print("opened ", path)
