// The upward leg of a V-cycle, several levels at a time, in workgroup memory.
//
// A workgroup holds a window of 32 by 32 cells, 2 by 2 to a thread. On each level it interpolates
// the level above and smooths with Chebyshev-weighted Jacobi sweeps. A sweep spoils one ring of the
// window, and what remains still covers the whole window of the next level. So no level waits for
// a dispatch of its own, and neighbouring workgroups compute the same values where they overlap.
//
// The downward leg does not smooth (a sawtooth cycle), so it is only the sums in levels.wgsl.

import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::grid;
import package::ink::lib::edges::{fold, modulo, wraps};
import package::ink::lib::levels::{Level, finer, flux_at, gates_from, level_at, level_size};
import package::ink::lib::solids::has_solids;

const WINDOW_SIDE: u32 = 32;
const SWEEPS: u32 = 4;
// The most levels of one dispatch, the one that it starts from included: one thread for each `Span`.
const WINDOW_LEVELS: u32 = 8;

// Two windows, read and written in turn. A thread's four cells lie 256 apart, in the same bank.
var<workgroup> windows: array<f32, 2048>;
var<private> front: i32;

// The two parts of a place's index in a window.
fn column_offset(x: i32) -> i32 {
    return (x & 1) * 256 + (x >> 1u);
}

fn row_offset(y: i32) -> i32 {
    return (y & 1) * 512 + (y >> 1u) * 16;
}

fn window_value(place: vec2i) -> f32 {
    return windows[front + row_offset(place.y) + column_offset(place.x)];
}

fn publish(thread: i32, values: vec4f) {
    front ^= 1024;
    windows[front + thread] = values.x;
    windows[front + thread + 256] = values.y;
    windows[front + thread + 512] = values.z;
    windows[front + thread + 768] = values.w;
    workgroupBarrier();
}

// One column or row of a window. Lengths are in flow cells.
struct Span {
    cell: i32,
    // Zero beyond an edge.
    width: f32,
    // One over the distance to the pressure before it; zero across a closed edge.
    conductance: f32,
    // The two places in the window above between which it lies, and its share of the second.
    near: i32,
    far: i32,
    share: f32,
}

// The columns, then the rows, of every level of the dispatch: width, conductance, share, and the rest
// packed. They are worked out once, side by side, because the levels themselves run one after another.
var<workgroup> spans: array<vec4f, 512>;

fn span_at(row: i32, axis: i32, index: i32) -> Span {
    let stored = spans[axis * 256 + row * 32 + (index & 31)];
    let packed = i32(stored.w);
    return Span(packed >> 10u, stored.x, stored.y, (packed >> 5u) & 31, packed & 31, stored.z);
}

fn width_of(level: i32, index: vec2i) -> vec2f {
    let cell = fold(index, level_size(level));
    let full = 1 << u32(level);
    return vec2f(select(vec2i(0), min(now.cells - cell * full, vec2i(full)), wraps() | (cell == index)));
}

// Of the face before `index`.
fn conductance_of(level: i32, index: vec2i) -> vec2f {
    let size = level_size(level);
    let bounded = select(select(vec2f(1.0), now.open.yw, index >= size), now.open.xz, index <= vec2i(0));
    let passes = select(bounded, vec2f(size > vec2i(1)), wraps());
    return 2.0 * passes / max(width_of(level, index - 1) + width_of(level, index), vec2f(1.0));
}

// Where a cell of `level` lies in its window, which starts at `corner`. A wrapped level may lie in
// it several times over; this is the place that the sweeps leave sound.
fn place_of(level: i32, cell: vec2i, corner: vec2i) -> vec2i {
    if any(wraps()) {
        let wrapped = modulo(cell - corner - i32(SWEEPS), level_size(level)) + i32(SWEEPS);
        return select(cell - corner, wrapped, wraps()) & vec2i(31);
    }
    return (cell - corner) & vec2i(31);
}

