extends FluidTest
## Every class takes values as GDScript and its tweens give them.
## launch: --headless

## Any integer is a seed.
const UNLIMITED := ["VfxWeather.seed"]
const WHOLE := [TYPE_INT, TYPE_VECTOR2I]
const FRACTIONAL := [TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR3, TYPE_COLOR, TYPE_AABB]
## No tween reaches a limit that lies more steps than this beyond the inspector's range.
const MOST_STEPS: int = 100

var _nodes: Array[Node] = []


func _init() -> void:
	super()
	for type: StringName in Members.classes(&"Node"):
		_nodes.append(Rig.configure(ClassDB.instantiate(type), {"name": "Tried"}))


func _exit_tree() -> void:
	for node: Node in _nodes:
		node.free()


func test_every_number_refuses_bad_values_once_and_keeps_the_last_good_one() -> void:
	for node: Node in _nodes:
		for property: Dictionary in Members.saved(node.get_class()):
			var good: Variant = node.get(property.name)
			var bad_values := Members.bad_values(good)
			if bad_values.is_empty() or "%s.%s" % [node.get_class(), property.name] in UNLIMITED:
				continue
			expect_message(_refusal(node, property), bad_values.size())
			for bad: Variant in bad_values + bad_values:
				node.set(property.name, bad)
				check_eq(node.get(property.name), good, "%s after %s" % [property.name, bad])


func test_a_limit_holds_silently_for_a_quarter_of_the_inspectors_range_and_then_refuses() -> void:
	var limits := 0
	for node: Node in _nodes:
		for property: Dictionary in Members.saved(node.get_class()):
			if property.hint == PROPERTY_HINT_RANGE or property.type in FRACTIONAL:
				var found := _try_limit(node, property, -1) + _try_limit(node, property, 1)
				expect_message(_refusal(node, property), found)
				limits += found
	check_greater(limits, 200, "limits tried")


func test_a_tween_that_overshoots_ends_at_either_end_of_every_slider() -> void:
	for node: Node in _nodes:
		for property: Dictionary in Members.saved(node.get_class()):
			if property.hint == PROPERTY_HINT_RANGE:
				var ends := _slider(property).map(Members.filled.bind(property.type))
				for end: Variant in ends + [ends[0]]:
					check_near(_ease(node, property.name, end), end, 1e-6, property.name)


func test_ranges_and_colours_are_eased_to_nothing() -> void:
	var emitter := VfxParticleEmitter3D.new()
	_nodes.append(emitter)
	for property: String in ["start_size", "angular_velocity", "shape_size", "start_color"]:
		var nothing: Variant = Members.filled(0.0, typeof(emitter.get(property)))
		check_near(_ease(emitter, property, nothing), nothing, 1e-6, property)


func test_every_array_property_takes_any_array_of_the_right_things() -> void:
	for node: Node in _nodes:
		for property: Dictionary in Members.saved(node.get_class()):
			if property.type != TYPE_ARRAY:
				continue
			var usual: Array = node.get(property.name)
			var type := usual.get_typed_class_name()
			var item: Variant = (
				ClassDB.instantiate(type) if type else type_convert("a", usual.get_typed_builtin())
			)
			var forms := [
				[item], Array([item], TYPE_OBJECT, &"Object", null) if type else PackedStringArray([item])
			]
			for form: Variant in forms:
				var setter := Callable(node, "set_" + property.name)
				for give: Callable in [node.set.bind(property.name, form), setter.bind(form)]:
					node.set(property.name, [])
					check_eq(node.get(property.name), [], property.name + " is emptied")
					give.call()
					check_eq(node.get(property.name), [item], property.name)
					check(node.get(property.name).is_same_typed(usual), property.name + " stays typed")
			expect_message(
				'%s "Tried": %s cannot hold an item of type Curve' % [node.get_class(), property.name]
			)
			node.set(property.name, [item, Curve.new()])
			check_eq(node.get(property.name), [item], property.name + " after a wrong item")


