// What the ink and the flow carry, on the flow grid.
//
//   fade:  fade rate, evaporation, diffusivity, weight
//   cargo: distance travelled, temperature, decay rate of the flow, content of live textures
//
// The weight follows the ink's density. The fade channels and the distance are stored
// multiplied by it, so that a bilinear read is a mean over the ink and empty cells do not count.

// The weight of density 1 and of an empty cell. Their products with traits fit a half float.
const FULL_WEIGHT: f32 = 128.0;
const EMPTY_WEIGHT: f32 = 0.02;
// Diffusivities are carried in units of this many squared area units per second.
const DIFFUSIVITY_UNIT: f32 = 1e-5;

struct Traits {
    fade: vec3f,
    cargo: vec4f,
}

fn unweighted(fade: vec4f, cargo: vec4f) -> Traits {
    let scale = 1.0 / max(fade.w, 1e-6);
    return Traits(fade.xyz * scale, vec4f(cargo.x * scale, cargo.yzw));
}

fn weight_of(density: f32) -> f32 {
    return clamp(density * FULL_WEIGHT, EMPTY_WEIGHT, FULL_WEIGHT);
}
