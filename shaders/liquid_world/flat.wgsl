// Puts the 2D obstacles and forces on a liquid's grid, and reads it for the sensors. They are described as for the ink.
//
// `now.step` is the job. For SOLIDS, `a` and `b` name the bins of the obstacles and of the resting terrain, as in
// place_solids.wgsl. For FORCES, `a` names their bins and `b` is a seed. For SENSORS, each workgroup reads one,
// from the sensor `a` on, into the report from the word `b` on.

import package::ink::lib::input::{
    FORCE_DIRECTION, FORCE_PATH, FORCE_RADIAL, FORCE_TEXTURE, FORCE_TURBULENCE, Force, forces, now, outlines, sensors,
    transformed, words,
};
import package::ink::lib::bins::bin;
import package::ink::lib::outline::covers;
import package::ink::lib::force::{CORE, FIELD_SPEED, PATH_PULL, depth_in, path_at, slope_flow, strength_at};
import package::liquid::lib::planes::{
    FARTHEST_LEVEL, PLANE_FLOW, PLANE_PUSH, PLANE_SOLID, PLANE_STATE, REPORT_SCALE, SENSOR_WORDS, wetness,
};
import package::common::numbers::{direction_of, perpendicular};
import package::common::noise::curl_noise;

const JOB_SOLIDS: u32 = 0;
const JOB_FORCES: u32 = 1;
const JOB_SENSORS: u32 = 2;
const SAME_TERRAIN: u32 = 1;
const SIDE: u32 = 16;
// Samples of a cell. No two share a row or a column, so a level edge is found to a sixteenth.
const SAMPLES: i32 = 16;

@group(1) @binding(0) var<storage, read_write> fields: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> report: array<atomic<i32>>;

fn place_of(plane: i32, cell: vec2i) -> i32 {
    return (plane * now.cells.y + cell.y) * now.cells.x + cell.x;
}

// The share of a cell that a table's obstacles cover, and one of those.
fn cover_of(table: u32, cell: vec2i) -> vec2u {
    let near = bin(table, (vec2f(cell) + 0.5) * now.cell);
    var covered = 0u;
    var found = 0u;
    for (var n = near.x; n < near.y; n++) {
        let outline = outlines[words[n]];
        if all(vec2f(cell + 1) * now.cell > outline.bounds.xy) && all(vec2f(cell) * now.cell < outline.bounds.zw) {
            for (var sample = 0; sample < SAMPLES; sample++) {
                let spot = (vec2f(vec2i(sample, sample * 7 % SAMPLES)) + 0.5) / f32(SAMPLES);
                if covers(outline, (vec2f(cell) + spot) * now.cell) {
                    covered |= 1u << u32(sample);
                    found = words[n];
                }
            }
        }
    }
    return vec2u(countOneBits(covered), found);
}

fn place_solids(cell: vec2i) {
    if now.b != SAME_TERRAIN {
        fields[place_of(PLANE_PUSH, cell)].w = f32(cover_of(now.b, cell).x) / f32(SAMPLES);
    }
    var solid = vec4f(0.0, 0.0, 0.0, fields[place_of(PLANE_PUSH, cell)].w);
    let cover = cover_of(now.a, cell);
    if cover.x > 0u && solid.w < 1.0 {
        let outline = outlines[cover.y];
        let velocity =
            outline.velocity + transformed(outline.velocity_slope, (vec2f(cell) + 0.5) * now.cell - outline.centre);
        let share = min(solid.w + f32(cover.x) / f32(SAMPLES), 1.0);
        solid = vec4f(velocity * now.per_cell, 0.0, share + 2.0 * f32(outline.body));
    }
    fields[place_of(PLANE_SOLID, cell)] = solid;
}

