//! The passes of a time step, in order.

use std::f32::consts::PI;
use std::sync::LazyLock;

use fluid_gpu::Program;
use fluid_shaders::ink::shared::*;
use fluid_shaders::ink::{Kernel, PROGRAMS};
use glam::{UVec2, Vec2, Vec4};

use crate::ink::batch::Key;
use crate::ink::frame::Work;
use crate::ink::tiles::Tiled;
use crate::ink::{Dispatch, Extra, Fields, Frame, Layout};

/// The heat kernel's weights stay positive up to this viscosity * dt / spacing².
const MAX_SMOOTHING: f32 = 0.25;
/// The sweeps damp the eigenvalues of the scaled Laplacian from this one up to 2. Coarser levels take the rest.
const SMOOTHED_FROM: f32 = 0.19;
/// A dispatch of so few workgroups leaves the GPU idle, so each may as well solve all coarser levels itself.
const FEW_GROUPS: u32 = 16;
/// Up to this many workgroups, solving a second level costs less than another dispatch.
const SOME_GROUPS: u32 = 256;

/// The kernels that every simulation needs.
pub static PLAIN_PROGRAMS: &[Program] = PROGRAMS.split_at(Kernel::ClearListed as usize).0;
/// The kernels for atlases and for skipping tiles.
pub static LISTED_PROGRAMS: &[Program] = PROGRAMS.split_at(Kernel::ClearListed as usize).1;

/// The parts of a frame, in order. Simulations in one atlas keep in step by them.
#[derive(Clone, Copy)]
enum Part {
    Fill,
    Solids,
    Reaction,
    Advection,
    Viscosity,
    /// Its passes count on through all V-cycles.
    Pressure,
    AdvectInk,
    FinishInk,
    Sensing,
}

/// Adds one simulation's dispatches to a frame, each after the last.
pub(crate) struct Passes<'a> {
    pub frame: &'a mut Frame,
    pub fields: Fields,
    pub odd: bool,
    /// Whether the step has obstacles.
    pub solids: bool,
    /// Whether the step skips tiles.
    pub skips: bool,
    /// The textures that are read, and their set among the frame's batches.
    pub pictures: (Extra, usize),
    /// The step's number in its frame.
    pub step: u32,
    stage: usize,
    /// The push constants of the step being planned.
    call: Call,
    /// Where the same are in the input buffer, once a listed kernel needs them.
    member: Option<u32>,
}

/// One kernel's run over `size` elements, of which a workgroup takes `stride`.
#[derive(Clone, Copy)]
struct Pass {
    kernel: Kernel,
    size: UVec2,
    stride: UVec2,
    arguments: [u32; 2],
    /// Its part of the frame, and its place in that.
    order: (Part, u32),
}

impl Pass {
    fn new(kernel: Kernel, size: UVec2, order: (Part, u32)) -> Self {
        let stride = match kernel {
            Kernel::AdvectFlow | Kernel::AdvectFlowTextured => UVec2::splat(FLOW_TILE),
            Kernel::Project => UVec2::splat(PROJECT_TILE),
            Kernel::Relax | Kernel::RelaxFar => UVec2::splat(RELAX_TILE),
            Kernel::AdvectInk | Kernel::FinishInk | Kernel::FinishInkTextured => {
                GROUP_SIDE * UVec2::new(1, INK_ROWS)
            }
            Kernel::Sense | Kernel::ListTiles => UVec2::ONE,
            _ => UVec2::splat(GROUP_SIDE),
        };
        Self { kernel, size, stride, arguments: [0; 2], order }
    }

    fn with(self, arguments: [u32; 2]) -> Self {
        Self { arguments, ..self }
    }

    /// Its list of tiles, unless it always covers its whole field.
    fn tiled(&self) -> Option<Tiled> {
        match self.kernel {
            Kernel::AdvectFlow | Kernel::AdvectFlowTextured => Some(Tiled::AdvectFlow),
            Kernel::Viscosity => Some(Tiled::Viscosity),
            Kernel::React | Kernel::Divergence => Some(Tiled::Divergence),
            Kernel::Project => Some(Tiled::Project),
            Kernel::AdvectInk | Kernel::FinishInk | Kernel::FinishInkTextured => Some(Tiled::Ink),
            Kernel::Rest => Some(Tiled::Rest),
            _ => None,
        }
    }

    fn reads_pictures(&self) -> bool {
        matches!(
            self.kernel,
            Kernel::AdvectFlowTextured | Kernel::FinishInkTextured | Kernel::PlaceSolids | Kernel::Sense
        )
    }

