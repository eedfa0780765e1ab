extends RefCounted
## Random values for a property or an argument, from what ClassDB says of it. Some are hostile.
##
## Valid sizes and counts are tiny, as large ones are merely slow.

const FOLDER := "user://stress"
const HOSTILE_SHARE: float = 0.2
const LARGEST_COUNT: int = 24
const FLOATS: Array[float] = [NAN, INF, -INF, 0.0, -1.0, 1e-30, 1e-6, 1e3, 1e7, -1e7, 1e30]
const INTEGERS: Array[int] = [0, -1, 1_000_000_000, 1 << 31, 1 << 40, -(1 << 63), (1 << 63) - 1]
const SIZES: Array[Vector2i] = [
	Vector2i.ZERO, Vector2i.ONE, Vector2i(-8, 8), Vector2i(65536, 65536), Vector2i(512, 4), Vector2i.MAX
]
## As paths, they lead to nothing outside the folder.
const TEXTS: Array[String] = ["", "fluid_capture", FOLDER, FOLDER + "/a.png", FOLDER + "/none/b.png"]
const PATHS: Array[NodePath] = [^"", ^".", ^"..", ^"Nothing", ^"/root", ^".:position", ^"%Unique"]

## Set by [method make] whenever it gives a value that may be refused.
var was_hostile: bool = false

var _rng: RandomNumberGenerator
## Returns the nodes and other objects that exist now.
var _living: Callable
var _resources: Array[Resource] = []


func _init(rng: RandomNumberGenerator, living: Callable) -> void:
	_rng = rng
	_living = living
	var picture := Rig.texture(
		Vector2i(8, 8), func(uv: Vector2) -> Color: return Color(uv.x, uv.y, 1, uv.x)
	)
	var broken := Gradient.new()
	broken.colors = [Color(NAN, -1, INF), Color(1e30, 0, 0, -1)]
	_resources = [picture, broken, load("res://pool/scenes/puff.tscn"), Rig.circle(6), Rig.circle(0)]
	for region: Rect2 in [Rect2(2, 2, 4, 4), Rect2(50, 50, 4, 4)]:
		_resources.append(Rig.configure(AtlasTexture.new(), {"atlas": picture, "region": region}))
	_resources.append(Rig.configure(GradientTexture1D.new(), {"gradient": Gradient.new(), "width": 8}))
	# A copy that is never edited: Godot logs an error as it frees a CanvasTexture whose picture was replaced.
	_resources.append(Rig.configure(CanvasTexture.new(), {"diffuse_texture": picture.duplicate()}))
	_resources.append(Rig.curve([Vector2(-10, 0), Vector2(10, 4)]))
	for type: StringName in [
		&"AtlasTexture",
		&"ImageTexture",
		&"GradientTexture1D",
		&"PlaceholderTexture2D",
		&"CurveTexture",
		&"Gradient",
		&"Curve",
		&"Curve2D",
		&"Curve3D",
		&"FluidStyle",
		&"FluidState",
		&"PackedScene",
		&"ShaderMaterial",
		&"StandardMaterial3D",
		&"QuadMesh",
		&"Cubemap",
		&"Texture2DArray",
		&"ArrayMesh",
		&"MultiMesh",
		&"WorldBoundaryShape2D",
		&"RectangleShape2D",
		&"BoxShape3D",
		&"SphereShape3D",
		&"HeightMapShape3D",
		&"ConcavePolygonShape3D",
		&"WorldBoundaryShape3D",
		&"SegmentShape2D"
	]:
		_resources.append(ClassDB.instantiate(type))


func pick(options: Array) -> Variant:
	return null if options.is_empty() else options[_rng.randi_range(0, options.size() - 1)]


## One of the resources that were made in advance.
func resource(type: StringName) -> Resource:
	return pick(_resources.filter(func(other: Resource) -> bool: return other.is_class(type)))


## Changes one of those, which nodes may be using.
func edit_a_resource() -> void:
	var gradient: Gradient = resource(&"Gradient")
	gradient.set_color(0, make({"type": TYPE_COLOR}, null))
	resource(&"CircleShape2D").radius = _rng.randf_range(0, 8)
	var curve: Curve2D = resource(&"Curve2D")
	if curve.point_count > 3:
		curve.clear_points()
	curve.add_point(Vector2(_rng.randi_range(-1, 1) * 10, 0))
	var picture: ImageTexture = _resources[0]
	var side := _rng.randi_range(1, 8)
	picture.set_image(
		Rig.picture(Vector2i(side, side), func(uv: Vector2) -> Color: return Color(1, uv.y, 0))
	)


