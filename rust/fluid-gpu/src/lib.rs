//! GPU work as plain data. A planner writes a [`Recording`], and a [`Runner`] runs it and decides nothing.
//!
//! This crate knows neither Godot nor wgpu.

mod command;
mod compilation;
pub mod conformance;
mod recording;
mod resource;
mod transients;

pub use command::{Bytes, Call, Command, Reader, Span, Workgroups};
pub use compilation::Compilation;
pub use fluid_shaders::{Binding, Dimension, Program};
pub use recording::{Change, Recording, Stage};
pub use resource::{AddressMode, BufferUsage, Descriptor, Format, Id, Resource, Texture};
pub use transients::Transients;

/// A map with a quick hash, for keys that no user chooses.
pub type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

/// A GPU, with the resources that are kept on it.
///
/// A command is skipped if it names a resource that is gone or could not be made, and all dispatches and draws of a
/// recording are skipped if one of its kernels could not be compiled.
pub trait Runner {
    /// Starts to compile kernels on other threads, and drops `token` when they are ready. Running one earlier waits.
    fn compile(&mut self, programs: &'static [Program], token: std::sync::Arc<()>);

    /// Whether a resource is there. One that was created is not if the GPU had no memory for it.
    fn holds(&self, id: Id) -> bool;

    /// Queues the recording's commands on the GPU, and empties it.
    fn run(&mut self, recording: &mut Recording);

    /// The first `bytes` of a buffer, or else all of a buffer or of a texture's first layer. It waits for the GPU.
    fn read(&mut self, id: Id, bytes: Option<u32>) -> Vec<u8>;

    /// Waits until the GPU has done all that is queued, and every [`Reader`] is answered.
    fn wait(&mut self);

    /// Frees the memory of transient resources that are out of use. Call it once a frame.
    fn end_frame(&mut self);
}
