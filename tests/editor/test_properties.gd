extends FluidTest
## The properties that scenes and scripts rely on keep their names, types, defaults and enum order.

const TABLE: String = "res://editor/ink-properties.tsv"


func test_every_row_of_the_table_exists() -> void:
	var rows := FileAccess.get_file_as_string(TABLE).split("\n", false).slice(1)
	check_eq(rows.size(), 119, "rows")
	for row: String in rows:
		_check_row(row.split("\t"))


func test_an_effects_path_does_not_hide_its_place_in_the_tree() -> void:
	var effect := FluidEffectNode.new()
	effect.name = "Wind"
	effect.path = ^"../Curve"
	add_child(effect)
	check_eq(effect.call(&"get_path"), NodePath("%s/Wind" % get_path()))
	check_eq(effect.path, ^"../Curve")


func _check_row(cells: PackedStringArray) -> void:
	var label := "%s.%s" % [cells[0], cells[1]]
	var is_named := func(property: Dictionary) -> bool: return property.name == cells[1]
	var found := ClassDB.class_get_property_list(cells[0], true).filter(is_named)
	if not check_eq(found.size(), 1, label + " exists"):
		return
	var property: Dictionary = found[0]
	check_eq(type_string(property.type), cells[2], label + "'s type")
	check_eq(property.usage & PROPERTY_USAGE_DEFAULT, PROPERTY_USAGE_DEFAULT, label + " is shown and saved")
	var node: Node = ClassDB.instantiate(cells[0])
	var value: Variant = node.get(cells[1])
	node.free()
	if cells[3].is_empty():
		check(value == null or (value is NodePath and value.is_empty()), label + " starts empty")
	elif value is float:
		check_near(value, cells[3].to_float(), 1e-7, label + "'s default")
	else:
		check_eq(value, str_to_var(cells[3]), label + "'s default")
	if cells[4]:
		check_eq(property.hint, PROPERTY_HINT_ENUM, label + " is an enum")
		check((property.hint_string + ",").begins_with(cells[4] + ","), label + "'s first choices")
