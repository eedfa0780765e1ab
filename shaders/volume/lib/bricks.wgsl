// The list of the bricks that a step works on.

import package::volume::lib::rules::{BRICK, cell_of, index_in, is_within, rules};

// A brick that has emptied stays listed for two steps, which write zeros to both copies of each field.
const ACTIVE: u32 = 3;

struct Brick {
    // ACTIVE, or the steps for which it is still listed.
    state: u32,
    // The last steps that left smoke, heat or fuel in it, and a fast flow.
    filled: u32,
    stirred: u32,
}

struct Entry {
    brick: i32,
    state: u32,
    // A bit for each source that may touch it.
    sources: vec2u,
}

@group(0) @binding(2) var<storage, read_write> bricks: array<Brick>;
@group(0) @binding(3) var<storage, read_write> entries: array<Entry>;

// Its lowest cell.
fn origin_of(entry: Entry) -> vec3i {
    return BRICK * cell_of(entry.brick, rules.bricks);
}

fn is_active(cell: vec3i) -> bool {
    return is_within(cell, rules.cells) && bricks[index_in(cell >> vec3u(3u), rules.bricks)].state == ACTIVE;
}

// Those of a workgroup of 8×8×4 threads that is one of a brick's two.
fn thread_cell(entry: Entry, group: vec3u, thread: vec3u) -> vec3i {
    return origin_of(entry) + vec3i(thread) + vec3i(0, 0, 4 * i32(group.y));
}
