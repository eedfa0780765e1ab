// What the CPU tells the liquid's kernels. One source serves 2D and 3D: without the `three` feature, z is inert.
//
// Lengths are in cells, and times in seconds. The grid has one cell of padding all round, which never holds liquid.

// The threads of every workgroup.
const THREADS: u32 = 256;
const MAX_BODIES: u32 = 32;

// One frame.
struct Rules {
    cells: vec3i,
    cell_count: i32,
    gravity: vec3f,
    // Of a step.
    dt: f32,
    // Against gravity, of length 1.
    up: vec3f,
    // Of the frame.
    delta: f32,
    // The middle and the radius of each rigid body.
    bodies: array<vec4f, MAX_BODIES>,
    // The cells of all the multigrid's levels.
    level_cells: i32,
    has_walls: u32,
    has_solids: u32,
    has_forces: u32,
    // The share of a particle's own velocity, against the grid's, that lasts a step.
    flip: f32,
    // What one round of viscosity takes from each neighbour.
    viscosity: f32,
    tension: f32,
    // The share of a slow velocity that a step takes from liquid under pressure.
    damping: f32,
    // What is added to the matrix's diagonal, so that a sealed pocket has a solution.
    give: f32,
    // The share of the excess density that a step undoes.
    stiffness: f32,
    // The share of the way to its cell's colour that a particle goes in a step.
    mixing: f32,
    foam: f32,
    // The cells in a metre.
    metre: f32,
    // Slower particles let it sleep.
    calm_below: f32,
    capacity: u32,
    foam_capacity: u32,
    source_count: u32,
}

// One dispatch.
struct Job {
    // A level of the multigrid, and where its cells start.
    cells: vec3i,
    start: i32,
    // Each kernel says what it takes these for.
    kind: u32,
    number: u32,
    // Differs from step to step, and with the seed.
    random: u32,
    // Which of the two counts of particles is current.
    odd: u32,
}

// enum SourceMode
// What an emitter does.
const SOURCE_MODE_POUR: u32 = 0;
const SOURCE_MODE_FILL: u32 = 1;
const SOURCE_MODE_DRAIN: u32 = 2;

// An emitter, or a call of `fill()`.
struct Source {
    // From the grid to the space in which it is the unit sphere or, if `is_box`, the cube around that.
    to_unit: mat4x4f,
    // Where it is now, and where it was a frame ago.
    centre: vec3f,
    radius: f32,
    came_from: vec3f,
    color: u32,
    velocity: vec3f,
    mode: u32,
    // How many particles it had poured before this frame, as a whole number and a fraction, and how many it adds
    // a step.
    poured: u32,
    owed: f32,
    per_step: f32,
    is_box: u32,
}

var<immediate> job: Job;
@group(0) @binding(0) var<uniform> rules: Rules;
@group(0) @binding(1) var<storage> sources: array<Source>;

fn axes() -> i32 {
    @if(three)
    return 3;
    @if(!three)
    return 2;
}

// The cells around a point.
fn corners() -> i32 {
    return 1 << u32(axes());
}

// So many particles fill a cell.
fn particles_per_cell() -> f32 {
    return f32(corners());
}

fn unit(axis: i32) -> vec3i {
    return vec3i(vec3i(0, 1, 2) == vec3i(axis));
}

// 1 on each axis that there is.
fn live() -> vec3f {
    return vec3f(1.0, 1.0, f32(axes() - 2));
}

fn corner_of(number: i32) -> vec3i {
    return vec3i(number & 1, (number >> 1u) & 1, number >> 2u);
}

// The way to one of a cell's `2 * axes()` neighbours: back and forth along x, then y, then z.
fn side_of(number: i32) -> vec3i {
    return unit(number >> 1u) * (2 * (number & 1) - 1);
}

// The cells of a workgroup.
fn tile() -> vec3i {
    return select(vec3i(16, 16, 1), vec3i(8, 8, 4), axes() == 3);
}

fn cell_of(number: i32, size: vec3i) -> vec3i {
    return vec3i(number % size.x, number / size.x % size.y, number / (size.x * size.y));
}

fn thread_cell(group: vec3u, thread: u32) -> vec3i {
    return vec3i(group) * tile() + cell_of(i32(thread), tile());
}

fn index_in(cell: vec3i, size: vec3i) -> i32 {
    return cell.x + size.x * (cell.y + size.y * cell.z);
}

// Beyond the grid it is the nearest cell's.
fn index_of(cell: vec3i) -> i32 {
    return index_in(clamp(cell, vec3i(0), rules.cells - 1), rules.cells);
}

fn is_padding(cell: vec3i) -> bool {
    return any(cell < vec3i(live())) || any(cell >= rules.cells - vec3i(live()));
}

fn within_box(cell: vec3i) -> vec3i {
    return clamp(cell, vec3i(live()), rules.cells - 1 - vec3i(live()));
}

fn centre_of(cell: vec3i) -> vec3f {
    return (vec3f(cell) + 0.5) * live();
}

fn is_within(source: Source, point: vec3f) -> bool {
    let spot = abs((source.to_unit * vec4f(point, 1.0)).xyz * live());
    return select(length(spot), max(spot.x, max(spot.y, spot.z)), source.is_box != 0u) < 1.0;
}
