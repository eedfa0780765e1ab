//! The work of one frame, as plain data. A runner records it and decides nothing.

use bytemuck::Pod;
use fluid_shaders::Kernel;
use fluid_shaders::shared::Call;
use glam::UVec2;

use crate::bins::Bins;
use crate::{FieldsId, PICTURE_SLOTS, Probe, TextureId};

/// What a dispatch binds in group 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extra {
    /// Nothing.
    None,
    /// The textures of brushes and forces.
    Pictures([TextureId; PICTURE_SLOTS]),
    /// The fields to copy from, and whether they are on an odd step.
    Old(FieldsId, bool),
}

/// One run of a kernel. Group 0 is the frame's input, group 1 the fields.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    /// What runs.
    pub kernel: Kernel,
    /// On which fields.
    pub fields: FieldsId,
    /// Whether they are on an odd step. See [`Resource::of`](crate::Resource::of).
    pub odd: bool,
    /// Group 2.
    pub extra: Extra,
    /// The push constants.
    pub call: Call,
    /// The count of workgroups.
    pub groups: UVec2,
}

/// Everything that all simulations do in a frame. It keeps its memory from one frame to the next.
#[derive(Default)]
pub struct Frame {
    input: Vec<u8>,
    stages: Vec<Vec<Dispatch>>,
    pub(crate) probes: Vec<Probe>,
    pub(crate) bins: Bins,
}

impl Frame {
    /// Empties it for the next frame.
    pub fn clear(&mut self) {
        self.input.clear();
        self.stages.iter_mut().for_each(Vec::clear);
        self.probes.clear();
    }

    /// The content of the input buffer.
    pub fn input(&self) -> &[u8] {
        &self.input
    }

    /// The dispatches, grouped by kernel. Those of one stage are independent; a barrier follows each stage.
    pub fn stages(&self) -> impl Iterator<Item = &[Dispatch]> {
        self.stages.iter().filter(|stage| !stage.is_empty()).map(Vec::as_slice)
    }

    /// The reports to read afterwards.
    pub fn probes(&self) -> &[Probe] {
        &self.probes
    }

    /// How many dispatches it holds.
    pub fn dispatch_count(&self) -> usize {
        self.stages.iter().map(Vec::len).sum()
    }

    /// Keeps only some kernels, so that a test can study them on their own.
    pub fn retain(&mut self, keep: impl Fn(Kernel) -> bool) {
        self.stages.iter_mut().for_each(|stage| stage.retain(|dispatch| keep(dispatch.kernel)));
    }

    pub(crate) fn add(&mut self, stage: usize, dispatch: Dispatch) {
        if self.stages.len() <= stage {
            self.stages.resize_with(stage + 1, Vec::new);
        }
        let list = &mut self.stages[stage];
        list.insert(list.partition_point(|other| other.kernel <= dispatch.kernel), dispatch);
    }

    /// Appends values, and returns the first one's index in the buffer seen as an array of their type.
    /// It is never 0, which stands for "none".
    pub(crate) fn push_all<T: Pod>(&mut self, values: &[T]) -> u32 {
        let index = self.input.len().div_ceil(size_of::<T>()).max(1);
        self.input.resize(index * size_of::<T>(), 0);
        self.input.extend_from_slice(bytemuck::cast_slice(values));
        index as u32
    }

    pub(crate) fn push<T: Pod>(&mut self, value: &T) -> u32 {
        self.push_all(std::slice::from_ref(value))
    }

    /// The index that the next 32-bit value will get.
    pub(crate) fn next_word(&mut self) -> u32 {
        self.push_all::<u32>(&[])
    }
}
