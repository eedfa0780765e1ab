extends FluidTest
## timeout: 600
## validation: off
## The sample game is a project of its own, so a second Godot plays it with a script of this folder.
## That one inherits this one's screen and GPU.

const KEYS := "ZXCVASDFQWE"
const FINDING := "@@game "

static var _is_imported := false

var _complaint := RegEx.create_from_string("ERROR|WARNING|leaked")
var _project := ProjectSettings.globalize_path("res://").path_join("../godot_project").simplify_path()


func test_the_game_plays_cleanly() -> void:
	var seen := _play("play_game.gd", 20)
	var scenes := {}
	for key in KEYS:
		var cast: Dictionary = seen.get(key, {})
		if check(cast.has("scene"), "%s casts an effect" % key):
			scenes[cast.scene] = true
			check_greater(cast.ink, 20.0, "the texels that %s inks" % cast.scene)
			check(seen.get(key + " freed", false), "%s frees itself" % cast.scene)
	check_eq(scenes.size(), KEYS.length(), "different scenes")
	check_eq(seen.get("legend"), KEYS, "the legend's keys")
	check_greater(seen.get("walked", 0.0), 50.0, "pixels walked to the right")
	check_eq(seen.get("dummy_alpha"), 1.0, "the dissolved dummy is back")
	check_greater(seen.get("painted", 0.0), 50.0, "the texels that a drag inks")
	check_eq(seen.get("stage_after_tabs"), [false, true], "Tab hides the stage and shows it again")


func test_the_gallery_lists_every_example_with_a_picture() -> void:
	var entries: GDScript = load(_project.path_join("gallery/entries.gd"))
	var listed: Array = entries.ALL.map(func(entry: Array) -> String: return entry[0])
	var files := _files_under("examples")
	var sources := ""
	for file: String in files:
		if file.get_extension() in ["tscn", "gd"]:
			sources += FileAccess.get_file_as_string(_project.path_join(file))
	for file in files + ["game_scene.tscn", "painting/painting.tscn"]:
		var path: String = "res://" + file
		# A scene that another example uses is a part of that one.
		var is_part := path in sources or '"%s"' % path.get_file() in sources
		if path.ends_with(".tscn") and not is_part:
			check_eq(listed.count(path), 1, "rows of gallery/entries.gd for " + path)
	for entry: Array in entries.ALL:
		check(entry[1] != "" and entry[2] != "", entry[0] + " has a title and a line")
		var picture := _project.path_join(entries.picture_of(entry[0]).trim_prefix("res://"))
		check(FileAccess.file_exists(picture), "%s exists: run tour/thumbnails.tscn" % picture)


func test_every_card_of_the_gallery_opens_its_scene_and_leads_back() -> void:
	var seen := _play("visit_gallery.gd", 8)
	check_greater(seen.get("painted", 0.0), 20.0, "the texels that a drag inks in the gallery itself")
	check_greater(seen.get("scrolled", 0.0), 0.0, "the pixels that the wheel scrolls")
	for entry: Array in load(_project.path_join("gallery/entries.gd")).ALL:
		var visit: Dictionary = seen.get(entry[0], {})
		if check(visit.size() > 0, entry[0] + " is opened"):
			check(visit.fits, "the card of %s is in view and holds its text" % entry[0])
			check_greater(visit.detail, 0.002, "the share of %s that is not blank" % entry[0])
			check(visit.is_back, "the way back from %s leads to its card and leaves nothing" % entry[0])


func _files_under(folder: String) -> Array:
	var files := []
	for file in DirAccess.get_files_at(_project.path_join(folder)):
		files.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(_project.path_join(folder)):
		files += _files_under(folder.path_join(inner))
	return files


func _play(driver: String, fps: int, more: Array = []) -> Dictionary:
	# An export template would play the game instead, and never quit.
	if not _is_imported and OS.has_feature("editor"):
		_run_godot(["--path", _project, "--headless", "--import"])
		_is_imported = true
	var script := ProjectSettings.globalize_path("res://game").path_join(driver)
	var window := ["--audio-driver", "Dummy", "--resolution", "256x144", "--fixed-fps", str(fps)]
	return _run_godot(["--path", _project, "--script", script] + window + more)


## Fails on anything that Godot complains of, and returns what the script saw.
func _run_godot(arguments: Array) -> Dictionary:
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0, "Godot's exit code")
	var seen := {}
	for line in "".join(output).split("\n"):
		if line.begins_with(FINDING):
			seen.merge(JSON.parse_string(line.trim_prefix(FINDING)))
		else:
			_judge(line)
	return seen


func _judge(line: String) -> void:
	if _complaint.search(line):
		check(false, "a clean log, without: " + line)
