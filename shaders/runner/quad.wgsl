// For the runners' tests: draws over the upper half of the attachments, at the depth in `color.w`.

@group(0) @binding(0) var<uniform> color: vec4f;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(select(-1.0, 9.0, index == 1u), select(0.0, 9.0, index == 2u), color.w, 1.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(color.rgb, 1.0);
}
