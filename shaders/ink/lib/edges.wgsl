// What lies beyond the edges of the area.

import package::ink::lib::jobs::{stored_flow_uv, stored_ink_uv};
import package::ink::lib::input::{now, rules};
import package::ink::lib::fields::{at, grid};

fn wraps() -> vec2<bool> {
    return now.wrap != vec2i(0);
}

// `index` modulo `size`, never negative. Floats are exact here, and faster than integer division.
fn modulo(index: vec2i, size: vec2i) -> vec2i {
    return index - size * vec2i(floor((vec2f(index) + 0.5) / vec2f(size)));
}

// The element of a field of `size` that stands in for `index`.
fn fold(index: vec2i, size: vec2i) -> vec2i {
    let clamped = clamp(index, vec2i(0), size - 1);
    if any(wraps()) {
        return select(clamped, modulo(index, size), wraps());
    }
    return clamped;
}

fn inside(index: vec2i, size: vec2i) -> bool {
    return all(vec2u(index) < vec2u(size));
}

// A position in a field of `size`, kept where a bilinear read sees nothing beyond an edge that is not joined.
fn within(position: vec2f, size: vec2i) -> vec2f {
    return select(clamp(position, vec2f(0.5), vec2f(size) - 0.5), position, wraps());
}

// The texture coordinate of a position in texels of ink.
fn ink_uv(position: vec2f) -> vec2f {
    return stored_ink_uv(within(position, now.texels));
}

// The texture coordinate, on the flow grid, of a point of the area.
fn flow_uv(point: vec2f) -> vec2f {
    return stored_flow_uv(within(point * now.per_cell, now.cells));
}

// How far a point is beyond the area on each axis.
fn overhang(point: vec2f) -> vec2f {
    return select(max(max(-point, point - now.extent), vec2f(0.0)), vec2f(0.0), wraps());
}

// Replaces the velocity on a cell's left and top faces where they lie on a closed edge.
fn hold(cell: vec2i, value: vec2f) -> vec2f {
    if inside(cell - 1, now.cells - 1) {
        return value;
    }
    let low = cell == vec2i(0);
    let on_edge = (low | (cell == now.cells)) & !wraps();
    let closed = select(now.open.yw, now.open.xz, low) == vec2f(0.0);
    return select(value, select(rules().edge_normal.yw, rules().edge_normal.xz, low), on_edge & closed);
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

fn tapped_row(plane: u32, x: Taps, row: i32, scale: f32, bias: f32) -> vec4f {
    let index = at(plane, vec2i(0, row)) + x.index;
    return bias + scale * (x.bias + x.scale * vec4f(grid[index.x], grid[index.y], grid[index.z], grid[index.w]));
}

fn plain_row(index: i32, stride: i32) -> vec4f {
    return vec4f(grid[index], grid[index + stride], grid[index + 2 * stride], grid[index + 3 * stride]);
}

// Four by four values of the velocity along `axis`, from `first` in steps of `stride`. Element n is row n.
fn gather(planes: u32, axis: u32, first: vec2i, stride: i32) -> mat4x4f {
    let plane = planes + axis;
    if all(first >= vec2i(0)) && all(first + 3 * stride < now.cells) {
        let index = at(plane, first);
        let down = stride * (now.cells.x + 1);
        return mat4x4f(
            plain_row(index, stride),
            plain_row(index + down, stride),
            plain_row(index + 2 * down, stride),
            plain_row(index + 3 * down, stride),
        );
    }
    // The edges that this component crosses hold it unless they are open; the others if they grip.
    let crosses = vec4u(0u, 0u, 1u, 1u) == vec4u(axis);
    let fixed = select(rules().grip, 1.0 - now.open, crosses);
    let value = select(rules().edge_tangent, rules().edge_normal, crosses);
    let run = vec4i(0, 1, 2, 3) * stride;
    let x = mirrored_taps(first.x + run, now.cells.x, now.wrap.x, i32(axis), fixed.xy, value.xy);
    let y = mirrored_taps(first.y + run, now.cells.y, now.wrap.y, 1 - i32(axis), fixed.zw, value.zw);
    return mat4x4f(
        tapped_row(plane, x, y.index.x, y.scale.x, y.bias.x),
        tapped_row(plane, x, y.index.y, y.scale.y, y.bias.y),
        tapped_row(plane, x, y.index.z, y.scale.z, y.bias.z),
        tapped_row(plane, x, y.index.w, y.scale.w, y.bias.w),
    );
}

// The heat kernel over the first three taps, for viscosity * dt / spacing^2 up to 1/4.
fn heat_kernel(amount: f32) -> vec4f {
    return vec4f(amount, 1.0 - 2.0 * amount, amount, 0.0);
}
