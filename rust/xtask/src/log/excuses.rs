//! The messages that Godot gives without the add-on, each matched by what tells it from a fault of ours.
//!
//! All of them show in an empty project. `suites/planted.rs` requires that faults which look like them fail.

/// What Godot prints with an empty project, on a virtual screen.
const NOISE: [&str; 2] = ["Could not set V-Sync mode", "separate rendering thread feature is experimental"];

/// In bytes, the uniform buffers that Godot uploads in every frame, even if nothing is drawn with them.
const CANVAS_STATE: u64 = 272;
const SCENE_DATA: u64 = 5696;
const FORWARD_PLUS_DATA: u64 = 144;

/// With a separate render thread, Godot fails to shut its device down, and says this first.
const THREADED_EXIT: &str = "(finalize) can only be called from the render thread";
/// The classes of the instances that it then leaks.
const DEVICE_INSTANCES: [&str; 2] = ["Object", "Object"];
/// The kinds of object that the device itself then still holds. No texture, sampler or pipeline is among them.
const DEVICE_PARTS: [&str; 9] = [
    "VkBuffer",
    "VkCommandBuffer",
    "VkCommandPool",
    "VkDeviceMemory",
    "VkFence",
    "VkPipelineCache",
    "VkQueryPool",
    "VkRenderPass",
    "VkSemaphore",
];

/// Drops Godot's own messages. `first_handle` is of a Vulkan object that is older than any of a test's.
pub fn remove(mut messages: Vec<String>, first_handle: Option<u64>) -> Vec<String> {
    if let Some(exit) = messages.iter().position(|message| message.contains(THREADED_EXIT)) {
        let after = messages.split_off(exit).split_off(1);
        let is_device_alone = is_only_the_device_leaked(&after);
        let follows =
            |message: &str| is_device_left(message) || (is_device_alone && is_of_instances(message));
        messages.extend(after.into_iter().filter(|message| !follows(message)));
    }
    let mut previous = None;
    messages.retain(|message| {
        let upload = Upload::of(message);
        let is_engines = upload.is_some_and(|upload| upload.is_engines(previous, first_handle));
        previous = upload;
        let heading = message.lines().next().unwrap_or_default();
        !(is_engines
            || is_first_read(message)
            || is_clear_after_subpasses(message)
            || is_copy_in_another_format(message)
            || NOISE.iter().any(|noise| heading.contains(noise)))
    });
    messages
}

/// Godot copies its depth and its motion vectors with a shader that declares four channels. None of our kernels
/// writes a texture in the fourth set.
fn is_copy_in_another_format(message: &str) -> bool {
    ["storage image descriptor", "Set 3, Binding 0,", "Format operand Rgba16f"]
        .iter()
        .all(|it| message.contains(it))
}

/// A hazard between one frame's upload to the start of a buffer and the next frame's.
#[derive(Clone, Copy)]
struct Upload {
    buffer: u64,
    bytes: u64,
}

impl Upload {
    fn of(message: &str) -> Option<Self> {
        let (_, rest) = message.split_once("vkQueueSubmit(): ")?;
        let (_, rest) = rest.split_once("WRITE_AFTER_WRITE hazard detected. vkCmdCopyBuffer")?;
        let (_, rest) = rest.split_once(" writes to VkBuffer 0x")?;
        let (buffer, rest) = rest.split_once(", which was previously written by another vkCmdCopyBuffer")?;
        let (_, rest) = rest.split_once("Buffer copy region 0: {\n  offset = 0,\n  size = ")?;
        Some(Self {
            buffer: u64::from_str_radix(buffer, 16).ok()?,
            bytes: rest.lines().next()?.parse().ok()?,
        })
    }

    fn is_engines(self, previous: Option<Self>, first_handle: Option<u64>) -> bool {
        // The validation layer counts objects in the low half of their handles.
        let age = |handle: u64| handle as u32;
        match self.bytes {
            // Godot makes it as it starts.
            CANVAS_STATE => first_handle.is_some_and(|first| age(self.buffer) < age(first)),
            SCENE_DATA => true,
            // Godot uploads it right after the scene's data.
            FORWARD_PLUS_DATA => previous.is_some_and(|previous| previous.bytes == SCENE_DATA),
            _ => false,
        }
    }
}