    /// Whether it binds a texture of a pair that swaps.
    fn has_parity(&self) -> bool {
        use Kernel::*;
        matches!(
            self.kernel,
            Clear | React | AdvectFlow | AdvectFlowTextured | Project | FinishInk | FinishInkTextured
        )
    }
}

/// The viscosity of a step, split between the passes that apply it.
pub(crate) struct Viscosity {
    /// viscosity * dt / cell² per axis, for the divergence pass.
    pub fused: Vec2,
    /// The rest of it on the finer axis.
    rest: f32,
}

impl Viscosity {
    pub fn new(viscosity: f32, dt: f32, cell: Vec2) -> Self {
        let amount = viscosity * dt / (cell * cell);
        let rest = (amount.max_element() - MAX_SMOOTHING).max(0.0);
        Self { fused: amount * (MAX_SMOOTHING / amount.max_element()).min(1.0), rest }
    }
}

/// How many V-cycles an effort of `iterations` buys, and the weights of their sweeps.
/// Coarse levels cannot see a thin wall, so solids get one more cycle.
pub(crate) fn pressure_effort(iterations: u32, solids: bool) -> (u32, Vec4) {
    static WEIGHTS: LazyLock<[Vec4; SWEEPS as usize + 1]> =
        LazyLock::new(|| std::array::from_fn(sweep_weights));
    (((iterations + 5) / 10).max(1) + u32::from(solids), WEIGHTS[(2 + iterations / 4).min(SWEEPS) as usize])
}

/// The reciprocals of the roots of a Chebyshev polynomial over the damped range.
fn sweep_weights(sweeps: usize) -> Vec4 {
    let low = SMOOTHED_FROM * SWEEPS as f32 / sweeps as f32;
    let weight = |sweep: usize| {
        let root = (PI * (sweep as f32 + 0.5) / sweeps as f32).cos();
        if sweep < sweeps { 2.0 / (2.0 + low + (2.0 - low) * root) } else { 0.0 }
    };
    Vec4::from_array(std::array::from_fn(weight))
}

/// A V-cycle's passes: the divergence, a sum for each level, a relaxation for each level, and the projection.
const CYCLE_PLACES: u32 = 32;

impl<'a> Passes<'a> {
    pub fn new(frame: &'a mut Frame, fields: Fields, odd: bool) -> Self {
        let (pictures, call) = ((Extra::None, 0), Call::default());
        Self {
            frame,
            fields,
            odd,
            solids: false,
            skips: false,
            pictures,
            step: 0,
            stage: 0,
            call,
            member: None,
        }
    }

    /// Sets the constants of the passes that follow.
    pub fn begin(&mut self, call: Call, step: &Step) {
        (self.call, self.member) = (Call { step: self.frame.push(step), ..call }, None);
    }

    /// One time step: carry the flow and the ink, inject and confine, diffuse, paint, project.
    ///
    /// The ink moves with the flow that the step began with. It therefore needs no stage of its own,
    /// and runs beside the last two stages of the pressure solve, which leave much of the GPU idle.
    pub fn time_step(&mut self, textured: bool, viscosity: &Viscosity, cycles: u32) {
        let Layout { ink, flow } = self.fields.layout;
        let (advect_flow, finish_ink) = match textured {
            false => (Kernel::AdvectFlow, Kernel::FinishInk),
            true => (Kernel::AdvectFlowTextured, Kernel::FinishInkTextured),
        };
        self.then(Pass::new(advect_flow, flow + 1, (Part::Advection, 0)));
        let mut plane = self.diffuse(viscosity.rest);
        for cycle in 0..cycles {
            self.measure(plane, cycle);
            let level = if self.skips { FAR_LEVEL - 1 } else { self.coarsest_with(0, PROJECT_TILE) };
            self.relax_down_to(level + 1, cycle);
            if cycle == 0 {
                self.add(self.stage - 1, Pass::new(Kernel::AdvectInk, ink, (Part::AdvectInk, 0)));
                self.add(self.stage, Pass::new(finish_ink, ink, (Part::FinishInk, 0)));
            }
            let order = (Part::Pressure, (cycle + 1) * CYCLE_PLACES - 1);
            self.then(Pass::new(Kernel::Project, flow, order).with([level, u32::from(cycle + 1 == cycles)]));
            plane = PLANE_STATE;
        }
        self.odd = !self.odd;
    }

    /// Stirs and burns, ahead of a time step.
    pub fn react(&mut self) {
        self.then(Pass::new(Kernel::React, self.fields.layout.flow, (Part::Reaction, 0)));
    }

