//! The foam, mud, blood or mist on a surface, as input for the 2D solver. Its domain is the plane, in centimetres.

use glam::{Affine2, Mat2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{Input, Layout, Mover, Settings};
use crate::ink::{
    self, Ambient, Area, BrushInput, Contact, Edge, ForceInput, ForceMode, ForceShape, Form, ObstacleInput,
    Outline, Paint, Picture, Push, TextureId, Turbulence,
};
use crate::space::{Field, FieldMode};

pub(super) const PIXELS_PER_METRE: f32 = 100.0;
/// The flow has about so many cells along its longest side, and a quarter to a half of the ink's.
const FLOW_SIDE: f32 = 140.0;
/// In metres per second: a body leaves no trace below the first, and its whole one at the second.
const FOAMING: [f32; 2] = [0.35, 2.5];
/// The speed that a force gives the film is its acceleration times so many seconds.
const FORCE_TIME: f32 = 0.1;
/// The size of the mist's patches and eddies in metres.
const PATCHES: f32 = 3.0;

/// A round stamp of ink on the grid.
#[derive(Clone, Copy, Debug)]
pub struct Blot {
    /// Its middle.
    pub centre: Vec2,
    /// In cells.
    pub radius: f32,
    /// sRGB, and its density.
    pub color: Vec4,
    /// Per second.
    pub fade_rate: f32,
}

/// The mist that lies on a surface instead of water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mist {
    /// sRGB.
    pub color: Vec3,
    /// The rate at which it grows back.
    pub recovery: f32,
    /// How strongly it swirls by itself.
    pub turbulence: f32,
}

pub(super) fn layout_for(layout: Layout) -> ink::Layout {
    let scale = if FLOW_SIDE / layout.cells.max_element() as f32 > 0.35 { 0.5 } else { 0.25 };
    ink::Layout::new(layout.cells, scale, layout.cells.as_vec2())
}

/// One frame's input.
pub(super) struct Film {
    pub settings: ink::Settings,
    pub brushes: Vec<BrushInput>,
    pub forces: Vec<ForceInput>,
    pub banks: Option<ObstacleInput>,
}

/// Where the grid lies in the domain.
#[derive(Clone, Copy)]
struct Placing {
    area: Area,
    /// The pixels along a cell.
    cell: f32,
}

impl Placing {
    fn point(self, on_grid: Vec2) -> Vec2 {
        self.area.origin + on_grid * self.cell
    }

    /// A length in area units.
    fn units(self, metres: f32) -> f32 {
        metres * PIXELS_PER_METRE / self.area.unit()
    }

    fn blot(self, (number, blot): (u32, &Blot)) -> BrushInput {
        let brush = BrushInput::round(
            Contact::Stamp,
            self.point(blot.centre),
            blot.radius.max(1.5) * self.cell,
            blot.color,
        );
        let paint = brush.paint.map(|it| Paint {
            blend: 0.3,
            fade_rate: blot.fade_rate,
            diffusivity: self.units(0.03).powi(2),
            ..it
        });
        BrushInput { key: (0, number), paint, push: Push { drag: 0.8, ..Push::default() }, ..brush }
    }

    /// It drags the film along, and leaves foam or a gap in the mist behind it.
    fn stroke(self, mover: &Mover, settings: &Settings, delta: f32) -> BrushInput {
        let placed = &mover.obstacle.placed;
        let [low, high] = placed.shape.bounds(placed.transform).map(Vec3::xz);
        let velocity = (placed.transform.w_axis - mover.obstacle.before.w_axis).truncate() * self.cell
            / PIXELS_PER_METRE
            / delta;
        let haste = ((velocity.length() - FOAMING[0]) / (FOAMING[1] - FOAMING[0])).clamp(0.0, 1.0).sqrt();
        let (middle, radius) =
            (self.point(0.5 * (low + high)), (0.25 * (high - low).element_sum()).max(1.5) * self.cell);
        let (centre, radius, color, cap) = match settings.mist {
            Some(mist) => (
                middle - 1.5 * radius * haste * velocity.xz().normalize_or_zero(),
                3.0 * radius,
                mist.color.extend(0.0),
                0.25,
            ),
            None => (middle, 1.3 * radius, Vec4::ONE.with_w(settings.foam * haste), 0.6),
        };
        let brush = BrushInput::round(Contact::Stroke(0), centre, radius, color);
        let paint = brush.paint.filter(|_| haste > 0.0).and_then(|it| match settings.mist {
            Some(_) => Some(it),
            None => (color.w > 0.0).then_some(Paint { blend: 0.75, fade_rate: settings.foam_fade, ..it }),
        });
        let push = Push { pull: 12.0, cap, scatter: 0.0, full_speed: 1.0, drag: 0.8 };
        BrushInput { key: (mover.key, 0), paint, push, is_visitor: true, ..brush }
    }

