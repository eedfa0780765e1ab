extends "res://world/world_test.gd"
## Effects go on while nothing is drawn: on a server, or in a minimised window.
##
## Stopping the render loop stands in for minimising, which needs a window manager.
## launch: default
## launch: --headless
## launch: --render-thread separate
## launch: --rendering-method gl_compatibility

const SMALL := {"texture_size": Vector2i(32, 24), "sim_area_size": Vector2(128, 96)}


func test_input_does_not_pile_up_and_effects_finish() -> void:
	var rig := Rig.new(self, SMALL.merged({"dye_evaporation": 8.0}))
	var brief := Rig.new(self, SMALL.merged({"dye_evaporation": 40.0, "free_when_finished": true}))
	var body := brief.add_named(ColorRect.new(), "Body", {"size": Vector2(8, 8)})
	await frames(1)
	brief.add_dot(Vector2.ZERO)
	brief.add_dot(
		Vector2.ZERO, {"brush_shape": FluidBrushNode.SHAPE_NODE_CAPTURE, "emit_target_path": body.get_path()}
	)
	RenderingServer.render_loop_enabled = false
	for frame: int in 30:
		rig.controller.splat(Rig.MIDDLE + Vector2(3 * frame - 45, 0), 10, Color.RED, Vector2.ZERO)
		await get_tree().process_frame
	check(not is_instance_valid(brief), "an effect has ended and freed itself")
	RenderingServer.render_loop_enabled = true
	await frames(1)
	check_eq(rig.ink().width_at(-30), 0.0, "old splats have faded")
	check_greater(rig.ink().width_at(40), 3.0, "the last ones are there")


func test_sensors_feel_every_still_kind_of_brush() -> void:
	var white := Rig.texture(Vector2i(4, 4), func(_uv: Vector2) -> Color: return Color.WHITE)
	var ramp := Rig.configure(GradientTexture1D.new(), {"gradient": Gradient.new()})
	var feelers := []
	RenderingServer.render_loop_enabled = false
	for settings: Dictionary in [
		{},
		{"brush_shape": FluidBrushNode.SHAPE_TEXTURE, "brush_texture": white},
		{"inject_color_mode": FluidBrushNode.COLOR_GRADIENT, "gradient_texture": ramp},
	]:
		var rig := Rig.new(self, SMALL)
		rig.position.x += 200 * feelers.size()
		rig.add_pen(settings.merged({"input_radius": 0.3}))
		feelers.append(sensor(rig, Rig.circle(4)))
	for _frame: int in 8:
		await get_tree().process_frame
	for feeler: FluidSensorNode in feelers:
		check_near(feeler.get_density(), 1.0, 0.1)
	RenderingServer.render_loop_enabled = true
