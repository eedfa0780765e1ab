// Finds the segments or forces near a point. A table in `words` is side squared + 1 offsets,
// then the lists of indices that these offsets delimit.

import package::ink::lib::input::{now, words};

// A table is named by where it starts, with its side in the bits from here up. That saves a dependent read.
const BIN_SIDE_SHIFT: u32 = 27;

// The range of `words` that lists what may touch `point`, in painting order.
fn bin(table: u32, point: vec2f) -> vec2u {
    if table == 0u {
        return vec2u(0u);
    }
    let side = table >> BIN_SIDE_SHIFT;
    let cell = min(vec2u(point / now.extent * f32(side)), vec2u(side - 1u));
    let entry = table - (side << BIN_SIDE_SHIFT) + cell.y * side + cell.x;
    return vec2u(words[entry], words[entry + 1u]);
}
