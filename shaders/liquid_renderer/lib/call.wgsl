// What one dispatch is told, and the particles that it reads.

// Threads of a workgroup that works on particles, and the most workgroups in a row of a dispatch.
const GROUP_SIZE: u32 = 128u;
const ROW_GROUPS: u32 = 32768u;

struct Call {
    // From the particles' space to the world.
    to_world: mat4x4f,
    // The neighbour grid's cells along each axis, which are powers of two, and a cell's side.
    cells: vec3u,
    cell_size: f32,
    count: u32,
    // In 32-bit words.
    stride: u32,
    offset: u32,
    // Which of its jobs the kernel does.
    job: u32,
    max_ratio: f32,
    min_neighbours: u32,
    recentring: f32,
    // Push constants must end on a multiple of 16 bytes.
    unused: u32,
}

var<immediate> call: Call;

@group(0) @binding(2) var<storage> particles: array<u32>;

fn thread_index(id: vec3u) -> u32 {
    return id.y * ROW_GROUPS * GROUP_SIZE + id.x;
}

// A particle's position, with w 1, or 0 if it is not a number or absurdly far. Drivers may assume that floats are
// finite, so the bits are tested.
fn position_of(index: u32) -> vec4f {
    let first = index * call.stride + call.offset;
    let bits = vec3u(particles[first], particles[first + 1u], particles[first + 2u]);
    let billion = 0x4e6e6b28u;
    if any((bits & vec3u(0x7fffffffu)) > vec3u(billion)) {
        return vec4f(0.0);
    }
    return vec4f(bitcast<vec3f>(bits), 1.0);
}
