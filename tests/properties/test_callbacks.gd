extends FluidTest
## A script that the engine runs in the middle of a node's work may call that node.


class WindWatcher:
	extends FluidSimulationController
	signal wind_set

	func _set(property: StringName, _value: Variant) -> bool:
		if property == &"wind":
			wind_set.emit()
		return false


class Mourned:
	extends Gradient
	var farewell: Callable

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			farewell.call()


func test_a_new_meshs_changed_handler_may_call_its_emitter() -> void:
	var system: Node = Rig.configure(VfxParticleSystem3D.new(), {"autoplay": true})
	var emitter := VfxParticleEmitter3D.new()
	var mesh := BoxMesh.new()
	mesh.changed.connect(emitter.set.bind("mesh_scale", 2.0))
	emitter.mesh = mesh
	system.add_child(emitter)
	add_child(system)
	check_eq(emitter.mesh_scale, 2.0)


func test_a_controller_that_watches_its_wind_may_call_the_weather() -> void:
	var watcher: Node = Rig.configure(WindWatcher.new(), {"texture_size": Vector2i(8, 8)})
	add_child(watcher)
	var blowing := {"wind_controller_path": watcher.get_path(), "intensity": 0.0}
	var weather: Node = Rig.configure(VfxWeather.new(), blowing)
	var heard := []
	watcher.wind_set.connect(func() -> void: heard.append(weather.enabled))
	watcher.wind_set.connect(weather.set.bind("enabled", false), CONNECT_ONE_SHOT)
	add_child(weather)
	await frames(3)
	check_eq(heard, [true, false], "blown on, and let go")
	check_eq(watcher.wind, Vector2.ZERO)


func test_a_replaced_resource_may_call_its_node_as_it_is_freed() -> void:
	var rig := Rig.new(self)
	var farewell := rig.controller.set.bind("cooling", 3.0)
	rig.controller.heat_gradient = Rig.configure(Mourned.new(), {"farewell": farewell})
	rig.controller.heat_gradient = null
	check_eq(rig.controller.cooling, 3.0)


func test_a_scene_in_the_projects_list_may_call_the_pool_as_it_loads() -> void:
	var pool: Node = Rig.configure(FluidPool.new(), {"name": "Called"})
	var code := "extends Node\nstatic func _static_init():\n\tinstance_from_id(%d).prewarm(Vector2i(8, 8), 10)\n"
	var scene := '[gd_scene format=3]\n[ext_resource type="Script" path="user://caller.gd" id="1"]\n'
	FileAccess.open("user://caller.gd", FileAccess.WRITE).store_string(code % pool.get_instance_id())
	FileAccess.open("user://caller.tscn", FileAccess.WRITE).store_string(
		scene + '[node name="Caller" type="Node"]\nscript = ExtResource("1")\n'
	)
	ProjectSettings.set_setting("fluid_fx/pool/prewarm_scenes", PackedStringArray(["user://caller.tscn"]))
	pool.use_project_settings = true
	ProjectSettings.set_setting("fluid_fx/pool/prewarm_scenes", null)
	check_eq(pool.get_stats().free, 1)
	pool.free()
	for file: String in ["user://caller.gd", "user://caller.tscn"]:
		DirAccess.remove_absolute(file)
