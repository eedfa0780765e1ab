//! The passes of a time step, in order.

use std::f32::consts::PI;

use fluid_shaders::ink::Kernel;
use fluid_shaders::ink::shared::*;
use glam::{UVec2, Vec2, Vec4};

use crate::ink::{Dispatch, Extra, Fields, Frame, Layout};

/// The heat kernel's weights stay positive up to this viscosity * dt / spacing².
const MAX_SMOOTHING: f32 = 0.25;
/// The sweeps damp the eigenvalues of the scaled Laplacian from this one up to 2. Coarser levels take the rest.
const SMOOTHED_FROM: f32 = 0.19;
/// A dispatch of so few workgroups leaves the GPU idle, so each may as well solve all coarser levels itself.
const FEW_GROUPS: u32 = 16;
/// Up to this many workgroups, solving a second level costs less than another dispatch.
const SOME_GROUPS: u32 = 256;

/// Adds one simulation's dispatches to a frame, each in a stage after the last.
pub(crate) struct Passes<'a> {
    pub frame: &'a mut Frame,
    pub fields: Fields,
    pub odd: bool,
    pub stage: usize,
    /// The push constants of the step being planned.
    pub call: Call,
    /// Whether the step has obstacles.
    pub solids: bool,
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
    let sweeps = (2 + iterations / 4).min(SWEEPS) as usize;
    // The reciprocals of the roots of a Chebyshev polynomial over the damped range.
    let low = SMOOTHED_FROM * SWEEPS as f32 / sweeps as f32;
    let weight = |sweep: usize| {
        let root = (PI * (sweep as f32 + 0.5) / sweeps as f32).cos();
        if sweep < sweeps { 2.0 / (2.0 + low + (2.0 - low) * root) } else { 0.0 }
    };
    (((iterations + 5) / 10).max(1) + u32::from(solids), Vec4::from_array(std::array::from_fn(weight)))
}

