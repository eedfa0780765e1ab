extends FluidTest
## Warm fluid rises, heavy ink sinks and wind blows, all in the world's directions.

const SMALL := {"texture_size": Vector2i(48, 48)}
## Ways to place a controller, none of which may turn gravity or the wind.
const PLACEMENTS: Array[Dictionary] = [
	{},
	{"rotation": 2.0},
	{"scale": Vector2(1, -1)},
	{"scale": Vector2(-2, 2), "rotation": -0.7},
	{"rotation": 2.0, "world_space": true},
]


func test_up_and_down_are_the_worlds() -> void:
	var cases := []
	for placement: Dictionary in PLACEMENTS:
		for kind: Array in [[1.0, 0.0, Vector2.UP], [-1.0, 0.0, Vector2.DOWN], [0.0, 1.0, Vector2.DOWN]]:
			var rig := Rig.new(self, SMALL.merged(placement).merged({"ink_weight": kind[1]}))
			rig.add_dot(Vector2.ZERO, {"input_radius": 0.2, "temperature": kind[0]})
			cases.append([rig, kind[2], "%s, temperature %s, weight %s" % [placement, kind[0], kind[1]]])
	await frames(20)
	for case: Array in cases:
		var drift := _drift(case[0])
		check_greater(drift.length(), 1.0, case[2])
		check_near(drift.normalized(), case[1], 0.1, case[2])


func test_wind_carries_ink_at_its_own_global_velocity() -> void:
	var wind := Vector2(24, -12)
	var rigs: Array[Rig] = []
	for placement: Dictionary in PLACEMENTS:
		rigs.append(Rig.new(self, SMALL.merged(placement).merged({"wind": wind})))
		rigs.back().add_dot(Vector2.ZERO, {"input_radius": 0.15})
	await frames(21)
	for index: int in rigs.size():
		check_near(_drift(rigs[index]), wind / 3.0, 0.7, str(PLACEMENTS[index]))


func test_a_flat_controller_comes_back_sound() -> void:
	var rig := Rig.new(self, SMALL.merged({"wind": Vector2(5, 0), "ink_weight": 0.2}))
	rig.add_dot(Vector2.ZERO, {"input_radius": 0.2, "temperature": 1.0})
	for size: float in [1.0, 0.0, 1.0]:
		rig.controller.scale = Vector2(size, size)
		await frames(2)
	check(rig.ink().is_sound() and is_finite(rig.flow().rms))
	check_greater(rig.ink().total, 50.0)


func test_cold_ink_stays_at_the_defaults() -> void:
	var rig := Rig.new(self, SMALL)
	rig.add_dot(Vector2.ZERO, {"input_radius": 0.2})
	await frames(10)
	check_eq(rig.flow().peak, 0.0)


func test_heavy_gas_pours_down_and_pools_on_the_floor() -> void:
	set_fps(30)
	var box := {"texture_size": Vector2i(96, 64), "boundary_mode": FluidSimulationController.BOUNDARY_WALLS}
	var rig := Rig.new(self, box.merged({"ink_weight": 1.0, "dye_hard_clear_threshold": 0.0}))
	rig.add_pen({"position": Vector2(0, -18), "input_radius": 0.12, "duration": 1.0})
	await frames(24)
	check_greater(rig.ink().spread.y, rig.ink().spread.x, "it pours in a column")
	await frames(110)
	var pool := rig.ink()
	check_greater(pool.centroid.y, 16.0, "it lies in the lowest quarter")
	check_greater(pool.spread.x, 2.0 * pool.spread.y, "it has spread out")


## How far the ink has come from the middle, in global pixels.
func _drift(rig: Rig) -> Vector2:
	var ink := rig.ink()
	if rig.controller.world_space:
		return (ink.centroid - ink.area.get_center()) * Vector2(ink.size) / ink.area.size
	return rig.controller.to_global(ink.centroid) - Rig.MIDDLE
