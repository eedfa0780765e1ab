//! What everything else builds on.

pub mod convert;
pub mod diagnostics;
pub mod engine;
pub mod gizmo_lines;
pub mod instance;
pub mod internal_child;
pub mod lines_3d;
pub mod owned;
pub mod properties;
pub mod relay;
pub mod undo;
pub mod watch;
