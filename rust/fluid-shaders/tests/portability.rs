//! Every kernel against what other GPUs, and Godot's other drivers, accept. docs/platforms.md gives the reasons.

use std::io::Write;
use std::process::{Command, Stdio};

use fluid_shaders::ink::{Kernel, shared};
use fluid_shaders::{Limit, Program, check_limits, programs};

#[test]
fn kernels_keep_within_vulkans_guarantees_but_for_the_documented_needs() {
    let is_optional = |program: &&Program| ["Listed", "World"].iter().any(|end| program.name.ends_with(end));
    let for_those = |limit| if limit == Limit::StorageBuffers { 10 } else { documented(limit) };
    check_limits(programs().filter(is_optional), for_those).unwrap_or_else(|shortfall| panic!("{shortfall}"));
    check_limits(programs().filter(|it| !is_optional(it)), documented)
        .unwrap_or_else(|shortfall| panic!("{shortfall}"));
}

fn documented(limit: Limit) -> u64 {
    match limit {
        Limit::WorkgroupThreads | Limit::WorkgroupWidth => 256,
        Limit::StorageBuffers => 8,
        _ => limit.guaranteed(),
    }
}

#[test]
fn the_least_gpu_is_told_what_it_lacks() {
    let shortfall = check_limits([Kernel::Clear.program()], Limit::guaranteed).unwrap_err();
    assert_eq!(
        shortfall.to_string(),
        "the shader Clear needs 256 threads in a workgroup, and the GPU allows 128"
    );
}

#[test]
fn needs_are_what_the_source_declares() {
    let needs = |limit| Kernel::Sense.program().needs(limit) as usize;
    // A mat2x4f and a float for each thread.
    assert_eq!(needs(Limit::WorkgroupBytes), 256 * 36);
    assert_eq!(needs(Limit::PushConstantBytes), size_of::<shared::Call>());
    assert_eq!(needs(Limit::StorageBuffers), Kernel::Sense.program().wgsl.matches("var<storage").count());
}

/// What SPIRV-Cross makes of each stage.
fn translate(program: &Program, arguments: &[&str]) -> String {
    let translate = |(stage, spirv): &(_, &[u8])| {
        let mut command = Command::new("spirv-cross");
        command.arg("-").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("spirv-cross is on the path: `cargo xtask test` installs it");
        child.stdin.take().unwrap().write_all(spirv).unwrap();
        let output = child.wait_with_output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{} ({stage:?}) with {arguments:?}: {errors}", program.name);
        String::from_utf8(output.stdout).unwrap()
    };
    program.stages.iter().map(translate).collect()
}

#[test]
fn kernels_translate_to_metal() {
    let slots = ["--msl", "--msl-version", "20400"];
    let argument_buffers =
        [&slots[..], &["--msl-argument-buffers", "--msl-force-active-argument-buffer-resources"]];
    for program in programs() {
        for arguments in [&slots[..], &argument_buffers.concat()] {
            let source = translate(program, arguments);
            assert!(source.contains(" main0("), "{} has no entry point", program.name);
            // Godot binds no buffer of sizes.
            assert!(!source.contains("spvBufferSizeConstants"), "{} takes an array's length", program.name);
            // It compiles with fast maths, which assumes finite numbers. Naga's guard on a cubemap's direction may go.
            let is_guard = |line: &str| line.contains(".sample(") && line.contains("float3(0.0), isnan(");
            for line in source.lines().filter(|line| !is_guard(line)) {
                assert!(!line.contains("isnan(") && !line.contains("isinf("), "{}: {line}", program.name);
            }
        }
    }
}

#[test]
fn kernels_translate_to_hlsl() {
    for program in programs() {
        let source = translate(program, &["--hlsl", "--shader-model", "62"]);
        assert!(source.contains(" main("), "{} has no entry point", program.name);
        // Godot's Direct3D 12 driver never fills in this built-in.
        assert!(!program.wgsl.contains("num_workgroups"), "{} reads num_workgroups", program.name);
        // It gives each binding 100,000 registers, and each set 100,000,000.
        assert!(program.bindings().all(|binding| binding.binding < 1000), "{}", program.name);
    }
}
