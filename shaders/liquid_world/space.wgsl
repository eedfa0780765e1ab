// Puts the 3D obstacles and forces on a liquid's grid, and reads it for the sensors. Lengths are in cells.

import package::liquid::lib::planes::{
    FARTHEST_LEVEL, PLANE_FLOW, PLANE_PUSH, PLANE_SOLID, PLANE_STATE, REPORT_SCALE, SENSOR_WORDS, wetness,
};
import package::common::noise::curl_noise;

// With a thread for each cell; for SENSORS a workgroup for each sensor; for TRIANGLES one for each of many triangles.
const TASK_SOLIDS: u32 = 0;
const TASK_FORCES: u32 = 1;
const TASK_SENSORS: u32 = 2;
const TASK_TRIANGLES: u32 = 3;
// As SOLIDS, for the meshes and height maps that rest. It is kept for the later ones.
const TASK_TERRAIN: u32 = 4;
const TRIANGLE_GROUPS: u32 = 4096;

// enum VolumeKind
// The form of a shape.
const VOLUME_KIND_BOX: u32 = 0;
const VOLUME_KIND_CAPSULE: u32 = 1;
const VOLUME_KIND_CYLINDER: u32 = 2;
const VOLUME_KIND_PLANES: u32 = 3;
const VOLUME_KIND_HEIGHTS: u32 = 4;
const VOLUME_KIND_TRIANGLES: u32 = 5;

// enum FieldMode
// How a 3D force pushes.
const FIELD_MODE_RADIAL: u32 = 0;
const FIELD_MODE_DIRECTION: u32 = 1;
const FIELD_MODE_VORTEX: u32 = 2;
const FIELD_MODE_TURBULENCE: u32 = 3;

// A triangle is a slab two cells thick, and this much of it lies behind its face.
const BEHIND_FACE: f32 = 0.5;

// One shape of an obstacle, a force or a sensor.
struct Volume {
    // From the grid to its own space, which is turned but not scaled.
    to_own: mat4x4f,
    // For an obstacle, from the grid to its velocity there. For triangles, `to_own` leads the other way.
    motion: mat4x4f,
    // The box around it.
    low: vec3f,
    kind: u32,
    high: vec3f,
    // An obstacle's rigid body from 1, a force's mode, or a sensor's number.
    tag: u32,
    // Half of its size. For planes and heights, the scale of their data.
    size: vec3f,
    // Where its planes, heights or corners start in `data`.
    first: u32,
    // A force's direction or axis, and its acceleration.
    push: vec4f,
    // How many there are; for heights, along x and z.
    counts: vec2u,
    // The depth over which a force sets in, and the size of its eddies.
    softness: f32,
    eddies: f32,
    // The height of a round end of a capsule.
    cap: f32,
}

struct Task {
    cells: vec3i,
    kind: u32,
    up: vec3f,
    // Of the turbulence.
    phase: f32,
    // The volumes that it takes.
    range: vec2u,
    // Where the sensors start in the report, and a seed.
    report_start: u32,
    seed: u32,
}

var<immediate> task: Task;
@group(0) @binding(0) var<storage> volumes: array<Volume>;
@group(0) @binding(1) var<storage> data: array<f32>;
@group(0) @binding(2) var<storage, read_write> fields: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> report: array<atomic<i32>>;
// For each cell, the most that a triangle covers of it in the high half, and that triangle's volume in the low one.
@group(0) @binding(4) var<storage, read_write> marks: array<atomic<u32>>;

fn place_of(plane: i32, cell: vec3i) -> i32 {
    return ((plane * task.cells.z + cell.z) * task.cells.y + cell.y) * task.cells.x + cell.x;
}

fn point_at(index: u32) -> vec3f {
    return vec3f(data[index], data[index + 1u], data[index + 2u]);
}

fn above_heights(volume: Volume, p: vec3f) -> f32 {
    let last = vec2f(volume.counts - 1u);
    let place = p.xz / volume.size.xz + 0.5 * last;
    let corner = clamp(floor(place), vec2f(0.0), last - 1.0);
    let t = saturate(place - corner);
    let index = volume.first + u32(corner.y) * volume.counts.x + u32(corner.x);
    let near = vec2f(data[index], data[index + 1u]) * volume.size.y;
    let far = vec2f(data[index + volume.counts.x], data[index + volume.counts.x + 1u]) * volume.size.y;
    let sides = mix(near, far, t.y);
    let slope = vec2f(sides.y - sides.x, mix(far.x - near.x, far.y - near.y, t.x)) / volume.size.xz;
    let beyond = (abs(place - 0.5 * last) - 0.5 * last) * volume.size.xz;
    return max((p.y - mix(sides.x, sides.y, t.x)) * inverseSqrt(1.0 + dot(slope, slope)), max(beyond.x, beyond.y));
}

// Negative within it. Far from it, it is only known to be large.
fn distance_to(volume: Volume, point: vec3f) -> f32 {
    if any(point < volume.low) || any(point > volume.high) || volume.kind == VOLUME_KIND_TRIANGLES {
        return 1e9;
    }
    let p = (volume.to_own * vec4f(point, 1.0)).xyz;
    let size = volume.size;
    if volume.kind == VOLUME_KIND_BOX {
        let beyond = abs(p) - size;
        return max(beyond.x, max(beyond.y, beyond.z));
    }
    if volume.kind == VOLUME_KIND_CYLINDER {
        return max((length(p.xz / size.xz) - 1.0) * min(size.x, size.z), abs(p.y) - size.y);
    }
    if volume.kind == VOLUME_KIND_CAPSULE {
        let cap = vec3f(size.x, volume.cap, size.z);
        let spot = vec3f(p.x, max(abs(p.y) - size.y + cap.y, 0.0), p.z) / cap;
        return (length(spot) - 1.0) * min(cap.x, min(cap.y, cap.z));
    }
    if volume.kind == VOLUME_KIND_HEIGHTS {
        return above_heights(volume, p);
    }
    var farthest = -1e9;
    for (var index = volume.first; index < volume.first + 4u * volume.counts.x
        && volume.kind == VOLUME_KIND_PLANES; index += 4u) {
        let normal = point_at(index) / size;
        farthest = max(farthest, (dot(normal, p) - data[index + 3u]) / length(normal));
    }
    return farthest;
}