    /// Marks the cells that obstacles fill. `place_solids.wgsl` explains the arguments.
    pub fn place_solids(&mut self, arguments: [u32; 2]) {
        self.then(Pass::new(Kernel::PlaceSolids, self.fields.layout.flow, (Part::Solids, 0)).with(arguments));
    }

    /// Lists the step's tiles, and readies those around them. `list_tiles.wgsl` explains the boxes and the flags.
    pub fn list_tiles(&mut self, boxes: &[Vec4], flags: u32) {
        let arguments = [self.frame.push_all(boxes), boxes.len() as u32 | flags];
        self.then(Pass::new(Kernel::ListTiles, UVec2::ONE, (Part::Solids, 1)).with(arguments));
        self.rest(false);
    }

    fn rest(&mut self, repeated: bool) {
        self.then(
            Pass::new(Kernel::Rest, self.fields.layout.flow + 1, (Part::Solids, 2))
                .with([0, repeated.into()]),
        );
    }

    /// Reads `count` sensors, from the one at `first`.
    pub fn sense(&mut self, first: u32, count: usize) {
        self.then(Pass::new(Kernel::Sense, UVec2::new(count as u32, 1), (Part::Sensing, 0)).with([first, 0]));
    }

    /// Fills every field: with nothing, or with `old` fields that had this many pixels per area unit.
    pub fn fill(&mut self, old: Option<(Extra, f32)>) {
        let Layout { ink, flow } = self.fields.layout;
        let clear = Pass::new(Kernel::Clear, ink.max(flow + 1), (Part::Fill, 0));
        match old {
            Some((old, unit)) => {
                let resample = Pass { kernel: Kernel::Resample, ..clear }.with([unit.to_bits(), 0]);
                self.add_alone(self.stage, resample, old);
                self.stage += 1;
            }
            None => self.then(clear),
        }
        self.odd = !self.odd;
    }

    /// Applies `amount` of viscosity in rounds of doubling spacing, and returns the plane that has the result.
    fn diffuse(&mut self, mut amount: f32) -> u32 {
        let flow = self.fields.layout.flow;
        let (mut from, mut to) = (PLANE_MOVED, PLANE_STATE);
        let mut spacing = 1;
        // Once the taps span the grid, nothing is left to smooth.
        while amount > 0.0 && 2 * spacing <= flow.min_element() {
            let area = (spacing * spacing) as f32;
            let share = (amount / area).min(MAX_SMOOTHING);
            let arguments = [from | to << 8 | spacing << 16, share.to_bits()];
            self.then(
                Pass::new(Kernel::Viscosity, flow + 1, (Part::Viscosity, spacing.ilog2())).with(arguments),
            );
            (from, to, spacing, amount) = (to, from, 2 * spacing, amount - MAX_SMOOTHING * area);
        }
        from
    }

    /// The V-cycle's way down: the flux to remove, on every level.
    fn measure(&mut self, plane: u32, cycle: u32) {
        let (layout, order) =
            (self.fields.layout, |level: u32| (Part::Pressure, cycle * CYCLE_PLACES + level));
        if self.skips && cycle > 0 {
            self.rest(true);
        }
        self.then(Pass::new(Kernel::Divergence, layout.flow, order(0)).with([plane, (cycle > 0).into()]));
        if self.skips {
            let far = Pass::new(Kernel::CoarsenFar, layout.level(FAR_LEVEL), order(FAR_LEVEL));
            self.then(far.with([FAR_LEVEL, (cycle > 0).into()]));
        }
        let summed = LEVELS_PER_SUM + if self.skips { FAR_LEVEL } else { 0 };
        for level in (summed..layout.top_level()).step_by(LEVELS_PER_SUM as usize) {
            self.then(Pass::new(Kernel::Coarsen, layout.level(level), order(level)).with([level, 0]));
        }
    }

    /// The way up, as far as the projection takes over.
    fn relax_down_to(&mut self, finest: u32, cycle: u32) {
        let layout = self.fields.layout;
        if finest <= layout.top_level() {
            let coarsest = self.coarsest_with(finest, RELAX_TILE);
            self.relax_down_to(coarsest + 1, cycle);
            let (kernel, b) = match self.skips && finest == FAR_LEVEL {
                true => (Kernel::RelaxFar, (cycle > 0).into()),
                false => (Kernel::Relax, finest),
            };
            let order = (Part::Pressure, (cycle + 1) * CYCLE_PLACES - 1 - finest);
            self.then(Pass::new(kernel, layout.level(finest), order).with([coarsest, b]));
        }
    }

