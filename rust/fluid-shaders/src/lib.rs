//! The compute kernels under `shaders/`, compiled at build time, with what each of them binds.

/// The structs and constants that the kernels declare. The WGSL documents them.
#[allow(missing_docs, clippy::approx_constant)]
pub mod shared {
    include!(concat!(env!("OUT_DIR"), "/shared.rs"));
}

/// How a kernel uses a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// A filtering sampler.
    Sampler,
    /// A 2D texture that it samples.
    Texture,
    /// An RGBA half-float texture that it writes.
    StorageTexture,
    /// A storage buffer that it reads and writes.
    Buffer,
    /// A storage buffer that it only reads.
    ReadOnlyBuffer,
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

macro_rules! kernels {
    ($($name:ident => [$($binding:expr,)*],)*) => {
        /// A compute kernel. Its entry point is `main`, and it takes a [`shared::Call`] as push constants.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum Kernel {
            $($name,)*
        }

        impl Kernel {
            /// Every kernel, in the order of their values.
            pub const ALL: &[Kernel] = &[$(Kernel::$name,)*];

            /// Its source, with imports resolved.
            pub fn wgsl(self) -> &'static str {
                match self {
                    $(Kernel::$name => include_str!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".wgsl")),)*
                }
            }

            /// Its SPIR-V 1.3.
            pub fn spirv(self) -> &'static [u8] {
                match self {
                    $(Kernel::$name => include_bytes!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".spv")),)*
                }
            }

            /// The resources that it uses.
            pub fn bindings(self) -> &'static [Binding] {
                match self {
                    $(Kernel::$name => &[$($binding,)*],)*
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

impl Kernel {
    /// The resources that it uses in one group.
    pub fn group(self, group: u32) -> impl Iterator<Item = &'static Binding> {
        self.bindings().iter().filter(move |binding| binding.group == group)
    }

    /// How many groups it binds. They are numbered from 0 without gaps.
    pub fn group_count(self) -> u32 {
        self.bindings().iter().map(|binding| binding.group + 1).max().unwrap_or(0)
    }
}
