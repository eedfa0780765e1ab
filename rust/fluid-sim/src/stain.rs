//! Plans the passes of a stain: a picture that keeps the ink that passes over it.

use std::sync::Arc;

use fluid_gpu::{
    AddressMode, Binding, Change, Descriptor, Format, Id, Program, Recording, Resource, Texture,
};
use fluid_shaders::stain::shared::*;
use fluid_shaders::stain::{Kernel, PROGRAMS};
use glam::{Affine2, UVec2, Vec2, Vec4};
use half::f16;
use parking_lot::Mutex;

use crate::ink::{self, Area, Fields, Picture};

/// Its kernels.
pub static STAIN_PROGRAMS: &[Program] = PROGRAMS;

/// The samples along each side that coverage is estimated from. Their error is under half a percent.
const LATTICE: u32 = 256;

/// Where a stain can hold.
#[derive(Clone, Copy, PartialEq)]
pub struct Mask {
    /// Its alpha is the most opacity.
    pub picture: Picture,
    /// The part of the stain that the picture fills, from 0 to 1.
    pub frame: Area,
}

/// The ink of one simulation in one frame.
#[derive(Clone, Copy)]
pub struct Ink {
    /// Where it is.
    pub fields: Fields,
    /// The area's size in widths of its edge fade.
    pub sharpness: Vec2,
    /// Ink up to this density does nothing.
    pub threshold: f32,
}

/// What happens to a stain.
#[derive(Clone, Copy)]
pub enum Action {
    /// Ink soaks in.
    Soak(Ink),
    /// Ink takes opacity away.
    Wash(Ink),
    /// A circle loses opacity.
    Wipe,
    /// All of it does.
    Fade,
}

/// The texels of a stain on the GPU.
pub struct Coat {
    size: UVec2,
    buffer: Id,
    texture: Id,
    /// Counts its changes.
    serial: u32,
    /// The latest measure, and the change that it followed.
    coverage: Arc<Mutex<(f32, u32)>>,
}

/// A stain on the CPU: its size, and then its texels as half floats.
#[derive(Clone)]
pub struct Snapshot(Vec<u8>);

fn bytes_of(size: UVec2) -> usize {
    size_of::<[f16; 4]>() * size.element_product() as usize
}

/// A mask as the kernels take it: its region and its frame.
fn placed(mask: Option<Mask>) -> (Vec4, Vec4) {
    let whole = Vec4::new(0.0, 0.0, 1.0, 1.0);
    mask.map_or((whole, whole), |Mask { picture, frame }| {
        ((picture.origin, picture.size).into(), (frame.origin, frame.size).into())
    })
}

impl Snapshot {
    /// `texels` are RGBA half floats. `None` unless they fill `size`.
    pub fn new(size: UVec2, texels: &[u8]) -> Option<Self> {
        Self::from_bytes([bytemuck::bytes_of(&size), texels].concat())
    }

    /// `None` unless the bytes are those of a whole stain.
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let this = Some(Self(bytes)).filter(|it| it.0.len() > size_of::<UVec2>())?;
        let is_sound = this.size().max_element() <= ink::MAX_SIDE
            && this.texels().len() == bytes_of(this.size())
            && this.texels().as_chunks().0.iter().all(|half| f16::from_le_bytes(*half).is_finite());
        is_sound.then_some(this)
    }

    /// What [`Self::from_bytes`] takes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// In texels.
    pub fn size(&self) -> UVec2 {
        bytemuck::pod_read_unaligned(&self.0[..size_of::<UVec2>()])
    }

    /// Row by row.
    pub fn texels(&self) -> &[u8] {
        &self.0[size_of::<UVec2>()..]
    }
}

impl Coat {
    /// Makes a clean one.
    pub fn create(recording: &mut Recording, size: UVec2) -> Self {
        let buffer = recording.create(Descriptor::storage(bytes_of(size)));
        let texture = recording.create(Texture::flat(size, Format::Rgba16Float));
        [buffer, texture].into_iter().for_each(|id| recording.clear(id));
        Self { size, buffer, texture, serial: 0, coverage: Arc::default() }
    }

    /// In texels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// What is drawn: premultiplied colours.
    pub fn texture(&self) -> Id {
        self.texture
    }

    /// The mean opacity within the mask, as of a few frames ago.
    pub fn coverage(&self) -> f32 {
        self.coverage.lock().0
    }

