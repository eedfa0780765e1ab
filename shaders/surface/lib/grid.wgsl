// What every kernel of a surface binds. Lengths along the plane are in cells, and heights in metres.

// The cells around what is shown. Waves die away in the outer `SPONGE` of them.
const MARGIN: i32 = 16;
const SPONGE: f32 = 12.0;
const TILE: i32 = 16;

struct Sheet {
    cells: vec2i,
    // The grid has moved by so many cells since the last step, or has had so many before it was resampled.
    shift: vec2i,
    // The corners of the walls around the water.
    walls: vec4f,
    // A range of `forms`.
    forms: vec2u,
    ripple_count: u32,
    has_marks: u32,
    // The cells that a wave travels in one step, and the share of it that is left then.
    courant: f32,
    kept: f32,
    // The length of the frame in seconds, and that of a cell in metres.
    delta: f32,
    cell: f32,
    // How far a body raises the water that it meets.
    wake: f32,
    // The cells along a texel of the summary.
    stride: i32,
    has_banks: u32,
    unused: u32,
}

var<immediate> sheet: Sheet;

// The height in two parts, which come from the flow along x and along z, and that flow on a cell's low faces.
@group(0) @binding(0) var<storage, read> water: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> water_out: array<vec4f>;
// Opaque where there is no water.
@group(0) @binding(2) var banks: texture_2d<f32>;

fn is_within(cell: vec2i) -> bool {
    return all(cell >= vec2i(0)) && all(cell < sheet.cells);
}

fn index_of(cell: vec2i) -> i32 {
    return cell.x + cell.y * sheet.cells.x;
}

// 1 for water, and 0 for a bank or beyond the grid.
fn wetness_of(cell: vec2i) -> f32 {
    if !is_within(cell) {
        return 0.0;
    }
    if sheet.has_banks == 0u {
        return 1.0;
    }
    return 1.0 - textureLoad(banks, cell, 0).a;
}

fn water_in(cell: vec2i) -> vec4f {
    return water[index_of(clamp(cell, vec2i(0), sheet.cells - 1))];
}

fn height_in(cell: vec2i) -> f32 {
    return water_in(cell).x + water_in(cell).y;
}
