//! Decides in which steps a large simulation skips its empty tiles. `shaders/ink/lib/tiles.wgsl` says how it does.

use fluid_shaders::ink::shared::*;
use glam::{UVec2, UVec4, Vec2};

use crate::ink::{Edge, Layout, Settings};

/// What the tiles' states add to the grid buffer.
pub(crate) const STATE_BYTES: usize = size_of::<f32>() * (TILE_WORDS * MAX_TILES) as usize;
/// Every tile is tested against each box of input.
const MAX_BOXES: usize = 512;
/// With a larger share of active tiles, the plain kernels are as quick.
const MAX_ACTIVE_SHARE: f32 = 0.55;
/// The steps before skipping is tried again. The wait doubles with each failure, as a try costs more than a plain step.
const WAITS: std::ops::RangeInclusive<u32> = 30..=480;
/// The steps that must allow skipping before it resumes, so that a camera that starts and stops does not keep it trying.
const CALM_STEPS: u32 = 8;
/// While it skips, the active tiles are counted once in this many steps. It is prime, as a frame may take several.
const COUNT_INTERVAL: u32 = 7;
/// More viscosity * dt / cell² than this is spread by taps that reach beyond a skipped neighbour.
const MAX_VISCOSITY: f32 = 80.0;

/// The dispatches whose workgroups the GPU counts, in their order in the buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tiled {
    AdvectFlow,
    Viscosity,
    Divergence,
    Project,
    Ink,
    Rest,
}

impl Tiled {
    pub fn first_job(self) -> u32 {
        match self {
            Self::Ink => INK_JOBS,
            Self::Rest => REST_JOBS,
            _ => CELL_JOBS,
        }
    }

    /// Where its workgroup counts are, in bytes.
    pub fn offset(self) -> u32 {
        self as u32 * size_of::<UVec4>() as u32
    }
}

/// The workgroups that one tile takes in each of those dispatches.
pub(crate) fn workgroup_counts(layout: Layout) -> [UVec4; TILED_DISPATCHES as usize] {
    let square = |elements: u32, stride: u32| UVec2::splat(elements.div_ceil(stride));
    let (texels, ink_stride) =
        ((TILE_SIDE * layout.ink + layout.flow - 1) / layout.flow, GROUP_SIDE * UVec2::new(1, INK_ROWS));
    [
        square(TILE_SIDE + 1, FLOW_TILE),
        square(TILE_SIDE + 1, GROUP_SIDE),
        square(TILE_SIDE, GROUP_SIDE),
        square(TILE_SIDE, PROJECT_TILE),
        (texels + ink_stride - 1) / ink_stride,
        square(TILE_SIDE + 1, GROUP_SIDE),
    ]
    .map(|groups| groups.extend(0).extend(0))
}

/// Whether all that is far from the ink stays at rest in a step.
pub(crate) fn allows_skipping(settings: &Settings, call: &Call, step: &Step, boxes: usize) -> bool {
    let is_still = |edge: &Edge| matches!(edge, Edge::Open | Edge::Slip | Edge::NoSlip);
    settings.skips_tiles
        && !settings.shows_pressure
        && (step.ambient.w, step.ambient_share) == (0.0, 0.0)
        && settings.edges.iter().all(is_still)
        && (step.wind, step.gust, call.scroll_shift, call.scroll_scale)
            == (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO, Vec2::ONE)
        && settings.viscosity * call.dt * call.per_cell.max_element().powi(2) < MAX_VISCOSITY
        && boxes <= MAX_BOXES
}

/// What a step does about tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Plan {
    /// It runs the plain kernels.
    Plain,
    /// The same, after the skipped tiles are made whole again.
    Resume,
    /// It runs the listed ones, with these flags of `list_tiles`.
    Skip(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// For so many more steps.
    Waiting(u32),
    /// Every tile was stepped and marked. The next step counts those that are needed.
    Trying(u32),
    /// For the count of the step with this serial.
    Asking(u32),
    /// Since the step with this serial.
    Skipping(u32),
}

pub(crate) struct Tiling {
    phase: Phase,
    wait: u32,
    has_skipped: bool,
}

impl Default for Tiling {
    fn default() -> Self {
        Self { phase: Phase::Waiting(0), wait: *WAITS.start(), has_skipped: false }
    }
}

impl Tiling {
    /// Plans the step of this `serial`. `count` is the latest count of active tiles, with the serial of its step.
    pub fn plan(
        &mut self,
        layout: Layout,
        serial: u32,
        allowed: bool,
        changes_all: bool,
        count: (u32, u32),
    ) -> Plan {
        let tiles = ((layout.flow + TILE_SIDE - 1) / TILE_SIDE).element_product();
        let is_crowded = count.1 as f32 > MAX_ACTIVE_SHARE * tiles as f32;
        let start = Plan::Skip(TILES_ALL_LIVE | TILES_WERE_ALL_ACTIVE);
        // All tiles stay active for a while after a step that had them all.
        let settled = serial + LIVE_STEPS as u32;
        let (phase, plan) = match self.phase {
            Phase::Waiting(steps) if !allowed => (Phase::Waiting(steps.max(CALM_STEPS)), Plan::Plain),
            _ if !allowed => (Phase::Waiting(CALM_STEPS), Plan::Plain),
            Phase::Waiting(0) => (Phase::Trying(settled), start),
            Phase::Waiting(steps) => (Phase::Waiting(steps - 1), Plan::Plain),
            Phase::Asking(since) | Phase::Skipping(since) if count.0 >= since && is_crowded => {
                let wait = self.wait;
                self.wait = (2 * wait).min(*WAITS.end());
                (Phase::Waiting(wait), Plan::Plain)
            }
            Phase::Asking(since) if count.0 < since => (self.phase, Plan::Plain),
            Phase::Asking(_) => {
                self.wait = *WAITS.start();
                (Phase::Skipping(settled), start)
            }
            Phase::Trying(_) if changes_all => (Phase::Trying(settled), Plan::Skip(TILES_ALL_LIVE)),
            Phase::Skipping(_) if changes_all => (Phase::Skipping(settled), Plan::Skip(TILES_ALL_LIVE)),
            Phase::Trying(until) if serial >= until => (Phase::Asking(serial), Plan::Skip(0)),
            phase => (phase, Plan::Skip(0)),
        };
        self.phase = phase;
        let had_skipped = std::mem::replace(&mut self.has_skipped, plan != Plan::Plain);
        if plan == Plan::Plain && had_skipped { Plan::Resume } else { plan }
    }

    /// Whether the last step left tiles out, whose fields are then out of date.
    pub fn has_skipped(&self) -> bool {
        self.has_skipped
    }

    /// Whether the count of the last step, which had this `serial`, should be read back.
    pub fn wants_count(&self, serial: u32) -> bool {
        match self.phase {
            Phase::Asking(_) => true,
            Phase::Skipping(since) => serial >= since && serial.is_multiple_of(COUNT_INTERVAL),
            _ => false,
        }
    }
}
