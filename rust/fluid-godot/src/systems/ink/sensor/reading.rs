//! Turns what the controllers have read into the sensors' values and signals.

use std::cell::RefCell;

use glam::{Vec2, Vec4};
use godot::prelude::*;

use super::FluidSensorNode;
use crate::systems::ink::controller::FluidSimulationController;

/// The share of the threshold at which a sensor leaves the ink.
const EXIT_SHARE: f32 = 0.75;

/// What one controller holds over one sensor.
pub struct Sample {
    pub sensor: InstanceId,
    pub controller: InstanceId,
    /// Premultiplied colour, and density.
    pub ink: Vec4,
    pub temperature: f32,
    /// In global pixels per second.
    pub velocity: Vec2,
}

/// What a sensor knows.
#[derive(Default)]
pub(super) struct Sensed {
    pub ink: Vec4,
    pub temperature: f32,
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

/// What lasts from reading the sensors to their signals, and to the next frame.
#[derive(Default)]
pub struct Sensing {
    /// The sensors that had samples in the last frame, in order.
    sampled: RefCell<Vec<InstanceId>>,
    crossings: RefCell<Vec<Crossing>>,
}

impl Sensing {
    /// Gives every sensor its samples of this frame. Whatever has none is out of all fluid.
    pub fn settle(&self, samples: &mut [Sample]) {
        samples.sort_by_key(|sample| sample.sensor);
        let update = |id: InstanceId, samples: &[Sample]| {
            if let Ok(mut sensor) = Gd::<FluidSensorNode>::try_from_instance_id(id) {
                sensor.bind_mut().take(id, samples, &mut self.crossings.borrow_mut());
            }
        };
        let mut sampled = self.sampled.borrow_mut();
        for id in sampled.drain(..) {
            if samples.binary_search_by_key(&id, |sample| sample.sensor).is_err() {
                update(id, &[]);
            }
        }
        for own in samples.chunk_by(|a, b| a.sensor == b.sensor) {
            update(own[0].sensor, own);
            sampled.push(own[0].sensor);
        }
    }

    /// Emits the frame's signals. Any handler may free any sensor or controller.
    pub fn announce(&self) {
        for Crossing { sensor, controller: id, entered } in self.crossings.take() {
            let Ok(mut sensor) = Gd::<FluidSensorNode>::try_from_instance_id(sensor) else { continue };
            let controller = Gd::<FluidSimulationController>::try_from_instance_id(id).ok();
            if sensor.bind_mut().sensed.cross(id, entered && controller.is_some()) {
                match controller {
                    Some(controller) if entered => sensor.signals().ink_entered().emit(&controller),
                    _ => sensor.signals().ink_exited().emit(controller.as_ref()),
                }
            }
        }
    }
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
    fn take(&mut self, sensor: InstanceId, samples: &[Sample], all: &mut Vec<Crossing>) {
        let (sensed, threshold) = (&mut self.sensed, self.threshold as f32);
        sensed.ink = samples.iter().map(|sample| sample.ink).sum();
        sensed.temperature = samples.iter().map(|sample| sample.temperature).sum();
        sensed.velocity = samples.iter().map(|sample| sample.velocity).sum();
        let holds = |id: &InstanceId| {
            samples.iter().any(|it| it.controller == *id && it.ink.w > EXIT_SHARE * threshold)
        };
        let left = sensed.inside.iter().filter(|id| !holds(id)).map(|id| (*id, false));
        let new = samples.iter().filter(|it| it.ink.w > threshold && !sensed.inside.contains(&it.controller));
        let crossings = left.chain(new.map(|sample| (sample.controller, true)));
        all.extend(crossings.map(|(controller, entered)| Crossing { sensor, controller, entered }));
        if std::mem::replace(&mut sensed.in_fluid, !samples.is_empty()) == samples.is_empty() {
            self.update_ticking();
        }
    }
}
