//! The solver of smoke and fire against published flows and the laws that it has to keep.

use fluid_sim::volume::{Emitter, EmitterShape};
use glam::{IVec3, Mat4, Vec3, Vec4};

use crate::chamber::{Chamber, FRAME, Field, block, emitter};

fn everywhere(chamber: &Chamber, content: Vec4) -> Emitter {
    let half = 0.5 * chamber.simulation.memory.layout.size;
    emitter(EmitterShape::Box, half, half + 2.0, content)
}

fn ball(centre: Vec3, radius: f32, content: Vec4) -> Emitter {
    emitter(EmitterShape::Sphere, centre, Vec3::splat(radius), content)
}

#[test]
#[ignore]
fn the_lid_driven_cavity_is_as_albensoeder_and_kuhlmann_computed() {
    let (side, wall, lid) = (64.0, 4.0, 20.0);
    let mut chamber = Chamber::new(IVec3::splat(72), 8);
    chamber.settings.viscosity = lid * side / 1000.0;
    for axis in [Vec3::Z, Vec3::Y, Vec3::X] {
        chamber.scene.obstacles.push(block(axis * (wall + side + 9.0) - 9.0, Vec3::splat(81.0)));
        chamber.scene.obstacles.push(block(Vec3::splat(-9.0), 81.0 - axis * (81.0 - wall)));
    }
    let moving = chamber.scene.obstacles.last_mut().unwrap();
    moving.before = Mat4::from_translation(Vec3::NEG_Y * lid * FRAME) * moving.before;
    chamber.emitters.push(everywhere(&chamber, Vec4::X));
    chamber.run_for(35.0 * side / lid);

    let (velocity, mut worst) = (chamber.field("velocity"), 0.0_f32);
    // The velocity along `axis` at a place on the line `along`, by a cubic through the nearest four cells.
    let at = |along: Vec3, place: f32, axis: Vec3| {
        let cell = (place + 0.5) * side - 0.5;
        let first = (cell.floor() - 1.0).max(0.0);
        let term = |own: f32| {
            let texel = wall + 0.5 * side * (1.0 - along) + (first + own + 0.5) * along + 0.5 * axis;
            let others = [0.0, 1.0, 2.0, 3.0].into_iter().filter(|it| *it != own);
            velocity.sample(texel).truncate().dot(axis)
                * others.map(|it| (cell - first - it) / (own - it)).product::<f32>()
        };
        [0.0, 1.0, 2.0, 3.0].map(term).iter().sum::<f32>() / lid
    };
    for line in include_str!("albensoeder-kuhlmann-2005-cavity.tsv").lines().skip(2) {
        let [x, v, y, u] =
            [0, 1, 2, 3].map(|column| line.split('\t').nth(column).unwrap().parse::<f32>().unwrap());
        if x.abs() < 0.5 {
            let errors = [at(Vec3::X, x, Vec3::Y) - v, at(Vec3::Y, y, Vec3::X) - u];
            worst = errors.into_iter().map(f32::abs).fold(worst, f32::max);
        }
    }
    println!("it is off by {worst:.3} of the lid's speed at most");
    assert!(worst < 0.04);
}

/// Its root mean square over the cells that touch no open face.
fn divergence(velocity: &Field) -> f32 {
    let is_inner = |cell: IVec3| cell.min_element() > 0 && (velocity.size - cell).min_element() > 1;
    let outflow = |cell: IVec3| {
        (0..3).map(|axis| (velocity.at(cell + IVec3::AXES[axis]) - velocity.at(cell))[axis]).sum::<f32>()
    };
    velocity.texels().filter(|it| is_inner(it.0)).map(|it| outflow(it.0).powi(2)).sum::<f32>().sqrt()
}

fn divergence_is_removed(sizes: &[IVec3]) {
    for &cells in sizes {
        for case in ["a small jet", "a large jet", "heat and turbulence", "walls"] {
            let (mut chamber, size) = (Chamber::new(cells, 8), cells.as_vec3());
            let radius = if case == "a small jet" { 2.0 } else { 0.3 * size.min_element() };
            chamber.emitters.push(everywhere(&chamber, Vec4::X));
            if case == "heat and turbulence" {
                chamber.emitters.push(Emitter { flicker: 1.0, ..ball(0.5 * size, radius, Vec4::Y) });
                chamber.frame(FRAME);
                (chamber.settings.buoyancy, chamber.settings.turbulence) = (900.0, 100.0);
            } else {
                chamber.emitters.push(Emitter {
                    velocity: Vec3::new(30.0, 50.0, 10.0),
                    ..ball(0.5 * size, radius, Vec4::X)
                });
            }
            if case == "walls" {
                chamber.settings.has_floor = true;
                chamber
                    .scene
                    .obstacles
                    .push(block(size * Vec3::new(0.2, 0.6, 0.2), size * Vec3::new(0.7, 0.6, 0.9) + 2.0));
                chamber
                    .scene
                    .obstacles
                    .push(block(size * Vec3::new(0.55, 0.0, 0.0), size * Vec3::new(0.55, 0.5, 0.6) + 3.0));
            }
            chamber.frame(FRAME);
            let [before, after] = ["moved", "velocity"].map(|name| divergence(&chamber.field(name)));
            println!("{cells}, {case}: {:.1}% is left", 100.0 * after / before);
            // The coarse levels do not see a thin wall that lies within their cells.
            let most = if case == "walls" && cells.min_element() > 64 { 0.3 } else { 0.15 };
            assert!(before > 1.0 && after < most * before);
        }
    }
}

