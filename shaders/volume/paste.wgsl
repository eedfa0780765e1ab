// Copies a marched patch into the maps that all volumes share. Vulkan's validation knows no parts of a texture, so
// what writes to one takes turns. The marches take far longer than this, and can so run side by side.

struct Pasted {
    place: vec2u,
    texels: vec2u,
}

var<immediate> pasted: Pasted;

@group(0) @binding(0) var<storage, read> marched: array<vec4u>;
// Premultiplied.
@group(0) @binding(1) var colors_out: texture_storage_2d<rgba16float, write>;
// The smoke's mean depth times a weight, that weight, where the ray ended, and 1 near an edge of the scene.
@group(0) @binding(2) var depths_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < pasted.texels) {
        let words = marched[id.x + id.y * pasted.texels.x];
        textureStore(colors_out, pasted.place + id.xy, vec4f(unpack2x16float(words.x), unpack2x16float(words.y)));
        textureStore(depths_out, pasted.place + id.xy, vec4f(unpack2x16float(words.z), unpack2x16float(words.w)));
    }
}
