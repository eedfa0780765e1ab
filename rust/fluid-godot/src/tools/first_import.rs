//! Keeps a project's first `--headless --import` from crashing as it exits (godotengine/godot#111048).
//!
//! An editor that finds a new extension reloads its help on a thread, which then queues a call. An import quits
//! before that call is made, and makes it when the help is gone.

use godot::classes::{EditorInterface, Engine};
use godot::prelude::*;

use crate::base::engine::is_headless;

/// Call it when the library has been loaded into an editor.
pub fn await_help() {
    let is_found_late = Engine::singleton().get_main_loop().is_some();
    if is_found_late && is_headless() {
        // Opening a page of the help waits for that thread.
        let open = |_: &[&Variant]| {
            EditorInterface::singleton()
                .get_script_editor()
                .inspect(|it| it.clone().goto_help("class_name:Object"));
        };
        Callable::from_fn("fluid_fx_await_help", open).call_deferred(&[]);
    }
}
