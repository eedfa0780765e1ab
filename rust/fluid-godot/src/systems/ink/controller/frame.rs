//! A controller's frame: taking buffers, waking, planning and falling asleep.

use fluid_sim::ink::{
    Area, BrushInput, Contact, Frame, Input, Layout, PICTURE_SLOTS, Pose, Settings, Simulation, Snapshot,
    Texture,
};
use glam::{Affine2, Vec2, Vec4};
use godot::classes::{CanvasItem, Viewport};
use godot::prelude::*;

use super::domain::KnownDomain;
use super::memory::{Late, Memory};
use super::pace::{Pace, ScreenWatch};
use super::slack::Slack;
use super::{Domain, FluidSimulationController, FluidTexture, Space};
use crate::runtime::clock::UnscaledClock;
use crate::runtime::preview;
use crate::scene::held::Held;
use crate::systems::ink::stain::Wet;
use crate::systems::ink::world::{Meeting, Reach};
use crate::systems::ink::{KERNELS, Turn, can_list};

/// The most splats, and the most stamps, that wait for one frame.
pub const MAX_WAITING: usize = 4096;

const SHORTEST_STEP: f32 = 1e-4;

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
    pub textures: Vec<(Texture, Gd<FluidTexture>)>,
    pub simulation: Simulation,
    /// A state that waits until it runs, and whether one was restored since its last frame.
    pub saved: Option<Snapshot>,
    pub is_restored: bool,
    /// While it is awake.
    pub memory: Option<Memory>,
    pub late: Late,
    /// Whether its layout changed in the last frame.
    pub was_resized: bool,
    /// A layout that the GPU had no memory for.
    pub refused: Option<Layout>,
    /// Whether the one frame of a deferred init has passed.
    pub waited: bool,
    pub awake: bool,
    /// Whether a brush has emitted since it last finished, however far away.
    had_input: bool,
    pub known: Option<KnownDomain>,
    pub settings: Settings,
    pub pace: Pace,
    pub screen: Option<ScreenWatch>,
    /// While it is in the tree.
    pub viewport: Option<Gd<Viewport>>,
    /// Whether it finished in the last frame.
    just_finished: bool,
    pub splats: Vec<Splat>,
    /// Input that came while no step could take it.
    held: Vec<Held>,
    /// Whether the domain is the world's and whether it is fitted, as of the last frame.
    pub space: (bool, bool),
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
    FellAsleep,
    Finished,
    /// A frame has passed since it finished, and no handler has started it again.
    Over,
}

/// What a controller has made of a frame's input.
#[derive(Clone, Copy, Default)]
pub struct Intake {
    /// The seconds of this frame's step, or 0.
    pub step: f32,
    /// Whether it can run in this frame.
    is_able: bool,
    /// Whether anything wakes it, and whether a brush of its own emits at all.
    is_touched: bool,
    is_fed: bool,
}

impl ControllerState {
    /// Lets go of its memory and its ink.
    pub fn release(&mut self) {
        let held = (self.memory.take(), std::mem::take(&mut self.late));
        (self.simulation, self.is_restored) = Default::default();
        self.update_textures(None);
        drop(held);
    }

    pub fn clear(&mut self) {
        self.splats.clear();
        self.held.clear();
        self.simulation.clear();
        (self.saved, self.is_restored) = (None, false);
    }

    /// The world has moved by `offset` global pixels, and by `in_domain` there.
    pub fn shift(&mut self, offset: Vec2, in_domain: Vec2) {
        self.simulation.shift(in_domain);
        self.saved.iter_mut().for_each(|snapshot| snapshot.shift(in_domain));
        self.earlier_area.iter_mut().for_each(|area| area.origin += in_domain);
        self.held.iter_mut().for_each(|held| held.shift(in_domain));
        self.splats.iter_mut().filter(|it| it.parallax.is_none()).for_each(|splat| splat.position += offset);
        self.reach = Reach::default();
    }

    pub fn has_waiting_input(&self) -> bool {
        !(self.splats.is_empty() && self.held.is_empty()) || self.is_restored || self.saved.is_some()
    }

    /// Its memory, unless that holds what is about to be cleared.
    pub fn filled_memory(&self) -> Option<&Memory> {
        self.memory.as_ref().filter(|_| !self.simulation.is_unfilled())
    }

    /// The area that the picture on screen covers, once there is one.
    pub fn shown_area(&self) -> Option<Area> {
        self.earlier_area.filter(|_| crate::runtime::shows_late()).or(self.simulation.area())
    }

    pub fn update_textures(&mut self, layout: Option<Layout>) {
        let fields = self.memory.as_ref().filter(|memory| !memory.is_shared()).map(Memory::fields);
        for (kind, texture) in &mut self.textures {
            if texture.bind_mut().show(fields, layout, *kind) {
                // Listeners are scripts, which must not run while the controller is borrowed.
                texture.call_deferred("emit_changed", &[]);
            }
        }
    }

    fn hold(&mut self, inputs: impl Iterator<Item = BrushInput>) {
        self.held.extend(inputs.take(MAX_WAITING.saturating_sub(self.held.len())).map(Held::new));
    }
}

