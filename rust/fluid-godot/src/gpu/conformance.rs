//! Lets the test suite put each command through the runner on Godot's RenderingDevice.

use fluid_gpu::conformance::{BROKEN_KERNEL, CASES, run};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(no_init, internal, base = Object)]
struct FluidRunnerConformance;

#[godot_api]
impl FluidRunnerConformance {
    /// The cases that log nothing.
    #[func]
    fn get_cases() -> PackedStringArray {
        CASES.iter().map(|(name, _)| GString::from(*name)).collect()
    }

    /// What came out wrong in a case.
    #[func]
    fn run_case(name: String) -> PackedStringArray {
        let case = CASES.iter().chain([&BROKEN_KERNEL]).find(|(known, _)| *known == name);
        let faults = case.and_then(|&(_, case)| super::ask(move |queue| run(case, queue.backend.as_mut())));
        faults.unwrap_or_else(|| vec!["it did not run".into()]).iter().map(GString::from).collect()
    }
}
