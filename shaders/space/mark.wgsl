// Marks the cells that the triangles of some forms cover, with a workgroup for each of many triangles.

import package::space::lib::forms::{FORM_KIND_TRIANGLES, forms, point_at};

const TRIANGLE_GROUPS: u32 = 4096;
// A triangle is a slab two cells thick, and this much of it lies behind its face.
const BEHIND_FACE: f32 = 0.5;

struct Marking {
    cells: vec3i,
    // The forms that it takes.
    first: u32,
    unused: vec3u,
    end: u32,
}

var<immediate> marking: Marking;
// For each cell, the most that a triangle covers of it in the high half, and that triangle's form in the low one.
@group(0) @binding(0) var<storage, read_write> marks: array<atomic<u32>>;

fn distance_to_edge(p: vec3f, a: vec3f, b: vec3f) -> f32 {
    return distance(p, mix(a, b, saturate(dot(p - a, b - a) / max(dot(b - a, b - a), 1e-12))));
}

fn mark_triangle(number: u32, index: u32, thread: u32) {
    let to_grid = forms[number].to_own;
    var a = (to_grid * vec4f(point_at(index), 1.0)).xyz;
    var b = (to_grid * vec4f(point_at(index + 3u), 1.0)).xyz;
    var c = (to_grid * vec4f(point_at(index + 6u), 1.0)).xyz;
    let normal = cross(b - a, c - a) * inverseSqrt(max(dot(cross(b - a, c - a), cross(b - a, c - a)), 1e-20));
    // Godot's faces are clockwise, so this normal points behind them.
    let shift = BEHIND_FACE * normal * forms[number].size.x;
    a += shift;
    b += shift;
    c += shift;
    let low = vec3i(clamp(min(a, min(b, c)) - 1.0, vec3f(0.0), vec3f(marking.cells)));
    let size = vec3i(clamp(max(a, max(b, c)) + 2.0, vec3f(0.0), vec3f(marking.cells))) - low;
    for (var n = i32(thread); n < size.x * size.y * size.z; n += 256) {
        let cell = low + vec3i(n % size.x, n / size.x % size.y, n / (size.x * size.y));
        let p = vec3f(cell) + 0.5;
        var far = abs(dot(p - a, normal));
        if far < 1.5 {
            let sides = vec3f(dot(cross(b - a, p - a), normal), dot(cross(c - b, p - b), normal),
                dot(cross(a - c, p - c), normal));
            if any(sides <= vec3f(0.0)) {
                far = min(distance_to_edge(p, a, b), min(distance_to_edge(p, b, c), distance_to_edge(p, c, a)));
            }
            let place = (cell.z * marking.cells.y + cell.y) * marking.cells.x + cell.x;
            atomicMax(&marks[place], (u32(255.0 * saturate(1.5 - far)) << 16u) | number);
        }
    }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var n = marking.first; n < marking.end; n++) {
        let count = select(0u, forms[n].counts.x, forms[n].kind == FORM_KIND_TRIANGLES);
        for (var triangle = group.x; triangle < count; triangle += TRIANGLE_GROUPS) {
            mark_triangle(n, forms[n].first + 9u * triangle, thread);
        }
    }
}
