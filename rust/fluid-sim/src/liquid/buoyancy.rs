//! How a liquid moves a rigid body.
//!
//! The load is a few frames old, which would make a light body shake. So the lift is brought up to date by how far the
//! body has sunk since, the body counts as heavier by the liquid that it has to move, and drag is implicit.

use glam::Vec3;

/// The mass of liquid that moves with a body, over that which it displaces.
const ADDED_MASS: f32 = 0.7;
/// The drag of a wet surface: a speed in radii per second at which it sweeps liquid along, and a share of its own speed.
const SKIN_DRAG: f32 = 0.5;
const FORM_DRAG: f32 = 0.5;
/// The damping ratio of bobbing, which stands for the waves that a body makes.
const BOBBING: f32 = 0.4;
/// Seconds by which a torque may be late.
const DELAY: f32 = 0.08;

/// What the liquid does to a body, in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    /// Where the body's centre of mass was, and about how far it reaches from there.
    pub centre: Vec3,
    /// See `centre`.
    pub radius: f32,
    /// The force of the static pressure, as a volume of liquid of that weight.
    pub displaced: Vec3,
    /// Its torque, in the same terms.
    pub moment: Vec3,
    /// The velocity of the liquid nearby.
    pub flow: Vec3,
    /// The surface that is under.
    pub wet_area: f32,
    /// The area of its cut with the liquid's surface.
    pub waterline: f32,
}

/// A rigid body now, in cells. Masses are in cells of liquid.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Floater {
    pub centre: Vec3,
    pub mass: f32,
    /// Its mean moment of inertia.
    pub inertia: f32,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// What the physics engine is about to accelerate it by.
    pub weight: Vec3,
}

impl Load {
    /// The changes to a body's velocity and spin in `dt` seconds. `viscosity` is the liquid's, from 0 to 1.
    pub fn impulse(&self, body: &Floater, gravity: Vec3, viscosity: f32, dt: f32) -> (Vec3, Vec3) {
        let (up, pull) = ((-gravity).normalize_or_zero(), gravity.length());
        let (volume, waterline) = (self.displaced.dot(up).max(0.0), self.waterline.max(0.0));
        let sunk = (self.centre - body.centre).dot(up).clamp(-self.radius, self.radius);
        let lift = (self.displaced + up * (waterline * sunk).max(-volume)) * pull;
        let (mass, stiffness) = (body.mass + ADDED_MASS * volume, waterline * pull);
        let slip = self.flow - body.velocity;
        let drag = self.wet_area
            * (SKIN_DRAG * (1.0 + 30.0 * viscosity.powi(2)) * self.radius + FORM_DRAG * slip.length());

        let push = (lift + body.mass * body.weight + drag * slip) * dt;
        let bobbing = 2.0 * BOBBING * (stiffness * mass).sqrt() + stiffness * dt;
        let rise = (push.dot(up) + bobbing * slip.dot(up) * dt) / (mass + (drag + bobbing) * dt);
        let change = up * rise + (push - up * push.dot(up)) / (mass + drag * dt);

        let arm = 0.25 * self.radius.powi(2);
        let brake = arm * (drag + bobbing + stiffness * DELAY);
        let twist = (self.moment * pull - brake * body.spin) * dt
            / (body.inertia + arm * ADDED_MASS * volume + brake * dt);
        (change - body.weight * dt, twist)
    }
}
