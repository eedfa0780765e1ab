// The upward leg of a V-cycle, several levels at a time, in workgroup memory.
//
// A workgroup holds a window of 32 by 32 cells, 2 by 2 to a thread. On each level it interpolates
// the level above and smooths with Chebyshev-weighted Jacobi sweeps. A sweep spoils one ring of the
// window, and what remains still covers the whole window of the next level. So no level waits for
// a dispatch of its own, and neighbouring workgroups compute the same values where they overlap.
//
// The downward leg does not smooth (a sawtooth cycle), so it is only the sums in levels.wgsl.

import package::fluid::lib::input::now;
import package::fluid::lib::fields::grid;
import package::fluid::lib::edges::{fold, modulo, wraps};
import package::fluid::lib::levels::{flux_at, level_at, level_size};

const WINDOW_SIDE: u32 = 32;
const SWEEPS: u32 = 4;

// Two windows, read and written in turn. A thread's four cells lie 256 apart, in the same bank.
var<workgroup> windows: array<f32, 2048>;
var<private> front: i32;

fn window_value(place: vec2i) -> f32 {
    let p = place & vec2i(31);
    return windows[front + (p.y & 1) * 512 + (p.x & 1) * 256 + (p.y >> 1u) * 16 + (p.x >> 1u)];
}

fn publish(thread: i32, values: vec4f) {
    front ^= 1024;
    windows[front + thread] = values.x;
    windows[front + thread + 256] = values.y;
    windows[front + thread + 512] = values.z;
    windows[front + thread + 768] = values.w;
    workgroupBarrier();
}

// A cell's place along both axes, in flow cells.
struct Span {
    cell: vec2i,
    // Zero beyond an edge.
    width: vec2f,
    centre: vec2f,
    // One over the distance to the previous and the next pressure; zero towards a closed edge.
    low: vec2f,
    high: vec2f,
}

fn span_of(level: i32, index: vec2i) -> Span {
    let size = level_size(level);
    let cell = fold(index, size);
    let full = vec2f(f32(1 << u32(level)));
    let rest = vec2f(now.cells) - full * vec2f(size - 1);
    let first = cell == vec2i(0);
    let last = cell == size - 1;
    let width = select(full, rest, last);
    let joined = select(vec2f(0.0), vec2f(1.0), wraps() & (size > vec2i(1)));
    let before = select(full, rest * joined, first);
    let after = select(select(full, rest, cell == size - 2), full * joined, last);
    return Span(
        cell,
        select(vec2f(0.0), width, wraps() | (cell == index)),
        full * vec2f(cell) + 0.5 * width,
        select(vec2f(2.0), 2.0 * max(joined, now.open.xz), first) / (width + before),
        select(vec2f(2.0), 2.0 * max(joined, now.open.yw), last) / (width + after),
    );
}

// The two cells of the level above between which a cell lies, along both axes.
struct Parents {
    near: vec2i,
    far: vec2i,
    share: vec2f,
}

fn parents_of(level: i32, span: Span) -> Parents {
    let parent = span_of(level + 1, span.cell >> vec2u(1u));
    let offset = span.centre - parent.centre;
    let lower = offset < vec2f(0.0);
    return Parents(parent.cell, parent.cell + select(vec2i(1), vec2i(-1), lower), abs(offset) * select(parent.high, parent.low, lower));
}

// Turns cells of the level above into places in its window, which starts at `origin`.
fn in_window(parents: Parents, size: vec2i, origin: vec2i) -> Parents {
    let sound = origin + i32(SWEEPS);
    return Parents(
        select(parents.near - origin, modulo(parents.near - sound, size) + i32(SWEEPS), wraps()),
        select(parents.far - origin, modulo(parents.far - sound, size) + i32(SWEEPS), wraps()),
        parents.share,
    );
}

// Reads the level above from the window, or from the grid where an earlier dispatch left it.
fn above(stored: i32, size: vec2i, place: vec2i) -> f32 {
    if stored < 0 {
        return window_value(place);
    }
    let cell = fold(place, size);
    return select(0.0, grid[stored + cell.y * size.x + cell.x], all(wraps() | (cell == place)));
}

