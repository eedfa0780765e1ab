//! The order of the solver's kernels.

use fluid_gpu::{Change, Program, Recording};
use fluid_shaders::liquid::shared::*;
use fluid_shaders::liquid::{Kernel, PROGRAMS};
use fluid_shaders::liquid_world;
use glam::UVec3;

use super::{Layout, Memory};

/// The kernels of a 2D liquid, in two families.
pub static FLAT_PROGRAMS: [&[Program]; 2] =
    [PROGRAMS.split_at(Kernel::MakeRoom3d as usize).0, liquid_world::PROGRAMS.split_at(1).0];
/// Those of a 3D one.
pub static SPACE_PROGRAMS: [&[Program]; 2] =
    [PROGRAMS.split_at(Kernel::MakeRoom3d as usize).1, liquid_world::PROGRAMS.split_at(1).1];

/// A level with up to this many cells is quicker in one workgroup than in a dispatch of its own.
const BOTTOM_CELLS: i32 = 1024;
/// Of conjugate gradients, for the pressure and for the static pressure. Both start from the last solution.
const ITERATIONS: [u32; 2] = [3, 2];

/// One liquid's part of a recording. Each dispatch waits for the one before.
pub struct Passes<'a> {
    pub(super) recording: &'a mut Recording,
    pub(super) memory: &'a mut Memory,
    pub(super) rules: Rules,
    /// Of the step.
    pub(super) random: u32,
    /// There are no more particles than this.
    pub(super) most: u32,
}

fn row(threads: u32) -> UVec3 {
    UVec3::new(threads.div_ceil(THREADS).max(1), 1, 1)
}

impl Passes<'_> {
    pub(super) fn layout(&self) -> Layout {
        self.memory.layout
    }

    fn dispatch(&mut self, kernel: Kernel, groups: UVec3, job: Job) {
        let shift =
            (self.layout().axes() as usize - 2) * (Kernel::MakeRoom3d as usize - Kernel::MakeRoom as usize);
        let job = Job { random: self.random, odd: self.memory.odd.into(), ..job };
        let memory = &*self.memory;
        self.recording
            .stage()
            .dispatch(&PROGRAMS[kernel as usize + shift], groups, &job, |it| memory.named(it.name).into());
    }

    fn on_cells(&mut self, kernel: Kernel, kind: u32, number: u32) {
        self.dispatch(
            kernel,
            self.layout().tiles(self.layout().cells),
            Job { kind, number, ..Job::default() },
        );
    }

    fn on_particles(&mut self, kernel: Kernel, kind: u32) {
        self.dispatch(kernel, row(self.most), Job { kind, ..Job::default() });
    }

    pub(super) fn make_room(&mut self) {
        self.on_cells(Kernel::MakeRoom, 0, 0);
    }

    pub(super) fn fill(&mut self) {
        self.on_cells(Kernel::Emit, JOB_FILL, 0);
    }

    pub(super) fn pour(&mut self, sources: &[Source], step: u32) {
        let most = sources.iter().map(|it| it.per_step).fold(0.0, f32::max);
        if most > 0.0 {
            let groups = row(most as u32 + 1).with_y(sources.len() as u32);
            self.dispatch(Kernel::Emit, groups, Job { number: step, ..Job::default() });
        }
    }

    pub(super) fn step(&mut self, viscosity_rounds: u32) {
        self.on_particles(Kernel::Transfer, 0);
        self.on_cells(Kernel::Classify, 0, 0);
        (0..viscosity_rounds).for_each(|round| self.on_cells(Kernel::Viscosity, 0, round));
        self.solve(VECTOR_SOLUTION as u32, ITERATIONS[0]);
        self.on_cells(Kernel::Project, 0, 0);
        self.on_cells(Kernel::Extend, 0, 0);
    }

    fn solve(&mut self, plane: u32, iterations: u32) {
        let layout = self.layout();
        let levels: Vec<_> =
            layout.levels().map(|(cells, start)| Job { cells, start, ..Job::default() }).collect();
        let (upper, lower) =
            levels.split_at(levels.partition_point(|it| it.cells.element_product() > BOTTOM_CELLS));
        let parts = row(layout.cell_count() as u32).min(UVec3::splat(MAX_PARTS));
        self.on_cells(Kernel::Assemble, plane, 0);
        for number in 0..iterations {
            upper
                .iter()
                .for_each(|it| self.dispatch(Kernel::Descend, layout.tiles(it.cells), Job { number, ..*it }));
            self.dispatch(
                Kernel::Bottom,
                UVec3::ONE,
                Job { kind: lower.len() as u32 - 1, number, ..lower[0] },
            );
            upper.iter().rev().for_each(|it| self.dispatch(Kernel::Ascend, layout.tiles(it.cells), *it));
            for kernel in [Kernel::Multiply, Kernel::Update] {
                self.dispatch(kernel, parts, Job { kind: plane, number, ..Job::default() });
            }
        }
    }

    /// Sorts the particles, and sums each cell up.
    pub(super) fn survey(&mut self) {
        self.on_cells(Kernel::Sort, JOB_CLEAR, 0);
        self.on_particles(Kernel::Sort, JOB_COUNT);
        self.on_cells(Kernel::Sort, JOB_RESERVE, 0);
        self.on_particles(Kernel::Sort, JOB_PLACE);
        self.memory.odd ^= true;
        self.on_cells(Kernel::Survey, 0, 0);
    }

    pub(super) fn weigh_bodies(&mut self) {
        self.solve(VECTOR_STATIC as u32, ITERATIONS[1]);
        self.on_cells(Kernel::Weigh, 0, 0);
    }

    pub(super) fn move_foam(&mut self) {
        self.dispatch(Kernel::Foam, row(self.rules.foam_capacity), Job::default());
    }

    /// Paints a 2D liquid's pictures.
    pub(super) fn draw(&mut self, has_foam: bool) {
        let layout = self.layout();
        let job = Job { number: layout.detail(), ..Job::default() };
        if has_foam {
            self.dispatch(Kernel::Draw, row(self.rules.foam_capacity), Job { kind: JOB_SPLAT, ..job });
        }
        self.dispatch(Kernel::Draw, layout.tiles(layout.texels().as_ivec2().extend(1)), job);
        for name in ["colors", "surface"] {
            self.recording.note(self.memory.named(name), Change::Painted);
        }
    }
}
