//! The obstacles and sensors of the whole game, which meet every controller of their canvas.
//!
//! They are read when the first awake controller of a frame asks for them, and not at all otherwise.

mod reach;

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;

pub use self::reach::{Meeting, Reach};
use super::ink;
use crate::scene::forms::Survey;
use crate::systems::ink::obstacle::FluidObstacleNode;
use crate::systems::ink::sensor::{FluidSensorNode, Sample, Sensing};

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

#[derive(Default)]
pub struct World {
    residents: RefCell<BTreeMap<InstanceId, Resident>>,
    present: RefCell<Present>,
}

impl Residence {
    pub fn join(resident: Resident) -> Self {
        let id = match &resident {
            Resident::Obstacle(node) => node.instance_id(),
            Resident::Sensor(node) => node.instance_id(),
        };
        ink().world.residents.borrow_mut().insert(id, resident);
        Self(id)
    }
}

impl Drop for Residence {
    fn drop(&mut self) {
        ink().world.residents.borrow_mut().remove(&self.0);
    }
}

impl Present {
    /// Reads every node, in the order of their ids, unless this frame has.
    fn survey(&mut self) {
        if std::mem::replace(&mut self.surveyed, true) {
            return;
        }
        let residents: Vec<_> = ink().world.residents.borrow().values().cloned().collect();
        for resident in residents {
            match resident {
                Resident::Obstacle(mut node) => node.bind_mut().survey(self.number, &mut self.obstacles),
                Resident::Sensor(mut node) => node.bind_mut().survey(self.number, &mut self.sensors),
            }
        }
    }
}

impl World {
    /// Whether the game has no obstacle and no sensor.
    pub fn is_empty(&self) -> bool {
        self.residents.borrow().is_empty()
    }

    /// Call after the controllers have run. Hands the sensors what those have read for them.
    pub fn end_frame(&self, sensing: &Sensing) {
        sensing.settle(&mut self.present.borrow_mut().samples);
        self.forget_survey();
        self.present.borrow_mut().number += 1;
    }

    /// Has the nodes read again in this frame, as scripts may move or free them before it runs.
    pub fn forget_survey(&self) {
        let present = &mut *self.present.borrow_mut();
        present.samples.clear();
        present.obstacles.clear();
        present.sensors.clear();
        present.surveyed = false;
    }

    pub fn shut_down(&self) {
        drop((self.residents.take(), self.present.take()));
    }
}
