//! Plans the passes of the 2D ink.
//!
//! Three spaces appear here. The *domain* is where ink stays put, in pixels; input is given in it.
//! The *area* is the rectangle of the domain that is simulated; its unit is its shorter side. *Stamp space*
//! is a brush's own, which its stamp fills from -1 to 1.

mod area;
pub mod artistic;
mod atlas;
mod batch;
mod bins;
mod brush;
mod fields;
mod flicker;
mod force;
mod frame;
mod layout;
mod outline;
mod passes;
mod picture;
mod segments;
mod sensor;
mod settings;
mod simulation;
mod solids;
mod summary;
mod tiles;
mod trail;
mod trails;

pub use area::Area;
pub use atlas::Atlas;
pub use brush::{
    Aim, Bearing, BrushInput, Contact, Gradient, Mask, MaskSource, Paint, Pose, Push, Spray, Stamp,
};
pub use fields::{Fields, Texture};
pub use force::{ForceInput, ForceMode, ForceShape, PROFILE_SAMPLES, PathTable};
pub use frame::Frame;
use frame::{Dispatch, Extra};
pub use layout::{Layout, MAX_FLOW_CELLS, MAX_SIDE, MIN_SIDE};
pub use outline::{Edges, Form, ObstacleInput, Outline, Terrain};
pub use passes::{LISTED_PROGRAMS, PLAIN_PROGRAMS};
pub use picture::{PICTURE_SLOTS, Picture, TextureId};
use sensor::Probe;
pub use sensor::{MAX_SENSORS, Reading, SensorInput};
pub use settings::{Ambient, Combustion, Edge, Settings, Turbulence};
pub use simulation::{Input, LONGEST_FRAME, Simulation, Snapshot};
pub use summary::{Sampled, Summary};
pub use trails::STAMP_REACH;
// Liquids meet the same obstacles, forces and sensors.
pub(crate) use {bins::Bins, picture::Slots, segments::Sheet, sensor::write as write_sensors};
