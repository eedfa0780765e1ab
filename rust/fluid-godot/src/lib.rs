//! The Fluid FX GDExtension: its nodes, and the runner that records their passes on Godot's GPU device.

mod backdrop;
mod bake;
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
mod profiler;
mod properties;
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
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            scheduler::shut_down();
            held::forget_owners();
            particles::shut_down();
            world::shut_down();
            weather::shut_down();
            capture::shut_down();
            drawn::shut_down();
            controller::shut_down();
            liquid::shut_down();
            gpu::shut_down();
        }
    }
}
