//! The viewports that this frame's brushes and forces read.

use super::ink;
use crate::runtime::ReadViewport;

/// Has this frame's passes wait for `viewport`.
pub fn read(viewport: ReadViewport) {
    let ink = ink();
    let mut reads = ink.reads.borrow_mut();
    if !reads.contains(&viewport) {
        reads.push(viewport);
    }
}

/// Runs `work`, and forgets what it has read unless it returns true.
pub(super) fn read_if(work: impl FnOnce() -> bool) {
    let ink = ink();
    let before = ink.reads.borrow().len();
    if !work() {
        ink.reads.borrow_mut().truncate(before);
    }
}
