// Scrolls the water, and adds a frame's ripples and the wakes of the obstacles that move. The plane is at a
// height of 0.

import package::space::lib::forms::{Form, forms, surface_of};
import package::surface::lib::grid::{TILE, index_of, is_within, sheet, water_in, water_out};
import package::surface::lib::tile::{MAX_SOURCES, choose, next_chosen, reaches};

// In radii.
const RIPPLE_REACH: f32 = 3.2;
// In cells: a body's edge is this soft, so that its waves are long enough for the grid.
const SOFTNESS: f32 = 2.0;
// The share of the water that a sinking body displaces which rises around it.
const DISPLACED: f32 = 0.3;
// In metres.
const HIGHEST: f32 = 1000.0;

struct Ripple {
    centre: vec2f,
    radius: f32,
    depth: f32,
    // For a drop of rain, its place in the map of roofs. Otherwise z is 0.
    under_sky: vec3f,
}

@group(0) @binding(20) var<storage, read> ripples: array<Ripple>;
@group(0) @binding(21) var roofs: texture_2d<f32>;

// `fluid_weather.gdshaderinc` describes the map.
fn is_sheltered(place: vec3f) -> bool {
    let texel = textureLoad(roofs, vec2u(saturate(place.xy) * vec2f(textureDimensions(roofs) - 1u)), 0).rgb;
    return place.z > 0.0 && dot(round((255.0 * texel - 128.0) / 4.0), vec3f(1024.0, 32.0, 1.0)) / 32767.0 < place.z;
}

fn cover_of(form: Form, point: vec3f) -> f32 {
    return smoothstep(-SOFTNESS, SOFTNESS, -surface_of(form, (form.to_own * vec4f(point, 1.0)).xyz).w);
}

// It raises the water that it comes to, and leaves a hollow behind.
fn wake_of(form: Form, point: vec3f) -> f32 {
    let way = (form.motion * vec4f(point, 1.0)).xyz * sheet.delta;
    let cover = cover_of(form, point);
    let sunk = clamp(-way.y * sheet.cell * DISPLACED, -0.25 * sheet.wake, 0.25 * sheet.wake);
    return sheet.wake * (cover - cover_of(form, point + way * vec3f(1.0, 0.0, 1.0))) + cover * sunk;
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) thread: u32) {
    var wanted = vec2(thread < sheet.ripple_count, sheet.forms.x + thread < sheet.forms.y);
    if wanted.x {
        let ripple = ripples[thread];
        let reach = RIPPLE_REACH * ripple.radius;
        wanted.x = reaches(tile.xy, ripple.centre - reach, ripple.centre + reach) && !is_sheltered(ripple.under_sky);
    }
    if wanted.y {
        wanted.y = reaches(tile.xy, forms[sheet.forms.x + thread].low.xz, forms[sheet.forms.x + thread].high.xz);
    }
    choose(thread, wanted);

    let cell = vec2i(id.xy);
    let point = vec2f(id.xy) + 0.5;
    var rise = 0.0;
    for (var n = next_chosen(0u, 0u); n < MAX_SOURCES; n = next_chosen(0u, n + 1u)) {
        // A hollow within a rim that holds its water.
        let offset = (point - ripples[n].centre) / ripples[n].radius;
        rise += ripples[n].depth * (dot(offset, offset) - 1.0) * exp(-dot(offset, offset));
    }
    for (var n = next_chosen(1u, 0u); n < MAX_SOURCES; n = next_chosen(1u, n + 1u)) {
        rise += wake_of(forms[sheet.forms.x + n], vec3f(point.x, 0.0, point.y));
    }
    let scrolled = water_in(cell + sheet.shift) * f32(is_within(cell + sheet.shift));
    water_out[index_of(cell)] =
        clamp(scrolled + vec4f(0.5 * rise, 0.5 * rise, 0.0, 0.0), vec4f(-HIGHEST), vec4f(HIGHEST));
}
