//! Fields that many small simulations share, so that one dispatch can step them all.

use std::ops::Range;

use fluid_gpu::Recording;
use glam::UVec2;

use crate::ink::fields::Slot;
use crate::ink::{Fields, Layout};

/// Slots are made of squares of this many texels of ink.
const BLOCK: u32 = 32;
/// The floats of the grid buffer for each texel of ink. A full atlas of slots of 64 texels needs 3.7.
const FLOATS_PER_TEXEL: u32 = 4;

/// The fields, and which parts of them are taken.
pub struct Atlas {
    whole: Fields,
    /// A bit for each block.
    rows: Vec<u64>,
    /// The parts of the grid buffer, in order.
    ranges: Vec<Range<u32>>,
}

/// A slot's width and height. Its flow lies in textures of half the size.
fn blocks_of(layout: Layout) -> UVec2 {
    (layout.ink.max(2 * layout.flow) + BLOCK - 1) / BLOCK
}

impl Atlas {
    /// The sides that an atlas can have, in texels of ink. Powers of two keep texture coordinates exact.
    pub const SIDES: [u32; 3] = [512, 1024, 2048];

    /// Whether a simulation is small enough. A larger one keeps a GPU busy by itself.
    pub fn takes(layout: Layout) -> bool {
        blocks_of(layout).max_element() * BLOCK <= Self::SIDES[0]
    }

    /// Makes an empty one of one of the [`Self::SIDES`].
    pub fn create(recording: &mut Recording, side: u32) -> Self {
        let layout = Layout { ink: UVec2::splat(side), flow: UVec2::splat(side / 2) };
        let whole = Fields::create_atlas(recording, layout, (FLOATS_PER_TEXEL * side * side) as usize);
        Self { whole, rows: vec![0; (side / BLOCK) as usize], ranges: Vec::new() }
    }

    /// Its textures and buffers.
    pub fn whole(&self) -> Fields {
        self.whole
    }

    /// Whether no slot is taken.
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    /// Fields in the first place that has room. They hold anything until they are filled.
    pub fn take(&mut self, layout: Layout) -> Option<Fields> {
        let (blocks, side) = (blocks_of(layout), self.whole.layout.ink.x);
        let floats = (layout.grid_bytes() / size_of::<f32>()) as u32;
        let (index, grid_start) = self.gap_for(floats, FLOATS_PER_TEXEL * side * side)?;
        let place = self.room_for(blocks)?;
        self.flip(place, blocks);
        self.ranges.insert(index, grid_start..grid_start + floats);
        Some(self.whole.part(layout, Slot { corner: place * BLOCK, grid_start, side }))
    }

    /// Frees what [`Self::take`] gave.
    pub fn give_back(&mut self, fields: Fields) {
        self.flip(fields.corner() / BLOCK, blocks_of(fields.layout));
        self.ranges.retain(|range| Some(range.start) != fields.slot.map(|slot| slot.grid_start));
    }

    fn gap_for(&self, floats: u32, capacity: u32) -> Option<(usize, u32)> {
        let starts = [0].into_iter().chain(self.ranges.iter().map(|range| range.end));
        let ends = self.ranges.iter().map(|range| range.start).chain([capacity]);
        let mut gaps = starts.zip(ends).enumerate();
        gaps.find(|(_, (start, end))| end - start >= floats).map(|(index, (start, _))| (index, start))
    }

    fn room_for(&self, blocks: UVec2) -> Option<UVec2> {
        let width = u64::MAX >> (64 - self.rows.len());
        (0..).zip(self.rows.windows(blocks.y as usize)).find_map(|(y, rows)| {
            let free = rows.iter().fold(width, |free, row| free & !row);
            let starts = (1..blocks.x).fold(free, |starts, x| starts & free >> x);
            (starts != 0).then(|| UVec2::new(starts.trailing_zeros(), y))
        })
    }

    fn flip(&mut self, place: UVec2, blocks: UVec2) {
        let bits = ((1 << blocks.x) - 1) << place.x;
        self.rows[place.y as usize..][..blocks.y as usize].iter_mut().for_each(|row| *row ^= bits);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    fn overlap(a: &Fields, b: &Fields) -> bool {
        let end = |it: &Fields| it.corner() + it.layout.ink.max(2 * it.layout.flow);
        let grid = |it: &Fields| {
            let start = it.slot.unwrap().grid_start as usize;
            (start, start + it.layout.grid_bytes() / 4)
        };
        (a.corner().cmplt(end(b)).all() && b.corner().cmplt(end(a)).all())
            || (grid(a).0 < grid(b).1 && grid(b).0 < grid(a).1)
    }

    #[test]
    fn slots_that_come_and_go_never_overlap_and_leave_it_empty() {
        let mut atlas = Atlas::create(&mut Recording::default(), 1024);
        let mut state = 1_u32;
        let mut random = |below: u32| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) % below
        };
        let mut taken: Vec<Fields> = Vec::new();
        for _ in 0..3000 {
            let size = UVec2::new(4 + random(250), 4 + random(250));
            match atlas.take(Layout::new(size, 0.1 * (1 + random(10)) as f32, size.as_vec2())) {
                Some(new) => {
                    assert!((new.corner() + new.layout.ink).max_element() <= 1024);
                    assert!(!taken.iter().any(|old| overlap(old, &new)));
                    taken.push(new);
                }
                None => atlas.give_back(taken.swap_remove(random(taken.len() as u32) as usize)),
            }
        }
        taken.into_iter().for_each(|fields| atlas.give_back(fields));
        assert!(atlas.is_empty() && atlas.rows.iter().all(|row| *row == 0));
    }

    #[test]
    fn equal_slots_fill_it_without_waste() {
        let mut atlas = Atlas::create(&mut Recording::default(), 2048);
        let layout = Layout::new(UVec2::splat(128), 0.5, Vec2::ONE);
        assert_eq!(std::iter::from_fn(|| atlas.take(layout)).count(), 256);
    }
}
