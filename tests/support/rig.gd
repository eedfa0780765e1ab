class_name Rig
extends Node2D
## A small controller and the nodes that act on it, with the area's centre at this node.

const SIZE := Vector2i(128, 96)
## The centre of the test window.
const MIDDLE := Vector2(160, 120)
## Brush settings whose ink stays as it was laid.
const INERT := {
	"force_scale": 0.0,
	"dye_dissipation": 1.0,
	"dye_evaporation": 0.0,
	"dye_diffusion": 0.0,
}

var controller := FluidSimulationController.new()
## The last of each that was added.
var brush: FluidBrushNode
var effect: FluidEffectNode
var shape: CollisionShape2D


## Joins [param parent] in the middle of the window, with these settings on the controller.
func _init(parent: Node, settings: Dictionary = {}) -> void:
	position = MIDDLE
	configure(controller, {"texture_size": SIZE, "use_deferred_init": false}.merged(settings, true))
	add_child(controller)
	parent.add_child(self)


static func configure(object: Object, settings: Dictionary) -> Object:
	for property: String in settings:
		assert(property in object, "no property " + property)
		object.set(property, settings[property])
	return object


## A viewport that is drawn in every frame, over black.
static func viewport(parent: Node, size: Vector2i) -> SubViewport:
	var view := SubViewport.new()
	view.size = size
	view.disable_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	parent.add_child(view)
	return view


## A picture whose colour at each UV is what [param color_at] returns.
static func picture(size: Vector2i, color_at: Callable) -> Image:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	for y: int in size.y:
		for x: int in size.x:
			image.set_pixel(x, y, color_at.call((Vector2(x, y) + Vector2(0.5, 0.5)) / Vector2(size)))
	return image


static func texture(size: Vector2i, color_at: Callable) -> ImageTexture:
	return ImageTexture.create_from_image(picture(size, color_at))


static func circle(radius: float) -> Shape2D:
	return configure(CircleShape2D.new(), {"radius": radius})


static func curve(points: Array) -> Curve2D:
	var result := Curve2D.new()
	for point: Vector2 in points:
		result.add_point(point)
	return result


## Adds a brush that emits at its own position.
func add_brush(settings: Dictionary = {}) -> FluidBrushNode:
	var defaults := {"emit_mode": FluidBrushNode.EMIT_MODE_NODE_CENTER, "input_radius": 0.08}
	brush = configure(FluidBrushNode.new(), defaults.merged(settings, true))
	add_child(brush)
	return brush


## Adds a brush that neither stirs nor fades.
func add_pen(settings: Dictionary = {}) -> FluidBrushNode:
	return add_brush(INERT.merged(settings, true))


## Lays one stamp that neither stirs nor fades.
func add_dot(at: Vector2, settings: Dictionary = {}) -> FluidBrushNode:
	add_pen({"position": at, "emit_trigger": FluidBrushNode.EMIT_TRIGGER_SIGNAL}.merged(settings, true))
	brush.emit_once()
	return brush


func add_effect(outline: Shape2D, settings: Dictionary = {}) -> FluidEffectNode:
	effect = configure(FluidEffectNode.new(), settings)
	if outline != null:
		shape = CollisionShape2D.new()
		shape.shape = outline
		effect.add_child(shape)
	add_child(effect)
	return effect


## Adds a node for paths such as "../Marker" to lead to.
func add_named(node: Node, node_name: String, settings: Dictionary = {}) -> Node:
	node.name = node_name
	add_child(configure(node, settings))
	return node


func ink() -> Ink:
	return Ink.of(controller)


func flow() -> Flow:
	return Flow.new(controller)


## The first one under a control that shows a text.
static func button(root: Node, text: String) -> Button:
	var buttons := root.find_children("*", "Button", true, false)
	return buttons.filter(func(it: Button) -> bool: return it.text == text)[0]
