//! The waves of a surface.

use fluid_gpu::Id;
use fluid_sim::ink::Frame;
use fluid_sim::space::{Placed, Shape, Store};
use fluid_sim::surface::*;
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::lab::{grid, run};

/// A square of water with cells of 10 cm, around the origin.
struct Pond {
    simulation: Simulation,
    store: Store,
    settings: Settings,
    banks: Vec<Placed>,
    walls: Option<Vec4>,
    created: Vec<Id>,
}

impl Pond {
    fn new(cells: u32, wave_speed: f32) -> Self {
        let layout = Layout::new(Vec2::splat(0.1 * cells as f32), cells);
        let (simulation, created) =
            run(|recording| (Simulation::create(recording, layout), recording.created().collect()));
        let settings = Settings { wave_speed, max_steps: 24, ..Settings::default() };
        Self { simulation, store: Store::default(), settings, banks: Vec::new(), walls: None, created }
    }

    fn frame(&mut self, delta: f32, ripples: &[Ripple]) {
        let to_grid = self.simulation.layout().to_grid();
        let input =
            Input { delta, to_grid, ripples, banks: &self.banks, walls: self.walls, ..Input::default() };
        let filed = self.simulation.file(&mut self.store, &input);
        run(|recording| {
            let stored = self.store.send(recording);
            self.created.extend(recording.created());
            self.simulation.plan((recording, &mut Frame::default()), &self.settings, &input, (filed, stored));
        });
    }

    /// Starts a ring of a radius in cells at a place in metres, and runs for so many seconds.
    fn ring(&mut self, (place, radius): (Vec2, f32), seconds: f32, rate: f32) {
        let centre = 0.5 * self.simulation.layout().cells.as_vec2() + 10.0 * place;
        self.frame(1.0 / rate, &[Ripple { centre, radius, depth: 1.0, under_sky: None }]);
        self.run_for(seconds - 1.0 / rate, rate);
    }

    fn run_for(&mut self, seconds: f32, rate: f32) {
        (0..(seconds * rate).round() as u32).for_each(|_| self.frame(1.0 / rate, &[]));
    }

    fn height(&self, place: Vec2) -> f32 {
        self.simulation.heights().at(Vec3::new(place.x, 0.0, place.y))
    }

    /// How far out the deepest trough lies along a way, to a fraction of a cell.
    fn trough(&self, way: Vec2) -> f32 {
        let weights =
            Vec::from_iter((0..1000).map(|step| (0.01 * step as f32, self.height(way * 0.01 * step as f32))));
        let deepest = weights.iter().map(|it| it.1).fold(0.0, f32::min);
        let weighed = weights
            .iter()
            .map(|&(far, height)| Vec2::new(far, 1.0) * (0.5 * deepest - height).max(0.0))
            .sum::<Vec2>();
        weighed.x / weighed.y
    }

    /// Within so many metres of the origin along each axis, every 10 cm.
    fn heights(&self, reach: f32) -> Vec<f32> {
        grid(glam::UVec2::splat((20.0 * reach) as u32))
            .map(|it| self.height(0.1 * it.as_vec2() + 0.05 - reach))
            .collect()
    }
}

impl Drop for Pond {
    fn drop(&mut self) {
        run(|recording| self.created.iter().for_each(|id| recording.free(*id)));
    }
}

fn highest(heights: impl IntoIterator<Item = f32>) -> f32 {
    heights.into_iter().map(|it| if it.is_finite() { it.abs() } else { f32::INFINITY }).fold(0.0, f32::max)
}