impl Passes<'_> {
    /// Sets the constants of the passes that follow.
    pub fn begin(&mut self, call: Call, step: &Step) {
        self.call = Call { step: self.frame.push(step), ..call };
    }

    /// One time step: carry the flow and the ink, inject and confine, diffuse, paint, project.
    ///
    /// The ink moves with the flow that the step began with. It therefore needs no stage of its own,
    /// and runs beside the last two stages of the pressure solve, which leave much of the GPU idle.
    pub fn time_step(&mut self, pictures: Extra, viscosity: &Viscosity, cycles: u32) {
        let flow = self.fields.layout.flow;
        let (advect_flow, finish_ink) = match pictures {
            Extra::None => (Kernel::AdvectFlow, Kernel::FinishInk),
            _ => (Kernel::AdvectFlowTextured, Kernel::FinishInkTextured),
        };
        self.then(advect_flow, groups(flow + 1, FLOW_TILE), [0; 2], pictures);
        let mut plane = self.diffuse(viscosity.rest);
        for cycle in 0..cycles {
            self.measure(plane, cycle > 0);
            let level = self.solve_coarse_levels();
            if cycle == 0 {
                self.aside(0, Kernel::AdvectInk, Extra::None);
                self.aside(1, finish_ink, pictures);
            }
            let last = u32::from(cycle + 1 == cycles);
            self.then(Kernel::Project, groups(flow, PROJECT_TILE), [level, last], Extra::None);
            plane = PLANE_STATE;
        }
        self.odd = !self.odd;
    }

    /// Marks the cells that the obstacles in the bins at `bins` fill.
    pub fn place_solids(&mut self, bins: u32, pictures: Extra) {
        self.then(Kernel::PlaceSolids, groups(self.fields.layout.flow, GROUP_SIDE), [bins, 0], pictures);
    }

    /// Reads `count` sensors, from the one at `first`.
    pub fn sense(&mut self, first: u32, count: usize, pictures: Extra) {
        self.then(Kernel::Sense, UVec2::new(count as u32, 1), [first, 0], pictures);
    }

    /// Fills every field: with nothing, or with `old` fields that had this many pixels per area unit.
    pub fn fill(&mut self, old: Option<(Extra, f32)>) {
        let Layout { ink, flow } = self.fields.layout;
        let groups = groups(ink.max(flow + 1), GROUP_SIDE);
        match old {
            Some((old, unit)) => self.then(Kernel::Resample, groups, [unit.to_bits(), 0], old),
            None => self.then(Kernel::Clear, groups, [0; 2], Extra::None),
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
            self.then(Kernel::Viscosity, groups(flow + 1, GROUP_SIDE), arguments, Extra::None);
            (from, to, spacing, amount) = (to, from, 2 * spacing, amount - MAX_SMOOTHING * area);
        }
        from
    }

    /// The V-cycle's way down: the flux to remove, on every level.
    fn measure(&mut self, plane: u32, repeated: bool) {
        let layout = self.fields.layout;
        self.then(Kernel::Divergence, groups(layout.flow, GROUP_SIDE), [plane, repeated.into()], Extra::None);
        for level in (LEVELS_PER_SUM..layout.top_level()).step_by(LEVELS_PER_SUM as usize) {
            self.then(Kernel::Coarsen, groups(layout.level(level), GROUP_SIDE), [level, 0], Extra::None);
        }
    }

    /// The way up, as far as the projection takes over. Returns the level at which it does.
    fn solve_coarse_levels(&mut self) -> u32 {
        let first = self.coarsest_with(0, PROJECT_TILE);
        self.relax_down_to(first + 1);
        first
    }

    fn relax_down_to(&mut self, finest: u32) {
        let layout = self.fields.layout;
        if finest <= layout.top_level() {
            let coarsest = self.coarsest_with(finest, RELAX_TILE);
            self.relax_down_to(coarsest + 1);
            self.then(
                Kernel::Relax,
                groups(layout.level(finest), RELAX_TILE),
                [coarsest, finest],
                Extra::None,
            );
        }
    }

    /// The coarsest level that is solved in the same dispatch as `finest`.
    fn coarsest_with(&self, finest: u32, tile: u32) -> u32 {
        let layout = self.fields.layout;
        match groups(layout.level(finest), tile).element_product() {
            ..=FEW_GROUPS if layout.top_level() < finest + WINDOW_LEVELS => layout.top_level(),
            count if count <= SOME_GROUPS => finest + 1,
            _ => finest,
        }
    }

    /// Adds a dispatch in a new stage.
    fn then(&mut self, kernel: Kernel, groups: UVec2, [a, b]: [u32; 2], extra: Extra) {
        let dispatch = self.dispatch(kernel, groups, extra);
        self.frame.add(self.stage, Dispatch { call: Call { a, b, ..self.call }, ..dispatch });
        self.stage += 1;
    }

    /// Adds a pass over the ink beside the last dispatch, or beside the one that comes `later` stages after it.
    fn aside(&mut self, later: usize, kernel: Kernel, extra: Extra) {
        let groups = groups(self.fields.layout.ink, GROUP_SIDE);
        let dispatch = self.dispatch(kernel, groups.with_y(groups.y.div_ceil(INK_ROWS)), extra);
        self.frame.add(self.stage - 1 + later, dispatch);
    }

    fn dispatch(&self, kernel: Kernel, groups: UVec2, extra: Extra) -> Dispatch {
        let kernel = if self.solids { among_solids(kernel) } else { kernel };
        Dispatch { kernel, fields: self.fields, odd: self.odd, extra, call: self.call, groups }
    }
}

/// The build of a kernel that knows of solids.
fn among_solids(kernel: Kernel) -> Kernel {
    match kernel {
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
        other => other,
    }
}

fn groups(size: UVec2, tile: u32) -> UVec2 {
    (size + tile - 1) / tile
}
