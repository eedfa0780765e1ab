extends SubViewport
## A tiny scene around one object of a class. Two with the same settings have the same outcome, to the bit.

const SIDE: int = 40
const FOLDER: String = "user://twins"
const SMALL := {"texture_size": Vector2i(24, 24)}

## The object under test.
var subject: Object
## Returns what the scene has come to.
var outcome := func() -> Variant: return get_texture().get_image().get_data()
## Called once the subject has its settings and is in the tree.
var start := func() -> void: pass


## Builds the scene of the method that is named after [param type], if there is one.
func _init(type: String) -> void:
	size = Vector2i(SIDE, SIDE)
	own_world_3d = true
	use_hdr_2d = true
	positional_shadow_atlas_size = 0
	render_target_update_mode = SubViewport.UPDATE_ALWAYS
	if has_method("_" + type.to_snake_case()):
		call("_" + type.to_snake_case())


func _vfx_particle_system_3d() -> void:
	_vfx_particle_emitter_3d()
	subject = subject.get_parent()


func _vfx_particle_emitter_3d() -> void:
	_camera()
	_add(DirectionalLight3D.new(), {})
	var system := _add(VfxParticleSystem3D.new(), {"autoplay": true})
	var settings := {
		"seed": 1,
		"shape": VfxParticleEmitter3D.SHAPE_CONE,
		"lifetime": Vector2(0.2, 0.4),
		"velocity_min": Vector3(0, 1, 0),
		"velocity_max": Vector3(0, 3, 0),
		"start_size": Vector2(0.3, 0.6),
	}
	subject = _add(VfxParticleEmitter3D.new(), settings, system)
	_add(Node3D.new(), {"name": "Plane", "rotation": Vector3(0, 0, 1)}, system)


func _fluid_renderer_3d() -> void:
	var camera := _camera()
	camera.environment.background_color = Color(0.5, 0.4, 0.3)
	_add(DirectionalLight3D.new(), {"rotation": Vector3(-0.4, 0.4, 0)})
	var stripes := Rig.texture(Vector2i(8, 1), func(uv: Vector2) -> Color: return Color(uv.x, 1 - uv.x, 1))
	_add(
		Sprite3D.new(),
		{"texture": stripes, "pixel_size": 0.6, "position": Vector3(0, 0, -1), "alpha_cut": 1}
	)
	subject = _add(FluidRenderer3D.new(), {"particle_size": 0.5})
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	var scatter := func(_index: int) -> Vector3:
		return Vector3(rng.randfn(), rng.randfn(), rng.randfn()) * 0.4
	subject.set_points(range(80).map(scatter))


func _vfx_weather() -> void:
	var environment := _camera().environment
	environment.background_color = Color(0.1, 0.2, 0.4)
	var fluid := _add(FluidSimulationController.new(), SMALL.merged({"name": "Fluid"}))
	subject = _add(VfxWeather.new(), {"seed": 1, "intensity": 0.9, "size": 3.0})
	# A group spans the tree, so the other twins' fluids stay out of it.
	start = func() -> void: fluid.add_to_group(subject.wind_group if subject.wind_group else &"calm")
	outcome = func() -> Array: return [get_texture().get_image().get_data(), fluid.wind]


func _fluid_obstacle_node() -> void:
	var rig := _rig()
	subject = _shaped(FluidObstacleNode.new(), rig)
	outcome = func() -> Variant: return rig.controller.get_dye_image().get_data()


func _fluid_sensor_node() -> void:
	var rig := _rig()
	rig.controller.wind = Vector2(20, 0)
	var body: RigidBody2D = _shaped(
		Rig.configure(RigidBody2D.new(), {"name": "Body", "gravity_scale": 0.0}), rig
	)
	body.collision_mask = 0
	subject = _shaped(FluidSensorNode.new(), rig)
	outcome = func() -> Array:
		return [subject.get_density(), subject.get_controllers().size(), body.linear_velocity]


func _group_noise_capture_viewport() -> void:
	world_2d = World2D.new()
	var scene := _add(Node2D.new(), {"scene_file_path": "res://twin.tscn"})
	_add(FluidSimulationController.new(), SMALL.merged({"position": Vector2(3, 3)}), scene)
	subject = _add(GroupNoiseCaptureViewport.new(), {}, scene)
	for parent: Node in [scene, self]:
		var place := Vector2(-8, -8) if parent == scene else Vector2(2, 2)
		var block := _add(Sprite2D.new(), {"name": "Block", "texture": white(), "position": place}, parent)
		Rig.configure(block, {"centered": false, "scale": Vector2(10, 10)}).add_to_group(&"fluid_capture")
	start = func() -> void: _add(Sprite2D.new(), {"texture": subject.get_node("FinalLayer").get_texture()})
	outcome = func() -> Variant: return subject.get_node("FinalLayer").get_texture().get_image().get_data()


