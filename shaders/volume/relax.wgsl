// Solves for the pressure on the job's level: it takes the coarser level's, and makes `job.number` red-black sweeps.
// A workgroup keeps 8×8×8 cells of a window that is two wider all round, so the sweeps need no other's results.

import package::volume::lib::rules::{BRICK, cell_of, corner_of, index_in, is_within, job};
import package::volume::lib::bricks::{entries, origin_of};
import package::volume::lib::multigrid::{
    Level, coarser, pressure_in, pressures, pressures_beside, row_of, unpacked, words_in,
};

// For `job.kind`: the finest level has a window for each listed brick, and the coarsest starts from zero.
const RELAX_LISTED: u32 = 1;
const RELAX_COARSEST: u32 = 2;
const WINDOW: i32 = 12;
// The cells within the window's rim, as pairs along x.
const PAIRS: vec3i = vec3i(5, 10, 10);

var<workgroup> window: array<f32, WINDOW * WINDOW * WINDOW>;

// Fills in the children of one coarse cell, along its slopes as far as no wall is in the way.
fn interpolate(coarse: Level, cell: vec3i, first: vec3i) {
    var own = 0.0;
    var low = vec3f(0.0);
    var high = vec3f(0.0);
    if job.kind != RELAX_COARSEST {
        let equation = unpacked(words_in(coarse, cell));
        own = pressure_in(coarse, cell);
        low = equation.low * (pressures_beside(coarse, cell, -1) - own);
        high = equation.high * (pressures_beside(coarse, cell, 1) - own);
    }
    for (var n = 0; n < 8; n++) {
        let rise = select(low, high, corner_of(n) == vec3i(1));
        window[index_in(first + corner_of(n), vec3i(WINDOW))] = own + dot(rise, vec3f(0.25));
    }
}

// One cell that a thread sweeps.
struct Swept {
    index: i32,
    words: vec2u,
}

fn swept(level: Level, origin: vec3i, pair: i32, color: i32) -> Swept {
    let place = cell_of(pair, PAIRS);
    let spot = 1 + vec3i(2 * place.x + ((place.y + place.z + color) & 1), place.yz);
    if place.z >= PAIRS.z {
        return Swept();
    }
    return Swept(index_in(spot, vec3i(WINDOW)), words_in(level, origin + spot));
}

fn sweep(cell: Swept, overshoot: f32) {
    let equation = unpacked(cell.words);
    let gates = dot(equation.low + equation.high, vec3f(1.0));
    if gates > 0.0 {
        let i = cell.index;
        let low = vec3f(window[i - 1], window[i - WINDOW], window[i - WINDOW * WINDOW]);
        let high = vec3f(window[i + 1], window[i + WINDOW], window[i + WINDOW * WINDOW]);
        let solved = (dot(equation.low, low) + dot(equation.high, high) - equation.source) / gates;
        window[i] = mix(window[i], solved, overshoot);
    }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) id: u32) {
    let level = Level(job.cells, job.start);
    let thread = i32(id);
    var origin = BRICK * vec3i(group) - 2;
    if job.kind == RELAX_LISTED {
        origin = origin_of(entries[group.x]) - 2;
    }
    let parent = cell_of(thread, vec3i(WINDOW / 2));
    if parent.z < WINDOW / 2 {
        interpolate(coarser(level), (origin >> vec3u(1u)) + parent, 2 * parent);
    }
    let red = array(swept(level, origin, thread, 0), swept(level, origin, thread + 256, 0));
    let black = array(swept(level, origin, thread, 1), swept(level, origin, thread + 256, 1));
    let overshoot = select(1.15, 1.4, job.kind == RELAX_COARSEST);
    for (var n = 0u; n < job.number; n++) {
        workgroupBarrier();
        sweep(red[0], overshoot);
        sweep(red[1], overshoot);
        workgroupBarrier();
        sweep(black[0], overshoot);
        sweep(black[1], overshoot);
    }
    workgroupBarrier();
    for (var n = thread; n < BRICK * BRICK * BRICK; n += 256) {
        let spot = 2 + cell_of(n, vec3i(BRICK));
        if is_within(origin + spot, level.cells) {
            pressures[row_of(level, origin + spot)] = window[index_in(spot, vec3i(WINDOW))];
        }
    }
}
