//! A controller's frame: taking buffers, waking, planning and falling asleep.

use fluid_sim::ink::{
    Area, BrushInput, Contact, ForceInput, Frame, Input, Layout, PICTURE_SLOTS, Pose, Simulation, Texture,
};
use glam::{Affine2, Vec2, Vec4};
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::slack::Slack;
use super::{Buffers, Domain, FluidSimulationController, FluidTexture, Space};
use crate::runtime::clock::UnscaledClock;
use crate::scene::held::Held;
use crate::systems::ink::pool::Lease;
use crate::systems::ink::world::{Meeting, Reach};

/// The most splats, and the most stamps, that wait for one frame.
pub const MAX_WAITING: usize = 4096;

/// A call of `splat()`, in global pixels.
pub(super) struct Splat {
    pub position: Vec2,
    pub radius: f32,
    pub color: Vec4,
    pub velocity: Vec2,
    /// Where the controller's parallax node stood. The camera may move it before the splat lands.
    pub parallax: Option<Affine2>,
}

/// A controller's running state.
#[derive(Default)]
pub(super) struct ControllerState {
    /// What scripts have asked for. They let go of the buffers before those are freed.
    textures: Vec<(Texture, Gd<FluidTexture>)>,
    started: Option<(Simulation, Lease)>,
    /// Whether the one frame of a deferred init has passed.
    waited: bool,
    pub awake: bool,
    had_input: bool,
    /// Whether it finished in the last frame.
    just_finished: bool,
    pub splats: Vec<Splat>,
    /// Input that came while no step could take it.
    held: Vec<Held>,
    /// Whether the domain is the world's and whether it is fitted, as of the last frame.
    space: (bool, bool),
    /// The area of the frame before the latest.
    earlier_area: Option<Area>,
    /// While it runs with `ignore_time_scale`.
    pub clock: Option<UnscaledClock>,
    /// The nearest parallax node above it, while it is in the tree.
    pub parallax: Option<Gd<CanvasItem>>,
    pub slack: Slack,
    /// Whether it is inside a `CanvasGroup`.
    pub grouped: bool,
    reach: Reach,
}

/// What a controller has to announce after a frame.
#[derive(Clone, Copy)]
pub enum Event {
    WokeUp,
    FellAsleep {
        finished: bool,
    },
    /// A frame has passed since it finished, and no handler has started it again.
    Over,
}

impl ControllerState {
    /// Takes buffers, unless it has some.
    pub fn start(&mut self, layout: Layout, iterations: i64) {
        if self.started.is_none() {
            let lease = Lease::take(layout, iterations);
            self.started = Some((Simulation::new(lease.buffers().fields()), lease));
        }
    }

    pub fn release(&mut self) {
        let started = self.started.take();
        self.update_textures();
        drop(started);
    }

    pub fn clear(&mut self) {
        self.splats.clear();
        self.held.clear();
        self.started.iter_mut().for_each(|(simulation, _)| simulation.clear());
    }

    pub fn lift_brushes(&mut self) {
        self.started.iter_mut().for_each(|(simulation, _)| simulation.lift_brushes());
    }

    pub fn has_waiting_input(&self) -> bool {
        !(self.splats.is_empty() && self.held.is_empty())
    }

    /// The buffers, unless they hold what is about to be cleared.
    pub fn filled_buffers(&self) -> Option<&Buffers> {
        self.started
            .as_ref()
            .filter(|(simulation, _)| !simulation.is_unfilled())
            .map(|(_, lease)| lease.buffers())
    }

    pub fn simulation(&self) -> Option<&Simulation> {
        self.started.as_ref().map(|(simulation, _)| simulation)
    }

    /// The area that the picture on screen covers, once there is one.
    pub fn shown_area(&self) -> Option<Area> {
        self.earlier_area.filter(|_| crate::runtime::shows_late()).or(self.simulation()?.area())
    }

