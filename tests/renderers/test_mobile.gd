extends FluidTest
## What only the Mobile renderer asks for.
## launch: --rendering-method mobile


## Once any material reads the screen, Godot gives every 3D viewport a copy of it with mipmaps.
func test_a_brush_reads_a_viewport_while_a_material_reads_the_screen() -> void:
	var glass := Rig.configure(StandardMaterial3D.new(), {"refraction_enabled": true})
	var pane := {"mesh": QuadMesh.new(), "material_override": glass, "position": Vector3(0, 0, -2)}
	add_child(Rig.configure(MeshInstance3D.new(), pane))
	add_child(Camera3D.new())
	var view := Rig.viewport(self, Vector2i(8, 8))
	var rig := Rig.new(self)
	rig.add_brush({"brush_shape": FluidBrushNode.SHAPE_TEXTURE, "brush_texture": view.get_texture()})
	await frames(3)
	check_greater(rig.ink().total, 1.0)
