// The words that come back to the CPU, in fixed point.

const REPORT_SCALE: f32 = 256.0;
// The bricks that hold anything.
const REPORT_FILLED: u32 = 0;
// The fire's light, as the sum of the bricks' means; then its brightness times its place as a share of the grid.
const REPORT_GLOW: u32 = 1;
const REPORT_PLACE: u32 = 4;
// For each sensor, its sums of the samples' weights, smoke, temperature and velocity.
const REPORT_SENSORS: u32 = 8;
const SENSOR_WORDS: u32 = 6;

@group(0) @binding(16) var<storage, read_write> report: array<atomic<i32>>;

fn add_to_report(word: u32, values: vec3f) {
    let whole = vec3i(round(REPORT_SCALE * values));
    atomicAdd(&report[word], whole.x);
    atomicAdd(&report[word + 1u], whole.y);
    atomicAdd(&report[word + 2u], whole.z);
}
