//! One simulation on wgpu, with ways to set and measure its fields.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use fluid_gpu::{Id, Recording, Runner as _};
use fluid_shaders::ink::shared::{PLANE_MOVED, PLANE_PRESSURE, PLANE_SOLID, PLANE_STATE};
use fluid_sim::ink::*;
use fluid_wgpu::Runner;
use glam::{UVec2, Vec2, Vec4};
use half::f16;

/// Shared, so that each kernel is compiled once.
static RUNNER: LazyLock<Mutex<Runner>> =
    LazyLock::new(|| Mutex::new(Runner::new(Arc::new(|error| panic!("{error}"))).expect("a Vulkan driver")));

pub fn runner() -> MutexGuard<'static, Runner> {
    RUNNER.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Runs what `record` records, and waits for it.
pub fn run<R>(record: impl FnOnce(&mut Recording) -> R) -> R {
    let mut recording = Recording::default();
    let result = record(&mut recording);
    let mut runner = runner();
    runner.run(&mut recording);
    runner.wait();
    result
}

/// The domain's pixels are the ink's texels.
pub struct Lab {
    pub settings: Settings,
    pub area: Area,
    pub layout: Layout,
    pub forces: Vec<ForceInput>,
    pub obstacles: Vec<ObstacleInput>,
    pub sensors: Vec<SensorInput>,
    pub simulation: Simulation,
    created: Vec<Id>,
}

/// Velocities on the faces of the flow grid, in area units per second.
pub struct Faces {
    pub cells: UVec2,
    pub cell: Vec2,
    values: Vec<Vec2>,
}

impl Lab {
    pub fn new(ink: UVec2, scale: f32, settings: Settings) -> Self {
        Self::stretched(ink, scale, ink.as_vec2(), settings)
    }

    pub fn stretched(ink: UVec2, scale: f32, size: Vec2, settings: Settings) -> Self {
        let layout = Layout::new(ink, scale, size);
        let (fields, created) =
            run(|recording| (Fields::create(recording, layout), recording.created().collect()));
        let area = Area { origin: Vec2::ZERO, size };
        let mut lab = Self {
            settings,
            area,
            layout,
            forces: vec![],
            obstacles: vec![],
            sensors: vec![],
            simulation: Simulation::new(fields),
            created,
        };
        lab.step(0.0, &[]);
        lab
    }

    pub fn step(&mut self, delta: f32, brushes: &[BrushInput]) {
        self.run(delta, brushes, |_| true);
    }

    /// A frame of only some kernels, chosen by name.
    pub fn run(&mut self, delta: f32, brushes: &[BrushInput], keep: impl Fn(&str) -> bool) {
        let mut frame = Frame::default();
        let input = Input {
            delta,
            area: self.area,
            anchored: true,
            settings: &self.settings,
            brushes,
            forces: &self.forces,
            obstacles: &self.obstacles,
            sensors: &self.sensors,
        };
        self.simulation.plan(&mut frame, &input);
        frame.retain(|kernel| keep(format!("{kernel:?}").trim_end_matches("Solids")));
        run(|recording| frame.record(recording));
    }

    /// A step of the flow alone, which is quicker.
    pub fn step_flow(&mut self, delta: f32) {
        self.run(delta, &[], |kernel| !matches!(kernel, "AdvectInk" | "FinishInk"));
    }

    /// Samples `flow`, given in area units, on the faces.
    pub fn sample(&self, flow: impl Fn(Vec2) -> Vec2) -> Faces {
        let (cells, cell) = (self.layout.flow, self.area.extent() / self.layout.flow.as_vec2());
        let at = |corner: Vec2| {
            Vec2::new(flow((corner + 0.5 * Vec2::Y) * cell).x, flow((corner + 0.5 * Vec2::X) * cell).y)
        };
        Faces { cells, cell, values: grid(cells + 1).map(|index| at(index.as_vec2())).collect() }
    }

    /// Makes the projection of `faces` the flow.
    pub fn project(&mut self, faces: &Faces) {
        for axis in 0..2 {
            let plane: Vec<_> = faces.values.iter().map(|value| value[axis]).collect();
            let offset = (PLANE_MOVED + axis as u32) * size_of_val(&plane[..]) as u32;
            run(|recording| recording.upload(self.simulation.fields().grid(), offset, &plane));
        }
        self.run(1e-6, &[], |kernel| matches!(kernel, "Divergence" | "Coarsen" | "Relax" | "Project"));
    }

