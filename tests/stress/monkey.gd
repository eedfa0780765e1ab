extends RefCounted
## Does random things that a script may do to every class of the add-on, which it finds through ClassDB.
##
## It keeps to Godot's own rules, so that any message but the add-on's refusals is the add-on's fault.
## With FLUID_FX_TRACE set it prints each operation.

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
	&"MeshInstance3D",
	&"GPUParticles3D",
	&"GPUParticlesCollisionBox3D",
	&"GPUParticlesAttractorSphere3D"
]
## What gives those something to show.
const CONTENTS := {
	&"Sprite2D": [&"texture", &"Texture2D"],
	&"CollisionShape2D": [&"shape", &"Shape2D"],
	&"Path2D": [&"curve", &"Curve2D"],
	&"MeshInstance3D": [&"mesh", &"QuadMesh"],
}
## In these the tree may not be changed, so handlers only set and call.
const ENGINE_SIGNALS: Array[StringName] = [
	&"ready", &"tree_entered", &"tree_exiting", &"child_entered_tree", &"child_exiting_tree", &"size_changed"
]
## These add children, which Godot forbids there too.
const ADDERS: Array[String] = ["bake", "setup_children"]
const MOST_NODES: int = 30
const MOST_OTHERS: int = 8

var operations: int = 0
## How often each of the add-on's signals was handled.
var signals: Dictionary = {}
## The add-on's public classes.
var classes: Array[StringName] = []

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
	stage.get_tree().node_added.connect(_on_engine_signal)
	for type: StringName in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and ClassDB.can_instantiate(type):
			# An internal class offers scripts nothing.
			if ClassDB.class_get_method_list(type, true).any(_is_public):
				classes.append(type)
	classes.sort_custom(func(a: String, b: String) -> bool: return a < b)


func step() -> void:
	var deeds: Array[Callable] = [_poke, _move, _cast, _add, _rearrange, _remove, _meddle]
	var crowded := _living_nodes().size() > MOST_NODES
	var weights := PackedFloat32Array(
		[80, 8, 0 if crowded else 3, 0 if crowded else 2, 1, 2 if crowded else 0.5, 2]
	)
	operations += 1
	deeds[_rng.rand_weighted(weights)].call()


## Frees all that it has made.
func clean_up() -> void:
	_stopped = true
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
		var value: Variant = _values.make(property, object, object.get(property.name), tame)
		_trace([object, property.name, value])
		object.set(property.name, value)
	elif not methods.is_empty():
		var method: Dictionary = _values.pick(methods)
		var arguments: Array = method.args.map(_values.make.bind(object))
		_trace([object, method.name, arguments])
		if _engine_signals == 0 or method.name not in ADDERS:
			_keep(object.callv(method.name, arguments))
	_busy.pop_back()


func _is_ours(object: Object) -> bool:
	return ClassDB.class_get_api_type(object.get_class()) == ClassDB.API_EXTENSION


func _is_public(method: Dictionary) -> bool:
	return not method.name.begins_with("_")


func _properties(object: Object) -> Array:
	return _members(object)[0]


## Its properties, and its methods but for their accessors.
func _members(object: Object) -> Array:
	var type := object.get_class()
	var is_value := func(it: Dictionary) -> bool: return it.type not in [TYPE_NIL, TYPE_CALLABLE]
	var is_own := func(it: Dictionary) -> bool:
		return _is_public(it) and not (it.name.substr(1, 3) == "et_" and it.name.substr(4) in object)
	if type not in _known:
		_known[type] = [
			ClassDB.class_get_property_list(type, true).filter(is_value),
			ClassDB.class_get_method_list(type, true).filter(is_own)
		]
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


## Gives a node the other nodes and the resources that its modes need.
func _wire(node: Node) -> void:
	for property: Dictionary in _properties(node):
		if property.type in [TYPE_NODE_PATH, TYPE_OBJECT] and _rng.randf() < 0.6:
			node.set(property.name, _values.make(property, node, null, true))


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
			object.set(property.name, _values.make(property, object, null, true))


func _adopt(node: Node) -> void:
	if node in _nodes or _stopped:
		return
	_nodes.append(node)
	if node is CanvasItem and _rng.randf() < 0.3:
		node.add_to_group(&"fluid_capture")
	var own: Array = ClassDB.class_get_signal_list(node.get_class(), true) if _is_ours(node) else []
	for info: Dictionary in own:
		var handler := _on_own_signal.bind(node, info.name)
		node.connect(info.name, handler.unbind(info.args.size()) if info.args else handler)
	for event: StringName in ENGINE_SIGNALS.filter(node.has_signal):
		var handler := _on_engine_signal.bind(node)
		node.connect(event, handler.unbind(1) if event.begins_with("child_") else handler)
	node.get_children().map(_adopt)


