extends FluidTest
## Ink in targets that have their own alpha or are composited later, beside Godot's sprites there.
## launch: default
## launch: --rendering-method gl_compatibility

const ORANGE := Color(0.8, 0.4, 0.1)
const GROUND := Color(0.1, 0.2, 0.4)
const TARGETS: Array[String] = ["screen", "viewport", "group", "clip", "clip in a viewport"]
const GLOW := {"dye_base_ink_opacity": 0.0, "dye_glow_boost": 1.0}
const INK_AT := Vector2i(40, 30)
const SPRITE_AT := Vector2i(100, 30)


func test_glow_shows_as_an_additive_sprite_does() -> void:
	for hdr: bool in [false, true]:
		for target: String in TARGETS:
			await _compare(target, hdr, GLOW, CanvasItemMaterial.BLEND_MODE_ADD, 1.0)


func test_faded_glow_shows_as_a_faded_additive_sprite_does() -> void:
	for target: String in TARGETS:
		await _compare(target, false, GLOW, CanvasItemMaterial.BLEND_MODE_ADD, 0.6)


func test_translucent_ink_shows_as_a_translucent_sprite_does() -> void:
	var half := {"dye_base_ink_opacity": 0.5}
	for target: String in TARGETS:
		await _compare(target, false, half, CanvasItemMaterial.BLEND_MODE_MIX, 1.0)
	await _compare("viewport", true, half, CanvasItemMaterial.BLEND_MODE_MIX, 1.0)


func test_lit_ink_shows_as_a_lit_sprite_does() -> void:
	var lit := {
		"lighting_model": 1, "lighting_ambient": 1.0, "lighting_relief": 0.0, "dye_base_ink_opacity": 0.5
	}
	for target: String in TARGETS:
		await _compare(target, false, lit, CanvasItemMaterial.BLEND_MODE_MIX, 1.0)


func test_glow_takes_no_alpha_past_1_and_none_when_it_is_gone() -> void:
	var view := Rig.configure(Rig.viewport(self, Vector2i(80, 60)), {"transparent_bg": true, "use_hdr_2d": true})
	var rig := _blot(view, {"dye_glow_boost": 1.0})
	var alpha := func() -> float: return view.get_texture().get_image().get_pixelv(INK_AT).a
	await frames(1 + ink_delay())
	check_near(alpha.call(), 1.0, 0.01, "opaque ink")
	Rig.configure(rig.controller, {"dye_base_ink_opacity": 0.0, "dye_glow_boost": 0.0})
	await frames(1)
	check_eq(alpha.call(), 0.0, "neither ink nor glow")


func test_a_coloured_shadow_falls_only_on_the_ink() -> void:
	_blot(self, {})
	var white := Rig.texture(Vector2i(256, 256), func(_uv: Vector2) -> Color: return Color.WHITE)
	var lamp := {
		"texture": white, "position": Vector2(120, 30), "shadow_enabled": true, "shadow_color": Color.BLUE
	}
	add_child(Rig.configure(PointLight2D.new(), lamp))
	var wall := {"polygon": PackedVector2Array([Vector2(100, -60), Vector2(104, 30), Vector2(100, 120)])}
	add_child(Rig.configure(LightOccluder2D.new(), {"occluder": Rig.configure(OccluderPolygon2D.new(), wall)}))
	var image := await screenshot()
	check_near(image.get_pixelv(INK_AT), Color(ORANGE.r, ORANGE.g, 1.0), 0.02)
	check_eq(image.get_pixelv(INK_AT + Vector2i(20, 0)), Color.BLACK)


func _compare(target: String, hdr: bool, look: Dictionary, blend_mode: int, fade: float) -> void:
	RenderingServer.set_default_clear_color(GROUND)
	get_tree().root.use_hdr_2d = hdr
	var stage := Node2D.new()
	add_child(stage)
	var inside := _target(target, stage)
	_blot(inside, look).modulate.a = fade
	var opacity: float = 1.0 if look == GLOW else look.dye_base_ink_opacity
	var sprite := {"position": Vector2(SPRITE_AT) - Vector2(8, 8), "size": Vector2(16, 16)}
	sprite.color = Color(ORANGE, opacity * fade)
	sprite.material = Rig.configure(CanvasItemMaterial.new(), {"blend_mode": blend_mode})
	inside.add_child(Rig.configure(ColorRect.new(), sprite))
	if look.has("lighting_model"):
		inside.add_child(Rig.configure(DirectionalLight2D.new(), {"height": 1.0, "energy": 0.2}))
	var image := await screenshot()
	var colors := [INK_AT, SPRITE_AT, INK_AT + Vector2i(20, 0), SPRITE_AT + Vector2i(20, 0)].map(
		func(pixel: Vector2i) -> Color: return Color(image.get_pixelv(pixel), 1.0)
	)
	var what := "%s, HDR %s" % [target, hdr]
	check_greater(colors[1].r, colors[3].r + 0.05, "the sprite shows in " + what)
	check_near(colors[0], colors[1], 0.03, what)
	check_near(colors[2], colors[3], 0.005, "bare paper in " + what)
	stage.free()


## Adds one of the TARGETS, and returns the node whose children are drawn into it.
func _target(kind: String, parent: Node) -> Node:
	if kind.ends_with("viewport"):
		var container := SubViewportContainer.new()
		parent.add_child(container)
		parent = Rig.viewport(container, Vector2i(140, 60))
		Rig.configure(parent, {"transparent_bg": true, "use_hdr_2d": get_tree().root.use_hdr_2d})
	var inner := Node2D.new() if kind != "group" else CanvasGroup.new()
	parent.add_child(inner)
	if kind.begins_with("clip"):
		inner.clip_children = CLIP_CHILDREN_AND_DRAW
		inner.draw.connect(inner.draw_rect.bind(Rect2(0, 0, 140, 60), GROUND))
	return inner


func _blot(parent: Node, look: Dictionary) -> Rig:
	var dye := {"dye_glow_mode": FluidSimulationController.GLOW_DYE, "texture_size": Vector2i(48, 48)}
	var rig := Rig.new(parent, dye.merged(look))
	rig.position = INK_AT
	rig.add_dot(Vector2.ZERO, {"input_color": ORANGE, "input_radius": 0.25, "uniform_paint": true})
	return rig
