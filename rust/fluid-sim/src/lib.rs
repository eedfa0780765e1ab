//! A planner for each system: it turns settings and input into a [`Recording`](fluid_gpu::Recording).
//!
//! This crate knows neither Godot nor wgpu.

pub mod ink;
pub mod liquid_renderer;
pub mod particles;