// In units of `now.pixels_per_unit`, which here is the acceleration at a strength of 1.
fn push_of(force: Force, point: vec2f) -> vec2f {
    let depth = depth_in(force, point);
    if depth >= 1.0 {
        return vec2f(0.0);
    }
    let outwards = direction_of(point - force.centre) * min(depth / CORE, 1.0);
    var way = vec2f(0.0);
    if force.mode == FORCE_RADIAL {
        way = outwards;
    } else if force.mode == FORCE_DIRECTION {
        way = force.direction;
    } else if force.mode == FORCE_PATH {
        let path = path_at(force, point);
        let lean = PATH_PULL * sign(force.strength) * path.xy / max(force.path_width, length(path.xy));
        way = direction_of(transformed(force.from_path, direction_of(path.zw) + lean));
    } else if force.mode == FORCE_TURBULENCE {
        way = curl_noise(point / force.direction.x, now.dt, now.b, now.cell.x / force.direction.x);
    }
    var push = (way * force.strength + perpendicular(outwards) * force.vortex) * strength_at(force, depth);
    if force.mode == FORCE_TEXTURE {
        push += slope_flow(force, point, max(2.0 * now.cell.x, 0.04 / length(force.to_table.xy))) / FIELD_SPEED;
    }
    return push;
}

fn place_forces(cell: vec2i) {
    let point = (vec2f(cell) + 0.5) * now.cell;
    let near = bin(now.a, point);
    var sum = vec2f(0.0);
    for (var n = near.x; n < near.y; n++) {
        sum += now.pixels_per_unit * push_of(forces[words[n]], point);
    }
    let place = place_of(PLANE_PUSH, cell);
    fields[place] = vec4f(sum, fields[place].zw);
}

fn sense(number: u32, spot: vec2f) {
    let sensor = sensors[now.a + number];
    let point = mix(sensor.bounds.xy, sensor.bounds.zw, spot);
    var is_within = false;
    for (var n = sensor.outlines.x; n < sensor.outlines.y; n++) {
        is_within = is_within || covers(outlines[n], point);
    }
    let cell = vec2i(floor(point * now.per_cell));
    var flow = vec4f(0.0);
    if all(cell > vec2i(0)) && all(cell < now.cells - 1) {
        flow = fields[place_of(PLANE_FLOW, cell)];
        // A sensor on an obstacle reads the liquid beside that, at its own height.
        let level = perpendicular(now.scroll_shift);
        for (var far = 1.0; far < FARTHEST_LEVEL && fields[place_of(PLANE_STATE, cell)].y < 0.5; far += 1.0) {
            let left = clamp(cell + vec2i(round(far * level)), vec2i(1), now.cells - 2);
            let right = clamp(cell - vec2i(round(far * level)), vec2i(1), now.cells - 2);
            let free = vec2f(fields[place_of(PLANE_STATE, left)].z, fields[place_of(PLANE_STATE, right)].z);
            if max(free.x, free.y) > 0.7 {
                flow = fields[place_of(PLANE_FLOW, select(left, right, free.y > free.x))];
                break;
            }
        }
    }
    if is_within {
        let first = now.b + number * SENSOR_WORDS;
        let wet = wetness(flow.w);
        atomicAdd(&report[first], i32(REPORT_SCALE));
        atomicAdd(&report[first + 1u], i32(REPORT_SCALE * wet));
        atomicAdd(&report[first + 2u], i32(REPORT_SCALE * wet * flow.x));
        atomicAdd(&report[first + 3u], i32(REPORT_SCALE * wet * flow.y));
    }
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let cell = vec2i(id.xy);
    if now.step == JOB_SENSORS {
        // Each column is shifted a little, so that a level surface crosses the samples one by one.
        sense(id.z, (vec2f(local.xy) + vec2f(0.5, (f32(local.x) + 0.5) / f32(SIDE))) / f32(SIDE));
    } else if all(cell < now.cells) && now.step == JOB_SOLIDS {
        place_solids(cell);
    } else if all(cell < now.cells) && now.step == JOB_FORCES {
        place_forces(cell);
    }
}
