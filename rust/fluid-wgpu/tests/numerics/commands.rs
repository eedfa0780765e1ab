//! Each command through wgpu. Godot's suite runs the same cases through the other runner.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use fluid_gpu::conformance::{BROKEN_KERNEL, CASES, run};
use fluid_wgpu::Runner;

#[test]
fn every_command_does_what_it_says() {
    for (name, case) in CASES {
        assert_eq!(run(*case, &mut *crate::lab::runner()), [""; 0], "{name}");
    }
}

#[test]
fn a_kernel_that_does_not_compile_is_reported_once_and_never_used() {
    static ERRORS: AtomicU32 = AtomicU32::new(0);
    let mut runner = Runner::new(Arc::new(|_| _ = ERRORS.fetch_add(1, Ordering::Relaxed))).unwrap();
    assert_eq!(run(BROKEN_KERNEL.1, &mut runner), [""; 0]);
    assert_eq!(ERRORS.load(Ordering::Relaxed), 1);
}
