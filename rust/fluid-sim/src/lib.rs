//! A planner for each system: it turns settings and input into a [`Recording`](fluid_gpu::Recording).
//!
//! This crate knows neither Godot nor wgpu.

pub mod ink;
pub mod liquid;
pub mod liquid_renderer;
pub mod particles;
pub mod space;
pub mod stain;
pub mod surface;
pub mod volume;

/// A seed that nothing else has. It leaves Godot's generator alone, whose sequence a game may rely on.
///
/// With `FLUID_FX_SEED` in the environment, every run draws the same seeds in turn, so that a test can be repeated.
pub fn fresh_seed() -> u32 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};
    use std::sync::atomic::{AtomicU32, Ordering};
    static DRAWN: AtomicU32 = AtomicU32::new(0);
    let turn = DRAWN.fetch_add(1, Ordering::Relaxed);
    let repeated = |run| BuildHasherDefault::<DefaultHasher>::new().hash_one((run, turn));
    std::env::var_os("FLUID_FX_SEED").map_or_else(|| RandomState::new().hash_one(()), repeated) as u32
}
