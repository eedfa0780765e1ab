extends "res://world/world_test.gd"
## A sensor carries a rigid body along with the flow.


func test_bodies_of_any_mass_approach_the_flow_and_never_pass_it() -> void:
	var rig := flooded({"texture_size": Vector2i(64, 48), "boundary_mode": 2, "max_velocity": 0.5})
	var wind := {
		"force_mode": FluidEffectNode.FORCE_DIRECTION, "direction_vector": Vector2.RIGHT, "strength": 10.0
	}
	rig.add_effect(Rig.circle(2000), wind)
	await frames(6)
	var speed := rig.flow().at(Vector2.ZERO).x
	check_greater(speed, 20.0, "the wind")
	var light := _body(rig, 0.001, [4.0])
	var heavy := _body(rig, 1e5, [4.0])
	var gripped := _body(rig, 1.0, [10000.0, 10000.0, 10000.0])
	var loose := _body(rig, 1.0, [0.0])
	for _frame: int in 18:
		await frames(1)
		check_between(gripped.linear_velocity.x, 0.0, 1.05 * speed, "three strong sensors")
	check_near(gripped.linear_velocity, Vector2(speed, 0), 0.05 * speed)
	check_near(light.linear_velocity.x, speed * (1.0 - exp(-4.0 * 14 / 60)), 0.12 * speed, "the light one")
	check_near(heavy.linear_velocity, light.linear_velocity, 0.5, "the heavy one")
	check_eq(loose.linear_velocity, Vector2.ZERO, "without strength")


func test_clear_fluid_only_drags_when_asked_to() -> void:
	var rig := Rig.new(self, {"texture_size": Vector2i(64, 48), "auto_sleep_enabled": false})
	var bodies := [_body(rig, 1.0, [60.0]), _body(rig, 1.0, [60.0]), _body(rig, 1.0, [60.0])]
	bodies[2].position.y = 200
	for index: int in 3:
		bodies[index].linear_velocity.x = 20
		bodies[index].get_child(1).drag_only_in_ink = index == 0
	await frames(12)
	check_near(bodies[0].linear_velocity.x, 20.0, 0.01, "only in ink")
	check_near(bodies[1].linear_velocity.x, 0.0, 0.5, "in still fluid")
	check_near(bodies[2].linear_velocity.x, 20.0, 0.01, "beyond the area")


func _body(parent: Node, mass: float, strengths: Array) -> RigidBody2D:
	var settings := {"mass": mass, "gravity_scale": 0.0, "collision_mask": 0, "linear_damp_mode": 1}
	var body := shaped(RigidBody2D.new(), parent, Rig.circle(3), settings)
	for strength: float in strengths:
		sensor(body, null, {"source_path": ^"..", "drag_body_path": ^"..", "drag_strength": strength})
	return body
