//! Copies the textures that Godot draws into its own, without waiting for the frame that writes them.

use fluid_gpu::{Change, Command, HashMap, Id, Recording};
use fluid_wgpu::{Download, Runner, Submission};
use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;

use crate::gpu::texture::blank;

/// Every texture that has been shown and is not freed. They hold RGBA half floats.
#[derive(Default)]
pub struct Screen(HashMap<Id, Shown>);

#[derive(Default)]
struct Shown {
    views: Vec<Rid>,
    /// The size of the views' textures. For a frame after a resize it is not the source's.
    size: Vector2i,
    source_size: Vector2i,
    /// What the views show, unless that is nothing.
    image: Option<Gd<Image>>,
    download: Option<Download>,
    /// Whether the recording that is being run paints it.
    is_painted: bool,
    /// Whether the download has a picture on its way.
    due: bool,
}

impl Shown {
    fn picture(&self) -> Option<Gd<Image>> {
        self.image.clone().or_else(|| Image::create_empty(self.size.x, self.size.y, false, Format::RGBAH))
    }

    fn set(&mut self, image: Option<Gd<Image>>) {
        let size = image.as_ref().map_or(self.size, |image| image.get_size());
        let resized = std::mem::replace(&mut self.size, size) != size;
        if std::mem::replace(&mut self.image, image).is_none() && self.image.is_none() {
            return;
        }
        let picture = self.picture();
        for view in &self.views {
            if resized {
                replace(*view, picture.as_ref());
            } else {
                RenderingServer::singleton().texture_2d_update(*view, picture.as_ref(), 0);
            }
        }
    }
}

fn replace(view: Rid, picture: Option<&Gd<Image>>) {
    let mut server = RenderingServer::singleton();
    let texture = server.texture_2d_create(picture);
    server.texture_replace(view, texture);
}

impl Screen {
    pub fn show(&mut self, view: Rid, texture: Option<Id>, runner: &Runner) {
        self.0.values_mut().for_each(|shown| shown.views.retain(|known| *known != view));
        let Some((id, texture)) = texture.and_then(|id| Some((id, runner.texture(id)?))) else {
            return RenderingServer::singleton().texture_replace(view, blank());
        };
        let size = Vector2i::new(texture.size.x as i32, texture.size.y as i32);
        let shown =
            self.0.entry(id).or_insert_with(|| Shown { size, source_size: size, ..Default::default() });
        replace(view, shown.picture().as_ref());
        shown.views.push(view);
    }

    /// Notes what `recording`, which is about to run, does to the textures.
    pub fn follow(&mut self, recording: &Recording) {
        for (id, _) in recording.changes().iter().filter(|(_, change)| *change != Change::Emptied) {
            self.0.get_mut(id).into_iter().for_each(|shown| shown.is_painted = true);
        }
        for (id, change) in recording.changes() {
            let image = match change {
                // The old picture stands in until the resized one arrives.
                Change::ResampledFrom(old) => self.0.get(old).and_then(|old| old.image.clone()),
                // A texture's next holder must not show its last one's picture.
                Change::Emptied if self.0.get(id).is_some_and(|shown| !shown.is_painted) => None,
                _ => continue,
            };
            if let Some(shown) = self.0.get_mut(id) {
                shown.set(image);
                shown.due = false;
            }
        }
        for command in recording.commands() {
            if let Command::Free(id) = command {
                self.0.remove(id);
            }
        }
    }

    /// Starts to copy what the recording that has just run has painted. Returns whether there is any.
    pub fn start_copies(&mut self, runner: &Runner) -> bool {
        let mut downloads = Vec::new();
        for (id, shown) in self.0.iter_mut().filter(|(_, shown)| shown.is_painted) {
            (shown.is_painted, shown.due) = (false, true);
            shown.download = shown.download.take().or_else(|| runner.new_download(*id));
            downloads.extend(&shown.download);
        }
        if downloads.is_empty() {
            return false;
        }
        runner.start_downloads(downloads);
        true
    }

    /// Shows the pictures that were started up to `submission`.
    pub fn deliver(&mut self, runner: &Runner, submission: &Submission) {
        for shown in self.0.values_mut() {
            let Some(download) = shown.download.as_ref().filter(|_| std::mem::take(&mut shown.due)) else {
                continue;
            };
            let mut bytes = PackedByteArray::new();
            bytes.resize(download.bytes());
            runner.finish_download(download, submission, bytes.as_mut_slice());
            let Vector2i { x, y } = shown.source_size;
            shown.set(Image::create_from_data(x, y, false, Format::RGBAH, &bytes));
        }
    }
}
