// Writes the pressure's equations for the listed bricks, on the four levels that lie within a brick. A thread takes
// 2×2×2 cells.

import package::volume::lib::rules::{X, Y, Z, corner_of, index_in};
import package::volume::lib::bricks::{ACTIVE, entries, is_active, origin_of};
import package::volume::lib::fields::{is_solid, read, smoke};
import package::volume::lib::multigrid::{
    Equation, OPEN_SIDE, childless, coarser, equations, faces_of, finest, packed, row_of, unpacked, with_child,
};

var<workgroup> children: array<vec2u, 64>;

fn gate_to(cell: vec3i, beside: vec3i) -> f32 {
    let is_inside = all((cell >> vec3u(3u)) == (beside >> vec3u(3u))) || is_active(beside);
    return select(select(OPEN_SIDE, 1.0, is_inside), 0.0, is_solid(beside));
}

fn equation_of(cell: vec3i) -> Equation {
    var equation = childless();
    if !is_solid(cell) {
        equation.low = vec3f(gate_to(cell, cell - X), gate_to(cell, cell - Y), gate_to(cell, cell - Z));
        equation.high = vec3f(gate_to(cell, cell + X), gate_to(cell, cell + Y), gate_to(cell, cell + Z));
        let faces = faces_of(cell, equation);
        equation.source = dot(faces.high - faces.low, vec3f(1.0)) - read(smoke, vec3f(cell) + 0.5).w;
    }
    return equation;
}

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) id: vec3u) {
    let entry = entries[group.x];
    let thread = vec3i(id);
    let first = origin_of(entry) + 2 * thread;
    var level = finest();
    var parent = childless();
    for (var n = 0; n < 8; n++) {
        var equation = equation_of(first + corner_of(n));
        equation.is_whole = entry.state == ACTIVE;
        equations[row_of(level, first + corner_of(n))] = packed(equation);
        parent = with_child(parent, equation, corner_of(n));
    }
    for (var depth = 1u; depth <= 3u; depth++) {
        level = coarser(level);
        let stride = 1 << (depth - 1u);
        if all((thread & vec3i(stride - 1)) == vec3i(0)) {
            equations[row_of(level, first >> vec3u(depth))] = packed(parent);
            children[index_in(thread, vec3i(4))] = packed(parent);
        }
        workgroupBarrier();
        if depth < 3u && all((thread & vec3i(2 * stride - 1)) == vec3i(0)) {
            parent = childless();
            for (var n = 0; n < 8; n++) {
                let child = unpacked(children[index_in(thread + stride * corner_of(n), vec3i(4))]);
                parent = with_child(parent, child, corner_of(n));
            }
        }
    }
}
