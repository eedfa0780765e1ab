// What every particle kernel binds. Lengths are in metres, and times in seconds or in ticks. Positions are along the
// world's axes, but relative to an anchor near the emitter, so that they are fine-grained there.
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
const EVENT_COUNT: u32 = 2;
// So many events of a step are kept, each of so many words.
const EVENTS: u32 = 3;
const MAX_EVENTS: u32 = 256;
const EVENT_WORDS: u32 = 8;
const CENSUS: u32 = EVENTS + MAX_EVENTS * EVENT_WORDS;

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

// The bits of `has_curves`.
const HAS_SIZE_CURVE: u32 = 1;
const HAS_COLOR_RAMP: u32 = 2;
const CURVE_POINTS: u32 = 32;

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
    // In the earlier runs of its step.
    births_before: u32,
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
    // Its range of `runs`, and the births in them all.
    runs: vec2u,
    births: u32,
    // -1 if meshes are mirrored along X, or else 1.
    handedness: f32,

    gravity: vec3f,
    // Damping and the flow's grip together, per second.
    drag: f32,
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

    // From a position to what an instance holds, now and in the step before.
    place: mat4x4f,
    last_place: mat4x4f,
    // The rows of an instance.
    rows: u32,
    // Where the instances start, and those of the step before. For motion vectors the two differ.
    first_instance: u32,
    last_instance: u32,
    // From the velocity to how much longer a billboard is, or to what is added to a mesh's scale.
    stretch: f32,
    // For meshes: sRGB colours, and the rotation before the spin.
    start_color: vec4f,
    end_color: vec4f,
    orientation: vec4f,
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

    // Ranges of `forms`.
    obstacles: vec2u,
    forces: vec2u,
    // The seconds in which the obstacles have moved.
    frame_delta: f32,
    // That of a particle of size 1.
    radius: f32,
    // Less than 0 if a hit is its end.
    bounce: f32,
    friction: f32,
    // An acceleration, the size of its eddies, and their phase and that of the forces'.
    turbulence: f32,
    eddies: f32,
    phases: vec2f,
    // The kinds of event that are wanted.
    reports: u32,

    has_curves: u32,
    // A colour as four half floats, and the bits of a factor of the size. Read them from `steps`: indexing them in
    // `now` would keep that out of the registers.
    curves: array<vec4u, CURVE_POINTS>,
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
@group(0) @binding(1) var<storage, read> runs: array<BirthRun>;

@group(1) @binding(0) var<storage, read_write> lives: array<Life>;
@group(1) @binding(1) var<storage, read_write> particles: array<Particle>;
// The report with its events, the survivors of each block, and the sort's tables.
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
    _ = &runs;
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

// One thread calls it, before any particle moves.
fn forget_events() {
    atomicStore(&counts[EVENT_COUNT], 0u);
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

// Whether it may have curves, stretch, custom data, motion vectors, forces or turbulence. Their code costs registers
// even where none is used.
fn has_extras() -> bool {
    @if(lean) return false;
    @if(!lean) return true;
}

// The two points of the curves around a share of a life, and how far it is from the first to the second.
struct CurveSpan {
    before: vec4u,
    after: vec4u,
    along: f32,
}

fn curves_at(share: f32) -> CurveSpan {
    let place = saturate(share) * f32(CURVE_POINTS - 1u);
    let first = min(u32(place), CURVE_POINTS - 2u);
    return CurveSpan(steps[call.emitter].curves[first], steps[call.emitter].curves[first + 1u], place - f32(first));
}

// The share of it that has passed.
fn share_of(life: Life) -> f32 {
    return f32(now.clock - life.birth) / f32(max(life.span, 1u));
}

fn size_of(particle: Particle, share: f32) -> f32 {
    let sizes = unpack2x16float(particle.sizes);
    var size = mix(sizes.x, sizes.y, share);
    if has_extras() && (now.has_curves & HAS_SIZE_CURVE) != 0u {
        let span = curves_at(share);
        size *= mix(bitcast<f32>(span.before.z), bitcast<f32>(span.after.z), span.along);
    }
    return size;
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}
