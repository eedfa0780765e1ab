extends "res://world/world_test.gd"
## Under a mirrored, unevenly scaled or far-away parent, the motion is the same, mirrored or scaled with it.

const SMALL := {"texture_size": Vector2i(64, 64), "auto_sleep_enabled": false, "edge_fade": 0.0}
const WORLD := {"world_space": true}
const MIRROR := Transform2D(Vector2.LEFT, Vector2.DOWN, Rig.MIDDLE)
## 8 km, at 100 pixels a metre.
const FAR := Vector2(800000, -800000)


func test_an_effect_is_the_same_in_its_own_space_under_any_parent() -> void:
	var parents: Array[Transform2D] = [
		Transform2D(0.0, Rig.MIDDLE),
		MIRROR,
		Transform2D(0.7, Vector2(3, -0.5), 0.0, Rig.MIDDLE),
		Transform2D(0.7, FAR),
	]
	var rigs: Array[Rig] = []
	for parent: Transform2D in parents:
		rigs.append(_busy_rig({}, parent))
	await _play(rigs)
	for index: int in range(1, rigs.size()):
		check_less(rigs[index].ink().difference(rigs[0].ink()), 0.03, str(parents[index]))


func test_ink_that_stays_in_the_world_is_mirrored_and_moved_with_its_parent() -> void:
	var rigs: Array[Rig] = []
	for parent: Transform2D in [Transform2D(0.0, Rig.MIDDLE), MIRROR, Transform2D(0.0, FAR)]:
		rigs.append(_busy_rig(WORLD, parent))
	await _play(rigs)
	check_less(rigs[2].ink().difference(rigs[0].ink()), 0.05, "far away")
	var mirrored := rigs[1].controller.get_dye_image()
	mirrored.flip_x()
	check_less(Ink.new(mirrored, rigs[0].ink().area).difference(rigs[0].ink()), 0.05, "mirrored")


func test_nodes_that_ride_with_a_far_parent_stir_nothing() -> void:
	var rig := Rig.new(self, SMALL)
	rig.add_brush({"position": Vector2(10.3, 7.7)})
	obstacle(rig, box(8, 8), {"position": Vector2(-12.3, 4.1)})
	for frame: int in 8:
		rig.transform = Transform2D(0.1 * frame, FAR + Vector2(1.37, 0.61) * frame)
		await frames(1)
	check_near(rig.ink().centroid, Vector2(10.3, 7.7), 0.05)
	check_less(rig.flow().peak, 0.01)


func test_a_mirrored_spray_keeps_its_side_while_the_brush_turns() -> void:
	var rig := Rig.new(self, SMALL.merged(WORLD))
	rig.transform = MIRROR
	var spray := {"spray_direction_mode": FluidBrushNode.SPRAY_FIXED, "spray_force": 0.1, "rotation": 2.5}
	rig.add_pen(spray.merged({"spray_profile": FluidBrushNode.PROFILE_PARALLEL}))
	await frames(4)
	check_less(rig.flow().heading.x, -1.0)


func test_a_vortex_follows_a_stretched_outline() -> void:
	var rig := Rig.new(self, SMALL.merged(WORLD))
	rig.scale = Vector2(3, 1)
	rig.add_effect(Rig.circle(10), {"vortex_strength": 2.0, "pure_vortex": true})
	await frames(3)
	var flow := Flow.new(rig.controller)
	check_less(flow.upright, 0.22, "the share of the energy that goes across the long axis")


func test_a_splat_is_round_on_screen() -> void:
	var rig := Rig.new(self, SMALL)
	rig.transform = Transform2D(0.5, Vector2(2, -1), 0.0, Rig.MIDDLE)
	rig.controller.splat(Rig.MIDDLE, 20, Color.WHITE, Vector2.ZERO)
	var seen := Ink.seen((await screenshot()).get_region(Rect2i(120, 80, 80, 80)))
	check_near(seen.spread.x / seen.spread.y, 1.0, 0.03)
	check_near(seen.slant, 0.0, 0.03)


