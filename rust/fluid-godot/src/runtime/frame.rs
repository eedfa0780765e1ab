//! The order of a frame, and the signals of Godot's that drive it.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use fluid_gpu::Recording;
use godot::classes::{Engine, RenderingServer, Viewport};
use godot::prelude::*;

use super::viewport_order::ViewportOrder;
use super::{Compositor, RUNTIME, ReadViewport, profiler, systems};
use crate::base::engine::{is_headless, redraw, renders_with_device, skips_drawing};
use crate::base::relay::Relay;
use crate::gpu::{self, Timing};
use crate::runtime::clock;

/// What the systems hand over in one frame.
pub struct Frame {
    pub tree: Gd<SceneTree>,
    /// It runs after the `reads` are drawn, and before the viewports in `shown_in` are.
    pub recording: Recording,
    pub reads: Vec<ReadViewport>,
    pub shown_in: Vec<Gd<Viewport>>,
    /// It runs before any viewport is drawn, so what it writes can be seen in the `reads` too.
    pub early_recording: Recording,
    /// Whether a system that reads viewports still runs, and so may read one again soon.
    pub may_read: bool,
}

impl Frame {
    /// Whether its recording is held back for the viewports that it reads.
    pub fn is_held(&self) -> bool {
        is_drawn() && !self.reads.is_empty()
    }
}

/// What lasts from one frame to the next.
#[derive(Default)]
pub(super) struct Frames {
    /// Once a node has asked for frames.
    hooks: RefCell<Option<(Gd<SceneTree>, [Relay; 4])>>,
    /// `force_draw()` can draw a frame twice, and it must be simulated once.
    last_simulated: Cell<Option<u64>>,
    is_skipped: Cell<bool>,
    is_held: Cell<bool>,
    order: RefCell<ViewportOrder>,
    compositor: RefCell<Compositor>,
}

fn with_frames<R>(work: impl FnOnce(&Frames) -> R) -> R {
    RUNTIME.with(|runtime| work(&runtime.frames))
}

/// Makes frames run from now on. `node` is in the tree.
pub fn start(node: &Node) {
    let connect = || {
        let (tree, server) = (node.get_tree(), RenderingServer::singleton());
        let relays = [
            Relay::new(&tree, "physics_frame", || systems().for_each(|system| system.begin_tick())),
            Relay::new(&tree, "process_frame", ask_for_frame),
            Relay::new(&server, "frame_pre_draw", || run_frame(!is_headless())),
            Relay::new(&server, "frame_post_draw", finish_frame),
        ];
        (tree, relays)
    };
    with_frames(|frames| _ = frames.hooks.borrow_mut().get_or_insert_with(connect));
}

pub(super) fn stop() {
    with_frames(|frames| drop((frames.hooks.take(), frames.order.take(), frames.compositor.take())));
}

/// Whether Godot draws the frame that is being simulated.
pub fn is_drawn() -> bool {
    !with_frames(|frames| frames.is_skipped.get())
}

/// Whether the textures hold the frame before the one that is drawn. The editor and a bake wait for each instead.
pub fn shows_late() -> bool {
    gpu::shows_copies() && !Engine::singleton().is_editor_hint() && !clock::is_stepping()
}

/// The phases of a frame, after every script has run and before Godot draws.
fn run_frame(is_drawn: bool) {
    let Some(tree) = tree() else { return };
    let started = Instant::now();
    let number = Some(Engine::singleton().get_process_frames());
    if with_frames(|frames| frames.last_simulated.replace(number)) != number {
        let mut frame = begin(tree, is_drawn);
        systems().for_each(|system| system.simulate(&mut frame));
        clock::end_frame();
        let is_held = submit(frame);
        profiler::note_time(started.elapsed());
        // A handler must not free a texture that is still to be copied for wgpu.
        if !is_held || renders_with_device() {
            systems().for_each(|system| system.announce());
        }
    }
    if is_drawn {
        draw();
    }
}

fn tree() -> Option<Gd<SceneTree>> {
    with_frames(|frames| {
        frames.hooks.borrow().as_ref().filter(|it| it.0.is_instance_valid()).map(|it| it.0.clone())
    })
}

fn begin(tree: Gd<SceneTree>, is_drawn: bool) -> Frame {
    with_frames(|frames| frames.is_skipped.set(!is_drawn));
    // wgpu's last frame has had its time, and is now shown.
    if gpu::shows_copies() {
        gpu::wait();
    }
    let (recording, early_recording) = (gpu::new_recording(), gpu::new_recording());
    Frame { tree, recording, reads: Vec::new(), shown_in: Vec::new(), early_recording, may_read: false }
}

/// Hands the frame's work to the GPU. Returns whether it is held back.
fn submit(frame: Frame) -> bool {
    let (is_held, dispatches) =
        (frame.is_held(), frame.recording.dispatch_count() + frame.early_recording.dispatch_count());
    profiler::note_dispatches(dispatches);
    with_frames(|frames| {
        frames.is_held.set(frames.is_held.get() || is_held);
        let mut order = frames.order.borrow_mut();
        if is_held {
            order.arrange(&frame.reads, &frame.shown_in, &mut frames.compositor.borrow_mut());
        } else {
            order.rest(frame.may_read);
        }
    });
    gpu::submit(frame.recording, if is_held { Timing::Held } else { Timing::InOrder });
    gpu::submit(frame.early_recording, Timing::AtOnce);
    if !is_held {
        release(dispatches > 0);
    }
    is_held
}

/// Call when the frame's recording has run.
fn release(has_worked: bool) {
    systems().for_each(|system| system.release());
    // A frame that Godot does not draw would never leave its RenderingDevice.
    let waits = if renders_with_device() { !is_drawn() } else { gpu::shows_copies() && !shows_late() };
    if has_worked && waits {
        gpu::wait();
    }
}

fn draw() {
    let started = Instant::now();
    with_frames(|frames| {
        let mut compositor = frames.compositor.borrow_mut();
        systems().for_each(|system| system.draw(&mut compositor));
        compositor.publish();
    });
    profiler::add_time(started.elapsed());
}

/// After Godot has drawn. Work that no viewport has run, as under Compatibility, runs now and shows a frame later.
fn finish_frame() {
    if with_frames(|frames| frames.is_held.take()) {
        gpu::run_held();
        release(true);
        systems().for_each(|system| system.announce());
    }
    profiler::end_frame();
    gpu::end_frame();
}

/// Makes sure that the systems get this frame, as the game does. Their input would otherwise pile up, and land at once.
fn ask_for_frame() {
    let (engine, is_busy) = (Engine::singleton(), systems().any(|system| system.is_busy()));
    let last_drawn = with_frames(|frames| frames.last_simulated.get()).filter(|_| is_drawn());
    let has_missed = || last_drawn.is_none_or(|last| last + 1 < engine.get_process_frames());
    // The editor's preview asks for its own frames, and a bake needs them drawn.
    let plays = (is_busy || systems().any(|system| system.is_watchful()))
        && !engine.is_editor_hint()
        && !clock::is_stepping();
    if is_headless() || (plays && has_missed() && skips_drawing()) {
        // Timers fire after every node's `_process`.
        if let Some(mut timer) = tree().and_then(|mut tree| tree.create_timer(0.0)) {
            timer.connect("timeout", &Callable::from_fn("fluid_fx_frame", |_| run_undrawn_frame()));
        }
    } else if is_busy {
        redraw();
    }
}

fn run_undrawn_frame() {
    run_frame(false);
    finish_frame();
}
