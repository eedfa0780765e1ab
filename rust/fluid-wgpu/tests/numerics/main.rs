//! The shipped passes, run through wgpu, against analytic and published values.
//!
//! Ignored tests are the long ones; `cargo xtask test --long` runs them.

mod accuracy;
mod chamber;
mod commands;
mod conservation;
mod lab;
mod liquid;
mod obstacles;
mod pressure;
mod skipping;
mod stability;
mod surface;
mod tank;
mod volume;
