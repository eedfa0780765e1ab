//! The order of the solver's kernels.

use std::sync::Arc;

use fluid_gpu::{Recording, Workgroups};
use fluid_shaders::volume::Kernel;
use fluid_shaders::volume::shared::*;
use glam::{IVec3, Mat4, UVec3};
use parking_lot::Mutex;

use super::report::{self, Question};
use super::{Extra, Memory, Report, Summary};
use crate::space::FormsOnGpu;

/// The red-black sweeps on the finest level, on the coarser ones, and on the coarsest.
const SWEEPS: [u32; 3] = [3, 4, 12];

/// How many workgroups a listed brick gets.
#[derive(Clone, Copy)]
pub(super) enum Listed {
    Whole,
    Halves,
    Rows,
}

struct Pass {
    stage: usize,
    kernel: Kernel,
    workgroups: Workgroups,
    job: Job,
    odd: bool,
}

/// One volume's dispatches in a frame.
pub struct Plan {
    pub(super) memory: Memory,
    forms: Option<FormsOnGpu>,
    passes: Vec<Pass>,
    stages: usize,
    question: Question,
    report: Arc<Mutex<Report>>,
    /// If it reads the summary back, the way to the grid.
    pub(super) summarized: Option<Mat4>,
}

impl Memory {
    pub(super) fn listed(&self, step: u32, kind: Listed) -> Workgroups {
        Workgroups::Indirect(
            self.named("workgroups").into(),
            12 * (DISPATCH_KINDS * (step & 1) + kind as u32),
        )
    }
}

fn covering(cells: IVec3, side: i32) -> Workgroups {
    ((cells + side - 1) / side).as_uvec3().into()
}

impl Plan {
    pub(super) fn new(
        memory: Memory,
        forms: Option<FormsOnGpu>,
        question: Question,
        report: Arc<Mutex<Report>>,
    ) -> Self {
        Self { memory, forms, passes: Vec::new(), stages: 0, question, report, summarized: None }
    }

    fn stage(&mut self, passes: impl IntoIterator<Item = (Kernel, Workgroups, Job)>) {
        let (stage, odd) = (self.stages, self.memory.odd);
        self.passes.extend(passes.into_iter().map(|(kernel, workgroups, job)| Pass {
            stage,
            kernel,
            workgroups,
            job,
            odd,
        }));
        self.stages += 1;
    }

    pub(super) fn step(&mut self, job: Job, lists_all: bool, is_last: bool) {
        let layout = self.memory.layout;
        let [whole, halves, rows] =
            [Listed::Whole, Listed::Halves, Listed::Rows].map(|it| self.memory.listed(job.step, it));
        let [solids, tint, shown] = [Extra::Solids, Extra::Tint, Extra::Shown].map(|it| self.memory.has(it));
        let bricks = UVec3::ONE.with_x((layout.bricks().element_product() as u32).div_ceil(64));
        self.stage([(Kernel::ListBricks, bricks.into(), Job { kind: lists_all.into(), ..job })]);
        self.stage(solids.then_some((Kernel::PlaceSolids, halves, job)));
        let advection = [(Kernel::AdvectFlow, halves, job), (Kernel::AdvectSmoke, rows, job)];
        self.stage(advection.into_iter().chain(tint.then_some((Kernel::AdvectTint, halves, job))));
        self.memory.odd ^= true;
        let sums =
            [(Kernel::Divergence, whole, job), (Kernel::Survey, whole, Job { kind: is_last.into(), ..job })];
        self.stage(sums.into_iter().chain(shown.then_some((Kernel::Export, rows, job))));

        let levels: Vec<_> =
            layout.levels().into_iter().map(|(cells, start)| Job { cells, start, ..job }).collect();
        for pair in levels[3..].windows(2) {
            self.stage([(Kernel::Coarsen, covering(pair[1].cells, 4), pair[0])]);
        }
        for (depth, level) in levels.iter().enumerate().rev() {
            let (workgroups, kind, number) = match depth {
                0 => (whole, RELAX_LISTED, SWEEPS[0]),
                _ if depth + 1 < levels.len() => (covering(level.cells, BRICK), 0, SWEEPS[1]),
                _ => (UVec3::ONE.into(), RELAX_COARSEST, SWEEPS[2]),
            };
            self.stage([(Kernel::Relax, workgroups, Job { kind, number, ..*level })]);
        }
        self.stage([(Kernel::Project, halves, job)]);
    }

    pub(super) fn sense(&mut self) {
        let range = self.question.rules.sensors;
        let shapes = UVec3::ONE.with_x(range.y - range.x);
        self.stage((shapes.x > 0).then_some((Kernel::Sense, shapes.into(), Job::default())));
    }

    fn read_back(self, recording: &mut Recording) {
        let (layout, report, question) = (self.memory.layout, self.report.clone(), self.question);
        let bytes = report::bytes(question.sensors.len()) as u32;
        recording.read_back(self.memory.named("report"), bytes, move |answer| {
            report.lock().update(&question, answer)
        });
        if let Some(to_grid) = self.summarized {
            let (bytes, report) = (report::summary_bytes(layout) as u32, self.report);
            recording.read_back(self.memory.named("summary"), bytes, move |answer| {
                report.lock().summary = Summary::new(layout, to_grid, answer);
            });
        }
    }
}

/// Adds the plans of all volumes to `recording`, stage by stage, so that they share their barriers.
pub fn record(recording: &mut Recording, mut plans: Vec<Plan>) {
    let numbered = |(owner, plan): (usize, &mut Plan)| {
        std::mem::take(&mut plan.passes).into_iter().map(move |it| (owner, it))
    };
    let mut passes: Vec<_> = plans.iter_mut().enumerate().flat_map(numbered).collect();
    passes.sort_by_key(|(_, pass)| (pass.stage, pass.kernel));
    if !plans.is_empty() {
        recording.timestamp("fluid_fx:volume_begin");
    }
    for together in passes.chunk_by(|a, b| a.1.stage == b.1.stage) {
        let mut stage = recording.stage();
        for (owner, pass) in together {
            let Plan { memory, forms, .. } = &mut plans[*owner];
            memory.odd = pass.odd;
            stage.dispatch(pass.kernel.program(), pass.workgroups, &pass.job, |binding| {
                forms.and_then(|it| it.bound_to(binding)).unwrap_or_else(|| memory.bound_to(binding))
            });
        }
    }
    if !plans.is_empty() {
        recording.timestamp("fluid_fx:volume_end");
    }
    plans.into_iter().for_each(|plan| plan.read_back(recording));
}
