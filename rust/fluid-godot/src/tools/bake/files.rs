//! Writes a flipbook's files, all or none.

use std::path::{Path, PathBuf};
use std::{fs, io};

use godot::classes::{Os, ProjectSettings, ResourceLoader, ResourceUid};
use godot::global::Error;
use godot::prelude::*;

use super::sheet::Sheet;
use super::volumes::Map;
use super::{Fault, resources};

/// One of them.
struct File {
    /// As Godot names it.
    path: GString,
    /// That of a resource.
    class: Option<&'static str>,
}

pub(super) struct Files {
    maps: Vec<Map>,
    /// A PNG for each of the maps, the SpriteFrames, and a volume's material.
    all: Vec<File>,
}

impl File {
    fn place(&self) -> PathBuf {
        ProjectSettings::singleton().globalize_path(&self.path).to_string().into()
    }

    /// How a resource's text begins.
    fn header(&self) -> String {
        self.class.map(|class| format!("[gd_resource type=\"{class}\"")).unwrap_or_default()
    }

    /// A resource that replaces another keeps its UID.
    fn with_header(&self, text: &str) -> Vec<u8> {
        let known = self.place().exists().then(|| ResourceLoader::singleton().get_resource_uid(&self.path));
        let uid = known
            .filter(|id| *id >= 0)
            .map(|id| format!(" uid=\"{}\"", ResourceUid::singleton().id_to_text(id)));
        format!("{} format=4{}]\n\n{text}", self.header(), uid.unwrap_or_default()).into()
    }

    fn check(&self) -> Result<(), Fault> {
        let path = self.place();
        let trial = beside(&path, "new");
        let existing =
            if path.exists() { fs::File::options().append(true).open(&path).map(drop) } else { Ok(()) };
        let tried = existing.and_then(|()| fs::write(&trial, [])).and_then(|()| fs::remove_file(&trial));
        tried.map_err(|cause| cannot_write(&path, cause))?;
        if let Some(class) = self.class
            && fs::read(&path).is_ok_and(|text| !text.starts_with(self.header().as_bytes()))
        {
            let message = format!(
                "would replace \"{}\", which is not a {class}. Give output_path another name.",
                path.display()
            );
            return Err(Fault::new(Error::ERR_ALREADY_EXISTS, message));
        }
        Ok(())
    }
}

impl Files {
    /// Makes sure that all can be written. The first of `maps` is the colour.
    pub fn new(path: &GString, maps: &[Map], has_material: bool) -> Result<Self, Fault> {
        let (project, uids) = (ProjectSettings::singleton(), ResourceUid::singleton());
        // The inspector stores the UID of a file that exists.
        let known = Some(uids.text_to_id(path)).filter(|id| uids.has_id(*id));
        let path = known.map_or(path.clone(), |id| uids.get_id_path(id));
        let refuse = |why: &str| {
            Err(Fault::new(Error::ERR_FILE_BAD_PATH, format!("cannot write output_path \"{path}\": {why}")))
        };
        if path.get_extension().to_lower() != "png" || !path.is_absolute_path() {
            return refuse("it is not the whole path of a .png. Give it one like \"res://fire.png\".");
        }
        if path.begins_with("res://") && Os::singleton().has_feature("template") {
            return refuse("an exported game cannot change res://. Give it a path in user://.");
        }
        let path = project.localize_path(&path);
        let file = |ending: &str, class| File {
            path: GString::from(&format!("{}{ending}", path.get_basename())),
            class,
        };
        let mut all = vec![File { path: path.clone(), class: None }];
        all.extend(maps[1..].iter().map(|map| file(&format!("_{}.png", map.name()), None)));
        all.push(file(".tres", Some("SpriteFrames")));
        all.extend(has_material.then(|| file("_material.tres", Some("ShaderMaterial"))));
        all.iter().try_for_each(File::check)?;
        Ok(Self { maps: maps.into(), all })
    }

    /// There is a sheet for each map.
    pub fn write(&self, sheets: &[Sheet], frame_rate: f64, smoke_color: Color) -> Result<(), Fault> {
        self.all.iter().try_for_each(File::check)?;
        let images: Vec<_> = sheets.iter().map(Sheet::image).collect::<Option<_>>().ok_or_else(|| {
            Fault::new(
                Error::ERR_OUT_OF_MEMORY,
                "found no memory for the sheet. Lower frame_count or frame_size.",
            )
        })?;
        let pictures = images.iter().zip(self.all.iter().map(|it| &it.path));
        let pictures = Vec::from_iter(self.maps.iter().copied().zip(pictures));
        let content = |index: usize, file: &File| match index.checked_sub(images.len()) {
            None => images[index].save_png_to_buffer().to_vec(),
            Some(0) => file.with_header(&resources::sprite_frames(&sheets[0], pictures[0].1, frame_rate)),
            Some(_) => file.with_header(&resources::material(&sheets[0], &pictures, frame_rate, smoke_color)),
        };
        let paths = Vec::from_iter(self.all.iter().map(File::place));
        let written = (0..paths.len())
            .try_for_each(|index| fs::write(beside(&paths[index], "new"), content(index, &self.all[index])))
            .and_then(|()| swap_in(&paths));
        paths.iter().for_each(|path| _ = fs::remove_file(beside(path, "new")));
        written.map_err(|cause| cannot_write(&paths[0], cause))
    }
}

/// Renames the new files into place. If one cannot be, those before it are put back.
fn swap_in(paths: &[PathBuf]) -> io::Result<()> {
    let Some((path, rest)) = paths.split_first() else { return Ok(()) };
    let (old, replaces) = (beside(path, "old"), path.exists());
    if replaces {
        fs::rename(path, &old)?;
    }
    let swapped = fs::rename(beside(path, "new"), path).and_then(|()| swap_in(rest));
    match (&swapped, replaces) {
        (Ok(()), _) => fs::remove_file(&old).ok(),
        (Err(_), true) => fs::rename(&old, path).ok(),
        (Err(_), false) => fs::remove_file(path).ok(),
    };
    swapped
}

/// A file beside `path` that Godot does not import.
fn beside(path: &Path, purpose: &str) -> PathBuf {
    path.with_added_extension(format!("{purpose}{}", std::process::id()))
}

fn cannot_write(path: &Path, cause: io::Error) -> Fault {
    let message = format!(
        "cannot write \"{}\": {cause}. Point output_path at a file that can be written, in a folder that exists.",
        path.display()
    );
    Fault::new(Error::ERR_FILE_CANT_WRITE, message)
}
