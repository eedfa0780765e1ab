//! All that a simulation needs to go on from where it is, as bytes.
//!
//! The bytes are a [`Header`], the four textures that last from step to step, and the planes that do.

use bytemuck::{Pod, Zeroable};
use fluid_gpu::{Change, Descriptor, Format, Id, Recording};
use fluid_shaders::ink::shared::{PLANE_FUEL, PLANE_PRESSURE, PLANE_SOURCE, PLANE_STATE, TILES_ALL_LIVE};
use glam::{UVec2, UVec3, Vec2};
use half::f16;

use super::history::History;
use super::{Simulation, step};
use crate::ink::passes::Passes;
use crate::ink::{Area, Fields, Frame, Layout, Settings, Texture};

const PLANES: [u32; 5] = [PLANE_STATE, PLANE_STATE + 1, PLANE_PRESSURE, PLANE_SOURCE, PLANE_FUEL];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    ink: UVec2,
    flow: UVec2,
    origin: Vec2,
    size: Vec2,
    history: History,
}

/// A simulation on the CPU.
pub struct Snapshot {
    header: Header,
    bytes: Vec<u8>,
}

fn texture_bytes(layout: Layout, texture: Texture) -> usize {
    size_of::<[f16; 4]>() * layout.size_of(texture).element_product() as usize
}

fn plane_bytes(layout: Layout) -> usize {
    size_of::<f32>() * layout.plane_len()
}

impl Snapshot {
    /// `None` unless the bytes are those of a whole simulation.
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let (header, fields) = bytes.split_at_checked(size_of::<Header>())?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        let layout =
            Some(Layout { ink: header.ink, flow: header.flow }).filter(|it| it.is_within_limits())?;
        let (textures, planes) = fields
            .split_at_checked(Fields::lasting(false).map(|it| texture_bytes(layout, it)).iter().sum())?;
        let is_sound = planes.len() == PLANES.len() * plane_bytes(layout)
            && textures.as_chunks().0.iter().all(|half| f16::from_le_bytes(*half).is_finite())
            && planes.as_chunks().0.iter().all(|float| f32::from_le_bytes(*float).is_finite())
            && header.history.is_sound()
            && (header.origin + header.size).is_finite()
            && header.size.min_element() > 0.0;
        is_sound.then_some(Self { header, bytes })
    }

    /// What [`Self::from_bytes`] takes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Of the fields that it is restored to.
    pub fn layout(&self) -> Layout {
        Layout { ink: self.header.ink, flow: self.header.flow }
    }

    /// Moves it in the domain.
    pub fn shift(&mut self, offset: Vec2) {
        self.header.origin += offset;
        self.header.history.shift_by(offset);
        self.bytes[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&self.header));
    }
}

impl Simulation {
    /// Records copies of its fields into new resources. Their contents follow the returned bytes in a [`Snapshot`].
    /// `None` if it holds nothing.
    pub fn save(&mut self, recording: &mut Recording, settings: &Settings) -> Option<(Vec<u8>, Vec<Id>)> {
        let (fields, area) = self.fields.zip(self.area).filter(|_| self.fill.is_none())?;
        self.make_whole(recording, area, settings);
        let layout = fields.layout;
        let mut copies = Vec::from(Fields::lasting(self.odd).map(|texture| {
            let size = layout.size_of(texture);
            let copy = recording.create(fluid_gpu::Texture::flat(size, Format::Rgba16Float));
            let from = (fields.texture(texture).into(), fields.corner_of(texture).extend(0));
            recording.copy_texture(from, (copy.into(), UVec3::ZERO), size.extend(1));
            copy
        }));
        let each = plane_bytes(layout) as u32;
        let planes = recording.create(Descriptor::storage(PLANES.len() * each as usize));
        for (index, plane) in (0..).zip(PLANES) {
            let from = (fields.grid().into(), fields.grid_offset() + plane * each);
            recording.copy_buffer(from, (planes.into(), index * each), each);
        }
        copies.push(planes);
        let header = Header {
            ink: layout.ink,
            flow: layout.flow,
            origin: area.origin,
            size: area.size,
            history: self.history,
        };
        Some((bytemuck::bytes_of(&header).to_vec(), copies))
    }

    /// Goes on from `snapshot` in `fields`, which are of its layout and in no atlas.
    pub fn restore(&mut self, recording: &mut Recording, fields: Fields, snapshot: &Snapshot) {
        let Header { origin, size, history, .. } = snapshot.header;
        self.start_in(Some(fields));
        (self.fill, self.odd, self.area, self.history) = (None, false, Some(Area { origin, size }), history);
        (self.solids, self.tiling, self.last_input) = (Default::default(), Default::default(), self.serial);
        self.trails.resume();
        let mut rest = &snapshot.bytes[size_of::<Header>()..];
        let mut next = |bytes: usize| rest.split_off(..bytes).expect("a snapshot is whole");
        for texture in Fields::lasting(false) {
            recording.upload(fields.texture(texture), 0, next(texture_bytes(fields.layout, texture)));
        }
        let each = plane_bytes(fields.layout);
        recording.clear(fields.report());
        PLANES.into_iter().for_each(|plane| recording.upload(fields.grid(), plane * each as u32, next(each)));
        Texture::SHOWN
            .into_iter()
            .for_each(|texture| recording.note(fields.texture(texture), Change::Painted));
    }

    /// Brings the tiles that it skips up to date.
    fn make_whole(&mut self, recording: &mut Recording, area: Area, settings: &Settings) {
        if self.tiling.has_skipped() {
            let (mut frame, fields) = (Frame::default(), self.fields());
            let (call, mut step) = step::geometry(fields.layout, area, settings);
            (step.tile_states, step.pressure_carry) = (fields.layout.tile_states(), 1.0);
            let mut passes = Passes::new(&mut frame, fields, self.odd);
            passes.solids = self.solids.exist();
            passes.begin(call, &step);
            passes.list_tiles(&[], TILES_ALL_LIVE);
            frame.record(recording);
        }
    }
}
