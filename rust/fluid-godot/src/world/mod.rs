//! The obstacles and sensors of the whole game, which meet every controller of their canvas.
//!
//! They are read when the first awake controller of a frame asks for them, and not at all otherwise.

mod forms;
mod inspector;
mod reach;
mod shapes;
mod sprite;
mod tiles;

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;

pub use self::forms::{Forms, Role, Survey};
pub use self::inspector::{add_shape, gizmo, warnings};
pub use self::reach::{Meeting, Reach};
use crate::obstacle::FluidObstacleNode;
use crate::sensor::{FluidSensorNode, Sample};

/// The values of a layer or mask property.
pub const LAYERS: std::ops::RangeInclusive<i64> = 0..=u32::MAX as i64;

/// A node that controllers meet wherever it is in the tree.
#[derive(Clone)]
pub enum Resident {
    Obstacle(Gd<FluidObstacleNode>),
    Sensor(Gd<FluidSensorNode>),
}

/// A node's place in the world, from entering the tree to leaving it.
pub struct Residence(InstanceId);

/// What is known of the present frame.
#[derive(Default)]
struct Present {
    number: u64,
    surveyed: bool,
    obstacles: Survey,
    sensors: Survey,
    samples: Vec<Sample>,
}

thread_local! {
    static RESIDENTS: RefCell<BTreeMap<InstanceId, Resident>> = const { RefCell::new(BTreeMap::new()) };
    static PRESENT: RefCell<Present> = RefCell::default();
}

impl Residence {
    pub fn join(resident: Resident) -> Self {
        let id = match &resident {
            Resident::Obstacle(node) => node.instance_id(),
            Resident::Sensor(node) => node.instance_id(),
        };
        RESIDENTS.with_borrow_mut(|residents| residents.insert(id, resident));
        Self(id)
    }
}

impl Drop for Residence {
    fn drop(&mut self) {
        RESIDENTS.with_borrow_mut(|residents| residents.remove(&self.0));
    }
}

impl Present {
    /// Reads every node, in the order of their ids, unless this frame has.
    fn survey(&mut self) {
        if std::mem::replace(&mut self.surveyed, true) {
            return;
        }
        let residents: Vec<_> = RESIDENTS.with_borrow(|residents| residents.values().cloned().collect());
        for resident in residents {
            match resident {
                Resident::Obstacle(mut node) => node.bind_mut().survey(self.number, &mut self.obstacles),
                Resident::Sensor(mut node) => node.bind_mut().survey(self.number, &mut self.sensors),
            }
        }
    }
}

/// Call after the controllers have run. Hands the sensors what those have read for them.
pub fn end_frame() {
    PRESENT.with_borrow_mut(|present| {
        crate::sensor::settle(&mut present.samples);
        present.samples.clear();
        present.obstacles.clear();
        present.sensors.clear();
        present.surveyed = false;
        present.number += 1;
    });
}

pub fn shut_down() {
    RESIDENTS.take();
    PRESENT.take();
    crate::sensor::shut_down();
}
