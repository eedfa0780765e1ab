//! One surface from frame to frame: what a frame runs, and when it sleeps.

use std::sync::Arc;

use fluid_gpu::{Descriptor, Id, Recording};
use fluid_shaders::space::shared::Form;
use fluid_shaders::surface::Kernel;
use fluid_shaders::surface::shared::{self, Sheet};
use glam::{DVec2, IVec2, IVec3, Mat4, UVec2, Vec2, Vec3, Vec4};
use parking_lot::Mutex;

use super::film::{self, Film, PIXELS_PER_METRE};
use super::waves::{Extras, Waves};
use super::{Blot, Heights, Layout, Mist};
use crate::ink::{self, Area, Fields};
use crate::space::{Field, Forms, FormsOnGpu, Obstacle, Placed, Store};

/// The most ripples of a frame, and the most obstacles that move in it.
pub const MAX_SOURCES: usize = shared::MAX_SOURCES as usize;
/// The most cells that a wave travels in a step. The scheme is stable up to 0.75.
const COURANT: f32 = 0.6;
/// In cells. The grid cannot carry a smaller ripple.
const LEAST_RADIUS: f32 = 1.5;
/// Heights are stretched by this to find the banks, so that the ground just under a puddle is none.
const STRETCH: f32 = 64.0;

/// How a surface behaves. Lengths are in metres, and rates per second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Settings {
    pub wave_speed: f32,
    pub damping: f32,
    pub wake_height: f32,
    /// Along the grid's axes.
    pub current: Vec2,
    /// The density of the foam behind a fast body, and the rate at which it fades.
    pub foam: f32,
    pub foam_fade: f32,
    /// With mist there are no waves.
    pub mist: Option<Mist>,
    /// The most steps of the waves in a frame. Beyond that they slow down.
    pub max_steps: u32,
    pub seed: u32,
}

/// A hollow in the water, on the grid.
#[derive(Clone, Copy, Debug)]
pub struct Ripple {
    /// Its middle.
    pub centre: Vec2,
    /// In cells.
    pub radius: f32,
    /// In metres.
    pub depth: f32,
    /// For a drop of rain, its place in the map of roofs.
    pub under_sky: Option<Vec3>,
}

/// A shape that crosses the plane and is no bank. It is neither triangles nor heights.
#[derive(Clone, Debug)]
pub struct Mover {
    /// The same from frame to frame.
    pub key: u64,
    /// On the grid.
    pub obstacle: Obstacle,
}

/// What acts on a surface in one frame, on its grid.
#[derive(Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct Input<'a> {
    pub delta: f32,
    /// From global metres.
    pub to_grid: Mat4,
    /// The grid has moved by so many cells over the water.
    pub shift: IVec2,
    /// The corners of the walls around the water.
    pub walls: Option<Vec4>,
    pub banks: &'a [Placed],
    pub movers: &'a [Mover],
    pub forces: &'a [Field],
    pub ripples: &'a [Ripple],
    pub blots: &'a [Blot],
    /// The handles of the map of roofs, and of a texture that shows [`Simulation::banks`].
    pub roofs: Option<u64>,
    pub shown_banks: u64,
}

/// The shapes of a frame, filed in a store.
pub struct Filed {
    list: Vec<Form>,
    movers: UVec2,
    /// If they have changed.
    banks: Option<UVec2>,
}

/// A surface on the GPU.
pub struct Simulation {
    pub(super) waves: Waves,
    pub(super) ink: ink::Simulation,
    /// The metres by which the grid has moved.
    pub(super) scrolled: DVec2,
    pub(super) has_waves: bool,
    pub(super) has_ink: bool,
    /// The number of the last frame with waves, and of the last that added any.
    serial: u64,
    pub(super) stirred_at: u64,
    heights: Arc<Mutex<Heights>>,
    /// What the texture of the banks holds.
    shore: (Vec<Placed>, Option<Vec4>),
}

impl Input<'_> {
    /// Whether anything in it makes waves.
    pub fn stirs(&self) -> bool {
        !self.ripples.is_empty()
            || self.movers.iter().any(|it| it.obstacle.before != it.obstacle.placed.transform)
    }
}

