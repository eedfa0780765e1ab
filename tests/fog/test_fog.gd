extends "res://world/world_test.gd"
## A fog is there from the first frame and at every edge, and comes back where it was cleared.
## launch: default
## launch: --rendering-method gl_compatibility

const FOG := {"ambient_color": Color(0.5, 0.75, 1.0, 0.5), "ambient_size": 24.0, "use_deferred_init": true}
const FITTED := {
	"ambient_color": Color(1, 1, 1, 0.5),
	"ambient_variation": 0.0,
	"auto_fit_to_window": true,
	"world_space": true,
}


func test_it_fills_the_area_from_the_first_frame_but_for_obstacles() -> void:
	# Many patches, so that their mean is near the fog's with any seed.
	var rig := Rig.new(self, FOG.merged({"ambient_size": 8.0}, true))
	obstacle(rig, Rig.circle(8))
	await frames(1)
	var ink := rig.ink()
	check_near(ink.total / ink.area.get_area(), 0.5, 0.1, "its mean density")
	check_greater(ink.peak, 0.65, "its patches")
	check_near(ink.color, Color(0.5, 0.75, 1.0), 0.01)
	check_eq(ink.at(Vector2.ZERO).a, 0.0, "in the obstacle")
	check_greater(Ink.seen(await screenshot()).total, 3000.0, "on screen")


func test_it_grows_back_at_its_rate() -> void:
	var rig := Rig.new(self, FOG.merged({"ambient_variation": 0.0, "ambient_recovery": 2.0}))
	rig.add_dot(Vector2.ZERO, {"inject_strength": 0.0, "inject_blend": 0.0, "input_radius": 0.4})
	await frames(1)
	check_less(rig.ink().at(Vector2.ZERO).a, 0.03, "cleared")
	await frames(30)
	check_near(rig.ink().at(Vector2.ZERO).a, 0.5 * (1.0 - exp(-1.0)), 0.02)


func test_an_area_that_scrolls_finds_the_same_fog_at_its_edge() -> void:
	var settings := FOG.merged({"world_space": true, "ambient_recovery": 0.0, "seed": 3})
	var moving := Rig.new(self, settings)
	var waiting := Rig.new(self, settings)
	waiting.position.x += 200
	for _frame: int in 10:
		await frames(1)
		moving.position.x += 20
	await frames(1)
	check_less(moving.ink().difference(waiting.ink()), 0.03)


func test_zooming_leaves_no_hole_but_the_walls() -> void:
	var rig := Rig.new(self, FITTED)
	obstacle(rig, box(12, 100), {"position": Vector2(70, 0)})
	for frame: int in 24:
		get_viewport().canvas_transform = Transform2D().scaled(Vector2.ONE * (1.0 + 0.03 * mini(frame, 5)))
		await frames(1)
	var ink := rig.ink()
	var is_hole := func(x: int) -> bool: return absi(x - 70) > 10 and ink.at(Vector2(x, 0)).a < 0.45
	check_eq(range(-150, 110).filter(is_hole), [])


func test_it_covers_a_view_that_moves_in_a_pause() -> void:
	Rig.new(self, FITTED)
	await frames(2)
	var before := Ink.seen(await screenshot()).total
	get_tree().paused = true
	get_viewport().canvas_transform.origin.x -= 200
	await frames(1)
	check_near(Ink.seen(await screenshot()).total / before, 1.0, 0.01)


func test_a_blast_clears_it_without_piling_it_up() -> void:
	var rig := Rig.new(self, FOG)
	rig.add_effect(Rig.circle(36), {"direction": 1.0, "strength": 6.0})
	await frames(30)
	check_less(rig.ink().within(Vector2.ZERO, 15), 0.1 * PI * 225)
	check_less(rig.ink().peak, 0.9)


func test_it_never_sleeps_until_it_is_turned_off() -> void:
	var rig := Rig.new(self, FOG.merged({"ambient_recovery": 20.0}))
	check(not rig.controller.is_sleeping())
	await frames(20)
	check(not rig.controller.is_sleeping())
	rig.controller.ambient_color.a = 0.0
	await frames(30)
	check(rig.controller.is_sleeping())
