//! Where canvas items are drawn, which under physics interpolation is not where their nodes are.
//!
//! Godot blends each 2D item between its last two ticks inside the renderer and does not tell the
//! result. This repeats the blend, for the items that anything has asked about.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::Affine2;
use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{CanvasItem, Engine};
use godot::prelude::*;

use crate::convert::affine;

struct History {
    item: Gd<CanvasItem>,
    /// Its local transform when the latest tick began.
    before: Transform2D,
    resets: u32,
    /// Whether its [`FluidResetListener`] is in place.
    heard: bool,
}

#[derive(Default)]
struct Tracker {
    histories: HashMap<InstanceId, History>,
    /// The items that still lack a listener. Adding a child runs scripts, and calls back into our own nodes,
    /// so it waits until no frame is being gathered.
    unheard: Vec<Gd<CanvasItem>>,
    /// How far this frame is between two ticks; `None` without interpolation.
    fraction: Option<f32>,
}

thread_local! {
    static TRACKER: RefCell<Tracker> = RefCell::default();
}

/// A hidden child that hears its parent's `reset_physics_interpolation()`.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct FluidResetListener {
    base: Base<Node>,
}

#[godot_api]
impl INode for FluidResetListener {
    fn on_notification(&mut self, what: NodeNotification) {
        if matches!(what, NodeNotification::RESET_PHYSICS_INTERPOLATION | NodeNotification::ENTER_TREE)
            && let Some(parent) = self.base().get_parent()
        {
            TRACKER.with_borrow_mut(|tracker| {
                if let Some(history) = tracker.histories.get_mut(&parent.instance_id())
                    && std::mem::replace(&mut history.heard, true)
                {
                    history.before = history.item.get_transform();
                    history.resets += 1;
                }
            });
        }
    }
}

/// Where an item is drawn.
#[derive(Clone, Copy)]
pub struct Placement {
    /// From its space to its canvas.
    pub transform: Affine2,
    /// Changes whenever its interpolation is reset, that is, when it teleports.
    pub resets: u32,
}

/// Call before the nodes move in each physics tick.
pub fn begin_tick() {
    add_listeners();
    TRACKER.with_borrow_mut(|tracker| {
        tracker.histories.retain(|_, history| history.item.is_instance_valid());
        tracker.histories.values_mut().for_each(|history| history.before = history.item.get_transform());
    });
}

fn add_listeners() {
    for mut item in TRACKER.with_borrow_mut(|tracker| std::mem::take(&mut tracker.unheard)) {
        if item.is_instance_valid() {
            item.add_child_ex(&FluidResetListener::new_alloc()).internal(InternalMode::BACK).done();
        }
    }
}

/// Call before asking for placements in each frame.
pub fn begin_frame(tree: &SceneTree) {
    let interpolated = tree.is_physics_interpolation_enabled();
    let fraction = interpolated.then(|| Engine::singleton().get_physics_interpolation_fraction() as f32);
    TRACKER.with_borrow_mut(|tracker| tracker.fraction = fraction);
}

pub fn shut_down() {
    TRACKER.take();
}

/// Where `item`, which is in the tree, is drawn in this frame.
pub fn placement(item: &Gd<CanvasItem>) -> Placement {
    let Some(fraction) = TRACKER.with_borrow(|tracker| tracker.fraction) else {
        return Placement { transform: affine(item.get_global_transform()), resets: 0 };
    };
    let parent =
        item.get_parent().and_then(|parent| parent.try_cast().ok()).filter(|_| !item.is_set_as_top_level());
    let above = parent.map_or(Affine2::IDENTITY, |parent| placement(&parent).transform);
    let (local, resets) = local_placement(item, fraction);
    Placement { transform: above * affine(local), resets }
}

/// Where `item` is drawn on the canvas of `viewer`, which may be another layer's.
pub fn placement_for(item: &Gd<CanvasItem>, viewer: &CanvasItem) -> Placement {
    let mut placed = placement(item);
    placed.transform = canvas_to(item, viewer) * placed.transform;
    placed
}

/// The way from the canvas of `item` to that of `viewer`.
pub fn canvas_to(item: &CanvasItem, viewer: &CanvasItem) -> Affine2 {
    if item.get_canvas() == viewer.get_canvas() {
        return Affine2::IDENTITY;
    }
    inverse(affine(viewer.get_canvas_transform())) * affine(item.get_canvas_transform())
}

/// Where `item` is drawn in its parent's space in this frame.
pub fn local_transform(item: &Gd<CanvasItem>) -> Transform2D {
    match TRACKER.with_borrow(|tracker| tracker.fraction) {
        Some(fraction) => local_placement(item, fraction).0,
        None => item.get_transform(),
    }
}

/// The way back through `transform`. It is not finite for a node that is scaled to nothing.
pub fn inverse(transform: Affine2) -> Affine2 {
    if transform.matrix2.determinant() == 0.0 { Affine2::NAN } else { transform.inverse() }
}

fn local_placement(item: &Gd<CanvasItem>, fraction: f32) -> (Transform2D, u32) {
    let now = item.get_transform();
    let id = item.instance_id();
    let known = TRACKER
        .with_borrow(|tracker| tracker.histories.get(&id).map(|history| (history.before, history.resets)));
    let Some((before, resets)) = known else {
        TRACKER.with_borrow_mut(|tracker| {
            tracker
                .histories
                .insert(id, History { item: item.clone(), before: now, resets: 0, heard: false });
            tracker.unheard.push(item.clone());
        });
        item.linked_callable("fluid_fx_listen", |_| add_listeners()).call_deferred(&[]);
        return (now, 0);
    };
    let blended = if before == now || !item.is_physics_interpolated() {
        now
    } else if before.determinant() * now.determinant() > 0.0 {
        before.interpolate_with(&now, fraction)
    } else {
        // A flip is not blended.
        Transform2D { origin: before.origin.lerp(now.origin, fraction), ..now }
    };
    (blended, resets)
}
