// The smoothed surface at any place of the screen. Its pictures may be coarser than the screen.

import package::liquid_renderer::lib::view::{THICKNESS_FIXED, view, along, heading, pixel_at, ray_at, smoothing_pixels, stride_for};

// A step in depth of more particle radii than this, between neighbouring pixels, is an outline and no slope.
const OUTLINE_RADII: f32 = 3.0;

@group(0) @binding(2) var depths: texture_2d<f32>;
@group(0) @binding(3) var thicknesses: texture_2d<f32>;

// The four pixels around a place, and their bilinear weights.
struct Corners {
    values: vec4f,
    weights: vec4f,
}

fn corners(picture: texture_2d<f32>, uv: vec2f) -> Corners {
    let size = textureDimensions(picture);
    if all(size == view.screen) {
        return Corners(vec4f(textureLoad(picture, pixel_at(uv, size), 0).x), vec4f(0.25));
    }
    let place = clamp(uv * vec2f(size) - 0.5, vec2f(0.0), vec2f(size) - 1.0);
    let low = vec2u(place);
    let high = min(low + 1u, size - 1u);
    let share = place - vec2f(low);
    return Corners(
        vec4f(
            textureLoad(picture, low, 0).x,
            textureLoad(picture, vec2u(high.x, low.y), 0).x,
            textureLoad(picture, vec2u(low.x, high.y), 0).x,
            textureLoad(picture, high, 0).x,
        ),
        vec4f(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4f(vec2f(1.0 - share.y), vec2f(share.y)),
    );
}

// 0 where there is no liquid. Across an outline it is one side's depth, and no blend of both.
fn depth_at(uv: vec2f) -> f32 {
    let around = corners(depths, uv);
    let wet = select(vec4f(0.0), around.weights, around.values > vec4f(0.0));
    if dot(wet, vec4f(1.0)) < 0.5 {
        return 0.0;
    }
    let most = max(max(wet.x, wet.y), max(wet.z, wet.w));
    let chosen = select(vec4f(0.0), around.values, wet == vec4f(most));
    let nearby = max(max(chosen.x, chosen.y), max(chosen.z, chosen.w));
    let offsets = around.values - nearby;
    let weights = select(vec4f(0.0), wet, abs(offsets) < vec4f(OUTLINE_RADII * view.radius));
    return nearby + dot(weights, offsets) / dot(weights, vec4f(1.0));
}

fn thickness_at(uv: vec2f) -> f32 {
    if view.thickness_mode == THICKNESS_FIXED {
        return view.minimum_thickness;
    }
    let around = corners(thicknesses, uv);
    let weights = select(vec4f(0.0), around.weights, around.values >= vec4f(0.0));
    return dot(weights, around.values) / max(dot(weights, vec4f(1.0)), 1e-6);
}

// How the surface moves over one `step`. Beside an outline it is measured on the side that goes on.
fn tangent(uv: vec2f, depth: f32, step: vec2f) -> vec3f {
    let sides = vec2f(depth_at(uv - step), depth_at(uv + step));
    let inside = vec2<bool>(all(uv - step > vec2f(0.0)), all(uv + step < vec2f(1.0)));
    let rises = select(vec2f(1e30), select(vec2f(1e30), (sides - depth) * vec2f(-1.0, 1.0), inside), sides > vec2f(0.0));
    var rise = select(rises.y, rises.x, abs(rises.x) < abs(rises.y));
    if abs(rise) > 1e29 {
        rise = 0.0;
    } else if abs(rises.x - rises.y) < 0.25 * view.radius {
        rise = 0.5 * (rises.x + rises.y);
    }
    return vec3f(along(view.ray_across, depth).xy * step, 0.0) + heading(ray_at(uv)) * rise;
}

// In the camera's space, facing it.
fn normal_at(uv: vec2f, depth: f32) -> vec3f {
    let size = textureDimensions(depths);
    // A blur leaves ripples as long as its stride, which a slope that is measured over that length does not see.
    let step = stride_for(smoothing_pixels(depth, size)) / vec2f(size);
    let across = normalize(tangent(uv, depth, vec2f(step.x, 0.0)));
    let down = normalize(tangent(uv, depth, vec2f(0.0, step.y)));
    let normal = normalize(cross(across, down));
    return select(normal, -normal, dot(normal, heading(ray_at(uv))) > 0.0);
}
