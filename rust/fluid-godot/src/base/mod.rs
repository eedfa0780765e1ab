//! What everything else builds on.

pub mod engine;
pub mod relay;
