//! One bake: its checks, its steps, and the frames that it keeps.

use godot::classes::{Camera3D, Viewport};
use godot::global::Error;
use godot::prelude::*;

use super::canvas::{self, CanvasFilm};
use super::effect_copy::EffectCopy;
use super::files::Files;
use super::sheet::Sheet;
use super::viewport::{BakeViewport, Film};
use super::volumes::{Map, VolumeFilm, volumes_under};
use super::{Fault, FluidBakerNode};
use crate::base::diagnostics::{find_node, missing_node};
use crate::base::engine::{is_compatibility, is_headless};

/// The copy takes at least this many steps a second, so that its strokes are as smooth as a game's.
const STEP_RATE: f64 = 60.0;

/// A volume's frames have this size, where `frame_size` leaves it open.
const SQUARE: Vector2 = Vector2::splat(256.0);

enum Subject {
    Area(Rect2),
    Volumes(Gd<Camera3D>),
}

pub(super) struct Job {
    viewport: BakeViewport,
    copy: EffectCopy,
    film: Box<dyn Film>,
    /// The colour first.
    sheets: Vec<Sheet>,
    files: Files,
    /// The fluids that were copied.
    originals: Vec<Gd<Node>>,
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
        let (flats, volumes) = (canvas::fluids_under(&effect), volumes_under(&effect));
        let subject = if volumes.is_empty() {
            Subject::Area(canvas::region(&flats).ok_or_else(|| {
                let message = "has no area to record. Move the baker next to a visible FluidSimulationController, \
                               FluidLiquid2D or FluidVolume3D.";
                Fault::new(Error::ERR_UNCONFIGURED, message)
            })?)
        } else {
            Subject::Volumes(self.camera()?)
        };
        let (area, maps, originals) = match subject {
            Subject::Area(region) => {
                (region.size, vec![Map::Color], flats.iter().map(|it| it.clone().upcast()).collect())
            }
            Subject::Volumes(_) => {
                (SQUARE, self.maps(), volumes.iter().map(|it| it.clone().upcast()).collect())
            }
        };
        let count = self.frame_count as u32;
        let blended = self.seamless_loop.then(|| (self.loop_blend * f64::from(count)).ceil() as u32);
        let mut sheet = Sheet::new(self.size_for(area), count, blended)?;
        if blended.is_some() && volumes.is_empty() && canvas::is_exact(&flats) {
            sheet.keep_colors();
        }
        let files = Files::new(&self.chosen_path(&this), &maps, !volumes.is_empty())?;
        if is_headless() {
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
        let (viewport, size, sheets) =
            (BakeViewport::new(&this, copy.root()), sheet.frame_size(), vec![sheet; maps.len()]);
        let film: Box<dyn Film> = match subject {
            Subject::Area(region) => Box::new(CanvasFilm::new(&viewport, region, size)),
            Subject::Volumes(camera) => Box::new(VolumeFilm::new(&viewport, &camera, maps, size, frame_rate)),
        };
        copy.begin(&effect);
        Ok(Job {
            viewport,
            copy,
            film,
            sheets,
            files,
            originals,
            frame_rate,
            steps_per_frame,
            warm_up_steps,
            taken: 0,
        })
    }

    /// The one that records volumes.
    pub(super) fn camera(&self) -> Result<Gd<Camera3D>, Fault> {
        if is_compatibility() {
            let message =
                "cannot record a volume under the Compatibility renderer. Bake with Forward+ or Mobile.";
            return Err(Fault::new(Error::ERR_UNAVAILABLE, message));
        }
        find_node(&self.base(), &self.camera_path).ok_or_else(|| {
            let message = format!(
                "needs a camera for a volume, and camera_path {}",
                missing_node::<Camera3D>(&self.camera_path)
            );
            Fault::new(Error::ERR_UNCONFIGURED, message)
        })
    }

    fn maps(&self) -> Vec<Map> {
        let lit = [Map::LightPositive, Map::LightNegative, Map::Emission]
            .into_iter()
            .filter(|_| self.six_way_lighting);
        [Map::Color].into_iter().chain(self.motion_vectors.then_some(Map::Motion)).chain(lit).collect()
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
    fn is_whole(&self) -> bool {
        self.viewport.effect.is_instance_valid() && self.film.is_whole()
    }

    pub fn progress(&self) -> f64 {
        let all = self.warm_up_steps + self.sheets[0].shots() * self.steps_per_frame;
        f64::from(self.taken - u32::from(self.viewport.is_pending())) / f64::from(all)
    }

    /// Keeps the last step's picture if it ends a frame. Returns whether that step has run.
    pub fn collect(&mut self) -> Result<bool, Fault> {
        if !(self.originals.iter().all(Gd::is_instance_valid) && self.is_whole()) {
            let message = "was cut short, as a controller was freed. Keep the effect until it has finished.";
            return Err(Fault::new(Error::ERR_DOES_NOT_EXIST, message));
        }
        if self.viewport.is_pending() {
            self.viewport.draw();
            return Ok(false);
        }
        let recorded = self.taken.saturating_sub(self.warm_up_steps);
        if recorded > 0 && recorded.is_multiple_of(self.steps_per_frame) {
            let pictures = self.film.pictures(&self.viewport).ok_or_else(|| {
                Fault::new(Error::ERR_CANT_CREATE, "got no picture from the GPU. Lower frame_size.")
            })?;
            self.sheets.iter_mut().zip(pictures).for_each(|(sheet, picture)| sheet.add(picture));
        }
        Ok(true)
    }

    /// Begins a step, and returns the copy and the time at which the step ends.
    pub fn step(&mut self) -> Option<(Gd<Node>, f64)> {
        self.is_whole().then_some(())?;
        let seconds = 1.0 / (self.frame_rate * f64::from(self.steps_per_frame));
        self.taken += 1;
        let time = f64::from(self.taken) * seconds;
        self.copy.advance(time, seconds);
        self.viewport.step(seconds);
        self.film.follow(&self.viewport);
        Some((self.copy.root(), time))
    }

    pub fn write(&self) -> Result<(), Fault> {
        if self.sheets[0].is_empty() {
            let message = "recorded no ink, so it wrote nothing. Check that simulation_active is on and that a brush or an emitter emits, or lower warm_up.";
            return Err(Fault::new(Error::ERR_INVALID_DATA, message));
        }
        let smoke_color = self.originals[0].get("smoke_color").try_to().unwrap_or(Color::WHITE);
        self.files.write(&self.sheets, self.frame_rate, smoke_color)
    }
}
