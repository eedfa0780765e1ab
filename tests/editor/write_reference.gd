extends SceneTree
## Writes the reference for "cargo xtask docs". Its arguments are the file and the public classes.
##
## The text is the library's F1 help, and the rest comes from ClassDB. Missing help and dead links are errors.

const INTRODUCTION: String = """# Reference

Every class of Fluid FX, with the text of its F1 help. A range is the inspector's; with "…" it can be exceeded
by typing.

<!-- source only -->
`cargo xtask docs` writes this page from the doc comments.
<!-- end of source only -->

![A brush selected in the editor](images/editor.webp)

The inspector hides what the chosen modes ignore, and a warning sign in the scene dock says what to fix.
The 2D view outlines a controller's area and its edge fade in blue, a brush's stamp and spray in pink, a
force's reach and direction in yellow, and what a capture sees in orange.

![The gizmos of an area, a spray, a vortex, a path and a wind](images/gizmos.png)
"""
## The classes that come first. Others follow by name.
const LEADING: PackedStringArray = [
	"FluidSimulationController",
	"FluidBrushNode",
	"FluidEffectNode",
	"FluidObstacleNode",
	"FluidSensorNode",
	"GroupNoiseCaptureViewport",
	"FluidPool"
]
const MARKUP: Dictionary[String, String] = {
	"[br]": "\n", "[code]": "`", "[/code]": "`", "[b]": "**", "[/b]": "**", "[i]": "*", "[/i]": "*"
}

var _classes: PackedStringArray
## By "Class kind name", such as "FluidPool method acquire".
var _help: Dictionary[String, String] = {}
var _link := RegEx.create_from_string(r"\[(?:(member|method|signal|constant|param) ([\w.]+)|([A-Z]\w+))\]")
var _lines: PackedStringArray = [INTRODUCTION]


func _init() -> void:
	var public := OS.get_cmdline_user_args().slice(1)
	public.sort()
	for type: String in LEADING + public:
		if type in public and type not in _classes:
			_classes.append(type)
	for document: String in ClassDB.class_call_static(&"FluidHelp", &"get_documents"):
		_read_help(document)
	for type: String in _classes:
		_lines.append("- [%s](#%s)" % [type, type.to_lower()])
	for type: String in _classes:
		_write_class(type)
	FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE).store_line("\n".join(_lines))
	quit()


func _read_help(document: String) -> void:
	var xml := XMLParser.new()
	xml.open_buffer(document.to_utf8_buffer())
	var type := ""
	var key := ""
	while xml.read() == OK:
		if xml.get_node_type() == XMLParser.NODE_ELEMENT:
			var kind := xml.get_node_name()
			if kind == "class":
				type = xml.get_named_attribute_value("name")
			if kind in ["class", "member", "method", "signal", "constant"]:
				key = "%s %s %s" % [type, kind, xml.get_named_attribute_value("name")]
		elif xml.get_node_type() == XMLParser.NODE_TEXT and xml.get_node_data().strip_edges():
			var before: String = _help[key] + "[br][br]" if key in _help else ""
			_help[key] = before + xml.get_node_data().strip_edges()


func _write_class(type: String) -> void:
	_lines.append("\n## %s\n\nInherits `%s`.\n" % [type, ClassDB.get_parent_class(type)])
	_lines.append(_text(type, "class", type))
	var accessors: Array[StringName] = []
	var group := "Properties"
	var rows: Array[Array] = []
	for property: Dictionary in ClassDB.class_get_property_list(type, true):
		if property.usage & PROPERTY_USAGE_GROUP:
			_write_table(group, ["Property", "Type", "Default", "Meaning"], rows)
			group = property.name if property.name else "Other properties"
			rows = []
		elif property.type != TYPE_NIL:
			accessors.append(ClassDB.class_get_property_getter(type, property.name))
			accessors.append(ClassDB.class_get_property_setter(type, property.name))
			var text := _text(type, "member", property.name)
			rows.append(["`%s`" % property.name, _values(property), _default(type, property), text])
	_write_table(group, ["Property", "Type", "Default", "Meaning"], rows)

	var is_public := func(method: Dictionary) -> bool:
		return not (method.name.begins_with("_") or StringName(method.name) in accessors)
	var methods := ClassDB.class_get_method_list(type, true).filter(is_public)
	for method: Dictionary in ClassDB.class_get_method_list(type, true):
		if ClassDB.class_has_method(ClassDB.get_parent_class(type), method.name):
			push_error("%s.%s() hides a method of Godot's. Give it another name." % [type, method.name])
	_write_table("Methods", ["Method", "Meaning"], _calls(type, "method", methods))
	var signals := ClassDB.class_get_signal_list(type, true)
	_write_table("Signals", ["Signal", "Meaning"], _calls(type, "signal", signals))
	rows = []
	for constant: String in ClassDB.class_get_integer_constant_list(type, true):
		var value := str(ClassDB.class_get_integer_constant(type, constant))
		rows.append(["`%s`" % constant, value, _text(type, "constant", constant)])
	_write_table("Constants", ["Constant", "Value", "Meaning"], rows)


