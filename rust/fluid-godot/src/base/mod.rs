//! What everything else builds on.

pub mod convert;
pub mod diagnostics;
pub mod engine;
pub mod gizmo_lines;
pub mod helper;
pub mod instance;
pub mod lines_3d;
pub mod owned;
pub mod properties;
pub mod relay;
pub mod undo;
pub mod watch;
