//! A large simulation that skips its empty tiles, against the same one stepped whole.

use fluid_sim::ink::*;
use glam::{Affine2, UVec2, Vec2, Vec4};

use crate::lab::Lab;

/// The least flow that has tiles, with ink of the same resolution.
const SIZE: UVec2 = UVec2::new(1024, 512);
const DELTA: f32 = 1.0 / 60.0;

/// An oily fluid. In a thin one, a nudge of a hundredth of a texel soon changes the whole picture too.
fn settings(edge: Edge, skips_tiles: bool) -> Settings {
    Settings {
        edges: [edge; 4],
        pressure_retention: 0.999,
        viscosity: artistic::viscosity(0.45),
        confinement: artistic::confinement(10.0),
        max_speed: 2.4,
        still_below: 0.006,
        clear_below: 0.06,
        lift: Vec2::NEG_Y * artistic::gravity(0.5),
        cooling: 1.0,
        skips_tiles,
        ..Default::default()
    }
}

/// A warm brush on the corner of four tiles, which sways.
fn flame(step: u32) -> BrushInput {
    let place = Vec2::new(320.0 + 20.0 * (0.1 * step as f32).sin(), 384.0);
    BrushInput { temperature: 1.0, ..BrushInput::round(Contact::Stroke(0), place, 12.0, Vec4::ONE) }
}

/// The summed difference in density, as a share of the ink, after `steps`. It also checks that tiles were skipped.
fn difference(edge: Edge, steps: u32, obstacles: impl Fn(u32) -> Vec<ObstacleInput>) -> f32 {
    let [(dense, _), (sparse, skipping_steps)] = [false, true].map(|skips| {
        let mut lab = Lab::new(SIZE, 1.0, settings(edge, skips));
        let skips_in = |step: &u32| {
            let is_listed = std::cell::Cell::new(false);
            lab.obstacles = obstacles(*step);
            lab.run(DELTA, &[flame(*step)], |kernel| {
                is_listed.set(is_listed.get() || kernel == "ListTiles");
                true
            });
            is_listed.get()
        };
        let count = (0..steps).filter(skips_in).count();
        (lab.density(), count)
    });
    assert!(skipping_steps as u32 > steps * 3 / 4, "it skipped in {skipping_steps} steps of {steps}");
    let apart: f32 = dense.iter().zip(&sparse).map(|(a, b)| (a - b).abs()).sum();
    let share = apart / dense.iter().sum::<f32>();
    println!("{edge:?}, {steps} steps: the pictures differ by {:.2}%", 100.0 * share);
    share
}

/// A ledge over the flame, a far wall, and a ball that rolls through the smoke.
fn level(step: u32) -> Vec<ObstacleInput> {
    let at = |x: f32, y: f32| Affine2::from_translation(Vec2::new(x, y));
    let block = |half: Vec2, transform| Outline { form: Form::Rectangle(half), transform };
    let ball = |step: u32| at(200.0 + 2.0 * step as f32, 340.0);
    let blocks =
        [block(Vec2::new(30.0, 6.0), at(300.0, 300.0)), block(Vec2::new(8.0, 150.0), at(800.0, 300.0))];
    let resting = blocks.map(|outline| ObstacleInput { before: outline.transform, outline });
    let outline = Outline { form: Form::Capsule(10.0, 0.0), transform: ball(step + 1) };
    resting.into_iter().chain([ObstacleInput { outline, before: ball(step) }]).collect()
}

#[test]
fn a_flame_between_walls_looks_the_same() {
    assert!(difference(Edge::Slip, 30, |_| vec![]) < 0.01);
}

#[test]
#[ignore = "long"]
fn a_flame_in_the_open_looks_the_same() {
    assert!(difference(Edge::Open, 60, |_| vec![]) < 0.03);
}

#[test]
#[ignore = "long"]
fn a_flame_among_obstacles_looks_the_same() {
    assert!(difference(Edge::Open, 60, level) < 0.03);
}
