//! The 3D obstacles, forces and sensors that a fluid meets, on its own grid.

mod forms;
mod hull;
mod shape;
mod store;
mod tree;

pub use fluid_shaders::space::PROGRAMS;
pub use fluid_shaders::space::shared::FieldMode;
use glam::{Mat4, Vec3};

pub(crate) use self::forms::{Forms, FormsOnGpu};
pub use self::shape::Shape;
pub use self::store::Store;

/// The strongest that the noise of turbulence gets.
pub const MOST_TURBULENCE: f32 = 3.0;
/// The phase of a turbulent force grows by this each second.
const TURBULENCE_PACE: f64 = 0.8;

/// A rigid body that a fluid acts on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Names it in the report.
    pub key: u64,
    /// Of its mass.
    pub centre: Vec3,
    /// About how far it reaches from there.
    pub radius: f32,
}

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

/// What a fluid meets.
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

impl Obstacle {
    /// Whether it is a mesh or a height map that rests, and so is put on the grid only once.
    pub(crate) fn is_terrain(&self) -> bool {
        self.placed.shape.is_level_geometry() && self.before == self.placed.transform && self.body == 0
    }
}

impl Space {
    pub(crate) fn terrain(&self) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.iter().filter(|it| it.is_terrain())
    }
}

/// That of a turbulent force after so many seconds.
pub(crate) fn turbulence_phase(time: f64) -> f32 {
    (time * TURBULENCE_PACE % 1024.0) as f32
}
