//! Runs all effects once a frame, together, after every script has moved things.

mod group;
pub mod order;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::sync::LazyLock;
use std::time::Instant;

use godot::classes::{DisplayServer, Engine, Os, RenderingServer};
use godot::prelude::*;

use self::group::{Group, Scratch};
pub use self::group::{Member, Membership};
use self::order::{Order, Source};
use crate::capture::GroupNoiseCaptureViewport;
use crate::{drawn, gpu, held, particles, profiler, sensor, world};

struct Scheduler {
    tree: Gd<SceneTree>,
    connections: Vec<(Signal, Gd<FluidFrameListener>)>,
    /// By the parent that the members share.
    groups: HashMap<InstanceId, Weak<Group>>,
    /// The groups that have something to do. A sleeping effect is not visited at all.
    stirred: Vec<Rc<Group>>,
    /// `force_draw()` can draw a frame twice, and it must run once.
    last_frame: Option<u64>,
    scratch: Scratch,
    order: Order,
    /// Whether the last frame's passes were left to wait for viewports.
    waiting: bool,
}

/// Hears a signal through a method, as gdext warns of every closure that was connected in the editor.
#[derive(GodotClass)]
#[class(no_init, internal, tool)]
struct FluidFrameListener {
    handler: fn(),
}

#[godot_api]
impl FluidFrameListener {
    #[func]
    fn _hear(&self) {
        (self.handler)();
    }
}

thread_local! {
    static SCHEDULER: RefCell<Option<Scheduler>> = const { RefCell::new(None) };
    static DRAWN: Cell<bool> = const { Cell::new(true) };
}

/// Whether Godot runs without a display, and so draws nothing.
pub fn is_headless() -> bool {
    static HEADLESS: LazyLock<bool> = LazyLock::new(|| DisplayServer::singleton().get_name() == "headless");
    *HEADLESS
}

/// Whether Godot draws the frame that is being planned.
pub fn is_drawn() -> bool {
    DRAWN.get()
}

fn with_scheduler<R>(work: impl FnOnce(&mut Scheduler) -> R) -> Option<R> {
    SCHEDULER.with_borrow_mut(|scheduler| scheduler.as_mut().map(work))
}

impl Scheduler {
    fn new(tree: Gd<SceneTree>) -> Self {
        let connect = |signal: Signal, handler: fn()| {
            let listener = Gd::from_object(FluidFrameListener { handler });
            signal.connect(&listener.callable("_hear"));
            (signal, listener)
        };
        let connections = vec![
            connect(Signal::from_object_signal(&RenderingServer::singleton(), "frame_pre_draw"), || {
                run_frame(!is_headless())
            }),
            connect(
                Signal::from_object_signal(&RenderingServer::singleton(), "frame_post_draw"),
                finish_frame,
            ),
            connect(Signal::from_object_signal(&tree, "physics_frame"), drawn::begin_tick),
            connect(Signal::from_object_signal(&tree, "process_frame"), ask_for_frame),
        ];
        Self {
            tree,
            connections,
            groups: HashMap::new(),
            stirred: Vec::new(),
            last_frame: None,
            scratch: Scratch::default(),
            order: Order::default(),
            waiting: false,
        }
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        for (signal, listener) in &self.connections {
            let callable = &listener.callable("_hear");
            if signal.object().is_some() && signal.is_connected(callable) {
                signal.disconnect(callable);
            }
        }
    }
}

/// Makes frames run from now on. `node` is in the tree.
pub fn start(node: &Node) {
    SCHEDULER.with_borrow_mut(|scheduler| {
        scheduler.get_or_insert_with(|| Scheduler::new(node.get_tree()));
    });
}

/// The group of the children of `parent`, which is in the tree.
fn group_under(parent: &Gd<Node>) -> Rc<Group> {
    SCHEDULER.with_borrow_mut(|scheduler| {
        let scheduler = scheduler.get_or_insert_with(|| Scheduler::new(parent.get_tree()));
        let slot = scheduler.groups.entry(parent.instance_id()).or_default();
        slot.upgrade().unwrap_or_else(|| {
            let group = Rc::new(Group::new(parent.instance_id()));
            *slot = Rc::downgrade(&group);
            group
        })
    })
}

/// Whether Godot leaves this frame out, as while every window is minimised. Asking the display is slow.
fn skips_drawing() -> bool {
    let display = DisplayServer::singleton();
    let can_draw = |window: &i32| display.window_can_draw_ex().window_id(*window).done();
    !RenderingServer::singleton().is_render_loop_enabled()
        || !(display.window_can_draw()
            || display.has_additional_outputs()
            || display.get_window_list().as_slice().iter().any(can_draw))
}

/// Makes sure that effects get this frame, as the game does. Their input would otherwise pile up, and land at once.
fn ask_for_frame() {
    let busy = with_scheduler(|scheduler| !scheduler.stirred.is_empty()) == Some(true);
    // The editor's preview asks for its own frames, and a bake needs them drawn.
    let plays = (busy || particles::is_busy()) && !Engine::singleton().is_editor_hint();
    let last_drawn = with_scheduler(|scheduler| scheduler.last_frame).flatten().filter(|_| is_drawn());
    let missed = || last_drawn.is_none_or(|last| last + 1 < Engine::singleton().get_process_frames());
    if is_headless() || (plays && missed() && !crate::clock::is_stepping() && skips_drawing()) {
        // Timers fire after every node's `_process`.
        if let Some(mut timer) = with_scheduler(|scheduler| scheduler.tree.create_timer(0.0)).flatten() {
            timer.connect("timeout", &Callable::from_fn("fluid_fx_frame", |_| run_frame(false)));
        }
    } else if plays || particles::is_busy() {
        redraw();
    }
}

