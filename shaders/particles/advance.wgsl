// Moves a block's particles, and fills its free slots with the step's births.
//
// Reads the census and the flow. Writes `lives`, `particles` and the report; then either the instances, packed
// so that the dead cost no vertex, or the sort's keys and the table of their low bytes.

import package::particles::lib::input::{
    CENSUS, LIVE_COUNT, ROUNDS, THREADS, begin, counts, now, order, slot_of, survivors_of,
};
import package::common::scan::prefix_sums;
import package::particles::lib::motion::{advance_slot, room_for_births};
import package::particles::lib::draw::{draw_instances, write_instance};
import package::particles::lib::keys::{DIGITS, NO_KEY, row_of, short_key};

var<workgroup> digit_counts: array<atomic<u32>, DIGITS>;
var<workgroup> live_count: atomic<u32>;

// The survivors in the blocks before this one, and in all.
fn read_census(block: u32, thread: u32) -> vec2u {
    var share = vec4u(0u);
    for (var other = thread; other < now.blocks; other += THREADS) {
        let count = atomicLoad(&counts[CENSUS + other]);
        share += vec4u(select(0u, count, other < block), count, 0u, 0u);
    }
    return prefix_sums(share, thread).total.xy;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    begin();
    let block = group.x;
    atomicStore(&digit_counts[thread], 0u);
    if thread == 0u {
        atomicStore(&live_count, 0u);
    }
    let census = read_census(block, thread);
    let accepted = room_for_births(census.y);
    var sums = prefix_sums(survivors_of(block, thread), thread);

    var earlier = census.x;
    var alive = 0u;
    for (var turn = 0u; turn < ROUNDS; turn++) {
        let slot = slot_of(block, turn, thread);
        let survivors_before = earlier + sums.before.x;
        let free_before = slot - survivors_before;
        let occupant = advance_slot(slot, free_before, accepted);
        let is_taken = occupant.life.span != 0u;
        alive += u32(is_taken);
        if now.sorted != 0u {
            var key = NO_KEY;
            if is_taken {
                key = short_key(occupant.particle.position);
                atomicAdd(&digit_counts[key % DIGITS], 1u);
            }
            order[slot] = key;
        } else if occupant.is_counted {
            // One that has hit something, or was born and died within the step, leaves a vacant instance.
            write_instance(survivors_before + min(free_before, accepted), occupant.life, occupant.particle);
        }
        earlier += sums.total.x;
        sums.before = sums.before.yzwx;
        sums.total = sums.total.yzwx;
    }
    atomicAdd(&live_count, alive);
    workgroupBarrier();

    if now.sorted != 0u {
        atomicStore(&counts[row_of(0u, thread) + block], atomicLoad(&digit_counts[thread]));
        atomicStore(&counts[row_of(1u, thread) + block], 0u);
    } else if block == 0u && thread == 0u {
        draw_instances(census.y + accepted);
    }
    if thread == 0u {
        atomicAdd(&counts[LIVE_COUNT], atomicLoad(&live_count));
    }
}
