extends FluidTest
## The manual's recipes, run as they are printed.
## launch: default
## launch: --rendering-method gl_compatibility


func test_pixel_art_burns_in_its_first_frame() -> void:
	var torch := _cook("Pixel art", {"position": Rig.MIDDLE})
	var seen := Ink.seen(await screenshot())
	check_greater(seen.total, 150.0)
	check_greater(seen.spread.y, 8.0, "it has risen")
	check_eq(torch.fluid.style.pixel_size, 2.0)


func test_level_fog_follows_the_camera_and_the_player_parts_it() -> void:
	var fog := _cook("Level fog", {"seed": 1})
	var player := _cook("Level fog", {"position": Rig.MIDDLE}, 1)
	for _frame: int in 12:
		player.position.x += 40
		get_viewport().canvas_transform.origin.x -= 40
		await frames(1)
	var ink := Ink.of(fog)
	check_greater(ink.at(player.position + Vector2(150, 100)).a, 0.1, "ahead")
	check_less(
		ink.at(player.position + Vector2(-20, 0)).a, 0.6 * ink.total / ink.area.get_area(), "at the player"
	)


func test_a_button_splashes_within_its_rectangle_in_a_pause() -> void:
	var button := _cook(
		"Ink on a button", {"position": Vector2(100, 100), "size": Vector2(80, 30), "flat": true}
	)
	button.size.x = 120
	get_tree().paused = true
	button.pressed.emit()
	await frames(5)
	var seen := Ink.seen(await screenshot())
	check_greater(seen.total, 100.0)
	check(button.get_rect().has_point(seen.centroid))
	check_eq(seen.at(Vector2(160, 98)).a, 0.0)


func test_a_screen_wipe_hides_all_and_then_nothing() -> void:
	set_fps(30)
	RenderingServer.set_default_clear_color(Color.WHITE)
	var wipe := _cook("A screen wipe")
	for _twice: int in 2:
		await wipe.cover()
		check_less(Ink.seen(await screenshot()).peak, 0.08, "covered")
		wipe.uncover()
		await frames(45)
		check(wipe.fluid.is_sleeping(), "uncovered")


func test_saving_brings_back_ink_and_stains() -> void:
	var saver := _cook("Saving")
	var rig := Rig.new(self)
	var stain := rig.add_named(FluidStain2D.new(), "Stain", {"size": Vector2(Rig.SIZE)})
	rig.add_dot(Vector2.ZERO)
	await frames(5)
	var held := func() -> Array: return [rig.ink().total, stain.get_image().get_data()]
	var before: Array = held.call()
	for node: Node in [rig.controller, stain]:
		node.add_to_group(&"saved_fluid")
	saver.save_fluid()
	get_tree().call_group(&"saved_fluid", &"clear")
	check(held.call() != before, "cleared")
	saver.load_fluid()
	check(held.call() == before, "loaded")
	DirAccess.remove_absolute(saver.PATH)


func test_a_guard_sees_past_smoke_and_not_through_it() -> void:
	var rig := Rig.new(self, {"queryable": true})
	rig.add_dot(Vector2.ZERO, {"radius_pixels": 30.0})
	var guard := _cook("Sight lines", {"smoke": rig.controller, "position": Rig.MIDDLE - Vector2(100, 0)})
	await frames(3)
	check_eq(
		[Vector2(100, 0), Vector2(100, 90)].map(
			func(to: Vector2) -> bool: return guard.can_see(Rig.MIDDLE + to)
		),
		[false, true]
	)


## Adds a node with the script under a heading.
func _cook(heading: String, settings: Dictionary = {}, index: int = 0) -> Node:
	var page := FileAccess.get_file_as_string(
		ProjectSettings.globalize_path("res://") + "../docs/recipes.md"
	)
	var recipe := GDScript.new()
	recipe.source_code = page.get_slice("\n## " + heading, 1).get_slice("```gdscript", 1 + index).get_slice(
		"```", 0
	)
	recipe.reload()
	var node: Node = Rig.configure(recipe.new(), settings)
	add_child(node)
	return node
