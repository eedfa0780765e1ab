// One of the two passes of a stable radix sort, from the farthest particle to the nearest.
//
// Reads a table in `counts`. By the low byte, it reads the keys, and writes the second half of `order` and the
// table of the high bytes. By the high byte, it reads that half and the particles, and writes the instances.

import package::particles::lib::input::{
    BLOCK, ROUNDS, THREADS, begin, call, counts, lives, now, order, particles, slot_of,
};
import package::common::scan::prefix_sums;
import package::particles::lib::draw::{draw_instances, write_instance};
import package::particles::lib::keys::{DIGITS, FEW_BLOCKS, NO_KEY, row_of};

const MASK_WORDS: u32 = 8;
// Between the passes an entry is a slot, under its key's high byte.
const SLOT_BITS: u32 = 24;

// For each digit, a bit for each thread that holds it in this round. Counting bits ranks them in a fixed order.
var<workgroup> holders: array<atomic<u32>, DIGITS * MASK_WORDS>;
// Where each digit's next entry goes.
var<workgroup> next_place: array<u32, DIGITS>;

// A digit's count in the blocks before this one, and in all.
fn read_table(digit: u32, block: u32) -> vec2u {
    let row = row_of(call.digit_place, digit);
    if now.blocks > FEW_BLOCKS {
        return vec2u(atomicLoad(&counts[row + block]), atomicLoad(&counts[row + now.blocks]));
    }
    var sums = vec2u(0u);
    for (var other = 0u; other < now.blocks; other++) {
        let count = atomicLoad(&counts[row + other]);
        sums += vec2u(select(0u, count, other < block), count);
    }
    return sums;
}

fn holders_before(digit: u32, thread: u32) -> u32 {
    let own_word = thread / 32u;
    var count = countOneBits(atomicLoad(&holders[own_word * DIGITS + digit]) & ((1u << (thread % 32u)) - 1u));
    for (var word = 0u; word < own_word; word++) {
        count += countOneBits(atomicLoad(&holders[word * DIGITS + digit]));
    }
    return count;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    begin();
    let is_last = call.digit_place == 1u;
    let second_half = now.blocks * BLOCK;
    let table = read_table(thread, group.x);
    let sums = prefix_sums(vec4u(table.y), thread);
    next_place[thread] = sums.before.x + table.x;
    for (var word = 0u; word < MASK_WORDS; word++) {
        atomicStore(&holders[word * DIGITS + thread], 0u);
    }
    if is_last && group.x == 0u && thread == 0u {
        draw_instances(sums.total.x);
    }

    for (var turn = 0u; turn < ROUNDS; turn++) {
        let index = slot_of(group.x, turn, thread);
        let entry = order[select(index, second_half + index, is_last)];
        let is_taken = select(entry != NO_KEY, index < sums.total.x, is_last);
        let digit = select(entry % DIGITS, entry >> SLOT_BITS, is_last);
        workgroupBarrier();
        if is_taken {
            atomicOr(&holders[thread / 32u * DIGITS + digit], 1u << (thread % 32u));
        }
        workgroupBarrier();
        if is_taken {
            let place = next_place[digit] + holders_before(digit, thread);
            if is_last {
                let slot = entry % (1u << SLOT_BITS);
                write_instance(place, lives[slot], particles[slot]);
            } else {
                order[second_half + place] = ((entry / DIGITS) << SLOT_BITS) | index;
                atomicAdd(&counts[row_of(1u, entry / DIGITS) + place / BLOCK], 1u);
            }
        }
        workgroupBarrier();
        for (var word = 0u; word < MASK_WORDS; word++) {
            next_place[thread] += countOneBits(atomicExchange(&holders[word * DIGITS + thread], 0u));
        }
    }
}