    fn force(self, field: &Field) -> ForceInput {
        let [low, high] = field.placed.shape.bounds(field.placed.transform).map(Vec3::xz);
        let (size, metres) = ((high - low) * self.cell, field.acceleration * self.cell / PIXELS_PER_METRE);
        let strength = 2.0 * self.units(metres * FORCE_TIME);
        let (mode, strength, vortex) = match field.mode {
            FieldMode::Radial => (ForceMode::Radial, strength, 0.0),
            FieldMode::Direction => {
                (ForceMode::Direction(field.direction.xz()), strength * field.direction.xz().length(), 0.0)
            }
            FieldMode::Vortex => (ForceMode::None, 0.0, -strength * field.direction.y),
            FieldMode::Turbulence => (ForceMode::Turbulence(field.eddies * self.cell), strength, 0.0),
        };
        let transform = Affine2::from_mat2_translation(Mat2::IDENTITY, self.point(0.5 * (low + high)));
        let is_round = matches!(field.mode, FieldMode::Radial | FieldMode::Vortex);
        let shape =
            if is_round { ForceShape::Circle(0.5 * size.max_element()) } else { ForceShape::Rectangle(size) };
        ForceInput { transform, shape, mode, strength, vortex, softness: field.softness, profile: None }
    }

    fn banks(self, layout: Layout, texture: u64) -> ObstacleInput {
        let size = layout.cells.as_vec2();
        let picture = Picture {
            texture: TextureId(texture),
            texture_size: size,
            origin: Vec2::ZERO,
            size,
            premultiplied: false,
            linear: false,
            nearest: true,
        };
        let transform = Affine2::from_translation(self.area.origin + 0.5 * self.area.size);
        ObstacleInput {
            outline: Outline { form: Form::Picture(picture, self.area.size), transform },
            before: transform,
        }
    }
}

impl Film {
    /// `banks` is the handle of their texture, if there are any.
    pub fn new(
        (layout, area): (Layout, Area),
        settings: &Settings,
        input: &Input,
        banks: Option<u64>,
    ) -> Self {
        let placing = Placing { area, cell: layout.cell * PIXELS_PER_METRE };
        let strokes = input.movers.iter().map(|it| placing.stroke(it, settings, input.delta));
        let ambient = |mist: Mist| Ambient {
            color: mist.color.extend(1.0),
            recovery: mist.recovery,
            variation: 0.75,
            size: PATCHES * PIXELS_PER_METRE,
        };
        Self {
            settings: ink::Settings {
                edges: [Edge::Open; 4],
                confinement: placing.units(0.25),
                idle_confinement: 0.3,
                idle_drag: 0.8,
                max_speed: placing.units(20.0),
                clear_below: 0.002,
                visible_above: 0.01,
                wind: settings.current.clamp_length_max(20.0) * placing.units(1.0),
                turbulence: Turbulence {
                    strength: settings.mist.map_or(0.25, |it| it.turbulence),
                    size: placing.units(if settings.mist.is_some() { 0.5 * PATCHES } else { 0.5 }),
                },
                ambient: settings.mist.map(ambient).unwrap_or_default(),
                seed: settings.seed,
                longest_step: 1.0 / 28.0,
                ..ink::Settings::default()
            },
            brushes: strokes.chain((0..).zip(input.blots).map(|it| placing.blot(it))).collect(),
            forces: input.forces.iter().map(|it| placing.force(it)).collect(),
            banks: banks.map(|texture| placing.banks(layout, texture)),
        }
    }
}
