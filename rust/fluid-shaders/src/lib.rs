//! The kernels under `shaders/`, compiled at build time, with what each of them binds.

mod limits;

pub use limits::{Footprint, Limit, Shortfall, check_limits};

/// How a texture's texels are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// One picture.
    D2,
    /// Layers of pictures.
    D2Array,
    /// A volume.
    D3,
    /// Six layers that surround a point.
    Cube,
}

/// How a kernel uses a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// A filtering sampler.
    Sampler,
    /// A texture that it samples or loads.
    Texture(Dimension),
    /// A texture that it writes.
    StorageTexture(Dimension),
    /// A storage buffer that it reads and writes.
    Buffer,
    /// A storage buffer that it only reads.
    ReadOnlyBuffer,
    /// A uniform buffer.
    UniformBuffer,
}

/// One resource of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// Its bind group, or uniform set.
    pub group: u32,
    /// Its number in that group.
    pub binding: u32,
    /// The name of its variable in the WGSL.
    pub name: &'static str,
    /// How it is used.
    pub kind: BindingKind,
}

/// One bind group, or uniform set, of a kernel.
#[derive(Debug)]
pub struct Group {
    /// Groups with the same number here bind alike, so their kernels can share one uniform set.
    pub layout: u32,
    /// In the order of their numbers.
    pub bindings: &'static [Binding],
}

/// Where in a pipeline an entry point runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Stage {
    Compute,
    Vertex,
    Fragment,
}

/// A compiled kernel: one compute entry point, or a vertex and a fragment entry point.
#[derive(Debug)]
pub struct Program {
    /// Its name within its family.
    pub name: &'static str,
    /// Its number among the kernels of all families.
    pub index: usize,
    /// Its source, with imports resolved.
    pub wgsl: &'static str,
    /// SPIR-V 1.3 for each stage, with the entry point named `main`.
    pub stages: &'static [(Stage, &'static [u8])],
    /// The resources that it uses, from group 0 up.
    pub groups: &'static [Group],
    /// What else it asks of a GPU.
    pub footprint: Footprint,
}

impl Program {
    /// The resources of all its groups, in order.
    pub fn bindings(&self) -> impl Iterator<Item = &'static Binding> + use<> {
        self.groups.iter().flat_map(|group| group.bindings)
    }

    /// Whether it is dispatched, and not drawn.
    pub fn is_compute(&self) -> bool {
        self.stages[0].0 == Stage::Compute
    }
}

/// An enum that a shader declares.
macro_rules! choices {
    ($name:ident: $first:ident $($other:ident)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[repr(u32)]
        pub enum $name {
            #[default]
            $first,
            $($other,)*
        }

        impl $name {
            /// Every value, from 0 up.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$other,)*];
            /// Their names, as the hint of a Godot property lists them.
            pub const NAMES: &str = concat!(stringify!($first), $(",", stringify!($other),)*);
        }
    };
}

macro_rules! family {
    ({ $($shared:item)* } $($name:ident => $program:expr,)*) => {
        use crate::*;

        /// The structs, enums and constants that the kernels declare. The WGSL documents them.
        #[allow(missing_docs, clippy::approx_constant)]
        pub mod shared {
            $($shared)*
        }

        /// The family's kernels, in the order of [`Kernel`]'s values.
        pub static PROGRAMS: &[Program] = &[$($program,)*];

        /// One of the family's kernels.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum Kernel {
            $($name,)*
        }

        impl Kernel {
            /// Every kernel, in the order of their values.
            pub const ALL: &[Kernel] = &[$(Kernel::$name,)*];

            /// Its code and bindings.
            pub fn program(self) -> &'static Program {
                &PROGRAMS[self as usize]
            }
        }
    };
}

/// The 2D solver. Its kernels take a [`shared::Call`] as push constants.
pub mod ink {
    include!(concat!(env!("OUT_DIR"), "/ink.rs"));
}

/// The liquid solver.
pub mod liquid {
    include!(concat!(env!("OUT_DIR"), "/liquid.rs"));
}

/// What puts obstacles, forces and sensors on a liquid's grid.
pub mod liquid_world {
    include!(concat!(env!("OUT_DIR"), "/liquid_world.rs"));
}

/// The shapes of 3D obstacles, forces and sensors.
pub mod space {
    include!(concat!(env!("OUT_DIR"), "/space.rs"));
}

/// Smoke and fire in 3D.
pub mod volume {
    include!(concat!(env!("OUT_DIR"), "/volume.rs"));
}

/// The waves on a plane of water.
pub mod surface {
    include!(concat!(env!("OUT_DIR"), "/surface.rs"));
}

/// The 3D liquid's surface.
pub mod liquid_renderer {
    include!(concat!(env!("OUT_DIR"), "/liquid_renderer.rs"));
}

/// What ink leaves behind.
pub mod stain {
    include!(concat!(env!("OUT_DIR"), "/stain.rs"));
}

/// The 3D particles.
pub mod particles {
    include!(concat!(env!("OUT_DIR"), "/particles.rs"));
}

/// What the runners need for themselves, and for their tests.
pub mod runner {
    include!(concat!(env!("OUT_DIR"), "/runner.rs"));
}

/// Every kernel of every family.
pub fn programs() -> impl Iterator<Item = &'static Program> {
    [
        ink::PROGRAMS,
        stain::PROGRAMS,
        liquid::PROGRAMS,
        liquid_world::PROGRAMS,
        liquid_renderer::PROGRAMS,
        space::PROGRAMS,
        volume::PROGRAMS,
        surface::PROGRAMS,
        particles::PROGRAMS,
        runner::PROGRAMS,
    ]
    .into_iter()
    .flatten()
}
