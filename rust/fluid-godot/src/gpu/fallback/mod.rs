//! The backend for Godot without a RenderingDevice: wgpu computes, and what is shown is copied back a frame later.

mod pictures;
mod screen;

use std::collections::HashSet;
use std::sync::{Arc, Once};

use fluid_gpu::{Id, Program, Recording};
use fluid_wgpu::{Runner, Submission};
use godot::classes::Texture2D;
use godot::prelude::*;

use self::pictures::Stills;
use self::screen::Screen;
use super::Backend;
use crate::base::diagnostics::warn;
use crate::base::engine::is_headless;

pub struct Fallback {
    stills: Stills,
    /// `None` under `--headless`, where nothing is drawn.
    screen: Option<Screen>,
    /// The last work that a frame's pictures or read-backs wait for.
    awaited: Option<Submission>,
    /// Whether the GPU has turned out to be too small for the kernels.
    is_too_small: bool,
    runner: Runner,
}

impl Fallback {
    /// `None` if there is no GPU, of which it warns.
    pub fn open() -> Option<Self> {
        let once = Once::new();
        let report = move |cause: &dyn std::error::Error| {
            let text = format!("Fluid FX cannot show some effects, as the GPU refused its work ({cause}).");
            once.call_once(|| godot::global::push_error(vslice![text]));
        };
        let runner = Runner::new(Arc::new(report)).inspect_err(|cause| warn_of_no_gpu(cause)).ok()?;
        let screen = (!is_headless()).then(Screen::default);
        Some(Self { stills: Stills::default(), screen, awaited: None, is_too_small: false, runner })
    }
}

fn warn_of_no_gpu(cause: impl std::fmt::Display) {
    // A server without a display has nothing to show, and so nothing to miss.
    if !is_headless() {
        warn(format!("Fluid FX shows no effects, as it found no GPU with compute shaders ({cause})."));
    }
}

impl fluid_gpu::Runner for Fallback {
    fn compile(&mut self, programs: &'static [Program], token: Arc<()>) {
        self.is_too_small |=
            self.runner.check_limits(programs).inspect_err(|cause| warn_of_no_gpu(cause)).is_err();
        // Where nothing is drawn, a late compile shows no hitch.
        if self.screen.is_some() && !self.is_too_small {
            self.runner.compile(programs, token);
        }
    }

    fn holds(&self, id: Id) -> bool {
        // What is too small has said so, and lacks no memory.
        self.is_too_small || self.runner.holds(id)
    }

    fn run(&mut self, recording: &mut Recording) {
        if self.is_too_small {
            return recording.drain(|_, _| ());
        }
        let live: HashSet<_> =
            recording.users_textures().filter(|handle| !self.stills.holds(*handle)).collect();
        live.iter().for_each(|handle| pictures::copy_live(&mut self.runner, *handle));
        self.screen.iter_mut().for_each(|screen| screen.follow(recording));
        let has_work = recording.dispatch_count() > 0;
        self.runner.run(recording);
        live.into_iter().for_each(|handle| self.runner.remove_users_texture(handle));

        let copies = self.screen.as_mut().map(|screen| screen.start_copies(&self.runner));
        // A texture that was only emptied is awaited by nothing, and may have been so a moment before the next frame.
        if copies.unwrap_or(has_work) {
            self.awaited = Some(self.runner.mark());
        }
    }

    fn read(&mut self, id: Id, bytes: Option<u32>) -> Vec<u8> {
        self.runner.read(id, bytes)
    }

    fn wait(&mut self) {
        // That work has had a frame's time. Waiting for the rest of it keeps frames from piling up in the queue.
        if let Some(submission) = self.awaited.take() {
            self.runner.wait_for(&submission);
            self.screen.iter_mut().for_each(|screen| screen.deliver(&self.runner, &submission));
        }
        self.stills.drop_freed(&mut self.runner);
    }

    fn end_frame(&mut self) {
        self.runner.end_frame();
    }
}

impl Backend for Fallback {
    fn fits(&self, programs: &[Program]) -> bool {
        self.runner.check_limits(programs).is_ok()
    }

    fn show(&mut self, view: Rid, texture: Option<Id>) {
        self.screen.iter_mut().for_each(|screen| screen.show(view, texture, &self.runner));
    }

    fn keep(&mut self, texture: &Gd<Texture2D>) {
        self.stills.keep(&mut self.runner, texture);
    }
}
