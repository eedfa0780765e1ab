//! A simulation's memory on the GPU, and which part of it each of a kernel's bindings stands for.

use std::sync::LazyLock;

use fluid_gpu::{Binding, Descriptor, Format, Id, Recording};
use fluid_shaders::ink::Kernel;

use crate::ink::{Layout, MAX_SENSORS, sensor};

/// The bind group that holds the fields.
pub(crate) const GROUP: u32 = 1;
const GRID: usize = Texture::ALL.len();
const REPORT: usize = GRID + 1;

/// The textures of a simulation. All are RGBA half floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texture {
    /// The ink that is shown.
    Ink,
    /// The ink between its two passes.
    MovedInk,
    /// Velocity, curl and temperature at cell centres.
    Velocity,
    /// How far the fluid travelled in the step, for the ink passes.
    Motion,
    /// The ink's fade traits, on even steps.
    FadeEven,
    /// The same on odd steps.
    FadeOdd,
    /// The other traits, on even steps.
    CargoEven,
    /// The same on odd steps.
    CargoOdd,
}

impl Texture {
    /// Every texture, in the order of their values.
    pub const ALL: [Texture; 8] = [
        Self::Ink,
        Self::MovedInk,
        Self::Velocity,
        Self::Motion,
        Self::FadeEven,
        Self::FadeOdd,
        Self::CargoEven,
        Self::CargoOdd,
    ];
    /// Those that are drawn, and that scripts can have.
    pub const SHOWN: [Texture; 2] = [Self::Ink, Self::Velocity];
}

/// The textures and buffers of one simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fields {
    /// Their sizes.
    pub layout: Layout,
    /// The textures, then the grid and the report.
    ids: [Id; REPORT + 1],
}

impl Fields {
    /// Makes them, and binds them for every kernel, so that an effect's first frame is like any other.
    pub fn create(recording: &mut Recording, layout: Layout) -> Self {
        let ids = std::array::from_fn(|index| {
            recording.create(match index {
                GRID => Descriptor::storage(layout.grid_bytes()),
                REPORT => Descriptor::storage(sensor::report_bytes(MAX_SENSORS)),
                _ => {
                    fluid_gpu::Texture::flat(layout.size_of(Texture::ALL[index]), Format::Rgba16Float).into()
                }
            })
        });
        let fields = Self { layout, ids };
        // These can be shown before the first frame has run.
        Texture::SHOWN.into_iter().for_each(|texture| recording.clear(fields.texture(texture)));
        for (kernel, odd) in Kernel::ALL.iter().flat_map(|kernel| [(kernel, false), (kernel, true)]) {
            recording.prepare(kernel.program(), GROUP, |binding| fields.bound_to(binding, odd).into());
        }
        fields
    }

    /// One of its textures.
    pub fn texture(&self, texture: Texture) -> Id {
        self.ids[texture as usize]
    }

    /// The buffer of its 32-bit fields.
    pub fn grid(&self) -> Id {
        self.ids[GRID]
    }

    /// The buffer that probes read.
    pub(crate) fn report(&self) -> Id {
        self.ids[REPORT]
    }

    /// What `binding` is in these fields while they are on an `odd` step.
    pub(crate) fn bound_to(&self, binding: &Binding, odd: bool) -> Id {
        /// By binding number, as comparing names at every dispatch would be slow.
        static PLACES: LazyLock<Vec<[usize; 2]>> = LazyLock::new(|| {
            let mut places = Vec::new();
            for binding in Kernel::ALL.iter().flat_map(|it| it.program().groups[GROUP as usize].bindings) {
                places.resize(places.len().max(binding.binding as usize + 1), [0; 2]);
                places[binding.binding as usize] = [false, true].map(|odd| place_of(binding.name, odd));
            }
            places
        });
        self.ids[match binding.group {
            GROUP => PLACES[binding.binding as usize][usize::from(odd)],
            _ => place_of(binding.name, odd),
        }]
    }
}

fn place_of(name: &str, odd: bool) -> usize {
    let name = name.trim_start_matches("old_").trim_end_matches("_out");
    let pair = |even, other| if odd == name.starts_with("next_") { even } else { other } as usize;
    match name.trim_start_matches("next_") {
        "ink" => Texture::Ink as usize,
        "moved_ink" => Texture::MovedInk as usize,
        "velocity" => Texture::Velocity as usize,
        "motion" => Texture::Motion as usize,
        "fade" => pair(Texture::FadeEven, Texture::FadeOdd),
        "cargo" => pair(Texture::CargoEven, Texture::CargoOdd),
        "grid" => GRID,
        "report" => REPORT,
        other => unreachable!("the kernels bind `{other}`, which is no field"),
    }
}
