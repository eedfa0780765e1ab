extends FluidTest
## What the capture suites share: a still, exact effect, and ways to measure pictures.
##
## The effect's area is the window's top left corner, so a pixel of the window is the same pixel of the ink.

const AREA := Vector2i(128, 96)
const MIDDLE := Vector2(64, 48)
const GROUP := &"fluid_capture"

var effect: Node2D
var controller: FluidSimulationController
var brush: FluidBrushNode
var capture: GroupNoiseCaptureViewport


## Adds a hidden controller and a brush whose ink neither flows nor fades.
func add_effect(parent: Node = self) -> void:
	effect = Node2D.new()
	effect.position = MIDDLE
	controller = FluidSimulationController.new()
	controller.texture_size = AREA
	controller.use_deferred_init = false
	controller.simulation_scale = 0.25
	controller.visible = false
	controller.edge_fade = 0.0
	effect.add_child(controller, true)
	brush = FluidBrushNode.new()
	brush.emit_mode = FluidBrushNode.EMIT_MODE_NODE_CENTER
	brush.emit_trigger = FluidBrushNode.EMIT_TRIGGER_SIGNAL
	brush.inject_color_mode = FluidBrushNode.COLOR_BRUSH_TEXTURE
	brush.force_scale = 0.0
	brush.inject_blend = 0.0
	brush.dye_dissipation = 1.0
	brush.dye_evaporation = 0.0
	brush.dye_diffusion = 0.0
	effect.add_child(brush, true)
	parent.add_child(effect)


## Adds an effect whose brush reads a capture that erodes nothing.
func add_capture(parent: Node = self, pooled: bool = false) -> void:
	add_effect(parent)
	capture = GroupNoiseCaptureViewport.new()
	capture.name = "Capture"
	capture.noise_threshold = 0.0
	capture.pool_subviewports = pooled
	effect.add_child(capture)
	brush.brush_shape = FluidBrushNode.SHAPE_GLOBAL_TEXTURE
	brush.global_texture_viewport_path = ^"../Capture/FinalLayer"


## Adds an effect whose brush lays ink exactly over [param target].
func add_node_capture(target: Node) -> void:
	add_effect()
	brush.brush_shape = FluidBrushNode.SHAPE_NODE_CAPTURE
	brush.emit_mode = FluidBrushNode.EMIT_MODE_TARGET_NODE
	brush.emit_target_path = target.get_path()
	brush.brush_texture_size_mode = FluidBrushNode.SIZE_ORIGINAL_PIXELS
	brush.brush_rotation_source = FluidBrushNode.ROTATION_NODE_CAPTURE


func add_block(
	at: Vector2, size := Vector2i(20, 20), color := Color.RED, parent: Node = self
) -> Sprite2D:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(color)
	var sprite := Sprite2D.new()
	sprite.texture = upload(image)
	sprite.position = at
	sprite.add_to_group(GROUP, true)
	parent.add_child(sprite)
	return sprite


## A 32×32 texture whose quarters are red, green, blue and yellow, in reading order.
func quarters() -> Texture2D:
	var image := Image.create_empty(32, 32, false, Image.FORMAT_RGBA8)
	var colors := [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW]
	for index: int in 4:
		image.fill_rect(Rect2i(16 * (index & 1), 16 * (index >> 1), 16, 16), colors[index])
	return upload(image)


## Validation faults Godot's own barrier when a texture is drawn in the frame of its upload, so this waits.
func upload(image: Image) -> Texture2D:
	var texture := ImageTexture.create_from_image(image)
	texture.get_image()
	return texture


## The ink of one stamp on clean paper.
func stamp() -> Image:
	controller.clear()
	brush.emit_once()
	await frames(1)
	return controller.get_dye_image()


## A layer's picture, captured in one more frame.
func layer(layer_name: String = "FinalLayer") -> Image:
	capture.refresh_capture()
	await frames(1)
	return shown(layer_name)


## A layer's picture as it is.
func shown(layer_name: String = "FinalLayer") -> Image:
	return capture.get_node(layer_name).get_texture().get_image()


## The box around the pixels that are more than half opaque.
func box(image: Image) -> Rect2i:
	var solid := BitMap.new()
	solid.create_from_image_alpha(image, 0.5)
	var mask := solid.convert_to_image()
	var found := Rect2i()
	var bytes := mask.get_data()
	var index := bytes.find(255)
	while index >= 0:
		@warning_ignore("integer_division")
		var pixel := Rect2i(index % mask.get_width(), index / mask.get_width(), 1, 1)
		found = found.merge(pixel) if found.has_area() else pixel
		index = bytes.find(255, index + 1)
	return found


## How many pixels are more than half opaque.
func covered(image: Image) -> int:
	var solid := BitMap.new()
	solid.create_from_image_alpha(image, 0.5)
	return solid.get_true_bit_count()


func check_box(image: Image, expected: Rect2i, message: String, slack: float = 0.0) -> void:
	var found := box(image)
	var miss := maxf((found.position - expected.position).length(), (found.end - expected.end).length())
	check(miss <= slack, "%s: got %s, expected %s" % [message, found, expected])


## Requires premultiplied [param ink] to look as the window does, but for a share of the lit pixels.
func check_as_drawn(ink: Image, message: String, share: float = 0.02) -> void:
	var screen := last_frame()
	var lit := 0
	var wrong := 0
	for y: int in AREA.y:
		for x: int in AREA.x:
			var drawn := screen.get_pixel(x, y)
			var miss := drawn - ink.get_pixel(x, y)
			lit += int(drawn.v > 0.1)
			wrong += int(Vector3(miss.r, miss.g, miss.b).length() > 0.3)
	check_greater(lit, 50, message + " is on screen")
	if not check_less(wrong, share * lit, message + ": pixels unlike the screen's"):
		save_frame(ink, "capture/%s ink" % message)
		save_frame(screen, "capture/%s screen" % message)
