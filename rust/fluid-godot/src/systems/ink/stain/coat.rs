//! What a stain holds, and its work in a turn.

use fluid_gpu::Recording;
use fluid_sim::ink::{Area, MAX_SIDE};
use fluid_sim::stain::{Action, Coat, Ink, Mask, STAIN_PROGRAMS, Snapshot};
use glam::{Affine2, UVec2, Vec2};
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

use super::stains::Listed;
use super::{FluidStain2D, Wet};
use crate::base::convert::{affine, vec2};
use crate::gpu::{self, Allocation, Kernels, TextureView, Timing};
use crate::runtime::clock;
use crate::scene::{drawn, pictures};
use crate::systems::ink::roaming::Scope;

pub(super) static KERNELS: Kernels = Kernels::anywhere("stains", STAIN_PROGRAMS);

/// A fade waits until it takes this much, as less would show on no screen.
const LEAST_FADE: f32 = 1.0 / 255.0;

/// Its texels on the GPU. The view is dropped before what it shows.
pub(super) struct Memory {
    pub view: TextureView,
    coat: Coat,
    allocation: Allocation,
}

#[derive(Default)]
pub(super) struct StainState {
    pub memory: Option<Memory>,
    /// What it is to hold from its next turn on.
    saved: Option<Snapshot>,
    /// Each circle's way to its own space, and the opacity that it takes.
    pub wipes: Vec<(Affine2, f32)>,
    /// The opacity that is yet to fade, and the most that any texel has.
    fading: f32,
    most: f32,
    pub is_unmeasured: bool,
    /// A size that the GPU had no memory for.
    refused: Option<UVec2>,
}

pub(super) fn image_of(snapshot: &Snapshot) -> Option<Gd<Image>> {
    let size = snapshot.size().as_ivec2();
    Image::create_from_data(size.x, size.y, false, Format::RGBAH, &snapshot.texels().into())
}

fn resized(snapshot: Snapshot, size: UVec2) -> Option<Snapshot> {
    if snapshot.size() == size {
        return Some(snapshot);
    }
    let mut image = image_of(&snapshot)?;
    image.resize(size.x as i32, size.y as i32);
    Snapshot::new(size, image.get_data().as_slice())
}

impl StainState {
    pub fn coverage(&self) -> f32 {
        self.memory.as_ref().map_or(0.0, |memory| memory.coat.coverage())
    }
}

impl FluidStain2D {
    pub(super) fn area(&self) -> Area {
        Area {
            origin: if self.centered { -0.5 * vec2(self.size) } else { Vec2::ZERO },
            size: vec2(self.size),
        }
    }

