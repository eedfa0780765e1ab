extends FluidTest
## Every property of every class changes what a scene comes to. The classes are found through ClassDB.
##
## Each property is tried in two scenes of twin.gd that differ in it alone. The classes that have a table in
## rows.gd are left to test_every_property.gd, which also measures how they change it.
## validation: off
## timeout: 300

const Rows := preload("res://properties/rows.gd")
const Twin := preload("res://properties/twin.gd")
const FRAMES: int = 8


func test_every_property_changes_the_outcome() -> void:
	DirAccess.make_dir_recursive_absolute(Twin.FOLDER)
	ProjectSettings.set_setting("fluid_fx/pool/prewarm_count", 2)
	set_fps(30.0)
	var properties := Members.properties()
	for type: String in properties:
		var is_elsewhere := func(it: Dictionary) -> bool: return "%s.%s" % [type, it.name] in Rows.ELSEWHERE
		if type not in Rows.tables() and not properties[type].all(is_elsewhere):
			await _try_class(type, properties[type])
	ProjectSettings.set_setting("fluid_fx/pool/prewarm_count", null)
	for file: String in DirAccess.get_files_at(Twin.FOLDER):
		DirAccess.remove_absolute(Twin.FOLDER.path_join(file))


## Godot logs an error if it has lost track of what a light shines on.
func test_whatever_has_layers_may_leave_those_of_a_light() -> void:
	var twins: Array[Twin] = []
	var lit := {
		"FluidRenderer3D": {"lighting_mode": FluidRenderer3D.LIGHTING_ENGINE},
		"VfxWeather": {"space": VfxWeather.SPACE_WORLD},
	}
	var properties := Members.properties()
	for type: String in properties:
		if properties[type].any(func(it: Dictionary) -> bool: return it.name == "layers"):
			var twin := _twin(type, lit.get(type, {}).merged({"layers": 1}), self)
			twin.add_child(Rig.configure(OmniLight3D.new(), {"name": "Lamp", "light_cull_mask": 1}))
			twins.append(twin)
	await frames(3)
	for twin: Twin in twins:
		twin.subject.layers = 2
	await frames(2)
	for twin: Twin in twins:
		twin.get_node("Lamp").free()
	await frames(1)
	check_greater(twins.size(), 5)


func _try_class(type: StringName, properties: Array) -> void:
	var stage := Node.new()
	if not check(_twin(type, {}, stage).subject != null, "twin.gd has a scene for " + type):
		stage.free()
		return
	var all_needs := _needs()
	# By the settings that a property needs, two twins with those alone. They show that nothing else differs.
	var controls := {}
	var pairs := {}
	for property: Dictionary in properties:
		var subject := "%s.%s" % [type, property.name]
		if subject in Rows.ELSEWHERE:
			continue
		var needs: Dictionary = all_needs.get(subject, {})
		if needs not in controls:
			controls[needs] = [_twin(type, needs, stage), _twin(type, needs, stage)]
		var plain: Twin = controls[needs][0]
		var other: Variant = _other_value(subject, property, plain.subject.get(property.name))
		pairs[subject] = [plain, _twin(type, needs.merged({property.name: other}, true), stage)]
	add_child(stage)
	for twin: Twin in stage.get_children():
		twin.start.call()
	# A liquid stands still, and is slow to draw.
	await frames(2 if type == &"FluidRenderer3D" else FRAMES)
	for needs: Dictionary in controls:
		check(_are_alike(controls[needs]), "%s repeats with %s" % [type, needs])
	for subject: String in pairs:
		check(not _are_alike(pairs[subject]), subject + " has an effect")
	note("%s: %d properties" % [type, pairs.size()])
	stage.queue_free()
	await frames(1)


func _are_alike(twins: Array) -> bool:
	return twins[0].outcome.call() == twins[1].outcome.call()


func _twin(type: StringName, settings: Dictionary, stage: Node) -> Twin:
	var twin := Twin.new(type)
	Rig.configure(twin.subject, settings)
	if settings.has("flow_controller_path"):
		twin.add_stream()
	stage.add_child(twin)
	return twin


