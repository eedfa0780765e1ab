// How a volume is lit. Places and directions are in its grid, and colours are linear.

const MAX_LAMPS: u32 = 4;
// So many cells of the way to the sun are shaded for each sample, by the fine smoke. `light` holds the rest.
const NEAR_SHADE: f32 = 1.5;

// An omni or a spot light, which fades as Godot's do.
struct Lamp {
    position: vec3f,
    // In metres.
    range: f32,
    color: vec3f,
    decay: f32,
    // Where it points, and the cosine of its angle; -1 for an omni light.
    direction: vec3f,
    cosine: f32,
    rim: f32,
}

struct Look {
    lamps: array<Lamp, MAX_LAMPS>,
    // From the grid's directions to the world's, each of length 1.
    to_world: mat4x4f,
    albedo: vec3f,
    // The optical depth of a cell with a smoke of 1.
    extinction: f32,
    to_sun: vec3f,
    // From 0 for the same light in all directions, to almost 1 for a halo around the sun.
    anisotropy: f32,
    sun: vec3f,
    // The share of the extinction that light meets on its way in.
    shadow: f32,
    ambient: vec3f,
    lamp_count: u32,
    // Multiplies the panorama of the sky.
    sky: vec3f,
    // In metres.
    cell: f32,
    // The fire's light, as a share of the usual.
    glow: f32,
    // The step that the fields are of.
    step: u32,
}

@group(0) @binding(17) var<uniform> look: Look;

// What reaches through an optical depth. Light that is scattered many times gets further (Wrenninge and others 2013).
fn passing(depth: f32) -> f32 {
    return 0.7 * exp(-depth) + 0.3 * exp(-0.2 * depth);
}