// Every window but the finest is centred on the same point.
fn corner_of(level: i32, finest: i32, origin: vec2i) -> vec2i {
    let half = i32(WINDOW_SIDE) / 2;
    let focus = min(origin + half, level_size(finest) - 1);
    return select((focus >> vec2u(u32(level - finest))) - half, origin, level == finest);
}

fn lay_out_span(thread: i32, finest: i32, origin: vec2i) {
    let level = finest + (thread >> 5u);
    let index = corner_of(level, finest, origin) + (thread & 31);
    let cell = fold(index, level_size(level));
    let width = width_of(level, index);
    let parent = cell >> vec2u(1u);
    let odd = cell & vec2i(1);
    let share = 0.5 * (width_of(level + 1, parent) - width) * conductance_of(level + 1, parent + odd);
    let above = corner_of(level + 1, finest, origin);
    let places = place_of(level + 1, parent, above) * 32 + place_of(level + 1, parent + 2 * odd - 1, above);
    let packed = vec2f(cell * 1024 + places);
    let conductance = conductance_of(level, index);
    spans[thread] = vec4f(width.x, conductance.x, share.x, packed.x);
    spans[thread + 256] = vec4f(width.y, conductance.y, share.y, packed.y);
}

fn interpolate(x: Span, y: Span) -> f32 {
    let top = front + row_offset(y.near);
    let bottom = front + row_offset(y.far);
    let left = column_offset(x.near);
    let right = column_offset(x.far);
    return mix(
        mix(windows[top + left], windows[top + right], x.share),
        mix(windows[bottom + left], windows[bottom + right], x.share),
        y.share,
    );
}

// The same among solids: it does not reach through a shut face, nor to a corner that it cannot see.
fn interpolate_gated(x: Span, y: Span, gates: vec4f) -> f32 {
    let top = front + row_offset(y.near);
    let left = column_offset(x.near);
    let near = windows[top + left];
    let toward = select(gates.xy, gates.zw, (vec2i(x.cell, y.cell) & vec2i(1)) == vec2i(1));
    let beside = vec2f(windows[top + column_offset(x.far)], windows[front + row_offset(y.far) + left]);
    return near + dot(beside - near, vec2f(x.share, y.share) * toward);
}

// A thread's four cells of one level. Vectors are ordered top left, top right, bottom left, bottom right.
struct Block {
    left: Span,
    right: Span,
    top: Span,
    bottom: Span,
    widths: vec4f,
    heights: vec4f,
    // Where they are in the level's fields.
    index: vec4i,
}

fn block_at(level: Level, row: i32, thread: vec2i) -> Block {
    let left = span_at(row, 0, 2 * thread.x);
    let right = span_at(row, 0, 2 * thread.x + 1);
    let top = span_at(row, 1, 2 * thread.y);
    let bottom = span_at(row, 1, 2 * thread.y + 1);
    let index = vec2i(top.cell, bottom.cell).xxyy * level.size.x + vec2i(left.cell, right.cell).xyxy;
    let widths = vec2f(left.width, right.width).xyxy;
    return Block(left, right, top, bottom, widths, vec2f(top.width, bottom.width).xxyy, index);
}

fn read_block(start: i32, block: Block) -> vec4f {
    let index = start + block.index;
    return vec4f(grid[index.x], grid[index.y], grid[index.z], grid[index.w]);
}

// With no open edge the fluid's volume is fixed, so the mean flux per flow cell cannot be removed.
fn trapped_flux() -> f32 {
    if any(now.open != vec4f(0.0)) {
        return 0.0;
    }
    let top = level_at(now.top_level);
    let total = flux_at(top, vec2i(0)) + flux_at(top, vec2i(1, 0)) + flux_at(top, vec2i(0, 1)) + flux_at(top, vec2i(1));
    return total / f32(now.cells.x * now.cells.y);
}

// How easily fluid passes each side of a block's cells.
struct Faces {
    west: vec4f,
    east: vec4f,
    north: vec4f,
    south: vec4f,
}

