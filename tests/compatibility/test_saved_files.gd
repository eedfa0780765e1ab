extends FluidTest
## What a release saved still loads with every value. Each release has a folder in saved/.
##
## Those files never change. The scenes hold a node of every class, with no property at its default.

const SAVED := "res://compatibility/saved"
const AUTOLOAD := "res://addons/fluid_fx/fluid_buffer_pool.tscn"


func test_scenes_keep_every_value() -> void:
	var count := 0
	for path in _saved("tscn"):
		var packed: PackedScene = load(path)
		var scene := packed.instantiate()
		# The state is the file's content, which no setter has seen.
		var state := packed.get_state()
		for index in state.get_node_count():
			var node := scene.get_node(state.get_node_path(index))
			check_eq(node.get_class(), state.get_node_type(index), "the class of " + node.name)
			for slot in state.get_node_property_count(index):
				var property := state.get_node_property_name(index, slot)
				_check_value(node, property, state.get_node_property_value(index, slot))
				count += 1
		scene.free()
	note("%d values" % count)


func test_a_style_keeps_every_value() -> void:
	var path := SAVED + "/0.2/level.tscn"
	var scene: Node = load(path).instantiate()
	var file := ConfigFile.new()
	file.parse(FileAccess.get_file_as_string(path).get_slice('id="FluidStyle_1"]', 1).get_slice("[sub_", 0))
	for property: String in file.get_section_keys(""):
		_check_value(scene.get_node("Fluid").style, property, file.get_value("", property))
	scene.free()


func test_every_kind_of_node_is_in_a_saved_scene() -> void:
	var scenes := "".join(Array(_saved("tscn")).map(FileAccess.get_file_as_string))
	for line in FileAccess.get_file_as_string("res://compatibility/api.txt").split("\n"):
		var type := line.strip_edges().trim_suffix(".new()")
		if ".new()" in line and ClassDB.is_parent_class(type, "Node"):
			check('type="%s"' % type in scenes, "a scene in %s holds a %s" % [SAVED, type])


func test_presets_give_nodes_every_value() -> void:
	for path in _saved("tres"):
		var effect := Node.new()
		var nodes := {
			controller_settings = FluidSimulationController.new(), brush_settings = FluidBrushNode.new()
		}
		nodes.values().map(effect.add_child)
		load(path).apply_to(nodes.controller_settings)
		# Read apart from the class, with each embedded resource as the name of its class.
		var text := FileAccess.get_file_as_string(path).get_slice("[resource]", 1)
		var file := ConfigFile.new()
		file.parse(
			"[resource]" + RegEx.create_from_string(r'SubResource\("(\w+?)_\w+"\)').sub(text, '&"$1"', true)
		)
		for group: String in nodes:
			var settings: Dictionary = file.get_value("resource", group)
			check_greater(settings.size(), 5, "the number of " + group)
			for property: String in settings:
				if settings[property] is StringName:
					check(nodes[group].get(property).is_class(settings[property]), property)
				else:
					_check_value(nodes[group], property, settings[property])
		effect.free()


func test_a_brush_whose_script_has_its_own_reach_is_saved_whole() -> void:
	var script := GDScript.new()
	script.source_code = "extends Node2D\n@export var reach := Vector2.ONE"
	script.reload()
	var brush := FluidBrushNode.new()
	brush.set_script(script)
	brush.set("reach", Vector2(45, 14))
	var scene := PackedScene.new()
	scene.pack(brush)
	for copy: Node in [scene.instantiate(), brush.duplicate()]:
		check_eq(copy.get("reach"), Vector2(45, 14))
		copy.free()
	brush.free()


func test_project_settings_reach_the_pool() -> void:
	for path in _saved("cfg"):
		var file := ConfigFile.new()
		file.load(path)
		var keys := file.get_section_keys("fluid_fx")
		var before := {}
		for key in keys:
			before["fluid_fx/" + key] = ProjectSettings.get_setting("fluid_fx/" + key)
			ProjectSettings.set_setting("fluid_fx/" + key, file.get_value("fluid_fx", key))
		var pool: FluidPool = load(AUTOLOAD).instantiate()
		add_child(pool)
		for key in keys:
			var saved: Variant = file.get_value("fluid_fx", key)
			if saved is PackedStringArray:
				saved = Array(saved).map(load) if key == "pool/prewarm_scenes" else Array(saved)
			_check_value(pool, key.trim_prefix("pool/"), saved)
		pool.free()
		for setting: String in before:
			ProjectSettings.set_setting(setting, before[setting])


func _saved(extension: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for release in DirAccess.get_directories_at(SAVED):
		for file in DirAccess.get_files_at(SAVED.path_join(release)):
			if file.get_extension() == extension:
				paths.append(SAVED.path_join(release).path_join(file))
	return paths


func _check_value(node: Object, property: String, saved: Variant) -> void:
	var subject := "%s.%s" % [node.get_class(), property]
	var loaded: Variant = node.get(property)
	if not check_eq(type_string(typeof(loaded)), type_string(typeof(saved)), "the type of " + subject):
		return
	if saved is float:
		# Some are kept in 32 bits.
		check_near(loaded, saved, absf(saved) * 1e-6, subject)
	else:
		check_eq(loaded, saved, subject)
