//! The liquid renderer as a system: it gathers the liquids before each frame is drawn, with the cameras that see them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use fluid_sim::liquid_renderer::LitMaps;
use godot::classes::{Engine, Viewport, World3D};
use godot::prelude::*;

use super::light::lighting;
use super::lit::Lit;
use super::pass::{Liquid, Pass};
use crate::base::engine::redraw;
use crate::base::owned::Owned;
use crate::gpu::{self, Kernels};
use crate::runtime::{self, Compositor, System};
use crate::scene::cameras::{map_size, viewports};
use crate::scene::environment::environment_of;
use crate::scene::lights::Lights;
use crate::scene::mirror::Mirror;
use crate::scene::worlds::world_of;

pub static KERNELS: Kernels = Kernels::on_device("liquids", fluid_shaders::liquid_renderer::PROGRAMS);

/// What a node draws in this frame.
type Describe = fn(Gd<Node3D>) -> Option<Liquid>;

#[derive(Default)]
pub struct LiquidRenderer {
    liquids: RefCell<Vec<(InstanceId, Describe)>>,
    /// While the engine lights any.
    lit: RefCell<Option<Lit>>,
    /// While a liquid is in the tree.
    lights: RefCell<Option<Rc<Lights>>>,
    /// Whether a later pass reads the liquids' depth.
    lends_depth: Cell<bool>,
    /// By the viewport that reflects each.
    mirrors: RefCell<HashMap<Rid, Mirror>>,
    /// The viewports that drew liquids in the last frame.
    viewers: RefCell<Vec<Rid>>,
    /// With the count of frames that had been drawn when it was made.
    warm_up: RefCell<Option<((Mirror, Owned), i32)>>,
}

/// A liquid's place among those that are drawn. Dropping it takes the liquid off.
pub struct Place(InstanceId);

impl Place {
    pub fn take(liquid: &Gd<Node3D>, describe: Describe) -> Self {
        runtime::start(liquid);
        KERNELS.warm_up();
        let (renderer, tree) = (runtime::system::<LiquidRenderer>(), liquid.get_tree());
        renderer.liquids.borrow_mut().push((liquid.instance_id(), describe));
        renderer.lights.replace(Some(Lights::of(&tree)));
        redraw();
        Self(liquid.instance_id())
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let renderer = runtime::system::<LiquidRenderer>();
        renderer.liquids.borrow_mut().retain(|it| it.0 != self.0);
        if renderer.liquids.borrow().is_empty() {
            drop((renderer.lights.take(), renderer.mirrors.take(), renderer.lit.take()));
        }
        redraw();
    }
}

type Liquids = Vec<(Gd<World3D>, Arc<Liquid>)>;

impl System for LiquidRenderer {
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static Kernels>) {
        (&["FluidRenderer3D"], vec![&KERNELS])
    }

    fn warm_up_materials(&self) {
        if KERNELS.are_supported() {
            self.warm_up.replace(Some((Mirror::warm_up(), Engine::singleton().get_frames_drawn())));
        }
    }

    fn is_busy(&self) -> bool {
        KERNELS.are_warming_up()
    }

    fn draw(&self, compositor: &mut Compositor) {
        self.warm_up.borrow_mut().take_if(|(_, began)| Engine::singleton().get_frames_drawn() > *began + 1);
        let listed = self.liquids.borrow().clone();
        let nodes: Vec<_> = listed
            .into_iter()
            .filter_map(|(id, describe)| Some((Gd::<Node3D>::try_from_instance_id(id).ok()?, describe)))
            .collect();
        let snapshot = |(node, describe): &(Gd<Node3D>, Describe)| {
            world_of(node).zip(describe(node.clone()).map(Arc::new))
        };
        let liquids: Liquids = nodes.iter().filter_map(snapshot).collect();
        let (mut old_mirrors, mut viewers) = (self.mirrors.take(), Vec::new());
        let viewports =
            if !liquids.is_empty() && KERNELS.are_ready() { viewports(&nodes[0].0) } else { Vec::new() };
        self.prepare_lit(&viewports, &liquids);
        viewers.extend(
            viewports.iter().filter_map(|it| self.draw_in(it, &liquids, &mut old_mirrors, compositor)),
        );
        if self.viewers.replace(viewers).iter().any(|viewport| !self.viewers.borrow().contains(viewport)) {
            gpu::trim();
        }
    }

    fn shut_down(&self) {
        drop((
            self.liquids.take(),
            self.lights.take(),
            self.mirrors.take(),
            self.warm_up.take(),
            self.lit.take(),
        ));
    }
}

impl LiquidRenderer {
    /// Has every liquid write its depth before the transparent pass, or no longer.
    pub fn lend_depth(&self, lends: bool) {
        self.lends_depth.set(lends);
    }

    /// Makes the maps and the instances for the liquids that the engine lights.
    fn prepare_lit(&self, viewports: &[Gd<Viewport>], liquids: &Liquids) {
        let mut places = HashMap::new();
        for (world, liquid) in liquids {
            if let Some(bounds) = liquid.lit_within {
                let (all, layers) = places.entry(world.get_scenario()).or_insert((bounds, 0));
                (*all, *layers) = (all.merge(bounds), *layers | liquid.layers);
            }
        }
        let sees = |it: &&Gd<Viewport>| {
            !places.is_empty()
                && it
                    .get_camera_3d()
                    .and(it.find_world_3d())
                    .is_some_and(|it| places.contains_key(&it.get_scenario()))
        };
        let (old, size) =
            (self.lit.take(), viewports.iter().filter(sees).map(map_size).reduce(glam::UVec2::max));
        self.lit.replace(size.map(|size| Lit::fitted(old, size.min(LitMaps::MAX_SIZE))));
        self.lit.borrow_mut().iter_mut().for_each(|lit| lit.show(&places));
    }

    /// Returns the viewport's RID, if it sees any of the liquids.
    fn draw_in(
        &self,
        viewport: &Gd<Viewport>,
        liquids: &Liquids,
        old_mirrors: &mut HashMap<Rid, Mirror>,
        compositor: &mut Compositor,
    ) -> Option<Rid> {
        let (camera, world) = (viewport.get_camera_3d()?, viewport.find_world_3d()?);
        let seen = liquids
            .iter()
            .filter(|(home, liquid)| *home == world && liquid.layers & camera.get_cull_mask() != 0);
        let liquids: Vec<_> = seen.map(|(_, liquid)| liquid.clone()).collect();
        liquids.first()?;
        let (environment, rid) = (environment_of(viewport), viewport.get_viewport_rid());
        let (mut light, sky) =
            lighting(self.lights.borrow().as_ref()?.sun(&camera, &world).as_ref(), environment.as_ref());
        light.has_alpha = viewport.has_transparent_background();
        let reflected = sky.filter(|_| liquids.iter().any(|liquid| liquid.reflects_sky()));
        let mirror = reflected.zip(environment).map(|(sky, environment)| {
            let mut mirror = old_mirrors.remove(&rid).unwrap_or_else(|| Mirror::new(rid));
            mirror.follow(&camera, world.get_scenario(), &environment, sky);
            let shown = (mirror.viewport(), mirror.used.clone());
            self.mirrors.borrow_mut().insert(rid, mirror);
            shown
        });
        let pass = Pass {
            liquids,
            light,
            mirror,
            writes_depth: self.lends_depth.get(),
            lit: self.lit.borrow().as_ref().map(|it| it.maps),
        };
        compositor.draw_in(rid, &camera, &world, move |view| pass.draw(view));
        Some(rid)
    }
}
