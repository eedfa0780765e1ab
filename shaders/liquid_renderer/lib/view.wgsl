// One liquid as one camera sees it. Lengths are in world units, and a depth is the distance along the camera's
// axis. `uv` runs from 0 to 1 over the picture, whatever a map's size.

// The side in pixels of the squares that are drawn or skipped whole.
const TILE: u32 = 32u;
// Threads of a workgroup that works on pixels.
const GROUP_WIDTH: u32 = 16u;
const GROUP_HEIGHT: u32 = 8u;
// A blur's samples to each side. A wider one spreads them out, so the cost does not grow as the camera comes near.
const MOST_TAPS: f32 = 20.0;

const THICKNESS_ACCUMULATED: u32 = 0u;
const THICKNESS_GEOMETRIC: u32 = 1u;
const THICKNESS_FIXED: u32 = 2u;

struct View {
    // From the particles' space to the camera's.
    to_view: mat4x4f,
    // From the camera's directions to the sky's.
    to_sky: mat4x4f,
    // The ray of a place is `ray_first + ray_across * uv.xyxy`: xy is where it starts, zw its slope.
    ray_first: vec4f,
    ray_across: vec4f,
    // The depth buffer holds (x * depth + y) / (z * depth + w).
    depth_terms: vec4f,
    // From the camera's space to the solver's grid, and back.
    to_grid: mat4x4f,
    from_grid: mat4x4f,
    // The fog's colour, and its density per unit.
    fog: vec4f,
    // Where depth fog begins and ends, its curve, and its density.
    depth_fog: vec4f,
    // The plane of height fog, scaled so that it gives the logarithm of the light that passes.
    height_fog: vec4f,
    foam_color: vec4f,
    // Tells the lit material which camera the maps are for.
    stamp: vec4f,
    // Of the solver's grid.
    cells: vec3i,
    // Per unit of thickness: how fast light turns towards `liquid_color`, which is in sRGB.
    density: f32,
    // Its opacity, roughness and glow.
    body: vec3f,
    // The column of the lit maps at which this eye starts. It is negative if there are none.
    map_start: i32,
    liquid_color: vec3f,
    refraction: f32,
    // Towards the sun.
    sun_direction: vec3f,
    specular_power: f32,
    sun_color: vec3f,
    fresnel_clamp: f32,
    sky_tint: vec3f,
    reflection: u32,
    screen: vec2u,
    depth_map: vec2u,
    thickness_map: vec2u,
    radius: f32,
    near: f32,
    // The smoothing's reach in world units, its limit in pixels, and the depths that it joins.
    smoothing_reach: f32,
    smoothing_limit: f32,
    smoothing_range: f32,
    // In pixels.
    thickness_blur: f32,
    thickness_mode: u32,
    thickness_per_particle: f32,
    minimum_thickness: f32,
    // The thickness below which the liquid fades.
    soft_thickness: f32,
    // What white is in the colour buffer.
    white: f32,
    show: u32,
    // 1 for the first liquid in the lit maps, which empties the rest of them.
    is_first: u32,
    // 1 if the scene's alpha is its coverage. In an opaque viewport Godot keeps other things there.
    has_alpha: u32,
}

@group(0) @binding(0) var<uniform> view: View;

fn centre_of(pixel: vec2i, size: vec2u) -> vec2f {
    return (vec2f(pixel) + 0.5) / vec2f(size);
}

fn pixel_at(uv: vec2f, size: vec2u) -> vec2i {
    return clamp(vec2i(uv * vec2f(size)), vec2i(0), vec2i(size) - 1);
}

fn ray_at(uv: vec2f) -> vec4f {
    return view.ray_first + view.ray_across * uv.xyxy;
}

// How a ray moves per unit of depth.
fn heading(ray: vec4f) -> vec3f {
    return vec3f(ray.zw, -1.0);
}

fn along(ray: vec4f, depth: f32) -> vec3f {
    return vec3f(ray.xy + ray.zw * depth, -depth);
}

// The signed width and height of the picture at a depth.
fn span_at(depth: f32) -> vec2f {
    return along(view.ray_across, depth).xy;
}

// How many pixels the smoothing reaches at a depth, in a picture of this size.
fn smoothing_pixels(depth: f32, size: vec2u) -> f32 {
    return min(view.smoothing_reach * f32(size.y) / abs(span_at(depth).y), view.smoothing_limit);
}

// The whole pixels from one sample of a blur to the next.
fn stride_for(pixels: f32) -> f32 {
    return max(ceil(pixels / MOST_TAPS), 1.0);
}

fn project(point: vec3f) -> vec2f {
    return (point.xy - along(view.ray_first, -point.z).xy) / span_at(-point.z);
}

// A depth as the depth buffer holds it: larger is nearer.
fn to_buffer(depth: f32) -> f32 {
    let terms = view.depth_terms;
    return (terms.x * depth + terms.y) / (terms.z * depth + terms.w);
}

fn from_buffer(value: f32) -> f32 {
    let terms = view.depth_terms;
    return (terms.y - value * terms.w) / (value * terms.z - terms.x);
}

fn tile_counts() -> vec2u {
    return (view.screen + TILE - 1u) / TILE;
}
