// The pressure's equations on every level: the sum of gate × (neighbour - cell) is the cell's source.
//
// A gate is 1 between two cells, 0 at a wall, and 2 towards a brick that is not simulated, on whose face the pressure
// is 0. A coarse gate is the mean of the fine ones.

import package::volume::lib::rules::{X, Y, Z, index_in, is_within, rules};

// A gate takes 5 bits, and counts eighths. This bit says that all of the cell is simulated.
const WHOLE: u32 = 0x40000000;
const OPEN_SIDE: f32 = 2.0;

struct Level {
    cells: vec3i,
    start: i32,
}

struct Equation {
    source: f32,
    // The gates on its three low sides, and on its high ones.
    low: vec3f,
    high: vec3f,
    is_whole: bool,
}

@group(0) @binding(13) var<storage, read_write> equations: array<vec2u>;
@group(0) @binding(14) var<storage, read_write> pressures: array<f32>;
// The velocity on each cell's low faces before the pressure acts, and how fast it spins.
@group(0) @binding(15) var moved: texture_3d<f32>;

fn finest() -> Level {
    return Level(rules.cells, 0);
}

fn coarser(level: Level) -> Level {
    return Level((level.cells + 1) >> vec3u(1u), level.start + level.cells.x * level.cells.y * level.cells.z);
}

fn row_of(level: Level, cell: vec3i) -> i32 {
    return level.start + index_in(cell, level.cells);
}

fn packed(equation: Equation) -> vec2u {
    let bits =
        (vec3u(ceil(8.0 * equation.low)) | (vec3u(ceil(8.0 * equation.high)) << vec3u(15u))) << vec3u(0u, 5u, 10u);
    return select(vec2u(0u), vec2u(bitcast<u32>(equation.source), bits.x | bits.y | bits.z | WHOLE), equation.is_whole);
}

fn unpacked(words: vec2u) -> Equation {
    let bits = vec3u(words.y) >> vec3u(0u, 5u, 10u);
    let low = 0.125 * vec3f(bits & vec3u(31u));
    return Equation(bitcast<f32>(words.x), low, 0.125 * vec3f((bits >> vec3u(15u)) & vec3u(31u)), words.y >= WHOLE);
}

fn words_in(level: Level, cell: vec3i) -> vec2u {
    if !is_within(cell, level.cells) {
        return vec2u(0u);
    }
    return equations[row_of(level, cell)];
}

fn pressure_in(level: Level, cell: vec3i) -> f32 {
    if !is_within(cell, level.cells) {
        return 0.0;
    }
    return pressures[row_of(level, cell)];
}

// Those of a cell's three neighbours on its low sides for a `way` of -1, and on its high ones for 1.
fn pressures_beside(level: Level, cell: vec3i, way: i32) -> vec3f {
    return vec3f(pressure_in(level, cell + way * X), pressure_in(level, cell + way * Y),
        pressure_in(level, cell + way * Z));
}

fn childless() -> Equation {
    return Equation(0.0, vec3f(0.0), vec3f(0.0), true);
}

// Open air wins: a parent is only simulated if all its children are.
fn with_child(parent: Equation, child: Equation, corner: vec3i) -> Equation {
    return Equation(
        parent.source + 0.5 * child.source,
        parent.low + 0.25 * child.low * vec3f(1 - corner),
        parent.high + 0.25 * child.high * vec3f(corner),
        parent.is_whole && child.is_whole,
    );
}

struct Faces {
    low: vec3f,
    high: vec3f,
    spin: f32,
}

// A face that is open to the outside takes the velocity of the one across the cell.
fn faces_of(cell: vec3i, equation: Equation) -> Faces {
    let own = textureLoad(moved, cell, 0);
    let last = rules.cells - 1;
    let high = vec3f(
        textureLoad(moved, min(cell + X, last), 0).x,
        textureLoad(moved, min(cell + Y, last), 0).y,
        textureLoad(moved, min(cell + Z, last), 0).z,
    );
    let open = vec3f(OPEN_SIDE);
    return Faces(select(own.xyz, high, equation.low == open), select(high, own.xyz, equation.high == open), own.w);
}
