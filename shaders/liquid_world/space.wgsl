// Puts the 3D obstacles and forces on a liquid's grid, and reads it for the sensors. Lengths are in cells.

import package::liquid::lib::planes::{
    FARTHEST_LEVEL, PLANE_FLOW, PLANE_PUSH, PLANE_SOLID, PLANE_STATE, REPORT_SCALE, SENSOR_WORDS, wetness,
};
import package::space::lib::forms::{Form, distance_to, forms, sample_of};
import package::space::lib::forces::push_at;

// With a thread for each cell; for SENSORS a workgroup for each sensor.
const TASK_SOLIDS: u32 = 0;
const TASK_FORCES: u32 = 1;
const TASK_SENSORS: u32 = 2;
// As SOLIDS, for the meshes and height maps that rest. It is kept for the later ones.
const TASK_TERRAIN: u32 = 3;

struct Task {
    cells: vec3i,
    kind: u32,
    up: vec3f,
    // Of the turbulence.
    phase: f32,
    // The forms that it takes.
    range: vec2u,
    // Where the sensors start in the report, and a seed.
    report_start: u32,
    seed: u32,
}

var<immediate> task: Task;
@group(0) @binding(2) var<storage, read_write> fields: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<i32>>;
// From space/mark.wgsl.
@group(0) @binding(4) var<storage, read_write> marks: array<atomic<u32>>;

fn place_of(plane: i32, cell: vec3i) -> i32 {
    return ((plane * task.cells.z + cell.z) * task.cells.y + cell.y) * task.cells.x + cell.x;
}

fn place_solids(cell: vec3i) {
    let point = vec3f(cell) + 0.5;
    let mark = atomicExchange(&marks[place_of(0, cell)], 0u);
    var most = f32(mark >> 16u) / 255.0;
    var cover = most;
    var found = mark & 0xffffu;
    for (var n = task.range.x; n < task.range.y; n++) {
        if all(point > forms[n].low) && all(point < forms[n].high) {
            // Shares add up, so that two boxes that touch leave no seam.
            let share = saturate(0.5 - distance_to(forms[n], point));
            found = select(found, n, share > most);
            most = max(most, share);
            cover += share;
        }
    }
    if task.kind == TASK_TERRAIN {
        fields[place_of(PLANE_PUSH, cell)].w = min(cover, 1.0);
        return;
    }
    var solid = vec4f(0.0, 0.0, 0.0, fields[place_of(PLANE_PUSH, cell)].w);
    if cover > 0.0 && solid.w < 1.0 {
        cover += solid.w;
        solid = vec4f((forms[found].motion * vec4f(point, 1.0)).xyz, min(cover, 1.0) + 2.0 * f32(forms[found].tag));
    }
    fields[place_of(PLANE_SOLID, cell)] = solid;
}

fn place_forces(cell: vec3i) {
    let push = push_at(task.range, vec3f(cell) + 0.5, task.phase, task.seed);
    fields[place_of(PLANE_PUSH, cell)] = vec4f(push, fields[place_of(PLANE_PUSH, cell)].w);
}

// Within a solid it is the flow beside that, at the same height.
fn flow_at(point: vec3f) -> vec4f {
    let cell = vec3i(floor(point));
    if any(cell < vec3i(1)) || any(cell >= task.cells - 1) {
        return vec4f(0.0);
    }
    let level = normalize(cross(task.up, select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(task.up.z) > 0.7)));
    for (var n = 4; n < 4 * i32(FARTHEST_LEVEL) && fields[place_of(PLANE_STATE, cell)].y < 0.5; n++) {
        let way = select(level, cross(task.up, level), (n & 2) == 2) * f32((n >> 2u) * (2 * (n & 1) - 1));
        let near = clamp(vec3i(point + way), vec3i(1), task.cells - 2);
        if fields[place_of(PLANE_STATE, near)].z > 0.7 {
            return fields[place_of(PLANE_FLOW, near)];
        }
    }
    return fields[place_of(PLANE_FLOW, cell)];
}

// Each of a sensor's shapes counts by its volume, which `softness` holds for each sample.
fn sense(form: Form, thread: u32) {
    let point = sample_of(form, thread);
    if distance_to(form, point) < 0.0 {
        let first = task.report_start + form.tag * SENSOR_WORDS;
        let flow = flow_at(point);
        let weight = REPORT_SCALE * form.softness;
        let wet = weight * wetness(flow.w);
        atomicAdd(&report[first], i32(weight));
        atomicAdd(&report[first + 1u], i32(wet));
        atomicAdd(&report[first + 2u], i32(wet * flow.x));
        atomicAdd(&report[first + 3u], i32(wet * flow.y));
        atomicAdd(&report[first + 4u], i32(wet * flow.z));
    }
}

@compute @workgroup_size(8, 8, 4)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if task.kind == TASK_SENSORS {
        sense(forms[task.range.x + group.x], thread);
    } else if all(vec3i(id) < task.cells) && task.kind == TASK_FORCES {
        place_forces(vec3i(id));
    } else if all(vec3i(id) < task.cells) && (task.kind == TASK_SOLIDS || task.kind == TASK_TERRAIN) {
        place_solids(vec3i(id));
    }
}
