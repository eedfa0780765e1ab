//! Plans the waves on a plane of water, and the ink that the 2D solver carries on it.
//!
//! On its *grid*, x and z count cells from a corner, and y counts cells above the plane.

mod film;
mod floating;
mod heights;
mod layout;
mod simulation;
mod snapshot;
mod waves;

pub use film::{Blot, Mist};
pub use floating::Hull;
pub use fluid_shaders::surface::PROGRAMS;
pub use heights::Heights;
pub use layout::{Layout, MAX_RESOLUTION, SCROLL_STEP};
pub use simulation::{Filed, Input, MAX_SOURCES, Mover, Ripple, Settings, Simulation};
pub use snapshot::Snapshot;
