//! An emitter's memory on the GPU, and the dispatches of its step.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fluid_gpu::{AddressMode, Binding, Descriptor, Id, Recording, Resource};
use fluid_shaders::BindingKind;
use fluid_shaders::particles::Kernel;
use fluid_shaders::particles::shared::{
    BLOCK, CENSUS, Call, DIGITS, FEW_BLOCKS, LIVE_COUNT, Life, Particle, STEP_NUMBER, Step,
};
use glam::UVec3;

/// How many steps their buffer holds at least. It doubles as needed.
const LEAST_STEPS: usize = 64;

/// The sizes of an emitter's buffers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The most particles that it holds.
    pub capacity: u32,
}

impl Layout {
    /// How many workgroups cover its slots.
    pub fn blocks(self) -> u32 {
        self.capacity.div_ceil(BLOCK)
    }

    /// The bytes of the buffers `lives`, `particles`, `counts` and `order`.
    fn bytes(self) -> [usize; 4] {
        let blocks = self.blocks() as usize;
        let slots = blocks * BLOCK as usize;
        let counts = CENSUS as usize + blocks + 2 * DIGITS as usize * (blocks + 1);
        [slots * size_of::<Life>(), slots * size_of::<Particle>(), 4 * counts, 8 * slots]
    }
}

/// An emitter's buffers, in the order of their bindings.
#[derive(Clone, Copy)]
pub struct Buffers {
    layout: Layout,
    own: [Id; 4],
    instances: Id,
    draw_commands: Id,
}

impl Buffers {
    /// Makes those that are the emitter's own, with the particles of the `old` ones as far as they fit. The kernels
    /// also fill a MultiMesh's `instances` and its `draw_commands`.
    pub fn create(
        recording: &mut Recording,
        layout: Layout,
        [instances, draw_commands]: [Id; 2],
        old: Option<Self>,
    ) -> Self {
        let own = layout.bytes().map(|bytes| recording.create(Descriptor::storage(bytes)));
        recording.clear(own[0]);
        if let Some(old) = old {
            let kept = old.layout.capacity.min(layout.capacity);
            for (index, size) in [size_of::<Life>(), size_of::<Particle>()].into_iter().enumerate() {
                recording.copy_buffer((old.own[index].into(), 0), (own[index].into(), 0), kept * size as u32);
            }
        }
        Self { layout, own, instances, draw_commands }
    }
}

/// The latest live count that has come back, under the number of its step.
#[derive(Clone, Default)]
pub struct Tally(Arc<AtomicU64>);

impl Tally {
    /// The live count, if one has come back from step `since` or a later one. Steps count from 1.
    pub fn since(&self, since: u32) -> Option<u32> {
        let tally = self.0.load(Relaxed);
        (tally >> 32 >= u64::from(since.max(1))).then_some(tally as u32)
    }

    fn take_report(&self, bytes: &[u8]) {
        if let Ok(words) = bytemuck::try_pod_read_unaligned::<[u32; CENSUS as usize]>(bytes) {
            let [step, count] = [STEP_NUMBER, LIVE_COUNT].map(|place| u64::from(words[place as usize]));
            self.0.store(step << 32 | count, Relaxed);
        }
    }
}

/// One emitter's part of a frame.
pub struct Job {
    /// What it works on.
    pub buffers: Buffers,
    /// What the kernels are told.
    pub step: Step,
    /// The handle of the texture that carries the particles.
    pub flow: Option<u64>,
    /// The flow of a volume that does.
    pub air: Option<Id>,
    /// Where its live count goes.
    pub tally: Tally,
}

impl Job {
    /// What a binding of group 1, 2 or 3 stands for.
    fn bound_to(&self, binding: &Binding) -> Resource {
        let Buffers { own, instances, draw_commands, .. } = self.buffers;
        match (binding.group, self.flow) {
            (1, _) => own.get(binding.binding as usize).map_or(instances, |id| *id).into(),
            (2, _) => draw_commands.into(),
            _ if binding.kind == BindingKind::Sampler => Resource::Sampler(AddressMode::Repeat),
            _ if binding.name == "air" => self.air.unwrap_or(Id::transparent(binding)).into(),
            (_, Some(handle)) => Resource::Texture { handle, decodes_srgb: false },
            (_, None) => Id::transparent(binding).into(),
        }
    }
}

/// Adds the steps of all emitters to `recording`, stage by stage, so that they share their barriers.
pub fn record(recording: &mut Recording, jobs: &[Job]) {
    if jobs.is_empty() {
        return;
    }
    recording.timestamp("vfx_particles:begin");
    let room = jobs.len().next_power_of_two().max(LEAST_STEPS);
    let steps = recording.transient(Descriptor::storage(room * size_of::<Step>()));
    recording.upload_each(steps, jobs.iter().map(|job| &job.step));
    for number in 0..STAGES {
        let mut stage = recording.stage();
        for kernel in Kernel::ALL {
            for (emitter, job) in (0..).zip(jobs) {
                let Some(pass) = pass_of(&job.step, number).filter(|pass| pass.kernel == *kernel) else {
                    continue;
                };
                let call = Call { emitter, digit_place: pass.digit_place, ..Call::default() };
                let bind = |binding: &Binding| if binding.group == 0 { steps } else { job.bound_to(binding) };
                stage.dispatch(kernel.program(), UVec3::new(pass.groups, 1, 1), &call, bind);
            }
        }
    }
    recording.timestamp("vfx_particles:end");
    for job in jobs {
        let ([_, _, counts, _], tally) = (job.buffers.own, job.tally.clone());
        recording.read_back(counts, 4 * CENSUS, move |bytes| tally.take_report(bytes));
    }
}

/// One dispatch.
struct Pass {
    kernel: Kernel,
    groups: u32,
    digit_place: u32,
}

/// A frame has at most so many stages.
const STAGES: usize = 6;

/// What `step` dispatches in a stage.
fn pass_of(step: &Step, stage: usize) -> Option<Pass> {
    let (blocks, is_sorted) = (step.blocks, step.sorted != 0);
    let (kernel, groups) = match stage {
        0 if blocks == 1 => (Kernel::Solo, 1),
        _ if blocks == 1 => return None,
        0 => (Kernel::Census, blocks),
        1 => (Kernel::Advance, blocks),
        2 | 4 if is_sorted && blocks > FEW_BLOCKS => (Kernel::Scan, DIGITS),
        3 | 5 if is_sorted => (Kernel::Scatter, blocks),
        _ => return None,
    };
    Some(Pass { kernel, groups, digit_place: u32::from(stage >= 4) })
}

#[cfg(test)]
mod tests {
    use fluid_shaders::particles::shared::{MESH_ROWS, SLOT_BITS};

    use super::*;
    use crate::particles::MAX_PARTICLES;

    #[test]
    fn the_largest_emitter_fits_the_limits_of_every_gpu() {
        let layout = Layout { capacity: MAX_PARTICLES };
        let instances = 16 * (MAX_PARTICLES * MESH_ROWS) as usize;
        assert!(layout.bytes().into_iter().chain([instances]).all(|bytes| bytes <= 128 << 20));
        assert!(layout.blocks() <= 65535 && layout.blocks() * BLOCK <= 1 << SLOT_BITS);
    }
}
