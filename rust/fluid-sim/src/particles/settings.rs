//! What an emitter is told in each frame.

pub use fluid_shaders::particles::shared::Shape;
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{Bounds, Reports};
use crate::space::MOST_TURBULENCE;

/// The most particles of one emitter. Their instances then fit in the 128 MiB that every GPU can bind.
pub const MAX_PARTICLES: u32 = 2_000_000;
/// The longest life in seconds. Twice this fits in the kernels' clock.
pub const MAX_LIFETIME: f64 = 1000.0;

/// The box around a shape, in the emitter's space.
pub(crate) fn shape_bounds(shape: Shape, size: Vec3) -> Bounds {
    let half = match shape {
        Shape::Point => Vec3::ZERO,
        Shape::Circle => size.with_y(0.0),
        Shape::Cone => size.with_z(size.x),
        _ => size,
    };
    let floor = if matches!(shape, Shape::Cone | Shape::Hemisphere) { 0.0 } else { -half.y };
    Bounds { min: (-half).with_y(floor), max: half }
}

/// Whether the order in which particles are drawn shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Blend {
    /// It does not: they write depth, or only add light.
    #[default]
    AnyOrder,
    /// They are drawn from the farthest to the nearest.
    Sorted,
}

/// A fluid's flow, laid on a rectangle in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow {
    /// Where the top left corner of the fluid's area lies.
    pub corner: Vec3,
    /// From there to the top right corner.
    pub across: Vec3,
    /// From there to the bottom left corner.
    pub down: Vec3,
    /// The area's size in the flow's pixels.
    pub pixels: Vec2,
    /// The most that the flow can be, in pixels per second.
    pub max_speed: f32,
}

/// The air of a volume.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Air {
    /// Its velocity everywhere.
    pub wind: Vec3,
    /// While it is stirred: the way from the unit cube of its flow to the world, that flow's cells, and its top speed.
    pub flow: Option<(Mat4, Vec3, f32)>,
}

/// What a particle does when it hits an obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Collision {
    Bounce { bounce: f32, friction: f32 },
    Die,
}

/// An emitter's settings. A `Vec2` is a range, from `x` to `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Settings {
    pub capacity: u32,
    /// Births per second.
    pub rate: f64,
    /// For how long it emits; `None` without end.
    pub duration: Option<f64>,
    pub shape: Shape,
    pub shape_size: Vec3,
    /// The most that a cone tilts a velocity, in radians.
    pub cone_angle: f32,
    pub lifetime: Vec2,
    pub velocity: Bounds,
    pub start_size: Vec2,
    pub end_size: Vec2,
    pub angle: Vec2,
    pub spin: Vec2,
    /// sRGB.
    pub start_color: Vec4,
    pub end_color: Vec4,
    /// The share of a life over which the alpha rises.
    pub fade_in: f32,
    pub gravity: Vec3,
    pub damping: f32,
    /// How quickly particles take on the air's velocity, per second. Without a flow the air is still.
    pub grip: f32,
    pub flow: Option<Flow>,
    pub air: Option<Air>,
    /// `None` for billboards.
    pub mesh_scale: Option<f32>,
    /// How far a particle of size 1 reaches from its position.
    pub radius: f32,
    pub blend: Blend,
    /// How far such a particle stays from an obstacle.
    pub inner_radius: f32,
    /// The seconds of its way that a particle is stretched over, and the height of its mesh.
    pub stretch: (f32, f32),
    pub collision: Option<Collision>,
    /// An acceleration, and the size of its eddies.
    pub turbulence: (f32, f32),
    /// The most acceleration by forces.
    pub push: f32,
    pub reports: Reports,
}

impl Settings {
    /// Gravity, and the pull of the wind.
    pub(crate) fn acceleration(&self) -> Vec3 {
        self.gravity + self.air.map_or(Vec3::ZERO, |air| air.wind * self.grip)
    }

    /// The most acceleration, if bounces, forces or turbulence may take a particle any way.
    pub(crate) fn roaming(&self) -> Option<f32> {
        let stray = self.push + MOST_TURBULENCE * self.turbulence.0;
        (stray > 0.0 || matches!(self.collision, Some(Collision::Bounce { .. })))
            .then(|| stray + self.acceleration().length())
    }

    /// The same in a space that `matrix` leads to from the world. It keeps lengths.
    pub fn transformed(self, matrix: Mat4) -> Self {
        let turned = |vector| matrix.transform_vector3(vector);
        let flow = |it: Flow| Flow {
            corner: matrix.transform_point3(it.corner),
            across: turned(it.across),
            down: turned(it.down),
            ..it
        };
        let air = |it: Air| Air {
            wind: turned(it.wind),
            flow: it.flow.map(|(placed, cells, speed)| (matrix * placed, cells, speed)),
        };
        Self { gravity: turned(self.gravity), flow: self.flow.map(flow), air: self.air.map(air), ..self }
    }

    pub(crate) fn drag(&self) -> f32 {
        self.damping + self.grip
    }

    /// The box around the velocities at birth, in the emitter's space.
    pub(crate) fn launch(&self) -> Bounds {
        if self.shape != Shape::Cone {
            return self.velocity;
        }
        // A tilt turns some of the speed along the axis sideways, and some of the sideways speed along it.
        let (sine, cosine) = self.cone_angle.sin_cos();
        let Bounds { min, max } = self.velocity;
        let most = min.abs().max(max.abs());
        let sideways = most.with_y(0.0).length();
        let spread = most.y * sine + sideways * (1.0 - cosine);
        self.velocity
            .with(Bounds { min: min.with_y(min.y * cosine), max: max.with_y(max.y * cosine) })
            .grown(Vec3::new(spread, sideways * sine, spread))
    }
}

impl Flow {
    /// The rows of the map from a position, relative to the corner, to the area's UV. They are not finite if the
    /// rectangle has no area.
    pub fn to_uv(&self) -> [Vec3; 2] {
        let normal = self.across.cross(self.down);
        [self.down.cross(normal), normal.cross(self.across)].map(|row| row / normal.length_squared())
    }

    /// The world's velocities for one pixel per second to the right, and down.
    pub(crate) fn axes(&self) -> [Vec3; 2] {
        [self.across / self.pixels.x, self.down / self.pixels.y]
    }

    /// The box around the rectangle, swept along its normal through all depths of `bounds`.
    pub(crate) fn swept_through(&self, bounds: Bounds) -> Bounds {
        let normal = self.across.cross(self.down).normalize_or_zero();
        let depth = normal.dot(bounds.centre() - self.corner);
        let half_depth = normal.abs().dot(bounds.half());
        let centre = self.corner + 0.5 * (self.across + self.down) + normal * depth;
        Bounds::at(centre).grown(0.5 * (self.across.abs() + self.down.abs()) + normal.abs() * half_depth)
    }
}
