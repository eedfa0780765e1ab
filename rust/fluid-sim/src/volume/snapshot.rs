//! All that a volume needs to go on from where it is, as bytes: a [`Header`], and then the texels of the velocity, the
//! smoke and, if it has one, the tint.

use bytemuck::{Pod, Zeroable};
use fluid_gpu::{Id, Recording, Resource};
use fluid_shaders::volume::Kernel;
use fluid_shaders::volume::shared::Resampling;
use glam::{DVec3, Mat4, UVec3, Vec3, Vec4};
use half::f16;

use super::memory::field;
use super::settings::Moment;
use super::{Extra, Layout, Simulation};

const FIELDS: [&str; 3] = ["velocity", "smoke", "tint"];
/// The bytes of a texel.
const TEXEL: usize = 8;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    time: f64,
    scrolled: DVec3,
    layout: Layout,
    seed: u32,
}

/// A volume on the CPU.
#[derive(Clone)]
pub struct Snapshot {
    header: Header,
    texels: Vec<u8>,
}

fn size_of_field(layout: Layout, name: &str) -> UVec3 {
    if name == "smoke" { layout.voxels() } else { layout.cells().as_uvec3() }
}

impl Snapshot {
    /// `None` unless the bytes are those of a whole volume.
    pub fn from_bytes(mut bytes: Vec<u8>) -> Option<Self> {
        let header: Header = bytemuck::pod_read_unaligned(bytes.get(..size_of::<Header>())?);
        (header.layout.is_sound() && header.time.is_finite() && header.scrolled.is_finite()).then_some(())?;
        let this = Self { header, texels: bytes.split_off(size_of::<Header>()) };
        let is_whole = this.fields().count() >= 2
            && this.fields().map(|it| it.1.len()).sum::<usize>() == this.texels.len();
        let is_finite = this.texels.as_chunks().0.iter().all(|it| f16::from_le_bytes(*it).is_finite());
        (is_whole && is_finite).then_some(this)
    }

    /// What [`Self::from_bytes`] takes.
    pub fn bytes(&self) -> Vec<u8> {
        [bytemuck::bytes_of(&self.header), &self.texels].concat()
    }

    fn fields(&self) -> impl Iterator<Item = (&'static str, &[u8])> {
        let mut rest = &self.texels[..];
        FIELDS.into_iter().map_while(move |name| {
            let length = TEXEL * size_of_field(self.header.layout, name).element_product() as usize;
            Some((name, rest.split_off(..length)?))
        })
    }
}

impl Simulation {
    /// `read` gives all of a texture. `None` while it is empty.
    pub fn snapshot(&self, read: impl FnMut(Id) -> Vec<u8>) -> Option<Snapshot> {
        let Moment { time, seed, scrolled } = self.moment;
        let header = Header { time, scrolled, layout: self.memory.layout, seed };
        let ids = FIELDS.into_iter().filter_map(|name| self.memory.find(name));
        (!self.is_sleeping()).then(|| Snapshot { header, texels: ids.map(read).collect::<Vec<_>>().concat() })
    }

    /// Has a new simulation go on from `snapshot`, whatever its layout.
    pub fn restore(&mut self, recording: &mut Recording, snapshot: &Snapshot) {
        let Header { time, scrolled, layout, seed } = snapshot.header;
        for (name, texels) in snapshot.fields() {
            let old = recording.transient(field(size_of_field(layout, name)));
            recording.upload(old, 0, texels);
            self.resample(recording, name, old, layout);
        }
        self.moment = Moment { time, seed, scrolled };
    }

    /// The same from one that is on the GPU.
    pub fn take_over(&mut self, recording: &mut Recording, old: &Self) {
        for name in FIELDS.into_iter().filter(|_| !old.is_sleeping()) {
            if let Some(id) = old.memory.find(name) {
                self.resample(recording, name, id.into(), old.memory.layout);
            }
        }
        self.moment = old.moment;
    }

    fn resample(&mut self, recording: &mut Recording, name: &str, old: Resource, from: Layout) {
        if name == "tint" {
            self.memory.add(recording, Extra::Tint);
        }
        let (memory, to) = (&self.memory, self.memory.layout);
        let to_local = |layout: Layout| layout.to_local() * Mat4::from_scale(layout.cells().as_vec3());
        let way = to_local(from).inverse() * to_local(to);
        let resampling = Resampling {
            scale: way.transform_vector3(Vec3::ONE).extend(0.0),
            offset: way.w_axis,
            gain: Vec4::splat(if name == "velocity" { from.cell_size() / to.cell_size() } else { 1.0 }),
        };
        recording.stage().dispatch(
            Kernel::Resample.program(),
            size_of_field(to, name) / 4,
            &resampling,
            |it| match it.name {
                "old_field" => old,
                "new_field" => memory.named(name).into(),
                _ => memory.bound_to(it),
            },
        );
        self.is_unlisted = true;
    }
}
