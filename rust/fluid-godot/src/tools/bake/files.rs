//! Writes a flipbook's two files, both or neither.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{fs, io};

use godot::classes::portable_compressed_texture_2d::CompressionMode;
use godot::classes::{
    Image, Marshalls, Os, PortableCompressedTexture2D, ProjectSettings, ResourceLoader, ResourceUid,
};
use godot::global::Error;
use godot::prelude::*;

use super::Fault;
use super::sheet::Sheet;

const HEADER: &str = "[gd_resource type=\"SpriteFrames\"";

pub(super) struct Files {
    /// The PNG's path as Godot names it.
    path: GString,
    png: PathBuf,
    frames: PathBuf,
}

impl Files {
    /// Makes sure that both can be written.
    pub fn new(path: &GString) -> Result<Self, Fault> {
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
        let png = PathBuf::from(project.globalize_path(&path).to_string());
        let files = Self { path: project.localize_path(&path), frames: png.with_extension("tres"), png };
        files.check()?;
        Ok(files)
    }

    pub fn write(&self, sheet: &Sheet, frame_rate: f64) -> Result<(), Fault> {
        self.check()?;
        let image = sheet.image().ok_or_else(|| {
            Fault::new(
                Error::ERR_OUT_OF_MEMORY,
                "found no memory for the sheet. Lower frame_count or frame_size.",
            )
        })?;
        let written = fs::write(beside(&self.png, "new"), image.save_png_to_buffer().as_slice())
            .and_then(|()| {
                fs::write(beside(&self.frames, "new"), self.sprite_frames(sheet, &image, frame_rate))
            })
            .and_then(|()| self.swap_in());
        for path in [&self.png, &self.frames] {
            fs::remove_file(beside(path, "new")).ok();
        }
        written.map_err(|cause| cannot_write(&self.png, cause))
    }

    fn check(&self) -> Result<(), Fault> {
        for path in [&self.png, &self.frames] {
            let trial = beside(path, "new");
            let existing =
                if path.exists() { fs::File::options().append(true).open(path).map(drop) } else { Ok(()) };
            let tried = existing.and_then(|()| fs::write(&trial, [])).and_then(|()| fs::remove_file(&trial));
            tried.map_err(|cause| cannot_write(path, cause))?;
        }
        if fs::read(&self.frames).is_ok_and(|text| !text.starts_with(HEADER.as_bytes())) {
            let message = format!(
                "would replace \"{}\", which is not a SpriteFrames. Give output_path another name.",
                self.frames.display()
            );
            return Err(Fault::new(Error::ERR_ALREADY_EXISTS, message));
        }
        Ok(())
    }

    /// Renames both new files into place. If the second cannot be, the first is put back.
    fn swap_in(&self) -> io::Result<()> {
        let old = beside(&self.png, "old");
        let replaces = self.png.exists();
        if replaces {
            fs::rename(&self.png, &old)?;
        }
        let swapped =
            [&self.png, &self.frames].iter().try_for_each(|path| fs::rename(beside(path, "new"), path));
        match (&swapped, replaces) {
            (Ok(()), _) => fs::remove_file(&old).ok(),
            (Err(_), true) => fs::rename(&old, &self.png).ok(),
            (Err(_), false) => fs::remove_file(&self.png).ok(),
        };
        swapped
    }

    /// The text of the SpriteFrames. ResourceSaver can only refer to a PNG that has already been imported.
    fn sprite_frames(&self, sheet: &Sheet, image: &Gd<Image>, frame_rate: f64) -> String {
        let own_path = format!("{}.tres", self.path.get_basename());
        let uids = ResourceUid::singleton();
        let known = self.frames.exists().then(|| ResourceLoader::singleton().get_resource_uid(&own_path));
        let uid = known.filter(|id| *id >= 0).map(|id| format!(" uid=\"{}\"", uids.id_to_text(id)));
        let mut text = format!("{HEADER} format=4{}]\n\n", uid.unwrap_or_default());
        let atlas = if self.path.begins_with("res://") {
            // A relative path, so that the pair can be copied anywhere.
            let name = godot::global::var_to_str(&self.path.get_file().to_variant());
            writeln!(text, "[ext_resource type=\"Texture2D\" path={name} id=\"sheet\"]\n").ok();
            "ExtResource"
        } else {
            // Nothing imports a PNG outside the project, so the sheet goes inside.
            let mut texture = PortableCompressedTexture2D::new_gd();
            texture.set_keep_compressed_buffer(true);
            texture.create_from_image(image, CompressionMode::LOSSLESS);
            let data = Marshalls::singleton().raw_to_base64(&texture.get("_data").to());
            writeln!(text, "[sub_resource type=\"PortableCompressedTexture2D\" id=\"sheet\"]").ok();
            writeln!(text, "_data = PackedByteArray(\"{data}\")\n").ok();
            "SubResource"
        };
        let mut entries = Vec::new();
        for (index, Rect2i { position, size }) in sheet.regions().enumerate() {
            writeln!(
                text,
                "[sub_resource type=\"AtlasTexture\" id=\"frame_{index}\"]\natlas = {atlas}(\"sheet\")\n\
                 region = Rect2({}, {}, {}, {})\nfilter_clip = true\n",
                position.x, position.y, size.x, size.y
            )
            .ok();
            entries.push(format!("{{\"duration\": 1.0, \"texture\": SubResource(\"frame_{index}\")}}"));
        }
        format!(
            "{text}[resource]\nanimations = [{{\n\"frames\": [\n{}\n],\n\"loop\": {},\n\"name\": &\"default\",\n\
             \"speed\": {frame_rate:?}\n}}]\n",
            entries.join(",\n"),
            sheet.loops()
        )
    }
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
