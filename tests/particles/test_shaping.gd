extends ParticleTest
## What shapes a particle over its life and in the scene: curves, stretch, light, softness and alpha.
## launch: default
## launch: --rendering-method mobile --render-thread separate
## timeout: 240


func _ready() -> void:
	allow_messages("causing RenderingServer synchronizations")
	var black := {
		"background_mode": Environment.BG_COLOR, "ambient_light_source": Environment.AMBIENT_SOURCE_DISABLED
	}
	camera.environment = Rig.configure(Environment.new(), black)


func test_curves_multiply_its_size_and_colour_and_follow_their_changes() -> void:
	for mesh: Mesh in [null, QuadMesh.new()]:
		var curve: Curve = Rig.configure(Curve.new(), {"max_value": 4.0})
		for point: Vector2 in [Vector2(0, 1), Vector2(0.5, 3), Vector2(1, 0)]:
			curve.add_point(point)
		var ramp: Gradient = Rig.configure(Gradient.new(), {"colors": [Color.RED, Color.BLUE]})
		var shaped := {"size_curve": curve, "color_ramp": ramp, "lifetime": Vector2(0.5, 0.5), "mesh": mesh}
		play(speck(1.0, Color.WHITE, shaped.merged({"texture": white(), "material": _vertex_colored()})))
		await frames(15)
		system.pause()
		await frames(2)
		check_near(shown(Vector2(1.4, 0)), Color(0.5, 0, 0.5).srgb_to_linear(), 0.03)
		check_eq(shown(Vector2(1.6, 0)), Color.BLACK)
		check_greater(system.get_world_bounding_box().end.x, 1.5)
		ramp.colors = [Color.GREEN, Color.GREEN]
		curve.set_point_value(1, 1.0)
		await frames(2)
		check_near(shown().g - shown(Vector2(1.4, 0)).g, 1.0, 0.01)
		system.free()


func test_stretch_follows_the_velocity() -> void:
	var stretched := launched(
		Vector3(-3, 3, 0), {"velocity_stretch": 0.25, "position": Vector3(1.5, -1.5, 0)}
	)
	for mesh: Mesh in [null, BoxMesh.new()]:
		play(
			speck(
				0.25,
				Color.WHITE,
				stretched.merged({"mesh": mesh, "texture": white(), "material": _vertex_colored()})
			)
		)
		await frames(30)
		var middle := Vector2.ZERO if mesh else Vector2(0.375, -0.375)
		for offset: Vector2 in [
			Vector2(-0.35, 0.35), Vector2(0.35, -0.35), Vector2(0.3, 0.3), Vector2(0.6, -0.6)
		]:
			check_eq(
				shown(middle + offset).g > 0.5,
				absf(offset.x) > 0.34 and absf(offset.x) < 0.4,
				"%s at %s" % [mesh, offset]
			)
		system.free()


func test_a_lit_one_takes_the_light_from_its_side() -> void:
	play(speck(3.0, Color.WHITE, {"lit": true, "texture": white()}))
	await frames(3)
	check_near(shown(), Color.BLACK, 0.01)
	view.add_child(
		Rig.configure(
			DirectionalLight3D.new(), {"rotation": Vector3(0, PI / 2, 0), "light_color": Color.RED}
		)
	)
	await frames(3)
	check_greater(shown(Vector2(1, 0)).r, 0.2 + shown(Vector2(-1, 0)).r + shown(Vector2(1, 0)).g)


func test_a_soft_one_fades_before_what_is_behind_it() -> void:
	var wall := MeshInstance3D.new()
	Rig.configure(
		wall, {"mesh": QuadMesh.new(), "scale": 9 * Vector3.ONE, "rotation": Vector3(0, -PI / 4, 0)}
	)
	view.add_child(wall)
	play(speck(4.0, Color.WHITE, {"soft_distance": 1.0, "texture": white()}))
	await frames(3)
	for x: float in [-1.5, -0.5, -0.125]:
		check_near(shown(Vector2(x, 0)).g, smoothstep(0.0, 1.0, -x - 1.0 / 32.0), 0.03, "at %s" % x)


func test_global_alpha_fades_meshes_of_every_material() -> void:
	camera.environment.background_color = Color.WHITE
	var opaque: Material = Rig.configure(StandardMaterial3D.new(), {"albedo_color": Color.BLACK})
	var blended := Rig.configure(_vertex_colored(), {"transparency": BaseMaterial3D.TRANSPARENCY_ALPHA})
	var cases := [{"blend_mode": 0}, {"blend_mode": 2}, {"material": blended}]
	if RenderingServer.get_current_rendering_method() == "forward_plus":
		cases.append({"material": opaque})
	for settings: Dictionary in cases:
		play(speck(2.0, Color.BLACK, settings.merged({"mesh": QuadMesh.new()})))
		for alpha: float in [1.0, 0.25, 0.0, 1.0]:
			system.global_alpha = alpha
			await frames(2)
			check_near(shown().g, 1.0 - alpha, 0.03, "%s at %s" % [settings, alpha])
		system.free()


func test_a_shader_gets_its_velocity_and_its_age() -> void:
	var code := "shader_type spatial; render_mode unshaded; varying vec4 given;"
	code += "void vertex() { given = INSTANCE_CUSTOM; } void fragment() { ALBEDO = given.xyw; }"
	var material: Material = Rig.configure(
		ShaderMaterial.new(), {"shader": Rig.configure(Shader.new(), {"code": code})}
	)
	var settings := {
		"mesh": QuadMesh.new(), "material": material, "lifetime": Vector2.ONE, "gravity": Vector3(0, 2, 0)
	}
	play(speck(2.0, Color.WHITE, launched(Vector3(0.75, 0, 0), settings)))
	await frames(15)
	check_near(shown(), Color(0.75, 0.5, 0.25), 0.02)


func _vertex_colored() -> Material:
	return Rig.configure(StandardMaterial3D.new(), {"shading_mode": 0, "vertex_color_use_as_albedo": true})
