// What lies beyond the edges of the area.

import package::fluid::lib::input::now;
import package::fluid::lib::fields::{at, grid};

fn wraps() -> vec2<bool> {
    return now.wrap != vec2i(0);
}

// `index` modulo `size`, never negative. Floats are exact here, and faster than integer division.
fn modulo(index: vec2i, size: vec2i) -> vec2i {
    return index - size * vec2i(floor((vec2f(index) + 0.5) / vec2f(size)));
}

// The element of a field of `size` that stands in for `index`.
fn fold(index: vec2i, size: vec2i) -> vec2i {
    return select(clamp(index, vec2i(0), size - 1), modulo(index, size), wraps());
}

fn inside(index: vec2i, size: vec2i) -> bool {
    return all(index >= vec2i(0)) && all(index < size);
}

// The texture coordinate of a position given in elements of a field of `size`.
fn fold_uv(position: vec2f, size: vec2i) -> vec2f {
    return select(clamp(position, vec2f(0.5), vec2f(size) - 0.5), position, wraps()) / vec2f(size);
}

// The texture coordinate, on the flow grid, of a point of the area.
fn flow_uv(point: vec2f) -> vec2f {
    return fold_uv(point / now.cell, now.cells);
}

// How far a point is beyond the area on each axis.
fn overhang(point: vec2f) -> vec2f {
    return select(max(max(-point, point - now.extent), vec2f(0.0)), vec2f(0.0), wraps());
}

// Replaces the velocity on a cell's left and top faces where they lie on a closed edge.
fn hold(cell: vec2i, value: vec2f) -> vec2f {
    let low = cell == vec2i(0);
    let on_edge = (low | (cell == now.cells)) & !wraps();
    let closed = select(now.open.yw, now.open.xz, low) == vec2f(0.0);
    return select(value, select(now.edge_normal.yw, now.edge_normal.xz, low), on_edge & closed);
}

// The pressure is zero on an open edge, so its mirror image is negative. Closed faces are held.
fn mirror_sign(cell: vec2i) -> f32 {
    return select(1.0, -1.0, any(((cell < vec2i(0)) | (cell >= now.cells)) & !wraps()));
}

// Four indices along one axis of a velocity plane. A value there is bias + scale * grid[index].
struct Taps {
    index: vec4i,
    scale: vec4f,
    bias: vec4f,
}

// Mirrors indices into a row of `cells` cells. `gap` is 0 for values on the faces across the row,
// 1 for values between them. An end with `fixed` 1 has the velocity `value`; a free one has no slope.
fn mirrored_taps(index: vec4i, cells: i32, wrap: i32, gap: i32, fixed: vec2f, value: vec2f) -> Taps {
    if wrap != 0 {
        let turns = vec4i(floor((vec4f(index) + 0.5) / f32(cells)));
        return Taps(index - cells * turns, vec4f(1.0), vec4f(0.0));
    }
    let below = index < vec4i(0);
    let above = index > vec4i(cells - gap);
    let mirrored = select(select(index, 2 * cells - gap - index, above), -gap - index, below);
    let low = select(vec4f(0.0), vec4f(2.0 * fixed.x), below);
    let high = select(vec4f(0.0), vec4f(2.0 * fixed.y), above);
    return Taps(clamp(mirrored, vec4i(0), vec4i(cells - gap)), 1.0 - low - high, low * value.x + high * value.y);
}

// A 4 by 4 patch of one velocity component.
struct Stencil {
    plane: u32,
    x: Taps,
    y: Taps,
}

// The values of the x velocity at `first` and the next three steps of `stride` on both axes.
fn stencil_x(plane: u32, first: vec2i, stride: i32) -> Stencil {
    let run = vec4i(0, 1, 2, 3) * stride;
    return Stencil(
        plane,
        mirrored_taps(first.x + run, now.cells.x, now.wrap.x, 0, 1.0 - now.open.xy, now.edge_normal.xy),
        mirrored_taps(first.y + run, now.cells.y, now.wrap.y, 1, now.grip.zw, now.edge_tangent.zw),
    );
}

fn stencil_y(plane: u32, first: vec2i, stride: i32) -> Stencil {
    let run = vec4i(0, 1, 2, 3) * stride;
    return Stencil(
        plane + 1u,
        mirrored_taps(first.x + run, now.cells.x, now.wrap.x, 1, now.grip.xy, now.edge_tangent.xy),
        mirrored_taps(first.y + run, now.cells.y, now.wrap.y, 0, 1.0 - now.open.zw, now.edge_normal.zw),
    );
}

fn stencil_row(stencil: Stencil, row: i32, scale: f32, bias: f32) -> vec4f {
    let index = at(stencil.plane, vec2i(0, row)) + stencil.x.index;
    let values = vec4f(grid[index.x], grid[index.y], grid[index.z], grid[index.w]);
    return bias + scale * (stencil.x.bias + stencil.x.scale * values);
}

// The patch's values: element n of the matrix is row n.
fn gather(stencil: Stencil) -> mat4x4f {
    let y = stencil.y;
    return mat4x4f(
        stencil_row(stencil, y.index.x, y.scale.x, y.bias.x),
        stencil_row(stencil, y.index.y, y.scale.y, y.bias.y),
        stencil_row(stencil, y.index.z, y.scale.z, y.bias.z),
        stencil_row(stencil, y.index.w, y.scale.w, y.bias.w),
    );
}

// The heat kernel over the first three taps, for viscosity * dt / spacing^2 up to 1/4.
fn heat_kernel(amount: f32) -> vec4f {
    return vec4f(amount, 1.0 - 2.0 * amount, amount, 0.0);
}