## A value for what [param info] describes on [param holder]. [param current] gives an array its type.
func make(info: Dictionary, holder: Object, current: Variant = null, tame: bool = false) -> Variant:
	var hostile := not tame and _rng.randf() < HOSTILE_SHARE
	was_hostile = was_hostile or hostile
	var part := func() -> float:
		return pick(FLOATS) if hostile and _rng.randf() < 0.5 else _rng.randf_range(0, 1)
	var vector := func() -> Vector3: return Vector3(part.call(), part.call(), part.call())
	var size: Vector2i = (
		pick(SIZES) if hostile else Vector2i(_rng.randi_range(4, 16), _rng.randi_range(4, 16))
	)
	var factors := [1, -1, 3] if hostile or _is_signed(current) else [1, 3]
	var makers := {
		TYPE_BOOL: func() -> bool: return _rng.randf() < 0.75,
		TYPE_INT: func() -> int: return pick(INTEGERS) if hostile else _integer(info),
		TYPE_FLOAT: func() -> float: return pick(FLOATS) if hostile else _number(info),
		TYPE_STRING: pick.bind(TEXTS),
		TYPE_STRING_NAME: func() -> StringName: return pick(TEXTS),
		TYPE_VECTOR2: func() -> Vector2: return _pair(part.call(), part.call(), hostile) * pick([1, 30]),
		TYPE_VECTOR2I: func() -> Vector2i: return size,
		TYPE_VECTOR3: func() -> Vector3: return vector.call() * pick(factors),
		TYPE_VECTOR3I: func() -> Vector3i: return Vector3i(size.x, size.y, size.y),
		TYPE_VECTOR4: func() -> Vector4: return Vector4(part.call(), part.call(), part.call(), part.call()),
		TYPE_COLOR: func() -> Color: return Color(part.call(), part.call(), part.call(), part.call()),
		TYPE_RECT2:
		func() -> Rect2: return Rect2(-part.call(), -part.call(), 30 * part.call(), 30 * part.call()),
		TYPE_AABB: func() -> AABB: return AABB(-vector.call(), 3 * vector.call()),
		TYPE_TRANSFORM3D:
		func() -> Transform3D: return Transform3D(Basis.from_scale(vector.call()), vector.call()),
		TYPE_PACKED_FLOAT32_ARRAY: func() -> PackedFloat32Array: return _several(part),
		TYPE_PACKED_VECTOR3_ARRAY: func() -> PackedVector3Array: return _several(vector),
		TYPE_PACKED_COLOR_ARRAY:
		func() -> PackedColorArray: return _several(make.bind({"type": TYPE_COLOR}, holder)),
		TYPE_RID:
		func() -> RID: return pick([RID(), _resources[0].get_rid(), rid_from_int64(_rng.randi())]),
		TYPE_NODE_PATH: func() -> NodePath: return _path(info, holder, hostile),
		TYPE_OBJECT: func() -> Object: return _object(info, hostile),
		TYPE_ARRAY: func() -> Array: return _array(current, holder),
		TYPE_DICTIONARY: func() -> Dictionary: return {pick(["viscosity", "input_color", 7]): part.call()},
	}
	return makers[info.type].call() if info.type in makers else type_convert(null, info.type)


## In order unless it is hostile, as it may be a range.
func _pair(x: float, y: float, hostile: bool) -> Vector2:
	return Vector2(x, y) if hostile else Vector2(minf(x, y), maxf(x, y))


## Whether a vector has shown that it may be negative.
func _is_signed(current: Variant) -> bool:
	return current is Vector3 and current != current.abs()


func _several(one: Callable) -> Array:
	return range(pick([0, 1, 3, 12])).map(func(_index: int) -> Variant: return one.call())


func _integer(info: Dictionary) -> int:
	var hints: PackedStringArray = info.get("hint_string", "").split(",")
	match info.get("hint"):
		PROPERTY_HINT_ENUM:
			return _rng.randi_range(0, hints.size() - 1)
		PROPERTY_HINT_RANGE:
			return _rng.randi_range(int(hints[0]), mini(int(hints[1]), int(hints[0]) + LARGEST_COUNT))
	return pick(
		[1, 1, 2, 3, 4, 12, 16] if info.get("name") in ["stride", "position_offset"] else [1, 1, 2, 3]
	)


func _number(info: Dictionary) -> float:
	if info.get("name") in ["seconds", "preprocess"]:
		return _rng.randf_range(0, 0.06)
	# An argument has no hint.
	if info.get("name") == "simulation_scale" and info.hint == PROPERTY_HINT_NONE:
		return _rng.randf_range(0.1, 2)
	if info.get("hint") != PROPERTY_HINT_RANGE:
		return _rng.randf_range(0.001, 8)
	var ends: PackedFloat64Array = info.hint_string.split_floats(",")
	return lerpf(ends[0], ends[1], pick([0.0, 1.0, _rng.randf(), 0.1 * _rng.randf()]))


## To a node of the kind that the hint asks for, or if hostile to any other, or to none.
func _path(info: Dictionary, holder: Object, hostile: bool) -> NodePath:
	var kinds: Array = info.get("hint_string", "").split(",", false)
	var fits := func(other: Object) -> bool:
		return (
			other is Node
			and other.is_inside_tree()
			and (hostile or kinds.is_empty() or kinds.any(other.is_class))
		)
	var target: Node = pick(_living.call().filter(fits))
	if target == null or (hostile and _rng.randf() < 0.5):
		return pick(PATHS) if hostile else ^""
	return holder.get_path_to(target) if holder is Node and holder.is_inside_tree() else target.get_path()


## One of a class that the hint asks for, or if hostile any of its type, or null, which is always hostile.
func _object(info: Dictionary, hostile: bool) -> Object:
	var hint: String = "" if hostile else info.get("hint_string", "")
	var kinds: Array = (hint if hint else String(info.class_name)).split(",")
	var fits := func(other: Object) -> bool: return kinds.any(other.is_class)
	var found: Object = pick((_living.call() + _resources).filter(fits))
	if hostile and _rng.randf() < 0.7:
		return null
	was_hostile = was_hostile or found == null
	return found


func _array(current: Variant, holder: Object) -> Array:
	if current is not Array or not current.is_typed():
		return []
	var element := {"type": current.get_typed_builtin(), "class_name": current.get_typed_class_name()}
	return Array(_several(make.bind(element, holder)), element.type, element.class_name, null)
