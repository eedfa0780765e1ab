// Lets a workgroup find the few of many things that reach into its tile. It visits them in their own order.

import package::surface::lib::grid::TILE;

// Each thread looks at one of each kind.
const MAX_SOURCES: u32 = 256;
const SOURCE_WORDS: u32 = 8;

var<workgroup> chosen: array<atomic<u32>, 2 * SOURCE_WORDS>;

fn reaches(tile: vec2u, low: vec2f, high: vec2f) -> bool {
    return all(high > vec2f(tile) * f32(TILE)) && all(low < vec2f(tile + 1u) * f32(TILE));
}

// All threads call it, with whether theirs of each of two kinds is wanted.
fn choose(thread: u32, wanted: vec2<bool>) {
    workgroupBarrier();
    if thread < 2u * SOURCE_WORDS {
        atomicStore(&chosen[thread], 0u);
    }
    workgroupBarrier();
    if wanted.x {
        atomicOr(&chosen[thread / 32u], 1u << (thread % 32u));
    }
    if wanted.y {
        atomicOr(&chosen[SOURCE_WORDS + thread / 32u], 1u << (thread % 32u));
    }
    workgroupBarrier();
}

// The first of a kind from `start` on that was chosen, or `MAX_SOURCES`.
fn next_chosen(kind: u32, start: u32) -> u32 {
    var skipped = start % 32u;
    for (var word = start / 32u; word < SOURCE_WORDS; word++) {
        let bits = atomicLoad(&chosen[kind * SOURCE_WORDS + word]) >> skipped;
        if bits != 0u {
            return 32u * word + skipped + firstTrailingBit(bits);
        }
        skipped = 0u;
    }
    return MAX_SOURCES;
}
