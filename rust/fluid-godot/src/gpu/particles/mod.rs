//! Particles on the GPU. The main thread holds a [`Swarm`] for each emitter, and hands over one [`Batch`] a frame.

mod memory;
mod runner;

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, mpsc};

use fluid_particles::{Layout, STAGES, pass_of};
use fluid_shaders::particles::shared::Step;
use godot::classes::RenderingServer;
use godot::classes::rendering_server::MultimeshTransformFormat as Format;
use godot::prelude::*;
use parking_lot::Mutex;

use self::runner::Runner;
use super::{limits, on_render_thread};

thread_local! {
    /// On the main thread: whether the runner has been made.
    static STARTED: Cell<bool> = const { Cell::new(false) };
    static RUNNER: RefCell<Option<Runner>> = const { RefCell::new(None) };
}

/// Batches that have been run, kept for their memory.
static SPARE_BATCHES: Mutex<Vec<Batch>> = Mutex::new(Vec::new());

/// Whether Godot draws with a device that can run the kernels. One that is too small is warned of once.
pub fn is_supported() -> bool {
    static ANSWER: LazyLock<bool> =
        LazyLock::new(|| limits::device_runs("3D particles", fluid_shaders::particles::PROGRAMS));
    *ANSWER
}

/// Compiles the kernels, unless that is done or they cannot run.
pub fn start() {
    if is_supported() && !STARTED.replace(true) {
        on_render_thread(|| RUNNER.set(Some(Runner::new())));
    }
}

fn with_runner(work: impl FnOnce(&mut Runner) + Send + 'static) {
    if STARTED.get() {
        on_render_thread(|| RUNNER.with_borrow_mut(|runner| runner.as_mut().map_or((), work)));
    }
}

/// Frees everything that is left on the GPU.
pub fn shut_down() {
    if STARTED.take() {
        on_render_thread(|| drop(RUNNER.take()));
        RenderingServer::singleton().force_sync();
    }
    *SPARE_BATCHES.lock() = Vec::new();
}

/// What a swarm is drawn as.
#[derive(Clone, Copy, PartialEq)]
pub struct Form {
    pub layout: Layout,
    pub mesh: Rid,
    /// At least one.
    pub surfaces: u32,
    pub is_billboard: bool,
}

/// The latest live count that has come back, under the number of its step.
#[derive(Clone, Default)]
struct Tally(Arc<AtomicU64>);

impl Tally {
    fn set(&self, step: u32, count: u32) {
        self.0.store((u64::from(step) << 32) | u64::from(count), Relaxed);
    }
}

/// One emitter's particles, and the MultiMesh that shows them. Dropping it frees both.
pub struct Swarm {
    id: u32,
    tally: Tally,
    /// How many steps it has been given.
    steps: u32,
}

impl Swarm {
    /// A swarm without memory, which takes no step until it has a form.
    pub fn new() -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        start();
        Self { id: NEXT_ID.fetch_add(1, Relaxed), tally: Tally::default(), steps: 0 }
    }

    /// Returns a new MultiMesh, which is empty until the next step. The particles stay, as far as they fit.
    pub fn take_form(&mut self, form: Form) -> Rid {
        let mut server = RenderingServer::singleton();
        let multimesh = server.multimesh_create();
        let format = if form.is_billboard { Format::TRANSFORM_2D } else { Format::TRANSFORM_3D };
        server
            .multimesh_allocate_data_ex(multimesh, form.layout.capacity as i32, format)
            .color_format(!form.is_billboard)
            .use_indirect(true)
            .done();
        server.multimesh_set_mesh(multimesh, form.mesh);
        let (id, tally) = (self.id, self.tally.clone());
        with_runner(move |runner| runner.allocate(id, form, multimesh, tally));
        multimesh
    }

    /// The number of its latest step. They count from 1.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The live count, if one has come back from step `since` or a later one.
    pub fn count_since(&self, since: u32) -> Option<u32> {
        let tally = self.tally.0.load(Relaxed);
        (tally >> 32 >= u64::from(since.max(1))).then_some(tally as u32)
    }

    /// The instances that are drawn, as rows of four floats. It waits for the GPU.
    pub fn read(&self) -> Vec<[f32; 4]> {
        let (sender, receiver) = mpsc::channel();
        let id = self.id;
        with_runner(move |runner| drop(sender.send(runner.read(id))));
        receiver.recv().unwrap_or_default()
    }
}

impl Drop for Swarm {
    fn drop(&mut self) {
        let id = self.id;
        with_runner(move |runner| runner.free(id));
    }
}

struct Job {
    swarm: u32,
    step: Step,
    /// A RenderingServer texture.
    flow: Option<Rid>,
}

/// The steps of one frame.
#[derive(Default)]
pub struct Batch(Vec<Job>);

impl Batch {
    pub fn new() -> Self {
        SPARE_BATCHES.lock().pop().unwrap_or_default()
    }

    pub fn add(&mut self, swarm: &mut Swarm, step: Step, flow: Option<Rid>) {
        swarm.steps += 1;
        self.0.push(Job { swarm: swarm.id, step: Step { number: swarm.steps, ..step }, flow });
    }

    /// Runs the steps, and returns how many dispatches they take.
    pub fn submit(self) -> usize {
        let passes = |job: &Job| (0..STAGES).filter_map(|stage| pass_of(&job.step, stage)).count();
        let dispatches = self.0.iter().map(passes).sum();
        if self.0.is_empty() {
            self.recycle();
        } else {
            with_runner(move |runner| {
                runner.run(&self.0);
                self.recycle();
            });
        }
        dispatches
    }

    fn recycle(mut self) {
        self.0.clear();
        SPARE_BATCHES.lock().push(self);
    }
}
