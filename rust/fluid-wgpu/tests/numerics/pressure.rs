//! How much divergence the pressure solve leaves.

use fluid_sim::ink::{BrushInput, Contact, Edge, Settings};
use glam::{UVec2, Vec2, Vec4};

use crate::lab::Lab;

const MOST_LEFT: f32 = 0.12;

/// The share of a splat's divergence that is left after one step.
fn left_after_splat(mut lab: Lab, place: Vec2, radius: f32) -> f32 {
    let velocity = Vec2::new(0.8, 0.6) * lab.area.unit();
    let splat = [BrushInput::round(
        Contact::Splat(velocity),
        place * lab.area.size,
        radius * lab.area.unit(),
        Vec4::ONE,
    )];
    let no_ink = |kernel: &str| !matches!(kernel, "AdvectInk" | "FinishInk");
    // With no pressure retained, none acts, and the splat is left as it was injected.
    let retention = std::mem::replace(&mut lab.settings.pressure_retention, 0.0);
    lab.run(1.0 / 60.0, &splat, no_ink);
    let injected = lab.faces().divergence();
    assert!(injected > 0.01, "the splat has divergence");

    lab.settings.pressure_retention = retention;
    lab.simulation.clear();
    lab.run(1.0 / 60.0, &splat, no_ink);
    lab.faces().divergence() / injected
}

fn boxed(cells: UVec2, edge: Edge, pressure_iterations: u32) -> Lab {
    Lab::new(
        cells,
        1.0,
        Settings { edges: [edge; 4], pressure_iterations, pressure_retention: 0.999, ..Default::default() },
    )
}

#[test]
fn one_step_removes_a_splats_divergence_at_every_size() {
    check_sizes(&[(384, 256), (333, 77), (77, 333), (129, 65), (1025, 31), (24, 24)]);
}

#[test]
#[ignore = "long"]
fn one_step_removes_a_splats_divergence_on_a_large_grid() {
    check_sizes(&[(1536, 1024)]);
}

fn check_sizes(sizes: &[(u32, u32)]) {
    for &(width, height) in sizes {
        for radius in [0.035_f32.max(2.5 / width.min(height) as f32), 0.3] {
            let left = left_after_splat(
                boxed(UVec2::new(width, height), Edge::Slip, 10),
                Vec2::new(0.43, 0.55),
                radius,
            );
            println!("{width}x{height}, radius {radius:.3}: {:.1}% left", 100.0 * left);
            assert!(left <= MOST_LEFT, "{width}x{height}, radius {radius}: {left}");
        }
    }
}

#[test]
fn any_size_edge_and_stretch_converges() {
    check_random_grids(20);
}

#[test]
#[ignore = "long"]
fn many_sizes_edges_and_stretches_converge() {
    check_random_grids(60);
}

fn check_random_grids(count: u32) {
    let mut random = fastrand::Rng::with_seed(7);
    let mut worst = 0.0_f32;
    for _ in 0..count {
        let cells = UVec2::new(random.u32(12..200), random.u32(12..200));
        let edge = random.choice([Edge::Slip, Edge::Open, Edge::Wrap]).unwrap();
        let size = cells.as_vec2() * Vec2::new(0.4 + 2.0 * random.f32(), 1.0);
        let lab = Lab::stretched(cells, 1.0, size, Settings { edges: [edge; 4], ..Default::default() });
        let radius = (0.3 * random.f32()).max(3.0 / lab.layout.flow.min_element() as f32);
        let left = left_after_splat(lab, Vec2::new(random.f32(), random.f32()), radius);
        assert!(left <= MOST_LEFT, "{cells} over {size}, {edge:?}, radius {radius}: {left}");
        worst = worst.max(left);
    }
    println!("worst: {:.1}% left", 100.0 * worst);
}

#[test]
fn more_iterations_never_leave_more() {
    let left = |iterations| {
        left_after_splat(boxed(UVec2::new(150, 100), Edge::Slip, iterations), Vec2::splat(0.4), 0.06)
    };
    let results = [1, 4, 8, 10, 14, 15, 20, 30].map(left);
    println!("{results:?}");
    assert!(results.is_sorted_by(|a, b| a >= b), "{results:?}");
    assert!(results[7] < 0.02 * results[0], "{results:?}");
}
