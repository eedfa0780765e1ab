// Does nothing but bind two buffers, for the barrier that this gets from Godot. See gpu/device/fence.rs.

@group(0) @binding(0) var<storage> last_written: u32;
@group(0) @binding(1) var<storage, read_write> last_read: u32;

@compute @workgroup_size(1)
fn main() {
    last_read = last_written;
}
