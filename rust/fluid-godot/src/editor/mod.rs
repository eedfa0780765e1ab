//! What the nodes share in the editor.

mod help;
mod overlay;
mod sketch;
mod undo;

pub use self::sketch::{Pen, Sketch};
pub use self::undo::add_children_undoably;
