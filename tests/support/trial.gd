class_name Trial
extends Rig
## One short scene in a viewport of its own, with one node's settings chosen by a row of the property table.

const AREA := Vector2i(64, 48)
const FRAMES: int = 16
const TEXTURED := {"brush_shape": FluidBrushNode.SHAPE_TEXTURE, "input_radius": 0.3}
const SPRAYING := {"spray_direction_mode": FluidBrushNode.SPRAY_FIXED, "spray_force": 0.04}

var view: SubViewport
var marker: Node2D
## Called with the frame's number before each frame.
var animate := func(_frame: int) -> void: pass
## The ink and the flow after the first frame.
var first: Ink
var first_flow: Flow
## Whether the controller has been freed.
var is_gone: bool:
	get:
		return not is_instance_valid(controller)


## Builds the scene that the method [param scene] describes.
func _init(parent: Node, scene: String) -> void:
	view = viewport(parent, AREA)
	super(view, {"texture_size": AREA})
	position = 0.5 * AREA
	marker = add_named(Node2D.new(), "Marker", {"position": Vector2(0, 14), "rotation": 0.5 * PI})
	add_named(Node2D.new(), "Other", {"position": Vector2(0, -14)})
	# A controller that is a scene's root frees only itself when it has finished.
	controller.scene_file_path = "res://trial.tscn"
	call("_" + scene)


## What is on screen, around the area's centre.
func seen() -> Ink:
	var light := Ink.seen(view.get_texture().get_image())
	light.area.position -= position
	light.centroid -= position
	return light


## A stamp that stays.
func _dot() -> void:
	add_pen({"input_radius": 0.25, "input_color": Color(0.5, 0.25, 0.1)})
	animate = func(frame: int) -> void: brush.emitting = brush.emitting and frame < 1


## A stamp under a light that is high up on the right.
func _lit_dot() -> void:
	_dot()
	configure(controller, {"lighting_model": 1, "lighting_ambient": 0.0, "lighting_relief": 0.1})
	add_named(DirectionalLight2D.new(), "Sun", {"rotation": 0.5 * PI, "height": 0.7})


func _fading_dot() -> void:
	_dot()
	brush.dye_dissipation = 0.95


func _hot_dot() -> void:
	_dot()
	brush.temperature = 1.0


func _flame() -> void:
	controller.seed = 1
	add_pen({"input_radius": 0.15, "emit_dye": false, "fuel": 1.0, "temperature": 0.6})


## A stamp of fuel, which is lit at its left edge in the eighth frame.
func _fuse() -> void:
	controller.buoyancy = 0.0
	add_dot(Vector2.ZERO, {"input_radius": 0.45, "emit_dye": false, "fuel": 1.0})
	var spark := add_pen({"position": Vector2(-14, 0), "emit_dye": false, "temperature": 1.0})
	animate = func(frame: int) -> void: spark.emitting = frame >= 8


## A fog with a hole.
func _fog() -> void:
	configure(controller, {"seed": 1, "ambient_color": Color(1, 1, 1, 0.5), "ambient_size": 8.0})
	add_dot(Vector2.ZERO, {"input_radius": 0.2, "inject_strength": 0.0, "inject_blend": 0.0})


func _stirred_dot() -> void:
	_dot()
	configure(controller, {"seed": 1, "turbulence": 1.0})


## A stamp and a field that are no siblings of the controller, and reach it by its layer.
func _visited() -> void:
	_field()
	controller.seed = 1
	for node: Node in [brush, effect]:
		node.reach = FluidBrushNode.REACH_LAYERS
		node.reparent(get_node("Other"), false)
		node.position.y += 14


## A stamp whose faintest ink is kept.
func _uncut_dot() -> void:
	_dot()
	controller.dye_hard_clear_threshold = 0.0


func _sensed_dot() -> void:
	_dot()
	add_named(FluidSensorNode.new(), "Sensor").add_child(
		configure(CollisionShape2D.new(), {"shape": circle(8)})
	)


func _walled_dot() -> void:
	_dot()
	add_named(FluidObstacleNode.new(), "Wall").add_child(
		configure(CollisionShape2D.new(), {"shape": circle(8)})
	)


func _edge_dot() -> void:
	_dot()
	brush.position.x = 28


func _empty() -> void:
	add_brush({"emitting": false})


## A stamp, after which the controller moves away.
func _left_behind() -> void:
	add_dot(Vector2.ZERO, {"input_radius": 0.2})
	animate = func(frame: int) -> void: controller.position.x = frame


## A blue stamp on a wide red one.
func _overlap() -> void:
	add_dot(Vector2.ZERO, {"input_radius": 0.48, "input_color": Color.RED})
	_dot()
	configure(brush, {"input_radius": 0.2, "input_color": Color.BLUE})


## A stroke to the right for half of the time.
func _stroke() -> void:
	add_brush({"input_radius": 0.12})
	animate = func(frame: int) -> void:
		brush.position.x = -20.0 + frame
		brush.emitting = frame < 8


## A stroke that goes on to the end.
func _long_stroke() -> void:
	add_brush({"input_radius": 0.12})
	animate = func(frame: int) -> void: brush.position.x = -20.0 + 1.5 * frame


