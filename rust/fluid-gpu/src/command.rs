//! The steps of a recording.

use std::sync::Arc;

use fluid_shaders::Program;
use glam::UVec3;

use crate::{Descriptor, Id, Resource};

/// One step. It sees what the steps before it wrote, but for the dispatches of its own [`Stage`](crate::Stage).
#[allow(missing_docs)]
pub enum Command {
    Create(Id, Descriptor),
    Free(Id),
    /// Writes a buffer from the byte `at` on, or all rows of a texture's layer `at`.
    Upload {
        to: Resource,
        at: u32,
        bytes: Bytes,
    },
    /// Fills a buffer or a texture with zeros.
    Clear(Resource),
    CopyBuffer {
        from: Resource,
        from_offset: u32,
        to: Resource,
        to_offset: u32,
        bytes: u32,
    },
    /// `z` counts a volume's slices, or else layers.
    CopyTexture {
        from: Resource,
        from_origin: UVec3,
        to: Resource,
        to_origin: UVec3,
        size: UVec3,
    },
    Dispatch {
        call: Call,
        workgroups: Workgroups,
        starts_stage: bool,
    },
    /// Draws triangles without vertex data or blending. With a `depth`, the greater depth wins and is written.
    Draw {
        call: Call,
        color: Resource,
        depth: Option<Resource>,
        vertices: u32,
    },
    /// Reads so many bytes from the start of a buffer, or the rows of a texture's layer `part`, without waiting.
    ReadBack {
        from: Resource,
        part: u32,
        reader: Reader,
    },
    /// Binds one group of a kernel ahead of its first dispatch, since that is slow.
    Prepare {
        program: &'static Program,
        group: u32,
        resources: Span,
    },
    /// Takes a GPU timestamp of this name, if the profiler wants any.
    Timestamp(&'static str),
}

/// A kernel and its arguments.
#[derive(Clone, Copy)]
pub struct Call {
    /// What runs.
    pub program: &'static Program,
    /// Of [`Recording::resources`](crate::Recording::resources): one for each of the kernel's bindings.
    pub resources: Span,
    /// Of [`Recording::data`](crate::Recording::data).
    pub push_constants: Span,
}

/// How many workgroups a dispatch has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workgroups {
    /// So many along each axis.
    Direct(UVec3),
    /// As many as three words say, at this byte of a buffer.
    Indirect(Resource, u32),
}

/// A part of one of a recording's lists.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn of<T>(self, list: &[T]) -> &[T] {
        &list[self.start as usize..self.end as usize]
    }
}

/// What an upload writes.
pub enum Bytes {
    /// A part of the recording's data.
    Inline(Span),
    /// Data that is too large to copy once more.
    Shared(Arc<[f32]>),
}

/// Takes the bytes of a read-back, on any thread and at any later time. If they cannot be had, it is given none.
pub struct Reader(Option<Box<Answer>>);

type Answer = dyn FnOnce(&[u8]) + Send;

impl Reader {
    pub(crate) fn new(answer: impl FnOnce(&[u8]) + Send + 'static) -> Self {
        Self(Some(Box::new(answer)))
    }

    /// Hands over the bytes. Only the first call counts.
    pub fn answer(&mut self, bytes: &[u8]) {
        if let Some(answer) = self.0.take() {
            answer(bytes);
        }
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.answer(&[]);
    }
}

impl Command {
    /// The kernel that it runs.
    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Dispatch { call, .. } | Self::Draw { call, .. } => Some(call),
            _ => None,
        }
    }
}

impl From<UVec3> for Workgroups {
    fn from(count: UVec3) -> Self {
        Self::Direct(count)
    }
}
