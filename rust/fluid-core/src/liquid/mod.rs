//! Plans the passes that draw particles as one liquid surface, for one camera.

mod camera;
mod layout;
mod look;
mod plan;

pub use camera::{Camera, Lighting, Reflection};
pub use layout::{MAX_PARTICLES, ParticleLayout};
pub use look::{Anisotropy, Blur, DepthFilter, Look, Show, Smoothing, Thickness};
pub use plan::{Bound, Command, Plan, Resource, Scratch};
