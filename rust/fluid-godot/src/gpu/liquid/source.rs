//! The buffer that a liquid's particles are read from: one of ours, or the user's.

use std::sync::Arc;

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;

use super::recorder::Recorder;
use super::{Data, device};
use crate::gpu::objects::{Owned, UniformSet};

/// Why a user's buffer cannot be read.
#[derive(Clone, Copy, Debug)]
pub enum BufferFault {
    NoBuffer,
    TooSmall,
}

pub enum Source {
    Uploaded {
        floats: Arc<[f32]>,
        buffer: Owned,
        /// As long as the buffer.
        staging: PackedByteArray,
    },
    /// Godot frees the set with the buffer, which is the only sign of that.
    Users(Rid, UniformSet),
}

impl Source {
    /// The source of `data`, reusing what it can. `None` if the user's buffer is gone.
    pub fn update(old: Option<Self>, data: &Data, recorder: &Recorder) -> Option<Self> {
        let mut source = match (old, data) {
            (Some(Self::Users(rid, set)), Data::Buffer(wanted, _)) if rid == *wanted => Self::Users(rid, set),
            (_, Data::Buffer(rid, _)) => Self::Users(*rid, quietly(|| recorder.bind_alone(*rid))),
            (old, Data::Floats(floats)) => Self::upload(old, floats),
        };
        source.buffer().map(|_| source)
    }

    fn upload(old: Option<Self>, new: &Arc<[f32]>) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(new);
        let room = bytes.len().next_power_of_two();
        let (buffer, mut staging) = match old {
            Some(Self::Uploaded { floats, buffer, staging }) if Arc::ptr_eq(&floats, new) => {
                return Self::Uploaded { floats, buffer, staging };
            }
            Some(Self::Uploaded { buffer, staging, .. }) if (room..=2 * room).contains(&staging.len()) => {
                (buffer, staging)
            }
            _ => (Owned::buffer(&device(), room), vec![0; room].into()),
        };
        staging.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
        device().buffer_update(buffer.rid, 0, bytes.len() as u32, &staging);
        Self::Uploaded { floats: new.clone(), buffer, staging }
    }

    pub fn buffer(&mut self) -> Option<Rid> {
        match self {
            Self::Uploaded { buffer, .. } => Some(buffer.rid).filter(Rid::is_valid),
            Self::Users(rid, set) => set.is_alive().then_some(*rid),
        }
    }
}

/// Godot tells neither whether a buffer exists nor how large it is, so this binds it and copies its last word.
pub fn check(recorder: &Recorder, buffer: Rid, bytes: usize) -> Result<(), BufferFault> {
    quietly(|| {
        if !recorder.bind_alone(buffer).is_alive() {
            return Err(BufferFault::NoBuffer);
        }
        let word = Owned::buffer(&device(), 4);
        match device().buffer_copy(buffer, word.rid, bytes.saturating_sub(4) as u32, 0, 4) {
            Error::OK => Ok(()),
            _ => Err(BufferFault::TooSmall),
        }
    })
}

/// Tries something whose failure the node reports better than the engine does.
fn quietly<R>(attempt: impl FnOnce() -> R) -> R {
    let mut engine = Engine::singleton();
    let printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let result = attempt();
    engine.set_print_error_messages(printing);
    result
}
