extends RefCounted
## Makes objects of every class of the add-on, and sets and calls them at random.
##
## It finds them through ClassDB. With FLUID_FX_TRACE set it prints each operation.

const Ledger := preload("res://stress/ledger.gd")
const Values := preload("res://stress/values.gd")
## The engine's nodes that the add-on's look for, or may be given by mistake.
const EXTRAS: Array[StringName] = [
	&"Node",
	&"Node2D",
	&"Node3D",
	&"Sprite2D",
	&"AnimatedSprite2D",
	&"Label",
	&"Line2D",
	&"CollisionShape2D",
	&"Path2D",
	&"Area2D",
	&"RigidBody2D",
	&"TileMapLayer",
	&"SubViewport",
	&"CanvasLayer",
	&"CollisionShape3D",
	&"RigidBody3D",
	&"MeshInstance3D",
	&"DirectionalLight3D",
	&"WorldEnvironment",
]
## What gives those something to show.
const CONTENTS := {
	&"Sprite2D": [&"texture", &"Texture2D"],
	&"CollisionShape2D": [&"shape", &"Shape2D"],
	&"CollisionShape3D": [&"shape", &"Shape3D"],
	&"Path2D": [&"curve", &"Curve2D"],
	&"MeshInstance3D": [&"mesh", &"QuadMesh"],
}
## These add children, which Godot forbids there too.
const ADDERS: Array[String] = ["bake", "setup_children"]
## Whether these are hostile depends on the state of the object, or on how their arguments fit together.
const CONDITIONAL: Array[String] = [
	"bake",
	"release",
	"apply_to",
	"from_liquid",
	"from_volume",
	"emit_burst",
	"set_data_buffer",
	"set_data_buffer_gpu",
	"particle_count",
	"warm_up",
	"set_state",
	"get_density_at",
	"get_temperature_at",
	"get_velocity_at",
	"get_density_along",
]
## These run the scene as a frame does, and so do their messages count.
const RUNNERS: Array[String] = ["advance", "get_state", "get_particle_positions"]
## A liquid with more cells than the first is merely slow, up to the second, past which it is refused.
const SLOW_CELLS := Vector2(2000, 2200000)
const MOST_OTHERS: int = 8

var operations: int = 0
var ledger := Ledger.new()
## The add-on's public classes.
var classes: Array[StringName] = Members.classes()

var _rng: RandomNumberGenerator
var _stage: Node
var _values: Values
var _nodes: Array = []
## Resources, and what methods have returned.
var _others: Array = []
## The objects that are in a call or emit a signal, and so cannot be freed.
var _busy: Array[Object] = []
## Each class's properties and methods.
var _known: Dictionary = {}
## How many of the engine's signals are being handled.
var _engine_signals: int = 0
var _stopped: bool = false


func _init(stage: Node, rng: RandomNumberGenerator) -> void:
	_stage = stage
	_rng = rng
	_values = Values.new(rng, _living)


## Ends the operations in signal handlers.
func stop() -> void:
	_stopped = true


## Frees all that it has made.
func clean_up() -> void:
	stop()
	_others.clear()
	for node: Variant in _nodes:
		if is_instance_valid(node):
			node.free()
	FluidProfiler.set_timestamps(FluidProfiler.TIMESTAMPS_OFF)


func _living_nodes() -> Array:
	_nodes = _nodes.filter(func(node: Variant) -> bool: return is_instance_valid(node))
	return _nodes


func _living() -> Array:
	return _living_nodes() + _others


func _trace(words: Array) -> void:
	ledger.note_change()
	if OS.has_environment("FLUID_FX_TRACE"):
		print(operations, " ", words)


