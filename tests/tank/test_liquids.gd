extends FluidTest
## Liquids are poured, filled and drained, keep time, and are saved, in 2D and in 3D.
## launch: default
## launch: --rendering-method gl_compatibility
## validation: off
## timeout: 200

const SAVED := "res://compatibility/saved/0.2/liquid_%dd.state"


func test_a_pool_is_filled_once_sleeps_and_then_costs_nothing() -> void:
	for axes: int in Tank.all_axes():
		var tank := Tank.new(self, axes)
		await frames(2)
		check_eq([tank.liquid.is_sleeping(), FluidProfiler.get_dispatch_count()], [true, 0], "while empty")
		tank.fill(Rect2(0, 0, 24, 4))
		check_eq(tank.area(), 96.0)
		tank.fill(Rect2(0, 0, 24, 6))
		await frames(72)
		check_eq([tank.area(), tank.liquid.get_particle_count()], [144.0, tank.points().size()])
		check_eq([tank.liquid.is_sleeping(), FluidProfiler.get_dispatch_count()], [true, 0], "at rest")
		check_near(tank.middle(), Vector2(12, 3), 0.06)
		tank.liquid.clear()
		check_eq([tank.area(), tank.liquid.get_particle_count()], [0.0, 0])
		tank.free()


func test_an_emitter_pours_its_opening_times_its_speed_at_any_frame_rate() -> void:
	for axes: int in Tank.all_axes():
		for fps: int in [24, 120]:
			set_fps(fps)
			var tank := Tank.new(self, axes)
			var tap := tank.add_emitter(
				Vector2(6, 13), 1.5, {"velocity": tank.way(Vector2(30, 0)), "duration": 0.2}
			)
			var ends := []
			tap.finished.connect(ends.append.bind(true))
			await frames(fps / 4)
			check_near(tank.area(), 6.0 * (3.0 if axes == 2 else PI * 2.25 / Tank.DEPTH), 0.4)
			check_eq([tap.emitting, ends], [false, [true]])
			tank.free()


func test_emitters_fill_once_drain_and_keep_to_their_layers() -> void:
	for axes: int in Tank.all_axes():
		var tank := Tank.new(self, axes)
		tank.add_emitter(Vector2(20, 8), 2.0, {"collision_mask": 2})
		var filler := tank.add_emitter(Vector2(8, 8), 2.0, {"mode": FluidLiquidEmitter2D.MODE_FILL})
		var once := PI * 4.0 if axes == 2 else PI * 32.0 / 3.0 / Tank.DEPTH
		await frames(20)
		check_near(tank.area(), once, 0.7)
		filler.restart()
		await frames(2)
		check_near(tank.area(), 2.0 * once, 1.4)
		tank.add_emitter(Vector2(12, 8), 16.0, {"mode": FluidLiquidEmitter2D.MODE_DRAIN})
		await frames(6)
		check_eq([tank.area(), tank.liquid.is_sleeping()], [0.0, true])
		tank.free()


func test_pouring_stops_at_max_particles_with_one_warning() -> void:
	expect_message("holds its 60 particles", Tank.all_axes().size())
	for axes: int in Tank.all_axes():
		var tank := Tank.new(self, axes, {"max_particles": 60})
		tank.add_emitter(Vector2(12, 13), 2.0)
		await frames(30)
		check_eq(tank.points().size(), 60)
		tank.free()


func test_it_falls_by_its_clock() -> void:
	for axes: int in Tank.all_axes():
		# Each has the settings, and the seconds that pass for it in 0.4 s at half speed.
		var cases := {
			{}: 0.2,
			{"ignore_time_scale": true}: 0.4,
			{"max_fps": 20}: 0.2,
			{"simulation_active": false}: 0.0,
			{"process_mode": PROCESS_MODE_DISABLED}: 0.0,
			{"simulation_active": false, "preprocess": 0.25}: 0.25,
			{"off_screen_mode": FluidLiquid2D.OFF_SCREEN_PAUSE}: 0.0,
		}
		var tanks := {}
		for settings: Dictionary in cases:
			var tank := Tank.new(self, axes, settings)
			tank.canvas_transform = Transform2D(0.0, Vector2(900, 0))
			if "off_screen_mode" in settings:
				tank.add_child(Rig.configure(Camera3D.new(), {"position": Vector3(0, 0, -9)}))
			tank.fill(Rect2(10, 11, 4, 3))
			tanks[tank] = settings
		Engine.time_scale = 0.5
		await frames(24)
		Engine.time_scale = 1.0
		for tank: Tank in tanks:
			check_near(
				sqrt(maxf(12.5 - tank.middle().y, 0.0) / 61.25), cases[tanks[tank]], 0.035, str(tanks[tank])
			)
			tank.free()


func test_max_fps_leaves_frames_out() -> void:
	var tank := Tank.new(self, 2, {"max_fps": 20})
	tank.add_emitter(Vector2(12, 13), 1.0)
	await frames(3)
	var worked := 0
	for _frame: int in 12:
		await frames(1)
		worked += signi(FluidProfiler.get_dispatch_count())
	check_eq(worked, 4)


