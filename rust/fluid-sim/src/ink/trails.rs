//! The trails of all the brushes that one simulation is told of, and whether they touch its area.

use fluid_gpu::HashMap;
use fluid_shaders::ink::shared::{BLEED_REACH, WAKE_REACH};
use glam::{BVec2, Vec2};

use crate::ink::area::half_box;
use crate::ink::trail::{Path, Trail};
use crate::ink::{Area, BrushInput, Contact};

/// No part of a stamp acts further from its centre than this many times its size.
pub const STAMP_REACH: f32 = WAKE_REACH.max(1.0 + BLEED_REACH);

#[derive(Default)]
pub(crate) struct Trails {
    /// By the brush's key, with the last round that had it.
    known: HashMap<(u64, u32), (Trail, u32)>,
    round: u32,
    /// What the next round takes every stroke for, if the way that it came is not to be painted.
    restart: Option<Restart>,
}

#[derive(Clone, Copy, PartialEq)]
enum Restart {
    New,
    /// It has rested where it is now.
    Resting,
}

impl Trails {
    pub fn lift(&mut self) {
        self.known.clear();
        self.restart.get_or_insert(Restart::New);
    }

    /// Has every stroke go on from where it is in the next round, without the extra ink of a first stamp.
    pub fn resume(&mut self) {
        self.known.clear();
        self.restart = Some(Restart::Resting);
    }

    /// Moves on by `delta` seconds, visits the path of each brush that is down, and forgets those that are gone.
    pub fn follow(&mut self, brushes: &[BrushInput], delta: f32, mut visit: impl FnMut(&BrushInput, Path)) {
        self.round = self.round.wrapping_add(1);
        let restart = self.restart.take();
        for brush in brushes {
            let new = || match (restart, brush.came_from) {
                (Some(Restart::Resting), _) if matches!(brush.contact, Contact::Stroke(_)) => {
                    (Trail::arriving(brush, brush.pose.pivot), 0)
                }
                (None, Some(pivot)) => (Trail::arriving(brush, pivot), 0),
                _ => (Trail::new(brush), 0),
            };
            let (trail, seen) = self.known.entry(brush.key).or_insert_with(new);
            *seen = self.round;
            let path = match brush.contact {
                Contact::Stamp | Contact::Splat(_) => trail.stamp(brush),
                Contact::Lifted | Contact::Stroke(_) => trail.follow(brush, delta),
            };
            if brush.contact != Contact::Lifted {
                visit(brush, path);
            }
        }
        self.known.retain(|_, (_, seen)| *seen == self.round);
    }

    /// Whether a brush touches `area` on its way through this frame. Along an axis that `wraps`, a stamp comes in
    /// from up to one area away.
    pub fn touches(&self, brush: &BrushInput, area: Area, wraps: BVec2) -> bool {
        let reach = STAMP_REACH * half_box(brush.pose.basis) + Vec2::select(wraps, area.size, Vec2::ZERO);
        let overlaps = |way: Vec2| {
            let (a, b) = (brush.pose.centre(), brush.pose.centre() + way);
            (a.min(b) - reach).cmplt(area.origin + area.size).all()
                && (a.max(b) + reach).cmpgt(area.origin).all()
        };
        let before =
            || self.known.get(&brush.key).map_or(brush.came_from, |(trail, _)| trail.pivot_before(brush));
        brush.contact != Contact::Lifted
            && (overlaps(Vec2::ZERO) || before().is_some_and(|pivot| overlaps(pivot - brush.pose.pivot)))
    }

    /// Whether `brush` begins a stroke.
    pub fn is_new_stroke(&self, brush: &BrushInput) -> bool {
        matches!(brush.contact, Contact::Stroke(_))
            && self.known.get(&brush.key).is_none_or(|(trail, _)| trail.pivot_before(brush).is_none())
    }
}
