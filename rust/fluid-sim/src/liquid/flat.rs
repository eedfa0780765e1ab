//! The scene of a 2D liquid. Its obstacles, forces and sensors are the ink's, in a domain whose pixels are cells.

use std::ops::Range;

use fluid_gpu::{AddressMode, Binding, Id, Resource};
use fluid_shaders::BindingKind;
use fluid_shaders::ink::shared::Call;
use fluid_shaders::liquid_world::Kernel;
use fluid_shaders::liquid_world::shared::{JOB_FORCES, JOB_SENSORS, JOB_SOLIDS, SAME_TERRAIN};
use glam::{Affine2, UVec3, Vec2};

use super::passes::Passes;
use super::scene::STILL;
use super::{Body, Scene, report};
use crate::ink::{self, Area, Bins, ForceInput, Form, ObstacleInput, Outline, SensorInput, Sheet, Slots};
use crate::space::turbulence_phase;

/// A force of strength 1 accelerates by so many metres per square second.
const FORCE_UNIT: f32 = 9.8;

/// What a 2D liquid meets.
#[derive(Clone, Default, PartialEq)]
pub struct Flat {
    /// Each with the number of its body from 1, or 0.
    pub obstacles: Vec<(ObstacleInput, u32)>,
    /// The rigid bodies.
    pub bodies: Vec<Body>,
    /// The force fields.
    pub forces: Vec<ForceInput>,
    /// The sensors' forms.
    pub sensors: Vec<SensorInput>,
}

fn between(from: Affine2, to: Affine2, share: f32) -> Affine2 {
    Affine2 {
        matrix2: to.matrix2 + (from.matrix2 - to.matrix2) * (1.0 - share),
        translation: to.translation + (from.translation - to.translation) * (1.0 - share),
    }
}

/// Runs a job. `write` describes its input, and returns the call's `a` and `b` and the workgroups.
fn run(
    passes: &mut Passes,
    (job, phase): (u32, f32),
    write: impl FnOnce(&mut Sheet, &mut Bins) -> (u32, u32, UVec3),
) {
    let (cells, rules) = (passes.layout().cells.truncate(), passes.rules);
    let area = Area { origin: Vec2::ZERO, size: cells.as_vec2() };
    let (mut frame, mut slots, mut bins) = (ink::Frame::default(), Slots::default(), Bins::default());
    let layout = ink::Layout { ink: cells.as_uvec2(), flow: cells.as_uvec2() };
    bins.reset(area.extent());
    frame.push(&0_u32);
    let (a, b, groups) = write(&mut Sheet { frame: &mut frame, slots: &mut slots, area, layout }, &mut bins);
    if groups.min_element() == 0 {
        return;
    }
    let call = Call {
        step: job,
        a,
        b,
        cells,
        extent: area.extent(),
        cell: Vec2::splat(area.unit().recip()),
        per_cell: Vec2::splat(area.unit()),
        scroll_shift: rules.up.truncate(),
        dt: phase,
        pixels_per_unit: FORCE_UNIT * rules.metre,
        ..Call::default()
    };
    let (input, memory) = (frame.upload_input(passes.recording), &*passes.memory);
    let bind = |binding: &Binding| match (binding.group, binding.kind) {
        (0, BindingKind::Sampler) => Resource::Sampler(AddressMode::Repeat),
        (0, _) => input,
        (1, _) => memory.named(binding.name).into(),
        _ if binding.binding as usize >= slots.used => Id::transparent(binding).into(),
        _ => Resource::Texture { handle: slots.textures[binding.binding as usize].0, decodes_srgb: false },
    };
    passes.recording.stage().dispatch(Kernel::Flat.program(), groups, &call, bind);
}

impl Flat {
    fn terrain(&self) -> impl Iterator<Item = &ObstacleInput> {
        self.obstacles.iter().map(|it| &it.0).filter(|it| it.is_resting_terrain())
    }
}

impl Scene for Flat {
    fn contents(&self) -> [bool; 2] {
        [!self.obstacles.is_empty(), !self.forces.is_empty()]
    }

    fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    fn is_near(&self, other: &Self) -> bool {
        let is_near = |((one, _), (two, _)): (&(ObstacleInput, u32), &(ObstacleInput, u32))| {
            let (now, then) = (one.outline.transform, two.outline.transform);
            let Area { origin, size } = one.outline.bounds();
            let back = then * now.inverse();
            let stays = |corner: Vec2| back.transform_point2(corner).distance(corner) < STILL;
            one.outline.form == two.outline.form && (now == then || (stays(origin) && stays(origin + size)))
        };
        self.forces == other.forces
            && self.obstacles.len() == other.obstacles.len()
            && self.obstacles.iter().zip(&other.obstacles).all(is_near)
    }

    fn senses_as(&self, other: &Self) -> bool {
        self.sensors == other.sensors
    }

    fn place_solids(&self, passes: &mut Passes, placed: Option<&Self>, part: Range<f32>) -> bool {
        let is_still = |(it, _): &(ObstacleInput, u32)| {
            it.before == it.outline.transform && !matches!(it.outline.form, Form::Picture(..))
        };
        if placed.is_some_and(|it| it.obstacles == self.obstacles) && self.obstacles.iter().all(is_still) {
            return false;
        }
        let (dt, groups) = (passes.rules.dt, passes.layout().tiles(passes.layout().cells));
        run(passes, (JOB_SOLIDS, 0.0), |sheet, bins| {
            let mut terrain = SAME_TERRAIN;
            if !placed.is_some_and(|it| it.terrain().eq(self.terrain())) {
                self.terrain().for_each(|it| _ = it.write(sheet, bins, dt, 0));
                terrain = bins.write(sheet.frame);
                bins.reset(sheet.area.extent());
            }
            for (it, body) in self.obstacles.iter().filter(|it| !it.0.is_resting_terrain()) {
                let [before, transform] =
                    [part.start, part.end].map(|share| between(it.before, it.outline.transform, share));
                ObstacleInput { outline: Outline { form: it.outline.form.clone(), transform }, before }
                    .write(sheet, bins, dt, *body);
            }
            (bins.write(sheet.frame), terrain, groups)
        });
        true
    }

    fn place_forces(&self, passes: &mut Passes, time: f64, seed: u32) {
        let groups = passes.layout().tiles(passes.layout().cells);
        run(passes, (JOB_FORCES, turbulence_phase(time)), |sheet, bins| {
            self.forces.iter().for_each(|force| _ = force.write(sheet, bins));
            (bins.write(sheet.frame), seed, groups)
        });
    }

    fn sense(&self, passes: &mut Passes) -> Vec<u64> {
        let mut found = Vec::new();
        if !self.sensors.is_empty() {
            run(passes, (JOB_SENSORS, 0.0), |sheet, _| {
                let first;
                (first, found) = ink::write_sensors(sheet, &self.sensors);
                (first, report::FIRST_SENSOR, UVec3::new(1, 1, found.len() as u32))
            });
        }
        found
    }
}
