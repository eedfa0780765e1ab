//! What a 2D or 3D sensor knows of the liquids that it is in.

use glam::Vec3;
use godot::prelude::*;

/// The share of the threshold at which a sensor leaves a liquid.
const EXIT_SHARE: f32 = 0.75;

/// What one liquid holds over one sensor.
#[derive(Clone, Copy)]
pub struct Wetting {
    pub sensor: InstanceId,
    pub liquid: InstanceId,
    pub submersion: f32,
    /// In global units per second.
    pub velocity: Vec3,
}

#[derive(Default)]
pub struct Immersion {
    pub submersion: f32,
    /// The mean over the part that is in liquid.
    pub velocity: Vec3,
    /// The liquids that it has entered.
    inside: Vec<InstanceId>,
}

impl Immersion {
    /// Takes a frame's readings. Returns the signals that are due, each with its liquid.
    pub fn take(&mut self, wettings: &[Wetting], threshold: f32) -> Vec<(&'static str, InstanceId)> {
        let sum: f32 = wettings.iter().map(|it| it.submersion).sum();
        self.submersion = sum.min(1.0);
        self.velocity = wettings.iter().map(|it| it.velocity * it.submersion).sum::<Vec3>() / sum.max(1e-6);
        let holds = |id: &InstanceId| {
            wettings.iter().any(|it| it.liquid == *id && it.submersion > EXIT_SHARE * threshold)
        };
        let mut signals: Vec<_> =
            self.inside.extract_if(.., |id| !holds(id)).map(|id| ("liquid_exited", id)).collect();
        for wetting in wettings.iter().filter(|it| it.submersion > threshold) {
            if !self.inside.contains(&wetting.liquid) {
                self.inside.push(wetting.liquid);
                signals.push(("liquid_entered", wetting.liquid));
            }
        }
        signals
    }
}
