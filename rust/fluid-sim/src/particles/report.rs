//! What comes back from an emitter's steps.

use std::sync::Arc;

use fluid_shaders::particles::shared::*;
use glam::{Mat4, Vec3};
use parking_lot::Mutex;

/// The kinds of event that an emitter wants, or that one is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reports {
    /// A particle has struck an obstacle or water.
    pub hits: bool,
    /// A particle's life has ended, by age or by a hit.
    pub deaths: bool,
    /// A particle has fallen into water.
    pub splashes: bool,
}

/// Something that has befallen a particle, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// What it was.
    pub kind: Reports,
    /// Where.
    pub position: Vec3,
    /// The normal of what it hit, times the speed of that. Zero if it died of age.
    pub blow: Vec3,
    /// The particle's, in a hit.
    pub radius: f32,
}

#[derive(Default)]
struct Mail {
    step: u32,
    count: u32,
    events: Vec<Event>,
}

/// The latest live count that has come back, and the events that wait to be taken.
#[derive(Clone, Default)]
pub struct Tally(Arc<Mutex<Mail>>);

impl Reports {
    pub(super) fn bits(self) -> u32 {
        u32::from(self.hits) * EVENT_HIT
            + u32::from(self.deaths) * EVENT_DEATH
            + u32::from(self.splashes) * EVENT_SPLASH
    }
}

impl Tally {
    /// The live count, if one has come back from step `since` or a later one. Steps count from 1.
    pub fn since(&self, since: u32) -> Option<u32> {
        let mail = self.0.lock();
        (mail.step >= since.max(1)).then_some(mail.count)
    }

    /// Whether any event waits.
    pub fn has_events(&self) -> bool {
        !self.0.lock().events.is_empty()
    }

    /// Those that have come back since the last call.
    pub fn take_events(&self) -> Vec<Event> {
        std::mem::take(&mut self.0.lock().events)
    }

    /// The bytes of `counts` that a step's report has.
    pub(super) fn bytes(step: &Step) -> u32 {
        4 * (EVENTS + if step.reports == 0 { 0 } else { MAX_EVENTS * EVENT_WORDS })
    }

    pub(super) fn take_report(&self, bytes: &[u8], to_world: Mat4) {
        let Some((head, rest)) = bytes.split_first_chunk::<{ 4 * EVENTS as usize }>() else { return };
        let head: [u32; EVENTS as usize] = bytemuck::cast(*head);
        let listed = rest.as_chunks::<{ 4 * EVENT_WORDS as usize }>().0;
        let mut listed = listed[..listed.len().min(head[EVENT_COUNT as usize] as usize)].to_vec();
        // They are listed in any order, and a seed has to give the same particles from them.
        listed.sort_unstable();
        let event = |bytes: [u8; 4 * EVENT_WORDS as usize]| {
            let [x, y, z, kind, blow @ .., radius]: [f32; EVENT_WORDS as usize] = bytemuck::cast(bytes);
            let is = |bit: u32| kind.to_bits() & bit != 0;
            Event {
                kind: Reports { hits: is(EVENT_HIT), deaths: is(EVENT_DEATH), splashes: is(EVENT_SPLASH) },
                position: to_world.transform_point3(Vec3::new(x, y, z)),
                blow: to_world.transform_vector3(blow.into()),
                radius,
            }
        };
        let mut mail = self.0.lock();
        (mail.step, mail.count) = (head[STEP_NUMBER as usize], head[LIVE_COUNT as usize]);
        mail.events.extend(
            listed.into_iter().map(event).filter(|it| it.position.is_finite() && it.blow.is_finite()),
        );
    }
}
