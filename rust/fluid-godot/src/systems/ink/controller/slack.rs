//! Spares a fitted area in the world from following each frame of a zoom or a shake.
//!
//! Every change of an area's size resamples its ink, and so blurs it a little.

use fluid_sim::ink::Area;
use glam::Vec2;

/// How many times as large as the view the area is made, and how much the view may then shrink.
const SLACK: f32 = 1.15;
/// The seconds for which the view must keep its size before the area fits it exactly again.
const SETTLING: f32 = 0.25;

/// How a view's size in the world has changed of late.
#[derive(Default)]
pub(super) struct Slack {
    /// The view's size in the last frame, on the screen and in the world.
    last: Option<(Vec2, Vec2)>,
    /// What is left of `SETTLING`.
    unsettled: f32,
    held: Option<Vec2>,
}

impl Slack {
    /// Notes a frame of `delta` seconds in which a screen of `pixels` shows `size` of the world.
    pub fn follow(&mut self, pixels: Vec2, size: Vec2, delta: f32) {
        let last = self.last.replace((pixels, size)).filter(|(last, _)| *last == pixels);
        match last {
            None => (self.unsettled, self.held) = (0.0, None),
            Some((_, last)) if last == size => {
                self.unsettled = (self.unsettled - delta).max(0.0);
                self.held.take_if(|_| self.unsettled == 0.0);
            }
            Some(_) => {
                // A single change is a cut, and is followed exactly.
                let goes_on = std::mem::replace(&mut self.unsettled, SETTLING) > 0.0;
                let fits = |held: &Vec2| held.cmpge(size).all() && held.cmple(SLACK * SLACK * size).all();
                self.held = self.held.filter(fits).or(goes_on.then_some(SLACK * size));
            }
        }
    }

    /// The area for `view`.
    pub fn around(&self, view: Area) -> Area {
        let size = self.held.map_or(view.size, |held| held.max(view.size));
        Area { origin: view.origin - 0.5 * (size - view.size), size }
    }
}
