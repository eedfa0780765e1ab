//! Where a controller's area lies in a frame.

use fluid_core::{Area, Layout, MAX_SIDE};
use glam::{Affine2, Vec2};
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

use super::FluidSimulationController;
use crate::convert::{affine, uvec2, vec2};
use crate::drawn;

/// A controller's paper in one frame, with all that brushes and effects need to know of the controller.
///
/// The paper is the controller's own space; the canvas with `world_space`; or the screen with
/// `auto_fit_to_window` alone.
pub struct Paper {
    pub area: Area,
    pub layout: Layout,
    /// From global pixels to the paper.
    pub from_global: Affine2,
    /// From the paper to the controller's drawn space.
    pub to_local: Affine2,
    /// The seconds that this frame simulates.
    pub delta: f32,
    pub input_add_scale: f32,
    pub input_cap_scale: f32,
    pub outflow_add_scale: f32,
    pub outflow_cap_scale: f32,
    pub path_resolution: u32,
    pub path_density: u32,
}

impl FluidSimulationController {
    /// The size of what the viewport shows, if the area is fitted to it.
    fn view_size(&self) -> Option<Vec2> {
        (self.auto_fit_to_window && self.base().is_inside_tree()).then(|| self.window_size().max(Vec2::ONE))
    }

    /// The editor's view stands for the game's window.
    fn window_size(&self) -> Vec2 {
        let scene =
            Engine::singleton().is_editor_hint().then(|| self.base().get_tree().get_edited_scene_root());
        if scene.flatten().is_none_or(|scene| scene.get_viewport() != self.base().get_viewport()) {
            return vec2(self.base().get_viewport_rect().size);
        }
        let side = |name| ProjectSettings::singleton().get_setting(name).try_to_relaxed().unwrap_or(1.0);
        Vec2::new(side("display/window/size/viewport_width"), side("display/window/size/viewport_height"))
    }

    /// The area around the node's origin when it is not fitted.
    fn own_area(&self) -> Area {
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
        let scale = self.simulation_scale as f32;
        match view.filter(|_| self.auto_fit_to_window) {
            Some(view) => Layout::new(
                (view * (MAX_SIDE as f32 / view.max_element()).min(1.0)).round().as_uvec2(),
                scale,
                view,
            ),
            None => Layout::new(uvec2(self.texture_size), scale, self.own_area().size),
        }
    }

    /// The area, and the way from its paper to global pixels, for the node drawn at `placed`.
    pub fn area_on_paper(&self, placed: Affine2) -> (Area, Affine2) {
        let view = self.view_size().map(|size| {
            (Area { origin: Vec2::ZERO, size }, drawn::inverse(affine(self.base().get_canvas_transform())))
        });
        let area = match (view, self.world_space) {
            (Some(view), false) => return view,
            (None, false) => return (self.own_area(), placed),
            (Some((view, to_global)), true) => view.bounds(to_global),
            (None, true) => Area { origin: placed.translation + self.own_area().origin, ..self.own_area() },
        };
        (area.snapped(self.layout().ink), Affine2::IDENTITY)
    }

    /// The area, and the way from its paper to global pixels, as the node stands now. It must be in the tree.
    pub fn global_area(&self) -> (Area, Affine2) {
        self.area_on_paper(affine(self.base().get_global_transform()))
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

    /// This frame's paper. Its transforms are not finite while the node is scaled to nothing.
    pub(super) fn paper(&mut self) -> Paper {
        let placed = drawn::placement(&self.to_gd().upcast()).transform;
        let (area, to_global) = self.area_on_paper(placed);
        let is_local = !(self.world_space || self.auto_fit_to_window);
        Paper {
            area,
            layout: self.layout(),
            from_global: drawn::inverse(to_global),
            to_local: if is_local { Affine2::IDENTITY } else { drawn::inverse(placed) * to_global },
            delta: self.delta(),
            input_add_scale: self.input_velocity_add_scale as f32,
            input_cap_scale: self.input_velocity_cap_scale as f32,
            outflow_add_scale: self.outflow_velocity_add_scale as f32,
            outflow_cap_scale: self.outflow_velocity_cap_scale as f32,
            path_resolution: self.path_bake_resolution as u32,
            path_density: self.path_bake_sample_density as u32,
        }
    }

    fn delta(&mut self) -> f32 {
        if !(self.simulation_active && self.base().can_process()) {
            return 0.0;
        }
        let scaled = self.base().get_process_delta_time();
        let delta = if let Some(staged) = crate::clock::staged_delta(&self.base()) {
            staged
        } else if self.ignore_time_scale {
            self.run.clock.unscale(scaled, Engine::singleton().get_time_scale())
        } else {
            scaled
        };
        // Less than this would divide strokes by almost nothing, and moves nothing anyway.
        if delta > 1e-6 { (delta as f32).min(fluid_core::LONGEST_FRAME) } else { 0.0 }
    }
}

/// Recovers a frame's real length.
#[derive(Default)]
pub(super) struct RealClock(Option<(std::time::Instant, f64, f64)>);

impl RealClock {
    /// In a frame where the time scale changed, it is unknown which one `scaled` has, so the last length stands.
    fn unscale(&mut self, scaled: f64, time_scale: f64) -> f64 {
        let now = std::time::Instant::now();
        let real = match self.0 {
            Some((_, last_scale, last)) if last_scale != time_scale => last,
            _ if time_scale > 1e-6 && scaled > 0.0 => scaled / time_scale,
            Some((then, ..)) => (now - then).as_secs_f64(),
            None => 1.0 / 60.0,
        };
        self.0 = Some((now, time_scale, real));
        real
    }
}