## The settings without which a property does not apply.
func _needs() -> Dictionary:
	var picture := {"texture": _ramp()}
	var solid := {"mesh": BoxMesh.new()}
	var flowing := {"flow_controller_path": ^"../../Stream/Fluid"}
	var stretched := {"use_anisotropy": true}
	var foggy := {"kind": FluidSurface3D.KIND_FOG}
	var dragging := {"drag_body_path": ^"../Body"}
	return {
		"FluidBakerNode.loop_blend": {"seamless_loop": true},
		"FluidRenderer3D.anisotropy_max_ratio": stretched,
		"FluidRenderer3D.anisotropy_min_neighbors": stretched,
		"FluidRenderer3D.anisotropy_radius": stretched,
		"FluidRenderer3D.anisotropy_smoothing": stretched,
		"FluidRenderer3D.debug_feature": {"debug": true},
		"FluidForce3D.direction": {"force_mode": FluidForce3D.FORCE_DIRECTION},
		"FluidForce3D.turbulence_size": {"force_mode": FluidForce3D.FORCE_TURBULENCE},
		"FluidRenderer3D.roughness": {"lighting_mode": FluidRenderer3D.LIGHTING_ENGINE},
		"FluidRenderer3D.environment_map": {"environment_mode": FluidRenderer3D.ENVIRONMENT_CUSTOM},
		"FluidSensorNode.drag_only_in_ink": dragging,
		"FluidSensorNode.drag_strength": dragging,
		"FluidVolumeEmitter3D.box_size": {"shape": FluidVolumeEmitter3D.SHAPE_BOX},
		"FluidVolumeEmitter3D.mesh": {"shape": FluidVolumeEmitter3D.SHAPE_MESH, "mesh": BoxMesh.new()},
		"FluidSurface3D.fog_color": foggy,
		"FluidSurface3D.fog_density": foggy,
		"FluidSurface3D.fog_height": foggy,
		"FluidSurface3D.fog_recovery": foggy,
		"FluidSurface3D.fog_turbulence": foggy,
		"FluidSurface3D.preprocess": foggy,
		"FluidSurface3D.seed": foggy,
		"FluidSurface3D.follow_path": {"follow_size": 1.0},
		"FluidSurface3D.follow_size": {"follow_path": ^"../Legs", "follow_size": 1.0},
		"FluidStyle.band_contrast": {"bands": 3},
		"FluidStyle.dither": {"alpha_steps": 1},
		"FluidStyle.outline_color": {"outline_width": 1.0},
		"VfxParticleEmitter3D.angular_velocity": picture,
		"VfxParticleEmitter3D.duration": {"looping": false, "duration": 0.02},
		"VfxParticleEmitter3D.looping": {"duration": 0.02},
		"VfxParticleEmitter3D.flipbook_tiles": picture,
		"VfxParticleEmitter3D.flow_grip": flowing,
		"VfxParticleEmitter3D.flow_plane_orientation": flowing,
		"VfxParticleEmitter3D.flow_plane_path": flowing,
		"VfxParticleEmitter3D.flow_plane_size": flowing,
		"VfxParticleEmitter3D.material": solid,
		"VfxParticleEmitter3D.mesh_scale": solid,
		"VfxParticleEmitter3D.start_rotation": picture,
		"VfxParticleEmitter3D.turbulence_size": {"turbulence": 30.0},
		"VfxWeather.atmosphere_strength": {"sky_brightness_shift": -0.5},
		"VfxWeather.fog_min_brightness": {"fog_density": 0.01},
		"VfxWeather.wind_strength": {"wind_controller_path": ^"../Fluid"},
	}


## A value unlike [param value]: a chosen one, or else one that follows from the property's type and hint.
func _other_value(subject: String, property: Dictionary, value: Variant) -> Variant:
	var chosen := _chosen_values()
	var hints: PackedStringArray = property.hint_string.split(",")
	if subject in chosen:
		return chosen[subject]
	if property.hint == PROPERTY_HINT_ENUM:
		return (value + 1) % hints.size()
	if property.hint == PROPERTY_HINT_RANGE and property.type in [TYPE_INT, TYPE_FLOAT]:
		var is_low: bool = value < 0.5 * (float(hints[0]) + float(hints[1]))
		return lerpf(float(hints[0]), float(hints[1]), 0.9 if is_low else 0.1)
	match property.type:
		TYPE_BOOL:
			value = not value
		TYPE_INT:
			value = 1 << 20 if property.hint == PROPERTY_HINT_LAYERS_3D_RENDER else value + 1
		TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3:
			value += Members.filled(1.0, property.type)
		TYPE_COLOR:
			value = Color(1, 0.2, 0.1, 0.8)
	return value


