// What the fluid does by itself: it is stirred by turbulence, and its fuel burns. It runs before advect_flow.wgsl,
// and only in a simulation that has either.
//
// Reads the velocity texture, the ink, the traits and the fuel. Adds to the state, and writes the three planes of
// the step's mixture.

import package::ink::lib::jobs::{begin, end_of, flow_texel, is_spare, tile_number};
import package::ink::lib::input::{FORCE_TURBULENCE, bilinear, forces, now, rules, words};
import package::ink::lib::fields::{
    GROUP_SIDE, PLANE_BURNT, PLANE_NEXT_FUEL, PLANE_NEXT_HEAT, PLANE_STATE, at, cargo, face_velocity, grid, ink, report,
    set_face_velocity,
};
import package::ink::lib::bins::bin;
import package::ink::lib::combustion::{LEAN_FUEL, burn};
import package::ink::lib::edges::{hold, ink_uv};
import package::ink::lib::force::{FIELD_SPEED, depth_in, strength_at};
import package::common::noise::curl_noise;
import package::ink::lib::solids::hold_solid;
import package::ink::lib::tiles::flow_mark;

// The density, and the temperature, from which turbulence acts in full. Clear, cold fluid is left at rest.
const STIRRED_DENSITY: f32 = 0.1;
const STIRRED_HEAT: f32 = 0.2;
// Per second: a Turbulence force's acceleration over its speed, and how fast its noise's phase grows.
const FORCE_RESPONSE: f32 = 4.0;
const FORCE_PACE: f32 = 0.2;

fn eddies(point: vec2f, size: f32, phase: f32) -> vec2f {
    return curl_noise((rules().origin + point) / size, phase, rules().seed, 1.5 * now.cell.x / size);
}

fn acceleration(cell: vec2i, point: vec2f) -> vec2f {
    var sum = vec2f(0.0);
    if rules().turbulence > 0.0 {
        let density = textureSampleLevel(ink, bilinear, ink_uv(point / now.texel), 0.0).a;
        let share = saturate(density / STIRRED_DENSITY + abs(textureLoad(cargo, flow_texel(cell), 0).y) / STIRRED_HEAT);
        if share > 0.0 {
            sum = share * rules().turbulence * eddies(point, rules().turbulence_size, rules().turbulence_phase);
        }
    }
    let near = bin(rules().force_bins, point);
    for (var n = near.x; n < near.y; n++) {
        let force = forces[words[n]];
        if force.mode == FORCE_TURBULENCE && depth_in(force, point) < 1.0 {
            let speed = FIELD_SPEED * force.strength * strength_at(force, depth_in(force, point));
            sum += FORCE_RESPONSE * speed * eddies(point, force.direction.x, fract(FORCE_PACE * rules().time));
        }
    }
    return sum;
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = begin(group, vec2u(GROUP_SIDE));
    let cell = first + vec2i(local.xy);
    if is_spare(first) || any(cell >= end_of(now.cells)) {
        return;
    }
    let point = (vec2f(cell) + 0.5) * now.cell;
    let push = acceleration(cell, point) * now.dt;
    if rules().burns != 0u {
        let mixture = burn(cell, point);
        grid[at(PLANE_NEXT_FUEL, cell)] = mixture.fuel;
        grid[at(PLANE_NEXT_HEAT, cell)] = mixture.temperature;
        grid[at(PLANE_BURNT, cell)] = mixture.burnt;
        if rules().visible_above >= 0.0 && mixture.fuel > LEAN_FUEL {
            report[rules().report_start] = rules().report_serial;
        }
        if tile_number() != 0u && mixture.fuel > 0.0 {
            grid[flow_mark(tile_number() - 1u)] = 1.0;
        }
    }
    if any(push != vec2f(0.0)) {
        set_face_velocity(PLANE_STATE, cell, hold(cell, hold_solid(cell, face_velocity(PLANE_STATE, cell) + push)));
    }
}
