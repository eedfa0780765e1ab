extends "res://world/world_test.gd"
## What obstacles do to the fluid, and which controllers they reach.

const SMALL := {"texture_size": Vector2i(64, 48)}
const AWAKE := {"auto_sleep_enabled": false}


func test_a_jet_at_the_speed_limit_does_not_pass_a_thin_wall_in_five_seconds() -> void:
	var rig := Rig.new(self, {"texture_size": Vector2i(96, 48), "dye_hard_clear_threshold": 0.0})
	var jet := {
		"spray_direction_mode": 1, "spray_force": 5.0, "spray_force_limit": 50.0, "dye_diffusion": 1.0
	}
	rig.add_pen(jet.merged({"position": Vector2(-16, 0), "spray_spread_degrees": 5.0, "input_radius": 0.15}))
	obstacle(self, box(4, 200), {"position": Rig.MIDDLE})
	set_fps(46)
	await frames(230)
	var ink := rig.ink()
	check_greater(rig.flow().peak, 0.9 * rig.controller.max_velocity * 48, "the jet's speed")
	check_greater(ink.total, 100.0, "ink")
	note("%.4f%% is on the far side" % (100.0 * ink_in(ink, Rect2(0, -24, 48, 48)) / ink.total))
	check_less(ink_in(ink, Rect2(0, -24, 48, 48)), 0.005 * ink.total, "ink on the far side")


func test_a_moving_obstacle_pushes_the_fluid_ahead_of_it() -> void:
	var rig := Rig.new(self)
	rig.add_dot(Vector2(-6, 0))
	var plate := obstacle(rig, box(6, 40), {"position": Vector2(-24, 0)})
	for _frame: int in 20:
		plate.position.x += 1.0
		await frames(1)
	check_near(rig.flow().at(Vector2(2, 0)), Vector2(60, 0), 15.0, "the flow at its face")
	check_greater(rig.ink().centroid.x, 2.0, "the ink")


func test_a_turning_obstacle_stirs() -> void:
	var rig := Rig.new(self, AWAKE)
	var paddle := obstacle(rig, box(60, 6), {"rotation": -0.3})
	for _frame: int in 10:
		paddle.rotation += 0.03
		await frames(1)
	check_near(rig.flow().at(Vector2(18, 5)).y, 1.8 * 18, 12.0, "ahead of the right blade")
	check_near(rig.flow().at(Vector2(-18, -6)).y, -1.8 * 18, 12.0, "ahead of the left blade")


func test_a_still_wall_pushes_the_fluid_of_a_controller_that_moves_unless_that_is_the_worlds() -> void:
	var own := Rig.new(self, AWAKE)
	var worlds := Rig.new(self, AWAKE.merged({"world_space": true}))
	obstacle(self, box(6, 40), {"position": Rig.MIDDLE + Vector2(10, 0)})
	for _frame: int in 10:
		own.position.x += 1.0
		worlds.position.x += 1.0
		await frames(1)
	check_near(own.flow().at(Vector2(-6, 0)), Vector2(-60, 0), 15.0, "in its own space")
	check_eq(worlds.flow().peak, 0.0, "in the world's")


func test_appearing_jumping_turning_around_and_waking_push_nothing() -> void:
	var rig := Rig.new(self, SMALL)
	var wall := obstacle(rig, box(8, 20), {"position": Vector2(-20, 0)})
	await frames(2)
	var steps := {
		"waking": func() -> void: rig.add_pen({"position": Vector2(0, 18)}),
		"appearing": func() -> void: obstacle(rig, Rig.circle(4), {"position": Vector2(0, -16)}),
		"a long jump": func() -> void: wall.position.x = 20,
		"turning around": func() -> void: wall.scale.x = -1,
		"refresh()":
		func() -> void:
## What obstacles do to the fluid, and which controllers they reach.

			wall.position.x = 14
			wall.refresh(),
	}
	wall.position.x = -16
	for step: String in steps:
		steps[step].call()
		await frames(2)
		check_eq(rig.flow().peak, 0.0, step)


func test_under_interpolation_it_moves_smoothly_and_a_reset_pushes_nothing() -> void:
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 20
	var rig := Rig.new(self, SMALL.merged(AWAKE))
	var plate := obstacle(rig, box(6, 24), {"position": Vector2(-4, 0)})
	await frames(4)
	plate.position.x = -16
	plate.reset_physics_interpolation()
	await frames(4)
	check_eq(rig.flow().peak, 0.0, "after the reset")
	var advance := func() -> void: plate.position.x += 2.0
	get_tree().physics_frame.connect(advance)
	await frames(6)
	for _frame: int in 3:
		await frames(1)
		check_near(rig.flow().at(plate.position + Vector2(4, 0)).x, 40.0, 12.0, "between ticks")
	get_tree().physics_frame.disconnect(advance)


func test_layers_and_canvases_decide_who_meets() -> void:
	var layer := CanvasLayer.new()
	add_child(layer)
	var wall := obstacle(self, box(10, 10), {"position": Rig.MIDDLE, "collision_layer": 0b110})
	obstacle(layer, box(10, 10), {"position": Rig.MIDDLE + Vector2(20, 0)})
	var feeler := sensor(
		self, box(10, 10), {"position": Rig.MIDDLE + Vector2(-20, 0), "collision_mask": 1 << 31 | 2}
	)
	var plain := flooded(SMALL)
	var masked := flooded(SMALL.merged({"collision_mask": 0b101, "collision_layer": 1 << 31}))
	var above := flooded(SMALL.merged({"collision_mask": 0xFFFFFFFF, "collision_layer": 2}), layer)
	await frames(5)
	check_solids(plain, [], [Vector2.ZERO, Vector2(20, 0)], "another mask")
	check_solids(masked, [Vector2.ZERO], [Vector2(20, 0)], "a shared layer")
	check_solids(above, [Vector2(20, 0)], [Vector2.ZERO], "another canvas")
	check_eq(feeler.get_controllers(), [masked.controller])
	wall.reparent(layer)
	await frames(1)
	check_solids(above, [Vector2.ZERO], [], "moved to that canvas")


func test_poison_follows_a_dungeons_corridors_and_hurts_who_is_in_them() -> void:
	var rows := ["########", "#.....##", "#####.##", "#...#.##", "#####.##", "##### ##"]
	var level := tile_map()
	for y: int in rows.size():
		for x: int in rows[y].length():
			level.set_cell(Vector2i(x, y), 0, BLOCK if rows[y][x] == "#" else FLOOR)
	obstacle(level, null, {"source_path": ^".."})
	add_child(level)
	var around_the_bend := sensor(level, Rig.circle(6), {"position": level.map_to_local(Vector2i(5, 3))})
	var walled_in := sensor(level, Rig.circle(6), {"position": level.map_to_local(Vector2i(2, 3))})
	await frames(2)
	var spell := Rig.new(self)
	spell.position = Vector2(64, 48)
	spell.add_pen({"position": Vector2(-38, -24), "spray_outflow_strength": 1.0, "spray_force_limit": 2.0})
	set_fps(46)
	for _frame: int in 240:
		await frames(1)
		if around_the_bend.is_in_ink():
			break
	save_frame(last_frame(), "world/corridor")
	check_eq(signals_of(around_the_bend), [[true, spell.controller]], "around the bend")
	check_eq(walled_in.get_density(), 0.0, "behind the wall")