func _fluid_baker_node() -> void:
	var rig := _rig()
	rig.controller.wind = Vector2(20, 0)
	var animation := Animation.new()
	animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(0, ^"Pen:position")
	animation.track_insert_key(0, 0.0, Vector2(5, 5))
	var player := _add(AnimationPlayer.new(), {}, rig)
	player.add_animation_library(&"", AnimationLibrary.new())
	player.get_animation_library(&"").add_animation(&"aside", animation)
	var path := "%s/%d.png" % [FOLDER, get_instance_id()]
	var settings := {
		"output_path": path, "frame_count": 2, "frame_rate": 60.0, "frame_size": Vector2i(16, 0)
	}
	subject = _add(FluidBakerNode.new(), settings, rig)
	start = subject.bake
	outcome = func() -> Variant: return FileAccess.get_md5(path) if FileAccess.file_exists(path) else ""


func _fluid_pool() -> void:
	subject = _add(FluidPool.new(), {"prewarm_scenes": [load("res://pool/scenes/puff.tscn")]})
	outcome = subject.get_stats


func _fluid_preset() -> void:
	var rig := _rig()
	subject = FluidPreset.new()
	start = subject.apply_to.bind(rig.controller)


func _fluid_stain_2d() -> void:
	var rig := _rig()
	rig.controller.hide()
	subject = _add(FluidStain2D.new(), {"size": Vector2(20, 20)}, rig)


func _fluid_style() -> void:
	subject = FluidStyle.new()
	var fluid := _rig().controller
	fluid.style = subject
	# In a batch, its place would show in the last bit.
	fluid.get_dye_texture()


func _fluid_liquid_2d() -> void:
	_add(
		Sprite2D.new(),
		{
			"texture": Rig.texture(size, func(uv: Vector2) -> Color: return Color(uv.x, uv.y, 0)),
			"centered": false
		}
	)
	var own := {
		"size": Vector2(36, 36),
		"cell_size": 3.0,
		"position": Vector2(20, 20),
		"seed": 1,
		"max_particles": 4000
	}
	subject = _add(FluidLiquid2D.new(), own)
	subject.fill(Rect2(2, 29, 36, 9), Color.RED)
	_add(
		FluidLiquidEmitter2D.new(),
		{"position": Vector2(10, 8), "radius": 3.0, "velocity": Vector2(40, 200)}
	)
	_add(
		CollisionShape2D.new(),
		{"shape": Rig.circle(4)},
		_add(FluidObstacleNode.new(), {"position": Vector2(28, 28)})
	)


func _fluid_liquid_emitter_2d() -> void:
	_fluid_liquid_2d()
	subject = get_child(2)


func _fluid_liquid_3d() -> void:
	_camera().environment.background_color = Color(0.5, 0.4, 0.3)
	_add(DirectionalLight3D.new(), {"rotation": Vector3(-0.4, 0.4, 0)})
	subject = _add(
		FluidLiquid3D.new(),
		{"size": Vector3(2, 2, 0.5), "cell_size": 0.25, "seed": 1, "max_particles": 4000}
	)
	subject.fill(AABB(Vector3(-1, -1, -1), Vector3(2, 0.75, 2)), Color.RED)
	_add(
		FluidLiquidEmitter3D.new(),
		{"position": Vector3(-0.4, 0.4, 0), "radius": 0.25, "velocity": Vector3(1, -6, 0)}
	)
	_add(
		CollisionShape3D.new(),
		{"shape": SphereShape3D.new()},
		_add(FluidObstacle3D.new(), {"position": Vector3(0.8, -0.8, 0)})
	)
	var stripes := Rig.texture(Vector2i(8, 8), func(uv: Vector2) -> Color: return Color(uv.x, uv.y, 1))
	_add(
		Sprite3D.new(),
		{"texture": stripes, "pixel_size": 0.6, "position": Vector3(0, 0, -1), "alpha_cut": 1}
	)


func _fluid_liquid_emitter_3d() -> void:
	_fluid_liquid_3d()
	subject = get_child(3)


func _fluid_obstacle_3d() -> void:
	subject = _in_liquid(FluidObstacle3D.new())


func _fluid_force_3d() -> void:
	subject = _in_liquid(FluidForce3D.new())


func _fluid_sensor_3d() -> void:
	subject = _in_liquid(FluidSensor3D.new())
	var entered := []
	subject.liquid_entered.connect(func(_liquid: Node) -> void: entered.append(true))
	outcome = func() -> Array: return [subject.get_submersion(), entered]


func _fluid_liquid_preset() -> void:
	var liquids := [_add(FluidLiquid2D.new(), {}), _add(FluidLiquid3D.new(), {})]
	subject = FluidLiquidPreset.new()
	start = liquids.map.bind(subject.apply_to)
	outcome = func() -> Array: return [liquids[0].viscosity, liquids[1].viscosity]


