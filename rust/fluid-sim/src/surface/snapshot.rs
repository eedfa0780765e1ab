//! All that a surface needs to go on from where it is, as bytes: a [`Header`], four floats of water for each cell,
//! and then the snapshot of its ink, if it has any.

use bytemuck::{Pod, Zeroable};
use fluid_gpu::{Id, Recording};
use glam::{DVec2, UVec2, Vec4};

use super::{Layout, Simulation, film};
use crate::ink;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    scrolled: DVec2,
    cells: UVec2,
    cell: f32,
    has_waves: u32,
}

/// A surface on the CPU.
pub struct Snapshot {
    header: Header,
    water: Vec<u8>,
    ink: Option<ink::Snapshot>,
}

impl Snapshot {
    /// `None` unless the bytes are those of a whole surface.
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let (header, rest) = bytes.split_at_checked(size_of::<Header>())?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        let layout = Some(Layout { cells: header.cells, cell: header.cell }).filter(|it| it.is_sound())?;
        let (water, ink) = rest.split_at_checked(size_of::<Vec4>() * layout.count())?;
        let ink = if ink.is_empty() { None } else { Some(ink::Snapshot::from_bytes(ink.to_vec())?) };
        let is_sound = header.scrolled.is_finite()
            && water.as_chunks().0.iter().all(|it| f32::from_le_bytes(*it).is_finite())
            && ink.as_ref().is_none_or(|it| it.layout() == film::layout_for(layout));
        is_sound.then(|| Self { header, water: water.to_vec(), ink })
    }

    /// What [`Self::from_bytes`] takes.
    pub fn bytes(&self) -> Vec<u8> {
        [bytemuck::bytes_of(&self.header), &self.water, self.ink.as_ref().map_or(&[], ink::Snapshot::bytes)]
            .concat()
    }

    /// A simulation that goes on from it.
    pub fn restore(&self, recording: &mut Recording) -> Simulation {
        let Header { scrolled, cells, cell, has_waves } = self.header;
        let mut new = Simulation::create(recording, Layout { cells, cell });
        (new.scrolled, new.has_waves, new.has_ink, new.stirred_at) =
            (scrolled, has_waves != 0, self.ink.is_some(), 1);
        recording.upload(new.waves.water[0], 0, &self.water);
        self.ink.iter().for_each(|it| new.ink.restore(recording, new.ink.fields(), it));
        new
    }
}

impl Simulation {
    /// Records copies of what it holds. Returns the parts of a [`Snapshot`]: each is some bytes, followed by all of some
    /// resources.
    pub fn save(&mut self, recording: &mut Recording) -> Vec<(Vec<u8>, Vec<Id>)> {
        let Layout { cells, cell } = self.waves.layout;
        let header = Header { scrolled: self.scrolled, cells, cell, has_waves: self.has_waves.into() };
        let ink = self.has_ink.then(|| self.ink.save(recording, &ink::Settings::default())).flatten();
        [(bytemuck::bytes_of(&header).to_vec(), vec![self.waves.water[0]])].into_iter().chain(ink).collect()
    }
}
