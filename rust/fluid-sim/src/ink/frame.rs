//! The work of all simulations in one frame, merged stage by stage so that they share their barriers.

use bytemuck::Pod;
use fluid_gpu::{AddressMode, Binding, Change, Descriptor, Id, Recording, Resource};
use fluid_shaders::BindingKind;
use fluid_shaders::ink::Kernel;
use fluid_shaders::ink::shared::Call;
use glam::UVec2;

use crate::ink::bins::Bins;
use crate::ink::{Fields, PICTURE_SLOTS, Probe, Texture, TextureId, fields};

/// The input buffer's least size in bytes. It doubles as needed, and seldom, since that makes new uniform sets.
const INPUT_BYTES: usize = 1 << 18;
const FENCE_BYTES: usize = 16;

/// What a dispatch binds in group 2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extra {
    None,
    /// The textures of brushes and forces.
    Pictures([TextureId; PICTURE_SLOTS]),
    /// The fields to copy from, and whether they are on an odd step.
    Old(Fields, bool),
}

/// One run of a kernel. Group 0 is the frame's input, and group 1 the fields.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dispatch {
    pub kernel: Kernel,
    pub fields: Fields,
    /// Whether the fields are on an odd step.
    pub odd: bool,
    pub extra: Extra,
    pub call: Call,
    pub groups: UVec2,
}

/// Everything that all simulations do in a frame. It keeps its memory from one frame to the next.
#[derive(Default)]
pub struct Frame {
    input: Vec<u8>,
    /// Each is in the order of its kernels.
    stages: Vec<Vec<Dispatch>>,
    pub(crate) probes: Vec<Probe>,
    pub(crate) bins: Bins,
}

impl Dispatch {
    /// What a binding of group 1 or 2 stands for.
    fn bound_to(&self, binding: &Binding) -> Resource {
        match &self.extra {
            _ if binding.group == fields::GROUP => self.fields.bound_to(binding, self.odd).into(),
            Extra::Old(old, odd) => old.bound_to(binding, *odd).into(),
            Extra::Pictures(pictures) if pictures[binding.binding as usize] != TextureId::default() => {
                Resource::Texture { handle: pictures[binding.binding as usize].0, decodes_srgb: false }
            }
            _ => Id::transparent(binding).into(),
        }
    }

    fn note_changes(&self, recording: &mut Recording) {
        for texture in Texture::SHOWN {
            let id = self.fields.texture(texture);
            match (self.kernel, &self.extra) {
                (Kernel::Clear, _) => recording.note(id, Change::Emptied),
                (Kernel::Project | Kernel::ProjectSolids, _) => recording.note(id, Change::Painted),
                (_, Extra::Old(old, _)) => recording.note(id, Change::ResampledFrom(old.texture(texture))),
                _ => {}
            }
        }
    }
}

impl Frame {
    /// Adds its work to `recording`, and is then empty for the next frame.
    pub fn record(&mut self, recording: &mut Recording) {
        if self.stages.iter().any(|stage| !stage.is_empty()) {
            recording.timestamp("fluid_fx:begin");
            self.record_stages(recording);
            recording.timestamp("fluid_fx:end");
        }
        for probe in self.probes.drain(..) {
            recording.read_back(probe.report, probe.bytes() as u32, move |report| probe.answer(report));
        }
        self.input.clear();
        self.stages.iter_mut().for_each(Vec::clear);
    }

    fn record_stages(&self, recording: &mut Recording) {
        let input =
            recording.transient(Descriptor::storage(self.input.len().next_power_of_two().max(INPUT_BYTES)));
        recording.upload(input, 0, &self.input);
        // `input.wgsl` says what the fence is for.
        let fence = recording.transient(Descriptor::storage(FENCE_BYTES));
        recording.clear(fence);
        for dispatches in &self.stages {
            let mut stage = recording.stage();
            for dispatch in dispatches {
                let bind = |binding: &Binding| match (binding.group, binding.kind) {
                    (0, BindingKind::Sampler) => Resource::Sampler(AddressMode::Repeat),
                    (0, BindingKind::Buffer) => fence,
                    (0, _) => input,
                    _ => dispatch.bound_to(binding),
                };
                stage.dispatch(dispatch.kernel.program(), dispatch.groups.extend(1), &dispatch.call, bind);
            }
            dispatches.iter().for_each(|dispatch| dispatch.note_changes(recording));
        }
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
