//! `VfxParticleEmitter3D`: its exported settings, methods and constants.

mod contact;
mod frame;
mod gizmo;
mod inspector;
mod lifecycle;
mod look;
mod materials;
mod snapshot;

use fluid_sim::particles::Shape;
use fluid_sim::particles::{MAX_LIFETIME, MAX_PARTICLES};
use godot::classes::{Curve, Gradient, Material, Mesh, Texture2D};
use godot::prelude::*;

pub use self::contact::Search;
pub use self::frame::Showing;
use super::rules::{Reveals, Span};
use crate::base::properties::MAX_COLOR;
use crate::base::properties::{Any, Choices, Each, LAYERS, Rule, Switch, checked_class};

/// The most metres, and metres per second, of any setting. Paths then stay finite in 32 bits.
const HUGE: f64 = 1e6;
/// The greatest size and spin, which are kept in half floats.
const LARGE: f64 = 1e4;

checked_class! {
    /// One kind of particle in a [VfxParticleSystem3D]: where they are born, how they move and how they look.
    ///
    /// It must be a direct child of the system. The shape and the velocities follow its global position and the
    /// directions of its axes, so they turn and mirror with it; the size of its scale is ignored. A `Vector2` is a
    /// range, from which each particle draws its own value between x and y. Every setting can change while it
    /// plays: ranges and the shape then apply to new particles, and all else to the living ones too.
    pub struct VfxParticleEmitter3D: Node3D {
        /// The most particles that live at once. While it is full, births are left out. About
        /// [member emission_rate] times the mean [member lifetime] are needed.
        #[export(range = (1.0, 100000.0, 1.0, or_greater, exp))]
        max_particles: i64 = 1000 => 1..=i64::from(MAX_PARTICLES);

        /// Particles per second, at any frame rate. Fractions work: 0.5 is one every two seconds.
        #[export_group(name = "Emission")]
        #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "/s"))]
        emission_rate: f64 = 100.0 => 0.0..=1e9;
        /// Emits without end. Otherwise it stops after [member duration].
        #[export]
        looping: bool = true => Switch;
        /// For how long it emits without [member looping]. A burst is a high rate for a short time, and has
        /// [member emission_rate] times this many particles.
        #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "s"))]
        duration: f64 = 0.0 => 0.0..=HUGE;
        /// Where particles are born, evenly over its volume or area.
        #[export]
        shape: i64 = 0 => Choices(Shape::ALL.len() as i64), names = Shape::NAMES;
        /// The shape's radii in metres, or half the sides of a box. A cone has the radius x and the height y.
        #[export]
        shape_size: Vector3 = Vector3::ONE => Each(0.0..=HUGE);
        /// The most that a cone tilts a particle's velocity outwards, under 90 degrees.
        #[export(range = (0.0, 89.9, 0.1, degrees))]
        cone_angle: f64 = 30.0 => 0.0..=89.9999;
        /// With any value but 0 every playing has the same particles. At 0 each has new ones.
        #[export]
        seed: i64 = 0 => LAYERS;

        /// Whether the living particles move and turn with the emitter, as a shield's or a jet's do. Changing it
        /// starts the emitter again.
        #[export]
        local_coords: bool = false => Any;

        /// The range of a particle's life in seconds, above 0.
        #[export_group(name = "Particle")]
        #[export]
        lifetime: Vector2 = Vector2::new(1.0, 3.0) => Span(1e-7..=MAX_LIFETIME);
        /// The least velocity at birth on each of the emitter's axes, in metres per second. Raising it above
        /// [member velocity_max] raises that too.
        #[export]
        velocity_min: Vector3 = Vector3::new(0.0, 5.0, 0.0) => Each(-HUGE..=HUGE);
        /// The greatest velocity at birth on each axis. Lowering it below [member velocity_min] lowers that too.
        #[export]
        velocity_max: Vector3 = Vector3::new(0.0, 10.0, 0.0) => Each(-HUGE..=HUGE);
        /// The range of the size at birth: a billboard's side in metres, or a mesh's scale.
        #[export]
        start_size: Vector2 = Vector2::new(0.1, 0.3) => Span(0.0..=LARGE);
        /// The range of the size at death. It changes evenly in between.
        #[export]
        end_size: Vector2 = Vector2::new(0.01, 0.05) => Span(0.0..=LARGE);
        /// Multiplies the size over a particle's life, from its left end to its right.
        #[export]
        size_curve: Option<Gd<Curve>> = None => Any;
        /// The colour at birth. Values above 1 glow in an [Environment] that has glow.
        #[export]
        start_color: Color = Color::WHITE => Each(0.0..=MAX_COLOR);
        /// The colour at death. It changes evenly in between, as `Color.lerp()` does.
        #[export]
        end_color: Color = Color::TRANSPARENT_WHITE => Each(0.0..=MAX_COLOR);
        /// Multiplies the colour over a particle's life. To see it as it is, make both colours opaque white.
        #[export]
        color_ramp: Option<Gd<Gradient>> = None => Any;
        /// The share of its life over which a particle's alpha rises from 0, so that smoke does not pop up.
        #[export(range = (0.0, 1.0, 0.01))]
        fade_in: f64 = 0.0 => 0.0..=1.0;
        /// The range of the angle at birth, in radians. A billboard turns counter-clockwise on the screen, and a
        /// mesh around the emitter's Y axis.
        #[export]
        start_rotation: Vector2 = Vector2::new(0.0, std::f32::consts::TAU) => Span(-LARGE..=LARGE);
        /// The range of the spin, in radians per second.
        #[export]
        angular_velocity: Vector2 = Vector2::new(-1.0, 1.0) => Span(-LARGE..=LARGE);

        /// The acceleration in world space, in metres per second squared. Point it up for flames and smoke.
        #[export_group(name = "Physics")]
        #[export]
        gravity: Vector3 = Vector3::new(0.0, -9.8, 0.0) => Each(-HUGE..=HUGE);
        /// How quickly the air brakes a particle. At 1 about a third of its speed is left after a second.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
        damping: f64 = 0.0 => 0.0..=LARGE;
        /// The acceleration by eddies that swirl the particles about. Add some [member damping] to have them drift.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s²"))]
        turbulence: f64 = 0.0 => 0.0..=LARGE;
        /// The size of those eddies.
        #[export(range = (0.05, 10.0, 0.01, or_greater, suffix = "m"))]
        turbulence_size: f64 = 1.0 => 1e-3..=LARGE;

        /// What a particle does when it hits a [FluidObstacle3D]. Unless it is Off, one that falls into the water of a
        /// [FluidSurface3D] makes a ripple and is gone.
        #[export_group(name = "Collision")]
        #[export(enum = (Off, Bounce, Die))]
        collision_mode: i64 = Self::COLLISION_OFF => Choices(3);
        /// The share of its speed towards an obstacle that a particle rebounds with.
        #[export(range = (0.0, 1.0, 0.01))]
        bounce: f64 = 0.4 => 0.0..=1.0;
        /// How strongly an obstacle brakes a particle that glances off it or slides on it. 0 is ice.
        #[export(range = (0.0, 1.0, 0.01, or_greater))]
        friction: f64 = 0.3 => 0.0..=LARGE;
        /// It hits the obstacles and surfaces that have one of these layers in their `collision_layer`.
        #[export(flags_3d_physics)]
        collision_mask: i64 = 1 => LAYERS;
        /// Each [FluidForce3D] that has one of these layers in its `collision_mask` pushes the particles.
        #[export(flags_3d_physics)]
        collision_layer: i64 = 1 => LAYERS;

        /// Another emitter of the same system, which then only emits where this one's particles hit or die.
        #[export_group(name = "Sub Emitter", prefix = "sub_emitter_")]
        #[export(node_path = ("VfxParticleEmitter3D"))]
        sub_emitter_path: NodePath = NodePath::default() => Reveals;
        /// When it emits.
        #[export(enum = (Hit, Death))]
        sub_emitter_mode: i64 = Self::SUB_EMITTER_HIT => Choices(2);
        /// How many particles it emits each time.
        #[export(range = (1.0, 100.0, 1.0, or_greater))]
        sub_emitter_amount: i64 = 4 => 1..=i64::from(MAX_PARTICLES);

        /// How a particle covers what is behind it. A mesh's own material, or [member material], decides that for
        /// itself, and this then only says whether the particles are sorted.
        #[export_group(name = "Rendering")]
        #[export(enum = (Opaque, Masked, Translucent))]
        blend_mode: i64 = 2 => Choices(3);
        /// How far a translucent particle adds its light instead of covering: 0 for smoke, near 1 for fire and
        /// sparks. At 1 the order cannot be seen, so the sort is saved.
        #[export(range = (0.0, 1.0, 0.01))]
        additive: f64 = 0.0 => 0.0..=1.0;
        /// Stretches each particle along its way, by as far as it flies in this time. The top of its picture or mesh
        /// then points forwards. Sparks look right at about 0.03.
        #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "s"))]
        velocity_stretch: f64 = 0.0 => 0.0..=MAX_LIFETIME;
        /// Whether the scene's lights and shadows fall on the billboards, as on smoke or dust.
        #[export]
        lit: bool = false => Any;
        /// A translucent billboard fades out over this distance in front of what is behind it, so that it shows no edge
        /// where it cuts the ground.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
        soft_distance: f64 = 0.0 => 0.0..=LARGE;
        /// The billboards' picture, multiplied by their colour. Without one they are soft discs.
        #[export]
        texture: Option<Gd<Texture2D>> = None => Reveals;
        /// The columns and rows of frames in [member texture]. Each particle plays them once in its life, row
        /// by row.
        #[export]
        flipbook_tiles: Vector2i = Vector2i::ONE => Each(1.0..=1024.0);
        /// Draws each particle as this mesh, lit and with shadows, instead of as a billboard.
        #[export]
        mesh: Option<Gd<Mesh>> = None => Reveals;
        /// Replaces the mesh's materials. A material gets the particle's colour as the vertex colour, and a shader
        /// gets its velocity and the share of its life that has passed as `INSTANCE_CUSTOM`. If there is
        /// none at all, the mesh is matte and of that colour.
        #[export]
        material: Option<Gd<Material>> = None => Any;
        /// Multiplies the size of mesh particles.
        #[export(range = (0.01, 10.0, 0.01, or_greater))]
        mesh_scale: f64 = 1.0 => 1e-6..=LARGE;
        /// The render layers that the particles are on, as in [member VisualInstance3D.layers].
        #[export(flags_3d_render)]
        layers: i64 = 1 => LAYERS;

        /// A [FluidSimulationController] whose flow carries the particles, such as embers in a fire's vortices.
        #[export_group(name = "Flow")]
        #[export(node_path = ("FluidSimulationController"))]
        flow_controller_path: NodePath = NodePath::default() => Reveals;
        /// The node on whose plane the controller's area lies, centred: usually the quad that shows the fluid.
        /// When empty it is this emitter. The flow is the same at any distance from the plane.
        #[export(node_path = ("Node3D"))]
        flow_plane_path: NodePath = NodePath::default() => Any;
        /// Whether the plane stands like a [QuadMesh] or lies like a [PlaneMesh].
        #[export(enum = (Upright, Flat))]
        flow_plane_orientation: i64 = 0 => Choices(2);
        /// The width and height that the area has on the plane, in that node's own units.
        #[export]
        flow_plane_size: Vector2 = Vector2::new(2.0, 2.0) => Each(0.001..=HUGE);
        /// A [FluidVolume3D] whose air carries the particles, such as the embers of its fire. Its wind blows beyond its
        /// box too.
        #[export(node_path = ("FluidVolume3D"))]
        flow_volume_path: NodePath = NodePath::default() => Reveals;
        /// How quickly a particle takes on the air's velocity: 1 for a spark that mostly flies its own way, 20 for
        /// dust. Beyond the area, and while the fluid sleeps, the air is still and brakes.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "/s"))]
        flow_grip: f64 = 4.0 => 0.0..=LARGE;
    }

    state {
        state: frame::EmitterState,
        has_warned: bool,
    }

    api {
        /// Born at the emitter's origin.
        #[constant]
        const SHAPE_POINT: i64 = 0;
        /// Born within a sphere or an ellipsoid.
        #[constant]
        const SHAPE_SPHERE: i64 = 1;
        /// Born on the surface of a sphere or an ellipsoid.
        #[constant]
        const SHAPE_SPHERE_SURFACE: i64 = 2;
        /// Born within a box.
        #[constant]
        const SHAPE_BOX: i64 = 3;
        /// Born within a cone that opens upwards from the origin, and fanned out by [member cone_angle].
        #[constant]
        const SHAPE_CONE: i64 = 4;
        /// Born on a disc in the XZ plane.
        #[constant]
        const SHAPE_CIRCLE: i64 = 5;
        /// Born within the upper half of a sphere.
        #[constant]
        const SHAPE_HEMISPHERE: i64 = 6;
        /// Writes depth and ignores alpha: debris.
        #[constant]
        const BLEND_MODE_OPAQUE: i64 = 0;
        /// Writes depth, and is cut away where the alpha is under a half: leaves.
        #[constant]
        const BLEND_MODE_MASKED: i64 = 1;
        /// Blends with premultiplied alpha, from the farthest particle to the nearest: fire and smoke.
        #[constant]
        const BLEND_MODE_TRANSLUCENT: i64 = 2;
        /// The flow lies in the node's XY plane, with the top of the area towards +Y.
        #[constant]
        const FLOW_PLANE_UPRIGHT: i64 = 0;
        /// The flow lies in the node's XZ plane, with the top of the area towards -Z.
        #[constant]
        const FLOW_PLANE_FLAT: i64 = 1;
        /// Particles pass through everything.
        #[constant]
        const COLLISION_OFF: i64 = 0;
        /// They rebound, slide and come to rest.
        #[constant]
        const COLLISION_BOUNCE: i64 = 1;
        /// They are gone at their first hit.
        #[constant]
        const COLLISION_DIE: i64 = 2;
        /// The sub emitter emits at each hit, with its Y axis pointing away from the obstacle.
        #[constant]
        const SUB_EMITTER_HIT: i64 = 0;
        /// It emits where a particle dies, of age or by a hit.
        #[constant]
        const SUB_EMITTER_DEATH: i64 = 1;

        /// Emits `count` particles at once where it stands now, and starts its system if that does not play. For
        /// bursts alone, set [member emission_rate] to 0.
        #[func(gd_self)]
        fn emit_burst(mut this: Gd<Self>, count: i64) {
            let system = this.get_parent().and_then(|it| it.try_cast::<super::VfxParticleSystem3D>().ok());
            let stray = ("no system", "needs the emitter to be a child of a VfxParticleSystem3D that is in the tree.".into());
            let checks = [
                ("emit_burst()'s count", (0..=i64::from(MAX_PARTICLES)).check(&count)),
                ("emit_burst()", system.as_ref().filter(|_| this.is_inside_tree()).map(drop).ok_or(stray)),
            ];
            if this.bind().diagnostics.accepts(&this, checks) && count > 0 {
                system.into_iter().for_each(|mut it| it.bind_mut().keep_playing());
                let pose = snapshot::pose_of(this.get_global_transform());
                this.bind_mut().state.bursts.push((pose, count as u32));
            }
        }

        /// Whether it has emitted for its [member duration], without [member looping]. Particles may still live.
        #[func]
        fn is_finished(&self) -> bool {
            self.state.emitter.as_ref().is_some_and(|emitter| emitter.has_ended(self.emission_time()))
        }

        /// How many particles live. The GPU counts them: the figure is at most three frames old, and never makes
        /// the game wait. While they are not drawn, it is what the rate and the lifetimes lead one to expect.
        #[func]
        pub fn get_active_count(&self) -> i64 {
            self.state.count().into()
        }

        /// The seconds that it has played since [method VfxParticleSystem3D.play].
        #[func]
        fn get_elapsed_time(&self) -> f64 {
            self.state.emitter.as_ref().map_or(0.0, |emitter| emitter.elapsed())
        }

        /// Whether it has a [member mesh], and so draws no billboards.
        #[func]
        fn uses_mesh_renderer(&self) -> bool {
            self.mesh.is_some()
        }

        /// The global positions of the particles that were drawn in the last frame, in the order of their drawing.
        /// It waits for the GPU, so it is for tools and tests.
        #[func]
        fn get_particle_positions(&self) -> PackedVector3Array {
            self.state.positions()
        }
    }
}
