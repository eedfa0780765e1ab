//! One volume from frame to frame: what a frame runs, and when it sleeps.

use std::sync::Arc;

use fluid_gpu::Recording;
use fluid_shaders::volume::Kernel;
use fluid_shaders::volume::shared::{Job, Rules};
use glam::{DVec3, IVec3, Vec2, Vec2Swizzles, Vec3};
use parking_lot::Mutex;

use super::report::Question;
use super::settings::Moment;
use super::{Emitter, EmitterShape, Extra, MAX_EMITTERS, Memory, Palette, Plan, Report, Settings};
use crate::space::{Forms, FormsOnGpu, Obstacle, Placed, Space};

/// What acts on a volume in one frame.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Those that touch it.
    pub emitters: &'a [Emitter],
    /// Its obstacles, forces and sensors.
    pub scene: &'a Space,
    /// The grid has moved by so many cells through the air. Each number is even.
    pub shift: IVec3,
    /// In seconds. Without any it only reads the sensors.
    pub delta: f32,
    /// Whether the report is to have a summary.
    pub is_summarized: bool,
}

/// A volume on the GPU.
pub struct Simulation {
    /// Its resources.
    pub memory: Memory,
    pub(super) moment: Moment,
    /// The number of the last step.
    pub(super) steps: u32,
    /// Whether its fields have changed outside a step, so that the next has to list every brick.
    pub(super) is_unlisted: bool,
    is_awake: bool,
    serial: u64,
    /// The last frame in which anything was added.
    fed_at: u64,
    report: Arc<Mutex<Report>>,
    /// What is on the GPU, and what it was last read for.
    palette: Option<Palette>,
    terrain: Vec<Obstacle>,
    sensed: (Vec<(u64, Placed)>, bool),
}

impl Input<'_> {
    fn moving_meshes(&self) -> impl Iterator<Item = &Obstacle> {
        self.scene.obstacles.iter().filter(|it| it.placed.shape.is_level_geometry() && !it.is_terrain())
    }

    /// The memory that it needs beyond the usual.
    pub fn extras(&self) -> impl Iterator<Item = Extra> + use<> {
        let needs = [
            (Extra::Solids, !self.scene.obstacles.is_empty()),
            (Extra::Terrain, self.scene.terrain().next().is_some()),
            (Extra::ObstacleMarks, self.moving_meshes().next().is_some()),
            (Extra::EmitterMarks, self.emitters.iter().any(|it| matches!(it.shape, EmitterShape::Mesh(_)))),
            (Extra::Tint, self.emitters.iter().any(|it| it.color != Vec3::ONE)),
        ];
        needs.into_iter().filter(|it| it.1).map(|it| it.0)
    }
}

impl Simulation {
    /// An empty one.
    pub fn new(memory: Memory) -> Self {
        Self {
            memory,
            moment: Moment { time: 0.0, seed: 0, scrolled: DVec3::ZERO },
            // No brick has been filled in the step before the first.
            steps: 1,
            is_unlisted: false,
            is_awake: false,
            serial: 0,
            fed_at: 0,
            report: Arc::default(),
            palette: None,
            terrain: Vec::new(),
            sensed: Default::default(),
        }
    }

    /// The latest that has come back from the GPU.
    pub fn report(&self) -> impl std::ops::DerefMut<Target = Report> {
        self.report.lock()
    }

    /// Whether it is empty, and runs no step.
    pub fn is_sleeping(&self) -> bool {
        !(self.is_awake || self.is_unlisted)
    }

    /// Makes more memory, and fills it in the next frame.
    pub fn extend(&mut self, recording: &mut Recording, extra: Extra) {
        self.memory.add(recording, extra);
        self.is_unlisted |= self.is_awake && extra == Extra::Shown;
    }

    /// Sets the light of its fire.
    pub fn set_palette(&mut self, recording: &mut Recording, palette: &Palette) {
        if self.palette.as_ref() != Some(palette) {
            recording.upload(self.memory.named("fire"), 0, &palette.0);
            self.palette = Some(palette.clone());
        }
    }