fn distance_to_edge(p: vec3f, a: vec3f, b: vec3f) -> f32 {
    return distance(p, mix(a, b, saturate(dot(p - a, b - a) / max(dot(b - a, b - a), 1e-12))));
}

fn mark_triangle(number: u32, index: u32, thread: u32) {
    let to_grid = volumes[number].to_own;
    var a = (to_grid * vec4f(point_at(index), 1.0)).xyz;
    var b = (to_grid * vec4f(point_at(index + 3u), 1.0)).xyz;
    var c = (to_grid * vec4f(point_at(index + 6u), 1.0)).xyz;
    let normal = cross(b - a, c - a) * inverseSqrt(max(dot(cross(b - a, c - a), cross(b - a, c - a)), 1e-20));
    // Godot's faces are clockwise, so this normal points behind them.
    let shift = BEHIND_FACE * normal * volumes[number].size.x;
    a += shift;
    b += shift;
    c += shift;
    let low = vec3i(clamp(min(a, min(b, c)) - 1.0, vec3f(0.0), vec3f(task.cells)));
    let size = vec3i(clamp(max(a, max(b, c)) + 2.0, vec3f(0.0), vec3f(task.cells))) - low;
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
            atomicMax(&marks[place_of(0, cell)], (u32(255.0 * saturate(1.5 - far)) << 16u) | number);
        }
    }
}

fn place_solids(cell: vec3i) {
    let point = vec3f(cell) + 0.5;
    let mark = atomicExchange(&marks[place_of(0, cell)], 0u);
    var most = f32(mark >> 16u) / 255.0;
    var cover = most;
    var found = mark & 0xffffu;
    for (var n = task.range.x; n < task.range.y; n++) {
        if all(point > volumes[n].low) && all(point < volumes[n].high) {
            // Shares add up, so that two boxes that touch leave no seam.
            let share = saturate(0.5 - distance_to(volumes[n], point));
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
        solid = vec4f((volumes[found].motion * vec4f(point, 1.0)).xyz, min(cover, 1.0) + 2.0 * f32(volumes[found].tag));
    }
    fields[place_of(PLANE_SOLID, cell)] = solid;
}

fn push_of(volume: Volume, point: vec3f) -> vec3f {
    let offset = point - 0.5 * (volume.low + volume.high);
    if volume.tag == FIELD_MODE_RADIAL {
        return offset / max(length(offset), 1.0);
    }
    if volume.tag == FIELD_MODE_VORTEX {
        return cross(volume.push.xyz, offset) / max(length(cross(volume.push.xyz, offset)), 1.0);
    }
    if volume.tag == FIELD_MODE_TURBULENCE {
        // Three flat flows, each free of divergence.
        let p = point / volume.eddies;
        let finest = 1.0 / volume.eddies;
        let a = curl_noise(p.xy, task.phase, task.seed, finest);
        let b = curl_noise(p.yz, task.phase, task.seed + 3u, finest);
        let c = curl_noise(p.zx, task.phase, task.seed + 6u, finest);
        return 0.7 * vec3f(a.x + c.y, a.y + b.x, b.y + c.x);
    }
    return volume.push.xyz * f32(volume.tag == FIELD_MODE_DIRECTION);
}

fn place_forces(cell: vec3i) {
    var sum = vec3f(0.0);
    for (var n = task.range.x; n < task.range.y; n++) {
        let depth = -distance_to(volumes[n], vec3f(cell) + 0.5);
        if depth > 0.0 {
            sum += volumes[n].push.w * smoothstep(0.0, volumes[n].softness, depth)
                * push_of(volumes[n], vec3f(cell) + 0.5);
        }
    }
    fields[place_of(PLANE_PUSH, cell)] = vec4f(sum, fields[place_of(PLANE_PUSH, cell)].w);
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
fn sense(volume: Volume, thread: u32) {
    let spot = fract(vec3f(0.7548777, 1.0 / 256.0, 0.5698403) * (f32(thread) + 0.5));
    let point = mix(volume.low, volume.high, spot);
    if distance_to(volume, point) < 0.0 {
        let first = task.report_start + volume.tag * SENSOR_WORDS;
        let flow = flow_at(point);
        let weight = REPORT_SCALE * volume.softness;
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
        sense(volumes[task.range.x + group.x], thread);
    } else if task.kind == TASK_TRIANGLES {
        for (var n = task.range.x; n < task.range.y; n++) {
            let count = select(0u, volumes[n].counts.x, volumes[n].kind == VOLUME_KIND_TRIANGLES);
            for (var triangle = group.x; triangle < count; triangle += TRIANGLE_GROUPS) {
                mark_triangle(n, volumes[n].first + 9u * triangle, thread);
            }
        }
    } else if all(vec3i(id) < task.cells) && task.kind == TASK_FORCES {
        place_forces(vec3i(id));
    } else if all(vec3i(id) < task.cells) && (task.kind == TASK_SOLIDS || task.kind == TASK_TERRAIN) {
        place_solids(vec3i(id));
    }
}
