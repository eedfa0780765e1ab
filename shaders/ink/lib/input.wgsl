// What the CPU sends in a frame: one buffer, seen through several typed views. The build step
// generates the Rust side of these structs and constants.
//
// Lengths are in area units: the origin is the area's top left corner, y points down, and the
// shorter side is 1. Times are in seconds. Values per edge are ordered left, right, top, bottom.

// One dispatch: the push constants. They hold what nearly every thread reads, as they cost neither a
// load nor a register. 128 bytes is the most that Vulkan guarantees.
struct Call {
    // Its entry in `steps`. Each kernel says what it takes `a` and `b` for.
    step: u32,
    a: u32,
    b: u32,
    // 1 where the pressure is zero and fluid passes freely.
    open: vec4f,
    cells: vec2i,
    texels: vec2i,
    // 1 for an axis whose ends are joined.
    wrap: vec2i,
    extent: vec2f,
    // The size of a cell, one over that, and the size of a texel.
    cell: vec2f,
    per_cell: vec2f,
    texel: vec2f,
    // Maps a texel of this step's area to the last step's: texel * scale + shift.
    scroll_scale: vec2f,
    scroll_shift: vec2f,
    dt: f32,
    pixels_per_unit: f32,
    // The radius down to which a converging flow may squeeze ink; 0 when nothing makes it converge.
    squeeze_radius: f32,
    // Counts the steps since it was last cleared.
    serial: u32,
    top_level: i32,
    // Where the bins of the segments start in `words`. See bins.wgsl.
    segment_bins: u32,
}

// The rest of what describes one time step of one simulation.
struct Step {
    // 1 where the edge drags the fluid along with it.
    grip: vec4f,
    // The velocity of each edge, across it and along it.
    edge_normal: vec4f,
    edge_tangent: vec4f,
    // The weight of each pressure sweep; 0 for a sweep that is left out.
    relaxation: vec4f,
    // The straight colour of smoke, and the density that a unit of fuel gives.
    smoke: vec4f,
    // The premultiplied colour and the mean density of the fog.
    ambient: vec4f,
    // The area's corner in the fog's noise.
    ambient_origin: vec2f,
    // The fade rate and the diffusivity of smoke.
    smoke_traits: vec2f,
    // The area's corner in the domain, which keeps noise in place while the area moves.
    origin: vec2f,
    // The velocity of the still air, and how much it has changed since the last step.
    wind: vec2f,
    gust: vec2f,
    // The acceleration of fluid at temperature 1, and of ink at density 1.
    lift: vec2f,
    weight: vec2f,
    // The part of viscosity * dt / cell^2 that the divergence pass applies.
    viscosity: vec2f,
    time: f32,
    // The last step's area unit in this step's. It keeps the flow's speed in the domain while the area is resized.
    flow_scale: f32,
    // The share of the temperature that lasts the step.
    warmth_kept: f32,
    // The share of the last pressure impulse that is applied again.
    pressure_carry: f32,
    // The share of the new pressure that is applied.
    firmness: f32,
    confinement: f32,
    // Decay rates of the flow: one that adds everywhere, and a floor under the carried one.
    idle_drag: f32,
    least_drag: f32,
    max_speed: f32,
    // The two thresholds; 0 between ticks of the 60 Hz clock.
    still_below: f32,
    clear_below: f32,
    evaporation: f32,
    distance_decay: f32,
    speed_decay: f32,
    // Ink denser than this is reported as visible; negative when no report is wanted.
    visible_above: f32,
    // 1 to put the pressure in the velocity texture instead of the temperature.
    shows_pressure: u32,
    // Where its report starts in `report`.
    report_start: u32,
    // Where the states of its tiles start in `grid`.
    tile_states: i32,
    // Flow that is slower than this keeps no tile awake.
    quiet_below: f32,
    // Where the bins of the forces start in `words`.
    force_bins: u32,
    // What it writes to its report.
    report_serial: u32,
    seed: u32,
    // The acceleration of turbulence, the size of its eddies, and the phase of its noise.
    turbulence: f32,
    turbulence_size: f32,
    turbulence_phase: f32,
    // 1 if it has fuel.
    burns: u32,
    ignition: f32,
    // The share of the fuel that lasts the step, and the share of that which burns where it is hot enough.
    fuel_kept: f32,
    burnt_share: f32,
    // How far a flame spreads in this step: 0, or at least a cell.
    flame_reach: f32,
    // What a unit of fuel adds to the temperature, and to the logarithm of the fluid's area.
    burn_heat: f32,
    burn_expansion: f32,
    // The share of the way to the fog that the ink goes in this step.
    ambient_share: f32,
    // How far the fog's density strays from its mean, and its noise's units in an area unit.
    ambient_variation: f32,
    ambient_scale: f32,
}