## Sets a property or calls a method of the add-on's.
func _poke(object: Object = null, tame: bool = false) -> void:
	if object == null or not _is_ours(object):
		object = _values.pick((_others if _rng.randf() < 0.05 else _living_nodes()).filter(_is_ours))
	if object == null or (object is Node and object not in _nodes and not tame):
		return
	var properties := _properties(object)
	var methods: Array = _members(object)[1]
	_busy.append(object)
	if not properties.is_empty() and (tame or methods.is_empty() or _rng.randf() < 0.8):
		var property: Dictionary = _values.pick(properties)
		_give(object, property, tame)
	elif not methods.is_empty():
		var method: Dictionary = _values.pick(methods)
		var given: int = method.args.size() - _rng.randi_range(0, method.default_args.size())
		_values.was_hostile = method.name in CONDITIONAL
		var arguments: Array = method.args.slice(0, given).map(_values.make.bind(object))
		_trace([object, method.name, arguments])
		var is_refused: bool = (
			method.name == "advance" and not (arguments[0] >= 0.0 and arguments[0] <= 30.0)
		)
		if method.name in RUNNERS and not is_refused:
			if _engine_signals == 0:
				object.callv(method.name, arguments)
		elif _engine_signals == 0 or method.name not in ADDERS:
			var operation := object.callv.bind(method.name, arguments)
			_keep(ledger.run(operation, _values.was_hostile, [object.get_class(), method.name, arguments]))
	_busy.pop_back()


## Sets a property to a random value.
func _give(object: Object, property: Dictionary, tame: bool) -> void:
	var is_locked: bool = (
		object is VfxParticleSystem3D and property.name == "max_particles" and object.is_playing()
	)
	_values.was_hostile = is_locked or property.name in CONDITIONAL
	var value: Variant = _values.make(property, object, object.get(property.name), tame)
	_trace([object, property.name, value])
	ledger.run(
		object.set.bind(property.name, value),
		_values.was_hostile,
		[object.get_class(), property.name, value]
	)
	if object is FluidVolume3D and object.resolution > 16:
		object.resolution = 8 + object.resolution % 9
	if object is FluidSurface3D and object.resolution > 48:
		object.resolution = 16 + object.resolution % 33
	if object is FluidLiquid2D or object is FluidLiquid3D:
		var sides: Variant = (object.size / object.cell_size).maxf(2.0)
		var cells: float = sides.x * sides.y * (sides.z if sides is Vector3 else 1.0)
		if cells > SLOW_CELLS.x and cells < SLOW_CELLS.y:
			object.cell_size *= sides.length() / 12.0


func _is_ours(object: Object) -> bool:
	return ClassDB.class_get_api_type(object.get_class()) == ClassDB.API_EXTENSION


func _is_public(method: Dictionary) -> bool:
	return not method.name.begins_with("_")


func _properties(object: Object) -> Array:
	return _members(object)[0]


## Its properties, and its methods but for their accessors.
func _members(object: Object) -> Array:
	var type := object.get_class()
	# The object's own list has the hints that it narrows.
	var is_value := func(it: Dictionary) -> bool:
		var is_inherited := (
			ClassDB.class_get_property_getter(ClassDB.get_parent_class(type), it.name) != &""
		)
		return it.type not in [TYPE_NIL, TYPE_CALLABLE] and not is_inherited and it.name != "script"
	var is_own := func(it: Dictionary) -> bool:
		return _is_public(it) and not (it.name.substr(1, 3) == "et_" and it.name.substr(4) in object)
	if type not in _known:
		var methods := ClassDB.class_get_method_list(type, true).filter(is_own)
		# Their order differs from one build to the next, and a seed must give the same run in each.
		methods.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.name < b.name)
		_known[type] = [object.get_property_list().filter(is_value), methods]
	return _known[type]


func _keep(result: Variant) -> void:
	if result is RefCounted and result is not Image and result not in _others:
		_others.append(result)
		_others = _others.slice(-MOST_OTHERS)


