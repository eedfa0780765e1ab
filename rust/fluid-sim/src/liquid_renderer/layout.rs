//! Where the positions lie in a user's buffer.

/// The most particles of one liquid. Their ellipsoids fill the 128 MiB that every GPU can bind.
pub const MAX_PARTICLES: u32 = 1 << 22;
const MAX_STRIDE: i64 = 512;
const POSITION_BYTES: i64 = 12;

/// A checked layout, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleLayout {
    pub(super) stride: u32,
    pub(super) offset: u32,
}

impl ParticleLayout {
    /// The layout, or what is wrong with it and how to mend it.
    pub fn new(stride: i64, offset: i64) -> Result<Self, String> {
        if stride % 4 != 0 || !(POSITION_BYTES..=MAX_STRIDE).contains(&stride) {
            return Err(format!(
                "a stride of {stride}. Give it in bytes: a multiple of 4 from 12 to {MAX_STRIDE}."
            ));
        }
        let last = stride - POSITION_BYTES;
        if offset % 4 != 0 || !(0..=last).contains(&offset) {
            return Err(format!(
                "a position_offset of {offset}. Give it in bytes: a multiple of 4 from 0 to {last}, so that x, y and \
                 z lie within the stride."
            ));
        }
        Ok(Self { stride: stride as u32, offset: offset as u32 })
    }

    /// The bytes that so many particles take.
    pub fn bytes(self, count: u32) -> usize {
        self.stride as usize * count as usize
    }

    /// How many whole particles so many bytes hold.
    pub fn capacity(self, bytes: usize) -> usize {
        bytes / self.stride as usize
    }

    /// The middle of the first `count` particles, from a few of them. Those that are not finite are left out.
    pub fn middle(self, data: &[f32], count: u32) -> glam::Vec3 {
        let position =
            |index| glam::Vec3::from_slice(&data[(self.bytes(index) + self.offset as usize) / 4..]);
        let samples =
            (0..count).step_by(count as usize / 64 + 1).map(position).filter(|point| point.is_finite());
        let sum: glam::Vec4 = samples.map(|point| point.extend(1.0)).sum();
        sum.truncate() / sum.w.max(1.0)
    }
}
