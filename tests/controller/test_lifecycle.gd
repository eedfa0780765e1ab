extends FluidTest
## Waking, sleeping and finishing, and the basic picture, in every renderer and thread model.
## launch: default
## launch: --headless
## launch: --render-thread separate
## launch: --render-thread separate --verbose
## launch: --rendering-method mobile
## launch: --rendering-method gl_compatibility

const SMALL := {"texture_size": Vector2i(64, 48), "sim_area_size": Vector2(128, 96)}
## Ink is gone within two frames.
const BRIEF := {"texture_size": Vector2i(32, 24), "dye_evaporation": 40.0}

var _events: Array[String] = []


func test_a_stroke_fades_the_controller_sleeps_and_input_wakes_it_at_once() -> void:
	var rig := _watched(SMALL)
	await frames(2)
	check(rig.controller.is_sleeping(), "it starts asleep")
	rig.add_brush({"duration": 0.2, "position": Vector2(-30, 0)})
	rig.add_effect(Rig.circle(10), {"position": Vector2(40, 30), "strength": 0.1})
	set_fps(45)
	var count := 0
	while count < 270 and not _events.has("finished"):
		await frames(1)
		rig.brush.position.x += 3
		count += 1
	check_between(count / 45.0, 1.0, 5.0, "seconds until it sleeps")
	check_eq(_events, ["woke_up", "fell_asleep", "finished"])
	await frames(2)
	check(rig.controller.is_sleeping())
	check_eq([FluidProfiler.get_dispatch_count(), rig.ink().total, rig.flow().peak], [0, 0.0, 0.0])
	if _has_screen():
		check_eq(Ink.seen(last_frame()).total, 0.0)
	rig.controller.splat(Rig.MIDDLE, 20, Color.RED, Vector2.ZERO)
	await frames(1)
	check_eq(_events.back(), "woke_up")
	check_near(rig.ink().at(Vector2.ZERO), Color.RED, 0.03)
	if _has_screen():
		await frames(ink_delay())
		check_near(last_frame().get_pixelv(Rig.MIDDLE), Color.RED, 0.05, "on screen in that frame")


func test_an_old_look_at_an_empty_area_never_erases_new_ink() -> void:
	var rigs: Array[Rig] = []
	for _index: int in 12:
		rigs.append(Rig.new(self, {"texture_size": Vector2i(16, 16)}))
		rigs.back().controller.splat(Rig.MIDDLE, 4, Color.TRANSPARENT, Vector2.ZERO)
	for rig: Rig in rigs:
		await frames(1)
		rig.controller.splat(Rig.MIDDLE, 6, Color.RED, Vector2.ZERO)
	await frames(6)
	for rig: Rig in rigs:
		check_greater(rig.ink().peak, 0.5)


func test_input_before_a_deferred_init_is_kept() -> void:
	var rig := Rig.new(self, SMALL.merged({"use_deferred_init": true}))
	var live := rig.controller.get_dye_texture()
	rig.controller.splat(Rig.MIDDLE + Vector2(-40, 0), 12, Color.RED, Vector2.ZERO)
	rig.add_dot(Vector2.ZERO)
	rig.add_pen({"position": Vector2(40, 0), "duration": 0.01})
	await frames(1)
	check_eq(rig.ink().total, 0.0, "the first frame")
	await frames(1)
	for x: float in [-40.0, 0.0, 40.0]:
		check_greater(rig.ink().at(Vector2(x, 0)).a, 0.9, "at %s" % x)
	check_eq(live.get_size(), Vector2(64, 48))


func test_free_when_finished_frees_the_effects_scene_even_off_screen() -> void:
	var scene := Node2D.new()
	add_child(scene)
	var rig := Rig.new(scene, BRIEF.merged({"free_when_finished": true}))
	rig.controller.owner = scene
	scene.position.x = 5000
	scene.visible = false
	await frames(15)
	check(is_instance_valid(scene), "without input it has not finished")
	rig.add_dot(Vector2.ZERO)
	await frames(20)
	check(not is_instance_valid(scene))


func test_free_when_finished_spares_the_main_scene() -> void:
	var main := get_tree().current_scene
	var settings := BRIEF.merged({"free_when_finished": true})
	var controller := Rig.configure(FluidSimulationController.new(), settings)
	main.add_child(controller)
	controller.splat(Vector2.ZERO, 5, Color.RED, Vector2.ZERO)
	await frames(20)
	check(is_instance_valid(main) and not is_instance_valid(controller))


