// Writes what Godot draws: a MultiMesh's instances, and how many of them there are.

import package::particles::lib::input::{Life, Particle, age_of, commands, instances, now, rotate};

// A billboard is a 2D instance, whose two rows are (x, z, across.y, 0) and (y, across.x, age, 0), with the age as
// a share of the life. The billboard shader unpacks them. A mesh is three rows of a transform, and a colour.
const BILLBOARD_ROWS: u32 = 2;
const MESH_ROWS: u32 = 4;
const COMMAND_WORDS: u32 = 5;
// The third number of the last row of an instance that shows nothing.
const VACANT: f32 = -1.0;

fn linear_of(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb < vec3f(0.04045));
}

// A life without a span gives an instance of no size.
fn write_instance(index: u32, life: Life, particle: Particle) {
    let vacant = life.span == 0u;
    let share = select(f32(now.clock - life.birth) / f32(life.span), 0.0, vacant);
    let sizes = unpack2x16float(particle.sizes);
    let size = select(mix(sizes.x, sizes.y, share), 0.0, vacant);
    let turning = unpack2x16float(particle.turning);
    let angle = turning.x + turning.y * age_of(life);
    let across = vec2f(cos(angle), sin(angle)) * size;
    if now.mesh_scale == 0.0 {
        let at = index * BILLBOARD_ROWS;
        let centre = now.anchor + particle.position;
        instances[at] = vec4f(centre.xz, across.y, 0.0);
        instances[at + 1u] = vec4f(centre.y, across.x, select(share, VACANT, vacant), 0.0);
        return;
    }
    let x = rotate(now.orientation, vec3f(across.x * now.handedness, 0.0, -across.y)) * now.mesh_scale;
    let y = rotate(now.orientation, vec3f(0.0, size, 0.0)) * now.mesh_scale;
    let z = rotate(now.orientation, vec3f(across.y * now.handedness, 0.0, across.x)) * now.mesh_scale;
    let position = particle.position - now.origin;
    let color = mix(now.start_color, now.end_color, share);
    let alpha = color.a * select(1.0, share / now.fade_in, share < now.fade_in);
    let at = index * MESH_ROWS;
    // Godot only swaps front and back faces by the MultiMesh's own transform. So that is mirrored too, and this undoes it.
    instances[at] = vec4f(x.x, y.x, z.x, position.x) * now.handedness;
    instances[at + 1u] = vec4f(x.y, y.y, z.y, position.y);
    instances[at + 2u] = vec4f(x.z, y.z, z.z, position.z);
    instances[at + 3u] = select(vec4f(linear_of(color.rgb), alpha), vec4f(VACANT), vacant);
}

// One thread calls it.
fn draw_instances(count: u32) {
    for (var surface = 0u; surface < now.surfaces; surface++) {
        commands[surface * COMMAND_WORDS + 1u] = count;
    }
}