// A region of one of the textures that users give us.
struct Picture {
    // Its corners in texture coordinates, and the same inset by half a texel.
    region: vec4f,
    inset: vec4f,
    // The whole texture's size in texels.
    size: vec2f,
    slot: u32,
    flags: u32,
    lod: f32,
}

const PICTURE_PREMULTIPLIED: u32 = 2;
const PICTURE_LINEAR: u32 = 4;
const PICTURE_NEAREST: u32 = 8;

// How a brush paints and pushes. Its stamp fills -1 to 1 in stamp space.
struct Brush {
    // Straight colour; alpha is the density at full coverage.
    color: vec4f,
    // Fade rate, evaporation and diffusivity of its ink, and the decay rate of its flow.
    traits: vec4f,
    flags: u32,
    // Its entry in `looks`, with BRUSH_TEXTURED or BRUSH_GRADIENT.
    look: u32,
    hardness: f32,
    // The share of the ink below that full coverage replaces.
    overwrite: f32,
    bleed: f32,
    radius: f32,
    // Acceleration and top speed of the fluid, per unit of the brush's speed.
    pull: f32,
    pull_cap: f32,
    scatter: f32,
    // Acceleration, top speed and half-angle of the spray.
    spray: f32,
    spray_cap: f32,
    spray_angle: f32,
    // The divergence that it asks for at full coverage.
    outflow: f32,
    temperature: f32,
    fuel: f32,
}

const BRUSH_INKS: u32 = 1;
const BRUSH_UNIFORM: u32 = 2;
const BRUSH_TEXTURED: u32 = 4;
const BRUSH_GRADIENT: u32 = 8;
const BRUSH_LINEAR_GRADIENT: u32 = 16;
const BRUSH_TEXTURE_COLOR: u32 = 32;
const BRUSH_MASK_INVERTED: u32 = 64;
const BRUSH_CONTENT_MOTION: u32 = 128;

// The textures of a brush, and how they are read.
struct Look {
    stamp: Picture,
    gradient: Picture,
    // The colour that MASK_COLOR_RANGE looks for, and the tolerance.
    mask_color: vec4f,
    // The axis of a linear gradient in stamp space.
    gradient_axis: vec2f,
    // Half the stamp's size in its own texels, or in ink texels where those are coarser.
    resolution: vec2f,
    mask_source: u32,
    mask_threshold: f32,
    mask_softness: f32,
    // The most samples that one segment may take.
    samples: f32,
}

const MASK_LUMINANCE: u32 = 1;
const MASK_COLOR_RANGE: u32 = 2;
const MASK_SATURATION: u32 = 3;

// A straight piece of a stroke.
struct Segment {
    // Columns of the matrix from an offset in the area to stamp space, at both ends.
    start_to_stamp: vec4f,
    end_to_stamp: vec4f,
    start: vec2f,
    end: vec2f,
    // When it starts and ends, as shares of the step.
    during: vec2f,
    // The brush's velocity; with SEGMENT_IMPULSE, what it adds to the flow.
    velocity: vec2f,
    spray_direction: vec2f,
    // For how long it pushes the fluid.
    duration: f32,
    // The radius, in stamp space, beyond which it leaves the ink alone.
    reach: f32,
    brush: u32,
    flags: u32,
}

