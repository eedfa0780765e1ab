// Hashing, noise and rounding.

// The largest magnitude that is stored in a half float, a little under its limit.
const HALF_MAX: f32 = 60000.0;
// The 13 bits of a float's mantissa that a half float lacks.
const DROPPED_BITS: u32 = 0x1fff;

fn hash(cell: vec2i, seed: u32) -> u32 {
    var bits = (u32(cell.x) * 0x9e3779b1u) ^ (u32(cell.y) * 0x85ebca77u) ^ (seed * 0xc2b2ae3du);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return bits ^ (bits >> 16u);
}

// Smooth noise from -1 to 1, with features one unit across.
fn noise(point: vec2f) -> f32 {
    let corner = vec2i(floor(point));
    let t = smoothstep(vec2f(0.0), vec2f(1.0), fract(point));
    let bits = vec4u(
        hash(corner, 0u), hash(corner + vec2i(1, 0), 0u), hash(corner + vec2i(0, 1), 0u), hash(corner + 1, 0u),
    );
    let values = vec4f(bits >> vec4u(8u)) / f32(1 << 23) - 1.0;
    let rows = mix(values.xz, values.yw, t.x);
    return mix(rows.x, rows.y, t.y);
}

// Rounds to half-float precision, up with a chance of the dropped fraction. Unbiased, so a fade far
// smaller than one rounding step keeps its rate. Drivers differ in how they round a store.
fn round_randomly(value: vec4f, random: u32) -> vec4f {
    let bits = bitcast<vec4u>(clamp(value, vec4f(-HALF_MAX), vec4f(HALF_MAX)));
    return bitcast<vec4f>((bits + (random & DROPPED_BITS)) & vec4u(~DROPPED_BITS));
}

fn round_nearest(value: vec4f) -> vec4f {
    return round_randomly(value, DROPPED_BITS / 2u);
}

// Right, left, down and up, for sides 0 to 3.
fn compass(side: i32) -> vec2f {
    return select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), side > 1) * select(1.0, -1.0, (side & 1) == 1);
}

fn perpendicular(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

// The unit vector, or zero for zero.
fn direction_of(v: vec2f) -> vec2f {
    return v * inverseSqrt(max(dot(v, v), 1e-20));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}
