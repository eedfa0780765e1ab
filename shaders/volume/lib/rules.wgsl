// What the CPU tells a volume's kernels. Lengths are in cells of the flow, and times in seconds.

// The cells along a brick. Only the bricks that hold something, and those around them, are simulated.
const BRICK: i32 = 8;
// The most cells that anything moves in a step, which keeps it within those bricks.
const MAX_TRAVEL: f32 = 7.0;
// The temperature at the end of `fire`.
const HOTTEST: f32 = 2.0;
// Hot air without smoke glows as this much smoke would.
const CLEAN_FLAME: f32 = 0.25;

// One frame.
struct Rules {
    cells: vec3i,
    // Of a step.
    dt: f32,
    bricks: vec3i,
    // The voxels of smoke along a brick.
    fine_side: i32,
    // The corners of the box, which the grid may exceed.
    low: vec3f,
    has_floor: u32,
    high: vec3f,
    // The width over which smoke fades towards the box's open faces.
    fade: f32,
    // The air's velocity is kept relative to this, so that empty bricks hold zeros.
    wind: vec3f,
    // What a step takes from each neighbour.
    viscosity: f32,
    // The accelerations by a temperature of 1 and by a smoke of 1.
    lift: vec3f,
    vorticity: f32,
    weight: vec3f,
    turbulence: f32,
    // The shares of the smoke, the temperature, the fuel and the velocity that last a step.
    kept: vec4f,
    // From the grid to `eddies`, as an offset and a scale: two for the turbulence, and one for the smoke's detail.
    drifts: array<vec4f, 3>,
    // From cells to global metres, for velocities.
    to_global: mat4x4f,
    // Where in `eddies` the emitters' flicker is.
    flicker: vec3f,
    wisps: f32,
    ignition: f32,
    // The share of hot fuel that burns in a step, and what a fuel of 1 then gives.
    burn: f32,
    burn_heat: f32,
    burn_smoke: f32,
    burn_expansion: f32,
    // The share of the way to a burning neighbour's temperature that fuel goes in a step.
    spread: f32,
    // The optical depth of a cell with a smoke of 1.
    extinction: f32,
    source_count: u32,
    // Their ranges of `forms`.
    obstacles: vec2u,
    forces: vec2u,
    sensors: vec2u,
    // Of turbulent forces.
    phase: f32,
    seed: u32,
    has_solids: u32,
    has_terrain: u32,
    has_marks: u32,
    has_tint: u32,
}

// One dispatch.
struct Job {
    // The grid has scrolled, and what a cell now holds was so many cells further on.
    shift: vec3i,
    // Counts the steps.
    step: u32,
    // A level of the multigrid, and where its cells start.
    cells: vec3i,
    start: i32,
    // The part of the frame that the step covers, from 0 to 1.
    part: vec2f,
    // Each kernel says what it takes these for.
    kind: u32,
    number: u32,
}

var<immediate> job: Job;
@group(0) @binding(0) var<uniform> rules: Rules;
@group(0) @binding(1) var trilinear: sampler;

fn index_in(cell: vec3i, size: vec3i) -> i32 {
    return cell.x + size.x * (cell.y + size.y * cell.z);
}

fn cell_of(index: i32, size: vec3i) -> vec3i {
    return vec3i(index % size.x, index / size.x % size.y, index / (size.x * size.y));
}

fn is_within(cell: vec3i, size: vec3i) -> bool {
    return all(vec3u(cell) < vec3u(size));
}

fn corner_of(number: i32) -> vec3i {
    return vec3i(number & 1, (number >> 1u) & 1, number >> 2u);
}

const X: vec3i = vec3i(1, 0, 0);
const Y: vec3i = vec3i(0, 1, 0);
const Z: vec3i = vec3i(0, 0, 1);

// How much of the smoke at a point is shown, so that the box's faces are not.
fn fade_at(point: vec3f) -> f32 {
    let inside = min(point - rules.low + vec3f(0.0, 1e4 * f32(rules.has_floor), 0.0), rules.high - point);
    let shares = smoothstep(vec3f(0.0), vec3f(rules.fade), inside);
    return shares.x * shares.y * shares.z;
}
