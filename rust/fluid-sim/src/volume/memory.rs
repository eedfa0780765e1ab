//! A volume's resources on the GPU.

use std::sync::Arc;

use fluid_gpu::{
    AddressMode, Binding, BufferUsage, Descriptor, Dimension, Format, Id, Recording, Resource, Texture,
};
use fluid_shaders::BindingKind;
use fluid_shaders::volume::Kernel;
use fluid_shaders::volume::shared::*;
use glam::{UVec2, UVec3};

use super::{Layout, MAX_EMITTERS, Palette, report};

/// Memory that a volume only gets once it needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extra {
    /// For obstacles.
    Solids,
    /// For meshes and height maps that rest.
    Terrain,
    /// For meshes that move.
    ObstacleMarks,
    /// For meshes that emit.
    EmitterMarks,
    /// For emitters with a colour.
    Tint,
    /// For drawing it.
    Light,
    /// For users' shaders.
    Shown,
}

/// They have the names that the kernels bind them by.
#[derive(Clone)]
pub struct Memory {
    /// What they were made for.
    pub layout: Layout,
    named: Arc<Vec<(&'static str, Id)>>,
    /// Which of the two copies of the smoke and the tint is current.
    pub(super) odd: bool,
}

pub(super) fn field(size: UVec3) -> Descriptor {
    Texture { size, dimension: Dimension::D3, format: Format::Rgba16Float, is_attachment: false }.into()
}

/// What holds zeros in an empty volume.
const CONTENT: [&str; 16] = [
    "velocity",
    "moved",
    "flow",
    "smoke",
    "other_smoke",
    "haze",
    "summary",
    "bricks",
    "equations",
    "pressures",
    "solids",
    "tint",
    "other_tint",
    "shown_density",
    "shown_velocity",
    "shown_color",
];

impl Extra {
    fn resources(self, layout: Layout) -> Vec<(&'static str, Descriptor)> {
        let (coarse, fine) = (field(layout.cells().as_uvec3()), field(layout.voxels()));
        let marks = Descriptor::storage(4 * layout.cells().element_product() as usize);
        match self {
            Self::Solids => vec![("solids", coarse)],
            Self::Terrain => vec![("terrain_marks", marks)],
            Self::ObstacleMarks => vec![("obstacle_marks", marks)],
            Self::EmitterMarks => vec![("emitter_marks", marks)],
            Self::Tint => vec![("tint", coarse), ("other_tint", coarse)],
            Self::Light => vec![("light", coarse)],
            Self::Shown => vec![("shown_density", fine), ("shown_velocity", coarse), ("shown_color", coarse)],
        }
    }

    fn name(self) -> &'static str {
        ["solids", "terrain_marks", "obstacle_marks", "emitter_marks", "tint", "light", "shown_density"]
            [self as usize]
    }
}

impl Memory {
    /// Makes an empty volume.
    pub fn create(recording: &mut Recording, layout: Layout) -> Self {
        let (cells, bricks) = (layout.cells().as_uvec3(), layout.bricks().element_product() as usize);
        let rows = layout.levels().iter().map(|it| it.0.element_product() as usize).sum::<usize>();
        let tiles = layout.fine_side / 4;
        let workgroups = [[[0, 1, 1], [0, 2, 1], [0, tiles, tiles]]; 2];
        let resources = [
            ("rules", Descriptor::Buffer(size_of::<Rules>() as u32, BufferUsage::Uniform)),
            ("sources", Descriptor::storage(size_of::<Source>() * MAX_EMITTERS)),
            ("workgroups", Descriptor::Buffer(size_of_val(&workgroups) as u32, BufferUsage::Indirect)),
            ("bricks", Descriptor::storage(size_of::<Brick>() * bricks)),
            ("entries", Descriptor::storage(size_of::<Entry>() * bricks)),
            ("equations", Descriptor::storage(8 * rows)),
            ("pressures", Descriptor::storage(4 * rows)),
            ("report", Descriptor::storage(report::bytes(crate::ink::MAX_SENSORS))),
            ("summary", Descriptor::storage(report::summary_bytes(layout))),
            ("velocity", field(cells)),
            ("moved", field(cells)),
            ("flow", field(cells)),
            ("smoke", field(layout.voxels())),
            ("other_smoke", field(layout.voxels())),
            ("haze", field(cells / 2)),
            ("eddies", field(UVec3::splat(EDDIES_SIDE))),
            ("fire", Texture::flat(UVec2::new(Palette::TEXELS as u32, 1), Format::Rgba16Float).into()),
        ];
        let named = resources.map(|(name, descriptor)| (name, recording.create(descriptor)));
        let this = Self { layout, named: Arc::new(named.into()), odd: false };
        this.empty(recording);
        recording.upload(this.named("workgroups"), 0, &workgroups);
        let groups = UVec3::splat(EDDIES_SIDE / 4);
        recording.stage().dispatch(Kernel::Eddies.program(), groups, &(), |it| this.bound_to(it));
        this
    }

    /// Whether [`Self::add`] has made it.
    pub fn has(&self, extra: Extra) -> bool {
        self.find(extra.name()).is_some()
    }

    /// Makes more of it.
    pub fn add(&mut self, recording: &mut Recording, extra: Extra) {
        for (name, descriptor) in extra.resources(self.layout) {
            let id = recording.create(descriptor);
            recording.clear(id);
            Arc::make_mut(&mut self.named).push((name, id));
        }
    }

    pub(super) fn empty(&self, recording: &mut Recording) {
        CONTENT.iter().filter_map(|name| self.find(name)).for_each(|id| recording.clear(id));
    }

    /// A kernel writes a field by its name with `_out`.
    pub fn find(&self, name: &str) -> Option<Id> {
        let name = match (name, self.odd) {
            ("smoke", true) | ("smoke_out", false) => "other_smoke",
            ("tint", true) | ("tint_out", false) => "other_tint",
            _ => name.strip_suffix("_out").unwrap_or(name),
        };
        self.named.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// The resource that the kernels know by `name`.
    pub fn named(&self, name: &str) -> Id {
        self.find(name).unwrap_or_else(|| panic!("nothing is named {name}"))
    }

    /// What it does not have is not read, but must be bound.
    pub(super) fn bound_to(&self, binding: &Binding) -> Resource {
        match binding.kind {
            BindingKind::Sampler if binding.name == "repeating" => Resource::Sampler(AddressMode::Repeat),
            BindingKind::Sampler => Resource::Sampler(AddressMode::ClampToEdge),
            BindingKind::Texture(_) => {
                self.find(binding.name).unwrap_or_else(|| Id::transparent(binding)).into()
            }
            BindingKind::ReadOnlyBuffer => {
                self.find(binding.name).unwrap_or_else(|| self.named("sources")).into()
            }
            _ => self.named(binding.name).into(),
        }
    }
}
