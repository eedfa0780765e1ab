//! One volume on wgpu. Its metres are its cells, from the grid's low corner.

use fluid_gpu::{Id, Runner as _};
use fluid_sim::space::{Obstacle, Placed, Shape, Space};
use fluid_sim::volume::*;
use glam::{IVec3, Mat4, Vec3, Vec4};
use half::f16;

use crate::lab::{run, runner};

pub const FRAME: f32 = 1.0 / 60.0;

pub struct Chamber {
    pub settings: Settings,
    pub scene: Space,
    pub emitters: Vec<Emitter>,
    pub simulation: Simulation,
    created: Vec<Id>,
}

/// A texture's texels.
pub struct Field {
    pub size: IVec3,
    pub values: Vec<Vec4>,
}

impl Field {
    pub fn at(&self, texel: IVec3) -> Vec4 {
        self.values[(texel.x + self.size.x * (texel.y + self.size.y * texel.z)) as usize]
    }

    /// Each texel with its value.
    pub fn texels(&self) -> impl Iterator<Item = (IVec3, Vec4)> {
        let IVec3 { x, y, .. } = self.size;
        (0..)
            .zip(&self.values)
            .map(move |(index, it)| (IVec3::new(index % x, index / x % y, index / (x * y)), *it))
    }

    /// Filtered, at a place in texels.
    pub fn sample(&self, place: Vec3) -> Vec4 {
        let first = (place - 0.5).floor();
        let corners = (0..8).map(|bits| first + IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2).as_vec3());
        corners.map(|it| self.at(it.as_ivec3()) * (1.0 - (place - 0.5 - it).abs()).element_product()).sum()
    }
}

pub fn emitter(shape: EmitterShape, centre: Vec3, half: Vec3, content: Vec4) -> Emitter {
    let transform = Mat4::from_translation(centre) * Mat4::from_scale(half);
    Emitter {
        shape,
        transform,
        came_from: centre,
        velocity: Vec3::ZERO,
        content,
        color: Vec3::ONE,
        flicker: 0.0,
    }
}

pub fn block(low: Vec3, high: Vec3) -> Obstacle {
    let transform = Mat4::from_translation(0.5 * (low + high));
    Obstacle { placed: Placed { shape: Shape::cuboid(high - low), transform }, before: transform, body: 0 }
}

impl Chamber {
    /// Nothing acts in it until its settings say so.
    pub fn new(cells: IVec3, fine_side: u32) -> Self {
        let layout = Layout { size: cells.as_vec3(), resolution: cells.max_element() as u32, fine_side };
        let (memory, created) =
            run(|recording| (Memory::create(recording, layout), recording.created().collect()));
        let settings = Settings { max_steps: 8, seed: 1, turbulence_size: 6.0, ..Settings::default() };
        Self {
            settings,
            scene: Space::default(),
            emitters: Vec::new(),
            simulation: Simulation::new(memory),
            created,
        }
    }

    pub fn frame(&mut self, delta: f32) {
        let input = Input {
            emitters: &self.emitters,
            scene: &self.scene,
            shift: IVec3::ZERO,
            delta,
            is_summarized: false,
        };
        run(|recording| {
            for extra in input.extras() {
                if !self.simulation.memory.has(extra) {
                    self.simulation.extend(recording, extra);
                }
            }
            self.created.extend(recording.created());
            let plan = self.simulation.plan(recording, &self.settings, input);
            record(recording, Vec::from_iter(plan));
        });
    }

    pub fn run_for(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.frame(FRAME));
    }

    /// Lays smoke, heat and fuel once.
    pub fn puff(&mut self, emitter: Emitter) {
        self.emitters.push(emitter);
        self.frame(FRAME);
        self.emitters.pop();
    }

    pub fn field(&self, name: &str) -> Field {
        let (id, mut runner) = (self.simulation.memory.named(name), runner());
        let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(&runner.read(id, None));
        let values = texels.into_iter().map(|it| Vec4::from_array(it.map(f32::from))).collect();
        Field { size: runner.texture(id).unwrap().size.as_ivec3(), values }
    }

    /// The smoke, the heat and the fuel where `counts` says, in cells.
    pub fn amounts(&self, counts: impl Fn(Vec3) -> bool) -> Vec4 {
        let voxel = 8.0 / self.simulation.memory.layout.fine_side as f32;
        let smoke = self.field("smoke");
        smoke.texels().filter(|it| counts((it.0.as_vec3() + 0.5) * voxel)).map(|it| it.1).sum::<Vec4>()
            * voxel.powi(3)
    }
}

impl Drop for Chamber {
    fn drop(&mut self) {
        run(|recording| self.created.iter().for_each(|id| recording.free(*id)));
    }
}