    pub(super) fn texels(&self) -> UVec2 {
        let texel = (self.texel_size as f32).max(vec2(self.size).max_element() / MAX_SIDE as f32);
        (vec2(self.size) / texel).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(MAX_SIDE))
    }

    /// What it holds, with the washes that wait. It waits for the GPU.
    pub(super) fn snapshot(&mut self) -> Option<Snapshot> {
        if !self.state.wipes.is_empty() && self.listing.is_some() {
            let mut recording = gpu::new_recording();
            self.work(&mut recording, Affine2::IDENTITY, &[], 0.0);
            gpu::submit(recording, Timing::InOrder);
        }
        self.state.saved.clone().or_else(|| self.read())
    }

    fn read(&self) -> Option<Snapshot> {
        let coat = &self.state.memory.as_ref()?.coat;
        Snapshot::new(coat.size(), &gpu::read(coat.texture(), None))
    }

    pub(super) fn replace(&mut self, saved: Option<Snapshot>) {
        self.retire();
        (self.state.saved, self.state.wipes, self.state.fading) = (saved, Vec::new(), 0.0);
        self.listing.iter().for_each(Listed::schedule);
    }

    fn retire(&mut self) {
        if let Some(_old) = self.state.memory.take() {
            self.show_memory();
        }
    }

    pub(super) fn wipe(&mut self, position: Vec2, radius: f32, amount: f32) {
        let circle = Affine2::from_scale_angle_translation(Vec2::splat(2.0 * radius), 0.0, position - radius);
        let to_local = drawn::inverse(affine(self.base().get_global_transform())) * circle;
        if self.state.memory.is_some() || self.state.saved.is_some() {
            self.state.wipes.push((to_local, amount));
            self.listing.iter().for_each(Listed::schedule);
        }
    }

    /// Records a turn in which it is drawn at `placed`. `delta` is the frame's length, if the turn is a frame.
    pub(super) fn run(
        &mut self,
        recording: &mut Recording,
        placed: Affine2,
        wet: &[&Wet],
        delta: Option<f64>,
    ) {
        let runs = self.base().can_process();
        let seconds =
            delta.filter(|_| runs).map_or(0.0, |delta| clock::staged_delta(&self.base()).unwrap_or(delta));
        let is_ready = KERNELS.are_ready() || delta.is_none();
        if is_ready {
            let wet = if runs && self.absorption > 0.0 { wet } else { &[] };
            self.work(recording, placed, wet, seconds as f32);
        }
        // Catching up is measured once, in the frame that follows.
        if delta.is_some() && std::mem::take(&mut self.state.is_unmeasured) {
            let mask = self.placed_mask();
            self.state.memory.iter_mut().for_each(|memory| memory.coat.measure(recording, mask.flatten()));
        }
        let fades = self.fade_rate > 0.0 && self.state.memory.is_some();
        if !is_ready || fades || self.state.is_unmeasured {
            self.listing.iter().for_each(Listed::schedule);
        }
    }

    fn work(&mut self, recording: &mut Recording, placed: Affine2, wet: &[&Wet], seconds: f32) -> Option<()> {
        let (area, texels) = (self.area(), self.texels());
        let to_texels =
            Affine2::from_scale(texels.as_vec2() / area.size) * Affine2::from_translation(-area.origin);
        let washing = Scope::of(&self.base(), self.wash_mask);
        let meet = |wet: &&Wet| {
            let ink = Ink { fields: wet.fields, sharpness: wet.sharpness, threshold: self.threshold as f32 };
            let action = if washing.meets(wet.scope) { Action::Wash(ink) } else { Action::Soak(ink) };
            (action, self.absorption as f32 * wet.seconds, to_texels * drawn::inverse(placed) * wet.to_global)
        };
        let mut actions: Vec<_> =
            wet.iter().map(meet).filter(|it| Coat::touched(texels, it.2).is_some()).collect();
        let soaks = actions.iter().any(|it| matches!(it.0, Action::Soak(_)));
        let mask = if soaks { self.placed_mask() } else { Some(None) };
        self.house(recording, soaks);

        let state = &mut self.state;
        actions.retain(|it| mask.is_some() || !matches!(it.0, Action::Soak(_)));
        actions
            .extend(state.wipes.drain(..).map(|(circle, amount)| (Action::Wipe, amount, to_texels * circle)));
        let coat = &mut state.memory.as_mut()?.coat;
        state.fading += self.fade_rate as f32 * seconds;
        if state.fading >= LEAST_FADE {
            state.most -= state.fading;
            actions.insert(
                0,
                (Action::Fade, std::mem::take(&mut state.fading), Affine2::from_scale(texels.as_vec2())),
            );
        }
        state.most = if soaks { 1.0 } else { state.most };
        if state.most <= 0.0 {
            self.retire();
            return None;
        }
        for action in actions.into_iter().filter(|it| it.2.is_finite()) {
            state.is_unmeasured |= coat.apply(recording, action, mask.flatten()).is_some();
        }
        Some(())
    }

    /// Gives it memory of its size, if it holds anything or `is_needed`.
    fn house(&mut self, recording: &mut Recording, is_needed: bool) {
        let texels = self.texels();
        if let Some(memory) = self.state.memory.as_ref().filter(|memory| memory.allocation.has_failed()) {
            let message = "needs more video memory than the GPU has, so it shows nothing. Raise texel_size.";
            self.diagnostics.report(&self.base(), "size", "out of memory", message);
            self.state.refused = Some(memory.coat.size());
            self.retire();
        }
        if self.state.memory.as_ref().is_some_and(|memory| memory.coat.size() != texels) {
            self.state.saved = self.read();
            self.retire();
        }
        if self.state.memory.is_none()
            && (is_needed || self.state.saved.is_some())
            && self.state.refused != Some(texels)
        {
            let (mut coat, allocation) = Allocation::new(|recording| Coat::create(recording, texels));
            if let Some(snapshot) = self.state.saved.take().and_then(|saved| resized(saved, texels)) {
                coat.restore(recording, &snapshot);
            }
            let mut view = TextureView::new();
            view.show(Some(coat.texture()));
            self.state.memory = Some(Memory { view, coat, allocation });
            (self.state.most, self.state.is_unmeasured) = (1.0, true);
            self.show_memory();
        }
    }

    /// `None` while it has a mask that cannot be read.
    fn placed_mask(&self) -> Option<Option<Mask>> {
        let Some(texture) = &self.mask else { return Some(None) };
        let framed = pictures::of_property(&self.base(), &self.diagnostics, "mask", Some(texture))?;
        let frame = Area { origin: framed.corner / framed.size, size: framed.picture.size / framed.size };
        Some(Some(Mask { picture: framed.picture, frame }))
    }
}