impl FluidSimulationController {
    /// The live texture of one of its fields. From now on it keeps its fields to itself.
    pub(super) fn texture(&mut self, kind: Texture) -> Gd<FluidTexture> {
        let (layout, state) = (self.state.waited.then(|| self.layout()), &mut self.state);
        let index = state.textures.iter().position(|(known, _)| *known == kind).unwrap_or_else(|| {
            state.textures.push((kind, FluidTexture::new_gd()));
            state.textures.len() - 1
        });
        state.update_textures(layout);
        state.textures[index].1.clone()
    }

    /// Whether it has work in the next frame even without new input.
    fn is_busy(&self) -> bool {
        let state = &self.state;
        state.awake
            || state.just_finished
            || state.had_input
            || state.has_waiting_input()
            || self.stays_awake()
    }

    /// This frame's domain; `None` while its transform is broken, or in a turn in which only others catch up.
    pub fn begin_frame(&mut self, turn: &mut Turn) -> Option<Domain> {
        let delta = if turn.catch_up.is_some() { self.catch_up(turn)? } else { self.delta(turn) };
        self.tidy_memory(turn);
        let domain = self.follow_domain(delta);
        let is_placed = self.state.known.is_some() && domain.to_local.is_finite()
            || self.base().get_global_transform().is_finite();
        if !(is_placed && domain.area.origin.is_finite() && domain.area.size.is_finite()) {
            let message = "is not finite, or the view's is not. Check what sets its position and scale.";
            self.diagnostics.report(&self.base(), "transform", "not finite", message);
            return None;
        }
        Some(domain)
    }

    /// Adds splats and held input to the frame's `brushes`, or holds them for a later frame. `others_emit` says whether
    /// a sibling brush emits that is too far away to be among them.
    pub fn take_input(
        &mut self,
        domain: &Domain,
        brushes: &mut Vec<BrushInput>,
        others_emit: bool,
        catches_up: bool,
    ) -> Intake {
        self.add_splats(domain, brushes);
        let state = &mut self.state;
        let is_single = |brush: &BrushInput| matches!(brush.contact, Contact::Stamp | Contact::Splat(_));
        let touches = |it: &BrushInput| state.simulation.is_touched(it, domain.area, &state.settings);
        brushes.retain(|it| !(it.is_visitor && is_single(it)) || touches(it));
        let has_waited =
            std::mem::replace(&mut state.waited, true) || catches_up || self.ambient_color.a > 0.0;
        if !has_waited || domain.delta == 0.0 {
            brushes.retain(|it| {
                it.wakes()
                    && (!it.is_visitor || state.simulation.is_touched(it, domain.area, &state.settings))
            });
            // A stroke is only kept for the one frame of a deferred init. Over a pause it is broken.
            state.hold(brushes.drain(..).filter(|brush| is_single(brush) || domain.delta > 0.0));
            let is_scrubbed = preview::current().is_some_and(|(_, preview)| preview.is_even);
            if !(std::mem::take(&mut state.pace.is_stepped) || is_scrubbed) {
                state.simulation.lift_brushes();
            }
            let is_able = domain.delta == 0.0 && KERNELS.are_ready();
            return Intake { is_able, is_touched: state.is_restored, ..Intake::default() };
        }
        if !state.held.is_empty() {
            brushes.splice(..0, state.held.drain(..).filter_map(Held::release));
        }
        let is_touched = state.is_restored
            || brushes
                .iter()
                .any(|it| it.wakes() && state.simulation.is_touched(it, domain.area, &state.settings));
        let is_fed = is_touched
            || others_emit
            || brushes.iter().any(|it| it.contact != Contact::Lifted && !it.is_visitor);
        let mut intake = Intake { step: 0.0, is_able: true, is_touched, is_fed };
        if state.awake || is_touched || self.stays_awake() {
            let is_urgent =
                |it: &Self| catches_up || !it.state.awake || it.state.simulation.has_new_stroke(brushes);
            intake.step = self.take_step(domain.delta, is_urgent);
            if intake.step == 0.0 {
                self.state.hold(brushes.drain(..).filter(is_single));
            }
        }
        intake
    }

