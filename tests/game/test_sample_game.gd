extends FluidTest
## timeout: 300
## validation: off
## The sample game is a project of its own, so a second Godot plays it with play_game.gd.
## That one inherits this one's screen and GPU.

const KEYS := "ZXCVASDFQWE"
const FINDING := "@@game "


func test_the_game_plays_cleanly() -> void:
	var project := ProjectSettings.globalize_path("res://").path_join("../godot_project").simplify_path()
	# An editor that discovers an extension while importing crashes on exit (godotengine/godot#111048).
	DirAccess.make_dir_absolute(project.path_join(".godot"))
	var extensions := ProjectSettings.globalize_path("res://.godot/extension_list.cfg")
	DirAccess.copy_absolute(extensions, project.path_join(".godot/extension_list.cfg"))
	_run_godot(["--path", project, "--headless", "--import"])

	var script := ProjectSettings.globalize_path("res://game/play_game.gd")
	var window := ["--audio-driver", "Dummy", "--resolution", "256x144", "--fixed-fps", "20"]
	var seen := _run_godot(["--path", project, "--script", script] + window)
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


## Fails on anything that Godot complains of, and returns what play_game.gd saw.
func _run_godot(arguments: Array) -> Dictionary:
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0, "Godot's exit code")
	var complaint := RegEx.create_from_string("ERROR|WARNING|leaked")
	var seen := {}
	for line in "".join(output).split("\n"):
		if line.begins_with(FINDING):
			seen.merge(JSON.parse_string(line.trim_prefix(FINDING)))
		elif complaint.search(line):
			check(false, "a clean log, without: " + line)
	return seen
