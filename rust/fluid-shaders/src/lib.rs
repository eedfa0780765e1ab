//! The kernels under `shaders/`, compiled at build time, with what each of them binds.

mod limits;

pub use limits::{Footprint, Limit, Shortfall, check_limits};

/// How a kernel uses a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// A filtering sampler.
    Sampler,
    /// A texture that it samples or loads.
    Texture,
    /// A texture that it writes.
    StorageTexture,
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
    /// Its source, with imports resolved.
    pub wgsl: &'static str,
    /// SPIR-V 1.3 for each stage, with the entry point named `main`.
    pub stages: &'static [(Stage, &'static [u8])],
    /// The resources that it uses.
    pub bindings: &'static [Binding],
    /// What else it asks of a GPU.
    pub footprint: Footprint,
}

impl Program {
    /// The resources that it uses in one group.
    pub fn group(&self, group: u32) -> impl Iterator<Item = &'static Binding> + use<> {
        self.bindings.iter().filter(move |binding| binding.group == group)
    }

    /// How many groups it binds. They are numbered from 0 without gaps.
    pub fn group_count(&self) -> u32 {
        self.bindings.iter().map(|binding| binding.group + 1).max().unwrap_or(0)
    }
}

macro_rules! family {
    ({ $($shared:item)* } $($name:ident => ($wgsl:expr, $stages:expr, $bindings:expr, $footprint:expr),)*) => {
        use crate::{Binding, BindingKind, Footprint, Program, Stage};

        /// The structs and constants that the kernels declare. The WGSL documents them.
        #[allow(missing_docs, clippy::approx_constant)]
        pub mod shared {
            $($shared)*
        }

        /// The family's kernels, in the order of [`Kernel`]'s values.
        pub static PROGRAMS: &[Program] = &[$(Program {
            name: stringify!($name),
            wgsl: $wgsl,
            stages: &$stages,
            bindings: &$bindings,
            footprint: $footprint,
        },)*];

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
pub mod fluid {
    include!(concat!(env!("OUT_DIR"), "/fluid.rs"));
}
pub use fluid::{Kernel, shared};

/// The 3D liquid's surface.
pub mod liquid {
    include!(concat!(env!("OUT_DIR"), "/liquid.rs"));
}

/// The 3D particles.
pub mod particles {
    include!(concat!(env!("OUT_DIR"), "/particles.rs"));
}

/// Every kernel of every family.
pub fn programs() -> impl Iterator<Item = &'static Program> {
    [fluid::PROGRAMS, liquid::PROGRAMS, particles::PROGRAMS].into_iter().flatten()
}
