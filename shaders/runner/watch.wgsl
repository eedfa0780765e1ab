// Never dispatched. Godot frees a uniform set with the buffer in it, and gives no other sign that a buffer is gone.

@group(0) @binding(0) var<storage> watched: array<u32>;

@compute @workgroup_size(1)
fn main() {
    _ = watched[0];
}
