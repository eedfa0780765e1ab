//! The waves' memory on the GPU, and their kernels.

use fluid_gpu::{Binding, Descriptor, Format, Id, Recording, Resource, Texture};
use fluid_shaders::surface::Kernel;
use fluid_shaders::surface::shared::{Sheet, TILE};
use glam::Vec4;

use super::{Heights, Layout};
use crate::space::FormsOnGpu;

/// They have the names that the kernels bind them by.
#[derive(Clone, Copy)]
pub(super) struct Waves {
    pub layout: Layout,
    /// The first is the current one.
    pub water: [Id; 2],
    pub banks: Id,
    pub picture: Id,
    pub summary: Id,
}

/// What a kernel binds beyond those.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras {
    pub forms: Option<FormsOnGpu>,
    /// Its ripples or its marks.
    pub list: Option<Resource>,
    /// The handle of the map of roofs.
    pub roofs: Option<u64>,
}

impl Waves {
    pub fn create(recording: &mut Recording, layout: Layout) -> Self {
        let mut create = |descriptor: Descriptor| {
            let id = recording.create(descriptor);
            recording.clear(id);
            id
        };
        Self {
            layout,
            water: [(); 2].map(|()| create(Descriptor::storage(size_of::<Vec4>() * layout.count()))),
            banks: create(Texture::flat(layout.cells, Format::Rgba8Unorm).into()),
            picture: create(Texture::flat(layout.cells, Format::Rgba16Float).into()),
            summary: create(Descriptor::storage(Heights::bytes(layout))),
        }
    }

    pub fn sheet(&self) -> Sheet {
        let Layout { cells, cell } = self.layout;
        Sheet { cells: cells.as_ivec2(), cell, stride: self.layout.stride(), ..Sheet::default() }
    }

    /// Runs a kernel over all cells. What it writes to `water_out` is then the current water.
    pub fn run(&mut self, recording: &mut Recording, kernel: Kernel, sheet: &Sheet, extras: Extras) {
        let bind = |binding: &Binding| match binding.name {
            "water" => self.water[0].into(),
            "water_out" | "old_water" => self.water[1].into(),
            "banks" | "banks_out" => self.banks.into(),
            "waves_out" => self.picture.into(),
            "summary" => self.summary.into(),
            "roofs" => extras.roofs.map_or(Id::transparent(binding).into(), |handle| Resource::Texture {
                handle,
                decodes_srgb: false,
            }),
            // A list that is empty is not read, but must be bound.
            _ => extras
                .forms
                .and_then(|it| it.bound_to(binding))
                .or(extras.list)
                .unwrap_or(self.water[0].into()),
        };
        recording.stage().dispatch(
            kernel.program(),
            (self.layout.cells / TILE as u32).extend(1),
            sheet,
            bind,
        );
        if matches!(kernel, Kernel::Stir | Kernel::Propagate | Kernel::Resample) {
            self.water.reverse();
        }
    }

    /// Fills it from the water of another grid.
    pub fn resample(&mut self, recording: &mut Recording, (old, layout): (Id, Layout)) {
        let (sheet, own) = (Sheet { shift: layout.cells.as_ivec2(), ..self.sheet() }, self.water[0]);
        self.water[0] = old;
        self.run(recording, Kernel::Resample, &sheet, Extras::default());
        self.water[1] = own;
    }
}
