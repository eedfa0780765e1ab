//! A liquid's settings. Lengths are in world units.

use glam::{UVec2, Vec3, Vec4};

use super::Show;

/// How a liquid is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// A particle's.
    pub radius: f32,
    /// In sRGB.
    pub color: Vec3,
    /// Per unit of thickness: how fast light turns towards that colour.
    pub density: f32,
    /// What it scatters and gives.
    pub body: Body,
    /// Linear, with its opacity.
    pub foam_color: Vec4,
    /// Scales the refraction's shift.
    pub refraction: f32,
    /// The most that it reflects.
    pub fresnel_clamp: f32,
    /// The highlight's exponent.
    pub specular_power: f32,
    /// How it is measured.
    pub thickness: Thickness,
    /// Thinner liquid is not drawn.
    pub minimum_thickness: f32,
    /// Liquid that is fewer particles thick fades.
    pub edge_softness: f32,
    /// The share of their width and height that both maps are made at.
    pub quality: f32,
    /// The width of the depth map in pixels, or 0 for the screen's.
    pub depth_width: u32,
    /// The width of the thickness map in pixels, or 0 for the screen's.
    pub thickness_width: u32,
    /// Its reach is in world units.
    pub depth_blur: Option<Blur>,
    /// What the depth's blur joins.
    pub smoothing: Smoothing,
    /// Its reach is in pixels.
    pub thickness_blur: Option<Blur>,
    /// Without it particles are spheres.
    pub anisotropy: Option<Anisotropy>,
    /// The liquid, or one of the steps to it.
    pub show: Show,
}

/// What a liquid does to light besides bending and absorbing it.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// The share that it scatters.
    pub opacity: f32,
    /// Under the engine's lighting.
    pub roughness: f32,
    /// Times its colour.
    pub glow: f32,
}

/// How much liquid a ray crosses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thickness {
    /// This much for each particle that it crosses in the middle.
    Accumulated(f32),
    /// The distance from the near surface to the far one.
    Geometric,
    /// The minimum thickness, everywhere.
    Fixed,
}

/// Rounds of filtering along rows, then columns.
#[derive(Clone, Copy, Debug)]
pub struct Blur {
    /// To each side.
    pub reach: f32,
    /// How many.
    pub rounds: u32,
    /// The map's size is divided by this first.
    pub divisor: u32,
}

/// What keeps the depth's blur from joining separate sheets.
#[derive(Clone, Copy, Debug)]
pub struct Smoothing {
    /// How it treats them.
    pub filter: DepthFilter,
    /// The greatest reach, in pixels.
    pub limit: f32,
    /// Depths that differ by more stay apart.
    pub range: f32,
}

/// The builds of the depth's blur.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum DepthFilter {
    Bilateral,
    NarrowRange,
}

/// How particles are stretched along their neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Anisotropy {
    /// Of the search for neighbours.
    pub radius: f32,
    /// Of the longest axis to the shortest.
    pub max_ratio: f32,
    /// With fewer, a particle stays a sphere.
    pub min_neighbours: u32,
    /// The share of the way that a particle moves to its neighbours' centre.
    pub recentring: f32,
}

impl Look {
    /// The sizes of the depth and thickness maps. Neither is finer than the screen.
    pub(super) fn map_sizes(&self, screen: UVec2) -> [UVec2; 2] {
        [self.depth_width, self.thickness_width].map(|width| {
            let width = if (1..screen.x).contains(&width) { width } else { screen.x };
            let width = (width as f32 * self.quality).ceil() as u32;
            UVec2::new(width, (width * screen.y).div_ceil(screen.x))
        })
    }
}
