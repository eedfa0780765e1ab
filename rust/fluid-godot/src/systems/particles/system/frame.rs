//! A system's frame: time passes, then whatever can be seen is stepped and shown.

use std::sync::Once;

use fluid_sim::particles::Bounds;
use godot::classes::Engine;
use godot::prelude::*;

use super::VfxParticleSystem3D;
use crate::base::convert::{vec3, vector3};
use crate::base::diagnostics::warn;
use crate::base::lines_3d::edges;
use crate::scene::cameras::Cameras;
use crate::scene::worlds::world_of;
use crate::systems::particles::emitter::Showing;
use crate::systems::particles::wire::Wire;
use crate::systems::particles::{Batch, KERNELS, WORLD_KERNELS};

pub const NEEDS_DEVICE: &str =
    "shows no particles under the Compatibility renderer. Choose Forward+ or Mobile in the project settings.";

/// A system's running state.
#[derive(Default)]
pub struct PlaybackState {
    pub is_playing: bool,
    pub is_paused: bool,
    pub is_listed: bool,
    /// Around all particles, as of the last frame.
    pub bounds: Option<Bounds>,
    pub outline: Option<Wire>,
    /// What `max_particles` was when it began to play.
    pub budget: i64,
    /// The seconds that its first frame runs ahead.
    head_start: f64,
}

/// What became of a system in a frame.
#[derive(Default)]
pub struct Outcome {
    pub stays_listed: bool,
    pub is_busy: bool,
    pub has_finished: bool,
}

pub fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(vector3(bounds.min), vector3(bounds.max - bounds.min))
}

impl VfxParticleSystem3D {
    pub(super) fn custom_bounds(&self) -> Option<Bounds> {
        let custom = self.custom_bounding_box;
        (custom.size != Vector3::ZERO).then(|| Bounds { min: vec3(custom.position), max: vec3(custom.end()) })
    }

    pub(super) fn begin(&mut self) {
        self.state.is_paused = false;
        if !std::mem::replace(&mut self.state.is_playing, true) {
            (self.state.budget, self.state.head_start) = (self.max_particles, self.preprocess);
            self.emitters().for_each(|mut emitter| emitter.bind_mut().rewind());
            self.enlist();
        }
    }

    /// Starts it unless it plays, and leaves a pause as it is.
    pub fn keep_playing(&mut self) {
        if !self.state.is_playing {
            self.begin();
        }
    }

    /// Stops playing. The emitters keep their clocks.
    pub(super) fn end(&mut self) {
        self.state = PlaybackState { is_listed: self.state.is_listed, ..PlaybackState::default() };
        self.emitters().for_each(|mut emitter| emitter.bind_mut().release());
    }

    pub(super) fn enlist(&mut self) {
        if self.base().is_inside_tree() && !std::mem::replace(&mut self.state.is_listed, true) {
            crate::systems::particles::enlist(&self.base());
        }
    }

    pub fn run_frame(&mut self, batch: &mut Batch, cameras: &mut Cameras) -> Outcome {
        let Some(scenario) = world_of(&self.base()).map(|world| world.get_scenario()) else {
            self.state.is_listed = false;
            return Outcome::default();
        };
        let in_editor = Engine::singleton().is_editor_hint();
        let delta = if self.base().can_process() { self.base().get_process_delta_time() } else { 0.0 };
        let is_previewed = in_editor && self.run_preview(delta);
        // Its time stands still until it can be shown.
        let waits = || self.emitters().any(|it| it.bind().meets_world()) && !WORLD_KERNELS.are_ready();
        let is_ready = KERNELS.are_ready() && !(WORLD_KERNELS.are_warming_up() && waits());
        let delta = if is_ready && !self.state.is_paused { delta } else { 0.0 };
        let head_start = std::mem::take(&mut self.state.head_start);
        let has_finished = self.state.is_playing && self.advance(delta + head_start);
        if has_finished {
            self.end();
        } else if self.state.is_playing {
            self.show((scenario, delta as f32), batch, cameras);
        }
        self.state.is_listed = self.state.is_playing || in_editor;
        let is_busy = (self.state.is_playing || is_previewed) && !(in_editor && self.state.is_paused);
        Outcome { stays_listed: self.state.is_listed, is_busy, has_finished }
    }

    /// Returns whether the effect is over.
    fn advance(&mut self, delta: f64) -> bool {
        let (mut has_emitters, mut is_over) = (false, true);
        self.state.bounds = None;
        let mut emitters = Vec::from_iter(self.emitters());
        let firings = Vec::from_iter(emitters.iter_mut().filter_map(|it| it.bind_mut().take_events()));
        firings.into_iter().for_each(|it| it.fire());
        for emitter in &mut emitters {
            let mut emitter = emitter.bind_mut();
            let bounds = emitter.advance(delta);
            self.state.bounds = self.state.bounds.into_iter().chain(bounds).reduce(Bounds::with);
            (has_emitters, is_over) = (true, is_over && emitter.is_over());
        }
        has_emitters && is_over && delta > 0.0
    }

    fn show(&mut self, (scenario, delta): (Rid, f32), batch: &mut Batch, cameras: &mut Cameras) {
        let bounds = self.custom_bounds().or(self.state.bounds);
        let is_visible = self.base().is_visible_in_tree();
        let is_outlined = is_visible && self.show_particle_bounds;
        self.outline(scenario, bounds.filter(|_| is_outlined));
        if !crate::base::engine::renders_with_device() {
            return self.warn_of_renderer();
        }
        if !(KERNELS.are_supported() && KERNELS.are_ready()) {
            return;
        }
        let audience = cameras.audience_of(&self.base(), scenario);
        let culls = self.enable_visibility_culling && !Engine::singleton().is_editor_hint();
        let is_culled = culls && bounds.is_some_and(|bounds| audience.misses(bounds));
        let origin = vec3(self.base_mut().get_global_transform_interpolated().origin);
        let mut showing = Showing {
            is_seen: is_visible && crate::runtime::is_drawn() && !is_culled && origin.is_finite(),
            scenario,
            audience,
            origin,
            custom_bounds: self.custom_bounds(),
            alpha: self.global_alpha as f32,
            delta,
            rank: 0,
        };
        for mut emitter in self.emitters() {
            emitter.bind_mut().show(&showing, batch);
            showing.rank += 1;
        }
    }

    fn outline(&mut self, scenario: Rid, bounds: Option<Bounds>) {
        let Some(Aabb { position, size }) = bounds.map(aabb).filter(|bounds| bounds.is_finite()) else {
            self.state.outline = None;
            return;
        };
        let unit_box = || Wire::new(edges(Aabb::new(Vector3::ZERO, Vector3::ONE)), Color::ORANGE);
        let basis = Basis::from_scale(size.coord_max(Vector3::splat(0.001)));
        self.state.outline.get_or_insert_with(unit_box).show(scenario, Transform3D::new(basis, position));
    }

    /// A server without a display has nothing to miss, and the editor has a warning in the scene dock.
    fn warn_of_renderer(&self) {
        static WARNING: Once = Once::new();
        if !(crate::base::engine::is_headless() || Engine::singleton().is_editor_hint()) {
            WARNING.call_once(|| {
                warn(format!("VfxParticleSystem3D \"{}\" {NEEDS_DEVICE}", self.base().get_path()))
            });
        }
    }
}
