//! A dialog with a progress bar and a Cancel button.

use godot::classes::{AcceptDialog, EditorInterface, ProgressBar};
use godot::prelude::*;

/// In pixels at an editor scale of 1.
const WIDTH: f32 = 320.0;

/// Dropping it closes it.
pub struct ProgressDialog {
    window: Gd<AcceptDialog>,
    bar: Gd<ProgressBar>,
}

impl ProgressDialog {
    /// `cancel` is called when the user closes it in any way.
    pub fn open(title: &str, cancel: &Callable) -> Option<Self> {
        let editor = EditorInterface::singleton();
        let mut parent = editor.get_base_control()?;
        let (mut window, mut bar) = (AcceptDialog::new_alloc(), ProgressBar::new_alloc());
        bar.set_custom_minimum_size(Vector2::new(WIDTH * editor.get_editor_scale(), 0.0));
        window.set_name("FluidProgress");
        window.set_title(title);
        window.set_ok_button_text("Cancel");
        window.add_child(&bar);
        window.connect("confirmed", cancel);
        window.connect("canceled", cancel);
        parent.add_child(&window);
        window.popup_centered();
        Some(Self { window, bar })
    }

    pub fn show(&mut self, ratio: f64) {
        self.bar.set_as_ratio(ratio);
    }
}

impl Drop for ProgressDialog {
    fn drop(&mut self) {
        if self.window.is_instance_valid() {
            self.window.hide();
            self.window.queue_free();
        }
    }
}
