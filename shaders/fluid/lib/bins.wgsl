// Finds the segments or forces near a point. A table in `words` is its side, then side squared + 1
// offsets, then the lists of indices that these offsets delimit.

import package::fluid::lib::input::{now, words};

// The range of `words` that lists what may touch `point`, in painting order.
fn bin(table: u32, point: vec2f) -> vec2u {
    if table == 0u {
        return vec2u(0u);
    }
    let side = words[table];
    let cell = min(vec2u(point / now.extent * f32(side)), vec2u(side - 1u));
    let entry = table + 1u + cell.y * side + cell.x;
    return vec2u(words[entry], words[entry + 1u]);
}
