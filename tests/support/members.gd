@tool
class_name Members
extends RefCounted
## Finds the add-on's classes and their members through ClassDB, so that a test covers a new one by itself.


## The public classes that a script can make and that extend [param base], by name.
static func classes(base: StringName = &"Object") -> Array[StringName]:
	var found: Array[StringName] = []
	var is_public := func(method: Dictionary) -> bool: return not method.name.begins_with("_")
	for type: StringName in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and ClassDB.can_instantiate(type):
			# An internal class offers scripts nothing.
			if (
				ClassDB.is_parent_class(type, base)
				and ClassDB.class_get_method_list(type, true).any(is_public)
			):
				found.append(type)
	found.sort_custom(func(a: String, b: String) -> bool: return a < b)
	return found


## The class's own properties that are saved with a scene.
static func saved(type: StringName) -> Array[Dictionary]:
	var is_saved := func(property: Dictionary) -> bool: return property.usage & PROPERTY_USAGE_STORAGE
	return ClassDB.class_get_property_list(type, true).filter(is_saved)


## The own properties, saved or not, of every class of the add-on that has any, by class.
static func properties() -> Dictionary:
	var found := {}
	var headings := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY
	# A Callable is a button of the inspector.
	var is_value := func(it: Dictionary) -> bool:
		return not it.usage & headings and it.type != TYPE_CALLABLE
	for type: String in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			var own := ClassDB.class_get_property_list(type, true).filter(is_value)
			if not own.is_empty():
				found[type] = own
	return found


## Values of the type of [param good] that no limit allows, each wrong in another way.
static func bad_values(good: Variant) -> Array:
	match typeof(good):
		TYPE_INT:
			return [-(1 << 40), 1 << 40]
		TYPE_VECTOR2I:
			return [Vector2i(-100000, 64), Vector2i(64, 100000)]
		TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR3, TYPE_COLOR, TYPE_AABB:
			return [NAN, INF, 1e30, -1e30].map(filled.bind(typeof(good)))
	return []


## A value of [param type] whose components are all [param number]; of a box, its sides.
static func filled(number: float, type: int) -> Variant:
	var made := {
		TYPE_INT: int(number),
		TYPE_VECTOR2: Vector2.ONE * number,
		TYPE_VECTOR2I: Vector2i.ONE * int(number),
		TYPE_VECTOR3: Vector3.ONE * number,
		TYPE_COLOR: Color(number, number, number, number),
		TYPE_AABB: AABB(Vector3.ZERO, Vector3.ONE * number),
	}
	return made.get(type, number)
