extends SceneTree
## Lists the classes' API for "cargo xtask api". Its arguments are the file and the public classes.
##
## Each line is one promise, so that a compatible change, such as one more optional argument, only adds lines.

var _lines: PackedStringArray = []


func _init() -> void:
	for type: String in OS.get_cmdline_user_args().slice(1):
		_lines.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
		if ClassDB.can_instantiate(type):
			_lines.append("%s.new()" % type)
		_list_methods(type, _list_properties(type))
		for emitted: Dictionary in ClassDB.class_get_signal_list(type, true):
			_lines.append("%s.%s: signal(%s)" % [type, emitted.name, ", ".join(emitted.args.map(_type))])
		for constant: String in ClassDB.class_get_integer_constant_list(type, true):
			_lines.append("%s.%s = %d" % [type, constant, ClassDB.class_get_integer_constant(type, constant)])
	FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE).store_line("\n".join(_lines))
	quit()


## Returns the getters and setters that need no lines of their own.
func _list_properties(type: String) -> PackedStringArray:
	var accessors: PackedStringArray = []
	for property: Dictionary in ClassDB.class_get_property_list(type, true):
		if property.type == TYPE_NIL:
			continue
		accessors.append(ClassDB.class_get_property_getter(type, property.name))
		accessors.append(ClassDB.class_get_property_setter(type, property.name))
		if property.hint == PROPERTY_HINT_TOOL_BUTTON:
			continue
		var default: Variant = ClassDB.class_get_property_default_value(type, property.name)
		var subject := "%s.%s" % [type, property.name]
		var kind := "saved" if property.usage & PROPERTY_USAGE_STORAGE else "not saved"
		_lines.append("%s: %s = %s, %s" % [subject, _type(property), _value(default), kind])
		if accessors[-2] != "get_" + property.name or accessors[-1] != "set_" + property.name:
			_lines.append("%s: get = %s, set = %s" % [subject, accessors[-2], accessors[-1]])
		if property.hint == PROPERTY_HINT_ENUM:
			var value := -1
			for choice: String in property.hint_string.split(","):
				value = choice.get_slice(":", 1).to_int() if ":" in choice else value + 1
				_lines.append("%s: choice %d is %s" % [subject, value, choice.get_slice(":", 0)])
	return accessors


func _list_methods(type: String, accessors: PackedStringArray) -> void:
	for method: Dictionary in ClassDB.class_get_method_list(type, true):
		if method.name.begins_with("_") or method.name in accessors:
			continue
		var required: int = method.args.size() - method.default_args.size()
		var subject := "%s.%s(%s)" % [type, method.name, ", ".join(method.args.slice(0, required).map(_type))]
		var result: Dictionary = method.return
		var is_void: bool = result.type == TYPE_NIL and not result.usage & PROPERTY_USAGE_NIL_IS_VARIANT
		var suffix := ", static" if method.flags & METHOD_FLAG_STATIC else ""
		_lines.append("%s -> %s%s" % [subject, "void" if is_void else _type(result), suffix])
		for index: int in range(required, method.args.size()):
			var default := _value(method.default_args[index - required])
			_lines.append("%s: argument %d: %s = %s" % [subject, index + 1, _type(method.args[index]), default])


func _type(property: Dictionary) -> String:
	if property.type == TYPE_ARRAY and property.hint_string:
		var element: String = property.hint_string.get_slice(":", 1)
		if ":" not in property.hint_string:
			element = property.hint_string
		elif property.hint_string.get_slice("/", 0).get_slice(":", 0).to_int() != TYPE_OBJECT:
			element = type_string(property.hint_string.get_slice("/", 0).get_slice(":", 0).to_int())
		return "Array[%s]" % element
	if property.type == TYPE_NIL:
		return "Variant"
	return property.class_name if property.class_name else type_string(property.type)


## The same text in every version of Godot, which has changed how it prints fractions.
func _value(value: Variant) -> String:
	var parts: Array = [value]
	match typeof(value):
		TYPE_VECTOR2:
			parts = [value.x, value.y]
		TYPE_VECTOR3:
			parts = [value.x, value.y, value.z]
		TYPE_COLOR:
			parts = [value.r, value.g, value.b, value.a]
		TYPE_OBJECT:
			return value.get_class() if value else "null"
		TYPE_FLOAT:
			pass
		_:
			return var_to_str(value).replace("\n", "")
	var text := ", ".join(parts.map(func(part: float) -> String: return String.num(part, 6).trim_suffix(".0")))
	return text if parts.size() == 1 else "(%s)" % text
