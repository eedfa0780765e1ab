//! Holds the systems, and runs them once a frame. It knows none of their nodes.

pub mod clock;
mod compositor;
mod frame;
pub mod pace;
pub mod preview;
mod profiler;
mod roll;
pub mod rounds;
pub mod state;
mod view;
mod viewport_order;

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;

pub use self::compositor::Compositor;
pub use self::frame::{Frame, is_drawn, shows_late, start};
pub use self::roll::{Listed, Roll};
pub use self::view::View;
pub use self::viewport_order::{MIN_VIEWPORT_SIZE, ReadViewport, draw_once_before};
use crate::gpu::Kernels;

/// A family of nodes, and what they share. Its methods are the phases of a frame, which `frame.rs` puts in order.
///
/// They take `&self`, as a script may run in the middle of any of them, and call any node.
pub trait System: Any {
    /// The classes of the nodes that need its kernels, and those kernels, the most needed first.
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static Kernels>) {
        (&[], Vec::new())
    }

    /// Has Godot draw with its materials once, as Godot compiles those only then.
    fn warm_up_materials(&self) {}

    /// Whether it needs the next frame, even if nothing else in the game changes.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether it has to look at its nodes in a frame that Godot does not draw, although it is not busy.
    fn is_watchful(&self) -> bool {
        false
    }

    /// A physics tick begins, and no node has moved in it yet.
    fn begin_tick(&self) {}

    /// Reads its nodes, which every script has moved by now, and records their step.
    fn simulate(&self, _frame: &mut Frame) {}

    /// The frame's recording has run, so what it read can be let go.
    fn release(&self) {}

    /// Emits the frame's signals. Any handler may free any node.
    fn announce(&self) {}

    /// Says what it draws into each viewport.
    fn draw(&self, _compositor: &mut Compositor) {}

    /// Drops all that it holds, as the engine is about to go.
    fn shut_down(&self);
}

#[derive(Default)]
struct Runtime {
    /// In the order in which they take part in each phase.
    systems: RefCell<Vec<(TypeId, Rc<dyn System>)>>,
    frames: frame::Frames,
    /// `None` for 1.
    quality: Cell<Option<f32>>,
    /// The nodes under which time is stepped, each with the seconds that the next frame is to simulate.
    stepped: RefCell<Vec<(InstanceId, f64)>>,
    /// The root of the scene that the editor previews, and the preview's state.
    previewed: Cell<Option<(InstanceId, preview::PreviewState)>>,
}

thread_local! {
    static RUNTIME: Runtime = Runtime::default();
}

/// Adds a system. It takes part in each phase after those that were added before it.
pub fn register<T: System + Default>() {
    system::<T>();
}

/// The system of this type. Nodes can be made and freed on other threads, and find an empty one there.
pub fn system<T: System + Default>() -> Rc<T> {
    let system: Rc<dyn Any> = RUNTIME.with(|runtime| {
        let known =
            runtime.systems.borrow().iter().find(|(id, _)| *id == TypeId::of::<T>()).map(|it| it.1.clone());
        known.unwrap_or_else(|| {
            let new = Rc::new(T::default());
            runtime.systems.borrow_mut().push((TypeId::of::<T>(), new.clone()));
            new
        })
    });
    system.downcast().expect("it is filed under its type")
}

fn systems() -> impl Iterator<Item = Rc<dyn System>> {
    (0..).map_while(|index| {
        RUNTIME.with(|runtime| runtime.systems.borrow().get(index).map(|it: &(_, Rc<_>)| it.1.clone()))
    })
}

/// Warms up the system that has a class, or else every system. Returns whether there is one.
pub fn warm_up(class: Option<&str>) -> bool {
    let chosen: Vec<_> =
        systems().filter(|it| class.is_none_or(|class| it.kernels().0.contains(&class))).collect();
    for system in &chosen {
        system.kernels().1.into_iter().for_each(Kernels::warm_up);
        system.warm_up_materials();
    }
    !chosen.is_empty()
}

/// Starts to compile the kernels without which a node of `class` shows nothing.
pub fn warm_up_first_kernels(class: &str) {
    let own = systems().map(|system| system.kernels()).filter(|(classes, _)| classes.contains(&class));
    own.filter_map(|(_, kernels)| kernels.first().copied()).for_each(Kernels::warm_up);
}

/// Whether any system still waits for kernels that are being compiled.
pub fn is_warming_up() -> bool {
    systems()
        .flat_map(|system| system.kernels().1)
        .any(|kernels| kernels.are_warming_up() && !kernels.are_ready())
}

/// The share of its resolution that every system runs at.
pub fn quality() -> f32 {
    RUNTIME.with(|runtime| runtime.quality.get().unwrap_or(1.0))
}

pub fn set_quality(quality: f32) {
    RUNTIME.with(|runtime| runtime.quality.set(Some(quality)));
}

pub fn shut_down() {
    frame::stop();
    systems().collect::<Vec<_>>().iter().rev().for_each(|system| system.shut_down());
}
