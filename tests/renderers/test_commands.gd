extends FluidTest
## launch: default
## launch: --render-thread separate
## launch: --rendering-method mobile
## Each GPU command does on Godot's RenderingDevice what the Rust tests see it do on wgpu.

const CASES := &"FluidRunnerConformance"


func test_every_command_does_what_it_says() -> void:
	var cases: PackedStringArray = ClassDB.class_call_static(CASES, &"get_cases")
	check_greater(cases.size(), 8)
	for case: String in cases:
		check_eq(ClassDB.class_call_static(CASES, &"run_case", case), PackedStringArray(), case)


func test_a_kernel_that_does_not_compile_is_reported_once_and_never_used() -> void:
	expect_message("did not compile the shader Broken")
	# What Godot says of the one attempt.
	for text: String in ["failed parsing", "reflect_spirv(p_", "to native for SPIR-V", "bytecode.is_empty"]:
		expect_message(text)
	check_eq(ClassDB.class_call_static(CASES, &"run_case", "broken_kernel"), PackedStringArray())
