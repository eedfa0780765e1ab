//! Where a controller's area lies in a frame.

use fluid_sim::ink::{Area, Bearing, Layout, MAX_SIDE};
use glam::{Affine2, Vec2};
use godot::classes::{CanvasItem, Engine, ProjectSettings};
use godot::prelude::*;

use super::FluidSimulationController;
use super::slack::Slack;
use crate::base::convert::{affine, uvec2, vec2};
use crate::runtime::{self, preview};
use crate::scene::drawn::{self, Placement};
use crate::systems::ink::Tie;
use crate::systems::ink::pairs::Extent;

/// What a controller's ink stays on.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    /// The controller.
    Own,
    /// Its layer, with `world_space`.
    World,
    /// The screen, with `auto_fit_to_window` alone.
    Screen,
}

/// A controller's domain in one frame, with all that brushes and effects need to know of the controller.
///
/// A layer is what a camera moves as one: a canvas, all that a parallax node carries, or the screen.
#[derive(Clone, Copy)]
pub struct Domain {
    pub controller: InstanceId,
    pub canvas: Rid,
    /// The controller's `collision_layer`.
    pub collision_layer: i64,
    pub space: Space,
    pub area: Area,
    /// The area without the slack that a fitted one has while the view's size changes.
    pub frame: Area,
    pub layout: Layout,
    /// Whether its edges are joined.
    pub wraps: bool,
    /// Whether the area is fitted to the view.
    pub fitted: bool,
    /// The pixels in a shorter side of the area. A fitted one grows to hold a turned view, which does not count.
    pub unit: f32,
    /// From global pixels to the domain.
    pub from_global: Affine2,
    /// From the domain to the controller's drawn space.
    pub to_local: Affine2,
    /// The parallax node that carries the controller.
    pub parallax: Option<InstanceId>,
    /// From global pixels to the domain's layer, and on from there to the domain.
    pub(super) to_layer: Affine2,
    pub(super) from_layer: Affine2,
    /// The ancestor that the domain moves with, and the way from its space to the domain.
    pub(super) mount: Option<(InstanceId, Affine2)>,
    /// The seconds that this frame lasts for it.
    pub delta: f32,
    pub input_add_scale: f32,
    pub input_cap_scale: f32,
    pub outflow_add_scale: f32,
    pub outflow_cap_scale: f32,
    pub path_resolution: u32,
    pub path_density: u32,
}

/// A domain, and what it was worked out from besides the controller's properties.
#[derive(Clone, Copy)]
pub(super) struct KnownDomain {
    /// The global and the local transform, and the quality. `None` if there is more to it than those.
    inputs: Option<([Affine2; 2], f32)>,
    domain: Domain,
}

impl Domain {
    /// That of a liquid, whose pixels are the cells of its grid.
    pub fn of_grid(
        item: &Gd<CanvasItem>,
        (from_global, cells): (Affine2, glam::UVec2),
        collision_layer: i64,
    ) -> Self {
        let area = Area { origin: Vec2::ZERO, size: cells.as_vec2() };
        Self {
            controller: item.instance_id(),
            canvas: item.get_canvas(),
            collision_layer,
            space: Space::Own,
            area,
            frame: area,
            layout: Layout { ink: cells, flow: cells },
            wraps: false,
            fitted: false,
            unit: area.unit(),
            from_global,
            to_local: Affine2::IDENTITY,
            parallax: drawn::parallax_above(item).map(|it| it.instance_id()),
            to_layer: Affine2::IDENTITY,
            from_layer: from_global,
            mount: None,
            delta: 1.0,
            input_add_scale: 1.0,
            input_cap_scale: 1.0,
            outflow_add_scale: 1.0,
            outflow_cap_scale: 1.0,
            path_resolution: 32,
            path_density: 4,
        }
    }

    /// The same with global pixels for its domain, for what is worked out once for all controllers.
    pub fn in_global_pixels(&self) -> Self {
        Self { from_global: Affine2::IDENTITY, mount: None, path_resolution: 32, path_density: 4, ..*self }
    }

