//! What is read from the user's scene.

pub mod bodies;
pub mod cameras;
pub mod drawn;
pub mod environment;
pub mod fed;
pub mod forms;
pub mod forms_3d;
pub mod held;
pub mod immersion;
pub mod lights;
pub mod mirror;
pub mod pictures;
pub mod reads;
pub mod surroundings;
pub mod worlds;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use fluid_sim::ink::TextureId;
use godot::prelude::*;

use crate::runtime::{self, Frame, ReadViewport, System};

/// What is remembered of the scene. It takes part in each phase before the systems that read it.
#[derive(Default)]
pub struct Scene {
    tracker: RefCell<drawn::Tracker>,
    /// The textures that are read in this frame.
    owners: RefCell<Vec<(TextureId, held::Owner)>>,
    /// The viewports that are read in this frame.
    reads: RefCell<Vec<ReadViewport>>,
    lights: lights::Watched,
    /// What is drawn in place of an Environment's own values, by that Environment.
    backdrops: RefCell<HashMap<InstanceId, environment::Backdrop>>,
}

fn scene() -> Rc<Scene> {
    runtime::system()
}

impl System for Scene {
    fn begin_tick(&self) {
        drawn::begin_tick();
    }

    fn simulate(&self, frame: &mut Frame) {
        drawn::begin_frame(&frame.tree);
    }

    fn release(&self) {
        // Freeing a texture may run its script, which may read another.
        std::iter::from_fn(|| self.owners.borrow_mut().pop()).for_each(drop);
    }

    fn shut_down(&self) {
        drop((self.tracker.take(), self.owners.take(), self.reads.take()));
    }
}

/// The nearest `T` among a node and its ancestors.
fn carrier<T: Inherits<Node>>(node: Gd<Node>) -> Option<InstanceId> {
    std::iter::successors(Some(node), |node| node.get_parent())
        .find_map(|node| node.try_cast::<T>().ok())
        .map(|it| it.instance_id())
}
