//! `VfxParticleSystem3D`: its exported settings, methods and signals.

mod frame;
mod lifecycle;
mod preview;

use godot::prelude::*;

use super::emitter::VfxParticleEmitter3D;
use crate::base::properties::{Any, Each, FAR, checked_class};

checked_class! {
    /// Plays its [VfxParticleEmitter3D] children as one effect: a fire, a fountain, an explosion.
    ///
    /// The particles are simulated on the GPU and stay in world space when the system moves, unless their emitter has
    /// [member VfxParticleEmitter3D.local_coords]. They obey pause and
    /// [member Engine.time_scale]. They need the Forward+ or Mobile renderer: elsewhere nothing is drawn, but time
    /// passes and [signal finished] is emitted. In the editor it plays while it or one of its emitters is
    /// selected, or [member autoplay] is on.
    pub struct VfxParticleSystem3D: Node3D {
        /// Calls [method play] when the node is ready.
        #[export]
        autoplay: bool = false => Any;
        /// The budget for all its emitters. The editor warns when their own
        /// [member VfxParticleEmitter3D.max_particles], which are the real limits, add up to more. It cannot
        /// change while the system plays.
        #[export(range = (1.0, 100000.0, 1.0, or_greater, exp))]
        max_particles: i64 = 10000 => 1..=1_000_000_000;
        /// The seconds that it runs ahead when it starts, so that a fire already burns.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        preprocess: f64 = 0.0 => 0.0..=fluid_sim::particles::MAX_LIFETIME;
        /// Multiplies the alpha of all its particles. Tween it to fade the effect out.
        #[export(range = (0.0, 1.0, 0.01))]
        global_alpha: f64 = 1.0 => 0.0..=1.0;

        /// Skips the simulation and the drawing while the bounds are out of the view of every camera that shows
        /// its world. Time still passes, and the particles catch up when they are seen again.
        #[export_group(name = "Bounds")]
        #[export]
        enable_visibility_culling: bool = false => Any;
        /// A box in world space that replaces the computed bounds, unless its size is zero. When it is out of
        /// view no particle is drawn.
        #[export]
        custom_bounding_box: Aabb = Aabb::default() => Each(-FAR..=FAR);
        /// Draws the bounds as orange lines while it plays, for debugging.
        #[export]
        show_particle_bounds: bool = false => Any;
    }

    state {
        /// Starts the editor's preview again.
        #[export_group(name = "Preview")]
        #[export_tool_button(fn = Self::restart, name = "Restart", icon = "Reload")]
        preview_restart: PhantomVar<Callable>,
        /// Freezes the editor's preview, or lets it go on.
        #[export_tool_button(fn = Self::pause, name = "Pause or Resume", icon = "Pause")]
        preview_pause: PhantomVar<Callable>,
        state: frame::PlaybackState,
        preview: preview::Preview,
    }

    api {
        /// Starts all emitters from their beginning. If it already plays, this only ends a pause: call
        /// [method restart] to replay a burst.
        #[func]
        fn play(&mut self) {
            self.begin();
        }

        /// Removes all particles, and starts all emitters from their beginning.
        #[func]
        fn restart(&mut self) {
            self.end();
            self.begin();
        }

        /// Freezes the particles, or lets them go on if they are frozen. It does nothing unless the system plays.
        #[func]
        fn pause(&mut self) {
            self.state.is_paused = self.state.is_playing && !self.state.is_paused;
            self.break_trail();
        }

        /// Removes all particles at once and frees their memory, without [signal finished]. To let them die out
        /// instead, turn [member VfxParticleEmitter3D.looping] off.
        #[func]
        fn stop(&mut self) {
            self.end();
            self.emitters().for_each(|mut emitter| emitter.bind_mut().rewind());
        }

        /// Whether it is between [method play] and [method stop] or [signal finished], paused or not.
        #[func]
        fn is_playing(&self) -> bool {
            self.state.is_playing
        }

        /// Whether [method pause] has frozen it.
        #[func]
        fn is_paused(&self) -> bool {
            self.state.is_paused
        }

        /// The sum of its emitters' [method VfxParticleEmitter3D.get_active_count].
        #[func]
        fn get_active_count(&self) -> i64 {
            self.emitters().map(|emitter| emitter.bind().get_active_count()).sum()
        }

        /// Its children that are emitters.
        #[func]
        fn get_emitters(&self) -> Array<Gd<VfxParticleEmitter3D>> {
            self.emitters().collect()
        }

        /// [member custom_bounding_box], or else a box in world space that holds every particle as of the last
        /// frame. Without particles it has no size.
        #[func]
        fn get_world_bounding_box(&self) -> Aabb {
            let origin = || self.base().is_inside_tree().then(|| self.base().get_global_position());
            let empty = || Aabb::new(origin().unwrap_or_default(), Vector3::ZERO);
            self.custom_bounds().or(self.state.bounds).map_or_else(empty, frame::aabb)
        }

        /// Call it when the system jumps to another place while it emits. Otherwise that frame's particles are
        /// spread along the way there, as they are for any movement. One that was paused, hidden or idle needs no call.
        #[func]
        fn break_trail(&mut self) {
            self.emitters().for_each(|mut emitter| emitter.bind_mut().break_trail());
        }

        /// Emitted when no emitter emits any more and the last particle has died. The system has then stopped.
        #[signal]
        pub fn finished();
    }
}

impl VfxParticleSystem3D {
    fn emitters(&self) -> impl Iterator<Item = Gd<VfxParticleEmitter3D>> + use<> {
        let node = self.to_gd().upcast::<Node>();
        (0..node.get_child_count()).filter_map(move |index| node.get_child(index)?.try_cast().ok())
    }
}
