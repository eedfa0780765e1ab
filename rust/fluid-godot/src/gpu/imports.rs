//! Buffers that Godot or a user has made, under ids that recordings can name. They need a RenderingDevice.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use fluid_gpu::Id;
use godot::classes::RenderingServer;
use godot::prelude::*;

use super::{Timing, ask, device, new_recording, submit, with_queue};

fn with_device(work: impl FnOnce(&mut device::Runner) + Send + 'static) {
    with_queue(|queue| _ = queue.backend.as_device().map(work));
}

/// A MultiMesh whose instances and draw commands are written by kernels. Dropping it frees it.
pub struct IndirectMultiMesh {
    pub rid: Rid,
    pub instances: Id,
    pub draw_commands: Id,
}

impl IndirectMultiMesh {
    /// Takes over a MultiMesh that has its memory and its mesh.
    pub fn new(rid: Rid) -> Self {
        let (instances, draw_commands) = (Id::unique(), Id::unique());
        with_device(move |runner| {
            let server = RenderingServer::singleton();
            runner.import(instances, server.multimesh_get_buffer_rd_rid(rid));
            runner.import(draw_commands, server.multimesh_get_command_buffer_rd_rid(rid));
        });
        Self { rid, instances, draw_commands }
    }
}

impl Drop for IndirectMultiMesh {
    fn drop(&mut self) {
        let Self { rid, instances, draw_commands } = *self;
        with_device(move |runner| {
            runner.free(instances);
            // Godot 4.6 leaks the draw commands.
            runner.free_if_left_by(draw_commands, || RenderingServer::singleton().free_rid(rid));
        });
    }
}

/// A user's storage buffer, which the user may free at any time.
pub struct UsersBuffer {
    pub rid: Rid,
    pub id: Id,
    is_freed: Arc<AtomicBool>,
    /// How many bytes it is known to hold.
    known_bytes: Arc<AtomicUsize>,
    is_measured: AtomicBool,
}

impl UsersBuffer {
    /// `None` if `rid` is no storage buffer of the main RenderingDevice. It waits for the render thread.
    pub fn new(rid: Rid) -> Option<Self> {
        let id = Id::unique();
        let watch = move |queue: &mut super::Queue| queue.backend.as_device()?.import_watched(id, rid);
        let is_freed = rid.is_valid().then(|| ask(watch))???;
        Some(Self { rid, id, is_freed, known_bytes: Arc::default(), is_measured: AtomicBool::new(false) })
    }

    pub fn is_freed(&self) -> bool {
        self.is_freed.load(Relaxed)
    }

    /// Whether it has at least so many bytes.
    ///
    /// Godot tells no buffer's size, so the render thread tries to copy the last of those bytes, and this waits for
    /// it. To spare a growing liquid that wait in every frame, its buffer is once read back, and so measured.
    pub fn holds(&self, bytes: usize) -> bool {
        let (id, known) = (self.id, self.known_bytes.load(Relaxed));
        if bytes <= known {
            return true;
        }
        let must_wait = !RenderingServer::singleton().is_on_render_thread();
        if known > 0 && must_wait && !self.is_measured.swap(true, Relaxed) {
            let (mut recording, known_bytes) = (new_recording(), self.known_bytes.clone());
            recording.read_back(id, 0, move |all| _ = known_bytes.fetch_max(all.len(), Relaxed));
            submit(recording, Timing::AtOnce);
        }
        let holds =
            ask(move |queue| queue.backend.as_device().is_some_and(|runner| runner.reaches(id, bytes)));
        self.known_bytes.fetch_max(if holds == Some(true) { bytes } else { 0 }, Relaxed);
        holds == Some(true)
    }
}

impl Drop for UsersBuffer {
    fn drop(&mut self) {
        let id = self.id;
        with_device(move |runner| runner.free(id));
    }
}
