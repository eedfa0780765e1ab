//! Repeats parts of the scene on a canvas of its own, without touching them.
//!
//! A canvas item has one parent and a hidden one is never drawn, so each captured node gets a proxy. Its
//! ancestors get proxies that draw nothing, and so hand down what they hand down on screen.

mod copy;
mod draw_command;
mod proxy;

use std::collections::HashMap;

use glam::{Affine2, Vec2};
use godot::classes::{CanvasItem, CanvasLayer, Viewport};
use godot::prelude::*;

pub use self::copy::CopiesHome;
use self::proxy::{Inherited, Proxy, Role};

/// Which of the nodes in a subtree are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Drawn {
    Visible,
    Hidden,
    All,
}

/// What to repeat.
pub struct Request<'a> {
    /// The tops of the subtrees, in the order of the tree.
    pub roots: &'a [Gd<Node>],
    pub drawn: Drawn,
    /// Whether the roots' ancestors clip them.
    pub clipped: bool,
    /// The way from an item's canvas to the mirror's.
    pub to_mirror: &'a dyn Fn(&Gd<CanvasItem>) -> Affine2,
}

pub struct Mirror {
    canvas: Rid,
    proxies: HashMap<InstanceId, Proxy>,
    /// Counts the updates. A proxy that one does not reach is dropped.
    round: u64,
    /// The proxies that this update has reached, which gives their drawing order.
    reached: i32,
}

impl Mirror {
    pub fn new(canvas: Rid) -> Self {
        Self { canvas, proxies: HashMap::new(), round: 0, reached: 0 }
    }

    pub fn clear(&mut self) {
        self.proxies.clear();
    }

    /// Brings the proxies to how the nodes are drawn in this frame.
    pub fn update(&mut self, request: &Request) {
        (self.round, self.reached) = (self.round + 1, 0);
        for root in request.roots {
            // A root inside another root has been reached already.
            if self.reached(root.instance_id()).is_none() {
                self.visit(root, None, request);
            }
        }
        self.proxies.retain(|_, proxy| proxy.round == self.round);
    }

    /// The corners of the box around all that is drawn, after `transform` of the mirror's canvas.
    pub fn bounds(&self, transform: Affine2) -> Option<(Vec2, Vec2)> {
        let boxes = self.proxies.values().filter_map(|proxy| proxy.bounds(transform));
        boxes
            .map(|area| (area.origin, area.origin + area.size))
            .filter(|(low, high)| low.is_finite() && high.is_finite())
            .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
    }

    fn reached(&self, id: InstanceId) -> Option<Inherited> {
        self.proxies.get(&id).filter(|proxy| proxy.round == self.round).map(Proxy::inherited)
    }

    /// `above` is what the node's parent hands down, if that has a proxy.
    fn visit(&mut self, node: &Gd<Node>, above: Option<Inherited>, request: &Request) {
        let mut handed = None;
        if let Ok(item) = node.clone().try_cast::<CanvasItem>() {
            match (request.drawn, item.is_visible_in_tree()) {
                (Drawn::Visible, false) => return,
                (Drawn::Hidden, true) => {}
                _ if is_bare_fluid_node(node) => return,
                _ => handed = Some(self.place(&item, Role::Drawn, above, request)),
            }
        }
        for child in (0..node.get_child_count()).filter_map(|index| node.get_child(index)) {
            // A viewport's nodes are in another picture. A layer's are only part of a whole viewport's.
            let elsewhere = child.clone().try_cast::<Viewport>().is_ok()
                || (request.drawn != Drawn::Hidden && child.clone().try_cast::<CanvasLayer>().is_ok());
            if !elsewhere {
                self.visit(&child, handed, request);
            }
        }
    }

    fn place(
        &mut self,
        item: &Gd<CanvasItem>,
        role: Role,
        above: Option<Inherited>,
        request: &Request,
    ) -> Inherited {
        let above =
            if item.is_set_as_top_level() { None } else { above.or_else(|| self.parent(item, request)) };
        let above =
            above.unwrap_or_else(|| Inherited::from_canvas(self.canvas, item, (request.to_mirror)(item)));
        self.reached += 1;
        let proxy = self.proxies.entry(item.instance_id()).or_insert_with(|| Proxy::new(item.clone()));
        proxy.round = self.round;
        proxy.update(role, above, self.reached);
        proxy.inherited()
    }

    /// What the item's parent hands down, though it is not captured itself.
    fn parent(&mut self, item: &Gd<CanvasItem>, request: &Request) -> Option<Inherited> {
        let parent = item.get_parent()?.try_cast::<CanvasItem>().ok()?;
        let role = if request.clipped { Role::Clipping } else { Role::Carrying };
        self.reached(parent.instance_id()).or_else(|| Some(self.place(&parent, role, None, request)))
    }
}

/// Ink is never captured, so such a node adds nothing.
fn is_bare_fluid_node(node: &Gd<Node>) -> bool {
    use crate::systems::ink::brush::FluidBrushNode;
    use crate::systems::ink::controller::FluidSimulationController;
    node.get_child_count() == 0
        && (node.clone().try_cast::<FluidBrushNode>().is_ok()
            || node.clone().try_cast::<FluidSimulationController>().is_ok())
}
