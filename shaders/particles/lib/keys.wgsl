// The keys and tables of the depth sort.
//
// A key is the leading bits of a distance as a float. Its steps so lie at fixed distances, and equal keys stay in
// the order of their slots: two particles only change places when they really pass each other.

import package::particles::lib::input::{CENSUS, now};

const DIGITS: u32 = 256;
// The key of an empty slot, which sorts last.
const NO_KEY: u32 = 0xffffffff;
const LAST_KEY: u32 = 0xffff;
// Up to this many blocks each sum up a table for themselves, which saves the `scan` dispatches.
const FEW_BLOCKS: u32 = 32;

// They grow with the distance from the camera.
fn distance_bits(position: vec3f) -> u32 {
    let offset = position - now.eye;
    let distance = select(dot(offset, now.forward), length(offset), all(now.forward == vec3f(0.0)));
    return bitcast<u32>(max(distance, 1e-6));
}

// 16 bits, least for the farthest.
fn short_key(position: vec3f) -> u32 {
    let steps_away = max(distance_bits(position) >> now.key_shift, now.key_base) - now.key_base;
    return LAST_KEY - min(steps_away, LAST_KEY);
}

// Where `counts` has a digit's row for a byte of the keys: its count in each block, and then room for their total.
fn row_of(digit_place: u32, digit: u32) -> u32 {
    return CENSUS + now.blocks + (digit_place * DIGITS + digit) * (now.blocks + 1u);
}
