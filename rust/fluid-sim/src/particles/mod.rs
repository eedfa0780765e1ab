//! Turns an emitter's settings into one GPU step a frame. It knows no single particle, so
//! its work does not grow with their count.
//!
//! Lengths are in metres of world space, and times in seconds.

mod backlog;
mod bounds;
mod cohorts;
mod curves;
mod emission;
mod emitter;
mod passes;
mod pose;
mod report;
mod scenery;
mod settings;
mod view;

pub use bounds::Bounds;
pub use curves::Curves;
pub use emitter::{Drawn, Emitter};
pub use passes::{Buffers, Job, Layout, PLAIN_PROGRAMS, WORLD_PROGRAMS, record};
pub use pose::Pose;
pub use report::{Event, Reports, Tally};
pub use scenery::{CELLS_PER_METRE, Neighbours, Scenery};
pub use settings::{Air, Blend, Collision, Flow, MAX_LIFETIME, MAX_PARTICLES, Settings, Shape};
pub use view::View;