#[test]
fn a_step_leaves_little_divergence() {
    divergence_is_removed(&[IVec3::splat(24), IVec3::new(24, 72, 40)]);
}

#[test]
#[ignore]
fn a_step_leaves_little_divergence_on_large_grids() {
    divergence_is_removed(&[IVec3::splat(64), IVec3::splat(128), IVec3::new(200, 88, 136)]);
}

#[test]
fn no_smoke_crosses_a_wall_of_two_cells() {
    for offset in [0.0, 0.5] {
        let mut chamber = Chamber::new(IVec3::new(32, 16, 16), 12);
        let wall = 18.0 + offset;
        chamber.scene.obstacles.push(block(Vec3::new(wall, -9.0, -9.0), Vec3::new(wall + 2.0, 30.0, 30.0)));
        (chamber.settings.turbulence, chamber.settings.wisps) = (500.0, 1.0);
        chamber.settings.wind = Vec3::X * 100.0 * offset;
        chamber
            .emitters
            .push(Emitter { velocity: Vec3::X * 400.0, ..ball(Vec3::new(12.0, 8.0, 8.0), 4.0, Vec4::X) });
        chamber.run_for(0.6);
        let (before, beyond) =
            (chamber.amounts(|it| it.x < wall).x, chamber.amounts(|it| it.x > wall + 1.0).x);
        println!("{beyond} of {before} has crossed");
        assert!(before > 300.0 && beyond < 0.005 * before);
    }
}

#[test]
fn wind_carries_a_puff_whole_at_any_frame_rate() {
    for rate in [30, 120] {
        let mut chamber = Chamber::new(IVec3::new(48, 16, 16), 12);
        chamber.puff(ball(Vec3::splat(8.0), 4.0, Vec4::X));
        let before = chamber.amounts(|_| true).x;
        chamber.settings.wind = Vec3::X * 55.0;
        (0..rate / 2).for_each(|_| chamber.frame(1.0 / rate as f32));
        let behind = chamber.amounts(|it| it.x < 8.0 + 27.5).x / before;
        let near = chamber.amounts(|it| it.distance(Vec3::new(35.5, 8.0, 8.0)) < 5.5).x / before;
        println!("at {rate} frames a second {behind:.3} lags, and {near:.3} is near");
        assert!((behind - 0.5).abs() < 0.06 && (near - 1.0).abs() < 0.06);
    }
}

#[test]
fn burning_swells_by_the_exponential_of_its_expansion() {
    let mut chamber = Chamber::new(IVec3::splat(32), 8);
    chamber.puff(ball(Vec3::splat(16.0), 8.0, Vec4::new(0.0, 1.0, 1.0, 0.0)));
    chamber.puff(ball(Vec3::splat(16.0), 5.0, Vec4::X));
    let before = chamber.amounts(|_| true).x;
    (chamber.settings.burn_rate, chamber.settings.burn_expansion) = (12.0, 0.7);
    chamber.run_for(0.5);
    let after = chamber.amounts(|_| true);
    println!("it has grown by {:.2}", after.x / before);
    assert!((after.x / before / 0.7_f32.exp() - 1.0).abs() < 0.1 && after.z < 0.05 * before);
}

#[test]
fn a_plume_among_skipped_bricks_rises_as_in_the_whole_grid() {
    let [skipping, whole] = [false, true].map(|is_whole| {
        let mut chamber = Chamber::new(IVec3::new(56, 48, 56), 8);
        chamber.settings.buoyancy = 150.0;
        if is_whole {
            chamber.puff(everywhere(&chamber, Vec4::Z));
        }
        chamber.puff(ball(Vec3::new(28.0, 10.0, 28.0), 4.0, Vec4::new(1.0, 1.0, 0.0, 0.0)));
        (0..18).for_each(|_| chamber.frame(2.0 * FRAME));
        let smoke = chamber.field("smoke");
        let height =
            smoke.texels().map(|it| it.0.y as f32 * it.1.x).sum::<f32>() / chamber.amounts(|_| true).x;
        (height - 9.5, chamber.simulation.report().filled)
    });
    println!("it rises by {skipping:?}, and by {whole:?}");
    assert!(skipping.0 > 5.0 && (skipping.0 / whole.0 - 1.0).abs() < 0.1 && 8 * skipping.1 < whole.1);
}

#[test]
fn extreme_settings_stay_finite() {
    let mut chamber = Chamber::new(IVec3::splat(16), 12);
    let settings = &mut chamber.settings;
    (settings.buoyancy, settings.turbulence, settings.vorticity, settings.wisps) = (1e7, 1e7, 100.0, 10.0);
    (settings.burn_rate, settings.burn_heat, settings.burn_smoke, settings.burn_expansion) =
        (1e4, 100.0, 100.0, 10.0);
    (settings.viscosity, settings.wind, settings.has_floor) = (1e4, Vec3::splat(-1e6), true);
    chamber.emitters.push(Emitter {
        velocity: Vec3::splat(1e7),
        flicker: 2.0,
        ..ball(Vec3::splat(8.0), 5.0, Vec4::splat(100.0))
    });
    (0..90).for_each(|frame| chamber.frame([5e-4, 0.1, FRAME][frame % 3]));
    for name in ["velocity", "flow", "smoke", "haze"] {
        assert!(chamber.field(name).values.iter().all(|it| it.is_finite()), "{name}");
    }
}
