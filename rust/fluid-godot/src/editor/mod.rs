//! What the nodes share in the editor.

mod undo;

pub use self::undo::add_children_undoably;
