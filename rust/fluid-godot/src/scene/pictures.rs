//! Finds the GPU texture, and the part of it, that a user's `Texture2D` shows.

use fluid_sim::ink::{Picture, TextureId};
use glam::Vec2;
use godot::classes::{AtlasTexture, CanvasTexture, RenderingServer, Texture2D, Viewport, ViewportTexture};
use godot::prelude::*;

use crate::base::convert::vec2;
use crate::base::diagnostics::Diagnostics;
use crate::gpu;
use crate::scene::held::{self, Owner};
use crate::scene::reads;

/// Atlases nested deeper than this form a loop.
const MAX_NESTING: u32 = 8;

/// A picture, and where it lies in the texture as the user sees it. An atlas's margin lies around it.
pub struct Framed {
    pub picture: Picture,
    /// The size that the texture reports, in pixels.
    pub size: Vec2,
    /// The picture's corner within that size.
    pub corner: Vec2,
}

/// Resolves the texture in the property `subject`, or reports once that it cannot be used.
pub fn of_property(
    node: &Node,
    diagnostics: &Diagnostics,
    subject: &'static str,
    texture: Option<&Gd<Texture2D>>,
) -> Option<Framed> {
    let found = texture
        .ok_or("is empty, and this mode needs it. Give it a texture.")
        .and_then(|texture| resolve(node, texture, 0));
    match found {
        Ok(_) => diagnostics.withdraw(subject, "unusable"),
        // A noise texture is generated on a thread, and has nothing to show in its first frames.
        Err(NOT_READY) => {}
        Err(message) => diagnostics.report(node, subject, "unusable", message),
    }
    found.ok()
}

/// Whether the property `subject` is a texture without its viewport, of which it then reports once.
/// Godot would log an error for every question about it.
pub fn is_lost(node: &Node, diagnostics: &Diagnostics, subject: &'static str, texture: Gd<Resource>) -> bool {
    let lost = texture.try_cast().is_ok_and(|texture| viewport_of(node, &texture).is_none());
    if lost {
        diagnostics.report(node, subject, "no viewport", NO_VIEWPORT);
    }
    lost
}

/// All that a viewport shows. This frame's passes wait until it is drawn.
pub fn of_viewport(viewport: &Gd<Viewport>) -> Option<Picture> {
    let texture = viewport.get_texture()?;
    let size = vec2(texture.get_size());
    (size.min_element() >= 1.0).then_some(())?;
    reads::read(crate::runtime::ReadViewport::Node(viewport.clone()));
    // Compatibility cannot read back through a ViewportTexture's RID. Asking for the other waits for the
    // render thread, as the read-back does anyway.
    let rid = if crate::base::engine::renders_with_device() {
        texture.get_rid()
    } else {
        RenderingServer::singleton().viewport_get_texture(viewport.get_viewport_rid())
    };
    Some(Picture {
        texture: rendered(rid, Owner::Viewport(viewport.clone())),
        texture_size: size,
        origin: Vec2::ZERO,
        size,
        premultiplied: viewport.has_transparent_background(),
        // Under Compatibility an HDR viewport stays in sRGB.
        linear: viewport.is_using_hdr_2d() && crate::base::engine::renders_with_device(),
        nearest: false,
    })
}

/// A viewport's texture. It is blank in a frame that is not drawn, as under `--headless`.
pub fn rendered(texture: Rid, owner: Owner) -> TextureId {
    let id = TextureId(texture.to_u64());
    held::note(id, owner);
    if crate::runtime::is_drawn() { id } else { TextureId::default() }
}

const NOT_READY: &str = "has no pixels yet.";
const NO_VIEWPORT: &str = "shows a viewport that is not in the scene tree. Add the viewport.";

fn whole(texture: &Gd<Texture2D>) -> Result<Picture, &'static str> {
    gpu::keep(texture);
    let size = vec2(texture.get_size());
    let rid = texture.get_rid();
    if size.min_element() < 1.0 || !rid.is_valid() {
        return Err(NOT_READY);
    }
    let id = TextureId(rid.to_u64());
    held::note(id, Owner::Texture(texture.clone()));
    Ok(Picture {
        texture: id,
        texture_size: size,
        origin: Vec2::ZERO,
        size,
        premultiplied: false,
        linear: false,
        nearest: false,
    })
}

fn resolve(node: &Node, texture: &Gd<Texture2D>, depth: u32) -> Result<Framed, &'static str> {
    let inner = |texture: Option<Gd<Texture2D>>| match texture {
        Some(texture) if depth < MAX_NESTING => resolve(node, &texture, depth + 1),
        _ => Err("wraps no texture. Give the AtlasTexture or CanvasTexture one."),
    };
    if let Ok(atlas) = texture.clone().try_cast::<AtlasTexture>() {
        return Ok(crop(inner(atlas.get_atlas())?, atlas.get_region(), atlas.get_margin()));
    }
    if let Ok(canvas) = texture.clone().try_cast::<CanvasTexture>() {
        return inner(canvas.get_diffuse_texture());
    }
    if texture.is_class("FluidTexture") {
        return Err(
            "is a controller's own texture, which is written while brushes are read. Draw it in a SubViewport and use that.",
        );
    }
    let viewport =
        texture.clone().try_cast::<ViewportTexture>().ok().and_then(|texture| viewport_of(node, &texture));
    let picture = match viewport {
        Some(viewport) => of_viewport(&viewport).ok_or(NOT_READY)?,
        None if texture.is_class("ViewportTexture") => return Err(NO_VIEWPORT),
        None => whole(texture)?,
    };
    Ok(Framed { picture, size: picture.size, corner: Vec2::ZERO })
}

/// The part of `sheet` within `region`, with `margin` around it.
pub fn crop(sheet: Framed, region: Rect2, margin: Rect2) -> Framed {
    let size = Vec2::select(vec2(region.size).cmpgt(Vec2::ZERO), vec2(region.size), sheet.size);
    let start = vec2(region.position) - sheet.corner;
    let low = start.clamp(Vec2::ZERO, sheet.picture.size);
    let high = (start + size).clamp(Vec2::ZERO, sheet.picture.size);
    let picture = Picture { origin: sheet.picture.origin + low, size: high - low, ..sheet.picture };
    Framed { picture, size: size + vec2(margin.size), corner: vec2(margin.position) + low - start }
}

/// A viewport's own texture does not name it, so the tree is searched, once for each texture.
pub fn viewport_of(node: &Node, texture: &Gd<ViewportTexture>) -> Option<Gd<Viewport>> {
    const KEY: &str = "_fluid_fx_viewport";
    let known = texture.has_meta(KEY).then(|| texture.get_meta(KEY).try_to::<InstanceId>().ok()).flatten();
    if let Some(viewport) = known.and_then(|id| Gd::try_from_instance_id(id).ok()) {
        return Some(viewport);
    }
    let by_path = texture
        .get_local_scene()
        .and_then(|scene| crate::base::diagnostics::find_node(&scene, &texture.get_viewport_path_in_scene()));
    // A texture with a path is saved with its scene, and the note would be too.
    if by_path.is_some() {
        return by_path;
    }
    let viewport = {
        let root = node.get_tree().get_root()?;
        let others = root.find_children_ex("*").type_("Viewport").owned(false).done();
        let mut all = others.iter_shared().map(Gd::cast::<Viewport>).chain([root.upcast()]);
        all.find(|viewport| viewport.get_texture().as_ref() == Some(texture))
    }?;
    texture.clone().set_meta(KEY, &viewport.instance_id().to_variant());
    Some(viewport)
}
