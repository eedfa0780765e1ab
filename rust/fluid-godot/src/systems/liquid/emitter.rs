//! `FluidLiquidEmitter2D` and `FluidLiquidEmitter3D`, and what one does to a liquid.

use fluid_sim::liquid::{Emitter, SourceMode};
use glam::{Mat4, Vec3, Vec4};
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;

use super::tank::Grid;
use super::{listed, system};
use crate::base::convert::{affine, flat_mat4, mat4, vec2, vec3, vec4};
use crate::base::gizmo_lines::{GizmoLines, Handle, Pen};
use crate::base::lines_3d::sphere;
use crate::base::properties::{Any, Choices, Each, FAR, LAYERS, checked_class};
use crate::runtime::Listed;
use crate::runtime::rounds::{Progress, Rounds};
use crate::scene::drawn;
use crate::scene::worlds::scenario_of;

/// An emitter that crosses this share of the box in one frame was put there, and leaves no trail.
const JUMP: f32 = 0.25;
/// The gizmo's arrow is as long as the way of so many seconds.
const ARROW_SECONDS: f32 = 0.2;

/// An emitter that emits, in one frame and in global units.
pub struct Spout {
    pub id: InstanceId,
    /// Its canvas or scenario.
    pub space: Rid,
    pub mask: i64,
    mode: SourceMode,
    /// From the unit sphere.
    transform: Mat4,
    velocity: Vec3,
    color: Vec4,
    duration: f32,
    round: u32,
}

/// What one liquid remembers of an emitter.
#[derive(Default)]
pub struct Visit {
    progress: Progress,
    has_filled: bool,
    /// On the grid.
    centre: Option<Vec3>,
}

/// A colour as particles hold it: premultiplied, so that it mixes with the liquid's own.
pub fn dye(color: Color) -> Vec4 {
    vec4(color).with_w(1.0) * color.a
}

impl Visit {
    /// What the emitter does in the next `delta` seconds. If the liquid `is_restored`, it has been filled.
    pub fn emit(&mut self, spout: &Spout, grid: Grid, delta: f32, is_restored: bool) -> Option<Emitter> {
        if self.progress.enter(spout.round) {
            (self.has_filled, self.centre) = (false, None);
        }
        let transform = grid.from_global * spout.transform;
        let (centre, fills) = (transform.w_axis.truncate(), spout.mode == SourceMode::Fill);
        let left = self.progress.advance(if fills { 0.0 } else { spout.duration }, delta);
        self.has_filled |= is_restored;
        if left <= delta {
            system().finished.borrow_mut().push((spout.id, spout.round));
        }
        let before = if delta > 0.0 { self.centre.replace(centre) } else { None };
        let emitter = Emitter {
            key: spout.id.to_i64() as u64,
            mode: spout.mode,
            transform,
            is_box: false,
            came_from: before
                .filter(|it| it.distance(centre) < JUMP * grid.layout.inner().max_element())
                .unwrap_or(centre),
            velocity: grid.from_global.transform_vector3(spout.velocity),
            share: (left / delta.max(1e-9)).min(1.0),
            color: spout.color,
        };
        let acts = left > 0.0 && emitter.cells_in(grid.layout) > 0.0;
        (acts && !(fills && std::mem::replace(&mut self.has_filled, true))).then_some(emitter)
    }
}

/// Turns an emitter off and says so, unless it has started again. A handler may free any node.
pub fn finish(id: InstanceId, round: u32) {
    let Ok(mut node) = Gd::<Node>::try_from_instance_id(id) else { return };
    let has_ended = match_class! { node.clone(),
        mut it @ FluidLiquidEmitter2D => it.bind_mut().end(round),
        mut it @ FluidLiquidEmitter3D => it.bind_mut().end(round),
        _ => false,
    };
    if has_ended {
        node.emit_signal("finished", &[]);
    }
}

