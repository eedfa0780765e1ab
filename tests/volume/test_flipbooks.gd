extends FluidTest
## A volume's flipbook, and the material that plays it.
## timeout: 240

const FOLDER: String = "user://volume_bakes"


func _ready() -> void:
	DirAccess.make_dir_recursive_absolute(FOLDER)


func _exit_tree() -> void:
	for file: String in DirAccess.get_files_at(FOLDER):
		DirAccess.remove_absolute(FOLDER.path_join(file))


func test_the_flipbook_shows_what_the_camera_does() -> void:
	var room := Room.new(self)
	var baker := _puff(room, {}, {"color": Color(1, 0.5, 0.2), "position": Vector3(0.3, 0.3, 0)})
	room.add(DirectionalLight3D.new(), {"rotation": Vector3(-0.5, 0.5, 0)})
	if not await _bakes(baker):
		return
	var live := await room.picture()
	var frame: Image = load(FOLDER + "/puff.tres").get_frame_texture(&"default", 1).get_image()
	for at: Vector2i in [Vector2i(29, 19), Vector2i(33, 16), Vector2i(25, 23), Vector2i(10, 38)]:
		var baked := frame.get_pixelv(at)
		check_near(Color(baked.srgb_to_linear() * baked.a, 1.0), live.get_pixelv(at), 0.06, "at %s" % at)
	check_near(await _player().seen_at(Vector3(0.3, 0.3, 0)), live.get_pixel(29, 18), 0.06)


func test_six_way_maps_take_the_light_where_they_play() -> void:
	var baker := _puff(Room.new(self), {"density": 10.0}, {"radius": 0.7})
	Rig.configure(baker, {"six_way_lighting": true, "seamless_loop": true})
	if not await _bakes(baker):
		return
	var room := _player()
	check_near(await room.seen_at(), Color.BLACK, 0.01)
	var sun: Node3D = room.add(DirectionalLight3D.new())
	for way: Vector3 in [Vector3.RIGHT, Vector3.LEFT, Vector3.UP, Vector3.DOWN]:
		sun.look_at(-way, Vector3.BACK)
		check_greater(
			(await room.seen_at(0.5 * way)).g, 0.05 + 2.0 * (await room.seen_at(-0.5 * way)).g, str(way)
		)


func test_motion_vectors_hold_the_way_of_a_frame() -> void:
	var baker := _puff(Room.new(self), {"wind": Vector3(3, 1.5, 0)}, {})
	baker.motion_vectors = true
	if not await _bakes(baker):
		return
	var texel := Image.load_from_file(FOLDER + "/puff_motion.png").get_pixel(24, 24)
	var way := (255.0 * Vector2(texel.r, texel.g) - Vector2(128, 128)) / 127.0 / 16.0
	check_near(way, Vector2(3, -1.5) / 30.0 / (10.0 * tan(deg_to_rad(15.0))), 0.003)
	check_greater(1.0 - (await _player(Color.WHITE).seen_at()).g, 0.5)


func test_the_material_plays_under_compatibility() -> void:
	var plan := OS.get_environment("FLUID_FX_TEST_PLAN")
	OS.unset_environment("FLUID_FX_TEST_PLAN")
	var baker := _puff(Room.new(self), {"density": 20.0, "smoke_color": Color.BLACK}, {})
	for is_lit: bool in [false, true]:
		Rig.configure(baker, {"six_way_lighting": is_lit, "motion_vectors": is_lit})
		await _bakes(baker)
		var arguments := ["--path", ProjectSettings.globalize_path("res://"), "--audio-driver", "Dummy"]
		arguments += ["--rendering-method", "gl_compatibility", "-s", "res://volume/play_flipbook.gd"]
		var output := []
		OS.execute(
			OS.get_executable_path(), arguments + ["--", FOLDER + "/puff_material.tres"], output, true
		)
		check("seen 0 1" in output[0] and "ERROR" not in output[0], output[0])
	OS.set_environment("FLUID_FX_TEST_PLAN", plan)


func test_it_needs_a_camera_and_keeps_a_file_of_another_kind() -> void:
	var baker := _puff(Room.new(self), {}, {})
	ResourceSaver.save(Curve.new(), FOLDER + "/puff_material.tres")
	expect_message("which is not a ShaderMaterial")
	check_eq(baker.bake(), ERR_ALREADY_EXISTS)
	baker.camera_path = ^""
	expect_message("needs a camera for a volume")
	check_eq(baker.bake(), ERR_UNCONFIGURED)


## Moves the room's volume into an effect with an emitter and a baker.
func _puff(room: Room, volume: Dictionary, emitter: Dictionary) -> FluidBakerNode:
	var effect := room.add(Node3D.new())
	Rig.configure(room.volume, {"density": 4.0}.merged(volume, true))
	room.volume.reparent(effect)
	room.add_emitter({"radius": 0.5}.merged(emitter, true), effect)
	var settings := {
		"output_path": FOLDER + "/puff.png",
		"frame_count": 2,
		"frame_size": Vector2i(Room.SIDE, 0),
		"camera_path": room.camera.get_path(),
	}
	return room.add(FluidBakerNode.new(), settings, effect)


func _bakes(baker: FluidBakerNode) -> bool:
	return check_eq(baker.bake(), OK) and check_eq(await baker.finished, OK)


## A room with the baked material on a quad that fills the picture.
func _player(background: Color = Color.BLACK) -> Room:
	var room := Room.new(self)
	var material := ResourceLoader.load(
		FOLDER + "/puff_material.tres", "", ResourceLoader.CACHE_MODE_IGNORE
	)
	var quad := {"mesh": QuadMesh.new(), "scale": Vector3.ONE * 10.0 * tan(deg_to_rad(15.0))}
	room.add(MeshInstance3D.new(), quad.merged({"material_override": material}))
	room.environment.background_color = background
	return room