    /// Fills it from a snapshot of its size.
    pub fn restore(&mut self, recording: &mut Recording, snapshot: &Snapshot) {
        [self.buffer, self.texture].into_iter().for_each(|id| recording.upload(id, 0, snapshot.texels()));
        recording.note(self.texture, Change::Painted);
    }

    /// The texels that the square from 0 to 1 touches under `to_texels`, as low and high corner.
    pub fn touched(size: UVec2, to_texels: Affine2) -> Option<(UVec2, UVec2)> {
        let Area { origin, size: reach } = Area { origin: Vec2::ZERO, size: Vec2::ONE }.bounds(to_texels);
        let (low, high) = (origin.floor().as_uvec2(), (origin + reach).ceil().as_uvec2().min(size));
        (low.cmplt(high).all() && to_texels.matrix2.try_inverse().is_some()).then_some((low, high))
    }

    /// Applies so much of an action, whose area or circle fills the square from 0 to 1 that `to_texels` starts from.
    pub fn apply(
        &mut self,
        recording: &mut Recording,
        (action, amount, to_texels): (Action, f32, Affine2),
        mask: Option<Mask>,
    ) -> Option<()> {
        let (low, high) = Self::touched(self.size, to_texels)?;
        let (mode, source) = match action {
            Action::Soak(ink) => (SOAK_INK, Some(ink)),
            Action::Wash(ink) => (SOAK_WASHING_INK, Some(ink)),
            Action::Wipe => (SOAK_WIPE, None),
            Action::Fade => (SOAK_FADE, None),
        };
        self.serial += 1;
        let (to_source, (mask_region, mask_frame)) = (to_texels.inverse(), placed(mask));
        let constants = Soaking {
            basis: Vec4::from_array(to_source.matrix2.to_cols_array()),
            ink_region: source.map_or(Vec4::ZERO, |ink| ink.fields.rect_of(ink::Texture::Ink)),
            mask_region,
            mask_frame,
            shift: to_source.translation,
            sharpness: source.map_or(Vec2::ZERO, |ink| ink.sharpness),
            low,
            high,
            mode,
            amount,
            threshold: source.map_or(0.0, |ink| ink.threshold),
            serial: self.serial,
        };
        let ink = source.map(|ink| ink.fields.texture(ink::Texture::Ink));
        let bind = |binding: &Binding| match binding.name {
            "ink" => ink.unwrap_or(Id::transparent(binding)).into(),
            _ => self.bound_to(binding, mask),
        };
        let groups = (high - low + STAIN_GROUP_SIDE - 1) / STAIN_GROUP_SIDE;
        recording.stage().dispatch(Kernel::Soak.program(), groups.extend(1), &constants, bind);
        recording.note(self.texture, Change::Painted);
        Some(())
    }

    /// Has [`Self::coverage`] brought up to date. Call it after the changes of a frame.
    pub fn measure(&mut self, recording: &mut Recording, mask: Option<Mask>) {
        let bytes = size_of::<[u32; 2]>();
        let sums = recording.transient(Descriptor::storage(bytes));
        recording.clear(sums);
        let ((mask_region, mask_frame), lattice) = (placed(mask), self.size.min(UVec2::splat(LATTICE)));
        let constants = Measuring { mask_region, mask_frame, size: self.size, lattice };
        let bind =
            |binding: &Binding| if binding.name == "sums_out" { sums } else { self.bound_to(binding, mask) };
        let groups = (lattice + STAIN_GROUP_SIDE - 1) / STAIN_GROUP_SIDE;
        recording.stage().dispatch(Kernel::Measure.program(), groups.extend(1), &constants, bind);
        self.serial += 1;
        let (coverage, serial) = (self.coverage.clone(), self.serial);
        recording.read_back(sums, bytes as u32, move |read| {
            let mut coverage = coverage.lock();
            if let Some(read) = read.get(..bytes).filter(|_| serial > coverage.1) {
                let [covered, whole]: [u32; 2] = bytemuck::pod_read_unaligned(read);
                *coverage = (covered as f32 / whole.max(1) as f32, serial);
            }
        });
    }

    fn bound_to(&self, binding: &Binding, mask: Option<Mask>) -> Resource {
        match (binding.name, mask) {
            ("coat", _) => self.buffer.into(),
            ("coat_out", _) => self.texture.into(),
            ("bilinear", _) => Resource::Sampler(AddressMode::ClampToEdge),
            (_, Some(mask)) => Resource::Texture { handle: mask.picture.texture.0, decodes_srgb: false },
            (_, None) => Id::white(binding).into(),
        }
    }
}
