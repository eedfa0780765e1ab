//! The Fluid FX GDExtension: its nodes, and the runner that records their passes on Godot's GPU device.

mod backdrop;
mod bake;
mod base;
mod brush;
mod capture;
mod clock;
mod complaints;
mod controller;
mod convert;
mod drawn;
mod editor;
mod effect;
mod gpu;
mod held;
mod liquid;
mod obstacle;
mod particles;
mod pictures;
mod pool;
mod preset;
mod preview;
mod properties;
mod runtime;
mod scheduler;
mod sensor;
mod watch;
mod weather;
mod world;

use godot::init::InitStage;
use godot::prelude::*;

struct FluidFx;

#[gdextension]
unsafe impl ExtensionLibrary for FluidFx {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            // Particles ride the flow that the ink has just recorded.
            runtime::register::<scheduler::Ink>();
            runtime::register::<particles::Particles>();
            runtime::register::<liquid::LiquidRenderer>();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            runtime::shut_down();
            weather::shut_down();
            capture::shut_down();
            gpu::shut_down();
        }
    }
}