func _on_own_signal(emitter: Node, event: String) -> void:
	signals[event] = signals.get(event, 0) + 1
	if _stopped or _busy.size() > 2:
		return
	_trace(["in", event, "of", emitter])
	_busy.append(emitter)
	for _index: int in _rng.randi_range(0, 3):
		operations += 1
		_values.pick([_poke.bind(emitter), _poke, _rearrange, _rearrange.bind(emitter), _remove]).call()
	if _rng.randf() < 0.1:
		_remove(emitter)
	_busy.pop_back()


func _on_engine_signal(emitter: Node) -> void:
	if not _stopped and _busy.size() < 2 and _rng.randf() < 0.3:
		operations += 1
		_trace(["in an engine signal of", emitter])
		_engine_signals += 1
		_poke(emitter if _is_ours(emitter) else _values.pick([emitter.get_parent(), null]))
		_engine_signals -= 1


func _move() -> void:
	var node: Node = _values.pick(_living_nodes())
	var far: float = _values.pick([10.0, 10.0, 10.0, 1e6])
	_trace(["move", node, far])
	if node is Node2D:
		node.position = Vector2(_rng.randfn(), _rng.randfn()) * far
		node.rotation = _rng.randf_range(-4, 4)
		node.scale = Vector2(_values.pick([1, 1, 1, -1, 0, 30]), _values.pick([1, 1, 1, 0.01]))
	elif node is Node3D:
		node.position = Vector3(_rng.randfn(), _rng.randfn(), _rng.randfn()) * 0.1 * far
		node.rotation.x = _rng.randf_range(-4, 4)
	if node is CanvasItem or node is Node3D:
		node.visible = _rng.randf() < 0.9


## Reparents a node, takes it out of the tree, or copies it.
func _rearrange(node: Node = null) -> void:
	node = node if node != null else _values.pick(_living_nodes())
	var parent: Node = _values.pick(_living_nodes() + [_stage, _stage, null])
	if node == null or node == parent or (parent != null and node.is_ancestor_of(parent)):
		return
	_trace(["put", node, "under", parent])
	if _rng.randf() < 0.15 and _nodes.size() < MOST_NODES:
		node = node.duplicate()
		_adopt(node)
	elif node.get_parent() != null:
		node.get_parent().remove_child(node)
	if parent != null:
		parent.add_child(node)


func _remove(node: Node = null) -> void:
	# Whole effects and loose nodes go more often, or the scene would fill with parts that do nothing.
	var is_top := func(it: Node) -> bool: return it.get_parent() in [null, _stage]
	node = (
		node
		if node != null
		else _values.pick(_living_nodes() + _nodes.filter(is_top) + _nodes.filter(is_top))
	)
	if node == null:
		return
	var holds := func(busy: Object) -> bool:
		return busy == node or (busy is Node and node.is_ancestor_of(busy))
	_trace(["free", node])
	if _busy.any(holds) or _rng.randf() < 0.3:
		node.queue_free()
		return
	# Godot forbids any call on what it is freeing.
	_busy.append_array([null, null, null])
	node.free()
	_busy.resize(_busy.size() - 3)


## Changes what surrounds the effects.
func _meddle() -> void:
	var tree := _stage.get_tree()
	var node: Node = _values.pick(_living_nodes() + [_stage])
	var choice := _rng.randi_range(0, 7)
	_trace(["meddle", choice, node])
	match choice:
		0:
			tree.paused = _rng.randf() < 0.1
		1:
			Engine.time_scale = _values.pick([1.0, 1.0, 1.0, 1.0, 0.0, 0.1, 4.0])
		2:
			tree.physics_interpolation = _rng.randf() < 0.3
		3:
			node.reset_physics_interpolation()
		4:
			FluidProfiler.set_timestamps(_rng.randi_range(-3, 3))
		5:
			var click := {"button_index": MOUSE_BUTTON_LEFT, "pressed": _rng.randf() < 0.7}
			_stage.get_viewport().push_input(Rig.configure(InputEventMouseButton.new(), click))
		6:
			# What the add-on has added, such as a capture's layers, is played with too.
			node.get_children().filter(func(child: Node) -> bool: return child is not Camera3D).map(_adopt)
		7:
			if node is CanvasItem:
				node.material = _values.pick([null, CanvasItemMaterial.new()])
				node.use_parent_material = _rng.randf() < 0.2
			if node is SubViewport and node.is_inside_tree():
				_keep(node.get_texture())
