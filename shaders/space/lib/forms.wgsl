// The shapes of 3D obstacles, forces and sensors, for every system. Lengths are in the cells of its grid.

// enum FormKind
// The form of a shape.
const FORM_KIND_BOX: u32 = 0;
const FORM_KIND_CAPSULE: u32 = 1;
const FORM_KIND_CYLINDER: u32 = 2;
const FORM_KIND_PLANES: u32 = 3;
const FORM_KIND_HEIGHTS: u32 = 4;
const FORM_KIND_TRIANGLES: u32 = 5;
// Only the box around so many of the forms that follow.
const FORM_KIND_GROUP: u32 = 6;

// One shape of an obstacle, a force or a sensor.
struct Form {
    // From the grid to its own space, which is turned but not scaled.
    to_own: mat4x4f,
    // For an obstacle, from the grid to its velocity there. For triangles, `to_own` leads the other way.
    motion: mat4x4f,
    // The box around it.
    low: vec3f,
    kind: u32,
    high: vec3f,
    // An obstacle's rigid body from 1, a force's mode, or a sensor's number.
    tag: u32,
    // Half of its size. For planes and heights, the scale of their data.
    size: vec3f,
    // Where its planes, heights or corners start in `form_data`.
    first: u32,
    // A force's direction or axis, and its acceleration.
    push: vec4f,
    // How many there are. For heights it is along x and z, and triangles may be followed by so many boxes of a tree.
    counts: vec2u,
    // The depth over which a force sets in, and the size of its eddies.
    softness: f32,
    eddies: f32,
    // The height of a round end of a capsule.
    cap: f32,
}

@group(0) @binding(40) var<storage> forms: array<Form>;
@group(0) @binding(41) var<storage> form_data: array<f32>;

fn point_at(index: u32) -> vec3f {
    return vec3f(form_data[index], form_data[index + 1u], form_data[index + 2u]);
}

fn farther(one: vec4f, other: vec4f) -> vec4f {
    return select(one, other, other.w > one.w);
}

// For an ellipsoid of `radii`, or a cylinder if `p.y` is 0.
fn beyond_round(p: vec3f, radii: vec3f, least: f32) -> vec4f {
    let reach = length(p / radii);
    return least * vec4f(p / (radii * radii * max(reach, 1e-6)), reach - 1.0);
}

fn above_heights(form: Form, p: vec3f) -> vec4f {
    let last = vec2f(form.counts - 1u);
    let place = p.xz / form.size.xz + 0.5 * last;
    let corner = clamp(floor(place), vec2f(0.0), last - 1.0);
    let t = saturate(place - corner);
    let index = form.first + u32(corner.y) * form.counts.x + u32(corner.x);
    let near = vec2f(form_data[index], form_data[index + 1u]) * form.size.y;
    let far = vec2f(form_data[index + form.counts.x], form_data[index + form.counts.x + 1u]) * form.size.y;
    let sides = mix(near, far, t.y);
    let slope = vec2f(sides.y - sides.x, mix(far.x - near.x, far.y - near.y, t.x)) / form.size.xz;
    let beyond = (abs(place - 0.5 * last) - 0.5 * last) * form.size.xz;
    let top = vec4f(-slope.x, 1.0, -slope.y, p.y - mix(sides.x, sides.y, t.x)) * inverseSqrt(1.0 + dot(slope, slope));
    return farther(top, farther(vec4f(sign(p.x), 0.0, 0.0, beyond.x), vec4f(0.0, 0.0, sign(p.z), beyond.y)));
}

// The slope of the distance to a form that is no triangles, and that distance, at a point of its own space.
fn surface_of(form: Form, p: vec3f) -> vec4f {
    let size = form.size;
    let beyond = abs(p) - size;
    let lid = vec4f(0.0, sign(p.y), 0.0, beyond.y);
    if form.kind == FORM_KIND_BOX {
        return farther(lid, farther(vec4f(sign(p.x), 0.0, 0.0, beyond.x), vec4f(0.0, 0.0, sign(p.z), beyond.z)));
    }
    if form.kind == FORM_KIND_CYLINDER {
        return farther(lid, beyond_round(vec3f(p.x, 0.0, p.z), size, min(size.x, size.z)));
    }
    if form.kind == FORM_KIND_CAPSULE {
        let cap = vec3f(size.x, form.cap, size.z);
        return beyond_round(vec3f(p.x, lid.y * max(beyond.y + cap.y, 0.0), p.z), cap, min(cap.x, min(cap.y, cap.z)));
    }
    if form.kind == FORM_KIND_HEIGHTS {
        return above_heights(form, p);
    }
    var farthest = vec4f(-1e9);
    for (var index = form.first; index < form.first + 4u * form.counts.x; index += 4u) {
        let normal = point_at(index) / size;
        farthest = farther(farthest, vec4f(normal, dot(normal, p) - form_data[index + 3u]) / length(normal));
    }
    return farthest;
}

// Negative within it. Far from it, it is only known to be large.
fn distance_to(form: Form, point: vec3f) -> f32 {
    if any(point < form.low) || any(point > form.high) || form.kind == FORM_KIND_TRIANGLES {
        return 1e9;
    }
    return surface_of(form, (form.to_own * vec4f(point, 1.0)).xyz).w;
}

// One of 256 points that fill the box around it evenly.
fn sample_of(form: Form, number: u32) -> vec3f {
    return mix(form.low, form.high, fract(vec3f(0.7548777, 1.0 / 256.0, 0.5698403) * (f32(number) + 0.5)));
}
