//! What a brush gives a simulation in one frame.

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};

use crate::ink::Picture;

/// Where a stamp lies in the domain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The point that it moves and turns about.
    pub pivot: Vec2,
    /// From stamp space to pixels.
    pub basis: Mat2,
    /// Its centre from the pivot, in stamp space.
    pub offset: Vec2,
}

impl Pose {
    /// A circle of `radius` pixels.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self { pivot: centre, basis: Mat2::IDENTITY * radius, offset: Vec2::ZERO }
    }

    /// The stamp's centre in the domain.
    pub fn centre(&self) -> Vec2 {
        self.pivot + self.basis * self.offset
    }
}

/// Where a brush is in a layer that the camera moves against the domain's: the screen for a pointer over the world,
/// or the world for a node under a domain that stays on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bearing {
    /// Its position in its own layer.
    pub place: Vec2,
    /// From there to the domain's layer. Only the camera changes this.
    pub view: Affine2,
    /// From the domain's layer to the domain.
    pub to_domain: Affine2,
}

impl Bearing {
    /// How the brush would have moved in the domain since `last`, had the camera always stood where it is now.
    pub(crate) fn own_movement(&self, last: &Self) -> Vec2 {
        let in_domain = |it: &Self| it.to_domain.transform_point2(self.view.transform_point2(it.place));
        in_domain(self) - in_domain(last)
    }
}

/// How a brush meets the domain in a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contact {
    /// Not at all. Its motion is still followed, to aim a later spray.
    Lifted,
    /// It paints, and continues the stroke of the same number if it painted that in the last frame.
    Stroke(u32),
    /// One stamp on its own.
    Stamp,
    /// One stamp that adds this velocity, in pixels per second, at its centre.
    Splat(Vec2),
}

/// What a mask takes from a texel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MaskSource {
    /// Its alpha.
    Alpha,
    /// Its brightness.
    Luminance,
    /// Its nearness to a colour, within a tolerance.
    ColorRange(Vec3, f32),
    /// Its saturation.
    Saturation,
}

/// Which part of a texture stamps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mask {
    /// The value that it reads.
    pub source: MaskSource,
    /// Whether low values stamp.
    pub inverted: bool,
    /// Lower values do not stamp.
    pub threshold: f32,
    /// The width of the ramp above the threshold.
    pub softness: f32,
}

/// A stamp taken from a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// The texture.
    pub picture: Picture,
    /// Its mask.
    pub mask: Mask,
    /// Whether the ink takes the texture's colours.
    pub colored: bool,
    /// Whether movement within the texture pulls the fluid.
    pub content_motion: bool,
}

/// Colours that vary across a stamp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gradient {
    /// Read from left to right along its middle.
    pub picture: Picture,
    /// The direction in the domain of a linear gradient; `None` for a radial one.
    pub direction: Option<Vec2>,
}

/// The ink of a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// Straight colour, and the density at the stamp's centre.
    pub color: Vec4,
    /// Multiplies the colour.
    pub gradient: Option<Gradient>,
    /// 0 replaces the ink below, 1 adds to it.
    pub blend: f32,
    /// How far it tints the ink around it, from 0 to 1.
    pub bleed: f32,
    /// The fade rate per second.
    pub fade_rate: f32,
    /// Density lost per second.
    pub evaporation: f32,
    /// Squared area units per second.
    pub diffusivity: f32,
    /// What a stroke at `Push::full_speed` adds to the diffusivity.
    pub fast_diffusivity: f32,
}

/// How a brush's motion moves the fluid. Speeds are in area units per second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Push {
    /// The fluid's acceleration per unit of the brush's speed.
    pub pull: f32,
    /// Its top speed per unit of the brush's speed.
    pub cap: f32,
    /// The sideways share of the pull at `full_speed`.
    pub scatter: f32,
    /// The speed at which scatter and fast diffusion are full.
    pub full_speed: f32,
    /// The decay rate of the flow that it makes.
    pub drag: f32,
}

