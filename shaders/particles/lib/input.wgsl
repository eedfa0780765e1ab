// What every particle kernel binds. Lengths are in metres, and times in seconds or in ticks. Positions are along the
// world's axes, but relative to the step's `anchor`, so that they are fine-grained around the emitter.
//
// A particle keeps its slot for life. A workgroup takes one block of slots, in rounds of one slot a thread.

const THREADS: u32 = 256;
const ROUNDS: u32 = 4;
const BLOCK: u32 = 1024;
// Ages are differences of whole ticks, so they do not drift, and all kernels agree on who is alive.
const TICKS_PER_SECOND: f32 = 1000000.0;

// Places in `counts`.
const LIVE_COUNT: u32 = 0;
const STEP_NUMBER: u32 = 1;
const CENSUS: u32 = 2;

// enum Shape
// Where particles are born, evenly over its volume or area.
const SHAPE_POINT: u32 = 0;
const SHAPE_SPHERE: u32 = 1;
const SHAPE_SPHERE_SURFACE: u32 = 2;
const SHAPE_BOX: u32 = 3;
// Its tip is at the origin, and its base up the Y axis.
const SHAPE_CONE: u32 = 4;
const SHAPE_CIRCLE: u32 = 5;
const SHAPE_HEMISPHERE: u32 = 6;

// The bits of `has_flow`.
const HAS_PLANE: u32 = 1;
const HAS_AIR: u32 = 2;

// The most runs of births in one step. Only a step that catches up has more than one.
const RUNS: u32 = 4;

// Births that are spread evenly from the first to the last. Their ages are those at the end of the step.
struct BirthRun {
    first_position: vec3f,
    first_age: f32,
    last_position: vec3f,
    last_age: f32,
    first_rotation: vec4f,
    last_rotation: vec4f,
    // Where the emitter's X and Z axes point before the rotation: a parent's scale can mirror and skew them.
    axis_x: vec3f,
    count: u32,
    axis_z: vec3f,
    // How many were born before these. With the seed, a particle's number decides all about it.
    first_number: u32,
}

// One emitter's frame. A range is its least and its greatest value, and a rotation a quaternion.
struct Step {
    shape_size: vec3f,
    shape: u32,
    velocity_min: vec3f,
    cone_cosine: f32,
    velocity_max: vec3f,
    seed: u32,
    lifetime: vec2f,
    start_size: vec2f,
    end_size: vec2f,
    angle: vec2f,
    spin: vec2f,
    // In all runs together.
    births: u32,
    // -1 if meshes are mirrored along X, or else 1.
    handedness: f32,

    gravity: vec3f,
    // Damping and the flow's grip together, per second.
    drag: f32,
    anchor: vec3f,
    // From the anchor to that of the step before.
    last_anchor: vec3f,
    flow_corner: vec3f,
    // From a position relative to that corner to the flow's UV.
    flow_u: vec3f,
    flow_v: vec3f,
    // The acceleration by one unit of the flow's x, and of its y.
    flow_x: vec3f,
    has_flow: u32,
    flow_y: vec3f,
    delta: f32,

    // For meshes: sRGB colours, the rotation before the spin, and where their instance stands.
    start_color: vec4f,
    end_color: vec4f,
    orientation: vec4f,
    origin: vec3f,
    // 0 for billboards.
    mesh_scale: f32,

    eye: vec3f,
    // A distance's bits, shifted right by `key_shift`, less `key_base`, fit in 16.
    key_base: u32,
    // Where an orthogonal camera looks; zero for one with perspective.
    forward: vec3f,
    key_shift: u32,

    // The tick at the end of the step. It wraps.
    clock: u32,
    capacity: u32,
    blocks: u32,
    surfaces: u32,
    sorted: u32,
    fade_in: f32,
    // It comes back with the live count.
    number: u32,

    // From a position to a volume's flow, and from that flow to the acceleration.
    to_air: mat4x4f,
    air_pull: mat4x4f,
    // Read them from `steps`: indexing them in `now` would keep that out of the registers.
    runs: array<BirthRun, RUNS>,
}

struct Call {
    // Its index in `steps`.
    emitter: u32,
    // Which byte of the keys is sorted by: 0 for the low one, then 1.
    digit_place: u32,
    unused: vec2u,
}

struct Life {
    birth: u32,
    // In ticks; 0 in a free slot.
    span: u32,
}

struct Particle {
    position: vec3f,
    // Two half floats: at birth and at death.
    sizes: u32,
    velocity: vec3f,
    // Two half floats: the angle at birth, and its change per second.
    turning: u32,
}

var<immediate> call: Call;

@group(0) @binding(0) var<storage, read> steps: array<Step>;

@group(1) @binding(0) var<storage, read_write> lives: array<Life>;
@group(1) @binding(1) var<storage, read_write> particles: array<Particle>;
// The report, the survivors of each block, and the sort's tables. Copying the report out after every step also
// puts a barrier between frames.
@group(1) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
// Each slot's key; then the slots in the order of their keys' low bytes.
@group(1) @binding(3) var<storage, read_write> order: array<u32>;
// The MultiMesh's buffer.
@group(1) @binding(4) var<storage, read_write> instances: array<vec4f>;

// The MultiMesh's indirect draws, one a surface.
@group(2) @binding(0) var<storage, read_write> commands: array<u32>;

var<private> now: Step;

// Every kernel starts with this. As all then bind the same, they share their uniform sets.
fn begin() {
    now = steps[call.emitter];
    _ = &lives;
    _ = &particles;
    _ = &counts;
    _ = &order;
    _ = &instances;
    _ = &commands;
}

// One thread calls it. An emitter of several blocks then adds to the count.
fn report(live: u32) {
    atomicStore(&counts[LIVE_COUNT], live);
    atomicStore(&counts[STEP_NUMBER], now.number);
}

fn slot_of(block: u32, turn: u32, thread: u32) -> u32 {
    return block * BLOCK + turn * THREADS + thread;
}

fn is_alive(life: Life) -> bool {
    return now.clock - life.birth < life.span;
}

fn age_of(life: Life) -> f32 {
    return f32(now.clock - life.birth) / TICKS_PER_SECOND;
}

// 1 for each of a thread's slots whose particle outlives this step.
fn survivors_of(block: u32, thread: u32) -> vec4u {
    var alive = vec4u(0u);
    for (var turn = 0u; turn < ROUNDS; turn++) {
        alive = vec4u(alive.yzw, u32(is_alive(lives[slot_of(block, turn, thread)])));
    }
    return alive;
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}
