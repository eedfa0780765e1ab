//! What the editor adds to the nodes, and the nodes that are tools themselves.

mod bake;
mod gizmos_3d;
mod help;
mod overlay;
mod preset;
mod preview;
