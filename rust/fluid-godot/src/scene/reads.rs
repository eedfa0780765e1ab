//! The viewports whose pictures this frame's passes read.

use super::scene;
use crate::runtime::{Frame, ReadViewport};

/// Has this frame's passes wait for `viewport`.
pub fn read(viewport: ReadViewport) {
    let scene = scene();
    let mut reads = scene.reads.borrow_mut();
    if !reads.contains(&viewport) {
        reads.push(viewport);
    }
}

/// Runs `work`, and forgets what it has read unless it returns true.
pub fn read_if(work: impl FnOnce() -> bool) {
    let scene = scene();
    let before = scene.reads.borrow().len();
    if !work() {
        scene.reads.borrow_mut().truncate(before);
    }
}

/// Tells the frame what has been read so far.
pub fn hand_to(frame: &mut Frame) {
    frame.reads.append(&mut scene().reads.borrow_mut());
}

/// For passes that have run outside a frame, with the pictures as they were. The viewports may be gone by the next.
pub fn forget() {
    scene().reads.borrow_mut().clear();
}
