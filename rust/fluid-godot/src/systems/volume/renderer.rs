//! The drawing of volumes as a system: it gathers them before each frame is drawn, with their light and their cameras.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use fluid_sim::volume::{Drawable, Extra, Lighting};
use glam::UVec2;
use godot::classes::{Camera3D, Viewport, World3D};
use godot::prelude::*;

use super::FluidVolume3D;
use super::display::{Display, SHADER, SharedMaps};
use super::pass::{Drawn, Pass};
use super::system::system;
use crate::base::convert::transform3d;
use crate::base::instance::Placement;
use crate::base::owned::Owned;
use crate::runtime::{self, Compositor, System};
use crate::scene::cameras::{map_size, viewports};
use crate::scene::environment::environment_of;
use crate::scene::lights::Lights;
use crate::scene::mirror::Mirror;
use crate::scene::surroundings::Surroundings;
use crate::scene::worlds::world_of;
use crate::systems::liquid_renderer::LiquidRenderer;

/// All of it is kept while any volume is in the tree, so that a burst need not make it anew.
#[derive(Default)]
pub struct VolumeRenderer {
    shared: RefCell<Option<SharedMaps>>,
    lights: RefCell<Option<Rc<Lights>>>,
    /// By scenario.
    mirrors: RefCell<HashMap<Rid, Mirror>>,
}

struct Viewer {
    viewport: Gd<Viewport>,
    camera: Gd<Camera3D>,
    world: Gd<World3D>,
}

/// A volume that has something to draw.
struct Shown {
    node: Gd<FluidVolume3D>,
    world: Gd<World3D>,
    layers: u32,
}

impl Viewer {
    fn sees(&self, volume: &Shown) -> bool {
        self.world == volume.world && self.camera.get_cull_mask() & volume.layers != 0
    }
}

impl System for VolumeRenderer {
    fn kernels(&self) -> (&'static [&'static str], Vec<&'static crate::gpu::Kernels>) {
        (&["FluidVolume3D"], Vec::new())
    }

    fn warm_up_materials(&self) {
        if crate::base::engine::renders_with_device() {
            drop(Owned::material(SHADER));
        }
    }

    fn simulate(&self, _frame: &mut runtime::Frame) {
        let is_any =
            system().volumes.nodes().any(|it: Gd<FluidVolume3D>| it.bind().running.awake().is_some());
        runtime::system::<LiquidRenderer>().lend_depth(is_any);
    }

    fn draw(&self, compositor: &mut Compositor) {
        if system().volumes.is_empty() {
            return self.shut_down();
        }
        let mut shown = Vec::from_iter(
            system().volumes.nodes().filter_map(|mut it: Gd<FluidVolume3D>| it.bind_mut().shown()),
        );
        let viewer = |viewport: Gd<Viewport>| {
            let viewer =
                Viewer { camera: viewport.get_camera_3d()?, world: viewport.find_world_3d()?, viewport };
            shown.iter().any(|it| viewer.sees(it)).then_some(viewer)
        };
        let all = shown.first().map(|it| viewports(&it.node)).unwrap_or_default();
        let viewers = Vec::from_iter(all.into_iter().filter_map(viewer));
        for mut unseen in shown.extract_if(.., |volume| !viewers.iter().any(|it| it.sees(volume))) {
            unseen.node.bind_mut().running.display = None;
        }
        let Some(screen) = viewers.iter().map(|it| map_size(&it.viewport)).reduce(UVec2::max) else { return };
        let scale = shown.iter().map(|it| it.node.bind().look().scale).fold(0.0, f32::max);
        let shared = SharedMaps::fitted(self.shared.take(), screen, scale, shown.len() as u32);
        let drawn = self.describe(&mut shown, &viewers, &shared);
        for viewer in &viewers {
            let seen = shown.iter().zip(&drawn).filter(|it| viewer.sees(it.0)).filter_map(|it| it.1.clone());
            let has_alpha = viewer.viewport.has_transparent_background();
            let pass = Pass { volumes: seen.collect(), maps: shared.maps, has_alpha };
            compositor.draw_in(
                viewer.viewport.get_viewport_rid(),
                &viewer.camera,
                &viewer.world,
                move |it| pass.draw(it),
            );
        }
        self.shared.replace(Some(shared));
    }

    fn shut_down(&self) {
        drop((self.shared.take(), self.lights.take(), self.mirrors.take()));
    }
}

impl VolumeRenderer {
    /// A world's volumes are lit once for all its viewers, by the Environment of the first.
    fn describe(
        &self,
        shown: &mut [Shown],
        viewers: &[Viewer],
        shared: &SharedMaps,
    ) -> Vec<Option<Arc<Drawn>>> {
        let lights =
            self.lights.borrow_mut().get_or_insert_with(|| Lights::of(&shown[0].node.get_tree())).clone();
        let (mut worlds, mut old_mirrors) = (HashMap::new(), self.mirrors.take());
        for Viewer { viewport, camera, world } in viewers {
            let scenario = world.get_scenario();
            worlds.entry(scenario).or_insert_with(|| {
                let environment = environment_of(viewport);
                let around = Surroundings::of(&lights, world, environment.as_ref());
                let mirror = around.sky.zip(environment).map(|((sky, _), environment)| {
                    let mut mirror = old_mirrors
                        .remove(&scenario)
                        .unwrap_or_else(|| Mirror::new(viewport.get_viewport_rid()));
                    mirror.follow(camera, scenario, &environment, sky);
                    let shown = (mirror.viewport(), mirror.used.clone());
                    self.mirrors.borrow_mut().insert(scenario, mirror);
                    shown
                });
                (around, mirror)
            });
        }
        let describe = |(slot, volume): (u32, &mut Shown)| {
            let (scenario, mut node) = (volume.world.get_scenario(), volume.node.bind_mut());
            let (around, mirror) = worlds.get(&scenario)?;
            let drawable = node.drawable(&around.lighting(volume.layers))?;
            node.display(shared, slot, scenario);
            Some(Arc::new(Drawn { drawable, slot, is_lit: false.into(), mirror: mirror.clone() }))
        };
        (0..).zip(shown).map(describe).collect()
    }
}

impl FluidVolume3D {
    /// Also brings its firelight up to date.
    fn shown(&mut self) -> Option<Shown> {
        self.shine();
        let is_shown =
            self.running.awake().and(self.running.to_grid).is_some() && self.base().is_visible_in_tree();
        self.running.display.take_if(|_| !is_shown);
        Some(Shown {
            world: world_of(&self.base()).filter(|_| is_shown)?,
            node: self.to_gd(),
            layers: self.layers as u32,
        })
    }

    fn drawable(&mut self, lighting: &Lighting) -> Option<Drawable> {
        self.running.extend(Extra::Light);
        Some(Drawable::new(self.running.awake()?, self.running.to_grid?, self.look(), lighting))
    }

    fn display(&mut self, shared: &SharedMaps, slot: u32, scenario: Rid) -> Option<()> {
        let layout = self.running.awake()?.memory.layout;
        let placement = Placement {
            scenario,
            transform: transform3d((layout.to_local() * self.running.to_grid?).inverse()),
            bounds: self.own_box(),
            sorting_offset: self.sorting_offset as f32,
        };
        self.running.display.get_or_insert_with(|| Display::new(shared)).show(
            shared,
            (slot, self.layers as u32),
            placement,
        );
        Some(())
    }
}
