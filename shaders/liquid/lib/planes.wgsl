// The planes of `fields`, each with four numbers a cell, and the words of `report`.

// The velocity of the solid in a cell. Then the share that it covers, plus twice the number of its rigid body from 1.
const PLANE_SOLID: i32 = 0;
// The acceleration from forces, with the depth that is drawn for z in 2D. Then the share that resting terrain covers.
const PLANE_PUSH: i32 = 1;
// Once a frame: the liquid's velocity at the centre, and its fill.
const PLANE_FLOW: i32 = 2;
// The fill: the share of the room around the centre that liquid takes, with the surface at a half. The share of the
// cell that is free of solids. The room: the same around its centre. The pressure from surface tension.
const PLANE_STATE: i32 = 3;

// The particles; those that are not calm; the foam that lives; 1 if there was no room for new particles.
const REPORT_COUNT: u32 = 0;
const REPORT_RESTLESS: u32 = 1;
const REPORT_FOAM: u32 = 2;
const REPORT_FULL: u32 = 3;
// Then each body's words, and each sensor's.
const REPORT_BODIES: u32 = 4;
const BODY_WORDS: u32 = 12;
// A sensor's sums of the samples within it, of those in liquid, and of their velocity.
const SENSOR_WORDS: u32 = 5;
// The fixed point of those words.
const REPORT_SCALE: f32 = 256.0;
// A sensor within a solid looks this many cells to each side for the liquid.
const FARTHEST_LEVEL: f32 = 48.0;

// How far a sensor counts a cell of this fill as liquid.
fn wetness(fill: f32) -> f32 {
    return saturate(2.0 * fill - 0.5);
}
