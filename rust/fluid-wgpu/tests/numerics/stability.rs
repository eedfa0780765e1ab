//! No setting that the inspector offers makes the fields blow up.

use fluid_shaders::ink::shared::MAX_DENSITY;
use fluid_sim::ink::*;
use glam::{Affine2, UVec2, Vec2, Vec4};

use crate::lab::Lab;

const SIZE: UVec2 = UVec2::new(45, 30);

/// One end or the other of each of the inspector's sliders.
fn extreme_settings(random: &mut fastrand::Rng) -> Settings {
    let mut either = |low: f32, high: f32| if random.bool() { low } else { high };
    Settings {
        pressure_iterations: either(1.0, 20.0) as u32,
        pressure_retention: either(0.0, 1.0).max(either(0.0, 1.0)),
        viscosity: artistic::viscosity(either(0.0, 1.0) * either(0.0, 100.0)),
        confinement: artistic::confinement(either(0.0, 1000.0)),
        max_speed: 10.0,
        edges: [random.choice([Edge::Open, Edge::Slip, Edge::Wrap]).unwrap(); 4],
        ..Default::default()
    }
}

fn violent_brush(random: &mut fastrand::Rng) -> BrushInput {
    let place = Vec2::new(random.f32(), random.f32()) * SIZE.as_vec2();
    let mut brush = BrushInput::round(
        Contact::Stroke(0),
        place,
        1.0 + 30.0 * random.f32().powi(3),
        Vec4::new(1.0, 0.5, 0.0, 5.0),
    );
    brush.paint = brush.paint.map(|paint| Paint {
        blend: 1.0,
        diffusivity: artistic::diffusivity(random.f32()),
        ..paint
    });
    brush.push = Push {
        pull: artistic::pull(300.0, 5.0),
        cap: artistic::pull_cap(30.0),
        scatter: 4.0,
        full_speed: 0.1,
        drag: 0.0,
    };
    brush.spray = Some(Spray {
        aim: Aim::Motion,
        keeps_direction: true,
        sweeps: true,
        half_angle: 3.0 * random.f32(),
        force: 1.0,
        speed_gain: 4.0,
        limit: 1.0,
        outflow: 1.0,
        add_scale: 5.0,
        cap_scale: 10.0,
    });
    brush
}

/// Runs `steps` frames of any length for each seed: half of them with violent input, half left alone.
fn stays_bounded(seeds: std::ops::Range<u64>, steps: u32) {
    for seed in seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut lab = Lab::new(SIZE, 1.0, extreme_settings(&mut random));
        let field = ForceInput {
            transform: Affine2::from_translation(0.5 * SIZE.as_vec2()),
            shape: ForceShape::Circle(14.0),
            mode: ForceMode::Radial,
            strength: if random.bool() { 10.0 } else { -10.0 },
            vortex: 10.0,
            softness: 0.25,
            profile: None,
        };
        let mut fastest = 0.0_f32;
        for step in 0..steps {
            let driven = step / 50 % 2 == 0;
            lab.forces = Vec::from_iter(driven.then(|| field.clone()));
            let brushes = Vec::from_iter(driven.then(|| violent_brush(&mut random)));
            lab.step(
                random.choice([1.0 / 60.0, 1.0 / 60.0, 1.0 / 45.0, 1.0 / 240.0, 1e-5]).unwrap(),
                &brushes,
            );
            if step % 25 == 24 {
                let speed = lab.faces().top_speed();
                // A face may pass the limit by what the pressure adds after it was applied.
                assert!(
                    speed < 10.0 * lab.settings.max_speed,
                    "seed {seed}, step {step}: {speed}, {:?}",
                    lab.settings
                );
                assert!(
                    lab.read(Texture::Ink)
                        .iter()
                        .all(|texel| texel.min_element() >= 0.0 && texel.w <= MAX_DENSITY),
                    "seed {seed}"
                );
                assert!(
                    Texture::ALL
                        .iter()
                        .all(|texture| lab.read(*texture).iter().all(|texel| texel.is_finite())),
                    "seed {seed}"
                );
                fastest = fastest.max(speed);
            }
        }
        println!("seed {seed}: at most {fastest:.1} areas a second");
        assert!(fastest > 0.0, "seed {seed} moved nothing");
    }
}

#[test]
fn extreme_settings_stay_bounded() {
    stays_bounded(0..8, 100);
}

#[test]
#[ignore = "long"]
fn extreme_settings_stay_bounded_for_10000_steps() {
    stays_bounded(0..8, 10_000);
}

#[test]
fn an_undriven_flow_never_gains_energy() {
    for (edge, pressure_iterations) in [(Edge::Open, 10), (Edge::Slip, 10), (Edge::Wrap, 10), (Edge::Slip, 1)]
    {
        let mut lab = Lab::new(
            UVec2::new(63, 45),
            1.0,
            Settings { edges: [edge; 4], pressure_iterations, ..Default::default() },
        );
        // About ten cells a step, as at the default speed limit.
        lab.step(
            1.0 / 60.0,
            &[BrushInput::round(Contact::Splat(Vec2::new(560.0, 200.0)), Vec2::splat(20.0), 12.0, Vec4::ONE)],
        );
        let start = lab.faces().energy();
        (0..200).for_each(|_| lab.step_flow(1.0 / 60.0));
        let left = lab.faces().energy() / start;
        println!("{edge:?}, {pressure_iterations} iterations: {left:.3} of the energy");
        assert!(left < 1.0);
    }
}

#[test]
fn moving_the_area_adds_no_energy() {
    for (edge, shift) in
        [(Edge::Open, Vec2::new(17.0, 0.0)), (Edge::Open, Vec2::new(-3.0, 9.0)), (Edge::Slip, Vec2::X * 9.0)]
    {
        let mut lab =
            Lab::new(UVec2::new(288, 112), 0.5, Settings { edges: [edge; 4], ..Default::default() });
        let splat = |lab: &Lab| {
            BrushInput::round(
                Contact::Splat(Vec2::X * 100.0),
                lab.area.origin + Vec2::new(220.0, 56.0),
                8.0,
                Vec4::ONE,
            )
        };
        lab.step(1.0 / 60.0, &[splat(&lab)]);
        let each = lab.faces().energy();
        for step in 0..24 {
            lab.area.origin += shift;
            lab.step(1.0 / 60.0, &Vec::from_iter((step % 4 == 0).then(|| splat(&lab))));
        }
        // Seven splats in a row reinforce each other a little.
        assert!(
            lab.faces().energy() < 9.0 * each,
            "{edge:?}, {shift}: {} splats' worth",
            lab.faces().energy() / each
        );
    }
}
