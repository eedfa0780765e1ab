//! The atlases that small effects share, and the slots in them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use fluid_sim::ink::{Atlas, Fields, Layout};

use super::controller::Buffers;
use crate::gpu::Allocation;

/// An empty atlas is freed after this many frames.
const IDLE_FRAMES: u32 = 180;

struct Page {
    atlas: RefCell<Atlas>,
    buffers: Buffers,
    idle_frames: Cell<u32>,
}

#[derive(Default)]
pub struct Atlases(RefCell<Vec<Rc<Page>>>);

/// One simulation's fields in an atlas. Dropping it gives them back.
pub struct Slot {
    page: Rc<Page>,
    pub fields: Fields,
}

impl Atlases {
    /// A slot in the first atlas that has room. Each new one is a size larger, so a few effects take little memory.
    pub fn take(&self, layout: Layout) -> Option<Slot> {
        let slot_in = |page: &Rc<Page>| {
            Some(Slot { fields: page.atlas.borrow_mut().take(layout)?, page: page.clone() })
        };
        let mut pages = self.0.borrow_mut();
        pages.iter().find_map(slot_in).or_else(|| {
            let side = Atlas::SIDES[pages.len().min(Atlas::SIDES.len() - 1)];
            let (atlas, allocation) = Allocation::new(|recording| Atlas::create(recording, side));
            let buffers = Buffers::showing(atlas.whole(), allocation);
            pages.push(Rc::new(Page { atlas: atlas.into(), buffers, idle_frames: Cell::new(0) }));
            pages.last().and_then(slot_in)
        })
    }

    /// Call once a frame.
    pub fn free_idle(&self) {
        self.0.borrow_mut().retain(|page| {
            page.idle_frames.set(if page.atlas.borrow().is_empty() { page.idle_frames.get() + 1 } else { 0 });
            page.idle_frames.get() < IDLE_FRAMES
        });
    }

    pub fn clear(&self) {
        self.0.take();
    }
}

impl Slot {
    /// The whole atlas's.
    pub fn buffers(&self) -> &Buffers {
        &self.page.buffers
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.page.atlas.borrow_mut().give_back(self.fields);
    }
}
