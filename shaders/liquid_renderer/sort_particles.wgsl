// Sorts particles into the neighbour grid, in three jobs: count each cell's, give each cell a run of places, and
// move the particles there. Cells need no order, so an atomic counter stands in for a prefix sum.
// Reads the particles. Writes the grid, and their offsets in the world from the liquid's origin, which stay
// precise however far away that is.

import package::liquid_renderer::lib::call::{GROUP_SIZE, call, position_of, thread_index};
import package::liquid_renderer::lib::grid::{cell_at, coordinates_of, count_place};

const JOB_COUNT: u32 = 0u;
const JOB_RESERVE: u32 = 1u;
const JOB_PLACE: u32 = 2u;

@group(0) @binding(3) var<storage, read_write> grid: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> sorted: array<vec4f>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    if call.job == JOB_RESERVE {
        if index < call.cells.x * call.cells.y * call.cells.z {
            let count = atomicLoad(&grid[count_place(index)]);
            if count > 0u {
                // The end of the run. Placing counts it down to the start.
                atomicStore(&grid[count_place(index) + 1u], atomicAdd(&grid[0], count) + count);
            }
        }
        return;
    }
    if index >= call.count {
        return;
    }
    let position = position_of(index);
    if position.w == 0.0 {
        return;
    }
    let offset = call.to_world * vec4f(position.xyz, 0.0);
    let place = count_place(cell_at(coordinates_of(offset.xyz)));
    if call.job == JOB_COUNT {
        atomicAdd(&grid[place], 1u);
    } else if call.job == JOB_PLACE {
        sorted[min(atomicSub(&grid[place + 1u], 1u) - 1u, call.count - 1u)] = offset;
    }
}
