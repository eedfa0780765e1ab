// The whole frame of an emitter of one block, in one workgroup: births, motion, the sort and the instances.
// Reads the flow. Writes `lives`, `particles`, the instances and the report. The sort is Batcher's bitonic one.

import package::particles::lib::input::{
    BLOCK, ROUNDS, THREADS, begin, forget_events, lives, now, particles, report, slot_of, survivors_of,
};
import package::common::scan::{prefix_sums, sum_of};
import package::particles::lib::motion::{advance_slot, room_for_births};
import package::particles::lib::draw::{draw_instances, write_instance};
import package::particles::lib::keys::distance_bits;

// The live particles' slots, each under the leading 22 bits of its distance, inverted.
var<workgroup> entries: array<u32, BLOCK>;
// Where each slot's instance goes.
var<workgroup> places: array<u32, BLOCK>;
var<workgroup> live_count: u32;

// Sorts the first `count` entries. Every merge runs upwards, so pairs that reach past the end can be left out.
fn sort_entries(count: u32, thread: u32) {
    for (var run = 1u; run < count; run *= 2u) {
        for (var stride = run; stride > 0u; stride /= 2u) {
            for (var pair = thread; pair < BLOCK / 2u; pair += THREADS) {
                let low = 2u * pair - (pair & (stride - 1u));
                let high = low ^ select(stride, 2u * run - 1u, stride == run);
                if high < count {
                    let both = vec2u(entries[low], entries[high]);
                    entries[low] = min(both.x, both.y);
                    entries[high] = max(both.x, both.y);
                }
            }
            workgroupBarrier();
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    begin();
    @if(world) {
        if thread == 0u {
            forget_events();
        }
        storageBarrier();
    }
    var sums = prefix_sums(survivors_of(0u, thread), thread);
    let accepted = room_for_births(sum_of(sums.total));
    var earlier = 0u;
    var alive = vec4u(0u);
    var keys = vec4u(0u);
    for (var turn = 0u; turn < ROUNDS; turn++) {
        let slot = slot_of(0u, turn, thread);
        let occupant = advance_slot(slot, slot - earlier - sums.before.x, accepted);
        alive = vec4u(alive.yzw, u32(occupant.life.span != 0u));
        keys = vec4u(keys.yzw, ~(distance_bits(occupant.particle.position) << 1u) / BLOCK * BLOCK + slot);
        earlier += sums.total.x;
        sums.before = sums.before.yzwx;
        sums.total = sums.total.yzwx;
    }

    sums = prefix_sums(alive, thread);
    earlier = 0u;
    for (var turn = 0u; turn < ROUNDS; turn++) {
        if alive.x != 0u {
            entries[earlier + sums.before.x] = keys.x;
        }
        earlier += sums.total.x;
        alive = alive.yzwx;
        keys = keys.yzwx;
        sums.before = sums.before.yzwx;
        sums.total = sums.total.yzwx;
    }
    if thread == 0u {
        live_count = earlier;
        draw_instances(earlier);
        report(earlier);
    }
    let count = workgroupUniformLoad(&live_count);
    sort_entries(count * now.sorted, thread);

    for (var place = thread; place < count; place += THREADS) {
        places[entries[place] % BLOCK] = place;
    }
    workgroupBarrier();
    // Each thread reads back only what it has written itself.
    for (var turn = 0u; turn < ROUNDS; turn++) {
        let slot = slot_of(0u, turn, thread);
        if lives[slot].span != 0u {
            write_instance(places[slot], lives[slot], particles[slot]);
        }
    }
}
