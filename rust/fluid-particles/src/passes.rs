//! An emitter's memory on the GPU, and the dispatches of its step.

use fluid_shaders::particles::Kernel;
use fluid_shaders::particles::shared::{BLOCK, CENSUS, DIGITS, FEW_BLOCKS, Life, Particle, Step};

/// The sizes of an emitter's buffers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The most particles that it holds.
    pub capacity: u32,
}

impl Layout {
    /// How many workgroups cover its slots.
    pub fn blocks(self) -> u32 {
        self.capacity.div_ceil(BLOCK)
    }

    /// The bytes of the buffers `lives`, `particles`, `counts` and `order`.
    pub fn bytes(self) -> [usize; 4] {
        let blocks = self.blocks() as usize;
        let slots = blocks * BLOCK as usize;
        let counts = CENSUS as usize + blocks + 2 * DIGITS as usize * (blocks + 1);
        [slots * size_of::<Life>(), slots * size_of::<Particle>(), 4 * counts, 8 * slots]
    }
}

/// One dispatch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Pass {
    pub kernel: Kernel,
    pub groups: u32,
    pub digit_place: u32,
}

/// A frame has at most so many stages. All emitters share the barriers between them.
pub const STAGES: usize = 6;

/// What `step` dispatches in a stage.
pub fn pass_of(step: &Step, stage: usize) -> Option<Pass> {
    let (blocks, is_sorted) = (step.blocks, step.sorted != 0);
    let (kernel, groups) = match stage {
        0 if blocks == 1 => (Kernel::Solo, 1),
        _ if blocks == 1 => return None,
        0 => (Kernel::Census, blocks),
        1 => (Kernel::Advance, blocks),
        2 | 4 if is_sorted && blocks > FEW_BLOCKS => (Kernel::Scan, DIGITS),
        3 | 5 if is_sorted => (Kernel::Scatter, blocks),
        _ => return None,
    };
    Some(Pass { kernel, groups, digit_place: u32::from(stage >= 4) })
}

#[cfg(test)]
mod tests {
    use fluid_shaders::particles::shared::{MESH_ROWS, SLOT_BITS};

    use super::*;
    use crate::MAX_PARTICLES;

    #[test]
    fn the_largest_emitter_fits_the_limits_of_every_gpu() {
        let layout = Layout { capacity: MAX_PARTICLES };
        let instances = 16 * (MAX_PARTICLES * MESH_ROWS) as usize;
        assert!(layout.bytes().into_iter().chain([instances]).all(|bytes| bytes <= 128 << 20));
        assert!(layout.blocks() <= 65535 && layout.blocks() * BLOCK <= 1 << SLOT_BITS);
    }
}
