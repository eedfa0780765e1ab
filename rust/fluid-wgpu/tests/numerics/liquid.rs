//! The liquid solver against experiments and the laws of hydraulics, in 2D and in 3D.

use fluid_sim::liquid::*;
use fluid_sim::space::Space;
use glam::{Vec2, Vec3};

use crate::tank::{Blocks, FRAME, GRAVITY, Tank};

/// Declares each test for 2D and for 3D, each with its own attributes.
macro_rules! in_both {
    ($($name:ident: [$($flat:meta)?] [$($space:meta)?],)*) => {
        mod in_2d {
            $(#[test] $(#[$flat])? fn $name() { super::$name::<super::Flat>() })*
        }
        mod in_3d {
            $(#[test] $(#[$space])? fn $name() { super::$name::<super::Space>() })*
        }
    };
}

in_both! {
    a_dam_breaks_as_martin_and_moyce_measured: [] [],
    a_splash_settles_to_its_volume_and_sleeps: [] [ignore],
    a_pool_that_is_kept_awake_keeps_its_volume_for_a_minute: [ignore] [ignore],
    a_u_tube_levels: [] [ignore],
    a_tank_drains_by_torricellis_law: [] [ignore],
    a_body_of_half_the_density_floats_half_under: [ignore] [ignore],
    nothing_crosses_a_wall_of_two_cells: [] [ignore],
    a_sealed_full_box_stays_still: [] [],
    a_seed_gives_the_same_particles: [] [],
    frame_rates_agree: [] [ignore],
}

/// Where all but a few particles are behind.
fn front<S: Blocks>(tank: &Tank<S>) -> f32 {
    let mut places: Vec<_> = tank.positions().iter().map(|it| it.x).collect();
    places.sort_by(f32::total_cmp);
    places[places.len() * 995 / 1000]
}

fn a_dam_breaks_as_martin_and_moyce_measured<S: Blocks>() {
    /// The time that their gate took to open.
    const GATE: f32 = 0.1;
    let side = 12.0;
    let mut tank = Tank::<S>::new(16.0 * side, 2.5 * side);
    tank.fill([0.0, 0.0, side, 2.0 * side]);
    let (mut time, mut worst) = (0.0, 0.0_f32);
    for line in include_str!("martin-moyce-1952-dam-break.tsv").lines().skip(2) {
        let [moment, measured] =
            [0, 1].map(|column| line.split('\t').nth(column).unwrap().parse::<f32>().unwrap());
        let seconds = (moment - GATE) / (2.0 * GRAVITY / side).sqrt() - time;
        let frames = (seconds / FRAME).ceil();
        (0..frames as u32).for_each(|_| tank.frame(seconds / frames));
        time += seconds;
        let error = front(&tank) / side / measured - 1.0;
        worst = if error.abs() > worst.abs() { error } else { worst };
    }
    println!("the front is off by {worst:.3} at most");
    assert!(worst.abs() < 0.15);
}

/// A tank whose pool is 12 deep once it is calm.
fn splashed<S: Blocks>() -> Tank<S> {
    let mut tank = Tank::<S>::new(32.0, 48.0);
    tank.fill([0.0, 16.0, 12.0, 48.0]);
    tank
}

fn a_splash_settles_to_its_volume_and_sleeps<S: Blocks>() {
    let mut tank = splashed::<S>();
    let seconds = (1..=40).find(|_| {
        tank.run_for(1.0);
        tank.simulation.is_sleeping()
    });
    println!("it sleeps after {seconds:?} s at a level of {:.3} for 12", tank.level(0.0, 32.0));
    assert!(seconds.is_some());
    assert_eq!(tank.area(), 12.0 * 32.0);
    assert!((tank.level(0.0, 32.0) / 12.0 - 1.0).abs() < 0.02);
}

fn a_pool_that_is_kept_awake_keeps_its_volume_for_a_minute<S: Blocks>() {
    let mut tank = splashed::<S>();
    for half_second in 0..150 {
        tank.simulation.stir();
        tank.run_for(0.5);
        let level = tank.level(0.0, 32.0);
        assert!(
            half_second < 30 || (level / 12.0 - 1.0).abs() < 0.02,
            "{level} after {half_second} half seconds"
        );
    }
    println!("the level is {:.3} for 12", tank.level(0.0, 32.0));
}

fn a_u_tube_levels<S: Blocks>() {
    let mut tank = Tank::<S>::new(24.0, 40.0);
    tank.set_walls(&[[8.0, 4.0, 16.0, 50.0]]);
    tank.fill([0.0, 0.0, 24.0, 6.0]);
    tank.fill([0.0, 6.0, 8.0, 34.0]);
    tank.run_for(9.0);
    let (left, right) = (tank.level(0.0, 8.0), tank.level(16.0, 24.0));
    println!("the arms stand at {left:.2} and {right:.2} for 20");
    assert!((left - right).abs() < 1.0 && (left - 20.0).abs() < 1.0);
}

fn a_tank_drains_by_torricellis_law<S: Blocks>() {
    /// Kirchhoff's, for a slit in a thin wall.
    const CONTRACTION: f32 = 0.611;
    let (width, slit, floor) = (48.0, 6.0, 12.0);
    let mut tank = Tank::<S>::new(width, 56.0);
    tank.set_walls(&[[-5.0, floor - 2.0, 21.0, floor], [27.0, floor - 2.0, 53.0, floor]]);
    tank.fill([0.0, floor, width, floor + 40.0]);
    tank.emitters.push(tank.emitter(SourceMode::Drain, [0.0, 0.0, width, 4.0]));
    let mut depth_after = |seconds| {
        tank.run_for(seconds);
        let share =
            tank.positions().iter().filter(|it| it.y > floor).count() as f32 / tank.positions().len() as f32;
        share * tank.area() / width
    };
    let (first, second) = (depth_after(0.5), depth_after(2.5));
    let ratio = (first.sqrt() - second.sqrt()) / (CONTRACTION * slit / width * (0.5 * GRAVITY).sqrt() * 2.5);
    println!("it drains {ratio:.3} times as fast as the law says");
    assert!((ratio - 1.0).abs() < 0.15);
}

fn a_body_of_half_the_density_floats_half_under<S: Blocks>() {
    let (mut tank, size, depth) = (Tank::<S>::new(40.0, 36.0), Vec2::new(16.0, 8.0), S::DEPTH.max(1.0));
    tank.fill([0.0, 0.0, 40.0, 16.0]);
    let (mass, weight) = (0.5 * size.element_product() * depth, tank.settings.gravity);
    let centre = Vec3::new(21.0, 25.0, 0.0);
    let mut body = Floater { centre, mass, inertia: 1.0, velocity: Vec3::ZERO, spin: Vec3::ZERO, weight };
    // As in a game, the load is three frames old.
    let mut loads = std::collections::VecDeque::from([Load::default(); 2]);
    for _ in 0..720 {
        let (change, _) = loads.pop_front().unwrap().impulse(&body, weight, 0.0, FRAME);
        body.velocity.y += change.y + weight.y * FRAME;
        body.centre += body.velocity * FRAME;
        let block = (body.centre.truncate() - 1.0, size, body.velocity.truncate() * FRAME, 1);
        tank.scene.set_blocks(&[block], vec![Body { key: 1, centre: body.centre, radius: 9.0 }]);
        tank.frame(FRAME);
        loads.push_back(tank.simulation.report().loads[0].1);
    }
    let under = (tank.level(0.0, 10.0) - (body.centre.y - 1.0 - 0.5 * size.y)) / size.y;
    println!("it is {under:.3} under, at {:.3} cells a second", body.velocity.y);
    assert!((under - 0.5).abs() < 0.05 && body.velocity.length() < 0.3);
}

fn nothing_crosses_a_wall_of_two_cells<S: Blocks>() {
    for offset in [0.0, 0.3, 0.5] {
        let mut tank = Tank::<S>::new(40.0, 30.0);
        tank.settings.gravity.x = 3.0 * GRAVITY;
        tank.set_walls(&[[28.0 + offset, -5.0, 30.0 + offset, 35.0]]);
        tank.emitters.push(Emitter {
            velocity: Vec3::X * 400.0,
            ..tank.emitter(SourceMode::Fill, [0.0, 5.0, 12.0, 25.0])
        });
        tank.frame(FRAME);
        tank.emitters.clear();
        tank.run_for(1.5);
        assert_eq!(tank.area(), 240.0);
        assert_eq!(tank.positions().iter().filter(|it| it.x > 29.0 + offset).count(), 0, "at {offset}");
    }
}

fn a_sealed_full_box_stays_still<S: Blocks>() {
    let mut tank = Tank::<S>::new(20.0, 20.0);
    tank.fill([-1.0, -1.0, 21.0, 21.0]);
    tank.run_for(3.0);
    assert!((tank.level(0.0, 20.0) - 20.0).abs() < 0.4, "{}", tank.level(0.0, 20.0));
    assert!(tank.simulation.is_sleeping());
}

fn a_seed_gives_the_same_particles<S: Blocks>() {
    let [one, same, other] = [7, 7, 8].map(|seed| {
        let mut tank = Tank::<S>::new(24.0, 16.0);
        tank.settings.seed = seed;
        tank.fill([0.0, 0.0, 8.0, 12.0]);
        tank.run_for(0.7);
        let mut bits: Vec<_> = tank.positions().iter().map(|it| it.to_array().map(f32::to_bits)).collect();
        bits.sort_unstable();
        bits
    });
    assert!(one == same && one != other);
}

fn frame_rates_agree<S: Blocks>() {
    let [slow, fast] = [30, 240].map(|rate| {
        let mut tank = Tank::<S>::new(80.0, 24.0);
        tank.fill([0.0, 0.0, 10.0, 20.0]);
        (0..rate * 4 / 5).for_each(|_| tank.frame(1.0 / rate as f32));
        front(&tank)
    });
    println!("the fronts are at {slow:.1} and {fast:.1}");
    assert!((slow / fast - 1.0).abs() < 0.1);
}