#[test]
fn a_ring_travels_at_the_wave_speed_and_stays_round_at_any_frame_rate() {
    for (rate, speed, radius) in [(30.0, 4.0, 3.0), (240.0, 4.0, 3.0), (30.0, 1.0, 2.0), (60.0, 20.0, 6.0)] {
        let mut pond = Pond::new(128, speed);
        pond.ring((Vec2::ZERO, radius), 2.0 / speed, rate);
        let near = pond.trough(Vec2::X);
        pond.run_for(2.0 / speed, rate);
        let far = [0.0, 0.4, std::f32::consts::FRAC_PI_4, 2.0, 4.0]
            .map(|angle| pond.trough(Vec2::from_angle(angle)));
        let (share, oval) = ((far[0] - near) / 2.0, highest(far.map(|it| it / far[0] - 1.0)));
        println!(
            "at {rate} a second and {radius} cells, it has {share:.3} of the speed and is {:.2}% out of round",
            100.0 * oval
        );
        assert!((share - 1.0).abs() < 0.05 && oval < 0.01);
    }
}

/// The echo is the difference from a pond whose edges are too far away to matter.
#[test]
fn an_open_edge_sends_back_little() {
    for (place, radius) in [(Vec2::ZERO, 3.0), (Vec2::new(1.8, 1.5), 2.0), (Vec2::ZERO, 7.0)] {
        let [mut small, mut large] = [48, 192].map(|cells| Pond::new(cells, 6.0));
        [&mut small, &mut large].into_iter().for_each(|it| it.ring((place, radius), 0.1, 30.0));
        let (mut arriving, mut echo) = (0.0_f32, 0.0_f32);
        for _ in 0..20 {
            [&mut small, &mut large].into_iter().for_each(|it| it.run_for(2.0 / 30.0, 30.0));
            arriving = arriving.max(large.height(Vec2::new(-2.4, 0.0)).abs());
            echo =
                echo.max(highest(small.heights(2.4).into_iter().zip(large.heights(2.4)).map(|(a, b)| a - b)));
        }
        println!("of a ring of {radius} cells, {:.2}% comes back", 100.0 * echo / arriving);
        assert!(arriving > 0.01 && echo < 0.05 * arriving);
    }
}

#[test]
fn a_bank_mirrors_a_ring_and_lets_nothing_pass() {
    let corners = [[0.0, -9.0, -99.0], [0.0, -9.0, 99.0], [0.0, 99.0, 0.0]].map(Vec3::from);
    for shape in [Shape::cuboid(Vec3::new(0.1, 5.0, 200.0)), Shape::triangles(&corners).unwrap()] {
        let [mut walled, mut open] = [(); 2].map(|()| Pond::new(64, 4.0));
        walled.banks.push(Placed { shape, transform: Mat4::from_translation(Vec3::new(59.0, 0.0, 48.0)) });
        [&mut walled, &mut open].into_iter().for_each(|it| it.ring((Vec2::ZERO, 3.0), 0.7, 30.0));
        let beyond = highest((0..20).map(|step| walled.height(Vec2::X * (1.3 + 0.1 * step as f32))));
        let mirrored = highest((0..15).map(|step| walled.height(Vec2::X * -0.1 * step as f32)));
        let direct = highest((0..15).map(|step| open.height(Vec2::X * (2.0 + 0.1 * step as f32))));
        assert!(beyond < 1e-5 && (mirrored / direct - 1.0).abs() < 0.15, "{beyond}, {mirrored} and {direct}");
    }
}

#[test]
fn it_is_stable_at_any_setting_and_any_run_of_frames() {
    for speed in [0.0, 0.3, 3.55, 1e5] {
        let mut pond = Pond::new(16, speed);
        (pond.walls, pond.settings.max_steps) = (Some(Vec4::new(16.0, 16.0, 32.0, 32.0)), 3);
        pond.banks.push(Placed {
            shape: Shape::capsule(2.5, 0.0),
            transform: Mat4::from_translation(Vec3::new(28.0, 0.0, 21.0)),
        });
        pond.ring((Vec2::ZERO, 1.5), 0.1, 30.0);
        for frame in 0..400_u32 {
            pond.frame(
                [1.0 / 60.0, 1e-3, 1.0 / 15.0][(frame.wrapping_mul(2_654_435_761) >> 16) as usize % 3],
                &[],
            );
        }
        assert!(highest(pond.heights(0.8)) <= 1.0, "at {speed} m/s");
    }
}