    fn add_splats(&mut self, domain: &Domain, brushes: &mut Vec<BrushInput>) {
        if self.state.splats.is_empty() || !domain.from_global.is_finite() {
            return;
        }
        let max_speed = self.max_velocity as f32 * domain.area.unit();
        brushes.extend(self.state.splats.drain(..).map(|splat| {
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

    /// Adds this frame's passes, and draws. Returns whether it needs the next frame.
    pub fn plan(&mut self, domain: &Domain, intake: Intake, frame: &mut Frame, turn: &mut Turn) -> bool {
        let space = (self.world_space, self.auto_fit_to_window);
        let same_space = std::mem::replace(&mut self.state.space, space) == space;
        if !same_space {
            self.state.simulation.lift_brushes();
        }
        if intake.is_able {
            self.wake_or_sleep(domain, intake, turn);
        }
        if self.state.awake && self.state.refused != Some(domain.layout) {
            self.notice_material();
            self.house(domain.layout, frame, turn);
            self.step(domain, intake.step, same_space, frame, turn);
        } else if domain.delta > 0.0 && intake.is_able {
            // It is not told of a visitor that has gone away, and would join its strokes when that is back.
            turn.brushes.retain(|brush| !brush.is_visitor);
            self.state.simulation.watch(&turn.brushes, domain.delta);
        }
        self.state.update_textures(
            intake.is_able.then_some(domain.layout).or(self
                .state
                .memory
                .as_ref()
                .map(|it| it.fields().layout)),
        );
        self.update_display(domain, turn);
        self.is_busy()
    }

    fn step(&mut self, domain: &Domain, delta: f32, same_space: bool, frame: &mut Frame, turn: &mut Turn) {
        self.state.earlier_area = self.state.simulation.area().filter(|_| same_space);
        // In a pause a fog still follows the camera, by steps that are too short to show.
        let has_moved = self.state.earlier_area.is_some_and(|area| area != domain.area);
        let follows =
            domain.delta == 0.0 && self.ambient_color.a > 0.0 && self.world_space && self.auto_fit_to_window;
        let domain =
            &Domain { delta: if follows && has_moved { SHORTEST_STEP } else { domain.delta }, ..*domain };
        let delta = if follows { domain.delta } else { delta };
        if turn.has_world {
            let (controller, diagnostics) = (self.to_gd().upcast(), &self.diagnostics);
            // While it catches up no sensor listens, and obstacles stand still after the first step.
            let layer = if turn.catch_up.is_some() { 0 } else { self.collision_layer };
            let frames =
                if turn.catch_up > Some(0) || follows { 0.0 } else { delta / domain.delta.max(1e-6) };
            let mask = self.collision_mask;
            let meeting = Meeting { controller, diagnostics, domain, same_space, frames, layer, mask };
            self.state.reach.meet(&meeting, Some(&self.state.simulation));
        } else {
            self.state.reach.clear();
        }
        if turn.has_stains && delta > 0.0 {
            let (fields, sharpness) = (self.state.simulation.fields(), self.sharpness(domain.area).as_vec2());
            turn.wet.push(Wet::new(domain, fields, sharpness, delta));
        }
        let ControllerState { simulation, settings, reach, pace, .. } = &mut self.state;
        settings.skips_tiles = domain.layout.has_tiles() && can_list();
        let input = Input {
            delta,
            area: domain.area,
            anchored: self.world_space && same_space,
            settings,
            brushes: &turn.brushes,
            forces: &turn.forces,
            obstacles: &reach.obstacles,
            sensors: &reach.sensors,
        };
        simulation.plan(frame, &input);
        if self.queryable && pace.behind == 0.0 {
            simulation.summarize(frame);
        }
        if simulation.is_out_of_slots() {
            let message = format!(
                "use more than {PICTURE_SLOTS} different textures at once. Put some in one atlas, or add a controller."
            );
            let subject = "its brushes, effects, obstacles and sensors";
            self.diagnostics.report(&self.base(), subject, "too many textures", message);
        }
    }

    fn wake_or_sleep(&mut self, domain: &Domain, intake: Intake, turn: &mut Turn) {
        let stays_awake = self.stays_awake();
        let state = &mut self.state;
        state.had_input |= intake.is_fed | std::mem::take(&mut state.is_restored);
        let has_ink = || state.awake && !state.simulation.is_spent() && state.refused != Some(domain.layout);
        let awake = intake.is_touched || stays_awake || has_ink();
        let was_awake = std::mem::replace(&mut state.awake, awake);
        // In a pause no brush emits, which does not mean that they have stopped.
        let finishes = !awake
            && !intake.is_fed
            && (was_awake || domain.delta > 0.0)
            && std::mem::take(&mut state.had_input);
        let is_over = std::mem::replace(&mut state.just_finished, finishes)
            && !(awake || intake.is_fed || state.has_waiting_input());
        if was_awake && !awake {
            turn.retired.extend(state.memory.take());
            state.simulation.start_in(None);
            state.reach.clear();
        }
        let events = [
            (awake && !was_awake, Event::WokeUp),
            (was_awake && !awake, Event::FellAsleep),
            (finishes, Event::Finished),
            (is_over, Event::Over),
        ];
        for (_, event) in events.into_iter().filter(|(happens, _)| *happens) {
            self.display.invalidate();
            turn.events.push((self.to_gd(), event));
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

impl Event {
    /// Emits its signal. Any handler may have freed the controller.
    pub fn announce(self, controller: Gd<FluidSimulationController>) {
        match self {
            _ if !controller.is_instance_valid() => {}
            Self::WokeUp => controller.signals().woke_up().emit(),
            Self::FellAsleep => controller.signals().fell_asleep().emit(),
            Self::Finished => controller.signals().finished().emit(),
            Self::Over if controller.bind().free_when_finished => {
                let mut root = controller.bind().effect_root();
                root.queue_free();
            }
            Self::Over => {}
        }
    }
}
