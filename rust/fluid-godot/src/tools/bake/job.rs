//! One bake: its checks, its steps, and the frames that it keeps.

use godot::classes::{Image, Viewport};
use godot::global::Error;
use godot::prelude::*;

use super::effect_copy::EffectCopy;
use super::files::Files;
use super::sheet::Sheet;
use super::viewport::{self, BakeViewport};
use super::{Fault, FluidBakerNode};

/// The copy takes at least this many steps a second, so that its strokes are as smooth as a game's.
const STEP_RATE: f64 = 60.0;

pub(super) struct Job {
    viewport: BakeViewport,
    copy: EffectCopy,
    sheet: Sheet,
    files: Files,
    /// The fluids that were copied.
    originals: Vec<Gd<Node2D>>,
    frame_rate: f64,
    steps_per_frame: u32,
    warm_up_steps: u32,
    /// The steps that have begun.
    taken: u32,
}

impl FluidBakerNode {
    /// Checks everything that can be known now, and only then makes the copy.
    pub(super) fn prepare(&mut self) -> Result<Job, Fault> {
        let this = self.to_gd().upcast::<Node>();
        let effect = this.get_parent().filter(|parent| this.is_inside_tree() && !is_viewport(parent));
        let effect = effect.ok_or_else(|| {
            let message = "needs the baker in the tree, under the effect's root node. Move it there.";
            Fault::new(Error::ERR_UNCONFIGURED, message)
        })?;
        let originals = viewport::fluids_under(&effect);
        let region = viewport::region(&originals).ok_or_else(|| {
            let message =
                "has no area to record. Move the baker next to a visible FluidSimulationController or FluidLiquid2D.";
            Fault::new(Error::ERR_UNCONFIGURED, message)
        })?;
        let count = self.frame_count as u32;
        let blended = self.seamless_loop.then(|| (self.loop_blend * f64::from(count)).ceil() as u32);
        let mut sheet = Sheet::new(self.size_for(region.size), count, blended)?;
        if blended.is_some() && viewport::is_exact(&originals) {
            sheet.keep_colors();
        }
        let files = Files::new(&self.chosen_path(&this))?;
        if crate::base::engine::is_headless() {
            let message =
                "has nothing to record, as Godot draws nothing under --headless. Run it with a display.";
            return Err(Fault::new(Error::ERR_UNAVAILABLE, message));
        }

        let (frame_rate, animation) = (self.frame_rate, self.animation.clone());
        let steps_per_frame = (STEP_RATE / frame_rate).ceil() as u32;
        let warm_up_steps = (self.warm_up * frame_rate * f64::from(steps_per_frame)).round() as u32;
        // Copying the effect reads this node too.
        let _reentrant = self.base_mut();
        let mut copy = EffectCopy::copy(&effect, &animation)?;
        let viewport = BakeViewport::new(&this, copy.root(), region, sheet.frame_size());
        copy.begin(&effect);
        Ok(Job {
            viewport,
            copy,
            sheet,
            files,
            originals,
            frame_rate,
            steps_per_frame,
            warm_up_steps,
            taken: 0,
        })
    }

    fn size_for(&self, area: Vector2) -> Vector2i {
        let chosen = self.frame_size.to_vector2();
        let size = match (chosen.x > 0.0, chosen.y > 0.0) {
            (true, true) => chosen,
            (true, false) => area * (chosen.x / area.x),
            (false, true) => area * (chosen.y / area.y),
            (false, false) => area,
        };
        size.round().to_vector2i().coord_max(Vector2i::ONE)
    }

    fn chosen_path(&self, this: &Gd<Node>) -> GString {
        let scene = this.get_owner().map(|owner| owner.get_scene_file_path()).unwrap_or_default();
        if self.output_path.is_empty() && !scene.is_empty() {
            return GString::from(&format!("{}_flipbook.png", scene.get_basename()));
        }
        self.output_path.clone()
    }
}

fn is_viewport(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<Viewport>().is_ok()
}

impl Job {
    pub fn progress(&self) -> f64 {
        let all = self.warm_up_steps + self.sheet.shots() * self.steps_per_frame;
        f64::from(self.taken - u32::from(self.viewport.is_pending())) / f64::from(all)
    }

    /// Keeps the last step's picture if it ends a frame. Returns whether that step has run.
    pub fn collect(&mut self) -> Result<bool, Fault> {
        if !(self.originals.iter().all(Gd::is_instance_valid) && self.viewport.is_whole()) {
            let message = "was cut short, as a controller was freed. Keep the effect until it has finished.";
            return Err(Fault::new(Error::ERR_DOES_NOT_EXIST, message));
        }
        if self.viewport.is_pending() {
            self.viewport.draw();
            return Ok(false);
        }
        let recorded = self.taken.saturating_sub(self.warm_up_steps);
        if recorded > 0 && recorded.is_multiple_of(self.steps_per_frame) {
            let picture: Gd<Image> = self.viewport.picture().ok_or_else(|| {
                Fault::new(Error::ERR_CANT_CREATE, "got no picture from the GPU. Lower frame_size.")
            })?;
            self.sheet.add(picture.get_data().to_vec());
        }
        Ok(true)
    }

    /// Begins a step, and returns the copy and the time at which the step ends.
    pub fn step(&mut self) -> Option<(Gd<Node>, f64)> {
        self.viewport.is_whole().then_some(())?;
        let seconds = 1.0 / (self.frame_rate * f64::from(self.steps_per_frame));
        self.taken += 1;
        let time = f64::from(self.taken) * seconds;
        self.copy.advance(time, seconds);
        self.viewport.step(seconds);
        Some((self.copy.root(), time))
    }

    pub fn write(&self) -> Result<(), Fault> {
        if self.sheet.is_empty() {
            let message = "recorded no ink, so it wrote nothing. Check that a brush emits, or lower warm_up.";
            return Err(Fault::new(Error::ERR_INVALID_DATA, message));
        }
        self.files.write(&self.sheet, self.frame_rate)
    }
}
