//! Turns settings and input into a frame's list of GPU passes. It knows neither Godot nor wgpu.
//!
//! Three spaces appear here. The *paper* is where ink stays put, in pixels; input is given on it.
//! The *area* is the rectangle of paper that is simulated; its unit is its shorter side. *Stamp space*
//! is a brush's own, which its stamp fills from -1 to 1.

mod area;
pub mod artistic;
mod bins;
mod brush;
mod force;
mod frame;
mod layout;
pub mod liquid;
mod outline;
mod passes;
mod picture;
mod resource;
mod segments;
mod sensor;
mod settings;
mod simulation;
mod trail;

pub use area::Area;
pub use brush::{
    Aim, Bearing, BrushInput, Contact, Gradient, Mask, MaskSource, Paint, Pose, Push, Spray, Stamp,
};
pub use force::{ForceInput, ForceMode, ForceShape, PROFILE_SAMPLES, PathTable};
pub use frame::{Dispatch, Extra, Frame};
pub use layout::{Fields, FieldsId, Layout, MAX_FLOW_CELLS, MAX_SIDE, MIN_SIDE};
pub use outline::{Edges, Form, ObstacleInput, Outline};
pub use picture::{PICTURE_SLOTS, Picture, TextureId};
pub use resource::{Resource, Texture};
pub use sensor::{MAX_SENSORS, Probe, Reading, SensorInput};
pub use settings::{Edge, Settings};
pub use simulation::{Input, LONGEST_FRAME, Simulation};
