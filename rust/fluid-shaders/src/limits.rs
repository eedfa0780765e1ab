//! What the kernels ask of a GPU, and whether one offers it.

use std::fmt;

use crate::{BindingKind, Program};

/// What a kernel takes besides its bindings.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// The threads of a workgroup along each axis. Zero if it is no compute kernel.
    pub workgroup: [u32; 3],
    /// The memory that a workgroup shares.
    pub workgroup_bytes: u32,
    /// The size of its push constants.
    pub push_constant_bytes: u32,
}

/// A limit of a GPU. Those on resources count what one stage binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Limit {
    WorkgroupThreads,
    WorkgroupWidth,
    WorkgroupHeight,
    WorkgroupDepth,
    WorkgroupBytes,
    PushConstantBytes,
    BindGroups,
    Samplers,
    Textures,
    StorageTextures,
    StorageBuffers,
    UniformBuffers,
}

/// Every limit, as a message words it.
const LIMITS: [(Limit, &str); 12] = [
    (Limit::WorkgroupThreads, "threads in a workgroup"),
    (Limit::WorkgroupWidth, "threads along a workgroup's x axis"),
    (Limit::WorkgroupHeight, "threads along a workgroup's y axis"),
    (Limit::WorkgroupDepth, "threads along a workgroup's z axis"),
    (Limit::WorkgroupBytes, "bytes of workgroup memory"),
    (Limit::PushConstantBytes, "bytes of push constants"),
    (Limit::BindGroups, "uniform sets"),
    (Limit::Samplers, "samplers"),
    (Limit::Textures, "textures"),
    (Limit::StorageTextures, "storage textures"),
    (Limit::StorageBuffers, "storage buffers"),
    (Limit::UniformBuffers, "uniform buffers"),
];

impl Limit {
    /// The least that Vulkan 1.1 lets a device offer: the table "Required Limits" of its specification.
    pub fn guaranteed(self) -> u64 {
        match self {
            Self::WorkgroupThreads | Self::WorkgroupWidth | Self::WorkgroupHeight => 128,
            Self::WorkgroupDepth => 64,
            Self::WorkgroupBytes => 16384,
            Self::PushConstantBytes => 128,
            Self::BindGroups | Self::StorageTextures | Self::StorageBuffers => 4,
            Self::Samplers | Self::Textures => 16,
            Self::UniformBuffers => 12,
        }
    }
}

impl Program {
    /// The least value of a limit that it runs with. A render kernel's two stages count as one.
    pub fn needs(&self, limit: Limit) -> u32 {
        use BindingKind as Kind;
        let count = |wanted: fn(Kind) -> bool| self.bindings().filter(|it| wanted(it.kind)).count() as u32;
        let [width, height, depth] = self.footprint.workgroup;
        match limit {
            Limit::WorkgroupThreads => width * height * depth,
            Limit::WorkgroupWidth => width,
            Limit::WorkgroupHeight => height,
            Limit::WorkgroupDepth => depth,
            Limit::WorkgroupBytes => self.footprint.workgroup_bytes,
            Limit::PushConstantBytes => self.footprint.push_constant_bytes,
            Limit::BindGroups => self.groups.len() as u32,
            Limit::Samplers => count(|kind| kind == Kind::Sampler),
            Limit::Textures => count(|kind| matches!(kind, Kind::Texture(_))),
            Limit::StorageTextures => count(|kind| matches!(kind, Kind::StorageTexture(_))),
            Limit::StorageBuffers => count(|kind| matches!(kind, Kind::Buffer | Kind::ReadOnlyBuffer)),
            Limit::UniformBuffers => count(|kind| kind == Kind::UniformBuffer),
        }
    }
}

/// A limit that is too low for a kernel.
#[derive(Debug)]
pub struct Shortfall {
    kernel: &'static str,
    unit: &'static str,
    needed: u64,
    offered: u64,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { kernel, unit, needed, offered } = self;
        write!(formatter, "the shader {kernel} needs {needed} {unit}, and the GPU allows {offered}")
    }
}

impl std::error::Error for Shortfall {}

/// Fails unless a GPU whose limits `offers` gives can run all of `programs`.
///
/// It asks only about needs beyond the guarantee, since not every driver of Godot's reports every limit.
pub fn check_limits<'a>(
    programs: impl IntoIterator<Item = &'a Program>,
    offers: impl Fn(Limit) -> u64,
) -> Result<(), Shortfall> {
    for program in programs {
        for (limit, unit) in LIMITS {
            let needed = u64::from(program.needs(limit));
            if needed > limit.guaranteed() && needed > offers(limit) {
                return Err(Shortfall { kernel: program.name, unit, needed, offered: offers(limit) });
            }
        }
    }
    Ok(())
}