## An effect with a controller, built outside the tree and then added.
func _cast() -> void:
	var root := _make(_values.pick([&"Node2D", &"Node2D", &"Node3D"]))
	root.add_child(_make(&"FluidSimulationController"))
	root.add_child(_make(&"FluidBrushNode"))
	var shape := _rng.randi_range(0, FluidBrushNode.SHAPE_NODE_CAPTURE)
	var painting := {
		"emit_mode": FluidBrushNode.EMIT_MODE_NODE_CENTER, "input_radius": 0.5, "brush_shape": shape
	}
	Rig.configure(root.get_child(1), painting)
	for _index: int in _rng.randi_range(0, 4):
		_add(root)
	if _rng.randf() < 0.3:
		var sensor: Node = Rig.configure(_make(&"FluidSensorNode"), {"threshold": 0.01, "enabled": true})
		sensor.add_child(Rig.configure(_make(&"CollisionShape2D"), {"shape": Rig.circle(2)}))
		root.add_child(sensor)
	_trace(["cast", root, root.get_children()])
	_stage.add_child(root)
	root.get_children().filter(_is_ours).map(_wire)


## A 3D effect or a liquid that is set going.
func _cast_3d() -> void:
	var root := _make(
		_values.pick(
			[
				&"VfxParticleSystem3D",
				&"FluidRenderer3D",
				&"FluidLiquid2D",
				&"FluidLiquid3D",
				&"FluidVolume3D",
				&"FluidSurface3D"
			]
		)
	)
	if root is FluidLiquid2D or root is FluidLiquid3D:
		root.add_child(_make(root.get_class().replace("Liquid", "LiquidEmitter")))
		_add(root)
	elif root is FluidVolume3D:
		root.add_child(_make(&"FluidVolumeEmitter3D"))
		_add(root)
	elif root is FluidSurface3D:
		root.ripple(Vector3.ZERO, 1.0, 0.1)
		_add(root)
	elif root is VfxParticleSystem3D:
		root.autoplay = true
		for _index: int in _rng.randi_range(1, 2):
			root.add_child(_make(&"VfxParticleEmitter3D"))
	else:
		root.set_points(PackedVector3Array([Vector3.ZERO, Vector3(0.1, 0, 0), Vector3(0, 0.1, 3)]))
	_trace(["cast", root, root.get_children()])
	_stage.add_child(root)
	root.get_children().filter(_is_ours).map(_wire)


## Gives a node the other nodes and the resources that its modes need.
func _wire(node: Node) -> void:
	for property: Dictionary in _properties(node):
		if property.type in [TYPE_NODE_PATH, TYPE_OBJECT] and _rng.randf() < 0.6:
			_give(node, property, true)


func _add(parent: Node = null) -> void:
	parent = parent if parent != null else _values.pick(_living_nodes() + [_stage])
	var made := _make(_values.pick(classes if _rng.randf() < 0.65 else EXTRAS))
	if made is Node:
		_trace(["add", made, "to", parent])
		parent.add_child(made)
		if made is Node2D and made.get_class() in classes and _rng.randf() < 0.6:
			var outline := _make(&"CollisionShape2D")
			outline.shape = _values.pick([outline.shape, Rig.circle(2)])
			made.add_child(outline)
		if made.get_class() in ["FluidObstacle3D", "FluidForce3D", "FluidSensor3D"] and _rng.randf() < 0.8:
			made.add_child(_make(&"CollisionShape3D"))


func _make(type: StringName) -> Object:
	var made: Object = ClassDB.instantiate(type)
	if type in classes:
		_shrink(made)
		for _index: int in _rng.randi_range(0, mini(12, _properties(made).size() / 2)):
			_poke(made, true)
	elif type in CONTENTS:
		made.set(CONTENTS[type][0], _values.resource(CONTENTS[type][1]))
	if made is CanvasItem and _rng.randf() < 0.1:
		made.material = CanvasItemMaterial.new()
	if made is SubViewport:
		made.size = Vector2i(8, 8)
	if made is Label:
		made.text = "Ink"
	if made is Node:
		_adopt(made)
	else:
		_keep(made)
	return made


## Replaces the defaults of sizes and counts.
func _shrink(object: Object) -> void:
	for property: Dictionary in _properties(object):
		var is_count: bool = property.type == TYPE_INT and property.hint == PROPERTY_HINT_RANGE
		if is_count or property.type in [TYPE_VECTOR2I, TYPE_VECTOR3I]:
			_give(object, property, true)


func _adopt(node: Node) -> void:
	_nodes.append(node)