    pub fn texture(&mut self, kind: Texture) -> Gd<FluidTexture> {
        let index = self.textures.iter().position(|(known, _)| *known == kind).unwrap_or_else(|| {
            self.textures.push((kind, FluidTexture::new_gd()));
            self.textures.len() - 1
        });
        self.update_textures();
        self.textures[index].1.clone()
    }

    fn update_textures(&mut self) {
        let fields = self.simulation().map(Simulation::fields);
        for (kind, texture) in &mut self.textures {
            if texture.bind_mut().show(fields, *kind) {
                // Listeners are scripts, which must not run while the controller is borrowed.
                texture.call_deferred("emit_changed", &[]);
            }
        }
    }
}

impl FluidSimulationController {
    /// Whether it has work in the next frame even without new input.
    pub fn is_busy(&self) -> bool {
        let state = &self.state;
        state.awake || state.just_finished || state.has_waiting_input() || state.filled_buffers().is_none()
    }

    /// This frame's domain; `None` while its transform is broken.
    pub fn begin_frame(&mut self) -> Option<Domain> {
        let domain = self.domain();
        let placed = self.base().get_global_transform();
        if !(placed.is_finite() && domain.area.origin.is_finite() && domain.area.size.is_finite()) {
            let message = "is not finite, or the view's is not. Check what sets its position and scale.";
            self.diagnostics.report(&self.base(), "transform", "not finite", message);
            return None;
        }
        if std::mem::replace(&mut self.state.waited, true) {
            self.state.start(domain.layout, self.pressure_iterations);
        }
        Some(domain)
    }

    /// Adds splats and held input to the frame's `brushes`, or holds them all for a later frame.
    /// Returns whether this frame takes a step.
    pub fn take_input(&mut self, domain: &Domain, brushes: &mut Vec<BrushInput>) -> bool {
        let max_speed = self.max_velocity as f32 * domain.area.unit();
        let state = &mut self.state;
        if domain.from_global.is_finite() {
            brushes.extend(state.splats.drain(..).map(|splat| {
                let to_domain = match splat.parallax.filter(|_| domain.parallax.is_some()) {
                    Some(then) if domain.space != Space::Screen => {
                        domain.from_layer * crate::scene::drawn::inverse(then)
                    }
                    _ => domain.from_global,
                };
                let pose = Pose {
                    pivot: to_domain.transform_point2(splat.position),
                    basis: to_domain.matrix2 * splat.radius,
                    offset: Vec2::ZERO,
                };
                let velocity = to_domain.transform_vector2(splat.velocity).clamp_length_max(max_speed);
                crate::systems::ink::brush::splat(pose, splat.color, velocity)
            }));
        }
        if state.started.is_none() || domain.delta == 0.0 {
            // A stroke is only kept for the one frame of a deferred init. Over a pause it is broken.
            let keeps = |brush: &BrushInput| {
                matches!(brush.contact, Contact::Stamp | Contact::Splat(_)) || domain.delta > 0.0
            };
            let room = MAX_WAITING.saturating_sub(state.held.len());
            state.held.extend(brushes.drain(..).filter(keeps).take(room).map(Held::new));
            state.lift_brushes();
            return false;
        }
        brushes.splice(..0, state.held.drain(..).filter_map(Held::release));
        state.awake || !self.auto_sleep_enabled || emits(brushes)
    }

