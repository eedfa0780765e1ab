// Lists the bricks near those that the last step left anything in, and those that a source touches. With a `job.kind`
// of 1 it lists them all.

import package::volume::lib::rules::{BRICK, cell_of, index_in, job, rules};
import package::volume::lib::bricks::{ACTIVE, Entry, bricks, entries};
import package::volume::lib::sources::sources;

// For even and for odd steps, the workgroups of so many kinds of dispatch: one for each brick, one for each half of
// one, and one for each row of tiles of its smoke.
const DISPATCH_KINDS: u32 = 3;

@group(0) @binding(20) var<storage, read_write> workgroups: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let own = 3u * DISPATCH_KINDS * (job.step & 1u);
    if id.x < DISPATCH_KINDS {
        atomicStore(&workgroups[3u * DISPATCH_KINDS - own + 3u * id.x], 0u);
    }
    let brick = cell_of(i32(id.x), rules.bricks);
    if brick.z >= rules.bricks.z {
        return;
    }
    var is_needed = job.kind == 1u;
    let low = max((job.shift >> vec3u(3u)) + brick - 1, vec3i(0));
    let high = min(((job.shift + BRICK - 1) >> vec3u(3u)) + brick + 1, rules.bricks - 1);
    for (var z = low.z; z <= high.z; z++) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                let near = index_in(vec3i(x, y, z), rules.bricks);
                is_needed = is_needed || max(bricks[near].filled, bricks[near].stirred) + 1u == job.step;
            }
        }
    }
    var touching = vec2u(0u);
    let centre = f32(BRICK) * (vec3f(brick) + 0.5);
    for (var n = 0u; n < rules.source_count; n++) {
        let beyond = max(sources[n].low - centre, centre - sources[n].high);
        let gap = max(beyond.x, max(beyond.y, beyond.z)) / f32(BRICK) - 0.5;
        touching |= vec2u(1u - n / 32u, n / 32u) * (u32(gap < 0.0) << (n & 31u));
        is_needed = is_needed || gap < 0.5;
    }
    let state = select(max(bricks[id.x].state, 1u) - 1u, ACTIVE, is_needed);
    bricks[id.x].state = state;
    if state > 0u {
        entries[atomicAdd(&workgroups[own], 1u)] = Entry(i32(id.x), state, touching);
        atomicAdd(&workgroups[own + 3u], 1u);
        atomicAdd(&workgroups[own + 6u], 1u);
    }
}
