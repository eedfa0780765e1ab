//! `FluidPool`, where controllers get their buffers: its exported settings and limits.

mod api;
mod buffer_set;
mod lifecycle;
mod project;
mod scan;
mod shelf;
mod store;
mod warm_up;

use godot::prelude::*;

pub use self::buffer_set::FluidBufferSet;
pub use self::project::declare_settings;
pub use self::store::{Lease, Shared, give_layers, note_departure, take_layers};
use crate::base::properties::{Any, Items, List, Switch, checked_class};

const DEFAULT_FOLDER: &str = "res://effects/";
const COUNTS: std::ops::RangeInclusive<i64> = 0..=FluidPool::MAX_FREE_TOTAL;

checked_class! {
    /// Keeps the GPU buffers of effects that have ended, and makes some at start-up, so that spawning never stutters.
    ///
    /// Enabling the Fluid FX plugin autoloads one as `FluidBufferPool`. Controllers and captures use it by
    /// themselves, and also work without it. A set is reused by a controller of the same size, simulation scale and
    /// pressure iterations.
    pub struct FluidPool: Node {
        /// Keeps the settings below in the project's settings, under Fluid FX, instead of in the scene. It is on in the
        /// autoload, whose scene an update of the add-on replaces.
        #[export]
        use_project_settings: bool = false => Switch;
        /// Turn it off to measure what the pool saves. Nothing is then prewarmed or kept.
        #[export]
        pool_enabled: bool = true => Any;

        /// The share of its width and height that every ink texture, and every liquid's maps, are made at. It is one
        /// setting for a game's options menu: 0.5 has a quarter of the work and the memory, and a softer picture of the
        /// same effect. Particles and weather have no resolution, and stay as they are.
        #[export(range = (0.25, 1.0, 0.05))]
        quality: f64 = 1.0 => 0.25..=1.0;
        /// The most video memory that is kept free for later effects, prewarmed sets included. What was not prewarmed
        /// is also freed after ten seconds without use.
        #[export(range = (0.0, 2048.0, 1.0, or_greater, suffix = "MiB"))]
        max_idle_memory_mib: i64 = 256 => 0..=1 << 20;

        /// Every scene in these folders and their subfolders is prewarmed at start-up.
        #[export_group(name = "Prewarming")]
        #[export(dir)]
        auto_scan_dirs: List<GString> = Array::from(&[DEFAULT_FOLDER.into()]).into() => Items("strings");
        /// More scenes to prewarm at start-up.
        #[export]
        prewarm_scenes: List<Option<Gd<PackedScene>>> = Array::new().into() => Items("PackedScenes");
        /// For how many copies of each scene buffers are made. Raise it if an effect is spawned again before it ends.
        #[export(range = (0.0, 8.0, 1.0))]
        prewarm_count: i64 = 1 => COUNTS;
    }

    state {
        store: store::Shared,
        /// With the count of drawn frames when it began.
        warm_up: Option<(warm_up::ShaderWarmUp, i32)>,
        /// Whether the part of the start-up that needs the ink's kernels is still to come.
        is_starting: bool,
        /// Whether `warmed_up` is still to be emitted.
        is_awaited: bool,
        /// The frames until `quality` counts as settled.
        unsettled: u32,
        /// While it is in a game's tree.
        each_frame: Option<crate::base::relay::Relay>,
        /// The project's settings as they were last read.
        project_values: Vec<Variant>,
    }

    api {
        /// The most free sets of one size and iteration count that are kept, and the most capture layers of one size.
        #[constant]
        const MAX_FREE_PER_KEY: i64 = 8;
        /// The most free sets that are kept in all, and the most pairs of capture layers.
        #[constant]
        const MAX_FREE_TOTAL: i64 = 100;

        /// Emitted after [method warm_up], once all that is being compiled is ready. It never comes before the call returns.
        #[signal]
        fn warmed_up();
    }
}
