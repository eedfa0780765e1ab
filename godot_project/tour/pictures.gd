extends Node2D
## Renders the strips in the docs of the controller, the brush and the effect.
##
## The folder comes from the user argument --frames-dir=PATH.

const PANEL: Vector2i = Vector2i(300, 260)
const FRAMES: int = 60

var _brushes: Array[FluidBrushNode] = []


func _ready() -> void:
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	get_window().size = PANEL * Vector2i(4, 1)
	get_viewport().use_hdr_2d = false
	var strips: Dictionary = {"controller": _controllers(), "brush": _brush_modes(), "effect": _effects()}
	for title: String in strips:
		var panels: Dictionary = strips[title]
		for caption: String in panels:
			_add_panel(caption, panels[caption])
		await _play()
		var picture: Image = get_viewport().get_texture().get_image()
		picture.save_jpg(_folder().path_join(title + ".jpg"), 0.88)
		_brushes.clear()
		for panel: Node in get_children():
			panel.free()
	get_tree().quit()


func _folder() -> String:
	return OS.get_cmdline_user_args()[0].trim_prefix("--frames-dir=")


func _controllers() -> Dictionary:
	return {
		"Defaults": {},
		"viscosity 0.7": {"viscosity": 0.7, "force_scale": 200.0},
		"curl_strength 90": {"curl_strength": 90.0},
		"Glow and hue variation": {"dye_glow_boost": 0.9, "dye_color_variation_strength": 0.5},
	}


func _brush_modes() -> Dictionary:
	var rainbow: GradientTexture1D = GradientTexture1D.new()
	rainbow.gradient = Gradient.new()
	rainbow.gradient.colors = [Color(1.0, 0.9, 0.4), Color(0.9, 0.1, 0.5)]
	return {
		"Flat nib": {"brush_shape": 1, "scale": Vector2(1.4, 0.2), "force_scale": 0.0, "edge_hardness": 6.0},
		"Radial gradient": {"inject_color_mode": 1, "gradient_texture": rainbow},
		"Spray":
		{
			"spray_force": 0.12,
			"spray_direction_mode": 1,
			"spray_fixed_direction": Vector2.UP,
			"spray_spread_degrees": 30.0,
		},
		"Outflow and diffusion": {"spray_outflow_strength": 0.12, "dye_diffusion": 0.8},
	}


func _effects() -> Dictionary:
	return {
		"Suction and vortex": {"strength": 0.8, "vortex_strength": 1.5},
		"Blowing": {"strength": 0.9, "direction": 1.0},
		"Direction": {"strength": 0.8, "force_mode": 1},
		"Pure vortex": {"strength": 0.0, "vortex_strength": 1.5, "pure_vortex": true},
	}


## Each setting goes to the node that has it. One with a strength adds a force field.
func _add_panel(caption: String, settings: Dictionary) -> void:
	var panel: Node2D = Node2D.new()
	panel.position = Vector2(PANEL) * Vector2(get_child_count() + 0.5, 0.5)
	var fluid: FluidSimulationController = FluidSimulationController.new()
	fluid.texture_size = 2 * PANEL
	fluid.sim_area_size = PANEL
	var brush: FluidBrushNode = FluidBrushNode.new()
	brush.emit_mode = FluidBrushNode.EMIT_MODE_NODE_CENTER
	brush.input_radius = 0.05
	brush.input_color = Color(0.3, 0.75, 1.0)
	brush.dye_dissipation = 0.994
	_brushes.append(brush)
	var nodes: Array[Node] = [brush, fluid]
	if settings.has("strength"):
		nodes.push_front(_force_field())
	for setting: String in settings:
		nodes[nodes.find_custom(func(node: Node) -> bool: return setting in node)].set(setting, settings[setting])
	var label: Label = Label.new()
	label.text = caption
	label.position = Vector2(12.0, 6.0) - 0.5 * Vector2(PANEL)
	for node: Node in nodes + [label]:
		panel.add_child(node)
	add_child(panel)


func _force_field() -> FluidEffectNode:
	var circle: CircleShape2D = CircleShape2D.new()
	circle.radius = 115.0
	var shape: CollisionShape2D = CollisionShape2D.new()
	shape.shape = circle
	var field: FluidEffectNode = FluidEffectNode.new()
	field.add_child(shape)
	return field


func _play() -> void:
	for frame: int in FRAMES:
		var along: float = float(frame) / FRAMES
		for brush: FluidBrushNode in _brushes:
			brush.position = Vector2(220.0 * along - 115.0, 25.0 + 45.0 * sin(7.0 * along))
		await RenderingServer.frame_post_draw