func test_a_squashed_obstacle_is_thickened_only_where_it_is_thin() -> void:
	var line := Rig.configure(SegmentShape2D.new(), {"a": Vector2(0, -16), "b": Vector2(0, 16)})
	var cases := [
		[Rig.circle(16), Vector2(1, 0.02), [Vector2(0, 0.5), Vector2(0, -0.5)], [Vector2(0, 5)]],
		[Rig.circle(16), Vector2(0.02, 1), [Vector2(0.5, 0), Vector2(-0.5, 0)], [Vector2(0.5, 17)]],
		[line, Vector2(8, 1), [Vector2.ZERO], [Vector2(5, 0)]],
	]
	for case: Array in cases:
		var rig := flooded(SMALL)
		var parent: Node2D = rig.add_named(Node2D.new(), "Parent", {"scale": case[1]})
		obstacle(parent, case[0])
		await frames(2)
		check_solids(rig, case[2], case[3], str(case[1]))
		rig.free()
	# The box around a diagonal line does not hide its width.
	var diagonal := flooded(SMALL)
	Rig.configure(line, {"a": Vector2(-3, -24), "b": Vector2(3, 24)})
	obstacle(diagonal, line, {"scale": Vector2(8, 1)})
	await frames(2)
	check_solids(diagonal, [Vector2.ZERO], [Vector2(5, -5)], "a diagonal")


func test_a_sensor_reads_global_velocity_and_its_body_is_dragged_along() -> void:
	for parent: Transform2D in [MIRROR, Transform2D(0.7, Vector2(2, -1), 0.0, FAR)]:
		var rig := flooded(SMALL.merged({"wind": Vector2(20, -10)}))
		rig.transform = parent
		var body := Rig.configure(RigidBody2D.new(), {"position": parent.origin, "gravity_scale": 0.0})
		add_child(body)
		var drag := {"drag_body_path": body.get_path(), "drag_strength": 30.0, "position": Vector2(5, 3)}
		var probe := sensor(rig, box(8, 8), drag)
		await frames(16)
		check_near(probe.get_density(), 1.0, 0.05, str(parent))
		check_near(probe.get_velocity(), Vector2(20, -10), 1.0, str(parent))
		check_near(body.linear_velocity, Vector2(20, -10), 1.5, str(parent))
		rig.free()


func test_a_captured_node_is_stamped_where_it_is_drawn() -> void:
	var stretched := Transform2D(0.0, Vector2(2, -1), 0.0, Rig.MIDDLE)
	for parent: Transform2D in [MIRROR, stretched, Transform2D(0.4, FAR)]:
		var rig := Rig.new(self, SMALL)
		rig.transform = parent
		var corners := PackedVector2Array([Vector2.ZERO, Vector2(18, 0), Vector2(0, 12)])
		rig.add_named(Polygon2D.new(), "Sail", {"polygon": corners, "position": Vector2(4, -10)})
		var capture := {
			"brush_shape": 4, "emit_mode": 2, "brush_texture_size_mode": 1, "emit_target_path": ^"../Sail"
		}
		rig.add_pen(capture)
		await frames(2)
		check_near(rig.ink().centroid, Vector2(10, -6), 0.6, str(parent))
		check_near(rig.ink().total, 108.0, 15.0, str(parent))
		rig.free()


## A brush, a wind, a vortex and an obstacle, none of them on an axis of symmetry.
func _busy_rig(settings: Dictionary, parent: Transform2D) -> Rig:
	var layer := 1 << get_child_count()
	var rig := Rig.new(self, SMALL.merged(settings).merged({"collision_mask": layer, "curl_strength": 0.0}))
	rig.transform = parent
	var straight := {"force_scale": 20.0, "spread_force_to_advection_scale": 0.0, "input_radius": 0.12}
	rig.add_pen(straight.merged({"position": Vector2(-12, 4)}))
	rig.add_effect(Rig.circle(24), {"vortex_strength": 2.0, "pure_vortex": true, "position": Vector2(3, 2)})
	rig.add_effect(box(40, 30), {"force_mode": FluidEffectNode.FORCE_DIRECTION, "rotation": 1.0})
	obstacle(rig, box(7, 11), {"position": Vector2(14.5, -10.5), "collision_layer": layer})
	return rig


func _play(rigs: Array[Rig]) -> void:
	for _frame: int in 16:
		await frames(1)
		for rig: Rig in rigs:
			rig.brush.position += Vector2(1, 0.5)