    /// The coarsest level that is solved in the same dispatch as `finest`.
    fn coarsest_with(&self, finest: u32, tile: u32) -> u32 {
        let layout = self.fields.layout;
        match ((layout.level(finest) + tile - 1) / tile).element_product() {
            ..=FEW_GROUPS if layout.top_level() < finest + WINDOW_LEVELS => layout.top_level(),
            count if count <= SOME_GROUPS => finest + 1,
            _ => finest,
        }
    }

    /// Adds a pass in a new stage.
    fn then(&mut self, pass: Pass) {
        self.add(self.stage, pass);
        self.stage += 1;
    }

    /// In an atlas it goes by its order instead of the `stage`.
    fn add(&mut self, stage: usize, pass: Pass) {
        if self.fields.slot.is_none() {
            return self.add_alone(
                stage,
                pass,
                if pass.reads_pictures() { self.pictures.0 } else { Extra::None },
            );
        }
        let key = Key {
            atlas: self.fields.grid(),
            order: self.step << 24 | (pass.order.0 as u32) << 16 | pass.order.1,
            kernel: listed(self.build_of(pass.kernel)),
            odd: self.odd && pass.has_parity(),
            pictures: pass.reads_pictures().then_some(self.pictures.1),
        };
        let job =
            Job { member: self.member(), a: pass.arguments[0], b: pass.arguments[1], ..Default::default() };
        self.frame.batches.add(key, &self.fields, job, pass.size, pass.stride);
    }

    fn add_alone(&mut self, stage: usize, pass: Pass, extra: Extra) {
        let ([a, b], kernel) = (pass.arguments, self.build_of(pass.kernel));
        let (kernel, work) = match pass.tiled().filter(|tiled| self.skips || *tiled == Tiled::Rest) {
            Some(tiled) => (
                listed(kernel),
                Work::Tiles(List { first_job: tiled.first_job(), member: self.member(), a, b }, tiled),
            ),
            None => {
                (kernel, Work::Whole(Call { a, b, ..self.call }, (pass.size + pass.stride - 1) / pass.stride))
            }
        };
        self.frame.add(stage, Dispatch { kernel, fields: self.fields, odd: self.odd, extra, work });
    }

    fn member(&mut self) -> u32 {
        *self.member.get_or_insert_with(|| {
            let Fields { layout, slot, .. } = self.fields;
            let stored =
                slot.map_or([layout.ink, layout.flow], |slot| [slot.side, slot.side / 2].map(UVec2::splat));
            self.frame.push(&Member {
                call: self.call,
                corner: self.fields.corner().as_ivec2(),
                per_texel: stored[0].as_vec2().recip(),
                per_flow_texel: stored[1].as_vec2().recip(),
                grid_start: slot.map_or(0, |slot| slot.grid_start as i32),
                ..Default::default()
            })
        })
    }

    fn build_of(&self, kernel: Kernel) -> Kernel {
        if self.solids { among_solids(kernel) } else { kernel }
    }
}

/// The build of a kernel that works through a list.
fn listed(kernel: Kernel) -> Kernel {
    let offset = Kernel::ClearListed as usize - Kernel::Clear as usize;
    if kernel < Kernel::ClearListed { Kernel::ALL[kernel as usize + offset] } else { kernel }
}

/// The build of a kernel that knows of solids.
fn among_solids(kernel: Kernel) -> Kernel {
    match kernel {
        Kernel::React => Kernel::ReactSolids,
        Kernel::AdvectFlow => Kernel::AdvectFlowSolids,
        Kernel::AdvectFlowTextured => Kernel::AdvectFlowTexturedSolids,
        Kernel::Viscosity => Kernel::ViscositySolids,
        Kernel::Divergence => Kernel::DivergenceSolids,
        Kernel::Coarsen => Kernel::CoarsenSolids,
        Kernel::Relax => Kernel::RelaxSolids,
        Kernel::Project => Kernel::ProjectSolids,
        Kernel::AdvectInk => Kernel::AdvectInkSolids,
        Kernel::FinishInk => Kernel::FinishInkSolids,
        Kernel::FinishInkTextured => Kernel::FinishInkTexturedSolids,
        Kernel::Rest => Kernel::RestSolids,
        Kernel::CoarsenFar => Kernel::CoarsenFarSolids,
        Kernel::RelaxFar => Kernel::RelaxFarSolids,
        other => other,
    }
}
