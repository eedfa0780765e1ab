//! A liquid's resources on the GPU.

use fluid_gpu::{BufferUsage, Descriptor, Format, Id, Recording, Texture};
use fluid_shaders::liquid::shared::*;

use super::{Layout, MAX_EMITTERS, report};

/// They have the names that the kernels bind them by.
#[derive(Clone)]
pub struct Memory {
    /// What they were made for.
    pub layout: Layout,
    named: Vec<(&'static str, Id)>,
    /// Which of the two buffers of particles is current.
    pub(super) odd: bool,
}

impl Memory {
    /// Makes an empty liquid.
    pub fn create(recording: &mut Recording, layout: Layout) -> Self {
        let (cells, levels, axes) =
            (layout.cell_count() as usize, layout.level_cells() as usize, layout.axes() as usize);
        let particles = size_of::<Particle>() * layout.capacity as usize;
        let texels = layout.texels();
        let buffers = [
            ("sources", size_of::<Source>() * MAX_EMITTERS),
            ("fields", 16 * (PLANE_STATE as usize + 1) * cells),
            ("faces", 16 * axes * cells),
            ("sums", 4 * (2 * axes + 1) * cells),
            ("report", report::bytes(report::MAX_SENSORS)),
            ("particles", particles),
            ("sorted", particles),
            ("ranges", 4 * (RANGES_HEADER as usize + (RANGE_COLOR as usize + 1) * cells)),
            ("foams", size_of::<Foam>() * layout.foam_capacity() as usize),
            ("matrix", 16 * levels),
            ("vectors", 8 * (2 * levels + (VECTOR_STATIC as usize - 1) * cells)),
            ("parts", 16 * (MAX_PARTS as usize + 2)),
            if axes == 2 { ("froth", 4 * texels.element_product() as usize) } else { ("marks", 4 * cells) },
        ];
        let mut named =
            Vec::from(buffers.map(|(name, bytes)| (name, recording.create(Descriptor::storage(bytes)))));
        if axes == 2 {
            named.extend(
                ["colors", "surface"]
                    .map(|name| (name, recording.create(Texture::flat(texels, Format::Rgba16Float)))),
            );
        }
        named.iter().for_each(|(_, id)| recording.clear(*id));
        named.push((
            "rules",
            recording.create(Descriptor::Buffer(size_of::<Rules>() as u32, BufferUsage::Uniform)),
        ));
        Self { layout, named, odd: false }
    }

    /// The resource that the kernels know by `name`.
    pub fn named(&self, name: &str) -> Id {
        let name = match name {
            "particles" if self.odd => "sorted",
            "sorted" if self.odd => "particles",
            other => other,
        };
        self.named.iter().find(|it| it.0 == name).unwrap_or_else(|| panic!("nothing is named {name}")).1
    }
}
