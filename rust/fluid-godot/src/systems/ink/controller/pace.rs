//! How much time a controller simulates in a frame: its clock, `max_fps` and `off_screen_mode`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fluid_sim::ink::{Area, LONGEST_FRAME};
use godot::classes::{Engine, RenderingServer};
use godot::prelude::*;

use super::{Domain, FluidSimulationController};
use crate::base::convert::vector2;
use crate::base::engine::is_headless;
use crate::base::relay::Relay;
use crate::runtime::clock::{self, UnscaledClock};
use crate::systems::ink::{KERNELS, Membership, Turn};

const CATCH_UP_STEP: f64 = 1.0 / 60.0;

/// The time that waits for a step.
#[derive(Default)]
pub(super) struct Pace {
    /// Seconds to simulate.
    owed: f32,
    /// Steps that `max_fps` has allowed and that were not taken.
    credit: f32,
    /// Seconds to simulate outside its frames.
    pub behind: f64,
    /// Whether a script has advanced it since its last frame, so that a pause is none for its strokes.
    pub is_stepped: bool,
}

/// Hears from Godot whether any viewport has drawn the area, as a `VisibleOnScreenNotifier2D` does.
pub(super) struct ScreenWatch {
    item: Rid,
    /// In the controller's space.
    area: Option<Area>,
    is_seen: Arc<AtomicBool>,
    /// For entering and for leaving.
    callbacks: [(Relay, Callable); 2],
}

impl ScreenWatch {
    fn new(item: Rid) -> Self {
        let is_seen = Arc::<AtomicBool>::default();
        let callbacks = [true, false].map(|value| {
            let is_seen = is_seen.clone();
            Relay::for_callback(move || is_seen.store(value, Relaxed))
        });
        Self { item, area: None, is_seen, callbacks }
    }

    fn watch(&mut self, area: Area) {
        if self.area.replace(area) != Some(area) {
            self.tell(true, Rect2::new(vector2(area.origin), vector2(area.size)));
        }
    }

    fn tell(&self, enabled: bool, rect: Rect2) {
        let [(_, entered), (_, left)] = &self.callbacks;
        RenderingServer::singleton()
            .canvas_item_set_visibility_notifier(self.item, enabled, rect, entered, left);
    }
}

impl Drop for ScreenWatch {
    fn drop(&mut self) {
        self.tell(false, Rect2::default());
    }
}

impl FluidSimulationController {
    /// The seconds that pass for it in this frame.
    pub(super) fn delta(&mut self, turn: &Turn) -> f32 {
        let staged = {
            let node: &Node = &self.base();
            if self.state.pace.behind > 0.0 {
                // It has been paused since it entered the tree, or the kernels were not ready.
                self.membership.iter().for_each(Membership::fall_behind);
                return 0.0;
            }
            if !(self.simulation_active && node.can_process()) {
                return 0.0;
            }
            clock::staged_delta(node)
        };
        let delta =
            staged.or_else(|| self.state.clock.as_mut().map(UnscaledClock::delta)).unwrap_or(turn.delta);
        // A bake waits for the kernels, and neither it nor the preview is ever off the screen.
        let runs = (KERNELS.are_ready() || clock::is_stepping()) && (staged.is_some() || self.is_on_screen());
        // Less than this would divide strokes by almost nothing, and moves nothing anyway.
        if runs && delta > 1e-6 { (delta as f32).min(LONGEST_FRAME) } else { 0.0 }
    }

    /// The seconds of its next step towards catching up, if it is behind.
    pub(super) fn catch_up(&mut self, turn: &mut Turn) -> Option<f32> {
        let behind = self.is_behind().then_some(self.state.pace.behind)?;
        // What rounding leaves goes into the last step.
        let step = if behind < 1.01 * CATCH_UP_STEP { behind } else { CATCH_UP_STEP };
        self.state.pace.behind = behind - step;
        turn.is_behind |= behind > step;
        (step > 1e-6).then_some(step as f32)
    }

    /// Whether it is behind, and can catch up now.
    fn is_behind(&self) -> bool {
        self.state.pace.behind > 0.0 && (self.state.pace.is_stepped || self.base().can_process())
    }

    fn pauses_off_screen(&self) -> bool {
        self.off_screen_mode == Self::OFF_SCREEN_PAUSE && !self.auto_fit_to_window && !is_headless()
    }

    /// Its textures may be shown anywhere once they are lent.
    fn is_on_screen(&self) -> bool {
        !self.pauses_off_screen()
            || self.state.screen.as_ref().is_some_and(|watch| watch.is_seen.load(Relaxed))
            || self.lends_textures()
    }

    /// Tells Godot where the area is now, if it has to watch that.
    pub(super) fn watch_screen(&mut self, domain: &Domain) {
        if !self.pauses_off_screen() {
            self.state.screen = None;
        } else if domain.to_local.is_finite() {
            let item = self.base().get_canvas_item();
            self.state
                .screen
                .get_or_insert_with(|| ScreenWatch::new(item))
                .watch(domain.area.bounds(domain.to_local));
        }
    }

    /// The shortest time between two steps, in seconds of real time, or 0.
    pub(super) fn step_interval(&self) -> f32 {
        if self.max_fps == 0 { 0.0 } else { (self.max_fps as f32).recip().min(LONGEST_FRAME) }
    }

    /// Adds a frame of `delta` seconds. Returns the seconds of this frame's step, or 0 if none is due and it is not `is_urgent`.
    pub(super) fn take_step(&mut self, delta: f32, is_urgent: impl FnOnce(&Self) -> bool) -> f32 {
        let interval = self.step_interval();
        if interval > 0.0 && !clock::is_stepping() {
            let scale =
                if self.ignore_time_scale { 1.0 } else { Engine::singleton().get_time_scale() as f32 };
            let Pace { owed, credit, .. } = &mut self.state.pace;
            *credit = (*credit + delta / (interval * scale.max(1e-6))).min(1.5);
            // Half a step of credit is enough, so that frames of just that rate never miss one.
            if *credit < 0.5 && *owed + 2.0 * delta <= LONGEST_FRAME * 1.001 && !is_urgent(self) {
                self.state.pace.owed += delta;
                return 0.0;
            }
            self.state.pace.credit = (self.state.pace.credit - 1.0).max(-0.5);
        }
        delta + std::mem::take(&mut self.state.pace.owed)
    }
}