func _fluid_volume_3d() -> void:
	_camera().environment.background_color = Color(0.5, 0.4, 0.3)
	positional_shadow_atlas_size = 256
	_add(DirectionalLight3D.new(), {"rotation": Vector3(-0.4, 2.4, 0)})
	var own := {"size": Vector3(2, 2, 1), "resolution": 16, "seed": 1, "rotation": Vector3(0, 0.2, 0)}
	subject = _add(FluidVolume3D.new(), own)
	var burning := {
		"position": Vector3(0, -0.6, 0), "radius": 0.4, "fuel": 1.0, "velocity": Vector3(0, 4, 0)
	}
	_add(FluidVolumeEmitter3D.new(), burning.merged({"name": "Flame"}))
	_add(FluidVolumeEmitter3D.new(), {"radius": 0.7, "smoke": 0.02, "temperature": 0.0, "fuel": 1.0})
	var post := _add(MeshInstance3D.new(), {"mesh": BoxMesh.new(), "position": Vector3(1, 0, -0.4)})
	_add(FluidObstacle3D.new(), {"source_path": ^".."}, post)
	_add(
		MeshInstance3D.new(),
		{"mesh": QuadMesh.new(), "position": Vector3(1, 0, -3), "scale": 9 * Vector3.ONE}
	)
	_add(Sprite3D.new(), {"texture": white(), "pixel_size": 0.3, "position": Vector3(0, -0.5, -0.7)})


func _fluid_volume_emitter_3d() -> void:
	_fluid_volume_3d()
	subject = get_node("Flame")


func _fluid_volume_preset() -> void:
	var volume := _add(FluidVolume3D.new(), {"simulation_active": false})
	var emitter := _add(FluidVolumeEmitter3D.new(), {})
	subject = FluidVolumePreset.new()
	start = subject.apply_to.bind(volume)
	outcome = func() -> Array: return [volume.cooling, emitter.fuel]


func _fluid_surface_3d() -> void:
	var camera := _camera()
	camera.look_at_from_position(Vector3(0, 2.5, 2.5), Vector3.ZERO)
	Rig.configure(camera.environment, {"ambient_light_source": 2, "ambient_light_color": Color.WHITE})
	subject = _add(
		FluidSurface3D.new(), {"size": Vector2(2, 2), "resolution": 16, "seed": 1, "wave_speed": 4.0}
	)
	var stripes := Rig.texture(Vector2i(8, 8), func(uv: Vector2) -> Color: return Color(uv.x, uv.y, 1))
	_add(
		Sprite3D.new(),
		{"texture": stripes, "pixel_size": 0.6, "position": Vector3(0, -0.7, 0), "axis": 1, "alpha_cut": 1}
	)
	var legs := _add(FluidObstacle3D.new(), {"name": "Legs", "position": Vector3(-0.6, 0, 0)})
	_add(CollisionShape3D.new(), {"shape": SphereShape3D.new(), "scale": 0.5 * Vector3.ONE}, legs)
	start = func() -> void:
		create_tween().tween_property(legs, "position:x", 0.6, 0.3)
		subject.add_ink(Vector3(0, 0, 0.6), 0.3, Color.RED)


static func white() -> Texture2D:
	return Rig.texture(Vector2i.ONE, func(_uv: Vector2) -> Color: return Color.WHITE)


## A fluid that flows to the right, for a path to lead to.
func add_stream() -> void:
	var rig := _rig()
	rig.name = "Stream"
	Rig.configure(rig.controller, {"name": "Fluid", "wind": Vector2(40, 0), "visible": false})


func _rig() -> Rig:
	var rig := Rig.new(self, SMALL)
	rig.position = 0.5 * size
	rig.add_pen({"name": "Pen", "input_radius": 0.3})
	var corner := {"name": "Corner", "texture": white(), "position": Vector2(6, 6), "scale": Vector2(6, 6)}
	_add(Sprite2D.new(), corner, rig)
	return rig


func _shaped(node: Node, rig: Rig) -> Node:
	_add(CollisionShape2D.new(), {"shape": Rig.circle(4)}, node)
	return _add(node, {}, rig)


func _in_liquid(node: Node) -> Node:
	var liquid := _add(FluidLiquid3D.new(), {"size": Vector3(2, 2, 0.5), "cell_size": 0.25, "seed": 1})
	liquid.fill(AABB(-Vector3.ONE, Vector3(2, 1, 2)))
	_add(
		CollisionShape3D.new(),
		{"shape": SphereShape3D.new(), "position": Vector3(0.5, -0.7, 0)},
		_add(Area3D.new(), {"name": "Corner"})
	)
	_add(CollisionShape3D.new(), {"shape": SphereShape3D.new()}, node)
	outcome = func() -> Array:
		var points := Array(liquid.get_particle_positions())
		points.sort()
		return points
	return _add(node, {})


func _camera() -> Camera3D:
	var environment: Environment = Rig.configure(
		Environment.new(), {"background_mode": Environment.BG_COLOR}
	)
	return _add(Camera3D.new(), {"position": Vector3(0, 0.3, 4), "fov": 40.0, "environment": environment})


func _add(node: Node, settings: Dictionary, parent: Node = self) -> Node:
	parent.add_child(Rig.configure(node, settings))
	return node
