//! Where canvas items are drawn, which under physics interpolation is not where their nodes are.
//!
//! Godot blends each 2D item between its last two ticks inside the renderer and does not tell the
//! result. This repeats the blend, for the items that anything has asked about. Nor does it tell where it
//! draws a layer that follows the viewport at another scale.

use fluid_gpu::HashMap;
use glam::{Affine2, Vec2};
use godot::classes::notify::NodeNotification;
use godot::classes::{CanvasItem, Engine, Parallax2D, ParallaxLayer};
use godot::prelude::*;

use crate::base::convert::{affine, vec2};
use crate::base::internal_child;

struct History {
    item: Gd<CanvasItem>,
    /// Its local transform when the latest tick began.
    before: Transform2D,
    resets: u32,
    /// Whether its [`FluidResetListener`] is in place.
    heard: bool,
}

#[derive(Default)]
pub(super) struct Tracker {
    histories: HashMap<InstanceId, History>,
    /// The items that still lack a listener. Adding a child runs scripts, and calls back into our own nodes,
    /// so it waits until no frame is being gathered.
    unheard: Vec<Gd<CanvasItem>>,
    /// How far this frame is between two ticks; `None` without interpolation.
    fraction: Option<f32>,
    ticks: u64,
}

fn with_tracker<R>(work: impl FnOnce(&mut Tracker) -> R) -> R {
    work(&mut super::scene().tracker.borrow_mut())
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
        if what == NodeNotification::PARENTED {
            internal_child::discard_if_copied(&mut self.base_mut());
        } else if matches!(what, NodeNotification::RESET_PHYSICS_INTERPOLATION | NodeNotification::ENTER_TREE)
            && let Some(parent) = self.base().get_parent()
        {
            with_tracker(|tracker| {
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

/// The physics tick in which a node was first seen after standing idle.
///
/// Until the next, Godot may draw it on its way from where it stood, and it must not act along that way.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    tick: Option<u64>,
    jumped: bool,
}

impl Arrival {
    /// Whether that tick still lasts. Without physics interpolation it never does.
    pub fn is_recent(&mut self) -> bool {
        with_tracker(|it| it.fraction.is_some() && *self.tick.get_or_insert(it.ticks) == it.ticks)
    }

    /// Whether the node jumped to its place in that tick. `is_far` says if it is far from where it is drawn.
    pub fn has_jumped(&mut self, is_far: impl FnOnce() -> bool) -> bool {
        self.jumped = self.is_recent() && (self.jumped || is_far());
        self.jumped
    }
}

/// Call before the nodes move in each physics tick.
pub(super) fn begin_tick() {
    add_listeners();
    with_tracker(|tracker| {
        tracker.ticks += 1;
        tracker.histories.retain(|_, history| history.item.is_instance_valid());
        tracker.histories.values_mut().for_each(|history| history.before = history.item.get_transform());
    });
}

fn add_listeners() {
    for mut item in with_tracker(|tracker| std::mem::take(&mut tracker.unheard)) {
        if item.is_instance_valid() {
            internal_child::add(&mut item, &FluidResetListener::new_alloc());
        }
    }
}

/// Call before asking for placements in each frame.
pub(super) fn begin_frame(tree: &SceneTree) {
    let interpolated = tree.is_physics_interpolation_enabled();
    let fraction = interpolated.then(|| Engine::singleton().get_physics_interpolation_fraction() as f32);
    with_tracker(|tracker| tracker.fraction = fraction);
}

/// Whether items are drawn between two physics ticks.
pub fn is_interpolating() -> bool {
    with_tracker(|tracker| tracker.fraction.is_some())
}

/// Where `item`, which is in the tree, is drawn in this frame.
pub fn placement(item: &Gd<CanvasItem>) -> Placement {
    if !is_interpolating() {
        return Placement { transform: affine(item.get_global_transform()), resets: 0 };
    }
    let above = carrier(item).map_or(Affine2::IDENTITY, |parent| placement(&parent).transform);
    let (local, resets) = local_placement(item);
    Placement { transform: above * affine(local), resets }
}

/// Where `item` is drawn in the space of `ancestor`, if that carries it. How far away or how fast the ancestor is
/// leaves no rounding error in this, as it does in the quotient of two placements.
pub fn placement_under(item: &Gd<CanvasItem>, ancestor: InstanceId) -> Option<Placement> {
    let parent = carrier(item)?;
    let above = if parent.instance_id() == ancestor {
        Affine2::IDENTITY
    } else {
        placement_under(&parent, ancestor)?.transform
    };
    let (local, resets) = local_placement(item);
    Some(Placement { transform: above * affine(local), resets })
}

/// The parent whose transform `item` inherits.
pub fn carrier(item: &CanvasItem) -> Option<Gd<CanvasItem>> {
    item.get_parent()?.try_cast().ok().filter(|_| !item.is_set_as_top_level())
}

/// The unbroken line of canvas items above `item`, from its parent up.
pub fn ancestors(item: &CanvasItem) -> impl Iterator<Item = Gd<CanvasItem>> + use<> {
    let parent = |item: &CanvasItem| item.get_parent()?.try_cast::<CanvasItem>().ok();
    std::iter::successors(parent(item), move |item| parent(item))
}

/// The nearest ancestor that Godot moves for the camera. What it carries is a world of its own, like a canvas layer.
pub fn parallax_above(item: &CanvasItem) -> Option<Gd<CanvasItem>> {
    ancestors(item).find(|it| {
        it.clone().try_cast::<Parallax2D>().is_ok() || it.clone().try_cast::<ParallaxLayer>().is_ok()
    })
}

/// The parallax node that carries `item`, and where `item` is drawn in that node's space.
pub fn parallax_placement(item: &Gd<CanvasItem>) -> Option<(Gd<CanvasItem>, Placement)> {
    let parallax = parallax_above(item)?;
    placement_under(item, parallax.instance_id()).map(|placed| (parallax, placed))
}

/// The way from the canvas of `item` to its viewport.
///
/// A layer's `follow_viewport_scale` is drawn about the middle of the view, where `get_canvas_transform()` applies
/// it about the world's origin. The editor draws without it.
pub fn canvas_transform(item: &CanvasItem) -> Affine2 {
    let scaled = item
        .get_canvas_layer_node()
        .filter(|layer| layer.is_following_viewport() && layer.get_follow_viewport_scale() != 1.0);
    let Some((layer, viewport)) = scaled.and_then(|layer| Some((layer, item.get_viewport()?))) else {
        return affine(item.get_canvas_transform());
    };
    let unscaled = affine(viewport.get_canvas_transform() * layer.get_transform());
    if Engine::singleton().is_editor_hint() {
        return unscaled;
    }
    let middle = inverse(affine(viewport.get_global_canvas_transform()))
        .transform_point2(vec2(viewport.get_visible_rect().center()));
    let scale = layer.get_follow_viewport_scale();
    Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, (1.0 - scale) * middle) * unscaled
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
    inverse(canvas_transform(viewer)) * canvas_transform(item)
}

/// Where `item` is drawn in its parent's space in this frame.
pub fn local_transform(item: &Gd<CanvasItem>) -> Transform2D {
    local_placement(item).0
}

/// The way back through `transform`. It is not finite for a node that is scaled to nothing.
pub fn inverse(transform: Affine2) -> Affine2 {
    if transform.matrix2.determinant() == 0.0 { Affine2::NAN } else { transform.inverse() }
}

fn local_placement(item: &Gd<CanvasItem>) -> (Transform2D, u32) {
    let now = item.get_transform();
    let Some(fraction) = with_tracker(|tracker| tracker.fraction) else { return (now, 0) };
    let id = item.instance_id();
    let known =
        with_tracker(|tracker| tracker.histories.get(&id).map(|history| (history.before, history.resets)));
    let Some((before, resets)) = known else {
        with_tracker(|tracker| {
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
