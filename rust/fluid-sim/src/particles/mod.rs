//! Turns an emitter's settings into one GPU step a frame. It knows no single particle, so
//! its work does not grow with their count.
//!
//! Lengths are in metres of world space, and times in seconds.

mod backlog;
mod bounds;
mod cohorts;
mod emission;
mod emitter;
mod passes;
mod pose;
mod settings;
mod view;

pub use bounds::Bounds;
pub use emitter::Emitter;
pub use passes::{Buffers, Job, Layout, Tally, record};
pub use pose::Pose;
pub use settings::{Air, Blend, Flow, MAX_LIFETIME, MAX_PARTICLES, Settings, Shape};
pub use view::View;
