//! The scene of a 3D liquid.

use std::ops::Range;

use fluid_gpu::{Binding, Descriptor};
use fluid_shaders::liquid_world::Kernel;
use fluid_shaders::liquid_world::shared::*;
use glam::{Mat4, UVec2, UVec3, Vec3};

use super::passes::Passes;
use super::scene::{STILL, TURBULENCE_PACE};
use super::{Body, MAX_SENSORS, Scene, Shape, report};

/// A shape on the grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// In its own space.
    pub shape: Shape,
    /// From there to the grid.
    pub transform: Mat4,
}

/// One shape of an obstacle.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Where it is.
    pub placed: Placed,
    /// Its transform a frame ago.
    pub before: Mat4,
    /// The number of its body from 1, or 0.
    pub body: u32,
}

/// One shape of a force.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Where it acts.
    pub placed: Placed,
    /// How it pushes.
    pub mode: FieldMode,
    /// Its direction or axis, of length 1.
    pub direction: Vec3,
    /// In cells per square second.
    pub acceleration: f32,
    /// The share of the way to its middle over which it sets in.
    pub softness: f32,
    /// The size of its eddies.
    pub eddies: f32,
}

/// What a 3D liquid meets.
#[derive(Clone, Default, PartialEq)]
pub struct Space {
    /// The obstacles' shapes.
    pub obstacles: Vec<Obstacle>,
    /// The rigid bodies.
    pub bodies: Vec<Body>,
    /// The forces' shapes.
    pub fields: Vec<Field>,
    /// The sensors' shapes with their keys. Those of one sensor follow each other.
    pub sensors: Vec<(u64, Placed)>,
}

/// The input of some dispatches.
#[derive(Default)]
struct Volumes {
    list: Vec<Volume>,
    data: Vec<f32>,
}

impl Volumes {
    /// Runs a task on all of them, after one that marks their triangles.
    fn run(&self, passes: &mut Passes, task: Task, groups: UVec3) {
        let [volumes, data] = [bytemuck::cast_slice::<_, u8>(&self.list), bytemuck::cast_slice(&self.data)]
            .map(|bytes| {
                let buffer = passes
                    .recording
                    .transient(Descriptor::storage(bytes.len().next_power_of_two().max(1 << 14)));
                if !bytes.is_empty() {
                    passes.recording.upload(buffer, 0, bytes);
                }
                buffer
            });
        let task = Task {
            cells: passes.layout().cells,
            up: passes.rules.up,
            range: UVec2::Y * self.list.len() as u32,
            ..task
        };
        let memory = &*passes.memory;
        let bind = |binding: &Binding| match binding.name {
            "volumes" => volumes,
            "data" => data,
            name => memory.named(name).into(),
        };
        let meshes = self.list.iter().filter(|it| it.kind == VOLUME_KIND_TRIANGLES);
        if let Some(most) = meshes.map(|it| it.counts.x).max() {
            let (task, groups) =
                (Task { kind: TASK_TRIANGLES, ..task }, UVec3::new(most.clamp(1, TRIANGLE_GROUPS), 1, 1));
            passes.recording.stage().dispatch(Kernel::Space.program(), groups, &task, bind);
        }
        passes.recording.stage().dispatch(Kernel::Space.program(), groups, &task, bind);
    }

    fn run_on_cells(&self, passes: &mut Passes, task: Task) {
        self.run(passes, task, passes.layout().tiles(passes.layout().cells));
    }
}

impl Obstacle {
    fn is_terrain(&self) -> bool {
        self.placed.shape.is_level_geometry() && self.before == self.placed.transform && self.body == 0
    }

    fn describe(&self, part: &Range<f32>, dt: f32, data: &mut Vec<f32>) -> Option<Volume> {
        let now = self.placed.transform;
        let [from, to] = [part.start, part.end].map(|share| now + (self.before - now) * (1.0 - share));
        // A wall of two cells holds, so a thinner one is made that thick.
        let volume = self.placed.shape.describe(to, 1.0, data)?;
        Some(Volume { motion: (to - from) * to.try_inverse()? / dt, tag: self.body, ..volume })
    }
}

impl Space {
    fn terrain(&self) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.iter().filter(|it| it.is_terrain())
    }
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
            let mut data = Vec::new();
            let chosen = self.obstacles.iter().filter(|it| it.is_terrain() == (kind == TASK_TERRAIN));
            let list = chosen.filter_map(|it| it.describe(&part, passes.rules.dt, &mut data)).collect();
            Volumes { list, data }.run_on_cells(passes, Task { kind, ..Task::default() });
        }
        true
    }

    fn place_forces(&self, passes: &mut Passes, time: f64, seed: u32) {
        let mut data = Vec::new();
        let describe = |field: &Field| {
            let volume = field.placed.shape.describe(field.placed.transform, 0.0, &mut data)?;
            Some(Volume {
                tag: field.mode as u32,
                push: field.direction.extend(field.acceleration),
                softness: (0.5 * field.softness * (volume.high - volume.low).min_element()).max(0.01),
                eddies: field.eddies.max(1.0),
                ..volume
            })
        };
        let (list, phase) =
            (self.fields.iter().filter_map(describe).collect(), (time * TURBULENCE_PACE % 1024.0) as f32);
        Volumes { list, data }
            .run_on_cells(passes, Task { kind: TASK_FORCES, phase, seed, ..Task::default() });
    }

    fn sense(&self, passes: &mut Passes) -> Vec<u64> {
        let (mut volumes, mut keys) = (Volumes::default(), Vec::new());
        for shapes in self.sensors.chunk_by(|a, b| a.0 == b.0).take(MAX_SENSORS) {
            let own: Vec<_> = shapes
                .iter()
                .filter_map(|(_, it)| it.shape.describe(it.transform, 0.0, &mut volumes.data))
                .collect();
            let room = |volume: &Volume| (volume.high - volume.low).element_product();
            let (most, tag) = (own.iter().map(room).fold(1e-20, f32::max), keys.len() as u32);
            volumes.list.extend(own.iter().map(|it| Volume { tag, softness: room(it) / most, ..*it }));
            keys.push(shapes[0].0);
        }
        if !volumes.list.is_empty() {
            let task = Task { kind: TASK_SENSORS, report_start: report::FIRST_SENSOR, ..Task::default() };
            volumes.run(passes, task, UVec3::new(volumes.list.len() as u32, 1, 1));
        }
        keys
    }
}
