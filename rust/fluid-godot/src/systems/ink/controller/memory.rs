//! Where an awake controller's fields are: in buffers of its own, or in an atlas with other small effects.

use fluid_sim::ink::{Atlas, Fields, Frame, Layout};
use godot::obj::WithBaseField;

use super::{Buffers, FluidSimulationController};
use crate::runtime;
use crate::systems::ink::atlases::Slot;
use crate::systems::ink::pool::Lease;
use crate::systems::ink::{Turn, can_list, ink};

pub enum Memory {
    Own(Lease),
    Shared(Slot),
}

/// What is drawn in a frame whose picture is the last frame's, after the memory has changed.
#[derive(Default)]
pub(super) enum Late {
    #[default]
    Current,
    /// The slot still shows its last holder.
    Nothing,
    Previous(Box<Memory>),
}

impl Memory {
    pub fn fields(&self) -> Fields {
        match self {
            Self::Own(lease) => lease.buffers().fields(),
            Self::Shared(slot) => slot.fields,
        }
    }

    /// For a slot, the whole atlas's.
    pub fn buffers(&self) -> &Buffers {
        match self {
            Self::Own(lease) => lease.buffers(),
            Self::Shared(slot) => slot.buffers(),
        }
    }

    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Shared(_))
    }
}

impl FluidSimulationController {
    /// Whether anything but its own drawing reads its textures, and so needs them to hold one area.
    pub(super) fn lends_textures(&self) -> bool {
        !(self.state.textures.is_empty() && self.field_materials.is_empty())
    }

    /// A slot has no edge that the sampler could wrap around.
    fn can_share(&self, layout: Layout) -> bool {
        Atlas::takes(layout)
            && self.boundary_mode != Self::BOUNDARY_WRAP
            && !self.display.needs_own_textures()
            && !self.lends_textures()
    }

    fn take_memory(&self, layout: Layout, shares: bool) -> Memory {
        let slot = shares.then(|| ink().atlases.take(layout)).flatten();
        slot.map_or_else(|| Memory::Own(Lease::take(layout, self.pressure_iterations)), Memory::Shared)
    }

    /// Gives it the memory that it needs in this frame, and moves its ink there.
    pub(super) fn house(&mut self, layout: Layout, frame: &mut Frame, turn: &mut Turn) {
        let can_share = self.can_share(layout);
        let is_crowded = can_share && turn.join_crowd();
        let Some(memory) = &self.state.memory else {
            let memory = self.take_memory(layout, is_crowded && can_list());
            if memory.is_shared() && runtime::shows_late() {
                self.state.late = Late::Nothing;
            }
            self.state.simulation.start_in(Some(memory.fields()));
            self.state.memory = Some(memory);
            return self.display.invalidate();
        };
        let (old_layout, is_shared) = (memory.fields().layout, memory.is_shared());
        // One that is resized in frame after frame stays out.
        let was_resized = std::mem::replace(&mut self.state.was_resized, old_layout != layout);
        let may_stay = can_share && old_layout == layout;
        let shares = may_stay && (is_shared || (is_crowded && !was_resized && can_list()));
        if shares != is_shared {
            let new = self.take_memory(old_layout, shares);
            self.state.simulation.relocate(frame, new.fields());
            match self.state.memory.replace(new) {
                Some(old) if runtime::shows_late() => self.state.late = Late::Previous(Box::new(old)),
                old => turn.retired.extend(old),
            }
            self.display.invalidate();
        }
        if old_layout != layout {
            let new = self.take_memory(layout, false);
            self.state.simulation.move_to(new.fields());
            if let Some(Memory::Own(lease)) = self.state.memory.replace(new) {
                turn.retired.push(Memory::Own(lease.outgrown()));
            }
            self.display.invalidate();
        }
    }

    /// Lets go of what was only kept for the last frame's picture, and of memory that the GPU did not have.
    pub(super) fn tidy_memory(&mut self, turn: &mut Turn) {
        if !matches!(self.state.late, Late::Current) {
            if let Late::Previous(memory) = std::mem::take(&mut self.state.late) {
                turn.retired.push(*memory);
            }
            self.display.invalidate();
        }
        if let Some(memory) = self.state.memory.take_if(|memory| memory.buffers().have_failed()) {
            let layout = memory.fields().layout;
            let message = format!(
                "needs {} MiB of video memory, which the GPU does not have, so it shows nothing. Lower its resolution, \
                 or FluidPool's quality.",
                layout.bytes().div_ceil(1 << 20)
            );
            self.diagnostics.report(&self.base(), "its ink", "out of memory", message);
            self.state.simulation.start_in(None);
            self.state.refused = Some(layout);
            turn.retired.push(memory);
        }
    }
}
