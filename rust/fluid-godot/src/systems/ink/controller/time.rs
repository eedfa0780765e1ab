//! Running a controller ahead, saving and restoring it, and shifting it with the world.

use fluid_sim::ink::Snapshot;
use glam::Vec2;
use godot::global::Error;
use godot::prelude::*;

use super::FluidSimulationController;
use super::memory::{Late, Memory};
use crate::base::convert::vec2;
use crate::base::properties::{Each, FAR, Rule};
use crate::gpu::{self, Allocation, Timing};
use crate::runtime::state::{FluidState, Kind};
use crate::systems::ink::pool::Lease;
use crate::systems::ink::{Membership, ink};

/// How far it can run ahead at once. More could stall a slow GPU for so long that the system resets it.
pub(super) const SECONDS: std::ops::RangeInclusive<f64> = 0.0..=30.0;

#[godot_api(secondary)]
impl FluidSimulationController {
    /// Runs the fluid and its brushes ahead by up to 30 `seconds` now, in steps of 1/60 s. It also works in a pause of
    /// [member simulation_active], so a game can step the fluid itself. Outside the tree it waits until this node enters.
    #[func(gd_self)]
    fn advance(mut this: Gd<Self>, seconds: f64) {
        {
            let mut this = this.bind_mut();
            if !this.diagnostics.accepts(&this.base(), [("advance()'s seconds", SECONDS.check(&seconds))]) {
                return;
            }
            this.fall_behind(seconds);
            this.state.pace.is_stepped = true;
        }
        ink().catch_up(true);
    }

    /// All of its ink, heat, fuel and flow, for [method set_state]. It waits for the GPU, so call it when the game saves.
    #[func]
    fn get_state(&mut self) -> Gd<FluidState> {
        if let Some(snapshot) = &self.state.saved {
            return FluidState::pack(Kind::Ink, snapshot.bytes());
        }
        let mut recording = gpu::new_recording();
        let saved = self.state.simulation.save(&mut recording, &self.state.settings);
        let _copies = Allocation::of(recording, Timing::InOrder);
        let whole = saved.and_then(|(mut bytes, copies)| {
            copies.into_iter().for_each(|id| bytes.extend(gpu::read(id, None)));
            Snapshot::from_bytes(bytes)
        });
        FluidState::pack(Kind::Ink, whole.as_ref().map_or(&[], Snapshot::bytes))
    }

    /// Goes on from a [FluidState] of any controller, whatever its resolution. One that is damaged or of another class
    /// gives an [code]Error[/code], and changes nothing.
    #[func]
    fn set_state(&mut self, state: Option<Gd<Resource>>) -> Error {
        let unpacked =
            FluidState::unpack((&self.base(), &self.diagnostics), (state, Kind::Ink), Snapshot::from_bytes);
        unpacked.map_or_else(
            |error| error,
            |snapshot| {
                self.state.clear();
                (self.state.saved, self.state.pace.behind) = (snapshot, 0.0);
                self.restore();
                self.schedule();
                Error::OK
            },
        )
    }

    /// Call it after moving the whole world by `offset` global pixels, as large games do. The fluid then stays with the
    /// world, and the move neither paints nor pushes.
    #[func]
    fn shift_origin(&mut self, offset: Vector2) {
        if self
            .diagnostics
            .accepts(&self.base(), [("shift_origin()'s offset", Each(-FAR..=FAR).check(&offset))])
        {
            let is_global = self.world_space && self.state.parallax.is_none();
            self.state.shift(vec2(offset), if is_global { vec2(offset) } else { Vec2::ZERO });
        }
    }
}

impl FluidSimulationController {
    /// Has it simulate `seconds` outside its frames.
    pub(super) fn fall_behind(&mut self, seconds: f64) {
        let behind = &mut self.state.pace.behind;
        *behind = (*behind + seconds).min(*SECONDS.end());
        if *behind > 0.0 {
            self.membership.iter().for_each(Membership::fall_behind);
        }
    }

    /// Puts the state that waits on the GPU, if it runs.
    pub(super) fn restore(&mut self) {
        let state = &mut self.state;
        let Some(snapshot) = state.saved.take_if(|_| self.membership.is_some()) else { return };
        let memory = Memory::Own(Lease::take(snapshot.layout(), self.pressure_iterations));
        let mut recording = gpu::new_recording();
        state.simulation.restore(&mut recording, memory.fields(), &snapshot);
        gpu::submit(recording, Timing::InOrder);
        let old = state.memory.replace(memory);
        state.update_textures(None);
        // The canvas item draws that until the next frame.
        if let Some(old) = old.filter(|_| !matches!(state.late, Late::Previous(_))) {
            state.late = Late::Previous(Box::new(old));
        }
        (state.is_restored, state.waited) = (true, true);
        state.space = (self.world_space, self.auto_fit_to_window);
        self.display.invalidate();
    }
}
