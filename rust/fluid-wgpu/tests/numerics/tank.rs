//! One liquid on wgpu, in 2D or 3D. Lengths are in cells from the box's low corner, and y points up.

use fluid_gpu::{Id, Runner as _};
use fluid_sim::ink::{Form, ObstacleInput, Outline};
use fluid_sim::liquid::*;
use fluid_sim::space::*;
use glam::{Affine2, Mat4, Vec2, Vec3, Vec4};

use crate::lab::{run, runner};

pub const FRAME: f32 = 1.0 / 60.0;
pub const GRAVITY: f32 = 120.0;
/// The depth of a 3D tank.
const DEPTH: f32 = 6.0;

/// A scene that a test can put blocks in.
pub trait Blocks: Scene {
    const DEPTH: f32;

    /// Leaves it with these blocks, each as its centre, its size, its last move and the number of its body.
    fn set_blocks(&mut self, blocks: &[(Vec2, Vec2, Vec2, u32)], bodies: Vec<Body>);
}

impl Blocks for Flat {
    const DEPTH: f32 = 0.0;

    fn set_blocks(&mut self, blocks: &[(Vec2, Vec2, Vec2, u32)], bodies: Vec<Body>) {
        let obstacle = |&(centre, size, moved, body): &(Vec2, Vec2, Vec2, u32)| {
            let outline =
                Outline { form: Form::Rectangle(size), transform: Affine2::from_translation(centre + 1.0) };
            (ObstacleInput { outline, before: Affine2::from_translation(centre + 1.0 - moved) }, body)
        };
        (self.obstacles, self.bodies) = (blocks.iter().map(obstacle).collect(), bodies);
    }
}

impl Blocks for Space {
    const DEPTH: f32 = DEPTH;

    fn set_blocks(&mut self, blocks: &[(Vec2, Vec2, Vec2, u32)], bodies: Vec<Body>) {
        let at = |centre: Vec2| Mat4::from_translation(centre.extend(0.5 * DEPTH) + 1.0);
        let obstacle = |&(centre, size, moved, body): &(Vec2, Vec2, Vec2, u32)| Obstacle {
            placed: Placed { shape: Shape::cuboid(size.extend(2.0 * DEPTH)), transform: at(centre) },
            before: at(centre - moved),
            body,
        };
        (self.obstacles, self.bodies) = (blocks.iter().map(obstacle).collect(), bodies);
    }
}

pub struct Tank<S> {
    pub settings: Settings,
    pub scene: S,
    pub emitters: Vec<Emitter>,
    pub simulation: Simulation<S>,
    size: Vec3,
    created: Vec<Id>,
}

impl<S: Blocks> Tank<S> {
    pub fn new(width: f32, height: f32) -> Self {
        let size = Vec3::new(width, height, S::DEPTH);
        let layout = Layout::new(size, 1.0, 1 << 20).unwrap();
        let (memory, created) =
            run(|recording| (Memory::create(recording, layout), recording.created().collect()));
        let settings = Settings {
            gravity: Vec3::NEG_Y * GRAVITY,
            metre: GRAVITY / 9.8,
            viscosity: 0.0,
            surface_tension: 0.0,
            damping: 0.8,
            mixing: 0.0,
            foam: 0.0,
            has_walls: true,
            max_steps: 8,
            seed: 1,
        };
        Self {
            settings,
            scene: S::default(),
            emitters: Vec::new(),
            simulation: Simulation::new(memory),
            size,
            created,
        }
    }

    /// Each is its left, bottom, right and top.
    pub fn set_walls(&mut self, walls: &[[f32; 4]]) {
        let block = |&[left, bottom, right, top]: &[f32; 4]| {
            (
                0.5 * Vec2::new(left + right, bottom + top),
                Vec2::new(right - left, top - bottom),
                Vec2::ZERO,
                0,
            )
        };
        self.scene.set_blocks(&walls.iter().map(block).collect::<Vec<_>>(), Vec::new());
    }

    pub fn emitter(&self, mode: SourceMode, [left, bottom, right, top]: [f32; 4]) -> Emitter {
        let (low, high) = (Vec3::new(left, bottom, 0.0), Vec3::new(right, top, S::DEPTH));
        let centre = 0.5 * (low + high) + self.simulation.memory().layout.live();
        let transform =
            Mat4::from_translation(centre) * Mat4::from_scale((0.5 * (high - low)).max(Vec3::splat(0.5)));
        Emitter {
            key: 0,
            mode,
            transform,
            is_box: true,
            came_from: centre,
            velocity: Vec3::ZERO,
            share: 1.0,
            color: Vec4::ONE,
        }
    }

    pub fn fill(&mut self, region: [f32; 4]) {
        self.emitters.push(self.emitter(SourceMode::Fill, region));
        self.frame(0.0);
        self.emitters.pop();
    }

    pub fn frame(&mut self, delta: f32) {
        run(|recording| {
            self.simulation.record(recording, &self.settings, (&self.emitters, &self.scene), delta)
        });
    }

    pub fn run_for(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.frame(FRAME));
    }

    pub fn positions(&self) -> Vec<Vec3> {
        let snapshot = self.simulation.snapshot(|id, bytes| runner().read(id, Some(bytes)));
        snapshot.positions().map(|it| it + 0.5 * self.size).collect()
    }

    /// The area that the particles would fill in the picture of x and y.
    pub fn area(&self) -> f32 {
        self.simulation.report().count as f32 / (4.0 * (2.0 * S::DEPTH).max(1.0))
    }

    /// The height of the surface between two places along x: twice the mean height of the liquid there.
    pub fn level(&self, left: f32, right: f32) -> f32 {
        let heights: Vec<_> =
            self.positions().iter().filter(|it| (left..right).contains(&it.x)).map(|it| it.y).collect();
        2.0 * heights.iter().sum::<f32>() / heights.len() as f32
    }
}

impl<S> Drop for Tank<S> {
    fn drop(&mut self) {
        run(|recording| self.created.iter().for_each(|id| recording.free(*id)));
    }
}