func _chosen_values() -> Dictionary:
	var sky := Cubemap.new()
	var face := _ramp().get_image()
	sky.create_from_images([face, face, face, face, face, face])
	return {
		"FluidBakerNode.animation": &"aside",
		"FluidBakerNode.frame_count": 3,
		"FluidBakerNode.frame_rate": 30.0,
		"FluidBakerNode.frame_size": Vector2i(12, 0),
		"FluidBakerNode.output_path": Twin.FOLDER + "/other.png",
		"FluidBakerNode.warm_up": 0.04,
		"FluidForce3D.source_path": ^"../Corner",
		"FluidObstacle3D.source_path": ^"../Corner",
		"FluidSensor3D.source_path": ^"../Corner",
		"FluidLiquid2D.cell_size": 4.0,
		"FluidLiquid2D.gravity": Vector2(500, 500),
		"FluidLiquid2D.max_steps_per_frame": 1,
		"FluidLiquid3D.max_steps_per_frame": 1,
		"FluidLiquid2D.preprocess": 0.1,
		"FluidLiquid2D.size": Vector2(30, 30),
		"FluidLiquid2D.style": Rig.configure(FluidStyle.new(), {"pixel_size": 4.0}),
		"FluidLiquid3D.cell_size": 0.2,
		"FluidLiquid3D.preprocess": 0.1,
		"FluidLiquidEmitter2D.duration": 0.05,
		"FluidLiquidEmitter2D.radius": 5.0,
		"FluidLiquidEmitter2D.velocity": Vector2(100, 100),
		"FluidLiquidEmitter3D.duration": 0.05,
		"FluidLiquidEmitter3D.radius": 0.3,
		"FluidLiquidPreset.liquid_2d_settings": {"viscosity": 0.5},
		"FluidLiquidPreset.liquid_3d_settings": {"viscosity": 0.5},
		"FluidObstacleNode.source_path": ^"../Corner",
		"FluidPool.auto_scan_dirs": ["res://pool/scenes"],
		"FluidPool.prewarm_count": 2,
		"FluidPool.prewarm_scenes": [],
		"FluidPreset.brush_settings": {"input_color": Color.RED},
		"FluidPreset.controller_settings": {"dye_brightness": 0.5},
		"FluidRenderer3D.blur_depth_depth_scale": 0.5,
		"FluidRenderer3D.blur_depth_max_filter_size": 1,
		"FluidRenderer3D.depth_map_size": 16,
		"FluidRenderer3D.environment_map": sky,
		"FluidRenderer3D.particle_count": 10,
		"FluidRenderer3D.thickness_map_size": 16,
		"FluidSensorNode.drag_body_path": ^"../Body",
		"FluidSensorNode.source_path": ^"../Corner",
		"FluidSensorNode.threshold": 10.0,
		"FluidStain2D.mask":
		Rig.texture(Vector2i(4, 4), func(uv: Vector2) -> Color: return Color(1, 1, 1, uv.x)),
		"FluidStain2D.size": Vector2(8, 8),
		"FluidStain2D.style": Rig.configure(FluidStyle.new(), {"pixel_size": 4.0}),
		"FluidStyle.palette": [Color.RED],
		"FluidSurface3D.follow_path": ^"../Legs",
		"FluidSurface3D.material": StandardMaterial3D.new(),
		"FluidSurface3D.max_steps_per_frame": 1,
		"FluidSurface3D.preprocess": 0.1,
		"FluidSurface3D.resolution": 24,
		"FluidVolume3D.heat_gradient": Gradient.new(),
		"FluidVolume3D.preprocess": 0.1,
		"FluidVolume3D.resolution": 8,
		"FluidVolume3D.sorting_offset": -5.0,
		"FluidVolumeEmitter3D.duration": 0.05,
		"FluidVolumeEmitter3D.mesh": PrismMesh.new(),
		"FluidVolumePreset.emitter_settings": {"fuel": 0.5},
		"FluidVolumePreset.volume_settings": {"cooling": 0.5},
		"GroupNoiseCaptureViewport.capture_root": ^"../../Block",
		"GroupNoiseCaptureViewport.noise_texture": _ramp(),
		"GroupNoiseCaptureViewport.target_group": &"others",
		"VfxParticleEmitter3D.duration": 0.2,
		"VfxParticleEmitter3D.flow_controller_path": ^"../../Stream/Fluid",
		"VfxParticleEmitter3D.flow_plane_path": ^"../Plane",
		"VfxParticleEmitter3D.material": StandardMaterial3D.new(),
		"VfxParticleEmitter3D.max_particles": 2,
		"VfxParticleEmitter3D.mesh": BoxMesh.new(),
		"VfxParticleEmitter3D.texture": _ramp(),
		"VfxParticleSystem3D.custom_bounding_box": AABB(Vector3(100, 0, 0), Vector3.ONE),
		"VfxWeather.wind_controller_path": ^"../Fluid",
		"VfxWeather.wind_group": &"blown",
	}


func _ramp() -> ImageTexture:
	return Rig.texture(Vector2i(4, 4), func(uv: Vector2) -> Color: return Color(uv.x, uv.y, 0.5))