/// Godot's barriers after a texture's upload and after a sky's update allow too little for the next read.
/// The reader must be Godot's too: the add-on draws without indices, and WGSL has no combined samplers.
fn is_first_read(message: &str) -> bool {
    let parts = [
        "READ_AFTER_WRITE hazard detected. Shader stage",
        "written during an image layout transition initiated by vkCmdPipelineBarrier",
        "image layout VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL",
    ];
    let readers = ["vkCmdDrawIndexed", "(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)"];
    parts.iter().all(|part| message.contains(part)) && readers.iter().any(|reader| message.contains(reader))
}

/// The Mobile renderer can clear its colour buffer with no barrier after the last frame's pass. That pass changes
/// the buffer's layout as it ends since it has subpasses, and the add-on's passes have none.
fn is_clear_after_subpasses(message: &str) -> bool {
    let parts = [
        "vkQueueSubmit(): ",
        "WRITE_AFTER_WRITE hazard detected. vkCmdBeginRenderPass",
        "clears the color aspect of attachment 0",
        "written during an image layout transition initiated by vkCmdEndRenderPass",
    ];
    parts.iter().all(|part| message.contains(part))
}

/// Whether the message says that the device was not destroyed, or lists its own parts and nothing else.
fn is_device_left(message: &str) -> bool {
    let Some((_, rest)) = message.split_once("vkDestroyInstance(): ") else { return false };
    let mut lines = rest.lines();
    let first = lines.next().unwrap_or_default();
    if first.ends_with("leaked objects that have not been destroyed.") {
        let is_part =
            |object: &str| object.split_once(' ').is_some_and(|(kind, _)| DEVICE_PARTS.contains(&kind));
        return lines.next().is_some_and(|list| list.split(", ").all(is_part));
    }
    first.contains("object VkDevice 0x") && first.ends_with("has not been destroyed.")
}

/// Whether the list of leaked instances is an empty project's. Godot prints it only under `--verbose`, so the
/// suites that keep objects on a render thread have such a launch too.
fn is_only_the_device_leaked(messages: &[String]) -> bool {
    let leaked = messages.iter().filter_map(|message| message.strip_prefix("Leaked instance: "));
    let classes: Vec<_> = leaked.filter_map(|instance| instance.split(':').next()).collect();
    classes.is_empty() || classes == DEVICE_INSTANCES
}

