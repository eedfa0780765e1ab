//! An emitter's memory on the GPU, and the dispatches of its step.

use fluid_gpu::{AddressMode, Binding, Descriptor, Id, Program, Recording, Resource};
use fluid_shaders::BindingKind;
use fluid_shaders::particles::shared::{
    BILLBOARD_ROWS, BLOCK, BirthRun, Call, DIGITS, EVENT_WORDS, EVENTS, FEW_BLOCKS, Life, MAX_EVENTS,
    MESH_ROWS, Particle, Step,
};
use fluid_shaders::particles::{Kernel, PROGRAMS};
use glam::{Mat4, UVec3};

use super::{Scenery, Tally};
use crate::space::FormsOnGpu;

/// The kernels that every emitter needs.
pub static PLAIN_PROGRAMS: &[Program] = PROGRAMS.split_at(Kernel::SoloWorld as usize).0;
/// Those for one that meets obstacles, forces or turbulence, or that reports events.
pub static WORLD_PROGRAMS: &[Program] = PROGRAMS.split_at(Kernel::SoloWorld as usize).1;

/// How many steps and runs their buffers hold at least. They double as needed.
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
        let counts =
            (EVENTS + MAX_EVENTS * EVENT_WORDS) as usize + blocks + 2 * DIGITS as usize * (blocks + 1);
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

/// One emitter's part of a frame.
pub struct Job {
    /// What it works on.
    pub buffers: Buffers,
    /// What the kernels are told.
    pub step: Step,
    /// Its births.
    pub runs: Vec<BirthRun>,
    /// From its positions to the world's.
    pub to_world: Mat4,
    /// The handle of the texture that carries the particles.
    pub flow: Option<u64>,
    /// The flow of a volume that does.
    pub air: Option<Id>,
    /// Where its live count goes.
    pub tally: Tally,
}

impl Job {
    /// Whether it takes the [`WORLD_PROGRAMS`].
    pub fn meets_world(&self) -> bool {
        let Step { obstacles, forces, turbulence, reports, .. } = self.step;
        obstacles.x < obstacles.y || forces.x < forces.y || turbulence > 0.0 || reports != 0
    }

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

/// Adds the steps of all emitters to `recording`, stage by stage, so that they share their barriers. If any
/// meets the world, the `scenery` comes with the buffer of its store.
pub fn record(recording: &mut Recording, jobs: &mut [Job], scenery: Option<(&Scenery, Id)>) {
    if jobs.is_empty() {
        return;
    }
    recording.timestamp("vfx_particles:begin");
    let mut run_count = 0;
    for job in jobs.iter_mut() {
        job.step.runs = [run_count, run_count + job.runs.len() as u32].into();
        run_count = job.step.runs.y;
    }
    let [steps, runs] = [(jobs.len(), size_of::<Step>()), (run_count as usize, size_of::<BirthRun>())].map(
        |(count, each)| {
            recording.transient(Descriptor::storage(count.next_power_of_two().max(LEAST_STEPS) * each))
        },
    );
    recording.upload_each(steps, jobs.iter().map(|job| &job.step));
    if run_count > 0 {
        recording.upload_each(runs, jobs.iter().flat_map(|job| &job.runs));
    }
    let forms = scenery.map(|(scenery, data)| FormsOnGpu::stored(recording, &scenery.0, data));
    for number in 0..STAGES {
        let mut stage = recording.stage();
        for kernel in Kernel::ALL {
            for (emitter, job) in (0..).zip(&*jobs) {
                let Some(pass) = pass_of(job, number).filter(|pass| pass.kernel == *kernel) else {
                    continue;
                };
                let call = Call { emitter, digit_place: pass.digit_place, ..Call::default() };
                let bind = |binding: &Binding| match (binding.group, binding.binding) {
                    (0, 0) => steps,
                    (0, 1) => runs,
                    (0, _) => {
                        forms.and_then(|it| it.bound_to(binding)).expect("it has been given the scenery")
                    }
                    _ => job.bound_to(binding),
                };
                stage.dispatch(kernel.program(), UVec3::new(pass.groups, 1, 1), &call, bind);
            }
        }
    }
    recording.timestamp("vfx_particles:end");
    for job in jobs {
        let ([_, _, counts, _], tally, to_world) = (job.buffers.own, job.tally.clone(), job.to_world);
        recording.read_back(counts, Tally::bytes(&job.step), move |bytes| tally.take_report(bytes, to_world));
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

/// Whether it has nothing of what `has_extras` in `input.wgsl` stands for.
fn is_lean(step: &Step) -> bool {
    let is_plain =
        [BILLBOARD_ROWS, MESH_ROWS].contains(&step.rows) && step.first_instance == step.last_instance;
    is_plain
        && step.has_curves == 0
        && step.stretch == 0.0
        && step.turbulence == 0.0
        && step.forces.x == step.forces.y
}

/// What `job` dispatches in a stage.
fn pass_of(job: &Job, stage: usize) -> Option<Pass> {
    let (blocks, is_sorted) = (job.step.blocks, job.step.sorted != 0);
    let (kernel, groups) = match stage {
        0 if blocks == 1 && job.meets_world() => (Kernel::SoloWorld, 1),
        0 if blocks == 1 => (Kernel::Solo, 1),
        _ if blocks == 1 => return None,
        0 => (Kernel::Census, blocks),
        1 if job.meets_world() && is_lean(&job.step) => (Kernel::AdvanceLeanWorld, blocks),
        1 if job.meets_world() => (Kernel::AdvanceWorld, blocks),
        1 if is_lean(&job.step) => (Kernel::AdvanceLean, blocks),
        1 => (Kernel::Advance, blocks),
        2 | 4 if is_sorted && blocks > FEW_BLOCKS => (Kernel::Scan, DIGITS),
        3 | 5 if is_sorted => (Kernel::Scatter, blocks),
        _ => return None,
    };
    Some(Pass { kernel, groups, digit_place: u32::from(stage >= 4) })
}

#[cfg(test)]
mod tests {
    use fluid_shaders::particles::shared::SLOT_BITS;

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
