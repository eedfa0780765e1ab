extends FluidTest
## Turbulence and flicker make every flame its own, unless it has a seed.

const FIRE: FluidPreset = preload("res://addons/fluid_fx/presets/fire.tres")


func test_two_torches_differ_from_each_other_and_from_their_mirror_images() -> void:
	var torches := [_torch(), _torch()]
	await frames(45)
	check_greater(torches[0].ink().difference(torches[1].ink()), 0.25, "twins")
	var mirrored: Image = torches[0].controller.get_dye_image()
	mirrored.flip_x()
	check_greater(torches[0].ink().difference(Ink.new(mirrored, Rect2(0, 0, 48, 80))), 0.1, "mirrored")


func test_the_same_seed_gives_the_same_picture_later_and_elsewhere() -> void:
	var pictures := []
	for chosen: int in [7, 7, 8]:
		var torch := _torch({"seed": chosen})
		torch.position.x += 30 * pictures.size()
		await frames(30)
		pictures.append(torch.controller.get_dye_image().get_data())
	check(pictures[0] == pictures[1], "the same seed")
	check(pictures[0] != pictures[2], "another")


func test_turbulence_stirs_ink_without_squeezing_it() -> void:
	var rig := Rig.new(self, {"turbulence": 1.0, "turbulence_size": 30.0, "seed": 1, "curl_strength": 0.0})
	rig.add_dot(Vector2.ZERO, {"input_radius": 0.3})
	await frames(1)
	var laid := rig.ink()
	await frames(15)
	check_greater(rig.ink().difference(laid), 0.2, "it has moved")
	check_near(rig.ink().total / laid.total, 1.0, 0.08, "its amount")


func test_torches_that_burn_share_their_dispatches() -> void:
	var counts := []
	for _round: int in 2:
		for _index: int in 10:
			_torch().controller.style = Rig.configure(FluidStyle.new(), {"pixel_size": 2.0})
		await frames(6)
		counts.append(FluidProfiler.get_dispatch_count())
	check_eq(counts[1], counts[0])
	check_less(counts[1], 12)


func _torch(settings: Dictionary = {}) -> Rig:
	var rig := Rig.new(self, settings.merged({"texture_size": Vector2i(48, 80)}))
	rig.add_brush({"position": Vector2(0, 26), "input_radius": 0.12})
	FIRE.apply_to(rig.controller)
	return rig
