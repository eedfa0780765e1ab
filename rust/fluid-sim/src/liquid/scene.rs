//! What the solver asks of the obstacles, forces and sensors around it, in either dimension.

use std::ops::Range;

use super::Body;
use super::passes::Passes;

/// An obstacle that stays within this many cells of its place lets the liquid sleep.
pub(super) const STILL: f32 = 0.1;

/// All that a liquid meets in one frame.
pub trait Scene: Clone + Default + PartialEq {
    /// Whether it has any obstacle, and any force.
    fn contents(&self) -> [bool; 2];

    /// Those that its obstacles belong to, up to [`MAX_BODIES`](super::MAX_BODIES).
    fn bodies(&self) -> &[Body];

    /// Whether its forces are those of `other`, and its obstacles are about where those are.
    fn is_near(&self, other: &Self) -> bool;

    /// Whether its sensors are those of `other`.
    fn senses_as(&self, other: &Self) -> bool;

    /// Puts the obstacles on the grid as they move through a part of the frame, unless those of `placed` are there
    /// and will do. Returns whether it did.
    fn place_solids(&self, passes: &mut Passes, placed: Option<&Self>, part: Range<f32>) -> bool;

    /// Puts the forces on the grid, as they are after so many seconds.
    fn place_forces(&self, passes: &mut Passes, time: f64, seed: u32);

    /// Reads the liquid for the sensors, and returns their keys.
    fn sense(&self, passes: &mut Passes) -> Vec<u64>;
}
