//! Lays the recorded frames out on one picture, with straight alpha.

use std::collections::{BTreeSet, HashMap};

use godot::classes::Image;
use godot::classes::image::Format;
use godot::global::Error;
use godot::prelude::*;

use super::Fault;

/// The longest side of a texture on desktop GPUs.
const MAX_SIDE: u64 = 16384;
/// A sheet of this many pixels takes 256 MB of video memory, more than any effect is worth.
const MAX_PIXELS: u64 = 64_000_000;

/// More colours than this are no palette.
const MAX_KEPT_COLORS: usize = 4096;

#[derive(Clone)]
pub(super) struct Sheet {
    frame_size: Vector2i,
    count: u32,
    columns: u32,
    /// For a loop, how many frames are recorded past the end and faded into the first ones.
    blended: Option<u32>,
    /// Premultiplied RGBA.
    frames: Vec<Vec<u8>>,
    shot: u32,
    /// The colours that have been recorded, if a loop may blend to no others.
    colors: Option<BTreeSet<[u8; 4]>>,
}

impl Sheet {
    /// The squarest grid for `count` frames, if it is within the limits.
    pub fn new(frame_size: Vector2i, count: u32, blended: Option<u32>) -> Result<Self, Fault> {
        let (wide, high) = (frame_size.x as u64, frame_size.y as u64);
        if wide.max(high) > fluid_sim::ink::MAX_SIDE.into() {
            let message =
                format!("cannot record frames of {wide}×{high}. Set frame_size to at most 4096 a side.");
            return Err(Fault::new(Error::ERR_PARAMETER_RANGE_ERROR, message));
        }
        let size = |columns: u32| (u64::from(columns) * wide, u64::from(count.div_ceil(columns)) * high);
        let rank =
            |columns: &u32| (size(*columns).0.max(size(*columns).1), size(*columns).0 * size(*columns).1);
        let columns = (1..=count).rev().min_by_key(rank).unwrap_or(1);
        let (width, height) = size(columns);
        if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
            let message = format!(
                "would make a sheet of {width}×{height}, past the limit of {MAX_SIDE} a side and {} million \
                 pixels. Lower frame_count or frame_size.",
                MAX_PIXELS / 1_000_000
            );
            return Err(Fault::new(Error::ERR_PARAMETER_RANGE_ERROR, message));
        }
        Ok(Self { frame_size, count, columns, blended, frames: Vec::new(), shot: 0, colors: None })
    }

    pub fn keep_colors(&mut self) {
        self.colors = Some(BTreeSet::new());
    }

    pub fn frame_size(&self) -> Vector2i {
        self.frame_size
    }

    /// Its columns and rows.
    pub fn tiles(&self) -> Vector2i {
        Vector2i::new(self.columns as i32, self.count.div_ceil(self.columns) as i32)
    }

    pub fn loops(&self) -> bool {
        self.blended.is_some()
    }

    /// The pictures that it needs.
    pub fn shots(&self) -> u32 {
        self.count + self.blended.unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.frames.iter().flatten().all(|byte| *byte == 0)
    }

    /// Takes the next premultiplied picture. The one after the last frame nearly replaces the first, and so on.
    pub fn add(&mut self, picture: Vec<u8>) {
        self.colors.iter_mut().for_each(|colors| {
            colors.extend(picture.as_chunks().0.chunk_by(|a, b| a == b).map(|run| run[0]))
        });
        self.colors.take_if(|colors| colors.len() > MAX_KEPT_COLORS);
        match self.shot.checked_sub(self.count) {
            None => self.frames.push(picture),
            Some(index) => {
                let kept = (index + 1) as f32 / (self.blended.unwrap_or(0) + 1) as f32;
                for (early, late) in self.frames[index as usize].iter_mut().zip(picture) {
                    *early = (f32::from(*early) * kept + f32::from(late) * (1.0 - kept)).round() as u8;
                }
                if let Some(colors) = &self.colors {
                    snap(&mut self.frames[index as usize], colors);
                }
            }
        }
        self.shot += 1;
    }

    /// Where each frame lies, in reading order.
    pub fn regions(&self) -> impl Iterator<Item = Rect2i> {
        let cell = |index: u32| Vector2i::new((index % self.columns) as i32, (index / self.columns) as i32);
        (0..self.count).map(move |index| Rect2i::new(cell(index) * self.frame_size, self.frame_size))
    }

    pub fn image(&self) -> Option<Gd<Image>> {
        let Vector2i { x: wide, y: high } = self.frame_size;
        let size = self.tiles() * self.frame_size;
        let mut sheet = Image::create_empty(size.x, size.y, false, Format::RGBA8)?;
        for (frame, region) in self.frames.iter().zip(self.regions()) {
            let mut picture =
                Image::create_from_data(wide, high, false, Format::RGBA8, &straighten(frame).into())?;
            picture.fix_alpha_edges();
            sheet.blit_rect(&picture, Rect2i::new(Vector2i::ZERO, self.frame_size), region.position);
        }
        Some(sheet)
    }
}

/// Gives each pixel the nearest of `colors`. Its opacity counts most, so that an outline does not darken.
fn snap(picture: &mut [u8], colors: &BTreeSet<[u8; 4]>) {
    let mut nearest = HashMap::new();
    for pixel in picture.as_chunks_mut::<4>().0 {
        let straight =
            |it: &[u8; 4]| [0, 1, 2].map(|part| 255 * u32::from(it[part]) / u32::from(it[3]).max(1));
        let distance = |color: &&[u8; 4]| {
            let apart = straight(color)
                .into_iter()
                .zip(straight(pixel))
                .map(|(a, b)| u64::from(a.abs_diff(b)).pow(2));
            (color[3].abs_diff(pixel[3]), apart.sum::<u64>())
        };
        *pixel =
            *nearest.entry(*pixel).or_insert_with(|| *colors.iter().min_by_key(distance).unwrap_or(pixel));
    }
}

/// Straight alpha cannot add light, so glow gets the least alpha that carries it: over black the result is exact.
/// Clear pixels take the frame's mean colour, as filtering would mix black into the edges.
fn straighten(premultiplied: &[u8]) -> Vec<u8> {
    let (pixels, _) = premultiplied.as_chunks::<4>();
    let cover = |pixel: &[u8; 4]| u64::from(pixel[0].max(pixel[1]).max(pixel[2]).max(pixel[3]));
    let divide = |part: u64, whole: u64| ((255 * part + whole / 2) / whole.max(1)) as u8;
    let covered = pixels.iter().map(cover).sum();
    let mean =
        [0, 1, 2].map(|channel| divide(pixels.iter().map(|pixel| u64::from(pixel[channel])).sum(), covered));
    let straight = |pixel: &[u8; 4]| match cover(pixel) {
        0 => [mean[0], mean[1], mean[2], 0],
        alpha => {
            let part = |channel: usize| divide(pixel[channel].into(), alpha);
            [part(0), part(1), part(2), alpha as u8]
        }
    };
    pixels.iter().flat_map(straight).collect()
}
