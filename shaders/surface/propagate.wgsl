// One step of the linear shallow-water equations on a staggered grid. Slopes are smoothed across themselves, which
// gives the nine-point Laplacian whose rings stay round. They are those of a sharpened height, which
// makes the speed right to the fourth order. The margin is a perfectly matched layer (Bérenger 1994).

import package::surface::lib::grid::{SPONGE, TILE, height_in, index_of, sheet, water_in, water_out, wetness_of};

// The layer's damping at its outer edge, for each cell that a wave travels.
const ABSORPTION: f32 = 0.9;
// The diffusion of the height for each such cell. It calms the shortest waves, which the grid gets wrong.
const SMOOTHING: f32 = 0.012;
const WINDOW: i32 = TILE + 4;

// The height and the wetness, as they are and then sharpened.
var<workgroup> plain: array<vec2f, WINDOW * WINDOW>;
var<workgroup> window: array<vec2f, WINDOW * WINDOW>;

// The rise from a place of the window to the next along `across`, if both are wet, and whether they are.
fn rise_from(place: i32, across: i32) -> vec2f {
    let gate = window[place].y * window[place + across].y;
    return gate * vec2f(window[place + across].x - window[place].x, 1.0);
}

fn slope_from(place: i32, across: i32, along: i32) -> vec2f {
    let own = rise_from(place, across);
    let sides = rise_from(place - along, across) + rise_from(place + along, across);
    return vec2f(own.y * (own.x + (sides.x - sides.y * own.x) / 12.0), own.y);
}

// What is left after half a step at a point, of what moves along each axis.
fn half_kept(point: vec2f) -> vec2f {
    let depth = max(SPONGE - min(point, vec2f(sheet.cells) - point), vec2f(0.0)) / SPONGE;
    return sqrt(sheet.kept) * exp(-0.5 * ABSORPTION * sheet.courant * depth * depth);
}

// On a cell's two low faces, or its high ones.
fn next_flow(flow: vec2f, x: vec2f, z: vec2f, corner: vec2i) -> vec2f {
    let kept = half_kept(vec2f(corner));
    return (flow * kept - sheet.courant * vec2f(x.x, z.x)) * kept * vec2f(x.y, z.y);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    let corner = TILE * vec2i(tile.xy) - 2;
    for (var n = i32(thread); n < WINDOW * WINDOW; n += TILE * TILE) {
        let loaded = corner + vec2i(n % WINDOW, n / WINDOW);
        plain[n] = vec2f(height_in(loaded), wetness_of(loaded));
    }
    workgroupBarrier();
    for (var n = i32(thread) + WINDOW; n < WINDOW * (WINDOW - 1); n += TILE * TILE) {
        let around = transpose(mat4x2f(plain[n - 1], plain[n + 1], plain[n - WINDOW], plain[n + WINDOW]));
        let bend = dot(around[0] - plain[n].x, around[1]);
        window[n] = plain[n] - vec2f(bend * (1.0 - sheet.courant * sheet.courant) / 12.0, 0.0);
    }
    workgroupBarrier();

    let cell = vec2i(id.xy);
    let place = (cell.x - corner.x) + (cell.y - corner.y) * WINDOW;
    let own = water_in(cell);
    let slopes = mat4x2f(
        slope_from(place - 1, 1, WINDOW), slope_from(place - WINDOW, WINDOW, 1),
        slope_from(place, 1, WINDOW), slope_from(place, WINDOW, 1),
    );
    let beyond = vec2f(water_in(cell + vec2i(1, 0)).z, water_in(cell + vec2i(0, 1)).w);
    let low = next_flow(own.zw, slopes[0], slopes[1], cell);
    let high = next_flow(beyond, slopes[2], slopes[3], cell + 1);
    let bend = vec2f(slopes[2].x - slopes[0].x, slopes[3].x - slopes[1].x);
    let kept = half_kept(vec2f(cell) + 0.5);
    var parts = (own.xy * kept + sheet.courant * (low - high + SMOOTHING * bend)) * kept;
    // Only the layer needs the two parts, and elsewhere they would drift apart.
    parts = select(parts, vec2f(0.5 * (parts.x + parts.y)), kept.x == kept.y);
    water_out[index_of(cell)] = vec4f(parts * window[place].y, low);
}