func _write_table(title: String, heads: Array[String], rows: Array[Array]) -> void:
	if rows.is_empty():
		return
	_lines.append("\n### %s\n\n| %s |\n|%s" % [title, " | ".join(heads), "---|".repeat(heads.size())])
	for row: Array in rows:
		var cells := row.map(
			func(cell: String) -> String: return cell.replace("|", "\\|").replace("\n", "<br>")
		)
		_lines.append("| %s |" % " | ".join(cells))


func _calls(type: String, kind: String, calls: Array) -> Array[Array]:
	var rows: Array[Array] = []
	for entry: Dictionary in calls:
		var arguments: PackedStringArray = []
		var required: int = entry.args.size() - entry.default_args.size()
		for index: int in entry.args.size():
			arguments.append("%s: %s" % [entry.args[index].name, _type(entry.args[index])])
			if index >= required:
				arguments[index] += " = " + var_to_str(entry.default_args[index - required])
		var prefix := "static " if entry.flags & METHOD_FLAG_STATIC else ""
		var result := "" if entry.return.type == TYPE_NIL else " -> " + _type(entry.return)
		var signature := "`%s%s(%s)%s`" % [prefix, entry.name, ", ".join(arguments), result]
		rows.append([signature, _text(type, kind, entry.name)])
	rows.sort()
	return rows


func _type(property: Dictionary) -> String:
	if property.type == TYPE_ARRAY and ":" in property.hint_string:
		var element: int = property.hint_string.get_slice(":", 0).get_slice("/", 0).to_int()
		var element_class: String = property.hint_string.get_slice(":", 1)
		return "Array[%s]" % (element_class if element == TYPE_OBJECT else type_string(element))
	return property.class_name if property.class_name else type_string(property.type)


## The type, with the inspector's range or choices.
func _values(property: Dictionary) -> String:
	var parts: PackedStringArray = property.hint_string.split(",")
	match property.hint:
		PROPERTY_HINT_TOOL_BUTTON:
			return "button"
		PROPERTY_HINT_ENUM:
			return ", ".join(
				Array(parts).map(func(choice: String) -> String: return choice.get_slice(":", 0))
			)
		PROPERTY_HINT_RANGE:
			var low := ("…" if "or_less" in parts else "") + parts[0]
			var high := parts[1] + ("…" if "or_greater" in parts else "")
			var unit: String = "°" if "degrees" in parts else ""
			if parts[-1].begins_with("suffix:"):
				unit = " " + parts[-1].trim_prefix("suffix:")
			return "%s, %s to %s%s" % [_type(property), low, high, unit]
	return _type(property)


func _default(type: String, property: Dictionary) -> String:
	var value: Variant = ClassDB.class_get_property_default_value(type, property.name)
	if property.hint == PROPERTY_HINT_ENUM:
		return property.hint_string.get_slice(",", value).get_slice(":", 0)
	if value == null or value is Callable or (value is NodePath and value.is_empty()):
		return ""
	return "`%s`" % (str(value) if value is Array or value is float else var_to_str(value))


## An item's help in Markdown.
func _text(type: String, kind: String, item: String) -> String:
	var key := "%s %s %s" % [type, kind, item]
	if key not in _help:
		push_error("The %s %s of %s has no help. Give it a doc comment." % [kind, item, type])
	var text: String = _help.get(key, "")
	for found: RegExMatch in _link.search_all(text):
		var before := text.get_slice(found.get_string(), 0)
		if before.count("[code]") > before.count("[/code]"):
			continue
		var target := found.get_string(2) + found.get_string(3)
		if not _exists(type, found.get_string(1), target):
			push_error("The help of %s links to %s, which does not exist." % [key, found.get_string()])
		var code := "`%s%s`" % [target, "()" if found.get_string(1) == "method" else ""]
		var holder := target.get_slice(".", 0)
		var shown := "[%s](#%s)" % [code, holder.to_lower()] if holder in _classes else code
		text = text.replace(found.get_string(), shown)
	for tag: String in MARKUP:
		text = text.replace(tag, MARKUP[tag])
	return text


func _exists(type: String, kind: String, target: String) -> bool:
	var holder := target.get_slice(".", 0) if "." in target else type
	var item := target.get_slice(".", target.count("."))
	match kind:
		"member":
			return ClassDB.class_get_property_getter(holder, item) != &""
		"method":
			return ClassDB.class_has_method(holder, item)
		"signal":
			return ClassDB.class_has_signal(holder, item)
		"constant":
			return ClassDB.class_has_integer_constant(holder, item)
	return kind == "param" or ClassDB.class_exists(target)
