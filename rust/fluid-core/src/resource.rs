//! Which resource each of a kernel's bindings stands for.

use fluid_shaders::Binding;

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
}

/// What a runner binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// The frame's input buffer.
    Input,
    /// A small buffer that no kernel touches. It orders one frame after another.
    Fence,
    /// A bilinear, repeating sampler with mipmaps.
    Sampler,
    /// A texture of the group's fields.
    Texture(Texture),
    /// The buffer of 32-bit fields.
    Grid,
    /// The buffer that probes read.
    Report,
    /// One of the dispatch's pictures.
    Picture(usize),
}

impl Resource {
    /// The bytes of a report buffer.
    pub const REPORT_BYTES: usize = crate::sensor::report_bytes(crate::MAX_SENSORS);

    /// What `binding` is in fields that are on an `odd` step.
    pub fn of(binding: &Binding, odd: bool) -> Self {
        let name = binding.name.trim_start_matches("old_").trim_end_matches("_out");
        let pair = |even, other| Self::Texture(if odd == name.starts_with("next_") { even } else { other });
        match name.trim_start_matches("next_") {
            "bilinear" => Self::Sampler,
            "fence" => Self::Fence,
            _ if binding.group == 0 => Self::Input,
            "ink" => Self::Texture(Texture::Ink),
            "moved_ink" => Self::Texture(Texture::MovedInk),
            "velocity" => Self::Texture(Texture::Velocity),
            "motion" => Self::Texture(Texture::Motion),
            "fade" => pair(Texture::FadeEven, Texture::FadeOdd),
            "cargo" => pair(Texture::CargoEven, Texture::CargoOdd),
            "grid" => Self::Grid,
            "report" => Self::Report,
            picture if picture.starts_with("picture_") => Self::Picture(binding.binding as usize),
            other => unreachable!("the kernels bind `{other}`, which is no resource"),
        }
    }
}
