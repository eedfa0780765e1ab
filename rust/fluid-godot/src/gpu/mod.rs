//! The only way to the GPU. The main thread hands over recordings, and a backend runs them: Godot's RenderingDevice
//! on the render thread, or else wgpu on the main thread.

mod allocation;
mod conformance;
mod device;
mod fallback;
mod imports;
mod kernels;
mod queue;
mod texture;

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;

use fluid_gpu::{Id, Recording, Runner};
use godot::classes::{RenderingServer, Texture2D};
use godot::prelude::*;
use parking_lot::Mutex;

pub use self::allocation::Allocation;
pub use self::device::{TimestampLevel, set_timestamp_level};
pub use self::imports::{IndirectMultiMesh, UsersBuffer};
pub use self::kernels::Kernels;
use self::queue::Queue;
pub use self::texture::TextureView;
use crate::base::engine::{on_render_thread, renders_with_device};

/// A runner, with a way to show its textures in Godot. It lives on one thread.
trait Backend: Runner {
    /// Makes the RenderingServer texture `view` show a kept texture from now on, or nothing.
    fn show(&mut self, view: Rid, texture: Option<Id>);

    /// Prepares for this frame to read a user's texture.
    fn keep(&mut self, _texture: &Gd<Texture2D>) {}

    /// Whether wgpu's GPU can run kernels. A RenderingDevice is asked directly.
    fn fits(&self, _programs: &[fluid_shaders::Program]) -> bool {
        true
    }

    fn as_device(&mut self) -> Option<&mut device::Runner> {
        None
    }
}

thread_local! {
    /// `None` on every thread but the backend's, and there too if no GPU can be used.
    static QUEUE: RefCell<Option<Queue>> = const { RefCell::new(None) };
}

static HAS_STARTED: AtomicBool = AtomicBool::new(false);
static HAS_ENDED: AtomicBool = AtomicBool::new(false);
/// Recordings that have been run, kept for their memory.
static SPARE_RECORDINGS: Mutex<Vec<Recording>> = Mutex::new(Vec::new());

/// Does `work` on the backend's thread, and starts the backend if that is the first. Without a GPU it is dropped.
fn with_queue(work: impl FnOnce(&mut Queue) + Send + 'static) {
    if HAS_ENDED.load(Relaxed) {
        return;
    }
    let is_first = !HAS_STARTED.load(Relaxed) && !HAS_STARTED.swap(true, Relaxed);
    let work = move || {
        if is_first {
            QUEUE.set(Queue::open());
        }
        with_queue_here(work);
    };
    if renders_with_device() { on_render_thread(work) } else { work() }
}

/// Call it on the backend's thread.
fn with_queue_here<R>(work: impl FnOnce(&mut Queue) -> R) -> Option<R> {
    QUEUE.with_borrow_mut(|queue| queue.as_mut().map(work))
}

/// Waits for the answer, which is `None` without a GPU.
fn ask<R: Send + 'static>(question: impl FnOnce(&mut Queue) -> R + Send + 'static) -> Option<R> {
    let (sender, answer) = mpsc::channel();
    with_queue(move |queue| _ = sender.send(question(queue)));
    answer.try_recv().ok().or_else(|| {
        RenderingServer::singleton().force_sync();
        answer.try_recv().ok()
    })
}

/// An empty recording.
pub fn new_recording() -> Recording {
    SPARE_RECORDINGS.lock().pop().unwrap_or_default()
}

fn recycle(recording: Recording) {
    SPARE_RECORDINGS.lock().push(recording);
}

/// When a recording runs. That only matters in a frame whose work is held back for the viewports that it reads.
#[derive(Clone, Copy)]
pub enum Timing {
    /// Before the work that is held back.
    AtOnce,
    /// After that work, without hurrying it.
    InOrder,
    /// It is the work that is held back, until [`run_held`] or [`run_held_here`]. A [`read`] also runs it.
    Held,
}

pub fn submit(recording: Recording, timing: Timing) {
    if recording.is_empty() {
        return recycle(recording);
    }
    with_queue(move |queue| queue.submit(recording, timing));
}

/// Runs a recording while Godot draws a view. Call it on the render thread.
pub fn submit_here(recording: Recording) {
    with_queue_here(|queue| queue.submit(recording, Timing::AtOnce));
}

/// Runs the work that is held back, if some still is.
pub fn run_held() {
    with_queue(Queue::run_held);
}

/// The same while Godot draws a view. Call it on the render thread.
pub fn run_held_here() {
    with_queue_here(Queue::run_held);
}

/// The first `bytes` of a buffer, or else all of a buffer or texture. It waits for the GPU, and gives nothing without one.
pub fn read(id: Id, bytes: Option<u32>) -> Vec<u8> {
    let read = move |queue: &mut Queue| {
        queue.run_held();
        queue.backend.read(id, bytes)
    };
    ask(read).unwrap_or_default()
}

/// Whether Godot is given copies of our textures, which arrive with the next [`wait`].
pub fn shows_copies() -> bool {
    !renders_with_device() && with_queue_here(|_| ()).is_some()
}

/// Waits for what has run, so that its read-backs are answered and its textures are shown.
pub fn wait() {
    with_queue(|queue| queue.backend.wait());
}

/// Prepares for this frame to read a user's texture.
pub fn keep(texture: &Gd<Texture2D>) {
    if !renders_with_device() {
        with_queue(|_| ());
        with_queue_here(|queue| queue.backend.keep(texture));
    }
}

/// Has the end of this frame free the transient memory that the frame does not use.
pub fn trim() {
    with_queue(|queue| queue.backend.as_device().into_iter().for_each(device::Runner::trim));
}

/// Call once a frame, after Godot has drawn it.
pub fn end_frame() {
    if HAS_STARTED.load(Relaxed) {
        with_queue(|queue| queue.backend.end_frame());
    }
}

/// Frees everything that is left on the GPU.
pub fn shut_down() {
    if !HAS_ENDED.swap(true, Relaxed) && HAS_STARTED.load(Relaxed) && renders_with_device() {
        on_render_thread(|| drop(QUEUE.take()));
        RenderingServer::singleton().force_sync();
    }
    QUEUE.take();
    *SPARE_RECORDINGS.lock() = Vec::new();
}