func test_signal_handlers_may_do_anything() -> void:
	var deeds := [
		func(rig: Rig) -> void: rig.queue_free(),
		func(rig: Rig) -> void: rig.brush.free(),
		func(rig: Rig) -> void: rig.remove_child(rig.controller),
		func(rig: Rig) -> void: rig.controller.texture_size = Vector2i(20, 20),
		func(rig: Rig) -> void: rig.controller.splat(Rig.MIDDLE, 5, Color.RED, Vector2.ZERO),
		func(rig: Rig) -> void: rig.add_dot(rig.ink().centroid),
		func(rig: Rig) -> void: rig.controller.clear(),
	]
	var controllers := []
	for event: String in ["woke_up", "fell_asleep", "finished"]:
		for deed: Callable in deeds:
			var rig := Rig.new(self, BRIEF)
			rig.add_dot(Vector2.ZERO)
			rig.controller.connect(event, deed.bind(rig), CONNECT_ONE_SHOT)
			rig.controller.connect(event, func() -> void: _events.append(event), CONNECT_ONE_SHOT)
			controllers.append(rig.controller)
	# Another effect, whose own signal is still to come in this frame, is freed on the spot.
	var killer := Rig.new(self, BRIEF)
	var victim := Rig.new(self, BRIEF)
	killer.add_dot(Vector2.ZERO)
	victim.add_dot(Vector2.ZERO)
	killer.controller.woke_up.connect(func() -> void: victim.free())
	await frames(20)
	check_eq(_events.size(), 3 * deeds.size())
	check(not is_instance_valid(victim))
	for controller: Variant in controllers:
		if is_instance_valid(controller):
			controller.free()


func test_an_effect_restarted_by_its_last_signal_is_not_freed() -> void:
	var rig := _watched(BRIEF.merged({"free_when_finished": true}))
	rig.add_dot(Vector2.ZERO)
	var again := rig.controller.splat.bind(Rig.MIDDLE, 5, Color.RED, Vector2.ZERO)
	rig.controller.finished.connect(again, CONNECT_ONE_SHOT)
	await frames(35)
	check_eq(_events.count("finished"), 2)
	check(not is_instance_valid(rig))


func test_a_resize_keeps_the_ink_and_the_live_textures() -> void:
	var rig := Rig.new(self, SMALL)
	rig.add_dot(Vector2(20, -10), {"input_radius": 0.2, "input_color": Color.GREEN})
	var dye := rig.controller.get_dye_texture()
	var velocity := rig.controller.get_velocity_texture()
	var sprite := Rig.configure(Sprite2D.new(), {"texture": dye, "centered": false})
	add_child(sprite)
	await frames(1)
	var before := rig.ink()
	for size: Vector2i in [Vector2i(96, 72), Vector2i(51, 37)]:
		rig.controller.texture_size = size
		await frames(2)
		check_near(rig.ink().total, before.total, 0.04 * before.total)
		check_near(rig.ink().centroid, before.centroid, 0.5)
		check_eq(dye.get_size(), Vector2(size))
		check_near(velocity.get_size(), 0.5 * size, 1.0)
		if _has_screen():
			var spot := Vector2(84.0 / 128.0, 38.0 / 96.0) * Vector2(size)
			check_near(last_frame().get_pixelv(spot), Color.GREEN, 0.1, "the sprite")
			check_near(last_frame().get_pixel(180, 110), Color.GREEN, 0.1, "the controller")


func test_textures_stamp_in_their_own_colours() -> void:
	if not _has_screen():
		check(Rig.new(self).controller.is_sleeping())
		return
	var rig := Rig.new(self, SMALL)
	var halves := func(uv: Vector2) -> Color: return Color(1, 0.5, 0) if uv.x < 0.5 else Color(0, 0.25, 1)
	var settings := {"brush_shape": FluidBrushNode.SHAPE_TEXTURE, "input_radius": 0.3}
	settings.inject_color_mode = FluidBrushNode.COLOR_BRUSH_TEXTURE
	settings.brush_texture = Rig.texture(Vector2i(16, 16), halves)
	rig.add_dot(Vector2.ZERO, settings)
	var image := await screenshot()
	check_near(image.get_pixel(145, 120), Color(1, 0.5, 0), 0.03)
	check_near(image.get_pixel(175, 120), Color(0, 0.25, 1), 0.03)


func test_the_shader_include_compiles() -> void:
	var shader := Rig.configure(Shader.new(), {"code": preload("test_display.gd").INCLUDING})
	var rig := Rig.new(
		self, SMALL.merged({"material": Rig.configure(ShaderMaterial.new(), {"shader": shader})})
	)
	rig.add_dot(Vector2.ZERO)
	await frames(1)
	check_eq(shader.get_mode(), Shader.MODE_CANVAS_ITEM)


func _watched(settings: Dictionary) -> Rig:
	var rig := Rig.new(self, settings)
	for event: String in ["woke_up", "fell_asleep", "finished"]:
		rig.controller.connect(event, func() -> void: _events.append(event))
	return rig


func _has_screen() -> bool:
	return DisplayServer.get_name() != "headless"
