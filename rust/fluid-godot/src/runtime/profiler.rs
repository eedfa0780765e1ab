//! What the effects cost, for benchmarks and for users who set a budget.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use godot::prelude::*;

use crate::base::engine::on_render_thread;
use crate::gpu::{self, TimestampLevel};

static DISPATCHES: AtomicU64 = AtomicU64::new(0);
static NANOSECONDS: AtomicU64 = AtomicU64::new(0);
/// Those that are recorded while viewports are drawn: in this frame so far, and in the last one.
static VIEW_DISPATCHES: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];

/// Reports what all fluid effects cost in the last frame.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
pub struct FluidProfiler;

#[godot_api]
impl FluidProfiler {
    /// No GPU timestamps are taken.
    #[constant]
    const TIMESTAMPS_OFF: i64 = 0;
    /// A timestamp before and after all the passes.
    #[constant]
    const TIMESTAMPS_TOTAL: i64 = 1;
    /// A timestamp after each pass too. Passes then cannot overlap, so their sum exceeds the true total.
    #[constant]
    const TIMESTAMPS_PASSES: i64 = 2;

    /// The compute dispatches of the last frame, of all systems.
    #[func]
    fn get_dispatch_count() -> i64 {
        (DISPATCHES.load(Relaxed) + VIEW_DISPATCHES[1].load(Relaxed)) as i64
    }

    /// The microseconds that the last frame spent gathering input, planning and recording passes on the main thread.
    #[func]
    fn get_main_thread_usec() -> f64 {
        NANOSECONDS.load(Relaxed) as f64 / 1000.0
    }

    /// Sets which GPU timestamps are taken, as one of the `TIMESTAMPS_` constants. Read them with
    /// [method RenderingDevice.get_captured_timestamp_gpu_time]. Their names are `fluid_fx:begin`,
    /// `fluid_fx:end`, and `fluid_fx:` with the name of the pass that has just ended. The passes of
    /// 3D particles lie between `vfx_particles:begin` and `vfx_particles:end`, and those of a view's liquids
    /// between `fluid_fx:liquid_begin` and `fluid_fx:liquid_end`. A liquid's solver runs between
    /// `fluid_fx:solver_begin` and `fluid_fx:solver_end`. Volumes are simulated between `fluid_fx:volume_begin` and
    /// `fluid_fx:volume_end`, and drawn between `fluid_fx:smoke_begin` and `fluid_fx:smoke_end`. Surfaces run
    /// between `fluid_fx:surface_begin` and `fluid_fx:surface_end`. Godot logs an error for each timestamp of a frame
    /// beyond its project setting `debug/settings/profiler/max_timestamp_query_elements`.
    #[func]
    fn set_timestamps(level: i64) {
        gpu::set_timestamp_level(match level {
            ..=Self::TIMESTAMPS_OFF => TimestampLevel::Off,
            Self::TIMESTAMPS_TOTAL => TimestampLevel::Total,
            Self::TIMESTAMPS_PASSES.. => TimestampLevel::Passes,
        });
    }
}

pub fn note_dispatches(count: usize) {
    DISPATCHES.store(count as u64, Relaxed);
}

pub fn note_time(spent: Duration) {
    NANOSECONDS.store(spent.as_nanos() as u64, Relaxed);
}

pub fn add_time(spent: Duration) {
    NANOSECONDS.fetch_add(spent.as_nanos() as u64, Relaxed);
}

/// Call it on the render thread.
pub fn add_view_dispatches(count: usize) {
    VIEW_DISPATCHES[0].fetch_add(count as u64, Relaxed);
}

/// Call after Godot has drawn a frame.
pub fn end_frame() {
    let [now, last] = &VIEW_DISPATCHES;
    if now.load(Relaxed) + last.load(Relaxed) > 0 {
        on_render_thread(|| last.store(now.swap(0, Relaxed), Relaxed));
    }
}
