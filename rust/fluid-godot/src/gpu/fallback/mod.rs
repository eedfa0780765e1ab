//! The backend for Godot without a RenderingDevice: wgpu computes, and the ink is copied back a frame later.

mod pictures;
mod screen;

use std::collections::HashSet;

use fluid_core::{Extra, Fields, FieldsId, Frame, Texture};
use fluid_wgpu::{Runner, Submission};
use godot::classes::Texture2D;
use godot::prelude::*;

use self::pictures::Stills;
use self::screen::Screen;
use super::Backend;

pub struct Fallback {
    stills: Stills,
    /// `None` under `--headless`, where nothing is drawn.
    screen: Option<Screen>,
    /// The last work that a frame's picture or probes wait for.
    awaited: Option<Submission>,
    runner: Runner,
}

impl Fallback {
    pub fn new() -> Result<Self, Box<dyn std::error::Error>> {
        let mut runner = Runner::new()?;
        runner.on_first_error(|cause| {
            let text = format!("Fluid FX cannot show some effects, as the GPU refused its work ({cause}).");
            godot::global::push_error(vslice![text]);
        });
        let screen = (!crate::scheduler::is_headless()).then(Screen::default);
        // Where nothing is drawn, a late compile shows no hitch.
        if screen.is_some() {
            runner.compile_all();
        }
        Ok(Self { stills: Stills::default(), screen, awaited: None, runner })
    }
}

impl Backend for Fallback {
    fn create(&mut self, fields: Fields) {
        self.runner.create(fields);
        self.screen.iter_mut().for_each(|screen| screen.add(fields));
    }

    fn destroy(&mut self, id: FieldsId) {
        self.screen.iter_mut().for_each(|screen| screen.remove(id));
        self.runner.destroy(id);
    }

    fn show(&mut self, view: Rid, id: FieldsId, texture: Texture) {
        self.screen.iter_mut().for_each(|screen| screen.show(view, id, texture));
    }

    fn hide(&mut self, view: Rid) {
        self.screen.iter_mut().for_each(|screen| screen.hide(view));
    }

    fn run(&mut self, frame: &Frame) {
        let bound = frame.stages().flatten().flat_map(|dispatch| match &dispatch.extra {
            Extra::Pictures(pictures) => &pictures[..],
            _ => &[],
        });
        let mut live: HashSet<_> = bound.copied().collect();
        live.retain(|id| !self.stills.holds(*id));
        live.iter().for_each(|id| pictures::copy_live(&mut self.runner, *id));
        self.runner.run(frame);
        live.into_iter().for_each(|id| self.runner.remove_picture(id));

        let copies = self.screen.as_mut().map(|screen| screen.follow(frame, &self.runner));
        // A set that was only wiped is awaited by nothing, and may have been so a moment before the next frame.
        if copies != Some(false) {
            self.awaited = Some(self.runner.mark());
        }
    }

    fn read(&mut self, id: FieldsId, texture: Texture) -> Vec<u8> {
        self.runner.read_texture(id, texture)
    }

    fn collect(&mut self) {
        // That work has had a frame's time. Waiting for the rest of it keeps frames from piling up in the queue.
        if let Some(submission) = self.awaited.take() {
            self.runner.wait_for(&submission);
            self.screen.iter_mut().for_each(|screen| screen.deliver(&self.runner, &submission));
        }
        self.stills.drop_freed(&mut self.runner);
    }

    fn keep(&mut self, texture: &Gd<Texture2D>) {
        self.stills.keep(&mut self.runner, texture);
    }
}