// The first stamp of a stroke, a stamp that is not joined to the last, and a splat.
const SEGMENT_FRESH: u32 = 1;
const SEGMENT_DOT: u32 = 2;
const SEGMENT_IMPULSE: u32 = 4;

// A force field over one shape.
struct Force {
    picture: Picture,
    // Columns of the matrices from an offset in the area to the shape's space, and to the space
    // in which the picture or the path's table fills -1 to 1.
    to_shape: vec4f,
    to_table: vec4f,
    // The same from a path's own pixels, which its table and `path_width` are in, to the area.
    from_path: vec4f,
    centre: vec2f,
    table_centre: vec2f,
    // A rectangle's half size; a capsule's radius and half the length of its straight part.
    size: vec2f,
    // For turbulence, x is the size of its eddies.
    direction: vec2f,
    shape: u32,
    mode: u32,
    // Signed: radial forces blow when it is positive.
    strength: f32,
    // Signed: positive turns clockwise in the domain.
    vortex: f32,
    // Where its PROFILE_SAMPLES strengths from centre to edge start in `words`; 0 for an even one.
    profile: u32,
    // Where a path's table starts in `vectors`, its side, and the path's reach.
    table: u32,
    table_side: u32,
    path_width: f32,
    // The share of the radius from which it fades out.
    rim: f32,
}

const SHAPE_RECTANGLE: u32 = 1;
const SHAPE_CAPSULE: u32 = 2;
const SHAPE_PATH: u32 = 3;
const SHAPE_EVERYWHERE: u32 = 4;
const FORCE_RADIAL: u32 = 1;
const FORCE_DIRECTION: u32 = 2;
const FORCE_PATH: u32 = 3;
const FORCE_TEXTURE: u32 = 4;
const FORCE_TURBULENCE: u32 = 5;
const PROFILE_SAMPLES: u32 = 32;

// One form of an obstacle or a sensor.
struct Outline {
    picture: Picture,
    // The box around it: low corner, high corner.
    bounds: vec4f,
    // Columns of the matrices from an offset in the area to the form's space, and to a velocity.
    to_shape: vec4f,
    velocity_slope: vec4f,
    centre: vec2f,
    velocity: vec2f,
    // A box's half size; a capsule's radius and half the length of its straight part; half a line's width.
    size: vec2f,
    // The range of `vectors` that holds its edges.
    edges: vec2u,
    // 0 for a capsule.
    form: u32,
    // For a liquid, the number of its rigid body from 1.
    body: u32,
}

const OUTLINE_RECTANGLE: u32 = 1;
const OUTLINE_POLYGON: u32 = 2;
const OUTLINE_LINES: u32 = 3;
const OUTLINE_PICTURE: u32 = 4;

struct Sensor {
    bounds: vec4f,
    // The range of `outlines` whose union it covers.
    outlines: vec2u,
}

// A kernel that works through a list sets it itself. See jobs.wgsl.
@if(!listed) var<immediate> now: Call;
@if(listed) var<private> now: Call;

@group(0) @binding(0) var<storage> steps: array<Step>;
@group(0) @binding(1) var<storage> brushes: array<Brush>;
@group(0) @binding(2) var<storage> segments: array<Segment>;
@group(0) @binding(3) var<storage> forces: array<Force>;
@group(0) @binding(4) var<storage> looks: array<Look>;
@group(0) @binding(5) var<storage> words: array<u32>;
@group(0) @binding(6) var<storage> vectors: array<vec4f>;
@group(0) @binding(9) var<storage> outlines: array<Outline>;
@group(0) @binding(10) var<storage> sensors: array<Sensor>;
// Bilinear and repeating. An axis that does not wrap is clamped by its caller.
@group(0) @binding(7) var bilinear: sampler;

fn rules() -> Step {
    return steps[now.step];
}

fn has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
}

fn transformed(columns: vec4f, offset: vec2f) -> vec2f {
    return columns.xy * offset.x + columns.zw * offset.y;
}
