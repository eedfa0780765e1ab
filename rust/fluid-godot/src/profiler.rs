//! What the effects cost, for benchmarks and for users who set a budget.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use godot::prelude::*;

static DISPATCHES: AtomicU64 = AtomicU64::new(0);
static NANOSECONDS: AtomicU64 = AtomicU64::new(0);
static TIMESTAMPS: AtomicU64 = AtomicU64::new(0);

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
    pub const TIMESTAMPS_TOTAL: i64 = 1;
    /// A timestamp after each pass too. Passes then cannot overlap, so their sum exceeds the true total.
    #[constant]
    pub const TIMESTAMPS_PASSES: i64 = 2;

    /// The compute dispatches of the last frame.
    #[func]
    fn get_dispatch_count() -> i64 {
        DISPATCHES.load(Relaxed) as i64
    }

    /// The microseconds that the last frame spent gathering input, planning and recording passes on the main thread.
    #[func]
    fn get_main_thread_usec() -> f64 {
        NANOSECONDS.load(Relaxed) as f64 / 1000.0
    }

    /// Sets which GPU timestamps are taken, as one of the `TIMESTAMPS_` constants. Read them with
    /// [method RenderingDevice.get_captured_timestamp_gpu_time]. Their names are `fluid_fx:begin`,
    /// `fluid_fx:end`, and `fluid_fx:` with the name of the pass that has just ended. The passes of
    /// 3D particles lie between `vfx_particles:begin` and `vfx_particles:end`.
    #[func]
    fn set_timestamps(level: i64) {
        TIMESTAMPS.store(level.clamp(Self::TIMESTAMPS_OFF, Self::TIMESTAMPS_PASSES) as u64, Relaxed);
    }
}

pub fn note_frame(dispatches: usize, spent: std::time::Duration) {
    DISPATCHES.store(dispatches as u64, Relaxed);
    NANOSECONDS.store(spent.as_nanos() as u64, Relaxed);
}

/// One of the `TIMESTAMPS_` constants.
pub fn timestamps() -> i64 {
    TIMESTAMPS.load(Relaxed) as i64
}
