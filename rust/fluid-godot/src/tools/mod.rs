//! What the editor adds to the nodes, and the nodes that are tools themselves.

mod bake;
pub mod first_import;
mod gizmos_3d;
mod handles;
mod help;
mod overlay;
mod placing;
mod preset;
mod preview;