    /// Adds this frame's passes, and draws. Buffers that the frame reads for the last time go to `retired`.
    pub fn plan(
        &mut self,
        domain: &Domain,
        frame: &mut Frame,
        brushes: &[BrushInput],
        forces: &[ForceInput],
        retired: &mut Vec<Lease>,
    ) -> Option<Event> {
        let event = self.wake_or_sleep(emits(brushes));
        let settings = self.settings(domain);
        let space = (self.world_space, self.auto_fit_to_window);
        let same_space = std::mem::replace(&mut self.state.space, space) == space;
        let controller = self.to_gd().upcast();
        let (simulation, lease) = self.state.started.as_mut()?;
        if simulation.fields().layout != domain.layout {
            retired.push(std::mem::replace(lease, Lease::take(domain.layout, self.pressure_iterations)));
            simulation.move_to(lease.buffers().fields());
        }
        if !same_space {
            simulation.lift_brushes();
        }
        let anchored = self.world_space && same_space;
        let delta = if self.state.awake { domain.delta } else { 0.0 };
        self.state.earlier_area = simulation.area().filter(|_| same_space);
        let reach = &mut self.state.reach;
        if self.state.awake {
            let (diagnostics, layer, mask) = (&self.diagnostics, self.collision_layer, self.collision_mask);
            reach.meet(&Meeting { controller, diagnostics, domain, same_space, layer, mask }, simulation);
        } else {
            reach.clear();
        }
        simulation.plan(
            frame,
            &Input {
                delta,
                area: domain.area,
                anchored,
                settings: &settings,
                brushes,
                forces,
                obstacles: &reach.obstacles,
                sensors: &reach.sensors,
            },
        );

        if simulation.is_out_of_slots() {
            let message = format!(
                "use more than {PICTURE_SLOTS} different textures at once. Put some in one atlas, or add a controller."
            );
            self.diagnostics.report(
                &self.base(),
                "its brushes, effects, obstacles and sensors",
                "too many textures",
                message,
            );
        }
        self.state.update_textures();
        self.update_display(domain, delta);
        event
    }

    fn wake_or_sleep(&mut self, emitting: bool) -> Option<Event> {
        let state = &mut self.state;
        let (simulation, _) = state.started.as_mut()?;
        state.had_input |= emitting;
        let stays_awake = emitting || !self.auto_sleep_enabled || (state.awake && !simulation.is_spent());
        let just_finished = std::mem::take(&mut state.just_finished);
        match (std::mem::replace(&mut state.awake, stays_awake), stays_awake) {
            (false, true) => Some(Event::WokeUp),
            (true, false) => {
                simulation.clear();
                state.just_finished = std::mem::take(&mut state.had_input);
                Some(Event::FellAsleep { finished: state.just_finished })
            }
            (false, false) if just_finished && !state.has_waiting_input() => Some(Event::Over),
            _ => None,
        }
    }

    /// The node that `free_when_finished` frees.
    fn effect_root(&self) -> Gd<Node> {
        let node = self.base();
        let main_scene = node.is_inside_tree().then(|| node.get_tree().get_current_scene()).flatten();
        let is_effect = |root: &Gd<Node>| Some(root) != main_scene.as_ref() && !root.is_class("Viewport");
        let own_scene = (!node.get_scene_file_path().is_empty()).then(|| self.to_gd().upcast());
        own_scene
            .or(node.get_owner())
            .or(node.get_parent())
            .filter(is_effect)
            .unwrap_or_else(|| self.to_gd().upcast())
    }
}

fn emits(brushes: &[BrushInput]) -> bool {
    brushes.iter().any(|brush| brush.contact != Contact::Lifted)
}

impl Event {
    /// Emits its signals. Any handler may have freed the controller.
    pub fn announce(self, controller: Gd<FluidSimulationController>) {
        let alive = || Some(&controller).filter(|it| it.is_instance_valid());
        match self {
            Self::WokeUp => _ = alive().inspect(|it| it.signals().woke_up().emit()),
            Self::FellAsleep { finished } => {
                alive().inspect(|it| it.signals().fell_asleep().emit());
                alive().filter(|_| finished).inspect(|it| it.signals().finished().emit());
            }
            Self::Over if controller.is_instance_valid() && controller.bind().free_when_finished => {
                let mut root = controller.bind().effect_root();
                root.queue_free();
            }
            Self::Over => {}
        }
    }
}
