extends FluidTest
## The RenderingDevice runner and the wgpu runner give the same fluid.

const CHILD_OUTPUT := "FLUID_FX_RUNNER_OUTPUT"
# Both run the same kernels, but through two shader translations, which may order and fuse sums differently.
# One different last bit changes which way a half float rounds, by up to 0.1%. Over 60 frames such errors
# add up like a random walk, to at most 0.1% times the root of 60: under 1%.
const TOLERANCE: float = 0.01


func test_the_two_runners_agree_after_60_frames() -> void:
	var rig := Rig.new(self)
	var ramp := Rig.texture(Vector2i(8, 8), func(uv: Vector2) -> Color: return Color(1, 1, 1, uv.x))
	rig.add_effect(Rig.circle(30), {"vortex_strength": 0.5, "position": Vector2(20, 0)})
	rig.add_brush({"spray_force": 0.05, "spray_direction_mode": 1, "brush_shape": 2, "brush_texture": ramp})
	rig.add_brush()
	for frame: int in 60:
		rig.brush.position = Vector2(40 * cos(0.1 * frame), 25 * sin(0.17 * frame))
		await frames(1)
	if OS.has_environment(CHILD_OUTPUT):
		var file := FileAccess.open(OS.get_environment(CHILD_OUTPUT), FileAccess.WRITE)
		file.store_var([RenderingServer.get_rendering_device() == null, rig.ink().values, rig.flow().values])
		return
	var other := _run_under_compatibility()
	check(other[0] and RenderingServer.get_rendering_device() != null, "one run on each runner")
	var differences := [_difference(rig.ink().values, other[1]), _difference(rig.flow().values, other[2])]
	note("the runners differ by %.5f of the ink and %.5f of the flow" % differences)
	check_less(differences.max(), TOLERANCE)


## Runs this same test in a second Godot, and returns what that wrote.
func _run_under_compatibility() -> Array:
	var plan := ProjectSettings.globalize_path("user://runner_plan.txt")
	var output := ProjectSettings.globalize_path("user://runner_output.bin")
	var file := FileAccess.open(plan, FileAccess.WRITE)
	file.store_string("%s::%s" % [get_script().resource_path.trim_prefix("res://"), name])
	file.close()
	var own_plan := OS.get_environment("FLUID_FX_TEST_PLAN")
	OS.set_environment("FLUID_FX_TEST_PLAN", plan)
	OS.set_environment(CHILD_OUTPUT, output)
	var arguments := "--rendering-method gl_compatibility --audio-driver Dummy --fixed-fps 60 --quit-after 200"
	var project := PackedStringArray(["--path", ProjectSettings.globalize_path("res://")])
	OS.execute(OS.get_executable_path(), arguments.split(" ") + project, [], true)
	OS.set_environment("FLUID_FX_TEST_PLAN", own_plan)
	OS.unset_environment(CHILD_OUTPUT)
	var result: Array = FileAccess.open(output, FileAccess.READ).get_var()
	DirAccess.remove_absolute(plan)
	DirAccess.remove_absolute(output)
	return result


## The summed difference as a share of the summed size. It is NaN for an empty field, which fails.
func _difference(ours: PackedFloat32Array, theirs: PackedFloat32Array) -> float:
	var sum := Vector2.ZERO
	for index: int in ours.size():
		sum += Vector2(ours[index] - theirs[index], ours[index]).abs()
	return sum.x / sum.y
