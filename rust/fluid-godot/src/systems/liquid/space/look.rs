//! A 3D liquid as the liquid renderer takes it.

use fluid_sim::liquid_renderer::*;

use godot::prelude::*;

use super::FluidLiquid3D;
use crate::base::convert::vec4;
use crate::systems::liquid_renderer::Liquid;

/// In cells: a particle's radius, the reach of its neighbours, and the depths that smoothing joins.
const RADIUS: f32 = 0.55;
const NEIGHBOURHOOD: f32 = 1.2;
const JOINED: f32 = 2.0;

impl FluidLiquid3D {
    /// `None` while it has nothing to draw.
    pub(super) fn drawing(&mut self) -> Option<Liquid> {
        let is_drawn = self.base().is_visible_in_tree();
        let drawn = self.tank.simulation().filter(|it| is_drawn && it.most_particles() > 0);
        let ellipsoids = self
            .buffers
            .ellipsoids(drawn.filter(|_| self.use_anisotropy).map(|it| it.memory().layout.capacity));
        let (simulation, grid, node) = (drawn?, self.tank.grid?, self.base());
        let (to_world, cell) = (grid.from_global.inverse(), grid.cell());
        let reach = self.smoothing as f32 * cell;
        let look = Look {
            radius: RADIUS * cell,
            color: vec4(self.color).truncate(),
            density: self.absorption as f32,
            body: Body {
                opacity: self.opacity as f32,
                roughness: self.roughness as f32,
                glow: self.glow as f32,
            },
            foam_color: vec4(self.foam_color.srgb_to_linear()),
            refraction: self.refraction as f32,
            fresnel_clamp: 1.0,
            specular_power: 250.0,
            thickness: Thickness::Geometric,
            minimum_thickness: 0.0,
            edge_softness: 0.0,
            quality: crate::runtime::quality(),
            depth_width: 0,
            thickness_width: 0,
            depth_blur: (reach > 0.0).then_some(Blur { reach, rounds: 3, divisor: 1 }),
            smoothing: Smoothing { filter: DepthFilter::NarrowRange, limit: 100.0, range: JOINED * cell },
            thickness_blur: Some(Blur { reach: 6.0, rounds: 1, divisor: 2 }),
            anisotropy: self.use_anisotropy.then_some(Anisotropy {
                radius: NEIGHBOURHOOD * cell,
                max_ratio: 4.0,
                min_neighbours: 6,
                recentring: 0.8,
            }),
            show: Show::Liquid,
        };
        Some(Liquid {
            look,
            particles: Particles { ellipsoids, ..Particles::of(simulation) },
            is_stretched: false.into(),
            to_world,
            middle: to_world.transform_point3(0.5 * grid.layout.cells.as_vec3()),
            layers: self.layers as u32,
            sun_direction: None,
            reflection: Reflection::Nothing,
            cubemap: None,
            lit_within: Some(node.get_global_transform() * self.own_box()),
        })
    }
}
