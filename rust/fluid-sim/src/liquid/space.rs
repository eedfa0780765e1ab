//! The scene of a 3D liquid.

use std::ops::Range;

use fluid_shaders::liquid_world::Kernel;
use fluid_shaders::liquid_world::shared::*;
use glam::{UVec3, Vec3};

use super::passes::Passes;
use super::scene::STILL;
use super::{Body, Scene, report};
use crate::space::{Forms, Obstacle, Space, turbulence_phase};

/// Runs a task on its range of the forms, after marking their triangles.
fn run(forms: &Forms, passes: &mut Passes, task: Task, groups: UVec3) {
    let (own, memory) = (forms.upload(passes.recording), &*passes.memory);
    let task = Task { cells: memory.layout.cells, up: passes.rules.up, ..task };
    forms.mark(passes.recording, own, task.range, (memory.named("marks").into(), task.cells));
    passes.recording.stage().dispatch(Kernel::Space.program(), groups, &task, |it| {
        own.bound_to(it).unwrap_or_else(|| memory.named(it.name).into())
    });
}

fn run_on_cells(forms: &Forms, passes: &mut Passes, task: Task) {
    run(forms, passes, task, passes.layout().tiles(passes.layout().cells));
}

impl Scene for Space {
    fn contents(&self) -> [bool; 2] {
        [!self.obstacles.is_empty(), !self.fields.is_empty()]
    }

    fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    fn is_near(&self, other: &Self) -> bool {
        let is_near = |(one, two): (&Obstacle, &Obstacle)| {
            let (now, then) = (one.placed.transform, two.placed.transform);
            let stays =
                |corner: Vec3| (then * now.inverse()).transform_point3(corner).distance(corner) < STILL;
            one.placed.shape == two.placed.shape
                && (now == then || one.placed.shape.bounds(now).into_iter().all(stays))
        };
        self.fields == other.fields
            && self.obstacles.len() == other.obstacles.len()
            && self.obstacles.iter().zip(&other.obstacles).all(is_near)
    }

    fn senses_as(&self, other: &Self) -> bool {
        self.sensors == other.sensors
    }

    fn place_solids(&self, passes: &mut Passes, placed: Option<&Self>, part: Range<f32>) -> bool {
        let is_still = |it: &Obstacle| it.before == it.placed.transform;
        if placed.is_some_and(|it| it.obstacles == self.obstacles) && self.obstacles.iter().all(is_still) {
            return false;
        }
        let has_terrain = placed.is_some_and(|it| it.terrain().eq(self.terrain()));
        for kind in [TASK_TERRAIN, TASK_SOLIDS].into_iter().skip(has_terrain.into()) {
            let mut forms = Forms::default();
            let chosen = self.obstacles.iter().filter(|it| it.is_terrain() == (kind == TASK_TERRAIN));
            let range = forms.add_obstacles(chosen, &part, passes.rules.dt);
            run_on_cells(&forms, passes, Task { kind, range, ..Task::default() });
        }
        true
    }

    fn place_forces(&self, passes: &mut Passes, time: f64, seed: u32) {
        let mut forms = Forms::default();
        let (range, phase) = (forms.add_fields(&self.fields), turbulence_phase(time));
        run_on_cells(&forms, passes, Task { kind: TASK_FORCES, range, phase, seed, ..Task::default() });
    }

    fn sense(&self, passes: &mut Passes) -> Vec<u64> {
        let mut forms = Forms::default();
        let (range, keys) = forms.add_sensors(&self.sensors);
        if !forms.is_empty() {
            let task =
                Task { kind: TASK_SENSORS, range, report_start: report::FIRST_SENSOR, ..Task::default() };
            run(&forms, passes, task, UVec3::new(range.y, 1, 1));
        }
        keys
    }
}
