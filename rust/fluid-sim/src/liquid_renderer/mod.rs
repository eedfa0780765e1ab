//! Plans the passes that draw particles as one liquid surface, for one camera.

mod camera;
mod layout;
mod look;
mod plan;

pub use camera::{Camera, Lighting};
pub use fluid_shaders::liquid_renderer::shared::{Reflection, Show};
pub use layout::{MAX_PARTICLES, ParticleLayout};
pub use look::{Anisotropy, Blur, Body, DepthFilter, Look, Smoothing, Thickness};
pub use plan::{LitMaps, Particles, Plan, Surroundings, ellipsoids_for};
