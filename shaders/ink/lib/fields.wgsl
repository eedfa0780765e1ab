// The state of one simulation. Runners find a resource by its name here: `_out` is the same
// texture opened for writing, and `next_` is the other texture of a pair that swaps every step.

import package::ink::lib::input::now;
import package::ink::lib::jobs::grid_start;

// Premultiplied colour; alpha is the density. `moved_ink` holds it between the two ink passes.
@group(1) @binding(0) var ink: texture_2d<f32>;
@group(1) @binding(1) var ink_out: texture_storage_2d<rgba16float, write>;
@group(1) @binding(2) var moved_ink: texture_2d<f32>;
@group(1) @binding(3) var moved_ink_out: texture_storage_2d<rgba16float, write>;
// At cell centres: velocity in pixels per second, curl and temperature.
@group(1) @binding(4) var velocity: texture_2d<f32>;
@group(1) @binding(5) var velocity_out: texture_storage_2d<rgba16float, write>;
// At cell centres: the step's travel in texels, the logarithm of how much it thins the ink, and 1
// under a force or -1 in a solid. Where fuel burns it is over 1: see smoke.wgsl.
@group(1) @binding(14) var motion: texture_2d<f32>;
@group(1) @binding(15) var motion_out: texture_storage_2d<rgba16float, write>;
// What the ink and the flow carry. See traits.wgsl.
@group(1) @binding(6) var fade: texture_2d<f32>;
@group(1) @binding(7) var next_fade: texture_2d<f32>;
@group(1) @binding(8) var next_fade_out: texture_storage_2d<rgba16float, write>;
@group(1) @binding(9) var cargo: texture_2d<f32>;
@group(1) @binding(10) var next_cargo: texture_2d<f32>;
@group(1) @binding(11) var next_cargo_out: texture_storage_2d<rgba16float, write>;
// Everything that needs 32 bits: PLANES planes of (cells + 1) squared values, then the levels of
// the multigrid. A velocity takes two planes: x on each cell's left face, y on its top face.
@group(1) @binding(12) var<storage, read_write> grid: array<f32>;
// What is read back. See REPORT_HEADER.
@group(1) @binding(13) var<storage, read_write> report: array<u32>;

// The velocity between steps, with half of the next pressure impulse already applied.
const PLANE_STATE: u32 = 0;
// The velocity after advection and forces, then after viscosity.
const PLANE_MOVED: u32 = 2;
const PLANE_UNPROJECTED: u32 = 4;
// Pressure times dt: the last step's, and the part of this step's that is already applied.
const PLANE_PRESSURE: u32 = 6;
const PLANE_APPLIED: u32 = 7;
// The divergence that brushes and forces ask for, and after the step the one that they got.
const PLANE_SOURCE: u32 = 8;
const PLANE_CURL: u32 = 9;
// See solids.wgsl.
const PLANE_SOLID: u32 = 10;
const PLANE_FUEL: u32 = 11;
const PLANES: u32 = 12;
// From react.wgsl to advect_flow.wgsl, in planes that are free then: the fuel, the temperature, and the fuel that burnt.
const PLANE_NEXT_FUEL: u32 = PLANE_UNPROJECTED;
const PLANE_NEXT_HEAT: u32 = PLANE_CURL;
const PLANE_BURNT: u32 = PLANE_UNPROJECTED + 1;

// A report is the serial of the last step that saw visible ink, the count of active tiles, and then READING_WORDS
// values for each sensor.
const REPORT_HEADER: u32 = 2;
const READING_WORDS: u32 = 7;
const MAX_SENSORS: u32 = 1024;

// The side of a workgroup.
const GROUP_SIDE: u32 = 16;
// How many texels of ink a thread takes, a workgroup's height apart. More saves little, and lengthens a lone effect.
const INK_ROWS: u32 = 2;

fn at(plane: u32, cell: vec2i) -> i32 {
    return grid_start() + (i32(plane) * (now.cells.y + 1) + cell.y) * (now.cells.x + 1) + cell.x;
}

fn face_velocity(plane: u32, cell: vec2i) -> vec2f {
    return vec2f(grid[at(plane, cell)], grid[at(plane + 1u, cell)]);
}

fn set_face_velocity(plane: u32, cell: vec2i, value: vec2f) {
    grid[at(plane, cell)] = value.x;
    grid[at(plane + 1u, cell)] = value.y;
}

// Stores a cell's left and top faces, and its right and bottom ones where no other cell owns them.
fn set_faces(plane: u32, cell: vec2i, low: vec2f, high: vec2f) {
    set_face_velocity(plane, cell, low);
    if cell.x == now.cells.x - 1 {
        grid[at(plane, cell + vec2i(1, 0))] = high.x;
    }
    if cell.y == now.cells.y - 1 {
        grid[at(plane + 1u, cell + vec2i(0, 1))] = high.y;
    }
}