    /// Where a brush or an effect is drawn in the domain, unless it is paused or belongs to another controller.
    pub fn place_member(
        &self,
        tie: Tie,
        node: &Node2D,
        this: impl FnOnce() -> Gd<CanvasItem>,
    ) -> Option<Placement> {
        match tie {
            Tie::Child(host) if host != self.controller => None,
            _ if !node.can_process() => None,
            _ => Some(match self.mount.filter(|_| self.space == Space::Own && !drawn::is_interpolating()) {
                // These two are quicker, and free of rounding.
                Some((_, to_domain)) if tie == Tie::Sibling && !node.is_set_as_top_level() => {
                    Placement { transform: to_domain * affine(node.get_transform()), resets: 0 }
                }
                Some(_) if matches!(tie, Tie::Child(_)) && !node.is_set_as_top_level() => {
                    Placement { transform: affine(node.get_transform()), resets: 0 }
                }
                _ => self.place(&this(), node),
            }),
        }
    }

    /// Where its area lies.
    pub fn extent(&self) -> Extent {
        Extent {
            area: self.area,
            to_global: drawn::inverse(self.from_global),
            unit: self.unit,
            wraps: self.wraps,
        }
    }

    /// Where `item` is drawn in the domain. `viewer` is on the controller's canvas.
    pub fn place(&self, item: &Gd<CanvasItem>, viewer: &CanvasItem) -> Placement {
        let mounted =
            self.mount.and_then(|(id, to_domain)| Some((to_domain, drawn::placement_under(item, id)?)));
        let (to_domain, placed) =
            mounted.unwrap_or_else(|| (self.from_global, drawn::placement_for(item, viewer)));
        Placement { transform: to_domain * placed.transform, ..placed }
    }

    /// The same where its node is, which under physics interpolation is up to a tick ahead.
    pub fn place_undrawn(&self, item: &Gd<CanvasItem>, viewer: &CanvasItem) -> Affine2 {
        // An item that the domain's mount carries is ahead only by its own move.
        let mounted = self.mount.filter(|(id, _)| drawn::placement_under(item, *id).is_some());
        let to_domain =
            mounted.map_or(self.from_global * drawn::canvas_to(item, viewer), |(id, to_domain)| {
                to_domain
                    * drawn::inverse(affine(Gd::<CanvasItem>::from_instance_id(id).get_global_transform()))
            });
        to_domain * affine(item.get_global_transform())
    }

    /// The bearing of a point of the screen, unless the domain is the screen.
    pub fn screen_bearing(&self, place: Vec2, viewer: &CanvasItem) -> Option<Bearing> {
        (self.space != Space::Screen)
            .then(|| self.bearing(place, drawn::inverse(drawn::canvas_transform(viewer))))
    }

    /// The bearing of `item`, unless it is in the domain's layer.
    pub fn item_bearing(&self, item: &Gd<CanvasItem>, viewer: &CanvasItem) -> Option<Bearing> {
        let carried = drawn::parallax_placement(item);
        let parallax = carried.as_ref().map(|(parallax, _)| parallax.instance_id());
        let apart = self.space == Space::Screen
            || parallax != self.parallax
            || item.get_canvas() != viewer.get_canvas();
        apart.then(|| {
            let (placed, to_canvas) = match carried {
                Some((parallax, placed)) => (placed, drawn::placement(&parallax).transform),
                None => (drawn::placement(item), Affine2::IDENTITY),
            };
            self.bearing(placed.transform.translation, drawn::canvas_to(item, viewer) * to_canvas)
        })
    }

    fn bearing(&self, place: Vec2, to_global: Affine2) -> Bearing {
        Bearing { place, view: self.to_layer * to_global, to_domain: self.from_layer }
    }
}

/// The size of the game's window in the project's settings.
pub fn project_window_size() -> Vec2 {
    let side = |name| ProjectSettings::singleton().get_setting(name).try_to_relaxed().unwrap_or(1.0);
    Vec2::new(side("display/window/size/viewport_width"), side("display/window/size/viewport_height"))
}

