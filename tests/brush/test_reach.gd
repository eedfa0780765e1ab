extends "res://world/world_test.gd"
## Brushes and effects act on the areas of other scenes, and on the controller that is their parent.

const LAYERS := {"reach": FluidBrushNode.REACH_LAYERS}


func test_a_brush_of_another_scene_wakes_and_paints_what_it_overlaps() -> void:
	var met := [Rig.new(self), Rig.new(self, {"world_space": true}), Rig.new(self, {"auto_fit_to_window": true})]
	met[0].transform = Transform2D(1.0, Vector2(-2, 2), 0.0, Rig.MIDDLE)
	var layer := CanvasLayer.new()
	add_child(layer)
	var missed := [Rig.new(self, {"collision_layer": 2}), Rig.new(layer), Rig.new(self)]
	missed[2].position.x += 300
	await frames(3)
	var pen := _pen(self, LAYERS.merged({"position": Rig.MIDDLE + Vector2(20, 10)}))
	await frames(2)
	for rig: Rig in met:
		check_near(rig.controller.to_global(rig.ink().centroid), pen.position, 1.0)
		check_near(rig.ink().spread.x * rig.global_scale.abs().x, met[1].ink().spread.x, 0.3, "its size")
	for rig: Rig in missed:
		check(rig.controller.is_sleeping())


func test_a_fast_brush_leaves_no_gap_and_one_that_returns_no_streak() -> void:
	var rig := Rig.new(self)
	var pen := _pen(self, LAYERS.merged({"position": Rig.MIDDLE + Vector2(-200, 0), "dye_evaporation": 6.0}))
	await frames(3)
	pen.position.x += 400
	await frames(1)
	check_greater(minf(rig.ink().width_at(-50), rig.ink().width_at(50)), 4.0, "right across")
	pen.position.y += 300
	await frames(40)
	check(rig.controller.is_sleeping())
	pen.position.x -= 200
	await frames(1)
	pen.position.y -= 270
	await frames(1)
	check_near(rig.ink().centroid.x, 0.0, 1.0, "it came from below")


func test_one_that_only_pushes_wakes_nothing_and_holds_up_no_end() -> void:
	var rig := Rig.new(self, {"free_when_finished": true})
	_pen(self, LAYERS.merged({"position": Rig.MIDDLE, "emit_dye": false}))
	await frames(3)
	check(rig.controller.is_sleeping())
	rig.add_dot(Vector2.ZERO, {"dye_evaporation": 20.0})
	await frames(30)
	check(not is_instance_valid(rig))


func test_its_duration_and_its_stamps_reach_every_area_once() -> void:
	var rigs := [Rig.new(self), Rig.new(self)]
	var timed := _pen(self, LAYERS.merged({"position": Rig.MIDDLE + Vector2(0, 30), "duration": 0.1}))
	var stamp := _pen(self, LAYERS.merged({"position": Rig.MIDDLE, "emit_trigger": 2, "inject_blend": 1.0}))
	stamp.emit_once()
	await frames(5)
	check(timed.emitting)
	await frames(1)
	check(not timed.emitting)
	for rig: Rig in rigs:
		check_near(rig.ink().at(Vector2.ZERO).a, 1.0, 0.1)


func test_a_force_of_another_scene_pushes_as_a_sibling_does() -> void:
	var moves := []
	for roams: bool in [false, true]:
		var rig := Rig.new(self)
		rig.transform = Transform2D(0.5, Vector2(-1, 1), 0.0, Rig.MIDDLE)
		rig.add_dot(Vector2(10, 0))
		rig.add_effect(Rig.circle(40), {"force_mode": 1, "vortex_strength": 0.5, "reach": int(roams)})
		if roams:
			rig.effect.reparent(self)
		await frames(20)
		moves.append(rig.ink().centroid)
		rig.free()
	check_greater(moves[0].distance_to(Vector2(10, 0)), 3.0)
	check_near(moves[1], moves[0], 0.1)


func test_reach_can_change_while_it_paints() -> void:
	var rig := Rig.new(self)
	var other := Rig.new(self)
	rig.add_pen()
	await frames(3)
	check(other.controller.is_sleeping())
	rig.brush.reach = FluidBrushNode.REACH_LAYERS
	await frames(2)
	check_greater(other.ink().total, 10.0)


func test_a_child_acts_on_its_parent_alone() -> void:
	for count: int in [1, 2, 4]:
		var level := Rig.new(self)
		var others := range(count - 1).map(func(_index: int) -> Node: return level.controller.duplicate())
		others.map(level.add_child)
		level.controller.transform = Transform2D(1.0, Vector2(5, 5))
		_pen(level.controller, {"position": Vector2(20, 0)})
		await frames(3)
		check_near(level.ink().centroid, Vector2(20, 0), 0.5, "among %d" % count)
		check(others.all(func(other: Node) -> bool: return other.is_sleeping()))
		level.free()


func test_a_child_holds_up_the_end_of_no_other_controller() -> void:
	var level := Rig.new(self)
	var copies := [level.controller.duplicate(), level.controller.duplicate()]
	copies.map(level.add_child)
	_pen(copies[0], {})
	_pen(level.controller, {"duration": 0.05, "dye_evaporation": 20.0})
	var heard := []
	level.controller.finished.connect(heard.append.bind(true))
	await frames(30)
	check_eq(heard, [true])


func test_a_sibling_comes_before_a_parent_even_if_it_is_added_later() -> void:
	var outer := Rig.new(self)
	var inner := outer.controller.duplicate()
	_pen(outer.controller, {})
	outer.controller.add_child(inner)
	await frames(1)
	outer.controller.clear()
	await frames(3)
	check_eq([outer.ink().total > 0.0, Ink.of(inner).total > 0.0], [false, true])


func _pen(parent: Node, settings: Dictionary) -> FluidBrushNode:
	var pen := Rig.INERT.merged({"emit_mode": 1, "radius_pixels": 8.0}).merged(settings, true)
	return shaped(FluidBrushNode.new(), parent, null, pen)
