//! The viewport in which a copy of the effect runs.

use godot::classes::SubViewport;
use godot::classes::node::{PhysicsInterpolationMode, ProcessMode};
use godot::classes::sub_viewport::UpdateMode;
use godot::prelude::*;

use crate::base::diagnostics::HOSTS_A_COPY;
use crate::runtime::MIN_VIEWPORT_SIZE;
use crate::runtime::clock::Stepper;

pub(super) struct BakeViewport {
    pub viewport: Gd<SubViewport>,
    pub effect: Gd<Node>,
    stepper: Stepper,
}

/// What takes pictures of the copy.
pub(super) trait Film {
    /// Whether all that it records is still there.
    fn is_whole(&self) -> bool;

    /// A step begins.
    fn follow(&self, _stage: &BakeViewport) {}

    /// The last step's picture for each sheet: premultiplied, with 8 bits a channel.
    fn pictures(&self, stage: &BakeViewport) -> Option<Vec<Vec<u8>>>;
}

impl BakeViewport {
    /// Puts the orphan `effect` in a viewport under `host`, with worlds of its own.
    pub fn new(host: &Gd<Node>, effect: Gd<Node>) -> Self {
        let mut viewport = SubViewport::new_alloc();
        viewport.set_name("Bake");
        viewport.add_to_group(HOSTS_A_COPY);
        viewport.set_size(MIN_VIEWPORT_SIZE);
        viewport.set_transparent_background(true);
        viewport.set_use_own_world_3d(true);
        viewport.set_disable_3d(true);
        viewport.set_disable_input(true);
        viewport.set_process_mode(ProcessMode::ALWAYS);
        viewport.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let stepper = Stepper::new(&viewport.clone().upcast());
        viewport.add_child(&effect);
        crate::base::internal_child::add(&mut host.clone(), &viewport);
        Self { viewport, effect, stepper }
    }

    pub fn is_pending(&self) -> bool {
        self.stepper.is_pending()
    }

    /// Has the next frame simulate `seconds` and draw the result.
    pub fn step(&mut self, seconds: f64) {
        self.stepper.step(seconds);
        self.draw();
    }

    /// Asks for a frame, which the editor would not draw by itself.
    pub fn draw(&mut self) {
        self.viewport.set_update_mode(UpdateMode::ONCE);
    }
}

impl Drop for BakeViewport {
    fn drop(&mut self) {
        if self.viewport.is_instance_valid() {
            self.viewport.set_process_mode(ProcessMode::DISABLED);
            self.viewport.queue_free();
        }
    }
}
