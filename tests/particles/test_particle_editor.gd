@tool
extends FluidTest
## The preview, the gizmos and the inspector of particles, in a real editor.
## launch: --editor
## validation: off

const SCENE: String = "res://particles/stage.tscn"
const SAVED: String = "user://saved_particles.tscn"


func test_a_selected_system_plays_in_the_editor_and_saves_nothing() -> void:
	EditorInterface.open_scene_from_path(SCENE)
	EditorInterface.set_main_screen_editor("3D")
	set_fps(5.0)
	await frames(2)
	var stage := EditorInterface.get_edited_scene_root()
	var system: VfxParticleSystem3D = stage.get_node("System")
	var emitter: VfxParticleEmitter3D = system.get_node("Emitter")
	var before := _saved_text(stage)
	EditorInterface.get_selection().clear()
	await frames(1)
	check(not system.is_playing(), "before it is selected")

	EditorInterface.get_selection().add_node(emitter)
	await frames(2)
	var points := emitter.get_particle_positions()
	var eye := EditorInterface.get_editor_viewport_3d().get_camera_3d().global_position
	check_eq(points.size(), 20)
	check_greater(
		eye.distance_to(points[0]), eye.distance_to(points[-1]) + 1.0, "sorted for the editor's camera"
	)
	var image := EditorInterface.get_editor_viewport_3d().get_texture().get_image()
	save_frame(last_frame(), "particles/editor")
	check(_has(image, Color(1.0, 0.45, 0.7)), "the shape is outlined")
	check(_has(image, Color.ORANGE), "the bounds are outlined")
	check_eq(_saved_text(stage), before)
	check(_is_shown(emitter, "shape_size") and not _is_shown(emitter, "cone_angle"), "a box has no angle")

	# The scene connects finished to queue_free.
	set_fps(1.0)
	await frames(2)
	check(not system.is_playing(), "the burst is over")
	await frames(1)
	check(system.is_playing(), "it is replayed")
	EditorInterface.get_selection().clear()
	await frames(1)
	check(not system.is_playing(), "after it is deselected")


func _is_shown(object: Object, property: String) -> bool:
	return object.get_property_list().any(
		func(it: Dictionary) -> bool: return it.name == property and it.usage & PROPERTY_USAGE_EDITOR
	)


func _has(image: Image, color: Color) -> bool:
	for y: int in range(0, image.get_height(), 3):
		for x: int in image.get_width():
			var pixel := image.get_pixel(x, y)
			# The editor's tone mapping changes all but the hue.
			if absf(pixel.h - color.h) < 0.025 and pixel.s > 0.3 and pixel.v > 0.8:
				return true
	return false


func _saved_text(root: Node) -> String:
	var scene := PackedScene.new()
	scene.pack(root)
	ResourceSaver.save(scene, SAVED)
	return FileAccess.get_file_as_string(SAVED)