func test_an_array_of_the_right_type_stays_shared_with_the_script() -> void:
	var controller := FluidSimulationController.new()
	_nodes.append(controller)
	var materials: Array[ShaderMaterial] = []
	controller.field_materials = materials
	materials.append(ShaderMaterial.new())
	controller.field_materials.append(null)
	var first := controller.field_materials[0]
	check_eq([first, materials.size()], [materials[0], 2])


func test_every_method_that_wants_a_packed_array_takes_a_plain_one() -> void:
	var items := {TYPE_PACKED_FLOAT32_ARRAY: [0, 1.5, 2, 0], TYPE_PACKED_VECTOR3_ARRAY: [Vector3.ONE]}
	for node: Node in _nodes:
		for method: Dictionary in ClassDB.class_get_method_list(node.get_class(), true):
			var types: Array = method.args.map(func(argument: Dictionary) -> int: return argument.type)
			types.resize(types.size() - method.default_args.size())
			if (
				types.any(func(type: int) -> bool: return type >= TYPE_ARRAY)
				and method.name.substr(4) not in node
			):
				var plain := types.map(
					func(type: int) -> Variant: return items.get(type, type_convert(null, type))
				)
				check_eq(node.callv(method.name, plain), OK, method.name)


func test_every_dictionary_property_takes_a_typed_dictionary() -> void:
	var typed: Dictionary[StringName, float] = {&"dye_evaporation": 2.0}
	for type: StringName in Members.classes(&"Resource"):
		var resource: Resource = ClassDB.instantiate(type)
		for property: Dictionary in Members.saved(type):
			if property.type == TYPE_DICTIONARY:
				resource.set(property.name, typed)
				check_eq(resource.get(property.name), typed, property.name)
	var brush := FluidBrushNode.new()
	_nodes.append(brush)
	Rig.configure(FluidPreset.new(), {"brush_settings": typed}).apply_to(brush)
	check_eq(brush.dye_evaporation, 2.0, "applied")


func test_a_node_outside_the_tree_is_named_from_its_scenes_root() -> void:
	var effect: Node = Rig.configure(Node2D.new(), {"name": "Torch"})
	_nodes.append(effect)
	effect.add_child(Rig.configure(FluidBrushNode.new(), {"name": "Flame"}))
	expect_message('FluidBrushNode "Torch/Flame": input_radius cannot be')
	effect.get_child(0).input_radius = NAN


func _refusal(node: Node, property: Dictionary) -> String:
	return '%s "Tried": %s cannot be' % [node.get_class(), property.name]


## The ends of the inspector's range. Without one, those of a colour's channels.
func _slider(property: Dictionary) -> Array:
	if property.hint != PROPERTY_HINT_RANGE:
		return [0.0, 1.0]
	return Array(property.hint_string.split_floats(",")).slice(0, 2)


## Walks from an end of the slider in [param direction] to the limit and beyond. Returns 1 if there is one.
func _try_limit(node: Node, property: Dictionary, direction: int) -> int:
	var ends := _slider(property)
	var quarter: float = 0.25 * (ends[1] - ends[0])
	var near := ceilf(quarter) - 1.0 if property.type in WHOLE else 0.98 * quarter
	var far := ceilf(quarter) if property.type in WHOLE else 1.02 * quarter
	var usual: Variant = node.get(property.name)
	for step: int in MOST_STEPS:
		var given: Variant = Members.filled(
			ends[int(direction > 0)] + direction * step * near, property.type
		)
		node.set(property.name, given)
		var limit: Variant = node.get(property.name)
		if limit == given:
			continue
		var number: float = (
			limit.size.x if limit is AABB else limit if limit is float or limit is int else limit[0]
		)
		for trial: Array in [[near, limit], [far, usual]]:
			node.set(property.name, usual)
			node.set(property.name, Members.filled(number + direction * trial[0], property.type))
			check_eq(node.get(property.name), trial[1], "%s, %s past %s" % [property.name, trial[0], limit])
		return 1
	node.set(property.name, usual)
	return 0


## Runs a tween that swings a tenth past [param target], and returns where it ends.
func _ease(node: Node, property: String, target: Variant) -> Variant:
	var tween := create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	tween.tween_property(node, property, target, 1.0)
	for _step: int in 21:
		tween.custom_step(0.05)
	tween.kill()
	return node.get(property)
