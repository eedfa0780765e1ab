// Smooths a picture of `gather.wgsl` along one axis. It is built three ways:
// - `bilateral`: depths, weighted by how near they are on the screen and in depth.
// - `narrow`: depths, by Truong and Yuksel 2018, "A Narrow-Range Filter for Screen-Space Fluid Rendering".
// - `thickness`: a Gaussian that leaves out what the scene hides, so that objects get no pale outline.

import package::liquid_renderer::lib::call::call;
import package::liquid_renderer::lib::view::{GROUP_HEIGHT, GROUP_WIDTH, view, smoothing_pixels, stride_for};

const JOB_ROWS: u32 = 0u;
const JOB_COLUMNS: u32 = 1u;
// What lies behind the surface counts as this many particle radii behind it, which rounds its outline.
const OUTLINE_DEPTH: f32 = 1.0;

@group(0) @binding(3) var source: texture_2d<f32>;
@group(0) @binding(4) var result: texture_storage_2d<r32float, write>;

// A Gaussian that is lowered to end at 1, two deviations out: a reach that varies with depth then shows no steps.
fn bell(share: f32) -> f32 {
    return max(exp(-2.0 * share * share) - 0.135335, 0.0);
}

// The samples to both sides of a pixel. Beyond the picture its edge goes on.
fn pair(pixel: vec2i, distance: f32) -> vec2f {
    let axis = vec2i(i32(call.job == JOB_ROWS), i32(call.job == JOB_COLUMNS));
    let step = axis * i32(distance);
    let last = vec2i(textureDimensions(source)) - 1;
    return vec2f(textureLoad(source, max(pixel - step, vec2i(0)), 0).x, textureLoad(source, min(pixel + step, last), 0).x);
}

fn blurred(pixel: vec2i, centre: f32) -> f32 {
    @if(thickness) let pixels = view.thickness_blur;
    @if(!thickness) let pixels = smoothing_pixels(centre, textureDimensions(source));
    let reach = pixels + 1.0;
    // The range of each side, as offsets from the centre. It widens along a slope.
    @if(narrow) var lowest = vec2f(-view.smoothing_range);
    @if(narrow) var highest = vec2f(view.smoothing_range);
    // 1 over the depth in perspective, and 0 in an orthogonal view.
    @if(narrow) let perspective = view.depth_terms.z / (view.depth_terms.z * centre + view.depth_terms.w);

    let stride = stride_for(pixels);
    var sum = 0.0;
    var total = bell(0.0);
    for (var distance = stride; distance < reach; distance += stride) {
        let samples = pair(pixel, distance);
        var offsets = samples - centre;
        var weights = vec2f(bell(distance / reach));
        @if(thickness) {
            weights *= step(vec2f(0.0), samples);
        }
        @if(bilateral) {
            let shares = offsets / view.smoothing_range;
            let alike = vec2f(bell(shares.x), bell(shares.y)) / bell(0.0);
            // Left out, what lies behind would let a drop flatten into a disc.
            let behind = (samples <= vec2f(0.0)) | (shares >= vec2f(1.0));
            weights *= select(alike, vec2f(1.0), behind);
            offsets = select(offsets, vec2f(OUTLINE_DEPTH * view.radius), behind);
        }
        @if(narrow) {
            offsets = select(vec2f(1e30), offsets, samples > vec2f(0.0));
            // Nearer liquid is left out, and so is the sample opposite, or the surface would lean away from it.
            if any(offsets < lowest) {
                continue;
            }
            let behind = offsets > highest;
            lowest = select(min(lowest, offsets - view.smoothing_range), lowest, behind);
            highest = select(max(highest, offsets + view.smoothing_range), highest, behind);
            offsets = select(offsets, vec2f(OUTLINE_DEPTH * view.radius), behind);
            // In this measure a plane rises on one side as much as it falls on the other, however near it is.
            offsets /= 1.0 + perspective * offsets;
            // A slope goes on past its outline.
            offsets = select(offsets, max(offsets, -offsets.yx), behind);
        }
        sum += dot(weights, offsets);
        total += weights.x + weights.y;
    }
    @if(narrow) return centre + sum / (total - perspective * sum);
    @if(!narrow) return centre + sum / total;
}

@compute @workgroup_size(GROUP_WIDTH, GROUP_HEIGHT)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(source)) {
        return;
    }
    var value = textureLoad(source, id.xy, 0).x;
    if value > 0.0 {
        value = blurred(vec2i(id.xy), value);
    }
    textureStore(result, id.xy, vec4f(value));
}
