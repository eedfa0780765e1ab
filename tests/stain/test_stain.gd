extends FluidTest
## A stain keeps the ink that passes over it, until it fades or is washed.
## launch: default
## launch: --rendering-method gl_compatibility
## launch: --render-thread separate

const RED := {
	"input_color": Color.RED, "radius_pixels": 16.0, "edge_hardness": 20.0, "dye_evaporation": 4.0
}
const FLOOR := {"size": Vector2(128, 96), "texel_size": 1.0, "absorption": 200.0, "position": Rig.MIDDLE}


func test_it_keeps_ink_where_it_lay_and_then_costs_nothing() -> void:
	var stain := _stain({"transform": Transform2D(0.6, Vector2(-1, 1), 0.0, Rig.MIDDLE)})
	var rig := Rig.new(self)
	rig.add_dot(Vector2(20, 10), RED)
	await frames(35)
	check(rig.controller.is_sleeping())
	check_eq(FluidProfiler.get_dispatch_count(), 0)
	var seen := Ink.seen(await screenshot())
	check_near(seen.centroid, Rig.MIDDLE + Vector2(20, 10), 0.5)
	check_near(last_frame().get_pixelv(seen.centroid), Color.RED, 0.01)
	check_near(seen.total, PI * 256.0, 120.0, "its size")
	check_near(stain.get_coverage(), seen.total / (128.0 * 96.0), 0.002)
	stain.position.x += 30
	check_near(Ink.seen(await screenshot()).centroid.x, seen.centroid.x + 30, 0.1, "it moves with the node")
	stain.clear()
	check_eq([stain.get_coverage(), Ink.seen(await screenshot()).total], [0.0, 0.0])


func test_one_that_no_area_overlaps_does_no_work() -> void:
	Rig.new(self).add_pen()
	await frames(3)
	var alone := FluidProfiler.get_dispatch_count()
	var missed := [_stain({"position": Vector2(900, 0)}), _stain({"collision_mask": 2})]
	await frames(3)
	check_eq(FluidProfiler.get_dispatch_count(), alone)
	check_eq(missed.map(_held), [0.0, 0.0])


func test_it_soaks_at_its_rate_at_any_frame_rate() -> void:
	for fps: int in [30, 120]:
		set_fps(fps)
		var stain := _stain({"absorption": 2.0})
		var rig := Rig.new(self)
		rig.add_dot(Vector2.ZERO, RED.merged({"dye_evaporation": 0.0}, true))
		await frames(fps / 2)
		check_near(stain.get_image().get_pixel(64, 48).a, 1.0 - exp(-1.0), 0.02)
		rig.free()
		stain.free()


func test_a_mask_limits_it_and_its_coverage() -> void:
	var left := Rig.texture(Vector2i(64, 1), func(uv: Vector2) -> Color: return Color(1, 1, 1, uv.x < 0.5))
	var stain := await _covered({"mask": left})
	check_near(_held(stain), 0.5, 0.02)
	check_near(stain.get_coverage(), 1.0, 0.02)


func test_it_fades_and_then_rests() -> void:
	var stain := await _covered()
	stain.fade_rate = 2.0
	await frames(15)
	check_near(_held(stain), 0.5, 0.02)
	await frames(20)
	check_eq([_held(stain), stain.get_coverage(), FluidProfiler.get_dispatch_count()], [0.0, 0.0, 0])


func test_a_script_and_other_ink_wash_it() -> void:
	var stain := await _covered({"wash_mask": 2})
	stain.wash(Rig.MIDDLE + Vector2(-30, 0), 12.0)
	stain.wash(Rig.MIDDLE, 12.0, 0.25)
	check_near(stain.get_image().get_pixel(34, 48).a, 0.0, 0.01)
	check_near(stain.get_image().get_pixel(64, 48).a, 0.75, 0.01)
	Rig.new(self, {"collision_layer": 2}).add_dot(Vector2(30, 0), RED)
	await frames(3)
	check_eq(
		[stain.get_image().get_pixel(94, 48).a, snappedf(stain.get_image().get_pixel(94, 20).a, 0.1)],
		[0.0, 1.0]
	)
	expect_message("wash()'s radius cannot be")
	stain.wash(Vector2.ZERO, NAN)


func test_it_is_saved_restored_and_resized() -> void:
	var stain := await _covered()
	stain.wash(Rig.MIDDLE, 30.0)
	var others := [_stain(), _stain({"texel_size": 4.0})]
	for other: FluidStain2D in others:
		check_eq(other.set_state(stain.get_state()), OK)
	stain.texel_size = 2.0
	await frames(4)
	check_eq(stain.get_image().get_size(), Vector2i(64, 48))
	for each: FluidStain2D in others + [stain]:
		check_near(each.get_coverage(), 1.0 - PI * 27.0 * 27.0 / (128.0 * 96.0), 0.02)
	expect_message("is from a node of another class")
	check_eq(stain.set_state(Rig.new(self).controller.get_state()), ERR_INVALID_DATA)
	check_greater(_held(stain), 0.7)


func test_a_state_of_an_earlier_release_loads() -> void:
	var stain := _stain()
	var data := FileAccess.get_file_as_bytes("res://compatibility/saved/0.2/stain.state")
	check_eq(stain.set_state(Rig.configure(FluidState.new(), {"data": data})), OK)
	var seen := Ink.seen(await screenshot())
	check_near(seen.centroid, Rig.MIDDLE + Vector2(20, 10), 0.5)
	check_near(seen.color, Color.RED, 0.01)


func _stain(settings: Dictionary = {}) -> FluidStain2D:
	var stain: FluidStain2D = Rig.configure(FluidStain2D.new(), FLOOR.merged(settings, true))
	add_child(stain)
	return stain


func _covered(settings: Dictionary = {}) -> FluidStain2D:
	var stain := _stain(settings)
	var rig := Rig.new(self, {"edge_fade": 0.0})
	rig.add_dot(Vector2.ZERO, RED.merged({"radius_pixels": 300.0}, true))
	await frames(3)
	rig.free()
	await frames(3)
	return stain


## Its mean opacity.
func _held(stain: FluidStain2D) -> float:
	return Ink.new(stain.get_image(), Rect2(0, 0, 1, 1)).total
