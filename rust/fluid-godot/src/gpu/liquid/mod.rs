//! Draws liquids on the render thread. The main thread says once a frame what each world holds.

mod canvas;
mod recorder;
mod source;
mod store;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use fluid_core::liquid::{Lighting, Look, ParticleLayout, Plan, Reflection};
use glam::{Mat4, Vec3};
use godot::classes::{RenderData, RenderingDevice, RenderingServer};
use godot::prelude::*;

use self::canvas::Canvas;
use self::recorder::{Recorder, Surroundings};
pub use self::source::BufferFault;
use self::source::Source;
use self::store::Store;
use super::on_render_thread;
use crate::profiler::{self, FluidProfiler};

/// A viewport's memory is freed after this many frames in which it drew no liquid.
const IDLE_FRAMES: u64 = 120;

/// Where a liquid's particles are.
#[derive(Clone)]
pub enum Data {
    /// Uploaded when it is another one.
    Floats(Arc<[f32]>),
    /// The user's buffer, and a flag that is raised if it has been freed.
    Buffer(Rid, Arc<AtomicBool>),
}

/// One liquid in one frame.
pub struct Liquid {
    pub id: InstanceId,
    pub look: Look,
    pub data: Data,
    pub layout: ParticleLayout,
    pub count: u32,
    pub to_world: Mat4,
    /// In the world. Liquids are drawn from far to near by it.
    pub middle: Vec3,
    pub layers: u32,
    /// Towards the sun, in place of the scene's.
    pub sun_direction: Option<Vec3>,
    pub reflection: Reflection,
    pub cubemap: Rid,
}

/// A viewport that shows a world with liquid in it.
pub struct Viewer {
    pub viewport: Rid,
    pub layers: u32,
    pub light: Lighting,
    /// The viewport that holds the sky which `light` tints, and a flag that is raised when it is read.
    pub mirror: Option<(Rid, Arc<AtomicBool>)>,
}

/// A world with liquid in it.
pub struct World {
    pub liquids: Vec<Liquid>,
    pub viewers: Vec<Viewer>,
}

/// What is kept for a liquid from frame to frame.
#[derive(Default)]
struct Kept {
    source: Option<Source>,
    store: Store,
    /// The frame whose ellipsoids the store holds.
    stretched: u64,
}

struct Renderer {
    worlds: Vec<World>,
    liquids: HashMap<InstanceId, Kept>,
    /// By viewport, with the frame in which each last drew.
    stores: HashMap<Rid, (Store, u64)>,
    recorder: Recorder,
    plan: Plan,
    frame: u64,
}

thread_local! {
    static RENDERER: RefCell<Option<Renderer>> = const { RefCell::new(None) };
}

/// Whether the render thread has a renderer to free.
static STARTED: AtomicBool = AtomicBool::new(false);

/// Whether Godot draws with a device that can run the kernels. One that is too small is warned of once.
pub fn is_supported() -> bool {
    static ANSWER: LazyLock<bool> =
        LazyLock::new(|| super::limits::device_runs("liquids", fluid_shaders::liquid::PROGRAMS));
    *ANSWER
}

fn device() -> Gd<RenderingDevice> {
    RenderingServer::singleton().get_rendering_device().expect("liquids run only with a device")
}

fn with_renderer(work: impl FnOnce(&mut Renderer) + Send + 'static) {
    STARTED.store(true, Ordering::Relaxed);
    on_render_thread(|| {
        RENDERER.with_borrow_mut(|renderer| work(renderer.get_or_insert_with(Renderer::new)))
    });
}

/// Sets what this frame draws. The first call compiles the kernels.
pub fn begin_frame(worlds: Vec<World>) {
    with_renderer(|renderer| renderer.begin_frame(worlds));
}

/// The callback of a compositor effect that draws the liquids.
pub fn callback() -> Callable {
    Callable::from_sync_fn("fluid_fx_liquids", |arguments| {
        if let Some(canvas) = arguments[1].try_to::<Gd<RenderData>>().ok().and_then(Canvas::of) {
            RENDERER.with_borrow_mut(|renderer| renderer.as_mut().map(|renderer| renderer.draw(&canvas)));
        }
    })
}

/// Whether `buffer` is a storage buffer of at least so many bytes. It waits for the render thread.
pub fn check_buffer(buffer: Rid, bytes: usize) -> Result<(), BufferFault> {
    let (sender, answer) = std::sync::mpsc::channel();
    with_renderer(move |renderer| _ = sender.send(source::check(&renderer.recorder, buffer, bytes)));
    let mut server = RenderingServer::singleton();
    if !server.is_on_render_thread() {
        server.force_sync();
    }
    answer.try_recv().unwrap_or(Err(BufferFault::NoBuffer))
}

