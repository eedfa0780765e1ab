//! The pool's methods for scripts.

use fluid_sim::ink::{Layout, MAX_SIDE, MIN_SIDE};
use godot::prelude::*;

use super::store::Key;
use super::{COUNTS, FluidBufferSet, FluidPool, Lease};
use crate::base::convert::uvec2;
use crate::base::properties::{Each, Rule};
use crate::runtime;

const SIDES: Each = Each(MIN_SIDE as f64..=MAX_SIDE as f64);

#[godot_api(secondary)]
impl FluidPool {
    /// Takes a free set, or makes one, for a controller whose texture has `size` (4 to 4096 a side), with
    /// `iterations` pressure iterations and that `simulation_scale`. Returns `null` for a value that a controller
    /// would refuse.
    #[func]
    fn acquire(
        &self,
        size: Vector2i,
        iterations: i64,
        #[opt(default = 0.5)] simulation_scale: f64,
    ) -> Option<Gd<FluidBufferSet>> {
        let subjects = ["acquire()'s size", "acquire()'s iterations", "acquire()'s simulation_scale"];
        let key = self.key(subjects, size, iterations, simulation_scale)?;
        Some(FluidBufferSet::holding(Lease::from(Some(&self.store), key), size, iterations))
    }

    /// Gives back a set from [method acquire]. It is cleared and kept, or freed if the pool is full or disabled.
    #[func]
    fn release(&self, set: Option<Gd<FluidBufferSet>>) {
        match set.clone().and_then(|mut set| set.bind_mut().lease.take()) {
            Some(mut lease) => drop(lease.swap_handle(set)),
            None => {
                let message = "is null or was already released. Release each set from acquire() once.";
                self.diagnostics.report(&self.base(), "release()'s set", "not in use", message);
            }
        }
    }

    /// Makes `count` (0 to 100) more free sets, as far as the limits leave room. The other arguments are those of
    /// [method acquire].
    #[func]
    fn prewarm(
        &self,
        size: Vector2i,
        iterations: i64,
        #[opt(default = 1)] count: i64,
        #[opt(default = 0.5)] simulation_scale: f64,
    ) {
        let subjects = ["prewarm()'s size", "prewarm()'s iterations", "prewarm()'s simulation_scale"];
        if let Some(key) = self.key(subjects, size, iterations, simulation_scale)
            && self.accepts("prewarm()'s count", COUNTS, &count)
        {
            self.store.borrow_mut().stock_sets(key, count);
        }
    }

    /// Makes what `count` more copies of `scene` need: a set for each controller, and layers for each capture with
    /// [member GroupNoiseCaptureViewport.pool_subviewports]. It reads the saved values, also of nested and inherited
    /// scenes, and runs none of the nodes' scripts. An area that fits the window takes the window's present size.
    #[func]
    fn prewarm_from_scene(&self, scene: Option<Gd<PackedScene>>, #[opt(default = 1)] count: i64) {
        let Some(scene) = scene else {
            let message = "is null. Give it a PackedScene.";
            return self.diagnostics.report(&self.base(), "prewarm_from_scene()'s scene", "missing", message);
        };
        if self.accepts("prewarm_from_scene()'s count", COUNTS, &count) {
            self.stock_for(&scene, count);
        }
    }

    /// Makes `count` more pairs of layers of `size` for a [GroupNoiseCaptureViewport], as far as the limits leave
    /// room. Layers hold nothing of a `group`, so a capture of any group can take them.
    #[func]
    fn prewarm_gncv(&self, size: Vector2i, group: StringName, #[opt(default = 1)] count: i64) {
        drop(group);
        if self.accepts("prewarm_gncv()'s size", SIDES, &size)
            && self.accepts("prewarm_gncv()'s count", COUNTS, &count)
        {
            self.store.borrow_mut().stock_layers(size, count);
        }
    }

    /// Starts to compile, on other threads, the shaders that nodes of `node_class` need: `FluidSimulationController`,
    /// `FluidRenderer3D` or `VfxParticleSystem3D`. Without a class it compiles those of all three. Call it on a loading
    /// screen, and await [signal warmed_up]. A node whose shaders are not ready starts when they are.
    #[func]
    fn warm_up(&mut self, #[opt(default = "")] node_class: GString) {
        let class = node_class.to_string();
        if self.base().is_inside_tree() {
            runtime::start(&self.base());
        }
        if !runtime::warm_up(Some(class.as_str()).filter(|class| !class.is_empty())) {
            let message = format!(
                "cannot be \"{class}\". Give it FluidSimulationController, FluidRenderer3D, VfxParticleSystem3D or nothing."
            );
            self.diagnostics.report(&self.base(), "warm_up()'s node_class", "unknown", message);
        }

        self.is_awaited = true;
    }

    /// Whether any shaders are being compiled.
    #[func]
    pub(super) fn is_warming_up(&self) -> bool {
        runtime::is_warming_up()
    }

    /// Counts the sets that are `in_use`, those that are `free`, and all that it has ever `created`; and, as
    /// `free_layers`, the free pairs of capture layers. `idle_bytes` is the video memory of all that is free. Small
    /// effects that are simulated together hold no set. If `created` grows during play, prewarm more.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let store = self.store.borrow();
        vdict! {
            "in_use" => store.in_use,
            "free" => store.sets.len() as i64,
            "created" => store.created,
            "idle_bytes" => store.idle_bytes() as i64,
            "free_layers" => store.layers.len() as i64,
        }
    }
}

impl FluidPool {
    fn accepts<T>(&self, subject: &'static str, rule: impl Rule<T>, value: &T) -> bool {
        rule.check(value)
            .map_err(|(kind, message)| self.diagnostics.report(&self.base(), subject, kind, message))
            .is_ok()
    }

    fn key(&self, subjects: [&'static str; 3], size: Vector2i, iterations: i64, scale: f64) -> Option<Key> {
        let valid = self.accepts(subjects[0], SIDES, &size)
            && self.accepts(subjects[1], crate::systems::ink::controller::ITERATIONS, &iterations)
            && self.accepts(subjects[2], crate::systems::ink::controller::SCALES, &scale);
        valid.then(|| (Layout::new(uvec2(size), scale as f32, uvec2(size).as_vec2()), iterations))
    }
}
