//! Runs all effects once a frame, together, after every script has moved things.

mod group;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::time::Instant;

use godot::classes::{DisplayServer, Engine, RenderingServer};
use godot::prelude::*;

use self::group::{Group, Scratch};
pub use self::group::{Member, Membership};
use crate::{drawn, gpu, profiler};

struct Scheduler {
    tree: Gd<SceneTree>,
    connections: Vec<(Signal, Callable)>,
    /// By the parent that the members share.
    groups: HashMap<InstanceId, Weak<Group>>,
    /// The groups that have something to do. A sleeping effect is not visited at all.
    stirred: Vec<Rc<Group>>,
    /// `force_draw()` can draw a frame twice, and it must run once.
    last_frame: Option<u64>,
    scratch: Scratch,
}

thread_local! {
    static SCHEDULER: RefCell<Option<Scheduler>> = const { RefCell::new(None) };
}

fn with_scheduler<R>(work: impl FnOnce(&mut Scheduler) -> R) -> Option<R> {
    SCHEDULER.with_borrow_mut(|scheduler| scheduler.as_mut().map(work))
}

impl Scheduler {
    fn new(tree: Gd<SceneTree>) -> Self {
        let connect = |signal: Signal, handler: fn()| {
            let callable = Callable::from_fn("fluid_fx_frame", move |_| handler());
            signal.connect(&callable);
            (signal, callable)
        };
        let frame = if DisplayServer::singleton().get_name() == "headless" {
            connect(Signal::from_object_signal(&tree, "process_frame"), run_after_process)
        } else {
            connect(Signal::from_object_signal(&RenderingServer::singleton(), "frame_pre_draw"), run_frame)
        };
        let connections =
            vec![frame, connect(Signal::from_object_signal(&tree, "physics_frame"), drawn::begin_tick)];
        Self {
            tree,
            connections,
            groups: HashMap::new(),
            stirred: Vec::new(),
            last_frame: None,
            scratch: Scratch::default(),
        }
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        for (signal, callable) in &self.connections {
            if signal.object().is_some() && signal.is_connected(callable) {
                signal.disconnect(callable);
            }
        }
    }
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

/// Without a display nothing is drawn. Timers fire after every node's `_process`.
fn run_after_process() {
    if let Some(mut timer) = with_scheduler(|scheduler| scheduler.tree.create_timer(0.0)).flatten() {
        timer.connect("timeout", &Callable::from_fn("fluid_fx_frame", |_| run_frame()));
    }
}

fn run_frame() {
    let started = Instant::now();
    let Some((mut groups, mut scratch)) = with_scheduler(begin_frame).flatten() else { return };
    let mut frame = gpu::new_frame();
    // Scripts may stir a group meanwhile, so the scheduler is not borrowed here.
    groups.retain(|group| group.run(&mut frame, &mut scratch));
    let dispatches = frame.dispatch_count();
    gpu::submit(frame);
    scratch.retired.clear();
    profiler::note_frame(dispatches, started.elapsed());

    let events = std::mem::take(&mut scratch.events);
    with_scheduler(|scheduler| {
        groups.append(&mut scheduler.stirred);
        (scheduler.stirred, scheduler.scratch) = (groups, scratch);
    });
    // Handlers may do anything, so they come last.
    events.into_iter().for_each(|(controller, event)| event.announce(controller));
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
}
