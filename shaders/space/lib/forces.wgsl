// How 3D forces push.

import package::common::noise::curl_noise;
import package::space::lib::forms::{Form, distance_to, forms};

// enum FieldMode
// How a 3D force pushes.
const FIELD_MODE_RADIAL: u32 = 0;
const FIELD_MODE_DIRECTION: u32 = 1;
const FIELD_MODE_VORTEX: u32 = 2;
const FIELD_MODE_TURBULENCE: u32 = 3;

// Three flat flows, each free of divergence. The arguments are those of `curl_noise`.
fn turbulence_at(p: vec3f, phase: f32, seed: u32, finest: f32) -> vec3f {
    let a = curl_noise(p.xy, phase, seed, finest);
    let b = curl_noise(p.yz, phase, seed + 3u, finest);
    let c = curl_noise(p.zx, phase, seed + 6u, finest);
    return 0.7 * vec3f(a.x + c.y, a.y + b.x, b.y + c.x);
}

fn push_of(form: Form, point: vec3f, phase: f32, seed: u32) -> vec3f {
    let offset = point - 0.5 * (form.low + form.high);
    if form.tag == FIELD_MODE_RADIAL {
        return offset / max(length(offset), 1.0);
    }
    if form.tag == FIELD_MODE_VORTEX {
        return cross(form.push.xyz, offset) / max(length(cross(form.push.xyz, offset)), 1.0);
    }
    if form.tag == FIELD_MODE_TURBULENCE {
        return turbulence_at(point / form.eddies, phase, seed, 1.0 / form.eddies);
    }
    return form.push.xyz * f32(form.tag == FIELD_MODE_DIRECTION);
}

// The acceleration by the forms in `range`. `phase` and `seed` are those of turbulence.
fn push_at(range: vec2u, point: vec3f, phase: f32, seed: u32) -> vec3f {
    var sum = vec3f(0.0);
    for (var n = range.x; n < range.y; n++) {
        if all(point > forms[n].low) && all(point < forms[n].high) {
            let share = smoothstep(0.0, forms[n].softness, -distance_to(forms[n], point));
            if share > 0.0 {
                sum += forms[n].push.w * share * push_of(forms[n], point, phase, seed);
            }
        }
    }
    return sum;
}
