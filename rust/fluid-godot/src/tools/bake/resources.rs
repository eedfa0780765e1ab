//! The text of a flipbook's SpriteFrames and of its material. ResourceSaver can only refer to a PNG that has already
//! been imported.

use std::fmt::Write as _;

use godot::classes::portable_compressed_texture_2d::CompressionMode;
use godot::classes::{Image, Marshalls, PortableCompressedTexture2D};
use godot::global::var_to_str;
use godot::prelude::*;

use super::sheet::Sheet;
use super::volumes::{EMISSION_RANGE, MOTION_RANGE, Map};

/// A sheet, and the path of its PNG as Godot names it.
pub(super) type Picture<'a> = (&'a Gd<Image>, &'a GString);

/// Declares a texture in `text`, and returns the way to refer to it.
fn declare(text: &mut String, id: &str, (image, path): Picture) -> String {
    if path.begins_with("res://") {
        // A relative path, so that the files can be copied anywhere.
        let name = var_to_str(&path.get_file().to_variant());
        writeln!(text, "[ext_resource type=\"Texture2D\" path={name} id=\"{id}\"]\n").ok();
        return format!("ExtResource(\"{id}\")");
    }
    // Nothing imports a PNG outside the project, so the sheet goes inside.
    let mut texture = PortableCompressedTexture2D::new_gd();
    texture.set_keep_compressed_buffer(true);
    texture.create_from_image(image, CompressionMode::LOSSLESS);
    let data = Marshalls::singleton().raw_to_base64(&texture.get("_data").to());
    writeln!(text, "[sub_resource type=\"PortableCompressedTexture2D\" id=\"{id}\"]").ok();
    writeln!(text, "_data = PackedByteArray(\"{data}\")\n").ok();
    format!("SubResource(\"{id}\")")
}

/// All but the first line.
pub(super) fn sprite_frames(sheet: &Sheet, picture: Picture, frame_rate: f64) -> String {
    let mut text = String::new();
    let atlas = declare(&mut text, "sheet", picture);
    let mut entries = Vec::new();
    for (index, Rect2i { position, size }) in sheet.regions().enumerate() {
        writeln!(
            text,
            "[sub_resource type=\"AtlasTexture\" id=\"frame_{index}\"]\natlas = {atlas}\n\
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

/// All but the first line. It holds its shader, so that it works without the add-on.
pub(super) fn material(
    sheet: &Sheet,
    pictures: &[(Map, Picture)],
    frame_rate: f64,
    smoke_color: Color,
) -> String {
    let has = |wanted: Map| pictures.iter().any(|it| it.0 == wanted);
    let mut code = String::from("shader_type spatial;\n");
    for (map, define) in [(Map::Motion, "MOTION"), (Map::Emission, "SIX_WAY")] {
        code.extend(has(map).then(|| format!("#define {define}\n")));
    }
    let constants = [
        ("vec2 TILES", format!("vec2{}", sheet.tiles())),
        ("vec2 FRAME_SIZE", format!("vec2{}", sheet.frame_size())),
        ("float FRAMES", format!("{}.0", sheet.regions().count())),
        ("bool LOOPS", sheet.loops().to_string()),
        ("float MOTION_RANGE", format!("{MOTION_RANGE:?}")),
        ("float EMISSION_RANGE", format!("{EMISSION_RANGE:?}")),
    ];
    code.extend(constants.map(|(name, value)| format!("const {name} = {value};\n")));
    code.push_str(include_str!("flipbook.gdshaderinc"));

    let (mut text, mut values) = (String::new(), format!("shader_parameter/frame_rate = {frame_rate:?}\n"));
    for (map, picture) in pictures.iter().filter(|it| it.0 != Map::Color || !has(Map::Emission)) {
        writeln!(
            values,
            "shader_parameter/{}_sheet = {}",
            map.name(),
            declare(&mut text, map.name(), *picture)
        )
        .ok();
    }
    if has(Map::Emission) {
        writeln!(values, "shader_parameter/smoke_color = {}", var_to_str(&smoke_color.to_variant())).ok();
    }
    let shader =
        format!("[sub_resource type=\"Shader\" id=\"shader\"]\ncode = {}", var_to_str(&code.to_variant()));
    format!("{text}{shader}\n\n[resource]\nshader = SubResource(\"shader\")\n{values}")
}
