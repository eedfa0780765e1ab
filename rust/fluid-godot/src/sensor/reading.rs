//! Turns what the controllers have read into the sensors' values and signals.

use std::cell::RefCell;

use glam::{Vec2, Vec4};
use godot::prelude::*;

use super::FluidSensorNode;

/// The share of the threshold at which a sensor leaves the ink.
const EXIT_SHARE: f32 = 0.75;

/// What one controller holds over one sensor.
pub struct Sample {
    pub sensor: InstanceId,
    pub controller: InstanceId,
    /// Premultiplied colour, and density.
    pub ink: Vec4,
    /// In global pixels per second.
    pub velocity: Vec2,
}

/// What a sensor knows.
#[derive(Default)]
pub(super) struct Sensed {
    pub ink: Vec4,
    pub velocity: Vec2,
    /// Whether any controller has read it.
    pub in_fluid: bool,
    /// The controllers whose ink it has announced.
    pub inside: Vec<InstanceId>,
}

struct Crossing {
    sensor: InstanceId,
    controller: InstanceId,
    entered: bool,
}

thread_local! {
    /// The sensors that had samples in the last frame, in order.
    static SAMPLED: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
    static CROSSINGS: RefCell<Vec<Crossing>> = const { RefCell::new(Vec::new()) };
}

/// Gives every sensor its samples of this frame. Whatever has none is out of all fluid.
pub fn settle(samples: &mut [Sample]) {
    samples.sort_by_key(|sample| sample.sensor);
    let update = |id: InstanceId, samples: &[Sample]| {
        if let Ok(mut sensor) = Gd::<FluidSensorNode>::try_from_instance_id(id) {
            sensor.bind_mut().take(id, samples);
        }
    };
    SAMPLED.with_borrow_mut(|sampled| {
        for id in sampled.drain(..) {
            if samples.binary_search_by_key(&id, |sample| sample.sensor).is_err() {
                update(id, &[]);
            }
        }
        for own in samples.chunk_by(|a, b| a.sensor == b.sensor) {
            update(own[0].sensor, own);
            sampled.push(own[0].sensor);
        }
    });
}

/// Emits the frame's signals. Any handler may free any sensor or controller.
pub fn announce() {
    for Crossing { sensor, controller: id, entered } in CROSSINGS.take() {
        let Ok(mut sensor) = Gd::<FluidSensorNode>::try_from_instance_id(sensor) else { continue };
        let controller = Gd::<Node>::try_from_instance_id(id).ok();
        if sensor.bind_mut().sensed.cross(id, entered && controller.is_some()) {
            let signal = if entered { "ink_entered" } else { "ink_exited" };
            sensor.upcast::<Object>().emit_signal(signal, &[controller.to_variant()]);
        }
    }
}

pub fn shut_down() {
    SAMPLED.take();
    CROSSINGS.take();
}

impl Sensed {
    /// Returns whether that is news.
    fn cross(&mut self, controller: InstanceId, inside: bool) -> bool {
        let was_inside = self.inside.contains(&controller);
        self.inside.retain(|known| *known != controller);
        self.inside.extend(inside.then_some(controller));
        was_inside != inside
    }
}

impl FluidSensorNode {
    fn take(&mut self, sensor: InstanceId, samples: &[Sample]) {
        let (sensed, threshold) = (&mut self.sensed, self.threshold as f32);
        sensed.ink = samples.iter().map(|sample| sample.ink).sum();
        sensed.velocity = samples.iter().map(|sample| sample.velocity).sum();
        let holds = |id: &InstanceId| {
            samples.iter().any(|it| it.controller == *id && it.ink.w > EXIT_SHARE * threshold)
        };
        let left = sensed.inside.iter().filter(|id| !holds(id)).map(|id| (*id, false));
        let new = samples.iter().filter(|it| it.ink.w > threshold && !sensed.inside.contains(&it.controller));
        let crossings = left.chain(new.map(|sample| (sample.controller, true)));
        CROSSINGS.with_borrow_mut(|all| {
            all.extend(crossings.map(|(controller, entered)| Crossing { sensor, controller, entered }));
        });
        if std::mem::replace(&mut sensed.in_fluid, !samples.is_empty()) == samples.is_empty() {
            self.update_ticking();
        }
    }
}
