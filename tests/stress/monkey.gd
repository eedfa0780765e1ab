extends "res://stress/maker.gd"
## Does whatever a script may do to the add-on's nodes, also inside signal handlers.
##
## It keeps to Godot's own rules, so that any message but the add-on's refusals is the add-on's fault.

## In these the tree may not be changed, so handlers only set and call.
const ENGINE_SIGNALS: Array[StringName] = [
	&"ready",
	&"tree_entered",
	&"tree_exiting",
	&"child_entered_tree",
	&"child_exiting_tree",
	&"size_changed"
]
const MOST_NODES: int = 30

## How often each of the add-on's signals was handled.
var signals: Dictionary = {}


func _init(stage: Node, rng: RandomNumberGenerator) -> void:
	super(stage, rng)
	stage.get_tree().node_added.connect(_on_engine_signal)


func step() -> void:
	var deeds: Array[Callable] = [_poke, _move, _cast, _cast_3d, _add, _rearrange, _remove, _meddle]
	var crowded := _living_nodes().size() > MOST_NODES
	var weights := PackedFloat32Array([80, 8, 0, 0, 0, 1, 2, 3] if crowded else [80, 8, 3, 3, 2, 1, 0.5, 3])
	operations += 1
	deeds[_rng.rand_weighted(weights)].call()


func _adopt(node: Node) -> void:
	if node in _nodes or _stopped:
		return
	super(node)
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
	var choice := _rng.randi_range(0, 9)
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
		8:
			# Godot cannot draw an omni light into fewer than four pixels.
			_stage.size = Vector2i(_rng.randi_range(2, 32), _rng.randi_range(2, 24)).maxi(4)
			_stage.transparent_bg = _rng.randf() < 0.3
			_stage.use_hdr_2d = _rng.randf() < 0.3
		9:
			_values.edit_a_resource()
