//! The only way to the GPU. The main thread names things by id and queues work; a backend does it.

mod buffers;
mod device;
mod fallback;
mod limits;
pub mod liquid;
mod objects;
pub mod particles;
mod texture;
mod waiting;

use std::cell::{Cell, RefCell};

use fluid_core::{Fields, FieldsId, Frame, Texture};
use godot::classes::{Engine, RenderingServer, Texture2D};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::complaints::warn;
pub use buffers::Buffers;
pub use texture::FluidTexture;
use waiting::Waiting;

/// A runner, with a way to show its textures in Godot. It lives on one thread.
trait Backend {
    fn create(&mut self, fields: Fields);
    fn destroy(&mut self, id: FieldsId);
    /// Makes the RenderingServer texture `view` show a field from now on.
    fn show(&mut self, view: Rid, id: FieldsId, texture: Texture);
    /// Stops showing a field in `view`, which is then blank.
    fn hide(&mut self, view: Rid);
    fn run(&mut self, frame: &Frame);
    /// A texture as rows of RGBA half floats. It waits for the GPU.
    fn read(&mut self, id: FieldsId, texture: Texture) -> Vec<u8>;
    /// Waits for the frames that have run, so that their probes are answered and their ink is in the views.
    fn collect(&mut self);
    /// Prepares for this frame to read a user's texture.
    fn keep(&mut self, _texture: &Gd<Texture2D>) {}
}

#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Godot's RenderingDevice, on the render thread.
    Device,
    /// wgpu, on the main thread.
    Fallback,
    /// No GPU can be used, or the extension has shut down.
    Nowhere,
}

thread_local! {
    static ROUTE: Cell<Option<Route>> = const { Cell::new(None) };
    static BACKEND: RefCell<Option<Waiting>> = const { RefCell::new(None) };
}

/// Frames that have been run, kept for their memory.
static SPARE_FRAMES: Mutex<Vec<Frame>> = Mutex::new(Vec::new());

/// Whether Godot draws with a RenderingDevice. One may exist even if not, as compressing an image makes one.
pub fn renders_with_device() -> bool {
    static ANSWER: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        !crate::scheduler::is_headless()
            && RenderingServer::singleton().get_current_rendering_method() != "gl_compatibility"
    });
    *ANSWER
}

/// Starts the backend on first use, and has it compile every kernel.
fn route() -> Route {
    if let Some(route) = ROUTE.get() {
        return route;
    }
    let route = if renders_with_device() && !limits::device_runs("2D effects", fluid_shaders::fluid::PROGRAMS)
    {
        Route::Nowhere
    } else if renders_with_device() {
        on_render_thread(|| BACKEND.set(Some(Waiting::new(device::Device::new()))));
        Route::Device
    } else {
        match fallback::Fallback::new() {
            Ok(backend) => {
                BACKEND.set(Some(Waiting::new(backend)));
                Route::Fallback
            }
            Err(cause) => {
                warn_of_no_gpu(&cause.to_string());
                Route::Nowhere
            }
        }
    };
    ROUTE.set(Some(route));
    route
}

fn warn_of_no_gpu(cause: &str) {
    // A server without a display has nothing to show, and so nothing to miss.
    if !crate::scheduler::is_headless() {
        warn(format!("Fluid FX shows no effects, as it found no GPU with compute shaders ({cause})."));
    }
}

fn on_render_thread(work: impl FnOnce() + Send + 'static) {
    let mut server = RenderingServer::singleton();
    if server.is_on_render_thread() {
        return work();
    }
    let work = Mutex::new(Some(work));
    server.call_on_render_thread(&Callable::from_sync_fn("fluid_fx", move |_| {
        work.lock().take().map_or((), |work| work())
    }));
}

fn with_waiting(work: impl FnOnce(&mut Waiting) + Send + 'static) {
    let work = || BACKEND.with_borrow_mut(|waiting| waiting.as_mut().map_or((), work));
    match route() {
        Route::Device => on_render_thread(work),
        Route::Fallback => work(),
        Route::Nowhere => {}
    }
}

fn with_backend(work: impl FnOnce(&mut dyn Backend) + Send + 'static) {
    with_waiting(|waiting| work(waiting.backend.as_mut()));
}

/// Whether the textures hold the frame before the one that is drawn. The editor and a bake wait for each instead.
pub fn shows_late() -> bool {
    ROUTE.get() == Some(Route::Fallback)
        && !Engine::singleton().is_editor_hint()
        && !crate::clock::is_stepping()
}

/// Call before a frame is planned. wgpu's last frame has had its time, and is now shown.
pub fn begin_frame() {
    if ROUTE.get() == Some(Route::Fallback) {
        with_backend(|backend| backend.collect());
    }
}

/// Call after a frame was submitted. One that Godot does not draw would never leave its RenderingDevice.
pub fn end_frame(drawn: bool) {
    let waits = if renders_with_device() { !drawn } else { ROUTE.get().is_some() && !shows_late() };
    if waits {
        with_backend(|backend| backend.collect());
    }
}

/// Prepares for this frame to read a user's texture.
pub fn keep(texture: &Gd<Texture2D>) {
    if route() == Route::Fallback {
        BACKEND
            .with_borrow_mut(|waiting| waiting.iter_mut().for_each(|waiting| waiting.backend.keep(texture)));
    }
}

/// An empty frame to plan into.
pub fn new_frame() -> Frame {
    SPARE_FRAMES.lock().pop().unwrap_or_default()
}

fn recycle(mut frame: Frame) {
    frame.clear();
    SPARE_FRAMES.lock().push(frame);
}

/// Runs a frame.
pub fn submit(frame: Frame) {
    hand_over(frame, |waiting, frame| {
        waiting.hold(frame);
        waiting.run();
    });
}

/// Runs passes that are no part of the game's frame, without hurrying one that waits.
pub fn submit_chore(frame: Frame) {
    hand_over(frame, Waiting::follow);
}

/// Has a frame wait for `run_waiting_here` or `run_waiting`. Reading a field or another frame also runs it.
pub fn submit_later(frame: Frame) {
    hand_over(frame, Waiting::hold);
}

fn hand_over(frame: Frame, take: fn(&mut Waiting, Frame)) {
    if frame.dispatch_count() == 0 {
        return recycle(frame);
    }
    if route() == Route::Nowhere {
        // Without a GPU there is never any ink.
        frame.probes().iter().for_each(|probe| probe.answer(&[]));
        return recycle(frame);
    }
    with_waiting(move |waiting| take(waiting, frame));
}

/// Whether passes can be recorded while Godot draws its viewports.
pub fn records_in_viewports() -> bool {
    route() == Route::Device
}

/// Runs the frame that waits, if one still does.
pub fn run_waiting() {
    with_waiting(Waiting::run);
}

/// Runs the frame that waits. Call it on the render thread.
pub fn run_waiting_here() {
    BACKEND.with_borrow_mut(|waiting| waiting.as_mut().map(Waiting::run));
}

/// Frees everything that is left on the GPU.
pub fn shut_down() {
    match ROUTE.replace(Some(Route::Nowhere)) {
        Some(Route::Device) => {
            on_render_thread(|| drop(BACKEND.take()));
            RenderingServer::singleton().force_sync();
        }
        _ => drop(BACKEND.take()),
    }
    *SPARE_FRAMES.lock() = Vec::new();
}
