extends "res://world/world_test.gd"
## A character that turns around, and a node that is moved while it is off, leave no streak and push nothing.

const WORLD := {"world_space": true, "texture_size": Vector2i(96, 64), "auto_sleep_enabled": false}
const STIRRING := {"force_scale": 85.0, "input_radius": 0.06}


func test_a_character_that_turns_around_leaves_no_streak() -> void:
	var held := {"emit_mode": FluidBrushNode.EMIT_MODE_TARGET_NODE, "emit_target_path": ^"../Body/Hand"}
	for by_target: bool in [false, true]:
		var rig := Rig.new(self, WORLD)
		var body: Node2D = rig.add_named(Node2D.new(), "Body")
		body.add_child(Rig.configure(Node2D.new(), {"name": "Hand", "position": Vector2(14, 0)}))
		rig.add_pen(STIRRING.merged(held if by_target else {"position": Vector2(14, 0)}))
		await frames(2)
		(body if by_target else rig).scale.x = -1
		await frames(2)
		var ink := rig.ink()
		check_eq([ink.width_at(0), rig.flow().peak], [0.0, 0.0], "by a target: %s" % by_target)
		check_near(ink.width_at(-14), ink.width_at(14), 1.0, "a stamp on either side")
		rig.free()


func test_turning_around_on_the_spot_adds_no_ink() -> void:
	var rig := Rig.new(self, WORLD)
	rig.add_pen()
	for _frame: int in 4:
		await frames(1)
		rig.scale.x *= -1
	check_near(rig.ink().peak, 1.0, 0.02)


func test_a_shield_that_changes_sides_pushes_nothing() -> void:
	var rig := Rig.new(self, WORLD)
	obstacle(rig, box(6, 20), {"position": Vector2(10, 0)})
	await frames(2)
	rig.scale.x = -1
	await frames(2)
	check_eq(rig.flow().peak, 0.0)


func test_a_brush_that_was_moved_while_off_starts_at_its_new_place() -> void:
	for interpolated: bool in [false, true]:
		for idle_frames: int in [0, 3]:
			for moves_parent: bool in [false, true]:
				var rig := _rig(interpolated)
				rig.add_pen(STIRRING.merged({"position": Vector2(-14, 0)}))
				await _move_while_off(rig.brush, "emitting", rig if moves_parent else rig.brush, idle_frames)
				var seen := Ink.seen(last_frame().get_region(Rect2i(140, 110, 40, 20)))
				var what := str([interpolated, idle_frames, moves_parent])
				check_eq([seen.width_at(14), seen.width_at(20), seen.width_at(26)], [0.0, 0.0, 0.0], what)
				check_greater(seen.width_at(34), 3.0, what)
				check_eq(rig.flow().peak, 0.0, what)
				rig.free()


func test_an_obstacle_that_was_moved_while_off_neither_pushes_nor_wipes() -> void:
	for interpolated: bool in [false, true]:
		for idle_frames: int in [0, 3]:
			var rig := _rig(interpolated)
			rig.add_dot(Vector2.ZERO, FLAT)
			var wall := obstacle(rig, box(10, 20), {"position": Vector2(-14, 0)})
			await _move_while_off(wall, "enabled", wall, idle_frames)
			check_eq(rig.flow().peak, 0.0, str([interpolated, idle_frames]))
			check_solids(rig, [Vector2(14, 0)], [Vector2(-5, 0), Vector2(5, 0)], str([interpolated, idle_frames]))
			rig.free()


func test_a_force_that_was_moved_while_off_acts_only_at_its_new_place() -> void:
	var peaks := []
	for start: float in [-14.0, 14.0]:
		var rig := _rig(true)
		var blast := {"force_mode": FluidEffectNode.FORCE_DIRECTION, "position": Vector2(start, 0), "strength": 0.0}
		rig.add_effect(Rig.circle(6), blast)
		await frames(6)
		rig.effect.enabled = false
		await get_tree().physics_frame
		Rig.configure(rig.effect, {"position": Vector2(14, 0), "strength": 4.0, "enabled": true})
		await frames(2)
		peaks.append(rig.flow().at(Vector2(14, 0)).y)
		rig.free()
	check_less(peaks[1], -2.0, "a force that stood there")
	check_near(peaks[0], peaks[1], 0.1)


## With interpolation, a tick lasts three frames.
func _rig(interpolated: bool) -> Rig:
	get_tree().physics_interpolation = interpolated
	Engine.physics_ticks_per_second = 20
	return Rig.new(self, WORLD)


## Turns a node's [param property] off, and on again after [param moved] has gone 28 px to the right.
func _move_while_off(node: Node, property: String, moved: Node2D, idle_frames: int) -> void:
	await frames(4)
	node.set(property, false)
	await frames(idle_frames)
	if idle_frames > 0 or get_tree().physics_interpolation:
		await get_tree().physics_frame
	moved.position.x += 28
	node.set(property, true)
	await frames(5)
