//! `FluidState`: what a node holds, as bytes that can be saved.
//!
//! The bytes are a [`Header`], the node's own bytes packed with Zstandard, and the MD5 of both. Numbers are
//! little-endian. A node that holds nothing has no bytes of its own.

use bytemuck::{Pod, Zeroable};
use godot::classes::HashingContext;
use godot::classes::file_access::CompressionMode;
use godot::classes::hashing_context::HashType;
use godot::global::Error;
use godot::prelude::*;

use crate::base::diagnostics::Diagnostics;

const MAGIC: [u8; 8] = *b"FluidFX\0";
const VERSION: u16 = 1;
const CHECKSUM_BYTES: usize = 16;
/// More than the largest simulation has.
const MAX_BYTES: u32 = 1 << 30;

/// Whose state it is. The values are part of the format.
#[derive(Clone, Copy)]
pub enum Kind {
    Ink = 1,
    Stain = 2,
    Liquid2D = 3,
    Liquid3D = 4,
    Volume = 5,
    Surface = 6,
    GroundFog = 7,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    magic: [u8; 8],
    version: u16,
    kind: u16,
    /// Of the node's bytes before they were packed.
    length: u32,
}

/// All that a fluid or a stain holds at one moment, for a saved game.
///
/// Get one from `get_state()` of a [FluidSimulationController], a [FluidStain2D], a liquid, a volume or a surface, and give it to
/// `set_state()` of a node of the same class, in this run or a later one. It holds none of the node's properties.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FluidState {
    /// The whole state, compressed. Store it in your own save file, or save this resource.
    #[var(usage_flags = [STORAGE])]
    data: PackedByteArray,
    base: Base<Resource>,
}

type Fault = (Error, &'static str);

const DAMAGED: Fault = (Error::ERR_FILE_CORRUPT, "is damaged or cut short. Save it again.");

fn checksum(bytes: &[u8]) -> PackedByteArray {
    let mut context = HashingContext::new_gd();
    context.start(HashType::MD5);
    context.update(&bytes.into());
    context.finish()
}

impl FluidState {
    pub fn pack(kind: Kind, bytes: &[u8]) -> Gd<Self> {
        let header = Header { magic: MAGIC, version: VERSION, kind: kind as u16, length: bytes.len() as u32 };
        let mut data = PackedByteArray::from(bytemuck::bytes_of(&header));
        data.extend_array(&PackedByteArray::from(bytes).compress(CompressionMode::ZSTD).unwrap_or_default());
        data.extend_array(&checksum(data.as_slice()));
        Gd::from_init_fn(|base| Self { data, base })
    }

    /// What `parse` makes of the argument of a node's `set_state()`, or `None` if that holds nothing. A fault is
    /// reported once.
    pub fn unpack<T>(
        (node, diagnostics): (&Node, &Diagnostics),
        (state, kind): (Option<Gd<Resource>>, Kind),
        parse: impl FnOnce(Vec<u8>) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let state = state.and_then(|state| state.try_cast::<Self>().ok());
        let state =
            state.ok_or((Error::ERR_INVALID_PARAMETER, "is no FluidState. Give it one from get_state()."));
        let parse = |bytes: Vec<u8>| (!bytes.is_empty()).then(|| parse(bytes).ok_or(DAMAGED)).transpose();
        state.and_then(|state| state.bind().bytes(kind)).and_then(parse).map_err(|(error, message)| {
            diagnostics.report(node, "set_state()'s state", message, message);
            error
        })
    }

    fn bytes(&self, kind: Kind) -> Result<Vec<u8>, Fault> {
        let data = self.data.as_slice();
        if !data.starts_with(&MAGIC) {
            return Err((Error::ERR_FILE_UNRECOGNIZED, "has data that no get_state() has made."));
        }
        let (summed, sum) = data.split_last_chunk::<CHECKSUM_BYTES>().ok_or(DAMAGED)?;
        let (header, packed) = summed.split_at_checked(size_of::<Header>()).ok_or(DAMAGED)?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        match header {
            _ if header.version > VERSION => {
                Err((Error::ERR_FILE_UNRECOGNIZED, "is from a later version of Fluid FX. Update the add-on."))
            }
            _ if checksum(summed).as_slice() != sum || header.length > MAX_BYTES => Err(DAMAGED),
            _ if header.kind != kind as u16 => Err((
                Error::ERR_INVALID_DATA,
                "is from a node of another class or kind. Give it to one like that.",
            )),
            Header { length: 0, .. } => Ok(Vec::new()),
            Header { length, .. } => PackedByteArray::from(packed)
                .decompress(length as usize, CompressionMode::ZSTD)
                .map(|bytes| bytes.to_vec())
                .or(Err(DAMAGED)),
        }
    }
}
