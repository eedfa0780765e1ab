//! The controller's answers to questions about points and lines.

use fluid_sim::ink::Summary;
use glam::{Affine2, Vec2};
use godot::prelude::*;

use super::FluidSimulationController;
use crate::base::convert::{vec2, vector2};
use crate::base::properties::{Each, FAR, Rule};
use crate::scene::drawn;

#[godot_api(secondary)]
impl FluidSimulationController {
    /// The ink's density at a global position, or 0 beyond the area. It needs [member queryable], and answers at once
    /// from a copy that is at most three frames old.
    #[func]
    fn get_density_at(&self, position: Vector2) -> f32 {
        self.query("get_density_at()", [position], |summary, [point], _| summary.at(point).density)
    }

    /// The fluid's temperature at a global position. See [method get_density_at].
    #[func]
    fn get_temperature_at(&self, position: Vector2) -> f32 {
        self.query("get_temperature_at()", [position], |summary, [point], _| summary.at(point).temperature)
    }

    /// The flow at a global position, in global pixels per second. See [method get_density_at].
    #[func]
    fn get_velocity_at(&self, position: Vector2) -> Vector2 {
        self.query("get_velocity_at()", [position], |summary, [point], to_global| {
            vector2(to_global.transform_vector2(summary.at(point).velocity))
        })
    }

    /// How much ink lies on the line between two global positions, as density times global pixels: 40 pixels of
    /// smoke with a density of 0.5 give 20. See [method get_density_at].
    #[func]
    fn get_density_along(&self, from: Vector2, to: Vector2) -> f32 {
        self.query("get_density_along()", [from, to], |summary, [start, end], _| {
            summary.mean_density(start, end) * from.distance_to(to)
        })
    }
}

impl FluidSimulationController {
    /// `question` gets the global `positions` in the domain, and the way back.
    fn query<const N: usize, R: Default>(
        &self,
        method: &'static str,
        positions: [Vector2; N],
        question: impl FnOnce(&Summary, [Vec2; N], Affine2) -> R,
    ) -> R {
        let is_queryable =
            self.queryable.then_some(()).ok_or_else(|| ("off", "needs queryable. Turn it on.".into()));
        let are_finite = positions.iter().try_for_each(|it| Each(-FAR..=FAR).check(it));
        let are_finite =
            are_finite.map_err(|(kind, message)| (kind, format!("has a position that {message}")));
        if !(self.diagnostics.accepts(&self.base(), [(method, is_queryable), (method, are_finite)])
            && self.base().is_inside_tree())
        {
            return R::default();
        }
        let (_, to_global) = self.global_area();
        let points = positions.map(|it| drawn::inverse(to_global).transform_point2(vec2(it)));
        let answer = || self.state.simulation.query(|summary| question(summary, points, to_global));
        points.iter().all(|it| it.is_finite()).then(answer).flatten().unwrap_or_default()
    }
}
