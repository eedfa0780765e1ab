// Writes what Godot draws: a MultiMesh's instances, and how many of them there are.

import package::particles::lib::input::{
    HAS_COLOR_RAMP, Life, Particle, age_of, commands, curves_at, has_extras, instances, now, rotate, share_of, size_of,
};

// A billboard is a 2D instance, whose two rows are (x, z, across.y, 0) and (y, across.x, age, 0), with the age as
// a share of the life. A 3D one adds the row of its stretch. The billboard shader unpacks them. A mesh is three rows
// of a transform and a colour, and for a user's shader its velocity and its age.
const BILLBOARD_ROWS: u32 = 2;
const MESH_ROWS: u32 = 4;
const COMMAND_WORDS: u32 = 5;
// The third number of a billboard's second row, or of a mesh's colour, if it shows nothing.
const VACANT: f32 = -1.0;

fn linear_of(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb < vec3f(0.04045));
}

fn color_at(share: f32) -> vec4f {
    var color = mix(now.start_color, now.end_color, share);
    if has_extras() && (now.has_curves & HAS_COLOR_RAMP) != 0u {
        let span = curves_at(share);
        let before = vec4f(unpack2x16float(span.before.x), unpack2x16float(span.before.y));
        color *= mix(before, vec4f(unpack2x16float(span.after.x), unpack2x16float(span.after.y)), span.along);
    }
    return vec4f(linear_of(color.rgb), color.a * select(1.0, share / now.fade_in, share < now.fade_in));
}

// The shortest turn from one direction to another, or else half a turn about `axis`.
fn arc(start: vec3f, end: vec3f, axis: vec3f) -> vec4f {
    let turn = vec4f(cross(start, end), 1.0 + dot(start, end));
    return normalize(select(turn, vec4f(axis, 0.0), turn.w < 1e-5));
}

// As it was `ago` seconds before the end of the step.
fn write_rows(at: u32, life: Life, particle: Particle, place: mat4x4f, ago: f32) {
    let vacant = life.span == 0u;
    let share = select(share_of(life), 0.0, vacant);
    let size = select(size_of(particle, share), 0.0, vacant);
    let turning = unpack2x16float(particle.turning);
    let angle = turning.x + turning.y * (age_of(life) - ago);
    let across = vec2f(cos(angle), sin(angle)) * size;
    let position = (place * vec4f(particle.position - ago * particle.velocity, 1.0)).xyz;
    let velocity = select((place * vec4f(particle.velocity, 0.0)).xyz, vec3f(0.0), vacant);
    if now.mesh_scale == 0.0 {
        instances[at] = vec4f(position.xz, across.y, 0.0);
        instances[at + 1u] = vec4f(position.y, across.x, select(share, VACANT, vacant), 0.0);
        if has_extras() && now.rows > BILLBOARD_ROWS {
            // Its tail reaches no further back than it has flown.
            instances[at + 2u] = vec4f(velocity * min(now.stretch, age_of(life)), 0.0);
        }
        return;
    }
    var x = rotate(now.orientation, vec3f(across.x * now.handedness, 0.0, -across.y)) * now.mesh_scale;
    var y = rotate(now.orientation, vec3f(0.0, size, 0.0)) * now.mesh_scale;
    var z = rotate(now.orientation, vec3f(across.y * now.handedness, 0.0, across.x)) * now.mesh_scale;
    if has_extras() && now.stretch * size > 0.0 && dot(velocity, velocity) > 1e-12 {
        let turn = arc(normalize(y), normalize(velocity), rotate(now.orientation, vec3f(1.0, 0.0, 0.0)));
        x = rotate(turn, x);
        y = rotate(turn, y) + velocity * now.stretch;
        z = rotate(turn, z);
    }
    // Godot only swaps front and back faces by the MultiMesh's own transform. So that is mirrored too, and this
    // undoes it.
    instances[at] = vec4f(x.x, y.x, z.x, position.x) * now.handedness;
    instances[at + 1u] = vec4f(x.y, y.y, z.y, position.y);
    instances[at + 2u] = vec4f(x.z, y.z, z.z, position.z);
    instances[at + 3u] = select(color_at(share), vec4f(VACANT), vacant);
    if has_extras() && now.rows > MESH_ROWS {
        instances[at + 4u] = vec4f(velocity, share);
    }
}

// A life without a span gives an instance of no size.
fn write_instance(index: u32, life: Life, particle: Particle) {
    write_rows((now.first_instance + index) * now.rows, life, particle, now.place, 0.0);
    if has_extras() && now.last_instance != now.first_instance {
        write_rows((now.last_instance + index) * now.rows, life, particle, now.last_place, now.delta);
    }
}

// One thread calls it.
fn draw_instances(count: u32) {
    for (var surface = 0u; surface < now.surfaces; surface++) {
        commands[surface * COMMAND_WORDS + 1u] = count;
    }
}
