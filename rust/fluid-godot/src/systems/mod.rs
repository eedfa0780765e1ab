//! The nodes, with a folder for each system.

pub mod ink;
pub mod liquid;
mod liquid_renderer;
pub mod particles;
pub mod surface;
pub mod volume;
mod weather;
pub mod world_3d;

use crate::runtime;

/// The systems take part in each phase of a frame in this order.
pub fn register() {
    runtime::register::<world_3d::World>();
    // They read the 2D obstacles first, as the ink ends the frame of those.
    runtime::register::<liquid::Liquids>();
    runtime::register::<liquid::SpaceKernels>();
    runtime::register::<ink::Ink>();
    runtime::register::<volume::Volumes>();
    runtime::register::<weather::Weather>();
    // They are drawn with the weather's new map of roofs.
    runtime::register::<surface::Surfaces>();
    // They ride the flow that the ink and the volumes have just recorded, and fall into the surfaces.
    runtime::register::<particles::Particles>();
    // It reflects the sky as the weather has left it.
    runtime::register::<liquid_renderer::LiquidRenderer>();
    // It ends its rays at the liquids.
    runtime::register::<volume::VolumeRenderer>();
}