    /// The flow after the last step. The state holds it with half a pressure impulse applied.
    pub fn faces(&self) -> Faces {
        let data: Vec<f32> =
            bytemuck::pod_collect_to_vec(&runner().read(self.simulation.fields().grid(), None));
        let (cells, cell) = (self.layout.flow, self.area.extent() / self.layout.flow.as_vec2());
        let read = |plane: u32, at: UVec2| {
            data[plane as usize * self.layout.plane_len() + (at.y * (cells.x + 1) + at.x) as usize]
        };
        let face = |at: UVec2, axis: usize| {
            let (mut low, mut high) = (at.min(cells - 1), at.min(cells - 1));
            let (index, last) = (at[axis], cells[axis] - 1);
            let pressure = |at| read(PLANE_PRESSURE, at);
            let edge = self.settings.edges[2 * axis + usize::from(index > 0)];
            (low[axis], high[axis]) = ((index + last) % (last + 1), index % (last + 1));
            let solid = |at| !self.obstacles.is_empty() && read(PLANE_SOLID, at) != 0.0;
            let rise = match edge {
                _ if (index > 0 || edge == Edge::Wrap) && solid(low) => 0.0,
                _ if (index <= last || edge == Edge::Wrap) && solid(high) => 0.0,
                _ if (1..=last).contains(&index) => pressure(high) - pressure(low),
                Edge::Wrap => pressure(high) - pressure(low),
                Edge::Open if index == 0 => 2.0 * pressure(high),
                Edge::Open => -2.0 * pressure(low),
                _ => 0.0,
            };
            read(PLANE_STATE + axis as u32, at) + 0.5 * rise / cell[axis]
        };
        Faces { cells, cell, values: grid(cells + 1).map(|at| Vec2::new(face(at, 0), face(at, 1))).collect() }
    }

    /// Fills a texture from each texel's centre, given in area units.
    pub fn write(&self, texture: Texture, value: impl Fn(Vec2) -> Vec4) {
        let size = self.layout.size_of(texture);
        let texel = |index: UVec2| value((index.as_vec2() + 0.5) / size.as_vec2() * self.area.extent());
        let halves: Vec<_> =
            grid(size).flat_map(|index| texel(index).to_array().map(f16::from_f32)).collect();
        run(|recording| recording.upload(self.simulation.fields().texture(texture), 0, &halves));
    }

    pub fn read(&self, texture: Texture) -> Vec<Vec4> {
        let halves: Vec<[f16; 4]> =
            bytemuck::pod_collect_to_vec(&runner().read(self.simulation.fields().texture(texture), None));
        halves.iter().map(|texel| Vec4::from_array(texel.map(f16::to_f32))).collect()
    }

    pub fn density(&self) -> Vec<f32> {
        self.read(Texture::Ink).iter().map(|texel| texel.w).collect()
    }

    pub fn total_ink(&self) -> f32 {
        self.density().iter().sum()
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        run(|recording| self.created.iter().for_each(|id| recording.free(*id)));
    }
}

impl Faces {
    /// The x velocity on a cell's left face and the y velocity on its top face.
    pub fn at(&self, cell: UVec2) -> Vec2 {
        self.values[(cell.y * (self.cells.x + 1) + cell.x) as usize]
    }

    /// The root mean square of the divergence.
    pub fn divergence(&self) -> f32 {
        let squared = |cell: UVec2| {
            let far = Vec2::new(self.at(cell + UVec2::X).x, self.at(cell + UVec2::Y).y);
            f64::from(((far - self.at(cell)) / self.cell).element_sum()).powi(2)
        };
        (grid(self.cells).map(squared).sum::<f64>() / f64::from(self.cells.element_product())).sqrt() as f32
    }

    /// Infinite if any value is not finite.
    pub fn top_speed(&self) -> f32 {
        let speed =
            |cell| Some(self.at(cell).length()).filter(|speed| speed.is_finite()).unwrap_or(f32::INFINITY);
        grid(self.cells).map(speed).fold(0.0, f32::max)
    }

    pub fn energy(&self) -> f64 {
        grid(self.cells).map(|cell| f64::from(self.at(cell).length_squared())).sum()
    }
}

/// Every index of a grid, row by row.
pub fn grid(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
