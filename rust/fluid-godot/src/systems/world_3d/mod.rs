//! The 3D obstacles, forces and sensors of the whole game, which meet every fluid of their world.
//!
//! They are read when the first fluid of a frame asks for them, and not at all otherwise.

mod force;
mod meeting;
mod obstacle;
mod sensor;
mod store;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::notify::Node3DNotification as Notification;
use godot::prelude::*;

pub use self::force::{FluidForce3D, Push};
pub use self::meeting::{Meeting, Reach};
pub use self::obstacle::FluidObstacle3D;
pub use self::sensor::FluidSensor3D;
pub use self::store::{stored_shapes, with_store};
use crate::gpu::Kernels;
use crate::runtime::{self, System};
use crate::scene::forms_3d::Piece;
use crate::scene::worlds::world_of;

pub static KERNELS: Kernels = Kernels::on_device("fluid among meshes", fluid_sim::space::PROGRAMS);

/// What a node is to a fluid.
#[derive(Clone, Copy)]
pub enum Part {
    Obstacle,
    Force(Push),
    Sensor,
}

/// One node in one frame.
pub struct Entry {
    pub id: InstanceId,
    pub scenario: Rid,
    /// An obstacle's layers, or else its mask.
    pub layers: i64,
    pub part: Part,
    pub pieces: Vec<Piece>,
}

#[derive(Default)]
pub struct World {
    /// With whether each is a force.
    residents: RefCell<BTreeMap<InstanceId, bool>>,
    forces: Cell<usize>,
    shapes: RefCell<store::Shapes>,
    frame: Cell<u64>,
    survey: RefCell<Option<Rc<[Entry]>>>,
}

impl System for World {
    fn release(&self) {
        self.frame.set(self.frame.get() + 1);
        self.survey.take();
        self.shapes.borrow_mut().tidy();
    }

    fn shut_down(&self) {
        drop((self.residents.take(), self.survey.take(), self.shapes.take()));
    }
}

/// Lists a node while it is in the tree.
fn notify(what: Notification, node: impl Fn() -> Gd<Node>) {
    let enters = match what {
        Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if node().is_inside_tree() => true,
        Notification::EXIT_TREE => false,
        _ => return,
    };
    let (world, id) = (runtime::system::<World>(), node().instance_id());
    let (mut residents, is_force) = (world.residents.borrow_mut(), node().is_class("FluidForce3D"));
    let was_force = if enters { residents.insert(id, is_force) } else { residents.remove(&id) } == Some(true);
    world.forces.set(world.forces.get() + usize::from(enters && is_force) - usize::from(was_force));
}

/// Whether any force is in the tree. Asking costs nothing, unlike a survey.
pub fn has_forces() -> bool {
    runtime::system::<World>().forces.get() > 0
}

/// The number that [`survey`] gives this frame.
pub fn frame_number() -> u64 {
    runtime::system::<World>().frame.get()
}

/// Every node as it is in this frame.
pub fn survey() -> Rc<[Entry]> {
    let world = runtime::system::<World>();
    let entry = |id: InstanceId| {
        let (node, frame) = (Gd::<Node3D>::try_from_instance_id(id).ok()?, world.frame.get());
        let scenario = world_of(&node)?.get_scenario();
        let (layers, part, pieces) = match_class! { node,
            mut it @ FluidObstacle3D => it.bind_mut().survey(frame),
            mut it @ FluidForce3D => it.bind_mut().survey(frame),
            mut it @ FluidSensor3D => it.bind_mut().survey(frame),
            _ => None,
        }?;
        Some(Entry { id, scenario, layers, part, pieces })
    };
    let known = world.survey.borrow().clone();
    let entries = known.unwrap_or_else(|| {
        let residents = world.residents.borrow().clone();
        residents.into_keys().filter_map(entry).collect()
    });
    world.survey.replace(Some(entries.clone()));
    entries
}

/// Has no node count as moved in this frame.
pub fn forget_motion() {
    let world = runtime::system::<World>();
    world.frame.set(world.frame.get() + 1);
    world.survey.take();
}

/// Call after a survey outside a frame, as scripts may yet move the nodes.
pub fn forget_survey() {
    runtime::system::<World>().survey.take();
}