/// Declares an emitter, with the properties that only its dimension has in the braces.
macro_rules! emitter_class {
    ($(#[$($doc:tt)*])* $class:ident: $base:ident, $virtuals:ident, $notification:ident, $flags:ident { $($own:tt)* }) => {
        checked_class! {
            $(#[$($doc)*])*
            pub struct $class: $base {
                /// What it does. It acts on every liquid that it overlaps.
                #[export(enum = (Pour, Fill, Drain))]
                mode: i64 = Self::MODE_POUR => Choices(3);
                /// Whether it acts. It turns itself off after [member duration].
                #[export]
                emitting: bool = true => Any;
                /// The seconds that it pours or drains for. At 0 it goes on.
                #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
                duration: f64 = 0.0 => 0.0..=FAR;
                $($own)*
                /// The colour of new liquid. Its alpha is how far that replaces the liquid's own `color`, so by default
                /// it does not.
                #[export]
                color: Color = Color::TRANSPARENT_WHITE => Each(0.0..=1.0);

                /// It acts on the liquids that have one of these layers in their `collision_layer`.
                #[export_group(name = "Collision")]
                #[export($flags)]
                collision_mask: i64 = 1 => LAYERS;
            }

            state {
                listed: Option<Listed>,
                rounds: Rounds,
            }

            api {
                /// Starts again: it fills once more, or pours or drains for a whole [member duration].
                #[func]
                fn restart(&mut self) {
                    self.emitting = true;
                    self.rounds.update(true, true);
                    self.changed("emitting");
                }

                /// Emitted when [member duration] is over.
                #[signal]
                fn finished();

                /// Pours a stream as wide as itself, at [member velocity].
                #[constant]
                const MODE_POUR: i64 = 0;
                /// Fills itself once each time it starts, where there is no liquid yet.
                #[constant]
                const MODE_FILL: i64 = 1;
                /// Removes the liquid that enters it.
                #[constant]
                const MODE_DRAIN: i64 = 2;
            }
        }

        #[godot_api]
        impl $virtuals for $class {
            fn on_notification(&mut self, what: $notification) {
                match what {
                    $notification::ENTER_TREE | $notification::EXTENSION_RELOADED => self.rejoin(),
                    $notification::EXIT_TREE => self.listed = None,
                    _ => {}
                }
            }

            fn on_validate_property(&self, property: &mut godot::register::info::PropertyInfo) {
                crate::base::properties::hide_if(property, |name| match self.mode {
                    Self::MODE_FILL => name == "duration",
                    Self::MODE_DRAIN => name == "velocity" || name == "color",
                    _ => false,
                });
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let warnings = [
                    (self.collision_mask == 0, "It reaches no layer, so it does nothing. Tick one in collision_mask."),
                    (
                        self.color.a == 0.0 && self.color != Color::TRANSPARENT_WHITE,
                        "Its color has no alpha, so it pours the liquid's own. Raise the alpha.",
                    ),
                ];
                warnings.into_iter().filter(|it| it.0).map(|it| GString::from(it.1)).collect()
            }
        }

        impl $class {
            /// Starts or stops running, on entering the tree and with the editor's preview.
            pub fn rejoin(&mut self) {
                self.listed = None;
                self.listed = listed(&self.to_gd().upcast(), |all| &all.emitters);
            }

            pub(super) fn spout(&self) -> Option<Spout> {
                let node = self.base();
                (self.emitting && (node.can_process() || self.mode == Self::MODE_FILL)).then_some(())?;
                let (space, placed, velocity) = self.place()?;
                if !placed.is_finite() {
                    let message = "is not finite. Check what sets the position and scale.";
                    self.diagnostics.report(&node, "transform", "not finite", message);
                    return None;
                }
                Some(Spout {
                    id: node.instance_id(),
                    space,
                    mask: self.collision_mask,
                    mode: SourceMode::ALL[self.mode as usize],
                    transform: placed * Mat4::from_scale(Vec3::splat(self.radius as f32)),
                    velocity: placed.transform_vector3(velocity).normalize_or_zero() * velocity.length(),
                    color: dye(self.color),
                    duration: self.duration as f32,
                    round: self.rounds.current(&node, self.duration),
                })
            }

            fn end(&mut self, round: u32) -> bool {
                self.rounds.end(&mut self.emitting, round)
            }

            fn changed(&mut self, property: &str) {
                self.rounds.update(self.emitting, property == "mode");
                if self.listed.is_some() {
                    system().is_busy.set(true);
                }
            }
        }
    };
}

emitter_class! {
    /// Pours liquid into a [FluidLiquid2D], fills a circle of it, or drains it.
    FluidLiquidEmitter2D: Node2D, INode2D, CanvasItemNotification, flags_2d_physics {
        /// Half the width of its stream, or the radius of the circle that it fills or drains.
        #[export(range = (1.0, 200.0, 0.5, or_greater, suffix = "px"))]
        radius: f64 = 14.0 => 0.01..=FAR;
        /// Of new liquid. It turns with the node. Without one, a stream runs out downwards.
        #[export(range = (-1000.0, 1000.0, 1.0, or_greater, or_less, suffix = "px/s"))]
        velocity: Vector2 = Vector2::ZERO => Each(-1e6..=1e6);
    }
}

emitter_class! {
    /// Pours liquid into a [FluidLiquid3D], fills a sphere of it, or drains it.
    FluidLiquidEmitter3D: Node3D, INode3D, Node3DNotification, flags_3d_physics {
        /// The radius of its stream, or of the sphere that it fills or drains.
        #[export(range = (0.01, 2.0, 0.005, or_greater, suffix = "m"))]
        radius: f64 = 0.15 => 1e-4..=FAR;
        /// Of new liquid. It turns with the node. Without one, a stream runs out downwards.
        #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less, suffix = "m/s"))]
        velocity: Vector3 = Vector3::ZERO => Each(-1e4..=1e4);
    }
}

impl FluidLiquidEmitter2D {
    fn place(&self) -> Option<(Rid, Mat4, Vec3)> {
        let placed = drawn::placement(&self.to_gd().upcast()).transform;
        Some((self.base().get_canvas(), flat_mat4(placed), vec2(self.velocity).extend(0.0)))
    }

    pub fn gizmo(&self) -> GizmoLines {
        let (mut lines, space) = (GizmoLines::default(), affine(self.base().get_global_transform()));
        let circle = space * glam::Affine2::from_scale(glam::Vec2::splat(self.radius as f32));
        lines.arc(Pen::Solid, circle, 0.0, std::f32::consts::TAU);
        if self.mode != Self::MODE_DRAIN && self.velocity != Vector2::ZERO {
            lines.line(Pen::Arrow, space, [glam::Vec2::ZERO, vec2(self.velocity) * ARROW_SECONDS]);
        }
        lines
    }

    pub fn handles(&self) -> Vec<Handle> {
        let (space, place) = (affine(self.base().get_global_transform()), glam::Vec2::X * self.radius as f32);
        vec![Handle {
            space,
            place,
            property: "radius",
            value: Box::new(|to| to.length().round().max(1.0).to_variant()),
        }]
    }
}

impl FluidLiquidEmitter3D {
    fn place(&self) -> Option<(Rid, Mat4, Vec3)> {
        let mut node = self.to_gd().upcast::<Node3D>();
        Some((scenario_of(&node), mat4(node.get_global_transform_interpolated()), vec3(self.velocity)))
    }

    /// Its sphere and its velocity, in the world.
    pub fn outline(&self) -> Vec<[Vector3; 2]> {
        let placed = self.base().get_global_transform();
        sphere(self.radius as f32)
            .chain([[Vector3::ZERO, self.velocity * ARROW_SECONDS]])
            .map(|line| line.map(|end| placed * end))
            .collect()
    }
}
