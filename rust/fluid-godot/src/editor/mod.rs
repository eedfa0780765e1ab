//! What the nodes share in the editor.

mod help;
mod overlay;
mod progress;
mod sketch;
mod undo;

pub use self::overlay::edited_nodes;
pub use self::progress::ProgressDialog;
pub use self::sketch::{Pen, Sketch};
pub use self::undo::add_children_undoably;
