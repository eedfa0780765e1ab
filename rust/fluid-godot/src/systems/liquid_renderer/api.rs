//! How scripts give the liquid its particles.

use std::rc::Rc;
use std::sync::Arc;

use fluid_sim::liquid_renderer::{MAX_PARTICLES, ParticleLayout};
use glam::Vec3;
use godot::global::Error;
use godot::prelude::*;

use super::FluidRenderer3D;
use super::system::KERNELS;
use crate::base::properties::Refusal;
use crate::gpu::UsersBuffer;

/// Where a liquid's particles are.
pub enum Data {
    Floats(Arc<[f32]>),
    Buffer(Rc<UsersBuffer>),
}

/// The last good data.
pub struct Particles {
    pub data: Data,
    pub layout: ParticleLayout,
    pub count: u32,
    /// In the node's space.
    pub middle: Vec3,
    /// The buffers that it has been given. A solver may take turns with several, and each is checked once.
    known: Vec<Rc<UsersBuffer>>,
}

#[godot_api(secondary)]
impl FluidRenderer3D {
    /// Draws the particles in `data`, which is copied: call it again after changing the array. Each takes `stride`
    /// bytes, with its x, y and z `position_offset` bytes in; both are multiples of 4. A `count` of -1 is as many
    /// as `data` holds. Positions that are NaN or infinite are skipped.
    ///
    /// Returns [code]OK[/code], or [code]ERR_INVALID_PARAMETER[/code] with a message, and then the last good data stays.
    #[func]
    fn set_data_buffer(
        &mut self,
        data: PackedFloat32Array,
        #[opt(default = -1)] count: i64,
        #[opt(default = 16)] stride: i64,
        #[opt(default = 0)] position_offset: i64,
    ) -> Error {
        let particles = from_floats(data.as_slice(), count, stride, position_offset);
        self.take("set_data_buffer()", particles)
    }

    /// Draws one particle at each point, and returns as [method set_data_buffer] does.
    #[func]
    fn set_points(&mut self, points: PackedVector3Array) -> Error {
        let particles = checked_count(points.len() as i64).and_then(|_| {
            let floats: Vec<_> = points.as_slice().iter().map(Vector3::to_array).collect();
            from_floats(floats.as_flattened(), -1, 12, 0)
        });
        self.take("set_points()", particles)
    }

    /// Draws `count` particles from a storage buffer of the main [RenderingDevice], laid out as for
    /// [method set_data_buffer]. It is read in place every frame, so a compute shader's changes show without another
    /// call. The buffer stays yours: before freeing it, set other data or a [member particle_count] of 0.
    ///
    /// Returns [code]OK[/code], [code]ERR_UNAVAILABLE[/code] under a renderer that has no such device, or
    /// [code]ERR_INVALID_PARAMETER[/code] with a message, and then the last good data stays.
    #[func]
    fn set_data_buffer_gpu(
        &mut self,
        buffer: Rid,
        count: i64,
        #[opt(default = 16)] stride: i64,
        #[opt(default = 0)] position_offset: i64,
    ) -> Error {
        if !KERNELS.are_supported() {
            return Error::ERR_UNAVAILABLE;
        }
        let mut known = self.particles.as_ref().map_or(Vec::new(), |particles| particles.known.clone());
        let particles = checked_layout(stride, position_offset).and_then(|layout| {
            let count = checked_count(count)?;
            let buffer = find_buffer(&mut known, buffer)?;
            check_buffer(&buffer, layout, count)?;
            Ok(Particles { data: Data::Buffer(buffer), layout, count, middle: Vec3::ZERO, known })
        });
        self.take("set_data_buffer_gpu()", particles)
    }
}

impl FluidRenderer3D {
    pub(super) fn resize(&mut self, count: i64) {
        let resized = checked_count(count).and_then(|count| match &mut self.particles {
            Some(particles) => particles.resize(count),
            None => check_capacity(count, 0),
        });
        self.answer("particle_count", resized);
    }

