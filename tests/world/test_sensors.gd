extends "res://world/world_test.gd"
## What sensors read and announce, with each way of running the fluid.
## launch: default
## launch: --headless
## launch: --rendering-method gl_compatibility

const SMALL := {"texture_size": Vector2i(64, 48)}
## A reading is there after this many frames.
const LAG: int = 4


func test_it_reads_the_means_of_the_dye_and_velocity_images() -> void:
	var rig := Rig.new(self, {"idle_velocity_damping": 1.0})
	Rig.configure(rig, {"rotation": PI / 2, "scale": Vector2(2, 2)})
	rig.add_dot(Vector2(4, 2), {"input_radius": 0.25, "input_color": Color(1, 0.5, 0.25)})
	var disc := sensor(rig, Rig.circle(16), {"position": Vector2(12, 0)})
	var body := shaped(Area2D.new(), rig, box(20, 12), {"position": Vector2(-6, 0)})
	var plate := sensor(self, null, {"source_path": body.get_path()})
	await frames(LAG + 1)
	var ink := rig.ink()
	var mean := ink.within(disc.position, 16) / (PI * 16 * 16)
	check_greater(mean, 0.1)
	check_near(disc.get_density(), mean, 0.05 * mean, "the disc")
	mean = ink_in(ink, Rect2(-16, -6, 20, 12)) / 240
	check_near(plate.get_density(), mean, 0.05 * mean, "the area's rectangle")
	check_near(plate.get_color(), Color(1, 0.5, 0.25, mean), 0.05, "the colour")

	rig.controller.splat(body.global_position, 80, Color.WHITE, Vector2(0, 30))
	await frames(LAG + 2)
	var flow := rig.flow()
	var velocity := Vector2.ZERO
	for y: int in range(-5, 6, 2):
		for x: int in range(-15, 4, 2):
			velocity += rig.global_transform.basis_xform(flow.at(Vector2(x, y))) / 60
	check_greater(velocity.y, 5.0)
	check_near(plate.get_velocity(), velocity, 0.1 * velocity.length(), "global pixels per second")


func test_a_reading_is_at_most_three_frames_old() -> void:
	var rig := Rig.new(self, SMALL.merged({"auto_sleep_enabled": false}))
	var feeler := sensor(rig, Rig.circle(4))
	await frames(LAG)
	rig.add_dot(Vector2.ZERO, {"input_radius": 0.3})
	await frames(1)
	var age := 0
	while feeler.get_density() == 0.0 and age < 10:
		await frames(1)
		age += 1
	note("%d frames old" % age)
	check_between(age, 0, 3)


func test_each_crossing_signals_once_even_along_a_wavering_edge() -> void:
	var rig := Rig.new(self, SMALL)
	rig.add_dot(Vector2.ZERO, {"input_radius": 0.3})
	var feeler := sensor(rig, Rig.circle(3), {"position": Vector2(8, 0), "threshold": 50.0})
	await frames(LAG + 1)
	check_eq(signals_of(feeler), [], "under the threshold")
	feeler.threshold = feeler.get_density()
	for frame: int in 10:
		feeler.position.x = 8.0 + (0.25 if frame % 2 else -0.25)
		await frames(1)
	check_eq(signals_of(feeler), [[true, rig.controller]], "wavering")
	for x: float in [26.0, 0.0, 500.0]:
		feeler.position.x = x
		await frames(LAG + 1)
	check_eq(signals_of(feeler).map(func(entry: Array) -> bool: return entry[0]), [true, false, true, false])
	check_eq([feeler.get_density(), feeler.get_color(), feeler.is_in_ink()], [0.0, Color(0, 0, 0, 0), false])


func test_every_way_out_of_the_ink_signals() -> void:
	var ways := {
		"clear": func(rig: Rig, _feeler: Node) -> void: rig.controller.clear(),
		"sleep": func(rig: Rig, _feeler: Node) -> void: rig.controller.dye_evaporation = 400.0,
		"disable": func(_rig: Rig, feeler: Node) -> void: feeler.enabled = false,
		"mask": func(_rig: Rig, feeler: Node) -> void: feeler.collision_mask = 2,
		"leave": func(rig: Rig, _feeler: Node) -> void: rig.remove_child(rig.controller),
		"remove": func(_rig: Rig, feeler: Node) -> void: remove_child(feeler),
		"free": func(rig: Rig, _feeler: Node) -> void: rig.controller.free(),
	}
	var cases := {}
	for way: String in ways:
		var rig := Rig.new(self, {"texture_size": Vector2i(16, 16)})
		rig.position.x = 30 * cases.size()
		rig.add_dot(Vector2.ZERO, {"input_radius": 0.4})
		cases[way] = [rig, sensor(self, Rig.circle(2), {"position": rig.position})]
	await frames(LAG + 1)
	for way: String in ways:
		check(cases[way][1].is_in_ink(), "before " + way)
		ways[way].callv(cases[way])
	await frames(LAG + 1)
	for way: String in ways:
		var fluid: Variant = null if way == "free" else cases[way][0].controller
		check_eq(signals_of(cases[way][1]).slice(1), [[false, fluid]], way)
		check_eq(cases[way][1].get_density(), 0.0, way)
	cases.leave[0].controller.free()
	cases.remove[1].free()


func test_controllers_add_up_and_signal_each_for_itself() -> void:
	var feeler := sensor(self, box(20, 10), {"position": Rig.MIDDLE})
	var rigs := [flooded(SMALL), flooded(SMALL)]
	for index: int in 2:
		rigs[index].position.x += 64 * index - 32
		rigs[index].brush.input_color = [Color.RED, Color.BLUE][index]
	await frames(LAG + 2)
	var density: float = rigs[0].ink().at(Vector2(28, 0)).a
	check_near(feeler.get_density(), density, 0.05 * density, "half of it in each")
	check_near(Color(feeler.get_color(), 1), Color(0.5, 0, 0.5), 0.05)
	check_eq(signals_of(feeler), [[true, rigs[0].controller], [true, rigs[1].controller]])
	feeler.reparent(rigs[0])
	await frames(2)
	check_eq(signals_of(feeler).size(), 2, "reparenting is no crossing")


func test_a_handler_may_free_anything() -> void:
	var rig := flooded(SMALL)
	var first := sensor(self, Rig.circle(4), {"position": Rig.MIDDLE})
	var second := sensor(rig, Rig.circle(4))
	var third := sensor(self, Rig.circle(4), {"position": Rig.MIDDLE})
	var destroy := func(fluid: FluidSimulationController) -> void:
		check_greater(first.get_density(), 0.5)
		check(not fluid.is_sleeping())
		rig.free()
		first.queue_free()
	first.ink_entered.connect(destroy)
	await frames(LAG + 3)
	check(not is_instance_valid(first) and not is_instance_valid(second))
	check_eq(signals_of(third), [], "it never met the freed one")
