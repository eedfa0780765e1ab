//! Gathers the liquids before each frame is drawn, with the cameras that see them. It exists only while a liquid
//! is in the tree.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::{RenderingServer, Viewport, World3D};
use godot::prelude::*;

use super::FluidRenderer3D;
use super::hooks::Hooks;
use super::light::{Suns, lighting};
use super::mirror::Mirror;
use crate::backdrop::environment_of;
use crate::gpu::liquid::{self, Liquid, Viewer, World};
use crate::scheduler;

/// Godot keeps every viewport of the tree in this group.
const VIEWPORTS: &str = "_viewports";

thread_local! {
    static STAGE: RefCell<Option<Stage>> = const { RefCell::new(None) };
}

struct Stage {
    liquids: Vec<InstanceId>,
    tree: Gd<SceneTree>,
    hooks: Hooks,
    suns: Suns,
    /// By the viewport that reflects each.
    mirrors: HashMap<Rid, Mirror>,
    /// Its connections end with it.
    _listener: Gd<FluidLiquidListener>,
}

/// Stands in for closures, whose connections do not survive a reload of the library.
#[derive(GodotClass)]
#[class(tool, init, internal, base = RefCounted)]
struct FluidLiquidListener;

#[godot_api]
impl FluidLiquidListener {
    #[func(gd_self)]
    fn _begin_frame(_this: Gd<Self>) {
        STAGE.with_borrow_mut(|stage| stage.as_mut().map(Stage::begin_frame));
    }

    #[func(gd_self)]
    fn _notice(_this: Gd<Self>, node: Gd<Node>) {
        STAGE.with_borrow_mut(|stage| stage.as_mut().map(|stage| stage.suns.notice(node)));
    }
}

/// A liquid's place on the stage. Dropping it takes the liquid off.
pub struct Place(InstanceId);

impl Place {
    pub fn take(liquid: Gd<FluidRenderer3D>, tree: Gd<SceneTree>) -> Self {
        let id = liquid.instance_id();
        STAGE.with_borrow_mut(|stage| stage.get_or_insert_with(|| Stage::new(tree)).liquids.push(id));
        scheduler::redraw();
        Self(id)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let is_last = |stage: &mut Stage| {
            stage.liquids.retain(|id| *id != self.0);
            stage.liquids.is_empty()
        };
        if STAGE.with_borrow_mut(|stage| stage.take_if(is_last)).is_some() {
            liquid::begin_frame(Vec::new());
        }
        scheduler::redraw();
    }
}

pub fn shut_down() {
    STAGE.take();
    liquid::shut_down();
}

impl Stage {
    fn new(mut tree: Gd<SceneTree>) -> Self {
        let listener = FluidLiquidListener::new_gd();
        RenderingServer::singleton().connect("frame_pre_draw", &listener.callable("_begin_frame"));
        tree.connect("node_added", &listener.callable("_notice"));
        Self {
            liquids: Vec::new(),
            hooks: Hooks::new(),
            suns: Suns::new(&tree),
            mirrors: HashMap::new(),
            tree,
            _listener: listener,
        }
    }

    fn begin_frame(&mut self) {
        let mut worlds: Vec<(Gd<World3D>, World)> = Vec::new();
        for mut node in
            self.liquids.iter().filter_map(|id| Gd::<FluidRenderer3D>::try_from_instance_id(*id).ok())
        {
            let Some((world, liquid)) = node.get_world_3d().zip(node.bind_mut().snapshot()) else { continue };
            match worlds.iter_mut().find(|(known, _)| *known == world) {
                Some((_, world)) => world.liquids.push(liquid),
                None => worlds.push((world, World { liquids: vec![liquid], viewers: Vec::new() })),
            }
        }
        if !worlds.is_empty() {
            for viewport in self.tree.get_nodes_in_group(VIEWPORTS).iter_shared() {
                self.add_viewer(viewport, &mut worlds);
            }
        }
        self.hooks.sweep();
        let viewers = || worlds.iter().flat_map(|(_, world)| &world.viewers);
        self.mirrors
            .retain(|viewport, _| viewers().any(|it| it.viewport == *viewport && it.mirror.is_some()));
        liquid::begin_frame(worlds.into_iter().map(|(_, world)| world).collect());
    }

    fn add_viewer(&mut self, viewport: Gd<Node>, worlds: &mut [(Gd<World3D>, World)]) -> Option<()> {
        let viewport = viewport.try_cast::<Viewport>().ok()?;
        let (camera, seen) = (viewport.get_camera_3d()?, viewport.find_world_3d()?);
        let (_, world) = worlds.iter_mut().find(|(world, _)| *world == seen)?;
        self.hooks.renew(&camera, &seen);
        let environment = environment_of(&viewport);
        let (mut light, sky) = lighting(self.suns.first(&camera, &seen), environment.as_ref());
        light.has_alpha = viewport.has_transparent_background();
        let (viewport, layers) = (viewport.get_viewport_rid(), camera.get_cull_mask());
        let mirror = sky.filter(|_| world.liquids.iter().any(Liquid::reflects_sky)).zip(environment).map(
            |(sky, environment)| {
                let mirror = self.mirrors.entry(viewport).or_insert_with(|| Mirror::new(viewport));
                mirror.follow(&camera, seen.get_scenario(), &environment, sky);
                (mirror.viewport(), mirror.used.clone())
            },
        );
        world.viewers.push(Viewer { viewport, layers, light, mirror });
        Some(())
    }
}
