//! Classic test flows, with the artistic terms off.

use std::f32::consts::{PI, TAU};

use fluid_sim::ink::{Edge, Settings, Texture};
use glam::{UVec2, Vec2, Vec4};

use crate::lab::{Lab, grid};

/// The largest distance of the steady lid-driven cavity from Ghia's table, in lid speeds.
fn cavity_error(side: u32, reynolds: u32) -> f32 {
    let mut rows = include_str!("ghia-1982-cavity.tsv").lines().filter(|line| !line.starts_with('#'));
    let header: Vec<_> = rows.next().unwrap().split('\t').collect();
    let column =
        |name: String| header.iter().position(|title| *title == name).expect("the table has this Re");
    let columns = ["y".into(), format!("u_re{reynolds}"), "x".into(), format!("v_re{reynolds}")].map(column);

    let edges = [Edge::NoSlip, Edge::NoSlip, Edge::Moving(1.0), Edge::NoSlip];
    let settings = Settings { edges, viscosity: 1.0 / reynolds as f32, ..Default::default() };
    let mut lab = Lab::new(UVec2::splat(side), 1.0, settings);
    // The lid moves a cell a step. The slowest mode decays in a time that grows with Re.
    let dt = 1.0 / side as f32;
    for _ in 0..((10.0 + 0.03 * reynolds as f32) / dt) as u32 {
        lab.step_flow(dt);
    }

    let faces = lab.faces();
    let along = |place: f32, value: &dyn Fn(u32) -> f32| {
        let index = place * side as f32 - 0.5;
        value(index as u32) * (1.0 - index.fract()) + value(index as u32 + 1) * index.fract()
    };
    let error = |row: &str| {
        let cells: Vec<f32> = row.split('\t').map(|cell| cell.parse().unwrap()).collect();
        let [y, u, x, v] = columns.map(|column| cells[column]);
        // The table's y points up.
        let our_u = along(1.0 - y, &|index| faces.at(UVec2::new(side / 2, index)).x);
        let our_v = -along(x, &|index| faces.at(UVec2::new(index, side / 2)).y);
        (our_u - u).abs().max((our_v - v).abs())
    };
    let worst = rows.map(error).fold(0.0, f32::max);
    println!("cavity {side}², Re {reynolds}: within {worst:.4}");
    worst
}

#[test]
fn a_coarse_cavity_matches_ghia() {
    assert!(cavity_error(40, 100) <= 0.02);
}

#[test]
#[ignore = "long"]
fn the_cavity_matches_ghia() {
    assert!(cavity_error(48, 1000) <= 0.06);
    assert!(cavity_error(128, 100) <= 0.02);
    assert!(cavity_error(128, 1000) <= 0.04);
}

/// The largest relative error of a Taylor-Green vortex's energy until it has halved.
fn taylor_green_error(side: u32, reynolds: f32) -> f64 {
    let viscosity = 1.0 / reynolds;
    let mut lab = Lab::new(
        UVec2::splat(side),
        1.0,
        Settings { edges: [Edge::Wrap; 4], viscosity, ..Default::default() },
    );
    let vortex =
        |p: Vec2| Vec2::new((TAU * p.x).sin() * (TAU * p.y).cos(), -(TAU * p.x).cos() * (TAU * p.y).sin());
    lab.project(&lab.sample(vortex));
    let start = lab.faces().energy();

    let (dt, rate) = (1.0 / 60.0, 4.0 * viscosity * TAU * TAU);
    let error_after = |step: u32| {
        lab.step_flow(dt);
        (lab.faces().energy() / start / f64::from(-rate * dt * step as f32).exp() - 1.0).abs()
    };
    let worst = (1..=(2.0_f32.ln() / rate / dt).ceil() as u32).map(error_after).fold(0.0, f64::max);
    println!("Taylor-Green {side}², Re {reynolds}: within {:.2}%", 100.0 * worst);
    worst
}

#[test]
fn a_taylor_green_vortex_loses_energy_to_viscosity_alone() {
    for reynolds in [100.0, 1000.0] {
        assert!(taylor_green_error(128, reynolds) <= 0.02);
    }
}

#[test]
fn zalesaks_disc_keeps_its_slot() {
    const SIDE: u32 = 256;
    const STEPS: u32 = 360;
    // Zalesak 1979: radius 0.15, with a slot 0.05 wide and 0.25 deep.
    let disc = |p: Vec2| {
        f32::from(p.distance(Vec2::new(0.5, 0.25)) < 0.15 && ((p.x - 0.5).abs() > 0.025 || p.y < 0.15))
    };
    let centre_of = |texel: UVec2| (texel.as_vec2() + 0.5) / SIDE as f32;
    let exact: Vec<f32> = grid(UVec2::splat(SIDE)).map(|texel| disc(centre_of(texel))).collect();
    let error = |density: &[f32]| {
        density.iter().zip(&exact).map(|(a, b)| (a - b).abs()).sum::<f32>() / exact.iter().sum::<f32>()
    };

    let mut lab =
        Lab::new(UVec2::splat(SIDE), 1.0, Settings { edges: [Edge::Open; 4], ..Default::default() });
    lab.write(Texture::Ink, |p| Vec4::splat(disc(p)));
    let turn_rate = TAU * 60.0 / STEPS as f32;
    lab.write(Texture::Velocity, |p| ((p - 0.5).perp() * turn_rate * SIDE as f32).extend(0.0).extend(0.0));
    let mut first_order = exact.clone();
    let back = Vec2::from_angle(-2.0 * PI / STEPS as f32);
    for _ in 0..STEPS {
        lab.run(1.0 / 60.0, &[], |kernel| matches!(kernel, "AdvectFlow" | "AdvectInk" | "FinishInk"));
        let origin = |texel| (back.rotate(centre_of(texel) - 0.5) + 0.5) * SIDE as f32 - 0.5;
        first_order =
            grid(UVec2::splat(SIDE)).map(|texel| bilinear(&first_order, SIDE, origin(texel))).collect();
    }

    let density = lab.density();
    let at = |x: f32, y: f32| bilinear(&density, SIDE, Vec2::new(x, y) * SIDE as f32 - 0.5);
    println!(
        "Zalesak: L1 {:.3}, first order {:.3}, in the slot {:.3}",
        error(&density),
        error(&first_order),
        at(0.5, 0.28)
    );
    assert!(error(&density) < 0.5 * error(&first_order));
    assert!([0.2, 0.28, 0.36].iter().all(|&y| at(0.5, y) < 0.1), "the slot is open");
    assert!(at(0.42, 0.28) > 0.9 && at(0.58, 0.28) > 0.9, "its sides are solid");
}

fn bilinear(values: &[f32], side: u32, place: Vec2) -> f32 {
    let place = place.clamp(Vec2::ZERO, Vec2::splat(side as f32 - 1.001));
    let (index, t) = ((place.y as u32 * side + place.x as u32) as usize, place.fract());
    let row = |index: usize| values[index] * (1.0 - t.x) + values[index + 1] * t.x;
    row(index) * (1.0 - t.y) + row(index + side as usize) * t.y
}
