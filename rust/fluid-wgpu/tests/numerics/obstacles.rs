//! Flow around solids.

use fluid_sim::ink::*;
use glam::{Affine2, UVec2, Vec2, Vec4};

use crate::lab::{Lab, grid};

fn resting(form: Form, transform: Affine2) -> ObstacleInput {
    ObstacleInput { outline: Outline { form, transform }, before: transform }
}

/// The Strouhal number behind a cylinder `diameter` cells across, at Re 100, with 5% of the channel blocked.
fn strouhal_number(diameter: u32) -> f32 {
    const SPEED: f32 = 0.5;
    let size = UVec2::new(24, 20) * diameter;
    let width = diameter as f32 / size.y as f32;
    let edges = [Edge::Inflow(SPEED), Edge::Open, Edge::Slip, Edge::Slip];
    let mut lab =
        Lab::new(size, 1.0, Settings { edges, viscosity: SPEED * width / 100.0, ..Default::default() });
    let centre = Vec2::new(9.0, 10.0) * diameter as f32;
    lab.obstacles.push(resting(Form::Capsule(0.5 * diameter as f32, 0.0), Affine2::from_translation(centre)));
    // A sideways nudge in the wake starts the shedding.
    let wake = centre + Vec2::X * 1.5 * diameter as f32;
    lab.project(
        &lab.sample(|p| Vec2::new(SPEED, SPEED * f32::from(p.distance(wake / size.y as f32) < width))),
    );

    // The stream moves a cell a step.
    let dt = 1.0 / (size.y as f32 * SPEED);
    let (mut upswings, mut before) = (Vec::new(), 0.0);
    for step in 0..60 * diameter {
        lab.step_flow(dt);
        let sway = lab.faces().at(wake.as_uvec2()).y;
        if before < 0.0 && sway >= 0.0 && step > 30 * diameter {
            upswings.push((step as f32 - sway / (sway - before)) * dt);
        }
        before = sway;
    }
    assert!(upswings.len() >= 3, "it sheds");
    let number = width / SPEED * (upswings.len() - 1) as f32 / (upswings[upswings.len() - 1] - upswings[0]);
    println!("cylinder of {diameter} cells: Strouhal number {number:.4}");
    number
}

/// Williamson 1989 measured 0.164 at Re 100.
#[test]
#[ignore = "long"]
fn a_coarse_cylinder_sheds_vortices_at_the_measured_rate() {
    assert!((strouhal_number(8) / 0.164 - 1.0).abs() <= 0.1);
}

#[test]
#[ignore = "long"]
fn a_cylinder_sheds_vortices_at_the_measured_rate() {
    assert!((strouhal_number(20) / 0.164 - 1.0).abs() <= 0.1);
}

#[test]
fn no_ink_crosses_a_wall_of_two_cells() {
    let size = UVec2::new(96, 64);
    // At 10 areas a second the jet covers as many cells a step as the default limit does on the default grid.
    for (tilt, scale, diffusion) in [(0.0, 0.5, 0.06), (0.6, 0.5, 10.0), (0.3, 1.0, 10.0)] {
        let mut lab =
            Lab::new(size, scale, Settings { edges: [Edge::Open; 4], max_speed: 20.0, ..Default::default() });
        let wall = Affine2::from_angle_translation(tilt, Vec2::new(50.3, 32.0));
        lab.obstacles.push(resting(Form::Rectangle(Vec2::new(2.0 / scale, 400.0)), wall));
        let mut jet =
            BrushInput::round(Contact::Splat(Vec2::X * 20.0 * 64.0), Vec2::new(36.0, 32.0), 8.0, Vec4::ONE);
        jet.paint = jet.paint.map(|paint| Paint { diffusivity: artistic::diffusivity(diffusion), ..paint });
        for _ in 0..100 {
            lab.step(1.0 / 60.0, &[jet]);
        }
        let beyond = |texel: &UVec2| wall.inverse().transform_point2(texel.as_vec2() + 0.5).x > 0.0;
        let leaked: f32 = grid(size)
            .zip(lab.density())
            .filter(|(texel, _)| beyond(texel))
            .map(|(_, density)| density)
            .sum();
        assert!(lab.total_ink() > 200.0 && leaked == 0.0, "tilt {tilt}: {leaked} of {}", lab.total_ink());
    }
}

/// Rooms with doors, some of them sealed, as a tile map has.
fn maze(random: &mut fastrand::Rng, size: UVec2) -> Vec<ObstacleInput> {
    let wall = |_| {
        let (length, thickness) = (10.0 + 120.0 * random.f32(), 2.0 + 10.0 * random.f32().powi(3));
        let turn = std::f32::consts::FRAC_PI_2 * random.choice([0.0, 1.0, 0.0, 1.0, 0.4]).unwrap();
        let place = Vec2::new(random.f32(), random.f32()) * size.as_vec2();
        resting(Form::Rectangle(Vec2::new(length, thickness)), Affine2::from_angle_translation(turn, place))
    };
    (0..14).map(wall).collect()
}

#[test]
fn the_pressure_settles_in_any_maze() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = UVec2::new(random.u32(70..150), random.u32(70..110));
        let edges = [[Edge::Open, Edge::Slip, Edge::Wrap][seed as usize % 3]; 4];
        let mut lab = Lab::new(size, 1.0, Settings { edges, pressure_retention: 0.0, ..Default::default() });
        lab.obstacles = maze(&mut random, size);
        let splat =
            [BrushInput::round(Contact::Splat(Vec2::new(50.0, 20.0)), 0.5 * size.as_vec2(), 25.0, Vec4::ONE)];
        lab.step(1.0 / 60.0, &splat);
        let (injected, energy) = (lab.faces().divergence(), lab.faces().energy());

        lab.settings.pressure_retention = 0.999;
        lab.simulation.clear();
        lab.step(1.0 / 60.0, &splat);
        let first = lab.faces().divergence() / injected;
        (0..40).for_each(|_| lab.step_flow(1.0 / 60.0));
        let later = lab.faces().divergence() / injected;
        println!("seed {seed}: {:.1}% left after a step, {:.2}% after 40", 100.0 * first, 100.0 * later);
        assert!(first <= 0.12 && later <= 0.02 && lab.faces().energy() < energy, "seed {seed}");
    }
}

#[test]
fn a_piston_moves_the_fluid_at_its_own_speed() {
    let edges = [Edge::Open, Edge::Open, Edge::Slip, Edge::Slip];
    let mut lab = Lab::new(UVec2::new(96, 32), 1.0, Settings { edges, ..Default::default() });
    let at = |step: u32| Affine2::from_translation(Vec2::new(20.0 + 0.4 * step as f32, 16.0));
    for step in 1..40 {
        let outline = Outline { form: Form::Rectangle(Vec2::new(8.0, 40.0)), transform: at(step) };
        lab.obstacles = vec![ObstacleInput { outline, before: at(step - 1) }];
        lab.step(1.0 / 60.0, &[]);
    }
    for x in [8, 60, 90] {
        let speed = lab.faces().at(UVec2::new(x, 10)).x * 32.0;
        assert!((speed / 24.0 - 1.0).abs() < 0.05, "{speed} pixels a second at {x}");
    }
}