/// Frees the kernels too.
pub fn shut_down() {
    if STARTED.swap(false, Ordering::Relaxed) {
        on_render_thread(|| drop(RENDERER.take()));
        RenderingServer::singleton().force_sync();
    }
}

impl Renderer {
    fn new() -> Self {
        Self {
            worlds: Vec::new(),
            liquids: HashMap::new(),
            stores: HashMap::new(),
            recorder: Recorder::new(),
            plan: Plan::default(),
            frame: 0,
        }
    }

    fn begin_frame(&mut self, worlds: Vec<World>) {
        self.frame += 1;
        let liquids = || worlds.iter().flat_map(|world| &world.liquids);
        let viewers = || worlds.iter().flat_map(|world| &world.viewers);
        self.liquids.retain(|id, _| liquids().any(|liquid| liquid.id == *id));
        self.stores.retain(|viewport, (_, drawn)| {
            *drawn + IDLE_FRAMES > self.frame && viewers().any(|viewer| viewer.viewport == *viewport)
        });
        self.recorder.sweep();
        for liquid in liquids() {
            let kept = self.liquids.entry(liquid.id).or_default();
            kept.source = Source::update(kept.source.take(), &liquid.data, &self.recorder);
            if let (None, Data::Buffer(_, freed)) = (&kept.source, &liquid.data) {
                freed.store(true, Ordering::Relaxed);
            }
        }
        self.worlds = worlds;
    }

    fn draw(&mut self, canvas: &Canvas) {
        let server = RenderingServer::singleton();
        let draws = |viewer: &&Viewer| server.viewport_get_render_target(viewer.viewport) == canvas.target;
        let Some((world, viewer)) =
            self.worlds.iter().find_map(|world| Some((world, world.viewers.iter().find(draws)?)))
        else {
            return;
        };
        let mut liquids: Vec<_> =
            world.liquids.iter().filter(|liquid| liquid.layers & viewer.layers != 0).collect();
        let height = |liquid: &Liquid| canvas.from_world.transform_point3(liquid.middle).z;
        liquids.sort_by(|a, b| height(a).total_cmp(&height(b)));

        let (passing, drawn) = self.stores.entry(viewer.viewport).or_default();
        *drawn = self.frame;
        let panorama = viewer.mirror.as_ref().map_or(Rid::Invalid, |(mirror, used)| {
            used.store(true, Ordering::Relaxed);
            server.viewport_get_texture(*mirror)
        });
        mark("begin");
        for eye in canvas.eyes() {
            for liquid in &liquids {
                let Some(kept) = self.liquids.get_mut(&liquid.id) else { continue };
                let Some(particles) = kept.source.as_mut().and_then(Source::buffer) else { continue };
                self.plan.begin(liquid.layout, liquid.count);
                if let Some(anisotropy) = liquid.look.anisotropy.filter(|_| kept.stretched != self.frame) {
                    kept.stretched = self.frame;
                    self.plan.stretch(anisotropy, liquid.to_world);
                }
                self.plan.draw(&liquid.look, &eye.camera);
                let light = liquid.light(viewer.light);
                let view = eye.camera.view(&liquid.look, liquid.to_world, &light);
                let around = Surroundings { eye: &eye, particles, panorama, cubemap: liquid.cubemap };
                self.recorder.record(self.plan.commands(), &view, &around, passing, &mut kept.store);
                kept.store.sweep();
            }
            eye.finish();
        }
        mark("end");
        passing.sweep();
    }
}

impl Liquid {
    pub fn reflects_sky(&self) -> bool {
        self.reflection == Reflection::Panorama
    }

    /// The scene's light with this liquid's own choices.
    fn light(&self, scene: Lighting) -> Lighting {
        let mut light = Lighting { reflection: self.reflection, ..scene };
        if let Some(direction) = self.sun_direction {
            (light.sun_direction, light.sun_color) = (direction, Vec3::ONE);
        }
        if self.reflection == Reflection::Cubemap {
            (light.sky_tint, light.to_sky) = (Vec3::ONE, glam::Mat3::IDENTITY);
        }
        light
    }
}

fn mark(name: &str) {
    if profiler::timestamps() >= FluidProfiler::TIMESTAMPS_TOTAL {
        device().capture_timestamp(&format!("fluid_fx:liquid_{name}"));
    }
}
