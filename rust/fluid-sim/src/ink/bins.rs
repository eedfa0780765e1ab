//! Sorts segments or forces into a grid over the area, so that a texel only tests those near it.
//!
//! `shaders/ink/lib/bins.wgsl` reads the table.

use fluid_shaders::ink::shared::BIN_SIDE_SHIFT;
use glam::{UVec2, Vec2};

use crate::ink::Frame;

/// Items with their bounds, in area units.
#[derive(Default)]
pub(crate) struct Bins {
    extent: Vec2,
    items: Vec<(u32, Vec2, Vec2)>,
    table: Vec<u32>,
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

    /// Writes the table and returns its name, or 0 if it is empty.
    pub fn write(&mut self, frame: &mut Frame) -> u32 {
        // Finer bins spare the GPU and cost the CPU, which only pays with many items.
        let side = match self.items.len() {
            0 => return 0,
            1..=8 => 8,
            9..=64 => 16,
            _ => 31,
        };
        let scale = side as f32 / self.extent;
        let bins_of = |&(index, low, high): &(u32, Vec2, Vec2)| {
            let [low, high] =
                [low, high].map(|corner| (corner * scale).as_uvec2().min(UVec2::splat(side - 1)));
            (low.y..=high.y).map(move |y| (index, (y * side + low.x) as usize..=(y * side + high.x) as usize))
        };

        let table = &mut self.table;
        table.clear();
        table.resize((side * side + 1) as usize, 0);
        for (_, row) in self.items.iter().flat_map(bins_of) {
            table[row].iter_mut().for_each(|count| *count += 1);
        }
        // Counts become the ends of the lists. Filling each list backwards turns its end into its start.
        let start = frame.next_word();
        let mut end = start + table.len() as u32;
        for entry in table.iter_mut() {
            end += *entry;
            *entry = end;
        }
        table.resize((end - start) as usize, 0);
        for (index, row) in self.items.iter().rev().flat_map(bins_of) {
            for bin in row {
                table[bin] -= 1;
                let place = (table[bin] - start) as usize;
                table[place] = index;
            }
        }
        frame.push_all(table) | side << BIN_SIDE_SHIFT
    }
}