impl FluidSimulationController {
    fn space(&self) -> Space {
        match (self.world_space, self.auto_fit_to_window) {
            (true, _) => Space::World,
            (false, true) => Space::Screen,
            (false, false) => Space::Own,
        }
    }

    /// The parallax node that carries it, that node's way to global pixels, and its own place in that node's space.
    pub(super) fn parallax(&self) -> Option<(InstanceId, Affine2, Affine2)> {
        let node = self.state.parallax.as_ref()?;
        let placed = drawn::placement_under(&self.to_gd().upcast(), node.instance_id())?;
        Some((node.instance_id(), drawn::placement(node).transform, placed.transform))
    }

    /// The size of what the viewport shows, if the area is fitted to it.
    pub(super) fn view_size(&self) -> Option<Vec2> {
        (self.auto_fit_to_window && self.base().is_inside_tree()).then(|| self.window_size().max(Vec2::ONE))
    }

    /// The editor's view stands for the game's window.
    fn window_size(&self) -> Vec2 {
        let scene =
            Engine::singleton().is_editor_hint().then(|| self.base().get_tree().get_edited_scene_root());
        if scene.flatten().is_none_or(|scene| scene.get_viewport() != self.base().get_viewport()) {
            return vec2(self.base().get_viewport_rect().size);
        }
        project_window_size()
    }

    /// The area around the node's origin when it is not fitted.
    pub(super) fn own_area(&self) -> Area {
        let chosen = vec2(self.sim_area_size);
        let size =
            Vec2::select(chosen.cmpgt(Vec2::ZERO), chosen.max(Vec2::ONE), uvec2(self.texture_size).as_vec2());
        Area { origin: if self.centered { -0.5 * size } else { Vec2::ZERO }, size }
    }

    /// The buffers that it needs now.
    pub fn layout(&self) -> Layout {
        self.layout_in(self.view_size())
    }

    /// The buffers that it needs, where a fitted area is of `view` pixels.
    pub fn layout_in(&self, view: Option<Vec2>) -> Layout {
        let (texels, size) = match view.filter(|_| self.auto_fit_to_window) {
            Some(view) => (view * (MAX_SIDE as f32 / view.max_element()).min(1.0), view),
            None => (uvec2(self.texture_size).as_vec2(), self.own_area().size),
        };
        Layout::new((texels * runtime::quality()).round().as_uvec2(), self.simulation_scale as f32, size)
    }

    /// The area without its slack, and the way from its domain to global pixels, for the node drawn at `placed`.
    pub fn frame_in_domain(&self, placed: Affine2) -> (Area, Affine2) {
        let view = self.view_size().map(|size| {
            (Area { origin: Vec2::ZERO, size }, drawn::inverse(drawn::canvas_transform(&self.base())))
        });
        if !self.world_space {
            return view.unwrap_or((self.own_area(), placed));
        }
        let (layer, placed) =
            self.parallax().map_or((Affine2::IDENTITY, placed), |(_, layer, placed)| (layer, placed));
        let area = match view {
            Some((view, to_global)) => view.bounds(drawn::inverse(layer) * to_global),
            None => Area { origin: placed.translation + self.own_area().origin, ..self.own_area() },
        };
        (area.snapped(self.layout().ink), layer)
    }

    /// Whether its area may be larger than the view for a while. Walls and joined edges belong on the view's.
    fn takes_slack(&self) -> bool {
        self.world_space
            && self.auto_fit_to_window
            && self.boundary_mode == Self::BOUNDARY_OPEN
            && self.state.awake
    }

    fn area_around(&self, frame: Area) -> Area {
        let area = if self.takes_slack() { self.state.slack.around(frame) } else { frame };
        if area == frame { frame } else { area.snapped(self.layout().ink) }
    }

    /// The area, and the way from its domain to global pixels, as the node stands now. It must be in the tree.
    pub fn global_area(&self) -> (Area, Affine2) {
        let (frame, to_global) = self.frame_in_domain(affine(self.base().get_global_transform()));
        (self.area_around(frame), to_global)
    }

