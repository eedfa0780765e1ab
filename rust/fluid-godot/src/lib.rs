//! The Fluid FX GDExtension. Each folder imports only those that are listed before it.

mod base;
mod gpu;
mod runtime;
mod scene;
mod systems;
mod tools;

use godot::init::InitStage;
use godot::prelude::*;

struct FluidFx;

#[gdextension]
unsafe impl ExtensionLibrary for FluidFx {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            runtime::register::<scene::Scene>();
            systems::register();
        } else if stage == InitStage::Editor && godot::classes::Engine::singleton().is_editor_hint() {
            tools::first_import::await_help();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            runtime::shut_down();
            base::owned::free_shaders();
            gpu::shut_down();
        }
    }
}