func test_a_state_of_another_run_goes_on_as_the_liquid_does() -> void:
	for axes: int in Tank.all_axes():
		var tank := Tank.new(self, axes, {"simulation_active": false})
		tank.fill(Rect2(0, 0, 5, 8))
		tank.liquid.advance(0.25)
		tank.liquid.advance(0.25)
		var state: FluidState = Rig.configure(
			FluidState.new(), {"data": FileAccess.get_file_as_bytes(SAVED % axes)}
		)
		var copy := Tank.new(self, axes, {"simulation_active": false})
		copy.add_emitter(Vector2(18, 12), 2.0, {"mode": FluidLiquidEmitter2D.MODE_FILL})
		check_eq(copy.liquid.set_state(state), OK)
		copy.liquid.advance(0.25)
		check_eq(copy.area(), 40.0, "the emitter has filled before")
		check_near(copy.middle(), tank.middle(), 0.4)
		copy.liquid.cell_size *= 0.5
		await frames(1)
		check_eq(copy.area(), 40.0 * 2 ** axes, "finer cells split the particles")
		check_near(copy.middle(), tank.middle(), 0.4)


func test_a_damaged_or_foreign_state_changes_nothing() -> void:
	expect_message("set_state()'s state", 2)
	var tank := Tank.new(self, 2)
	tank.fill(Rect2(0, 0, 4, 4))
	var state: FluidState = tank.liquid.get_state()
	state.data = state.data.slice(0, -9)
	check_eq(tank.liquid.set_state(state), ERR_FILE_CORRUPT)
	state.data = FileAccess.get_file_as_bytes(SAVED % 3)
	check_eq(tank.liquid.set_state(state), ERR_INVALID_DATA)
	check_eq(tank.area(), 16.0)


func test_billions_of_cells_are_refused_and_lose_nothing() -> void:
	expect_message("A liquid has up to 2097152", Tank.all_axes().size())
	expect_message("fill()'s region", Tank.all_axes().size())
	for axes: int in Tank.all_axes():
		var tank := Tank.new(self, axes)
		tank.fill(Rect2(0, 0, 4, 4))
		tank.fill(Rect2(NAN, 0, 4, 4))
		await frames(1)
		tank.liquid.cell_size *= 0.0002
		await frames(3)
		tank.liquid.cell_size = tank.cell
		await frames(1)
		check_eq(tank.area(), 16.0)
		tank.free()


func test_an_open_box_loses_it_and_a_mirrored_one_lets_it_fall_down() -> void:
	for axes: int in Tank.all_axes():
		var open := Tank.new(self, axes, {"boundary_mode": FluidLiquid2D.BOUNDARY_OPEN})
		var mirrored := Tank.new(self, axes)
		mirrored.liquid.scale.y = -1.0
		for tank: Tank in [open, mirrored]:
			tank.fill(Rect2(10, 4, 4, 4))
			tank.liquid.advance(0.5)
		check_eq([open.area(), mirrored.area(Rect2(0, 0, 24, 4))], [0.0, 16.0])


func test_a_thin_stream_falls_straight() -> void:
	for axes: int in Tank.all_axes():
		var tank := Tank.new(self, axes, {"boundary_mode": FluidLiquid2D.BOUNDARY_OPEN})
		tank.add_emitter(Vector2(12, 14), 1.2)
		tank.liquid.advance(1.5)
		check_near(tank.middle().x, 12.0, 0.3)


func test_it_falls_from_a_ceiling() -> void:
	for axes: int in Tank.all_axes():
		var tank := Tank.new(self, axes)
		tank.fill(Rect2(0, 11, 24, 5))
		tank.liquid.advance(0.7)
		check_less(tank.middle().y, 5.0)


func test_honey_creeps_where_water_runs() -> void:
	for axes: int in Tank.all_axes():
		var reaches := []
		for kind: String in ["water", "honey"]:
			var tank := Tank.new(self, axes)
			load("res://addons/fluid_fx/presets/liquids/%s.tres" % kind).apply_to(tank.liquid)
			tank.fill(Rect2(0, 0, 4, 6))
			tank.liquid.advance(0.5)
			reaches.append(tank.middle().x)
			tank.free()
		check_less(reaches[1], 0.6 * reaches[0])


func test_surface_tension_rounds_a_weightless_bar() -> void:
	var tank := Tank.new(self, 2, {"gravity": Vector2.ZERO, "surface_tension": 1.0, "viscosity": 0.3})
	tank.fill(Rect2(5, 6, 14, 4))
	tank.liquid.advance(2.0)
	var radius := sqrt(56.0 / PI)
	var is_within := func(point: Vector2) -> bool: return point.distance_to(Vector2(12, 8)) < 1.15 * radius
	check_greater(tank.points().filter(is_within).size() / 224.0, 0.95)


func test_presets_apply_whole_and_are_read_back() -> void:
	for file: String in DirAccess.get_files_at("res://addons/fluid_fx/presets/liquids"):
		var preset: FluidLiquidPreset = load("res://addons/fluid_fx/presets/liquids/" + file)
		for liquid: Node in [FluidLiquid2D.new(), FluidLiquid3D.new()]:
			liquid.color_mixing = 9.0
			preset.apply_to(liquid)
			var part := "liquid_2d_settings" if liquid is Node2D else "liquid_3d_settings"
			check_eq(FluidLiquidPreset.from_liquid(liquid).get(part), preset.get(part), file)
			liquid.free()