impl Simulation {
    /// A still one.
    pub fn create(recording: &mut Recording, layout: Layout) -> Self {
        Self {
            waves: Waves::create(recording, layout),
            ink: ink::Simulation::new(Fields::create(recording, film::layout_for(layout))),
            scrolled: DVec2::ZERO,
            has_waves: false,
            has_ink: false,
            serial: 0,
            stirred_at: 0,
            heights: Arc::default(),
            shore: Default::default(),
        }
    }

    /// Goes on from one with other cells, whose memory is free after this frame.
    pub fn take_over(&mut self, recording: &mut Recording, mut old: Self) {
        self.waves.resample(recording, (old.waves.water[0], old.waves.layout));
        old.ink.move_to(self.ink.fields());
        (self.ink, self.scrolled, self.has_waves, self.has_ink) =
            (old.ink, old.scrolled, old.has_waves, old.has_ink);
        self.stirred_at = 1;
    }

    /// Its cells.
    pub fn layout(&self) -> Layout {
        self.waves.layout
    }

    /// Stretches it, waves and all.
    pub fn set_cell(&mut self, cell: f32) {
        self.waves.layout.cell = cell;
    }

    /// The textures of its waves and of its ink, while it has any.
    pub fn pictures(&self) -> [Option<Id>; 2] {
        [
            self.has_waves.then_some(self.waves.picture),
            self.has_ink.then(|| self.ink.fields().texture(ink::Texture::Ink)),
        ]
    }

    /// The texture that is opaque where there is no water.
    pub fn banks(&self) -> Id {
        self.waves.banks
    }

    /// The latest that have come back from the GPU.
    pub fn heights(&self) -> impl std::ops::DerefMut<Target = Heights> {
        self.heights.lock()
    }

    /// Whether it is flat and clean, and runs no step.
    pub fn is_sleeping(&self) -> bool {
        !(self.has_waves || self.has_ink)
    }

    /// Call it before each [`Self::plan`].
    pub fn file(&self, store: &mut Store, input: &Input) -> Filed {
        let mut forms = Forms { list: Vec::new(), data: store };
        let moving = input.movers.iter().map(|it| &it.obstacle).filter(|it| it.before != it.placed.transform);
        let movers = forms.add_wading(moving.take(MAX_SOURCES), shared::SOFTNESS, input.delta.max(1e-6));
        let stretched = Mat4::from_translation(0.5 * Vec3::Y) * Mat4::from_scale(Vec3::ONE.with_y(STRETCH));
        let stretch = |it: &Placed| Placed { shape: it.shape.clone(), transform: stretched * it.transform };
        let is_known = self.shore.0 == input.banks && self.shore.1 == input.walls;
        let banks = (!is_known).then(|| forms.add_shapes(input.banks.iter().map(stretch), 0.75));
        Filed { list: forms.list, movers, banks }
    }

    /// Records a frame's waves, and adds its ink to `film`, which is recorded later. `stored` is the store's buffer.
    pub fn plan(
        &mut self,
        (recording, film): (&mut Recording, &mut ink::Frame),
        settings: &Settings,
        input: &Input,
        (filed, stored): (Filed, Id),
    ) {
        self.scrolled += input.shift.as_dvec2() * f64::from(self.waves.layout.cell);
        let forms = FormsOnGpu::stored(recording, &filed.list, stored);
        if let Some(range) = filed.banks {
            self.shore = (input.banks.to_vec(), input.walls);
            self.find_banks(recording, (&filed.list, forms), range);
        }
        let has_banks = !input.banks.is_empty() || input.walls.is_some();
        if settings.mist.is_none() && input.stirs() {
            (self.has_waves, self.stirred_at) = (true, self.serial + 1);
        }
        let Heights { serial, has_waves, .. } = *self.heights.lock();
        if self.has_waves && (settings.mist.is_some() || (serial >= self.stirred_at && !has_waves)) {
            (self.has_waves, self.heights) = (false, Arc::default());
            recording.clear(self.waves.water[0]);
        }
        if self.has_waves {
            let sheet = Sheet { forms: filed.movers, has_banks: has_banks.into(), ..self.waves.sheet() };
            self.plan_waves(recording, settings, input, (sheet, forms));
        }
        self.plan_film(film, settings, input, has_banks);
    }

