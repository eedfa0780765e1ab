extends FluidTest
## Physics interpolation, at 30 ticks and 144 frames a second.
## launch: --fixed-fps 144

var _body: Node2D
var _camera: Camera2D


func _physics_process(_delta: float) -> void:
	if _body != null:
		_body.position.x += 9.0
		_camera.position.x += 5.0


func test_stamps_stay_on_the_drawn_sprite() -> void:
	for mode: int in [FluidBrushNode.EMIT_MODE_TARGET_NODE, FluidBrushNode.EMIT_MODE_NODE_CENTER]:
		var rig := _chase(mode)
		rig.brush.continuous_ink_mode = false
		await frames(6)
		var worst := 0.0
		for _frame: int in 12:
			rig.controller.clear()
			var image := await screenshot()
			var sprite := Ink.seen(image.get_region(Rect2i(60, 80, 200, 20)))
			var stamp := Ink.seen(image.get_region(Rect2i(60, 110, 200, 20)))
			check_greater(stamp.total, 20.0)
			worst = maxf(worst, absf(stamp.centroid.x - sprite.centroid.x))
		check_less(worst, 1.0, "pixels between the stamp and the sprite, in emit mode %d" % mode)
		_body = null
		get_child(0).queue_free()
		await frames(1)


func test_a_teleport_leaves_no_streak() -> void:
	var rig := _chase(FluidBrushNode.EMIT_MODE_TARGET_NODE)
	await frames(3)
	await get_tree().physics_frame
	_body.position.y += 40
	_body.reset_physics_interpolation()
	await frames(6)
	var ink := rig.ink()
	var across := range(-64, 64).map(func(x: int) -> float: return ink.at(Vector2(x, 20)).a)
	check_eq(across.max(), 0.0)
	check_greater(ink.spread.y, 15.0, "ink at both ends")


func test_a_followed_node_keeps_its_children_and_can_be_copied() -> void:
	var rig := _chase(FluidBrushNode.EMIT_MODE_TARGET_NODE)
	rig.add_effect(Rig.circle(20))
	await frames(6)
	var copy := _body.duplicate()
	check_eq([_body.get_child_count(), copy.get_child_count()], [1, 1])
	await frames(2)
	check_eq(copy.get_child_count(true), 1, "with the hidden ones")
	copy.free()


## Godot 4.4 does this itself in [method Node.duplicate].
func test_a_copy_of_a_hidden_child_is_never_seen() -> void:
	var rig := _chase(FluidBrushNode.EMIT_MODE_TARGET_NODE)
	await frames(6)
	rig.brush.emit_trigger = FluidBrushNode.EMIT_TRIGGER_CLICK
	await frames(2)
	for original: Node in [_body, rig.brush]:
		var copy := Node2D.new()
		copy.add_child(original.get_child(-1, true).duplicate())
		check_eq([copy.get_child_count(), copy.get_child_count(true)], [0, 1])
		await frames(2)
		check_eq(copy.get_child_count(true), 0)
		copy.free()


## A running body, with its sprite 30 px above it, and a camera that falls behind.
func _chase(mode: int) -> Rig:
	Engine.physics_ticks_per_second = 30
	get_tree().physics_interpolation = true
	var stage := Node2D.new()
	add_child(stage)
	var settings := {"position": Rig.MIDDLE, "process_callback": Camera2D.CAMERA2D_PROCESS_PHYSICS}
	_camera = Rig.configure(Camera2D.new(), settings)
	stage.add_child(_camera)
	var rig := Rig.new(stage, {"world_space": true, "edge_fade": 0.0})
	_body = rig
	if mode == FluidBrushNode.EMIT_MODE_TARGET_NODE:
		_body = rig.add_named(Node2D.new(), "Body", {"position": Vector2(-20, 0)})
	var square := Rig.texture(Vector2i(8, 8), func(_uv: Vector2) -> Color: return Color.WHITE)
	_body.add_child(Rig.configure(Sprite2D.new(), {"texture": square, "position": Vector2(0, -30)}))
	rig.add_pen({"emit_mode": mode, "emit_target_path": ^"../Body", "input_radius": 0.06})
	return rig