/// Has the next frame drawn. In low-processor mode, as in the editor, Godot draws only after a change, and forgets
/// those made in `frame_pre_draw`.
pub fn redraw() {
    if Os::singleton().is_in_low_processor_usage_mode() {
        let mut server = RenderingServer::singleton();
        let canvas = server.canvas_create();
        server.canvas_set_modulate(canvas, Color::WHITE);
        server.free_rid(canvas);
    }
}

fn run_frame(drawn: bool) {
    let started = Instant::now();
    let Some((mut groups, mut scratch)) = with_scheduler(begin_frame).flatten() else { return };
    DRAWN.set(drawn);
    gpu::begin_frame();
    let mut frame = gpu::new_frame();
    // Scripts may stir a group meanwhile, so the scheduler is not borrowed here.
    groups.retain(|group| group.run(&mut frame, &mut scratch));
    world::end_frame();
    let dispatches = frame.dispatch_count();
    let sources = order::take_sources();
    run_captures(&mut scratch.captures, &sources);
    crate::clock::end_frame();
    let waits = arrange_viewports(&sources, &groups);
    if waits {
        gpu::submit_later(frame);
    } else {
        gpu::submit(frame);
        held::forget_owners();
    }
    scratch.retired.drain(..).for_each(crate::pool::Lease::outgrow);
    let dispatches = dispatches + particles::run_frame();
    if !waits && dispatches > 0 {
        gpu::end_frame(drawn);
    }
    profiler::note_frame(dispatches, started.elapsed());

    with_scheduler(|scheduler| {
        groups.append(&mut scheduler.stirred);
        (scheduler.stirred, scheduler.scratch) = (groups, scratch);
    });
    // Handlers may do anything, so they come last. They must not free a texture that is still to be read back.
    if !waits || gpu::records_in_viewports() {
        announce_events();
    }
}

/// Runs one frame of the children of `parent` now, outside the game's frames and without their signals.
pub fn run_aside(parent: &Gd<Node>) {
    let mut frame = gpu::new_frame();
    group_under(parent).run(&mut frame, &mut Scratch::default());
    gpu::submit_chore(frame);
}

fn announce_events() {
    sensor::announce();
    particles::announce();
    let events = with_scheduler(|scheduler| std::mem::take(&mut scheduler.scratch.events));
    if Engine::singleton().is_editor_hint() {
        // A scene's connections are live in the editor too, and may lead to `queue_free`.
        return;
    }
    events.into_iter().flatten().for_each(|(controller, event)| event.announce(controller));
}

/// Runs the captures whose groups ran, and those that anything reads.
fn run_captures(captures: &mut Vec<(Gd<GroupNoiseCaptureViewport>, bool)>, sources: &[Source]) {
    for source in sources {
        if let Source::Node(viewport) = source
            && let Some(read) = GroupNoiseCaptureViewport::of_layer(viewport)
        {
            captures.retain(|(capture, _)| *capture != read);
            captures.push((read, true));
        }
    }
    // One capture may run a script that frees or removes the next.
    let present =
        captures.drain(..).filter(|(capture, _)| capture.is_instance_valid() && capture.is_inside_tree());
    present.for_each(|(mut capture, needed)| capture.bind_mut().run_frame(needed));
}

/// Returns whether the frame's passes have to wait for `sources`.
fn arrange_viewports(sources: &[Source], busy: &[Rc<Group>]) -> bool {
    let waits = is_drawn() && !sources.is_empty();
    with_scheduler(|scheduler| {
        scheduler.waiting |= waits;
        if waits {
            let inked: Vec<_> = busy.iter().filter_map(|group| group.viewport()).collect();
            scheduler.order.arrange(sources, &inked);
        } else {
            scheduler.order.rest(!busy.is_empty());
        }
    });
    waits
}

/// Runs the passes that no helper viewport has run, as under Compatibility. Their ink shows a frame later.
fn finish_frame() {
    if with_scheduler(|scheduler| std::mem::take(&mut scheduler.waiting)) == Some(true) {
        gpu::run_waiting();
        held::forget_owners();
        gpu::end_frame(true);
        announce_events();
    }
}

fn begin_frame(scheduler: &mut Scheduler) -> Option<(Vec<Rc<Group>>, Scratch)> {
    let number = Engine::singleton().get_process_frames();
    if !scheduler.tree.is_instance_valid() || scheduler.last_frame.replace(number) == Some(number) {
        return None;
    }
    drawn::begin_frame(&scheduler.tree);
    Some((std::mem::take(&mut scheduler.stirred), std::mem::take(&mut scheduler.scratch)))
}

pub fn shut_down() {
    drop(SCHEDULER.take());
    order::take_sources();
}
