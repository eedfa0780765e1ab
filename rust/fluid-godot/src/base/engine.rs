//! Questions about how Godot runs, and requests to it.

use std::sync::LazyLock;

use godot::classes::{DisplayServer, Engine, Os, RenderingServer};
use godot::init::GdextBuild;
use godot::prelude::*;
use parking_lot::Mutex;

/// Whether Godot runs without a display, and so draws nothing.
pub fn is_headless() -> bool {
    static HEADLESS: LazyLock<bool> = LazyLock::new(|| DisplayServer::singleton().get_name() == "headless");
    *HEADLESS
}

/// Whether a player watches frames come in real time, and so would see a long one. Movie Maker and `--fixed-fps` give
/// every frame the same length, however long it takes. Godot hides that argument from scripts.
pub fn keeps_real_time() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        !is_headless()
            && Engine::singleton().get_write_movie_path().is_empty()
            && !std::env::args_os().any(|argument| argument == "--fixed-fps")
    });
    *ANSWER
}

/// Whether Godot draws with a RenderingDevice. One may exist even if not, as compressing an image makes one.
pub fn renders_with_device() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        !is_headless() && RenderingServer::singleton().get_current_rendering_method() != "gl_compatibility"
    });
    *ANSWER
}

/// Whether Godot draws with the Forward+ renderer.
pub fn is_forward_plus() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        !is_headless() && RenderingServer::singleton().get_current_rendering_method() == "forward_plus"
    });
    *ANSWER
}

/// Whether Godot draws with the Compatibility renderer.
pub fn is_compatibility() -> bool {
    !(renders_with_device() || is_headless())
}

/// Whether a viewport with HDR 2D has ten bits a colour and two of alpha, as on Mobile before Godot 4.6.
pub fn hdr_has_ten_bits() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| {
        GdextBuild::before_api("4.6")
            && RenderingServer::singleton().get_current_rendering_method() == "mobile"
    });
    *ANSWER
}

/// Whether a shader that writes `PREMUL_ALPHA_FACTOR` can crash the game. On Forward+ before Godot 4.6, it does not
/// compile for TAA or anything else that needs the advanced variants (godot#112801).
pub fn premul_alpha_factor_is_broken() -> bool {
    GdextBuild::before_api("4.6") && is_forward_plus()
}

/// Whether Godot leaves this frame out, as while every window is minimised. Asking the display is slow.
pub fn skips_drawing() -> bool {
    let display = DisplayServer::singleton();
    let can_draw = |window: &i32| display.window_can_draw_ex().window_id(*window).done();
    !RenderingServer::singleton().is_render_loop_enabled()
        || !(display.window_can_draw()
            || display.has_additional_outputs()
            || display.get_window_list().as_slice().iter().any(can_draw))
}

/// The main loop, unless it is no tree or is gone.
pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// Has the next frame drawn. In low-processor mode, as in the editor, Godot draws only after a change, and forgets
/// those made in `frame_pre_draw`.
pub fn redraw() {
    if Os::singleton().is_in_low_processor_usage_mode() {
        let mut server = RenderingServer::singleton();
        let canvas = server.canvas_create();
        server.canvas_set_modulate(canvas, Color::WHITE);
        server.free_rid(canvas);
    }
}

/// Does `work` now if this is the render thread, and otherwise after what the RenderingServer has been told so far.
pub fn on_render_thread(work: impl FnOnce() + Send + 'static) {
    let mut server = RenderingServer::singleton();
    if server.is_on_render_thread() {
        return work();
    }
    let work = Mutex::new(Some(work));
    server.call_on_render_thread(&Callable::from_sync_fn("fluid_fx", move |_| {
        work.lock().take().into_iter().for_each(|work| work())
    }));
}
