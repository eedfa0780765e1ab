//! The nodes, with a folder for each system.

pub mod ink;
mod liquid_renderer;
pub mod particles;
mod weather;

use crate::runtime;

/// The systems take part in each phase of a frame in this order.
pub fn register() {
    runtime::register::<ink::Ink>();
    // They ride the flow that the ink has just recorded.
    runtime::register::<particles::Particles>();
    runtime::register::<weather::Weather>();
    // It reflects the sky as the weather has left it.
    runtime::register::<liquid_renderer::LiquidRenderer>();
}
