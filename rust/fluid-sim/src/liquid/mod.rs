//! Plans the passes of the liquid solver, in 2D and in 3D.
//!
//! All input is in the space of the grid, where a cell has the side 1 and the box begins at 1. In 2D, z is 0.

mod buoyancy;
mod emitter;
mod flat;
mod layout;
mod memory;
mod passes;
mod report;
mod scene;
mod settings;
mod simulation;
mod snapshot;
mod space;

pub use buoyancy::{Floater, Load};
pub use emitter::{Emitter, MAX_EMITTERS};
pub use flat::Flat;
pub use fluid_shaders::liquid::shared::{MAX_BODIES, SourceMode};
pub use layout::{Layout, MAX_CELLS, MAX_SIDE};
pub use memory::Memory;
pub use passes::{FLAT_PROGRAMS, SPACE_PROGRAMS};
pub use report::{MAX_SENSORS, Reading, Report};
pub use scene::Scene;
pub use settings::Settings;
pub use simulation::Simulation;
pub use snapshot::Snapshot;

pub use crate::space::Body;