    /// Records a frame's uploads, and returns its dispatches. Its memory has all of [`Input::extras`].
    pub fn plan(&mut self, recording: &mut Recording, settings: &Settings, input: Input) -> Option<Plan> {
        self.take_stock(recording, settings, &input);
        let has_stepped = input.delta > 0.0 || self.is_unlisted;
        let is_sensed = self.sensed.0 == input.scene.sensors && self.sensed.1 == input.is_summarized;
        if self.is_sleeping() || (!has_stepped && is_sensed) {
            return None;
        }
        (self.serial, self.sensed) = (self.serial + 1, (input.scene.sensors.clone(), input.is_summarized));
        self.moment.scrolled += input.shift.as_dvec3();
        let (steps, dt) = settings.steps(input.delta);
        let mut rules = settings.rules(self.memory.layout, dt, self.moment);
        let (forms, sensors) = self.upload_input(recording, &mut rules, &input);
        recording.upload(self.memory.named("rules"), 0, &[rules]);
        recording.clear(self.memory.named("report"));

        let question = Question { serial: self.serial, sensors, has_stepped, rules };
        let mut plan = Plan::new(self.memory.clone(), forms, question, self.report.clone());
        plan.summarized = input.is_summarized.then_some(settings.to_grid);
        for step in (0..steps).filter(|_| has_stepped) {
            (self.steps, self.moment.time) = (self.steps + 1, self.moment.time + f64::from(dt));
            let job = Job {
                shift: if step == 0 { input.shift } else { IVec3::ZERO },
                step: self.steps,
                part: (Vec2::new(0.0, 1.0) + step as f32) / steps as f32,
                ..Job::default()
            };
            plan.step(job, std::mem::take(&mut self.is_unlisted), step + 1 == steps);
        }
        plan.sense();
        self.memory.odd = plan.memory.odd;
        Some(plan)
    }

    /// Wakes it, or empties it once nothing is left but stirred air.
    fn take_stock(&mut self, recording: &mut Recording, settings: &Settings, input: &Input) {
        if settings.seed != 0 || self.moment.seed == 0 {
            self.moment.seed = if settings.seed != 0 { settings.seed } else { crate::fresh_seed() };
        }
        if self.is_unlisted || (input.delta > 0.0 && !input.emitters.is_empty()) {
            (self.is_awake, self.fed_at) = (true, self.serial + 1);
        }
        let Report { filled, stepped, .. } = *self.report.lock();
        if self.is_awake && filled == 0 && stepped >= self.fed_at {
            (self.is_awake, self.report) = (false, Arc::default());
            self.memory.empty(recording);
        }
    }

    /// Returns the forms, and the keys of the sensors.
    fn upload_input(
        &mut self,
        recording: &mut Recording,
        rules: &mut Rules,
        input: &Input,
    ) -> (Option<FormsOnGpu>, Vec<u64>) {
        let (mut forms, scene) = (Forms::default(), input.scene);
        let moving = scene.obstacles.iter().filter(|it| !it.is_terrain());
        rules.obstacles = forms.add_obstacles(moving, &(0.0..1.0), input.delta.max(1e-6));
        rules.forces = forms.add_fields(&scene.fields);
        let sensors;
        (rules.sensors, sensors) = forms.add_sensors(&scene.sensors);
        let emitters = input.emitters.iter().take(MAX_EMITTERS).filter(|_| input.delta > 0.0).enumerate();
        let sources: Vec<_> =
            emitters.filter_map(|(number, it)| it.source(number, rules.dt, &mut forms)).collect();
        let meshes =
            rules.sensors.yy().with_y(sources.iter().map(|it| it.marked.y).fold(rules.sensors.y, u32::max));
        if !sources.is_empty() {
            recording.upload(self.memory.named("sources"), 0, &sources);
        }
        rules.source_count = sources.len() as u32;
        rules.has_solids = (!scene.obstacles.is_empty()).into();
        rules.has_terrain = scene.terrain().next().is_some().into();
        rules.has_marks = forms.most_triangles(rules.obstacles).is_some().into();
        rules.has_tint = self.memory.has(Extra::Tint).into();

        let own = (!forms.is_empty()).then(|| forms.upload(recording));
        for (name, range) in [("obstacle_marks", rules.obstacles), ("emitter_marks", meshes)] {
            if let (Some(own), Some(_)) = (own, forms.most_triangles(range)) {
                recording.clear(self.memory.named(name));
                forms.mark(recording, own, range, (self.memory.named(name).into(), rules.cells));
            }
        }
        if !self.terrain.iter().eq(scene.terrain()) {
            self.terrain = scene.terrain().cloned().collect();
            self.mark_terrain(recording, rules);
        }
        (own, sensors)
    }

    fn mark_terrain(&self, recording: &mut Recording, rules: &Rules) {
        let (mut forms, marks) = (Forms::default(), self.memory.named("terrain_marks"));
        let (range, cells) = (forms.add_obstacles(self.terrain.iter(), &(0.0..1.0), 1.0), rules.cells);
        let own = forms.upload(recording);
        recording.clear(marks);
        forms.mark(recording, own, range, (marks.into(), cells));
        let job = Job { cells, number: range.y, ..Job::default() };
        recording.stage().dispatch(Kernel::Ground.program(), cells.as_uvec3() / 4, &job, |it| {
            own.bound_to(it).unwrap_or(marks.into())
        });
    }
}