## A fifth of a circle in each frame.
func _whirl() -> void:
	add_pen({"input_radius": 0.06})
	animate = func(frame: int) -> void: brush.position = 18.0 * Vector2.from_angle(mini(frame, 5) * 1.25)


## A splat that flies to the right.
func _puff() -> void:
	controller.splat(position + Vector2(-10, 0), 9, Color.WHITE, Vector2(50, 0))


## Ink that is blown to the right edge.
func _gale() -> void:
	add_dot(Vector2(22, 0), {"input_radius": 0.15})
	add_effect(circle(200), {"force_mode": FluidEffectNode.FORCE_DIRECTION, "strength": 6.0})
	effect.direction_vector = Vector2.RIGHT


func _spray() -> void:
	add_pen(SPRAYING.merged({"input_radius": 0.12}))


## A spray that moves down for half of the time.
func _moving_spray() -> void:
	_spray()
	animate = func(frame: int) -> void: brush.position.y = mini(frame, 7) - 10.0


## A spray whose aim jumps from right to down in the last frame.
func _swung_spray() -> void:
	_spray()
	configure(brush, {"spray_profile": FluidBrushNode.PROFILE_PARALLEL, "emitting": false})
	animate = func(frame: int) -> void:
		brush.emitting = frame >= FRAMES - 2
		brush.spray_fixed_direction = Vector2.DOWN if frame == FRAMES - 1 else Vector2.RIGHT


## A bar, 24 by 8 pixels, of which only the upper right quarter is opaque, and green.
func _flag() -> void:
	_dot()
	var quarter := func(uv: Vector2) -> Color: return Color(0, 1, 0, float(uv.x > 0.5 and uv.y < 0.5))
	configure(brush, TEXTURED.merged({"brush_texture": texture(Vector2i(24, 8), quarter)}))


## The bar, which makes a quarter turn between two frames.
func _swung_flag() -> void:
	_flag()
	brush.brush_rotation_source = FluidBrushNode.ROTATION_THIS_NODE
	animate = func(frame: int) -> void: brush.rotation = 0.5 * PI * mini(frame, 1)


## A square with a red, a grey and a dark blue band, from left to right.
func _bands() -> void:
	_dot()
	var bands := func(uv: Vector2) -> Color: return [Color.RED, Color.GRAY, Color(0, 0, 0.4)][int(3 * uv.x)]
	configure(brush, TEXTURED.merged({"brush_texture": texture(Vector2i(24, 24), bands)}))


## A square that goes from clear on the left to opaque on the right.
func _ramp() -> void:
	_dot()
	var ramp := func(uv: Vector2) -> Color: return Color(1, 1, 1, uv.x)
	configure(brush, TEXTURED.merged({"brush_texture": texture(Vector2i(24, 24), ramp)}))


## A stamp with a gradient from red to blue.
func _rainbow() -> void:
	_dot()
	var ramp := func(uv: Vector2) -> Color: return Color.RED.lerp(Color.BLUE, uv.x)
	brush.gradient_texture = texture(Vector2i(16, 1), ramp)
	brush.inject_color_mode = FluidBrushNode.COLOR_GRADIENT


## Two viewports, in which a square moves to the right: high up in Upper, and low down in Lower.
func _viewports() -> void:
	var squares := []
	for view_name: String in ["Upper", "Lower"]:
		var source := configure(viewport(self, AREA), {"name": view_name, "transparent_bg": true})
		var place := Vector2(10, 6 if view_name == "Upper" else 30)
		squares.append(configure(ColorRect.new(), {"position": place, "size": Vector2(12, 12)}))
		source.add_child(squares.back())
	add_brush(
		{"brush_shape": FluidBrushNode.SHAPE_GLOBAL_TEXTURE, "global_texture_viewport_path": ^"../Upper"}
	)
	animate = func(frame: int) -> void:
		for square: ColorRect in squares:
			square.position.x = 10 + frame


## A stamp to the right of a field's centre.
func _field() -> void:
	add_dot(Vector2(10, 0), {"input_radius": 0.1})
	add_effect(circle(23))
	add_named(Path2D.new(), "Down", {"curve": curve([Vector2(10, -24), Vector2(10, 24)])})
	add_named(Path2D.new(), "Up", {"curve": curve([Vector2(10, 24), Vector2(10, -24)])})


## A field without a shape, along a path that runs to the right and bulges downwards.
func _stream() -> void:
	controller.auto_sleep_enabled = false
	var bulge := Curve2D.new()
	bulge.add_point(Vector2(-24, -12), Vector2.ZERO, Vector2(0, 36))
	bulge.add_point(Vector2(24, -12), Vector2(0, 36))
	add_named(Path2D.new(), "Path", {"curve": bulge})
	add_effect(null, {"force_mode": FluidEffectNode.FORCE_PATH, "path": ^"../Path", "path_width": 14.0})


## The same along a long zigzag, whose legs are too close for a coarse table to tell apart.
func _zigzag() -> void:
	_stream()
	var points := []
	for leg: int in range(-8, 9):
		var way := 1.0 if leg % 2 == 0 else -1.0
		points.append_array([Vector2(-90 * way, 12 * leg), Vector2(90 * way, 12 * leg)])
	get_node("Path").curve = curve(points)
