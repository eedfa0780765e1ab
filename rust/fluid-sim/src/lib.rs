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
pub fn fresh_seed() -> u32 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u32
}
