extends FluidTest
## A bake records what the game would show, at any frame rate, and never damages a file.

const FOLDER: String = "user://bake"
const PNG: String = FOLDER + "/puff.png"
const FRAMES: String = FOLDER + "/puff.tres"
const SIZE := Vector2i(64, 48)

var rig: Rig
var baker := FluidBakerNode.new()


func _ready() -> void:
	DirAccess.make_dir_recursive_absolute(FOLDER)
	for file: String in DirAccess.get_files_at(FOLDER):
		DirAccess.remove_absolute(FOLDER.path_join(file))
	rig = Rig.new(self, {"name": "Fluid", "texture_size": SIZE, "edge_fade": 0.0})
	rig.add_pen({"name": "Pen", "input_radius": 0.2, "input_color": Color(1.0, 0.5, 0.0)})
	var settings := {"output_path": PNG, "frame_count": 4, "frame_rate": 60.0, "frame_size": Vector2i.ZERO}
	rig.add_child(Rig.configure(baker, settings))


func test_a_frame_looks_like_the_live_effect_and_has_no_dark_fringe() -> void:
	rig.controller.dye_glow_boost = 0.4
	rig.brush.emit_trigger = FluidBrushNode.EMIT_TRIGGER_SIGNAL
	rig.brush.emit_once()
	var flipbook := await _bake()
	check_eq([flipbook.get_frame_count(&"default"), flipbook.get_animation_speed(&"default")], [4, 60.0])
	check(not flipbook.get_animation_loop(&"default"), "plays once")
	check("Fluid" not in FileAccess.get_file_as_string(FRAMES).get_slice("_data", 0), "needs no add-on")
	var sprite := AnimatedSprite2D.new()
	add_child(Rig.configure(sprite, {"sprite_frames": flipbook, "frame": 3, "position": Vector2(60, 120)}))
	var screen := await screenshot()
	check_greater(screen.get_pixel(60, 120).r, 0.8, "ink")
	var frame := _frame(3)
	for x: int in 16:
		check_near(screen.get_pixel(60 + x, 120), screen.get_pixel(160 + x, 120), 0.02, "at %d" % x)
		check_greater(frame.get_pixel(32 + x, 24).r, 0.9, "straight colour at %d" % x)
	check_eq(frame.get_pixel(0, 0).a, 0.0, "clear around it")


func test_an_animation_is_recorded_alike_at_any_frame_rate() -> void:
	var animation := Animation.new()
	animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(0, ^"Pen:position")
	animation.track_insert_key(0, 0.0, Vector2(-20, 0))
	animation.track_insert_key(0, 4.0 / 30.0, Vector2(20, 0))
	animation.add_track(Animation.TYPE_METHOD)
	animation.track_set_path(1, ^"Fluid")
	var splat := [Vector2(0, -17), 5.0, Color.BLUE, Vector2.ZERO]
	animation.track_insert_key(1, 0.11, {"method": &"splat", "args": splat})
	var player: AnimationPlayer = rig.add_named(AnimationPlayer.new(), "Player")
	player.add_animation_library(&"", AnimationLibrary.new())
	player.get_animation_library(&"").add_animation(&"sweep", animation)
	Rig.configure(baker, {"animation": &"sweep", "frame_rate": 30.0})
	rig.brush.force_scale = 10.0
	await _bake()
	var first := FileAccess.get_file_as_bytes(PNG)
	check_eq(_frame(0).get_pixel(52, 24).a, 0.0, "not there yet")
	check_greater(_frame(3).get_pixel(52, 24).a, 0.5, "arrived")
	check_greater(_frame(3).get_pixel(32, 7).b - _frame(3).get_pixel(32, 7).r, 0.3, "the method track")
	check_eq(rig.brush.position, Vector2.ZERO, "the original stays")
	set_fps(7.0)
	get_tree().paused = true
	await _bake()
	check(FileAccess.get_file_as_bytes(PNG) == first, "the same file at 7 frames a second, in a pause")


func test_a_loop_has_no_larger_jump_at_its_seam_than_elsewhere() -> void:
	baker.stepped.connect(_brighten)
	Rig.configure(baker, {"frame_count": 8, "warm_up": 0.05, "seamless_loop": true})
	var flipbook := await _bake()
	check(flipbook.get_animation_loop(&"default"), "loops")
	var levels := range(8).map(func(index: int) -> float: return _frame(index).get_pixel(32, 24).a)
	var step: float = levels[7] - levels[6]
	check_greater(step, 0.03, "it brightens")
	check_less(absf(levels[0] - levels[7]), 1.5 * step, "the seam")


