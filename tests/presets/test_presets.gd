extends FluidTest
## A preset sets a whole look and nothing else, can be saved, and survives bad entries.

const FOLDER: String = "res://addons/fluid_fx/presets/"
const SHIPPED: Array[String] = [
	"ink",
	"smoke",
	"fire",
	"watercolour",
	"magic",
	"poison",
	"campfire",
	"explosion",
	"pixel_fire",
	"fog",
	"blood"
]
const SMALL := {"texture_size": Vector2i(64, 64), "seed": 1}


func test_one_after_another_is_the_same_as_alone() -> void:
	for last: String in SHIPPED:
		var alone := _settings(_dressed([last]))
		for first: String in SHIPPED:
			check_eq(_settings(_dressed([first, last])), alone, "%s after %s" % [last, first])
			check(first == last or _settings(_dressed([first])) != alone, "%s is not %s" % [first, last])
	var rig := _dressed(["fire"])
	FluidPreset.new().apply_to(rig.controller)
	check_eq(_settings(rig), _settings(_dressed([])), "an empty preset is the default look")


func test_the_scenes_own_settings_stay() -> void:
	var rig := _dressed([])
	var area := {"texture_size": Vector2i(40, 20), "wind": Vector2(3, 0), "boundary_mode": 1}
	var stamp := {
		"input_radius": 0.3, "emit_trigger": 2, "duration": 2.0, "spray_fixed_direction": Vector2.UP
	}
	Rig.configure(rig.controller, area)
	Rig.configure(rig.brush, stamp)
	_shipped("fire").apply_to(rig.controller)
	for setting: String in area:
		check_eq(rig.controller.get(setting), area[setting], setting)
	for setting: String in stamp:
		check_eq(rig.brush.get(setting), stamp[setting], setting)


func test_it_reaches_the_siblings_that_lay_ink_or_one_brush() -> void:
	var rig := Rig.new(self, SMALL)
	var brushes := [rig.add_brush(), rig.add_brush(), rig.add_brush({"emit_dye": false})]
	var are_hot := func() -> Array:
		return brushes.map(func(brush: Node) -> bool: return brush.temperature > 0)
	_shipped("fire").apply_to(rig.controller)
	check_eq(are_hot.call(), [true, true, false])
	_shipped("ink").apply_to(brushes[1])
	check_eq(are_hot.call(), [true, false, false])
	check(rig.controller.heat_gradient != null, "the controller keeps its look")


func test_editing_a_node_leaves_the_preset_alone() -> void:
	var fire := _shipped("fire")
	var before: PackedColorArray = fire.controller_settings.heat_gradient.colors.duplicate()
	_dressed(["fire"]).controller.heat_gradient.set_color(1, Color.BLUE)
	check_eq(fire.controller_settings.heat_gradient.colors, before)


func test_a_look_is_saved_and_loaded() -> void:
	var path := "user://saved_look.tres"
	var rig := _dressed(["watercolour"])
	Rig.configure(rig.controller, {"viscosity": 0.77, "heat_gradient": Gradient.new()})
	rig.brush.input_color = Color.TEAL
	check_eq(ResourceSaver.save(FluidPreset.from_controller(rig.controller), path), OK)
	var other := _dressed(["fire"])
	load(path).apply_to(other.controller)
	check_eq(_settings(other), _settings(rig))
	DirAccess.remove_absolute(path)


func test_bad_entries_give_one_message_and_lose_nothing() -> void:
	var preset := FluidPreset.new()
	preset.resource_name = "Typos"
	var entries := {"viscosty": 1.0, "cooling": NAN, "heat_gradient": Curve.new(), "buoyancy": 3, 7: null}
	preset.controller_settings = entries.duplicate()
	preset.brush_settings = {"input_color": "red", "input_radius": 0.5, "temperature": -1.0}
	var rig := _dressed(["fire"])
	var kept := [rig.controller.cooling, rig.controller.heat_gradient, rig.brush.input_color, 0.08]
	for _again: int in 3:
		preset.apply_to(rig.controller)
	expect_message('FluidPreset "Typos": controller_settings has "viscosty"')
	check_eq([rig.controller.buoyancy, rig.brush.temperature], [3.0, -1.0], "the good entries apply")
	check_eq(
		[
			rig.controller.cooling,
			rig.controller.heat_gradient,
			rig.brush.input_color,
			rig.brush.input_radius
		],
		kept
	)
	check_eq(preset.controller_settings.keys(), entries.keys(), "the preset keeps its entries")


func test_other_nodes_are_refused() -> void:
	FluidPreset.new().apply_to(self)
	FluidPreset.new().apply_to(null)
	expect_message("apply_to() needs a FluidSimulationController or a FluidBrushNode", 2)


func test_each_shipped_look_shows_and_moves_in_its_own_way() -> void:
	set_fps(30)
	var rigs := {}
	var views := {}
	for look: String in SHIPPED:
		views[look] = Rig.viewport(self, SMALL.texture_size)
		rigs[look] = _dressed([look], views[look])
		rigs[look].position = 0.5 * SMALL.texture_size
	await frames(30)
	var seen := {}
	for look: String in SHIPPED:
		seen[look] = Ink.seen(views[look].get_texture().get_image())
		check_greater(seen[look].total, 20.0, look + " shows")
	for look: String in ["smoke", "fire"]:
		check_less(rigs[look].ink().centroid.y, -4.0, look + " rises")
	for look: String in ["ink", "poison"]:
		check_greater(rigs[look].ink().centroid.y, 1.0, look + " sinks")
	check_greater(seen.fire.color.r, 2.0 * seen.fire.color.b, "fire is orange")
	check_greater(seen.poison.color.g, 2.0 * seen.poison.color.b, "poison is green")
	check_near(seen.smoke.color.r, seen.smoke.color.b, 0.15, "smoke is grey")


func _shipped(look: String) -> FluidPreset:
	return load(FOLDER + look + ".tres")


func _dressed(looks: Array, parent: Node = self) -> Rig:
	var rig := Rig.new(parent, SMALL)
	rig.add_brush()
	for look: String in looks:
		_shipped(look).apply_to(rig.controller)
	return rig


## Every saved property of the two nodes, with gradients as their colours.
func _settings(rig: Rig) -> Array:
	var values := []
	for node: Node in [rig.controller, rig.brush]:
		for property: Dictionary in ClassDB.class_get_property_list(node.get_class(), true):
			if property.usage & PROPERTY_USAGE_STORAGE:
				var value: Variant = node.get(property.name)
				value = value.pixel_size if value is FluidStyle else value
				value = value.gradient if value is GradientTexture1D else value
				values.append([value.offsets, value.colors] if value is Gradient else value)
	return values