/// Where a spray points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// Along this frame's movement.
    Motion,
    /// Along the movement of the last tenth of a second.
    Velocity,
    /// In this direction in the domain.
    Direction(Vec2),
}

/// A jet out of a brush. A force is the speed, in area units per second, that it adds in 1/60 s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spray {
    /// Where it points.
    pub aim: Aim,
    /// Whether it keeps its last direction while the brush rests.
    pub keeps_direction: bool,
    /// Whether it turns gradually along a frame's stroke.
    pub sweeps: bool,
    /// The half-angle of its cone in radians.
    pub half_angle: f32,
    /// Its force.
    pub force: f32,
    /// The share that each unit of the brush's speed adds to the force.
    pub speed_gain: f32,
    /// The most force, of the jet and of the outflow.
    pub limit: f32,
    /// The force outwards from the brush's centre.
    pub outflow: f32,
    /// Multiplies what it adds.
    pub add_scale: f32,
    /// Multiplies the speed that it can reach.
    pub cap_scale: f32,
}

/// One brush, or one finger of it, in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BrushInput {
    /// The same from frame to frame, and different for every brush and finger.
    pub key: (u64, u32),
    /// How it meets the domain.
    pub contact: Contact,
    /// Where it is now.
    pub pose: Pose,
    /// Where its pivot was a frame ago, if that may have been too far away for the simulation to be told.
    pub came_from: Option<Vec2>,
    /// `None` if the camera moves it and the domain alike.
    pub bearing: Option<Bearing>,
    /// Whether what it follows is mirrored in the domain. A change of this is a jump.
    pub mirrored: bool,
    /// Its texture; `None` for a round stamp.
    pub stamp: Option<Stamp>,
    /// The sharpness of its edge; 1.25 is neutral.
    pub hardness: f32,
    /// Whether it covers fully wherever it covers at all.
    pub uniform: bool,
    /// Its ink; `None` if it only pushes.
    pub paint: Option<Paint>,
    /// The temperature that it gives the fluid; 0 leaves that alone.
    pub temperature: f32,
    /// The fuel that it fills the fluid with.
    pub fuel: f32,
    /// How far its strength dips at random, from 0 to 1.
    pub flicker: f32,
    /// Whether it belongs to another effect, and only passes through this one.
    pub is_visitor: bool,
    /// The pull of its motion.
    pub push: Push,
    /// Its jet.
    pub spray: Option<Spray>,
    /// The most steps that a frame's stroke is cut into; 0 leaves separate stamps.
    pub quality: u32,
    /// Whether it turns and scales gradually along a frame's stroke.
    pub interpolates_basis: bool,
}

impl BrushInput {
    /// Whether its touch keeps a simulation awake. A visitor that only pushes or erases does not.
    pub fn wakes(&self) -> bool {
        !self.is_visitor || self.fuel > 0.0 || self.paint.is_some_and(|paint| paint.color.w > 0.0)
    }

    /// A round brush of ink that never fades, and that does not push.
    pub fn round(contact: Contact, centre: Vec2, radius: f32, color: Vec4) -> Self {
        let paint = Paint {
            color,
            gradient: None,
            blend: 0.0,
            bleed: 0.0,
            fade_rate: 0.0,
            evaporation: 0.0,
            diffusivity: 0.0,
            fast_diffusivity: 0.0,
        };
        Self {
            key: (0, 0),
            contact,
            pose: Pose::circle(centre, radius),
            came_from: None,
            bearing: None,
            mirrored: false,
            stamp: None,
            hardness: 1.25,
            uniform: false,
            paint: Some(paint),
            temperature: 0.0,
            fuel: 0.0,
            flicker: 0.0,
            is_visitor: false,
            push: Push::default(),
            spray: None,
            quality: 150,
            interpolates_basis: false,
        }
    }
}