    fn find_banks(&mut self, recording: &mut Recording, (list, forms): (&[Form], FormsOnGpu), range: UVec2) {
        let (layout, walls) = (self.waves.layout, self.shore.1.unwrap_or(Vec4::new(-1.0, -1.0, 1e9, 1e9)));
        let listed = Forms { list: list.to_vec(), data: Vec::new() };
        let marks = listed.most_triangles(range).map(|_| {
            let marks = recording.transient(Descriptor::storage(size_of::<u32>() * layout.count()));
            recording.clear(marks);
            listed.mark(
                recording,
                forms,
                range,
                (marks, IVec3::new(layout.cells.x as i32, 1, layout.cells.y as i32)),
            );
            marks
        });
        let sheet = Sheet { forms: range, walls, has_marks: marks.is_some().into(), ..self.waves.sheet() };
        self.waves.run(
            recording,
            Kernel::Shore,
            &sheet,
            Extras { forms: Some(forms), list: marks, roofs: None },
        );
    }

    fn plan_waves(
        &mut self,
        recording: &mut Recording,
        settings: &Settings,
        input: &Input,
        (sheet, forms): (Sheet, FormsOnGpu),
    ) {
        let way = settings.wave_speed * input.delta / sheet.cell;
        let steps = ((way / COURANT).ceil() as u32).clamp(1, settings.max_steps);
        let ripple = |&Ripple { centre, radius, depth, under_sky }| shared::Ripple {
            centre,
            radius: radius.max(LEAST_RADIUS),
            depth: depth * (radius / LEAST_RADIUS).min(1.0),
            under_sky: under_sky.unwrap_or_default(),
            ..Default::default()
        };
        let ripples = Vec::from_iter(input.ripples.iter().take(MAX_SOURCES).map(ripple));
        let list = recording.transient(Descriptor::storage(MAX_SOURCES * size_of::<shared::Ripple>()));
        if !ripples.is_empty() {
            recording.upload(list, 0, &ripples);
        }
        let sheet = Sheet {
            shift: input.shift,
            ripple_count: ripples.len() as u32,
            courant: (way / steps as f32).min(COURANT),
            kept: (-settings.damping * input.delta / steps as f32).exp(),
            delta: input.delta,
            wake: settings.wake_height,
            ..sheet
        };
        recording.upload(self.waves.summary, 0, &[0_u32]);
        if input.stirs() || input.shift != IVec2::ZERO {
            self.waves.run(
                recording,
                Kernel::Stir,
                &sheet,
                Extras { forms: Some(forms), list: Some(list), roofs: input.roofs },
            );
        }
        (0..steps).for_each(|_| self.waves.run(recording, Kernel::Propagate, &sheet, Extras::default()));
        self.waves.run(recording, Kernel::Paint, &sheet, Extras::default());
        self.serial += 1;
        let (question, heights) = ((self.serial, self.waves.layout, input.to_grid), self.heights.clone());
        let bytes = Heights::bytes(self.waves.layout) as u32;
        recording.read_back(self.waves.summary, bytes, move |answer| heights.lock().update(question, answer));
    }

    fn plan_film(&mut self, frame: &mut ink::Frame, settings: &Settings, input: &Input, has_banks: bool) {
        let layout = self.waves.layout;
        let size = layout.cells.as_vec2() * layout.cell * PIXELS_PER_METRE;
        let area =
            Area { origin: (self.scrolled * f64::from(PIXELS_PER_METRE)).as_vec2() - 0.5 * size, size };
        let film = Film::new((layout, area), settings, input, has_banks.then_some(input.shown_banks));
        let is_wanted = settings.mist.is_some() || film.brushes.iter().any(ink::BrushInput::wakes);
        if self.has_ink && !is_wanted && self.ink.is_spent() {
            self.has_ink = false;
            self.ink.start_in(Some(self.ink.fields()));
        }
        self.has_ink |= is_wanted;
        if !self.has_ink {
            return self.ink.watch(&film.brushes, input.delta);
        }
        let Film { settings, brushes, forces, banks } = &film;
        let input = ink::Input {
            delta: input.delta,
            area,
            anchored: true,
            settings,
            brushes,
            forces,
            obstacles: banks.as_slice(),
            sensors: &[],
        };
        self.ink.plan(frame, &input);
    }
}