fn is_of_instances(message: &str) -> bool {
    let starts =
        ["WARNING: ObjectDB instances leaked at exit", "Leaked instance: ", "Hint: Leaked instances"];
    starts.iter().any(|start| message.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_HANDLE: u64 = 0x6000000000600;
    const OLDER: &str = "0x1750000000175";
    const NEWER: &str = "0x6790000000679";
    const EXIT: &str = "ERROR: This function (finalize) can only be called from the render thread.";

    fn left(messages: &[&str]) -> usize {
        remove(messages.iter().map(|&message| message.to_owned()).collect(), Some(FIRST_HANDLE)).len()
    }

    fn upload(buffer: &str, bytes: u32) -> String {
        format!(
            "ERROR: Vulkan Debug Report\nvkQueueSubmit(): pSubmits[0].pCommandBuffers[0] WRITE_AFTER_WRITE hazard \
             detected. vkCmdCopyBuffer (from VkCommandBuffer 0x1) writes to VkBuffer {buffer}, which was \
             previously written by another vkCmdCopyBuffer command (from VkCommandBuffer 0x2).\n\
             Buffer copy region 0: {{\n  offset = 0,\n  size = {bytes}\n}}\n   at: callback"
        )
    }

    #[test]
    fn the_canvas_state_is_known_by_its_age() {
        assert_eq!(left(&[&upload(OLDER, 272)]), 0);
        assert_eq!(left(&[&upload(NEWER, 272)]), 1);
        assert_eq!(left(&[&upload(OLDER, 2720)]), 1);
        assert_eq!(remove(vec![upload(OLDER, 272)], None).len(), 1);
    }

    #[test]
    fn the_small_scene_buffer_passes_only_after_the_large_one() {
        let (large, small) = (upload(NEWER, 5696), upload(NEWER, 144));
        assert_eq!(left(&[&large, &small, &large]), 0);
        assert_eq!(left(&[&small, &large]), 1);
        assert_eq!(left(&[&large, &small, &small]), 1);
    }

    #[test]
    fn another_hazard_of_the_same_size_fails() {
        for (from, to) in [
            ("offset = 0", "offset = 16"),
            ("by another vkCmdCopyBuffer", "by vkCmdDispatch"),
            ("vkQueueSubmit()", "vkCmdCopyBuffer()"),
        ] {
            assert_eq!(left(&[&upload(NEWER, 5696).replace(from, to)]), 1, "{to}");
        }
    }

    #[test]
    fn only_godots_shaders_may_read_a_texture_too_early() {
        let read = |command: &str, descriptor: &str| {
            left(&[&format!(
                "ERROR: Report\n{command}(): READ_AFTER_WRITE hazard detected. Shader stage S reads VkImageView \
                 0x1, which was previously written during an image layout transition initiated by \
                 vkCmdPipelineBarrier.\nThe image is referenced by descriptor binding 0 \
                 (VK_DESCRIPTOR_TYPE_{descriptor}), image layout VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL."
            )])
        };
        assert_eq!(read("vkCmdDrawIndexed", "SAMPLED_IMAGE"), 0);
        assert_eq!(read("vkCmdDispatch", "COMBINED_IMAGE_SAMPLER"), 0);
        assert_eq!(read("vkCmdDispatch", "SAMPLED_IMAGE"), 1);
        assert_eq!(read("vkCmdDraw", "SAMPLED_IMAGE"), 1);
    }

    #[test]
    fn a_clear_may_race_only_with_the_end_of_subpasses() {
        let clear = |earlier: &str| {
            left(&[&format!(
                "ERROR: Report\nvkQueueSubmit(): WRITE_AFTER_WRITE hazard detected. vkCmdBeginRenderPass clears \
                 the color aspect of attachment 0, which was previously written {earlier}"
            )])
        };
        assert_eq!(clear("during an image layout transition initiated by vkCmdEndRenderPass"), 0);
        assert_eq!(clear("during an image layout transition initiated by vkCmdPipelineBarrier"), 1);
        assert_eq!(clear("at the end of the render pass instance by the attachment storeOp"), 1);
    }

    #[test]
    fn the_threaded_exit_excuses_the_devices_own_parts() {
        let list = |more: &str| {
            format!(
                "ERROR: Report\nvkDestroyInstance(): VkDevice 0x1 has 3 leaked objects that have not been \
                 destroyed.\nVkFence 0x2, VkBuffer 0x3{more}\nThe Vulkan spec states"
            )
        };
        assert_eq!(left(&[EXIT, &list("")]), 0);
        assert_eq!(left(&[&list("")]), 1);
        for more in [", VkImage 0x4", ", VkPipeline 0x4", ", VkSampler 0x4"] {
            assert_eq!(left(&[EXIT, &list(more)]), 1, "{more}");
        }
    }

    #[test]
    fn the_threaded_exit_excuses_two_plain_objects() {
        let (warning, object) = ("WARNING: ObjectDB instances leaked at exit", "Leaked instance: Object:1");
        assert_eq!(left(&[EXIT, warning, object, object]), 0);
        assert_eq!(left(&[EXIT, warning, "ERROR: other"]), 1);
        assert_eq!(left(&[warning, object, object]), 3);
        assert_eq!(left(&[EXIT, warning, object, object, object]), 4);
        assert_eq!(left(&[EXIT, warning, object, "Leaked instance: Node:1"]), 3);
    }
}
