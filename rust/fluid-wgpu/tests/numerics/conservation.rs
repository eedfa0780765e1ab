//! Flows move ink without making or destroying it.

use fluid_sim::ink::{BrushInput, Contact, Edge, ForceInput, ForceMode, ForceShape, Settings};
use glam::{Affine2, UVec2, Vec2, Vec4};

use crate::lab::{Lab, grid};

const SIZE: UVec2 = UVec2::new(128, 96);
const CENTRE: Vec2 = Vec2::new(64.0, 48.0);
const FIELD_RADIUS: f32 = 40.0;

/// After 1.5 s of a radial field over a disc of ink: the ink kept, and the factor on the ink near the centre.
fn after_radial_field(edge: Edge, strength: f32, fps: f32) -> (f32, f32) {
    let mut lab = Lab::new(SIZE, 0.5, Settings { edges: [edge; 4], ..Default::default() });
    lab.step(1.0 / fps, &[BrushInput::round(Contact::Stamp, CENTRE + 3.0, 34.0, Vec4::ONE)]);
    let central = |lab: &Lab| -> f32 {
        let near = |texel: &UVec2| texel.as_vec2().distance(CENTRE) < 0.3 * FIELD_RADIUS;
        grid(SIZE).zip(lab.density()).filter(|(texel, _)| near(texel)).map(|(_, density)| density).sum()
    };
    let before = (lab.total_ink(), central(&lab));
    lab.forces.push(ForceInput {
        transform: Affine2::from_translation(CENTRE),
        shape: ForceShape::Circle(FIELD_RADIUS),
        mode: ForceMode::Radial,
        strength,
        vortex: 0.0,
        softness: 0.25,
        profile: None,
    });
    (0..(1.5 * fps) as u32).for_each(|_| lab.step(1.0 / fps, &[]));
    let result = (lab.total_ink() / before.0, central(&lab) / before.1);
    println!(
        "{edge:?}, strength {strength}, {fps} fps: {:.3} of the ink, {:.2} at the centre",
        result.0, result.1
    );
    result
}

/// Whether the share that is left is what the manual promises at this strength.
fn is_kept(share: f32, strength: f32) -> bool {
    (share - 1.0).abs() < if strength.abs() > 1.0 { 0.042 } else { 0.015 }
}

#[test]
fn suction_gathers_ink_and_keeps_its_amount() {
    for (edge, strength, fps) in
        [(Edge::Open, -1.0, 60.0), (Edge::Slip, -3.0, 60.0), (Edge::Wrap, -1.0, 144.0)]
    {
        let (kept, central) = after_radial_field(edge, strength, fps);
        assert!(is_kept(kept, strength) && central > 3.0);
    }
}

#[test]
fn blowing_clears_the_centre_and_keeps_the_amount() {
    for (edge, strength, fps) in [(Edge::Open, 1.0, 60.0), (Edge::Slip, 3.0, 60.0), (Edge::Wrap, 1.0, 144.0)]
    {
        let (kept, central) = after_radial_field(edge, strength, fps);
        assert!(is_kept(kept, strength) && central < 0.1);
    }
}

#[test]
fn a_closed_box_keeps_stirred_ink() {
    for edge in [Edge::Slip, Edge::Wrap] {
        let mut lab = Lab::new(SIZE, 0.5, Settings { edges: [edge; 4], ..Default::default() });
        lab.step(
            1.0 / 60.0,
            &[BrushInput::round(Contact::Splat(Vec2::new(90.0, 30.0)), CENTRE, 24.0, Vec4::ONE)],
        );
        let before = lab.total_ink();
        (0..120).for_each(|_| lab.step(1.0 / 60.0, &[]));
        let kept = lab.total_ink() / before;
        println!("{edge:?}: {kept:.3} of the ink");
        assert!((kept - 1.0).abs() < 0.055);
    }
}
