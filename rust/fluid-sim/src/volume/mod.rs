//! Plans the passes of smoke and fire in 3D, and of their drawing.
//!
//! Shapes are in the space of the grid, where a cell has the side 1 and the grid begins at 0.

mod emitter;
mod fire;
mod layout;
mod look;
mod maps;
mod memory;
mod passes;
mod report;
mod settings;
mod simulation;
mod snapshot;
mod view;

pub use emitter::{Emitter, EmitterShape, MAX_EMITTERS};
pub use fire::{Palette, black_body};
pub use fluid_shaders::volume::PROGRAMS;
pub use fluid_shaders::volume::shared::MAX_TRAVEL;
pub use layout::{Layout, MAX_RESOLUTION, MAX_VOXELS};
pub use look::{Drawable, Lamp, Lighting, Look};
pub use maps::{Maps, Patch, Slots};
pub use memory::{Extra, Memory};
pub use passes::{Plan, record};
pub use report::{Fire, Reading, Report, Summary};
pub use settings::Settings;
pub use simulation::{Input, Simulation};
pub use snapshot::Snapshot;
pub use view::Shot;
