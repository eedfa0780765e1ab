//! The obstacles and forces that the emitters of one frame meet.

pub use fluid_shaders::particles::shared::CELLS_PER_METRE;
use fluid_shaders::space::shared::Form;
use glam::UVec2;

use crate::space::{Forms, Space, Store};

/// All their forms in one list.
#[derive(Default)]
pub struct Scenery(pub(super) Vec<Form>);

/// The part of that which some emitters meet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbours {
    pub(super) obstacles: UVec2,
    pub(super) forces: UVec2,
    /// The seconds in which the obstacles have moved.
    pub(super) delta: f32,
}

impl Neighbours {
    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.obstacles.x == self.obstacles.y && self.forces.x == self.forces.y
    }
}

impl Scenery {
    /// `space` is relative to the emitters' anchor, in cells. An obstacle with a body is water.
    pub fn add(&mut self, store: &mut Store, space: &Space, delta: f32) -> Neighbours {
        let mut forms = Forms { list: std::mem::take(&mut self.0), data: store };
        let obstacles = forms.add_colliders(&space.obstacles, delta.max(1e-6));
        let forces = forms.add_fields(&space.fields);
        self.0 = forms.list;
        Neighbours { obstacles, forces, delta }
    }

    /// Keeps its memory.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