fn faces_of(block: Block, row: i32, thread: vec2i) -> Faces {
    let aspect = now.cell.yx * now.per_cell;
    let beyond = vec2f(span_at(row, 0, 2 * thread.x + 2).conductance, span_at(row, 1, 2 * thread.y + 2).conductance);
    let x = aspect.x * vec3f(block.left.conductance, block.right.conductance, beyond.x);
    let y = aspect.y * vec3f(block.top.conductance, block.bottom.conductance, beyond.y);
    return Faces(block.heights * x.xyxy, block.heights * x.yzyz, block.widths * y.xxyy, block.widths * y.yyzz);
}

fn smoothen(index: i32, faces: Faces, areas: vec4f, flux: vec4f, guess: vec4f) {
    let diagonal = faces.west + faces.east + faces.north + faces.south;
    let present = areas * diagonal > vec4f(0.0);
    let scale = select(vec4f(0.0), 1.0 / diagonal, present);

    let around = (index + vec4i(-1, 1, -16, 16)) & vec4i(255);
    var p = select(vec4f(0.0), guess, present);
    var weights = rules().relaxation;
    publish(index, p);
    for (var sweep = 0u; sweep < SWEEPS; sweep++) {
        let n = front + around;
        let sum = faces.west * vec4f(windows[n.x + 256], p.x, windows[n.x + 768], p.z)
            + faces.east * vec4f(p.y, windows[n.y], p.w, windows[n.y + 512])
            + faces.north * vec4f(windows[n.z + 512], windows[n.z + 768], p.x, p.y)
            + faces.south * vec4f(p.z, p.w, windows[n.w], windows[n.w + 256]);
        p += weights.x * ((sum - flux) * scale - p);
        weights = weights.yzwx;
        publish(index, p);
    }
}

// Solves levels `coarsest` down to `finest`, and leaves the window of `finest` that starts at `origin`.
fn solve(coarsest: i32, finest: i32, origin: vec2i, thread: vec2i, trapped: f32) {
    let index = thread.y * 16 + thread.x;
    let first = min(coarsest + 1, now.top_level);
    if (index >> 5u) <= min(first - finest, i32(WINDOW_LEVELS) - 1) {
        lay_out_span(index, finest, origin);
    }
    var level = level_at(first);
    workgroupBarrier();
    if first > coarsest {
        let block = block_at(level, first - finest, thread);
        let present = block.widths * block.heights > vec4f(0.0);
        publish(index, select(vec4f(0.0), read_block(level.pressure, block), present));
        level = finer(level);
    }
    for (var number = coarsest; number >= finest; number--) {
        let block = block_at(level, number - finest, thread);
        let areas = block.widths * block.heights;
        let flux = read_block(level.flux, block) - trapped * areas;
        var faces = faces_of(block, number - finest, thread);
        var guess = vec4f(0.0);
        if has_solids() {
            let stored = read_block(level.gates, block);
            let gates = mat4x4f(gates_from(stored.x), gates_from(stored.y), gates_from(stored.z), gates_from(stored.w));
            let sides = transpose(gates);
            faces = Faces(faces.west * sides[0], faces.east * sides[2], faces.north * sides[1], faces.south * sides[3]);
            guess = vec4f(
                interpolate_gated(block.left, block.top, gates[0]),
                interpolate_gated(block.right, block.top, gates[1]),
                interpolate_gated(block.left, block.bottom, gates[2]),
                interpolate_gated(block.right, block.bottom, gates[3]),
            );
        } else {
            guess = vec4f(
                interpolate(block.left, block.top),
                interpolate(block.right, block.top),
                interpolate(block.left, block.bottom),
                interpolate(block.right, block.bottom),
            );
        }
        // Above the top level there is nothing, and the window holds no values yet.
        smoothen(index, faces, areas, flux, select(guess, vec4f(0.0), number == now.top_level));
        if number > finest {
            level = finer(level);
        }
    }
}
