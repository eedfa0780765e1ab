// Draws the solver's foam, spray and bubbles into `froth`: for each pixel their cover, and the nearest one's depth.

import package::liquid_renderer::lib::call::{GROUP_SIZE, call, particles, thread_index};
import package::liquid_renderer::lib::scene::scene_buffer_at;
import package::liquid_renderer::lib::surface::depth_at;
import package::liquid_renderer::lib::view::{centre_of, project, span_at, to_buffer, view};

import package::liquid::lib::particles::Foam;
import package::liquid_renderer::lib::maps::FROTH_SCALE;

// The largest radius, in pixels.
const LARGEST: f32 = 12.0;
// Bubbles fade over so many particle radii under the surface.
const SINKING: f32 = 8.0;

@group(0) @binding(4) var<storage> foams: array<Foam>;
@group(0) @binding(15) var<storage, read_write> froth: array<atomic<u32>>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = thread_index(id);
    if index >= call.count || foams[index].life <= 0.0 {
        return;
    }
    let foam = foams[index];
    let point = (view.from_grid * vec4f(foam.position, 1.0)).xyz;
    let uv = project(point);
    if -point.z <= view.near || any(abs(uv - 0.5) > vec2f(0.5)) {
        return;
    }
    let surface = depth_at(uv);
    let under = select(-1e9, (-point.z - surface) / view.radius, surface > 0.0);
    // Foam that lies on the surface spreads out.
    let spread = 1.0 - smoothstep(2.0, 4.0, abs(under));
    let size = view.radius * (0.1 + (0.2 + 0.5 * spread) * foam.size * foam.size * foam.size) * f32(view.screen.y)
        / abs(span_at(-point.z).y);
    let radius = clamp(size, 0.7, LARGEST);
    let weight = saturate(2.0 * foam.life) * saturate(1.0 - under / SINKING) * mix(1.0, 0.7, foam.size)
        * min(size / 0.7, 1.0);
    let centre = uv * vec2f(view.screen);
    let first = max(vec2i(centre - radius), vec2i(0));
    let last = min(vec2i(centre + radius), vec2i(view.screen) - 1);
    for (var y = first.y; y <= last.y && weight > 0.0; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let far = distance(vec2f(vec2i(x, y)) + 0.5, centre) / (radius + 0.5);
            if far < 1.0 && to_buffer(-point.z) > scene_buffer_at(centre_of(vec2i(x, y), view.screen)) {
                let pixel = 2 * (y * i32(view.screen.x) + x);
                atomicAdd(&froth[pixel], u32(FROTH_SCALE * weight * (1.0 - far * far)));
                atomicMax(&froth[pixel + 1], ~bitcast<u32>(-point.z));
            }
        }
    }
}