fn interpolate(stored: i32, size: vec2i, x: Parents, y: Parents) -> f32 {
    let near = above(stored, size, vec2i(x.near.x, y.near.y));
    let across = above(stored, size, vec2i(x.far.x, y.near.y));
    let down = above(stored, size, vec2i(x.near.x, y.far.y));
    let far = above(stored, size, vec2i(x.far.x, y.far.y));
    return mix(mix(near, across, x.share.x), mix(down, far, x.share.x), y.share.y);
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

// Smooths a thread's four cells (a and b hold their first and second column and row).
fn smoothen(thread: vec2i, a: Span, b: Span, flux: vec4f, guess: vec4f) {
    let aspect = now.cell.y / now.cell.x;
    let widths = vec4f(a.width.x, b.width.x, a.width.x, b.width.x);
    let heights = vec4f(a.width.y, a.width.y, b.width.y, b.width.y);
    let west = heights * aspect * vec4f(a.low.x, b.low.x, a.low.x, b.low.x);
    let east = heights * aspect * vec4f(a.high.x, b.high.x, a.high.x, b.high.x);
    let north = widths / aspect * vec4f(a.low.y, a.low.y, b.low.y, b.low.y);
    let south = widths / aspect * vec4f(a.high.y, a.high.y, b.high.y, b.high.y);
    let diagonal = west + east + north + south;
    let present = widths * heights * diagonal > vec4f(0.0);
    let scale = select(vec4f(0.0), 1.0 / diagonal, present);

    let index = thread.y * 16 + thread.x;
    let around = (index + vec4i(-1, 1, -16, 16)) & vec4i(255);
    var p = select(vec4f(0.0), guess, present);
    var weights = now.relaxation;
    publish(index, p);
    for (var sweep = 0u; sweep < SWEEPS; sweep++) {
        let n = front + around;
        let sum = west * vec4f(windows[n.x + 256], p.x, windows[n.x + 768], p.z)
            + east * vec4f(p.y, windows[n.y], p.w, windows[n.y + 512])
            + north * vec4f(windows[n.z + 512], windows[n.z + 768], p.x, p.y)
            + south * vec4f(p.z, p.w, windows[n.w], windows[n.w + 256]);
        p += weights.x * ((sum - flux) * scale - p);
        weights = weights.yzwx;
        publish(index, p);
    }
}

// Solves levels `coarsest` down to `finest`, and leaves the window of `finest` that starts at `origin`.
fn solve(coarsest: i32, finest: i32, origin: vec2i, thread: vec2i) {
    let half = i32(WINDOW_SIDE) / 2;
    let focus = min(origin + half, level_size(finest) - 1);
    let trapped = trapped_flux();
    for (var level = coarsest; level >= finest; level--) {
        let here = level_at(level);
        let corner = select((focus >> vec2u(u32(level - finest))) - half, origin, level == finest);
        let a = span_of(level, corner + 2 * thread);
        let b = span_of(level, corner + 2 * thread + 1);
        let flux = vec4f(
            flux_at(here, a.cell),
            flux_at(here, vec2i(b.cell.x, a.cell.y)),
            flux_at(here, vec2i(a.cell.x, b.cell.y)),
            flux_at(here, b.cell),
        ) - trapped * vec4f(a.width.x, b.width.x, a.width.x, b.width.x) * vec4f(a.width.yy, b.width.yy);

        var guess = vec4f(0.0);
        if level < now.top_level {
            let size = level_size(level + 1);
            var stored = here.pressure + here.size.x * here.size.y + size.x * size.y;
            var first = parents_of(level, a);
            var second = parents_of(level, b);
            if level < coarsest {
                let corner_above = (focus >> vec2u(u32(level + 1 - finest))) - half;
                stored = -1;
                first = in_window(first, size, corner_above);
                second = in_window(second, size, corner_above);
            }
            guess = vec4f(
                interpolate(stored, size, first, first),
                interpolate(stored, size, second, first),
                interpolate(stored, size, first, second),
                interpolate(stored, size, second, second),
            );
        }
        smoothen(thread, a, b, flux, guess);
    }
}
