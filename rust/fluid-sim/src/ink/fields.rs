//! A simulation's memory on the GPU, and which part of it each of a kernel's bindings stands for.

use std::sync::LazyLock;

use fluid_gpu::{Binding, BufferUsage, Change, Descriptor, Format, Id, Recording};
use fluid_shaders::ink::Kernel;
use fluid_shaders::ink::shared::{INK_MARKS, Job, MAX_TILES};
use glam::{UVec2, UVec4, Vec4};

use crate::ink::{LISTED_PROGRAMS, Layout, PLAIN_PROGRAMS, tiles};

/// The bind group that holds the fields.
pub(crate) const GROUP: u32 = 1;
const GRID: usize = Texture::ALL.len();
const REPORT: usize = GRID + 1;
const JOBS: usize = REPORT + 1;
const WORKGROUPS: usize = JOBS + 1;
/// The words of an atlas's report, which its simulations share out in each frame.
pub(crate) const ATLAS_REPORT_WORDS: u32 = 1 << 15;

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
    /// The textures, the grid, the report, and the two buffers for skipping tiles.
    ids: [Id; WORKGROUPS + 1],
    /// `None` if it has those to itself.
    pub(crate) slot: Option<Slot>,
}

/// A simulation's part of an atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    /// In texels of ink.
    pub corner: UVec2,
    /// In floats.
    pub grid_start: u32,
    /// The atlas's.
    pub side: u32,
}

impl Fields {
    /// Makes them.
    pub fn create(recording: &mut Recording, layout: Layout) -> Self {
        let grid_bytes = layout.grid_bytes() + if layout.has_tiles() { tiles::STATE_BYTES } else { 0 };
        let mut fields = Self::create_with(recording, layout, grid_bytes, INK_MARKS + MAX_TILES);
        if layout.has_tiles() {
            let counts = tiles::workgroup_counts(layout);
            fields.ids[JOBS] =
                recording.create(Descriptor::storage(3 * MAX_TILES as usize * size_of::<Job>()));
            fields.ids[WORKGROUPS] =
                recording.create(Descriptor::Buffer(size_of_val(&counts) as u32, BufferUsage::Indirect));
            recording.upload(fields.ids[WORKGROUPS], 0, &counts);
        }
        fields.prepare(recording);
        fields
    }

    pub(crate) fn create_atlas(recording: &mut Recording, layout: Layout, grid_floats: usize) -> Self {
        let fields = Self::create_with(recording, layout, size_of::<f32>() * grid_floats, ATLAS_REPORT_WORDS);
        // A bilinear read at a slot's edge gives its neighbour no weight, but that must not be a NaN.
        Texture::ALL.into_iter().for_each(|texture| recording.clear(fields.texture(texture)));
        fields.prepare_for(recording, LISTED_PROGRAMS);
        fields
    }

    fn create_with(recording: &mut Recording, layout: Layout, grid_bytes: usize, report_words: u32) -> Self {
        let ids = std::array::from_fn(|index| match index {
            GRID => recording.create(Descriptor::storage(grid_bytes)),
            REPORT => recording.create(Descriptor::storage(size_of::<u32>() * report_words as usize)),
            JOBS | WORKGROUPS => Id::unique(),
            _ => recording
                .create(fluid_gpu::Texture::flat(layout.size_of(Texture::ALL[index]), Format::Rgba16Float)),
        });
        let fields = Self { layout, ids, slot: None };
        // These can be shown before the first frame has run.
        Texture::SHOWN.into_iter().for_each(|texture| recording.clear(fields.texture(texture)));
        fields
    }

    /// Binds them for every kernel that is compiled, so that an effect's first frame is like any other.
    pub fn prepare(&self, recording: &mut Recording) {
        self.prepare_for(recording, PLAIN_PROGRAMS);
    }

    fn prepare_for(&self, recording: &mut Recording, programs: &'static [fluid_gpu::Program]) {
        for (program, odd) in programs.iter().flat_map(|program| [(program, false), (program, true)]) {
            recording.prepare(program, GROUP, |binding| self.bound_to(binding, odd).into());
        }
    }

    pub(crate) fn part(self, layout: Layout, slot: Slot) -> Self {
        Self { layout, slot: Some(slot), ..self }
    }

    /// Where its ink starts in the textures.
    pub fn corner(&self) -> UVec2 {
        self.slot.map_or(UVec2::ZERO, |slot| slot.corner)
    }

    /// Where one of its fields starts in that field's texture.
    pub fn corner_of(&self, texture: Texture) -> UVec2 {
        if matches!(texture, Texture::Ink | Texture::MovedInk) { self.corner() } else { self.corner() / 2 }
    }

    /// The corner and the size of one of its fields in that field's texture.
    pub fn rect_of(&self, texture: Texture) -> Vec4 {
        UVec4::from((self.corner_of(texture), self.layout.size_of(texture))).as_vec4()
    }

    /// The textures that last from one step to the next, while it is on an `odd` step.
    pub(crate) fn lasting(odd: bool) -> [Texture; 4] {
        ["ink", "velocity", "fade", "cargo"].map(|name| Texture::ALL[place_of(name, odd)])
    }

    /// Where its part of the grid buffer starts, in bytes.
    pub(crate) fn grid_offset(&self) -> u32 {
        self.slot.map_or(0, |slot| size_of::<f32>() as u32 * slot.grid_start)
    }

    /// Copies all that lasts from one step to the next into fields of the same layout. Each of the two is given
    /// with whether it is on an odd step.
    pub(crate) fn copy(recording: &mut Recording, [from, to]: [(Self, bool); 2]) {
        for (source, target) in Self::lasting(from.1).into_iter().zip(Self::lasting(to.1)) {
            let place =
                |fields: Self, texture| (fields.texture(texture).into(), fields.corner_of(texture).extend(0));
            let size = from.0.layout.size_of(source).extend(1);
            recording.copy_texture(place(from.0, source), place(to.0, target), size);
        }
        let [source, target] = [from.0, to.0].map(|it| (it.grid().into(), it.grid_offset()));
        recording.copy_buffer(source, target, from.0.layout.grid_bytes() as u32);
        Texture::SHOWN.into_iter().for_each(|texture| recording.note(to.0.texture(texture), Change::Painted));
    }

    /// The lists of its tiles' jobs.
    pub(crate) fn jobs(&self) -> Id {
        self.ids[JOBS]
    }

    /// The workgroup counts of those lists.
    pub(crate) fn workgroups(&self) -> Id {
        self.ids[WORKGROUPS]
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
        "jobs" => JOBS,
        "workgroups" => WORKGROUPS,
        other => unreachable!("the kernels bind `{other}`, which is no field"),
    }
}
