extends SceneTree
## Plays a baked material before a white background, and prints the green of its middle and of its corner.


func _initialize() -> void:
	await process_frame
	var room := Room.new(root, {}, false)
	var material := load(OS.get_cmdline_user_args()[0])
	room.add(
		MeshInstance3D.new(),
		{"mesh": QuadMesh.new(), "scale": 2.7 * Vector3.ONE, "material_override": material}
	)
	room.environment.background_color = Color.WHITE
	var image := await room.picture()
	print("seen %.0f %.0f" % [image.get_pixel(24, 24).g, image.get_pixel(2, 2).g])
	quit()
