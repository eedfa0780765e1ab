//! What commands work on.

use std::sync::atomic::{AtomicU64, Ordering};

use fluid_shaders::{Binding, BindingKind, Dimension};
use glam::{UVec2, UVec3};

use crate::Recording;

/// Names a resource that a runner keeps. No number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u64);

/// What a command binds, reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    /// It lasts from its `Create` command to its `Free` command.
    Kept(Id),
    /// It lasts as long as its recording, and starts with any content. See [`Recording::transient`].
    Transient(u32),
    /// A user's texture, which can only be sampled. One that is gone reads as transparent.
    Texture {
        /// What the runner's host knows it by.
        handle: u64,
        /// Whether sRGB colours are sampled as linear light.
        decodes_srgb: bool,
    },
    /// An attachment of the view that the runner's host is drawing, by its handle.
    Attachment(u64),
    /// A bilinear sampler with mipmaps.
    Sampler(AddressMode),
}

/// What a sampler reads beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum AddressMode {
    Repeat,
    ClampToEdge,
}

/// What a runner needs to know to make a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Descriptor {
    /// A buffer of so many bytes.
    Buffer(u32, BufferUsage),
    /// A texture.
    Texture(Texture),
}

/// How kernels use a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum BufferUsage {
    Storage,
    Uniform,
    /// As storage, and for the workgroup counts of an indirect dispatch.
    Indirect,
}

/// A texture without mipmaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Its `z` is a volume's depth, or else the count of layers.
    pub size: UVec3,
    /// How its texels are laid out.
    pub dimension: Dimension,
    /// What a texel holds.
    pub format: Format,
    /// Whether it is drawn into. Otherwise kernels can write it, unless it is a cube.
    pub is_attachment: bool,
}

/// The texels that both runners can write on every GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Format {
    Rgba16Float,
    Rgba8Unorm,
    /// It cannot be filtered.
    R32Float,
    /// For an attachment.
    Depth32Float,
}

/// The constant textures have the first ids: transparent and then white, in each of these dimensions.
const DIMENSIONS: [Dimension; 4] = [Dimension::D2, Dimension::D2Array, Dimension::D3, Dimension::Cube];

impl Id {
    /// One that nothing has had yet.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(2 * DIMENSIONS.len() as u64);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// Its number.
    pub fn get(self) -> u64 {
        self.0
    }

    /// A texture that is transparent black everywhere, of the dimension that `binding` takes.
    pub fn transparent(binding: &Binding) -> Self {
        let BindingKind::Texture(dimension) = binding.kind else {
            panic!("{} samples nothing", binding.name)
        };
        Self::transparent_in(dimension)
    }

    /// The same for any dimension.
    pub fn transparent_in(dimension: Dimension) -> Self {
        Self(2 * dimension as u64)
    }

    /// The same in opaque white.
    pub fn white(binding: &Binding) -> Self {
        Self(Self::transparent(binding).0 + 1)
    }
}

impl Recording {
    /// Makes the constant textures. A runner runs it first.
    ///
    /// They are uploaded, as Godot's Direct3D 12 driver clears some formats to the wrong colour.
    pub fn constants() -> Self {
        let mut recording = Self::default();
        for (dimension, (shade, byte)) in
            DIMENSIONS.into_iter().flat_map(|it| [(it, (0, 0_u8)), (it, (1, 255))])
        {
            let size = UVec3::new(1, 1, if dimension == Dimension::Cube { 6 } else { 1 });
            let id = Id(2 * dimension as u64 + shade);
            recording
                .create_as(id, Texture { size, dimension, format: Format::Rgba8Unorm, is_attachment: false });
            (0..size.z).for_each(|layer| recording.upload(id, layer, &[byte; 4]));
        }
        recording
    }
}

impl From<Id> for Resource {
    fn from(id: Id) -> Self {
        Self::Kept(id)
    }
}

impl From<Texture> for Descriptor {
    fn from(texture: Texture) -> Self {
        Self::Texture(texture)
    }
}

impl Descriptor {
    /// A storage buffer.
    pub fn storage(bytes: usize) -> Self {
        Self::Buffer(bytes as u32, BufferUsage::Storage)
    }
}

impl Texture {
    /// One picture that kernels write.
    pub fn flat(size: UVec2, format: Format) -> Self {
        Self { size: size.extend(1), dimension: Dimension::D2, format, is_attachment: false }
    }

    /// The size of one layer. A volume is one layer.
    pub fn layer_size(&self) -> UVec3 {
        if self.dimension == Dimension::D3 { self.size } else { self.size.with_z(1) }
    }

    /// How many layers it has.
    pub fn layers(&self) -> u32 {
        self.size.z / self.layer_size().z
    }

    /// The bytes of one row of texels.
    pub fn row_bytes(&self) -> u32 {
        self.size.x * if self.format == Format::Rgba16Float { 8 } else { 4 }
    }

    /// Whether kernels can write it.
    pub fn is_storage(&self) -> bool {
        !self.is_attachment && self.dimension != Dimension::Cube
    }
}
