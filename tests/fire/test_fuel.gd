extends "res://world/world_test.gd"
## Fuel lies cold until it is lit, burns along itself, swells, and stops at walls.
## launch: default
## launch: --rendering-method gl_compatibility

const STRIP := {"texture_size": Vector2i(128, 32), "buoyancy": 0.0, "burn_expansion": 0.0, "queryable": true}


func test_fuel_stays_cold_for_ten_seconds_and_then_burns_from_end_to_end() -> void:
	var rig := await _trail()
	rig.controller.advance(10.0)
	await frames(4)
	check_eq([rig.ink().total, rig.controller.get_temperature_at(Rig.MIDDLE)], [0.0, 0.0], "cold")
	check(not rig.controller.is_sleeping(), "fuel keeps it awake")
	_light(rig)
	await frames(10)
	check_eq(rig.ink().at(Vector2(45, 0)).a, 0.0, "the far end, at first")
	await frames(50)
	for x: int in [-45, 0, 45]:
		check_greater(rig.ink().at(Vector2(x, 0)).a, 0.2, "smoke at %d" % x)
	check_greater(rig.controller.get_temperature_at(Rig.MIDDLE + Vector2(45, 0)), 0.5, "the far end")


func test_a_flame_stops_at_a_wall() -> void:
	for speed: float in [120.0, 2000.0]:
		var rig := await _trail({"flame_speed": speed, "burn_expansion": 1.0})
		obstacle(rig, box(4, 100))
		var beyond := sensor(rig, box(50, 30), {"position": Vector2(32, 0)})
		var before := sensor(rig, box(10, 8), {"position": Vector2(-10, 0)})
		_light(rig)
		await frames(50)
		check_greater(before.get_temperature(), 0.2, "before the wall")
		check_eq([beyond.get_temperature(), beyond.get_density()], [0.0, 0.0], "beyond it")
		rig.free()


func test_a_flame_runs_at_its_speed_at_any_frame_rate() -> void:
	for fps: int in [30, 60, 180]:
		set_fps(fps)
		var rig := await _trail()
		_light(rig)
		await frames(fps / 5)
		var early := _front(rig)
		await frames(2 * fps / 5)
		check_near((_front(rig) - early) / 0.4, 120.0, 30.0, "at %d frames a second" % fps)
		rig.free()


func test_heat_under_the_ignition_temperature_lights_nothing() -> void:
	var rig := await _trail({"ignition_temperature": 1.2})
	_light(rig)
	await frames(20)
	check_eq(rig.ink().total, 0.0)


func test_fuel_that_decays_lets_the_effect_finish() -> void:
	var rig := await _trail({"fuel_decay": 20.0})
	await frames(40)
	check(rig.controller.is_sleeping())


func test_an_explosion_swells_by_its_expansion() -> void:
	var spreads := []
	for expansion: float in [0.0, 3.0]:
		var rig := Rig.new(self, {"buoyancy": 0.0, "burn_expansion": expansion, "burn_rate": 10.0})
		rig.controller.smoke_color.a = 4.0
		rig.add_dot(Vector2.ZERO, {"emit_dye": false, "fuel": 1.0, "temperature": 1.0, "edge_hardness": 20.0})
		await frames(30)
		spreads.append(rig.ink().spread.length())
		rig.free()
	check_near(spreads[1] / spreads[0], 2.0, 0.35, "four times the area")


func _trail(settings: Dictionary = {}) -> Rig:
	var rig := Rig.new(self, STRIP.merged({"flame_speed": 120.0}).merged(settings, true))
	rig.add_pen({"position": Vector2(-55, 0), "emit_dye": false, "fuel": 1.0, "radius_pixels": 7.0})
	await frames(1)
	rig.brush.position.x = 55
	await frames(1)
	rig.brush.emitting = false
	return rig


func _light(rig: Rig) -> void:
	rig.add_dot(Vector2(-52, 0), {"emit_dye": false, "temperature": 1.0, "radius_pixels": 5.0})


func _front(rig: Rig) -> float:
	var ink := rig.ink()
	return range(-60, 60).filter(func(x: int) -> bool: return ink.at(Vector2(x, 0)).a > 0.02).max()
