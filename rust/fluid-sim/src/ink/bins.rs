//! Sorts segments or forces into a grid over the area, so that a texel only tests those near it.
//!
//! `shaders/ink/lib/bins.wgsl` reads the table.

use fluid_shaders::ink::shared::BIN_SIDE_SHIFT;
use glam::{USizeVec2, UVec2, Vec2, Vec4};

use crate::ink::Frame;

/// Items with their bounds, in area units.
#[derive(Default)]
pub(crate) struct Bins {
    extent: Vec2,
    items: Vec<(u32, Vec2, Vec2)>,
    /// For each item, its first bin and how many it covers.
    spans: Vec<(u32, usize, USizeVec2)>,
    table: Vec<u32>,
    /// Whether the area has so few texels that a stamp covers much of it.
    pub is_small: bool,
}

impl Bins {
    /// Empties it for an area of `extent`.
    pub fn reset(&mut self, extent: Vec2) {
        self.extent = extent;
        self.items.clear();
    }

    pub fn overlaps(&self, low: Vec2, high: Vec2) -> bool {
        low.cmplt(self.extent).all() && high.cmpgt(Vec2::ZERO).all()
    }

    pub fn add(&mut self, index: u32, low: Vec2, high: Vec2) {
        self.items.push((index, low, high));
    }

    /// The items' boxes, each smaller by `margin` all round.
    pub fn boxes(&self, margin: f32) -> impl Iterator<Item = Vec4> {
        self.items.iter().map(move |(_, low, high)| Vec4::from((low + margin, high - margin)))
    }

    /// Writes the table and returns its name, or 0 if it is empty.
    pub fn write(&mut self, frame: &mut Frame) -> u32 {
        // Finer bins spare the GPU and cost the CPU, which only pays with many items.
        let side = match self.items.len() {
            0 => return 0,
            1..=2 if self.is_small => 4,
            1..=8 => 8,
            9..=64 => 16,
            _ => 31,
        };
        let scale = side as f32 / self.extent;
        self.spans.clear();
        self.spans.extend(self.items.iter().map(|&(index, low, high)| {
            let [low, high] =
                [low, high].map(|corner| (corner * scale).as_uvec2().min(UVec2::splat(side - 1)));
            (index, (low.y * side + low.x) as usize, (high + 1 - low).as_usizevec2())
        }));
        let rows = |first: usize, size: USizeVec2| (0..size.y).map(move |y| first + y * side as usize);
        let table = &mut self.table;
        table.clear();
        table.resize((side * side + 1) as usize, 0);
        // Each entry first says how many more items its bin has than the one before.
        for &(_, first, size) in &self.spans {
            for row in rows(first, size) {
                table[row] = table[row].wrapping_add(1);
                table[row + size.x] = table[row + size.x].wrapping_sub(1);
            }
        }
        // Counts become the ends of the lists. Filling each list backwards turns its end into its start.
        let start = frame.next_word();
        let (mut count, mut end) = (0_u32, start + table.len() as u32);
        for entry in table.iter_mut() {
            count = count.wrapping_add(*entry);
            end += count;
            *entry = end;
        }
        table.resize((end - start) as usize, 0);
        let (heads, lists) = table.split_at_mut((side * side + 1) as usize);
        let first_list = start + heads.len() as u32;
        for &(index, first, size) in self.spans.iter().rev() {
            for row in rows(first, size) {
                for head in &mut heads[row..][..size.x] {
                    *head -= 1;
                    lists[(*head - first_list) as usize] = index;
                }
            }
        }
        frame.push_all(table) | side << BIN_SIDE_SHIFT
    }
}