    /// The box around the area in the node's own space.
    pub(super) fn local_area(&self) -> Area {
        if !(self.world_space || self.auto_fit_to_window) || !self.base().is_inside_tree() {
            return self.own_area();
        }
        let (area, to_global) = self.global_area();
        let to_local = drawn::inverse(affine(self.base().get_global_transform())) * to_global;
        if to_local.is_finite() { area.bounds(to_local) } else { self.own_area() }
    }

    /// Its transforms are not finite while the node is scaled to nothing.
    fn domain(&mut self, delta: f32) -> Domain {
        let (this, space) = (self.to_gd().upcast::<CanvasItem>(), self.space());
        let placed = drawn::placement(&this).transform;
        let (frame, to_global) = self.frame_in_domain(placed);

        match self.view_size().filter(|_| self.takes_slack()) {
            Some(pixels) => self.state.slack.follow(pixels, frame.size, delta),
            None => self.state.slack = Slack::default(),
        }
        let area = self.area_around(frame);
        let from_global = drawn::inverse(to_global);
        let parallax = self.parallax();
        let (to_layer, from_layer) = match (space, parallax) {
            (Space::Own, Some((_, layer, within))) => (drawn::inverse(layer), drawn::inverse(within)),
            (Space::Own, None) => (Affine2::IDENTITY, from_global),
            _ => (from_global, Affine2::IDENTITY),
        };
        let parallax = parallax.map(|(id, ..)| id);
        let mount = match space {
            Space::Own => drawn::carrier(&this)
                .map(|parent| (parent.instance_id(), drawn::inverse(affine(drawn::local_transform(&this))))),
            Space::World => parallax.map(|id| (id, Affine2::IDENTITY)),
            Space::Screen => None,
        };
        let unit = self.view_size().filter(|_| space == Space::World).map_or(area.unit(), |view| {
            let axes = from_global.matrix2 * drawn::inverse(drawn::canvas_transform(&this)).matrix2;
            (view * Vec2::new(axes.x_axis.length(), axes.y_axis.length())).min_element()
        });
        Domain {
            controller: this.instance_id(),
            canvas: this.get_canvas(),
            collision_layer: self.collision_layer,
            space,
            area,
            frame,
            layout: self.layout(),
            wraps: self.boundary_mode == Self::BOUNDARY_WRAP,
            fitted: self.auto_fit_to_window,
            unit,
            from_global,
            to_local: if space == Space::Own {
                Affine2::IDENTITY
            } else {
                drawn::inverse(placed) * to_global
            },
            parallax,
            to_layer,
            from_layer,
            mount,
            delta,
            input_add_scale: self.input_velocity_add_scale as f32,
            input_cap_scale: self.input_velocity_cap_scale as f32,
            outflow_add_scale: self.outflow_velocity_add_scale as f32,
            outflow_cap_scale: self.outflow_velocity_cap_scale as f32,
            path_resolution: self.path_bake_resolution as u32,
            path_density: self.path_bake_sample_density as u32,
        }
    }

    /// This frame's domain, and the settings for it. Both are the last frame's if nothing has changed.
    pub(super) fn follow_domain(&mut self, delta: f32) -> Domain {
        let is_plain = self.space() == Space::Own && self.state.parallax.is_none();
        let inputs = is_plain.then(|| {
            let transforms = if drawn::is_interpolating() {
                let this = self.to_gd().upcast();
                [drawn::placement(&this).transform, affine(drawn::local_transform(&this))]
            } else {
                let base: &Node2D = &self.base();
                [base.get_global_transform(), base.get_transform()].map(affine)
            };
            (transforms, runtime::quality())
        });
        if let Some(known) = self.state.known.filter(|known| known.inputs == inputs && inputs.is_some()) {
            return Domain { delta, ..known.domain };
        }
        let domain = self.domain(delta);
        self.state.settings = self.settings(&domain);
        self.watch_screen(&domain);
        self.display.invalidate();
        let is_sound = domain.from_global.is_finite() && preview::state_for(&self.base()).is_none();
        self.state.known = is_sound.then_some(KnownDomain { inputs, domain });
        domain
    }
}