func test_cancelling_and_freeing_leave_the_old_files() -> void:
	await _bake()
	var before := _files()
	rig.brush.input_color = Color.GREEN
	baker.bake()
	check_eq(await baker.progressed, 0.25)
	baker.cancel()
	check_eq(await baker.finished, ERR_SKIP)
	baker.bake()
	await baker.progressed
	expect_message("a controller was freed")
	rig.controller.free()
	check_eq(await baker.finished, ERR_DOES_NOT_EXIST)
	check(_files() == before, "the files")


func test_leaving_the_tree_ends_a_bake_and_is_named() -> void:
	baker.name = "Baker"
	baker.bake()
	expect_message('"%s": bake() was cut short, as the baker left the tree' % baker.get_path(), 2)
	rig.remove_child(baker)
	check_eq(await baker.finished, ERR_UNAVAILABLE)
	rig.add_child(baker)
	baker.bake()
	rig.free()


func test_quitting_during_a_bake_is_named_as_the_cause() -> void:
	var plan := OS.get_environment("FLUID_FX_TEST_PLAN")
	OS.unset_environment("FLUID_FX_TEST_PLAN")
	var arguments := ["--path", ProjectSettings.globalize_path("res://"), "--audio-driver", "Dummy"]
	arguments += ["--rendering-method", "gl_compatibility", "-s", "res://bake/quit_in_bake.gd"]
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0, "the exit code")
	OS.set_environment("FLUID_FX_TEST_PLAN", plan)
	check("cut short, as Godot quit" in output[0], "the cause in " + output[0])
	check("ERROR" not in output[0] and "leaked" not in output[0], "nothing else in " + output[0])


func test_a_handler_on_the_copy_may_cancel_the_bake() -> void:
	var animation := Animation.new()
	animation.length = 0.03
	var player: AnimationPlayer = rig.add_named(AnimationPlayer.new(), "Player")
	player.add_animation_library(&"", AnimationLibrary.new())
	player.get_animation_library(&"").add_animation(&"short", animation)
	baker.animation = &"short"
	var listen := func(effect: Node, _time: float) -> void:
		effect.get_node("Player").animation_finished.connect(baker.cancel.unbind(1))
	baker.stepped.connect(listen, CONNECT_ONE_SHOT)
	baker.bake()
	check_eq(await baker.finished, ERR_SKIP)


func test_a_message_of_the_copy_names_the_original() -> void:
	var blank := rig.add_brush({"name": "Blank", "brush_shape": FluidBrushNode.SHAPE_TEXTURE})
	expect_message('"%s": brush_texture is empty' % blank.get_path(), 2)
	await _bake()


func test_a_failure_to_write_one_file_leaves_the_other() -> void:
	FileAccess.open(PNG, FileAccess.WRITE).store_string("old")
	baker.bake()
	DirAccess.make_dir_absolute(FRAMES)
	expect_message("cannot write")
	check_eq(await baker.finished, ERR_FILE_CANT_WRITE)
	DirAccess.remove_absolute(FRAMES)
	check_eq(_files(), {"puff.png": "old".to_utf8_buffer()})


func test_bad_settings_are_refused_at_once() -> void:
	ResourceSaver.save(Gradient.new(), FOLDER + "/taken.tres")
	var before := _files()
	var cases := {
		"not the whole path of a .png": {"output_path": FOLDER + "/puff.jpg"},
		"a folder that exists": {"output_path": FOLDER + "/missing/puff.png"},
		"not a SpriteFrames": {"output_path": FOLDER + "/taken.png"},
		"no AnimationPlayer": {"output_path": PNG, "animation": &"absent"},
		"past the limit": {"frame_count": 25, "frame_size": Vector2i(4096, 4096)},
	}
	for message: String in cases:
		expect_message(message)
		Rig.configure(baker, cases[message])
		check(baker.bake() != OK and not baker.is_baking(), message)
	check(_files() == before, "the files")


func _brighten(effect: Node, time: float) -> void:
	effect.modulate.a = 3.0 * time


func _bake() -> SpriteFrames:
	check_eq(baker.bake(), OK, "started")
	check_eq(await baker.finished, OK, "finished")
	return ResourceLoader.load(FRAMES, "", ResourceLoader.CACHE_MODE_IGNORE)


func _frame(index: int) -> Image:
	var flipbook: SpriteFrames = ResourceLoader.load(FRAMES, "", ResourceLoader.CACHE_MODE_IGNORE)
	return Image.load_from_file(PNG).get_region(flipbook.get_frame_texture(&"default", index).region)


func _files() -> Dictionary:
	var files := {}
	for file: String in DirAccess.get_files_at(FOLDER):
		files[file] = FileAccess.get_file_as_bytes(FOLDER.path_join(file))
	return files