    fn take(&mut self, subject: &'static str, particles: Result<Particles, Refusal>) -> Error {
        let taken = particles.map(|particles| self.particles = Some(particles));
        self.answer(subject, taken)
    }

    fn answer(&mut self, subject: &'static str, result: Result<(), Refusal>) -> Error {
        if let Err((kind, message)) = result {
            self.diagnostics.report(&self.base(), subject, kind, format!("was given {message}"));
            return Error::ERR_INVALID_PARAMETER;
        }
        self.changed(subject);
        Error::OK
    }

    /// Lets go of a buffer that the render thread has found freed.
    pub(super) fn notice_freed_buffer(&mut self) {
        let is_freed =
            |particles: &mut Particles| matches!(&particles.data, Data::Buffer(buffer) if buffer.is_freed());
        if self.particles.take_if(is_freed).is_some() {
            let message = "was given a buffer that has since been freed, so nothing is drawn. Set other data or a \
                           particle_count of 0 before freeing it.";
            self.diagnostics.report(&self.base(), "set_data_buffer_gpu()", "freed", message);
        }
    }
}

impl Particles {
    fn resize(&mut self, count: u32) -> Result<(), Refusal> {
        match &self.data {
            Data::Floats(floats) => check_capacity(count, self.layout.capacity(size_of_val(&**floats)))?,
            Data::Buffer(buffer) => check_buffer(buffer, self.layout, count)?,
        }
        self.count = count;
        Ok(())
    }
}

fn from_floats(floats: &[f32], count: i64, stride: i64, offset: i64) -> Result<Particles, Refusal> {
    let layout = checked_layout(stride, offset)?;
    let capacity = layout.capacity(size_of_val(floats));
    let count = checked_count(if count == -1 { capacity as i64 } else { count })?;
    check_capacity(count, capacity)?;
    let usable = &floats[..layout.bytes(capacity.min(MAX_PARTICLES as usize) as u32) / 4];
    let middle = layout.middle(usable, count);
    Ok(Particles { data: Data::Floats(usable.into()), layout, count, middle, known: Vec::new() })
}

fn checked_layout(stride: i64, offset: i64) -> Result<ParticleLayout, Refusal> {
    ParticleLayout::new(stride, offset).map_err(|message| ("layout", message))
}

fn checked_count(count: i64) -> Result<u32, Refusal> {
    let refusal = || ("count", format!("{count} particles. Give it from 0 to {MAX_PARTICLES}."));
    u32::try_from(count).ok().filter(|count| *count <= MAX_PARTICLES).ok_or_else(refusal)
}

fn check_capacity(count: u32, capacity: usize) -> Result<(), Refusal> {
    if count as usize > capacity {
        let message =
            format!("a count of {count}, but the data holds {capacity} particles. Give it more data first.");
        return Err(("past the end", message));
    }
    Ok(())
}

fn find_buffer(known: &mut Vec<Rc<UsersBuffer>>, rid: Rid) -> Result<Rc<UsersBuffer>, Refusal> {
    known.retain(|buffer| !buffer.is_freed());
    if !known.iter().any(|buffer| buffer.rid == rid) {
        known.extend(UsersBuffer::new(rid).map(Rc::new));
    }
    known.iter().find(|buffer| buffer.rid == rid).cloned().ok_or_else(no_buffer)
}

fn no_buffer() -> Refusal {
    let message = "an RID that is freed, or no storage buffer of the main RenderingDevice. Make one with \
                   RenderingServer.get_rendering_device().storage_buffer_create().";
    ("no buffer", message.into())
}

fn check_buffer(buffer: &UsersBuffer, layout: ParticleLayout, count: u32) -> Result<(), Refusal> {
    let bytes = layout.bytes(count);
    if buffer.holds(bytes) {
        Ok(())
    } else if buffer.is_freed() {
        Err(no_buffer())
    } else {
        let message =
            format!("a count of {count}, but the buffer is smaller than the {bytes} bytes that those take.");
        Err(("past the end", message))
    }
}
