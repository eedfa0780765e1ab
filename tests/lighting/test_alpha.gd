extends FluidTest
## The ready materials that blend or are cut out.
## launch: default
## launch: --rendering-method gl_compatibility


func test_each_model_blends_and_is_cut_out_by_its_alpha() -> void:
	var room := Room.new(self, {}, false)
	room.environment.background_color = Color.WHITE
	var quad: MeshInstance3D = room.add(
		MeshInstance3D.new(), {"mesh": QuadMesh.new(), "scale": 2 * Vector3.ONE}
	)
	var ramp := Rig.texture(
		Vector2i(16, 1), func(uv: Vector2) -> Color: return Color(1, 1, 1, 0.4 if uv.x < 0.5 else 1.0)
	)
	var cases := [
		["transparent", {}, 0.6, 0.0], ["transparent", {"alpha": 0.5}, 0.8, 0.5], ["cutout", {}, 1.0, 0.0]
	]
	cases += [["cutout", {"alpha_cutoff": 0.3}, 0.0, 0.0], ["cutout", {"alpha": 0.4}, 1.0, 1.0]]
	var models := ["lambert", "blinn_phong", "metallic_roughness", "specular_glossiness"]
	# The software driver takes long to compile each shader of Forward+.
	for model: String in models.slice(0, 1 if RenderingServer.get_rendering_device() else 4):
		for case: Array in cases:
			var material: ShaderMaterial = (
				load("res://addons/fluid_fx/materials/%s_%s.tres" % [model, case[0]]).duplicate()
			)
			var parameters: Dictionary = case[1].merged({"albedo_texture": ramp})
			for parameter: String in parameters:
				material.set_shader_parameter(parameter, parameters[parameter])
			quad.material_override = material
			var image := await room.picture()
			check_near(
				Vector2(image.get_pixel(15, 24).g, image.get_pixel(33, 24).g),
				Vector2(case[2], case[3]),
				0.06,
				"%s %s" % [model, case]
			)
