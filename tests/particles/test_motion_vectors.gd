extends ParticleTest
## The motion vectors that TAA and FSR 2 get of particles. Godot's own shaders for both fail validation.
## validation: off
## timeout: 200


class Tap:
	extends CompositorEffect
	var velocity := RID()

	func _render_callback(_type: int, data: RenderData) -> void:
		velocity = data.get_render_scene_buffers().get_velocity_texture()


## Godot then compiles more variants of every shader.
func test_translucent_ones_stay_as_they_were_when_taa_is_turned_on() -> void:
	play(speck(2.0, Color(1, 1, 1, 0.5), {"additive": 0.5, "lifetime": Vector2(9, 9)}))
	await frames(2)
	check_near(shown(), Color(0.5, 0.5, 0.5), 0.01, "before")
	view.use_taa = true
	await frames(4)
	check_near(shown(), Color(0.5, 0.5, 0.5), 0.01, "with TAA")


func test_each_moves_by_its_own_way_while_others_die() -> void:
	var tap := Tap.new()
	camera.compositor = Rig.configure(Compositor.new(), {"compositor_effects": [tap]})
	for mode: Dictionary in [
		{"use_taa": true}, {"use_taa": false, "scaling_3d_mode": Viewport.SCALING_3D_MODE_FSR2}
	]:
		for mesh: Mesh in [null, BoxMesh.new()]:
			var settings := {
				"mesh": mesh, "blend_mode": 0, "looping": true, "emission_rate": 0.0, "max_particles": 1500
			}
			play(speck(1.0, Color.WHITE, settings.merged({"lifetime": Vector2(0.04, 0.04)})))
			emitter.emit_burst(600)
			await frames(1)
			Rig.configure(view, mode)
			Rig.configure(emitter, launched(Vector3(6, 3, 0), {"lifetime": Vector2(9, 9)}))
			emitter.emit_burst(1)
			for _frame: int in 2:
				system.position.z += 0.5
				await frames(3)
				var pixel := pixel_of(
					Vector2(emitter.get_particle_positions()[0].x, emitter.get_particle_positions()[0].y)
				)
				check_near(
					await _read(tap.velocity, pixel),
					Vector2(-6, 3) / 60.0 / 4.0,
					0.002,
					"%s with %s" % [mesh, mode]
				)
				system.pause()
			system.free()


## The way back to the last frame at a pixel, in widths of the picture.
func _read(velocity: RID, pixel: Vector2i) -> Vector2:
	system.pause()
	view.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var copy: SubViewport = Rig.configure(
		SubViewport.new(), {"size": view.size, "use_hdr_2d": true, "render_target_update_mode": 1}
	)
	var texture: Texture2DRD = Rig.configure(Texture2DRD.new(), {"texture_rd_rid": velocity})
	copy.add_child(Rig.configure(Sprite2D.new(), {"texture": texture, "centered": false}))
	add_child(copy)
	await frames(1)
	var texel := copy.get_texture().get_image().get_pixelv(pixel)
	copy.free()
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	return Vector2(texel.r, texel.g)
