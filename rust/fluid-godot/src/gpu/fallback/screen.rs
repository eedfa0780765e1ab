//! Copies the fields that Godot draws into its textures, without waiting for the frame that writes them.

use std::collections::{HashMap, HashSet};

use fluid_core::{Extra, Fields, FieldsId, Frame, Texture};
use fluid_shaders::Kernel;
use fluid_wgpu::{Download, Runner, Submission};
use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;

use crate::gpu::texture::blank;

const SHOWN: [Texture; 2] = [Texture::Ink, Texture::Velocity];

/// The shown textures of every set of fields.
#[derive(Default)]
pub struct Screen(HashMap<(FieldsId, Texture), Shown>);

#[derive(Default)]
struct Shown {
    views: Vec<Rid>,
    /// The size of the views' textures. For a frame after a resize it is not the field's.
    size: Vector2i,
    field_size: Vector2i,
    /// What the views show, unless that is nothing.
    image: Option<Gd<Image>>,
    download: Option<Download>,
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
    pub fn add(&mut self, fields: Fields) {
        for texture in SHOWN {
            let size = Vector2i::from_array(fields.layout.size_of(texture).as_ivec2().to_array());
            self.0.insert((fields.id, texture), Shown { size, field_size: size, ..Default::default() });
        }
    }

    pub fn remove(&mut self, id: FieldsId) {
        SHOWN.into_iter().for_each(|texture| drop(self.0.remove(&(id, texture))));
    }

    pub fn show(&mut self, view: Rid, id: FieldsId, texture: Texture) {
        self.forget(view);
        if let Some(shown) = self.0.get_mut(&(id, texture)) {
            replace(view, shown.picture().as_ref());
            shown.views.push(view);
        }
    }

    pub fn hide(&mut self, view: Rid) {
        self.forget(view);
        RenderingServer::singleton().texture_replace(view, blank());
    }

    fn forget(&mut self, view: Rid) {
        self.0.values_mut().for_each(|shown| shown.views.retain(|known| *known != view));
    }

    /// Starts to copy what `frame`, which was just submitted, has written. Returns whether there is any.
    pub fn follow(&mut self, frame: &Frame, runner: &Runner) -> bool {
        let dispatches = || frame.stages().flatten();
        let written: HashSet<_> =
            dispatches().filter(|it| it.kernel != Kernel::Clear).map(|it| it.fields).collect();
        for (dispatch, texture) in dispatches().flat_map(|it| SHOWN.map(|texture| (it, texture))) {
            let image = match dispatch.extra {
                // The old picture stands in until the resized one arrives.
                Extra::Old(old, _) => self.0.get(&(old, texture)).and_then(|old| old.image.clone()),
                // The set's next holder must not show its last one's ink.
                _ if !written.contains(&dispatch.fields) => None,
                _ => continue,
            };
            if let Some(shown) = self.0.get_mut(&(dispatch.fields, texture)) {
                shown.set(image);
                shown.due = false;
            }
        }
        let due = self.0.iter_mut().filter(|((id, _), _)| written.contains(id));
        runner.start_downloads(due.map(|((id, texture), shown)| {
            shown.due = true;
            &*shown.download.get_or_insert_with(|| runner.new_download(*id, *texture))
        }));
        !written.is_empty()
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
            let Vector2i { x, y } = shown.field_size;
            shown.set(Image::create_from_data(x, y, false, Format::RGBAH, &bytes));
        }
    }
}
