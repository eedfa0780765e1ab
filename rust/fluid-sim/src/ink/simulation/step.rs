//! Fills in the constants of a time step.

use fluid_shaders::ink::shared::{Call, Step};
use glam::{BVec2, IVec2, Vec2, Vec4};

use super::{Input, Simulation};
use crate::ink::artistic::REFERENCE_FPS;
use crate::ink::{Area, Edge, ForceInput, Layout, Settings};

/// The pressure impulse grows with the step by at most this factor. After a very short step, most
/// of it came from sudden input, and scaling that up would be a blow.
const MAX_PRESSURE_GROWTH: f32 = 1.5;
/// Per second: how quickly a wind that walls keep out still takes the ink along.
const WIND_DRAG: f32 = 2.0;
/// The tightest that suction packs ink: in area units, and at least in texels.
const SQUEEZE_RADIUS: (f32, f32) = (0.014, 5.0);
/// Noise repeats after this many seconds, which keeps the clock precise in 32 bits.
const CLOCK_PERIOD: f64 = 3600.0;

/// The part of a step that describes the fields and their edges.
pub(super) fn geometry(layout: Layout, area: Area, settings: &Settings) -> (Call, Step) {
    let per_edge = |value: fn(Edge) -> f32| Vec4::from_array(settings.edges.map(value));
    let wraps = |edge: usize| i32::from(settings.edges[edge] == Edge::Wrap);
    let cell = area.extent() / layout.flow.as_vec2();
    let call = Call {
        open: per_edge(|edge| f32::from(edge == Edge::Open)),
        wrap: IVec2::new(wraps(0), wraps(2)),
        cells: layout.flow.as_ivec2(),
        texels: layout.ink.as_ivec2(),
        top_level: layout.top_level() as i32,
        extent: area.extent(),
        cell,
        per_cell: cell.recip(),
        texel: area.extent() / layout.ink.as_vec2(),
        pixels_per_unit: area.unit(),
        scroll_scale: Vec2::ONE,
        ..Default::default()
    };
    let step = Step {
        grip: per_edge(|edge| f32::from(matches!(edge, Edge::NoSlip | Edge::Moving(_) | Edge::Inflow(_)))),
        edge_normal: per_edge(|edge| if let Edge::Inflow(velocity) = edge { velocity } else { 0.0 }),
        edge_tangent: per_edge(|edge| if let Edge::Moving(velocity) = edge { velocity } else { 0.0 }),
        visible_above: -1.0,
        ..Default::default()
    };
    (call, step)
}

impl Simulation {
    /// Advances the clock by `dt` and describes that step, but for its strokes, forces and solver.
    pub(super) fn next_step(&mut self, input: &Input, dt: f32, driven: bool) -> (Call, Step) {
        let settings = input.settings;
        let on_tick = f32::from(self.tick(dt));
        let retention = settings.pressure_retention;
        let growth = (dt / std::mem::replace(&mut self.history.last_dt, dt)).min(MAX_PRESSURE_GROWTH);
        let frames = dt * REFERENCE_FPS;
        let (mut call, edges) = geometry(self.fields().layout, input.area, settings);
        (call.dt, call.serial) = (dt, self.history.steps);
        if input.forces.iter().any(ForceInput::squeezes) {
            call.squeeze_radius = SQUEEZE_RADIUS.0.max(SQUEEZE_RADIUS.1 * call.texel.max_element());
        }
        let is_boxed = |edge: usize| !matches!(settings.edges[edge], Edge::Open | Edge::Wrap);
        let wind = Vec2::select(BVec2::new(is_boxed(0), is_boxed(2)), Vec2::ZERO, settings.wind);
        let before = self.area.replace(input.area).filter(|_| input.anchored);
        let flow_scale = before.map_or(1.0, |before| before.unit() / input.area.unit());
        let mut step = Step {
            flow_scale,
            wind,
            gust: wind - flow_scale * std::mem::replace(&mut self.history.wind, wind),
            lift: settings.lift,
            shows_pressure: settings.shows_pressure.into(),
            weight: settings.weight + WIND_DRAG * (settings.wind - wind),
            warmth_kept: (-settings.cooling * dt).exp(),
            time: (self.history.time % CLOCK_PERIOD) as f32,
            pressure_carry: growth * retention.powf(frames),
            // The pressure acts with a delay, chosen so that `retention` of it acts in 1/60 s.
            firmness: frames * retention / (frames * retention + 1.0 - retention),
            confinement: settings.confinement * if driven { 1.0 } else { settings.idle_confinement },
            idle_drag: if driven { 0.0 } else { settings.idle_drag },
            report_serial: self.serial,
            max_speed: settings.max_speed,
            still_below: on_tick * settings.still_below,
            clear_below: on_tick * settings.clear_below,
            evaporation: settings.evaporation,
            distance_decay: settings.distance_decay,
            speed_decay: settings.speed_decay,
            ..edges
        };
        if let Some(before) = before {
            (call.scroll_scale, call.scroll_shift) = input.area.scroll_from(before, self.fields().layout.ink);
        }
        // The last pressure does not fit edges that have moved. As a first guess it would do more harm than good.
        if call.scroll_shift != Vec2::ZERO || call.scroll_scale != Vec2::ONE {
            step.pressure_carry = 0.0;
        }
        self.history.advance((&call, &mut step), input.area, settings);
        (call, step)
    }
}
