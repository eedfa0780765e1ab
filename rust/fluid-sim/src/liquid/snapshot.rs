//! All that a liquid needs to go on from where it is, as bytes: a [`Header`], and then its particles.

use bytemuck::{Pod, Zeroable};
use fluid_gpu::{Id, Recording};
use fluid_shaders::liquid::shared::Particle;
use glam::{IVec3, Vec3};

use super::{Layout, Scene, Simulation};
use crate::liquid_renderer::MAX_PARTICLES;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    time: f64,
    /// Of the grid that the particles' positions and velocities are in.
    cells: IVec3,
    cell_size: f32,
    steps: u32,
    seed: u32,
}

/// A liquid on the CPU, without its foam.
#[derive(Clone)]
pub struct Snapshot {
    header: Header,
    particles: Vec<Particle>,
}

fn particles_of(bytes: &[u8]) -> impl Iterator<Item = Particle> {
    bytes.chunks_exact(size_of::<Particle>()).map(bytemuck::pod_read_unaligned)
}

impl Snapshot {
    /// `None` unless the bytes are those of a whole liquid with so many axes.
    pub fn from_bytes(bytes: &[u8], axes: u32) -> Option<Self> {
        let (header, rest) = bytes.split_at_checked(size_of::<Header>())?;
        let this =
            Self { header: bytemuck::pod_read_unaligned(header), particles: particles_of(rest).collect() };
        let is_sound = size_of_val(&this.particles[..]) == rest.len()
            && this.particles.len() <= MAX_PARTICLES as usize
            && this.layout().axes() == axes
            && this.header.time.is_finite()
            && this.header.cell_size.is_normal()
            && this.header.cell_size > 0.0
            && this
                .particles
                .iter()
                .all(|it| it.position.is_finite() && it.velocity.abs().cmplt(Vec3::splat(1e9)).all());
        is_sound.then_some(this)
    }

    /// What [`Self::from_bytes`] takes.
    pub fn bytes(&self) -> Vec<u8> {
        [bytemuck::bytes_of(&self.header), bytemuck::cast_slice(&self.particles)].concat()
    }

    fn layout(&self) -> Layout {
        Layout { cells: self.header.cells, cell_size: self.header.cell_size, capacity: 0 }
    }

    /// Of its particles, in the node's space.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        let to_local = self.layout().to_local();
        self.particles.iter().map(move |it| to_local.transform_point3(it.position))
    }

    /// The same liquid on another grid. Finer cells split its particles, and coarser ones thin them out.
    fn particles_in(&self, layout: Layout) -> Vec<Particle> {
        let (old, live) = (self.layout(), layout.live());
        let ratio = old.cell_size / layout.cell_size;
        let shift = 0.5 * (layout.cells.as_vec3() - ratio * old.cells.as_vec3()) * live;
        let (mut found, mut owed, mut spot) = (Vec::new(), 0.0, Vec3::ZERO);
        let is_inside =
            |at: Vec3| (at - live).cmpge(Vec3::ZERO).all() && (at - live).cmple(layout.inner()).all();
        for particle in &self.particles {
            let centre = (ratio * particle.position + shift) * live;
            owed += if is_inside(centre) { ratio.powi(layout.axes() as i32) } else { 0.0 };
            while owed >= 1.0 && found.len() < layout.capacity as usize {
                // These steps fill a cube evenly.
                spot = (spot + Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5)).fract();
                let position = centre + (spot - 0.5) * 0.5 * (ratio - 1.0).max(0.0);
                let position = position.clamp(live, live + layout.inner());
                found.push(Particle {
                    position,
                    is_new: 1,
                    velocity: ratio * particle.velocity * live,
                    ..*particle
                });
                owed -= 1.0;
            }
        }
        found
    }
}

impl<S: Scene> Simulation<S> {
    /// `read` gives so many bytes from the start of a buffer.
    pub fn snapshot(&self, read: impl FnOnce(Id, u32) -> Vec<u8>) -> Snapshot {
        let Layout { cells, cell_size, .. } = self.memory.layout;
        let bytes = self.most * size_of::<Particle>() as u32;
        let bytes = if bytes == 0 { Vec::new() } else { read(self.memory.named("particles"), bytes) };
        let header = Header { time: self.time, cells, cell_size, steps: self.steps, seed: self.seed };
        Snapshot { header, particles: particles_of(&bytes).filter(|it| it.position.x >= 0.0).collect() }
    }

    /// Has a new simulation go on from `snapshot`.
    pub fn restore(&mut self, recording: &mut Recording, snapshot: &Snapshot) {
        let particles = snapshot.particles_in(self.memory.layout);
        Header { time: self.time, steps: self.steps, seed: self.seed, .. } = snapshot.header;
        if !particles.is_empty() {
            recording.upload(self.memory.named("particles"), 0, &particles);
            recording.upload(self.memory.named("ranges"), 0, &[particles.len() as u32]);
            (self.added, self.most, self.is_unsurveyed) =
                (particles.len() as f64, particles.len() as u32, true);
            self.is_restored = true;
        }
    }
}
