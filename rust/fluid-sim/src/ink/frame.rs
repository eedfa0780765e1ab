//! The work of all simulations in one frame, merged stage by stage so that they share their barriers.

use bytemuck::Pod;
use fluid_gpu::{AddressMode, Binding, Change, Descriptor, Id, Recording, Resource, Stage, Workgroups};
use fluid_shaders::BindingKind;
use fluid_shaders::ink::Kernel;
use fluid_shaders::ink::shared::{Call, List};
use glam::UVec2;

use crate::ink::batch::Batches;
use crate::ink::bins::Bins;
use crate::ink::summary::Request;
use crate::ink::tiles::Tiled;
use crate::ink::{Fields, PICTURE_SLOTS, Probe, Texture, TextureId, fields};

/// The input buffer's least size in bytes. It doubles as needed, and seldom, since that makes new uniform sets.
const INPUT_BYTES: usize = 1 << 18;

/// What a dispatch binds in group 2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extra {
    None,
    /// The textures of brushes and forces.
    Pictures([TextureId; PICTURE_SLOTS]),
    /// The fields to copy from, and whether they are on an odd step.
    Old(Fields, bool),
}

/// What a dispatch covers, with its push constants.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Work {
    /// A whole field, in so many workgroups.
    Whole(Call, UVec2),
    /// The tiles that the GPU has listed.
    Tiles(List, Tiled),
    /// So many jobs in the input buffer, each of so many workgroups.
    Jobs(List, u32, UVec2),
}

/// One run of a kernel. Group 0 is the frame's input, and group 1 the fields.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dispatch {
    pub kernel: Kernel,
    pub fields: Fields,
    /// Whether the fields are on an odd step.
    pub odd: bool,
    pub extra: Extra,
    pub work: Work,
}

/// Everything that all simulations do in a frame. It keeps its memory from one frame to the next.
#[derive(Default)]
pub struct Frame {
    input: Vec<u8>,
    /// Each is in the order of its kernels.
    stages: Vec<Vec<Dispatch>>,
    /// The simulations that move to other fields before anything else, as [`Fields::copy`] takes them.
    pub(crate) moves: Vec<[(Fields, bool); 2]>,
    pub(crate) batches: Batches,
    pub(crate) probes: Vec<Probe>,
    pub(crate) summaries: Vec<Request>,
    pub(crate) bins: Bins,
}

impl Dispatch {
    fn record(&self, stage: &mut Stage, input: Resource) {
        let bind = |binding: &Binding| match (binding.group, binding.kind) {
            (0, BindingKind::Sampler) => Resource::Sampler(AddressMode::Repeat),
            (0, _) if matches!(self.work, Work::Tiles(..)) && binding.name == "jobs" => {
                self.fields.jobs().into()
            }
            (0, _) => input,
            _ => self.bound_to(binding),
        };
        let program = self.kernel.program();
        match &self.work {
            Work::Whole(call, groups) => stage.dispatch(program, groups.extend(1), call, bind),
            Work::Jobs(list, count, groups) => stage.dispatch(program, groups.extend(*count), list, bind),
            Work::Tiles(list, tiled) => stage.dispatch(
                program,
                Workgroups::Indirect(self.fields.workgroups().into(), tiled.offset()),
                list,
                bind,
            ),
        }
    }

    /// What a binding of group 1 or 2 stands for.
    fn bound_to(&self, binding: &Binding) -> Resource {
        match &self.extra {
            Extra::Old(old, odd) if binding.group != fields::GROUP => old.bound_to(binding, *odd).into(),
            _ if binding.group == fields::GROUP || binding.kind == BindingKind::Buffer => {
                self.fields.bound_to(binding, self.odd).into()
            }
            Extra::Pictures(pictures) if pictures[binding.binding as usize] != TextureId::default() => {
                Resource::Texture { handle: pictures[binding.binding as usize].0, decodes_srgb: false }
            }
            _ => Id::transparent(binding).into(),
        }
    }

    fn note_changes(&self, recording: &mut Recording) {
        use Kernel::*;
        for texture in Texture::SHOWN {
            let id = self.fields.texture(texture);
            match (self.kernel, &self.extra) {
                (Clear, _) => recording.note(id, Change::Emptied),
                (Project | ProjectSolids | ProjectListed | ProjectSolidsListed | ClearListed, _) => {
                    recording.note(id, Change::Painted)
                }
                (_, Extra::Old(old, _)) => recording.note(id, Change::ResampledFrom(old.texture(texture))),
                _ => {}
            }
        }
    }
}

impl Frame {
    /// Adds its work to `recording`, and is then empty for the next frame.
    pub fn record(&mut self, recording: &mut Recording) {
        self.moves.drain(..).for_each(|fields| Fields::copy(recording, fields));
        self.stage_batches();
        if self.stages.iter().any(|stage| !stage.is_empty()) {
            recording.timestamp("fluid_fx:begin");
            self.record_stages(recording);
            recording.timestamp("fluid_fx:end");
        }
        self.record_probes(recording);
        self.summaries.drain(..).for_each(|request| request.record(recording));
        self.input.clear();
        self.stages.iter_mut().for_each(Vec::clear);
        self.batches.clear();
    }

    /// Two dispatches that write one atlas cannot share a stage, but each atlas runs beside the others.
    fn stage_batches(&mut self) {
        let batches = std::mem::take(&mut self.batches);
        for of_atlas in batches.list.chunk_by(|a, b| a.key.atlas == b.key.atlas) {
            for (stage, batch) in of_atlas.iter().enumerate() {
                let list = List { first_job: self.push_all(&batch.jobs), ..Default::default() };
                let extra = batch
                    .key
                    .pictures
                    .map_or(Extra::None, |set| Extra::Pictures(batches.pictures[set].textures));
                let work = Work::Jobs(list, batch.jobs.len() as u32, batch.groups);
                self.add(
                    stage,
                    Dispatch {
                        kernel: batch.key.kernel,
                        fields: batch.fields,
                        odd: batch.key.odd,
                        extra,
                        work,
                    },
                );
            }
        }
        self.batches = batches;
    }

    pub(crate) fn upload_input(&self, recording: &mut Recording) -> Resource {
        let input =
            recording.transient(Descriptor::storage(self.input.len().next_power_of_two().max(INPUT_BYTES)));
        recording.upload(input, 0, &self.input);
        input
    }

    fn record_stages(&self, recording: &mut Recording) {
        let input = self.upload_input(recording);
        // Another simulation had the same words in the last frame.
        self.batches.reports.iter().for_each(|(report, _)| recording.clear(*report));
        for dispatches in &self.stages {
            let mut stage = recording.stage();
            dispatches.iter().for_each(|dispatch| dispatch.record(&mut stage, input));
            dispatches.iter().for_each(|dispatch| dispatch.note_changes(recording));
        }
    }

    /// Each buffer is read once, for all the simulations that report in it.
    fn record_probes(&mut self, recording: &mut Recording) {
        self.probes.sort_by_key(|probe| probe.report);
        while let Some(report) = self.probes.last().map(|probe| probe.report) {
            let probes = self.probes.split_off(self.probes.partition_point(|probe| probe.report < report));
            let bytes = probes.iter().map(Probe::bytes).max().unwrap_or(0);
            recording.read_back(report, bytes as u32, move |words| {
                probes.iter().for_each(|probe| probe.answer(words))
            });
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
