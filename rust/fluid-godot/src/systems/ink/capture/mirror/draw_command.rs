//! Nodes whose drawing is one command, which a proxy gives itself.

use godot::classes::texture_rect::StretchMode;
use godot::classes::{
    AnimatedSprite2D, AtlasTexture, CanvasItem, ColorRect, Mesh, MeshInstance2D, RenderingServer, Sprite2D,
    Texture2D, TextureRect,
};
use godot::prelude::*;

use super::copy;

/// A node, by the way that its drawing is repeated.
pub enum Subject {
    Sprite(Gd<Sprite2D>),
    Animation(Gd<AnimatedSprite2D>),
    TextureRect(Gd<TextureRect>),
    ColorRect(Gd<ColorRect>),
    Mesh(Gd<MeshInstance2D>),
    /// By a copy of the node.
    Copied,
    /// Not at all.
    Other,
}

/// What a node draws in one frame.
#[derive(PartialEq)]
pub enum DrawCommand {
    Nothing,
    Texture(Quad),
    Fill(Rect2, Color),
    Mesh(Gd<Mesh>, Option<Gd<Texture2D>>),
}

#[derive(PartialEq)]
pub struct Quad {
    texture: Gd<Texture2D>,
    /// What else decides the command: an atlas may be pointed elsewhere while it stays the same object.
    content: (Rid, Option<(Rect2, Rect2)>),
    rect: Rect2,
    flips: (bool, bool),
    /// `None` tiles the texture.
    region: Option<Rect2>,
    clip_uv: bool,
}

impl Quad {
    fn new(texture: Gd<Texture2D>, rect: Rect2, flips: (bool, bool)) -> Self {
        let atlas = texture.clone().try_cast::<AtlasTexture>().ok();
        Self {
            content: (texture.get_rid(), atlas.map(|atlas| (atlas.get_region(), atlas.get_margin()))),
            region: Some(Rect2::new(Vector2::ZERO, texture.get_size())),
            texture,
            rect,
            flips,
            clip_uv: false,
        }
    }
}

impl Subject {
    pub fn of(item: &Gd<CanvasItem>) -> Self {
        Err(item.clone())
            .or_else(|item| item.try_cast().map(Self::Sprite))
            .or_else(|item| item.try_cast().map(Self::Animation))
            .or_else(|item| item.try_cast().map(Self::TextureRect))
            .or_else(|item| item.try_cast().map(Self::ColorRect))
            .or_else(|item| item.try_cast().map(Self::Mesh))
            .unwrap_or_else(|item| if copy::class_of(&item).is_some() { Self::Copied } else { Self::Other })
    }

    pub fn command(&self) -> DrawCommand {
        let command = match self {
            Self::Sprite(node) => sprite(node).map(DrawCommand::Texture),
            Self::Animation(node) => animation(node).map(DrawCommand::Texture),
            Self::TextureRect(node) => texture_rect(node).map(DrawCommand::Texture),
            Self::ColorRect(node) => {
                Some(DrawCommand::Fill(Rect2::new(Vector2::ZERO, node.get_size()), node.get_color()))
            }
            Self::Mesh(node) => node.get_mesh().map(|mesh| DrawCommand::Mesh(mesh, node.get_texture())),
            Self::Copied | Self::Other => None,
        };
        command.unwrap_or(DrawCommand::Nothing)
    }
}

/// Where a sprite puts a frame of `size`.
fn sprite_rect(node: &CanvasItem, size: Vector2, offset: Vector2, centered: bool) -> Rect2 {
    let corner = if centered { offset - 0.5 * size } else { offset };
    let snaps = node.get_viewport().is_some_and(|viewport| viewport.is_snap_2d_transforms_to_pixel_enabled());
    Rect2::new(if snaps { (corner + Vector2::splat(0.5)).floor() } else { corner }, size)
}

fn sprite(node: &Sprite2D) -> Option<Quad> {
    let texture = node.get_texture()?;
    let cropped = node.is_region_enabled();
    let sheet = if cropped { node.get_region_rect() } else { Rect2::new(Vector2::ZERO, texture.get_size()) };
    let size = sheet.size / Vector2i::new(node.get_hframes(), node.get_vframes()).to_vector2();
    let rect = sprite_rect(node, size, node.get_offset(), node.is_centered());
    Some(Quad {
        region: Some(Rect2::new(sheet.position + size * node.get_frame_coords().to_vector2(), size)),
        clip_uv: cropped && node.is_region_filter_clip_enabled(),
        ..Quad::new(texture, rect, (node.is_flipped_h(), node.is_flipped_v()))
    })
}

fn animation(node: &AnimatedSprite2D) -> Option<Quad> {
    let name = node.get_animation();
    let frames = node.get_sprite_frames().filter(|frames| frames.has_animation(&name))?;
    let texture = frames.get_frame_texture(&name, node.get_frame())?;
    let rect = sprite_rect(node, texture.get_size(), node.get_offset(), node.is_centered());
    Some(Quad::new(texture, rect, (node.is_flipped_h(), node.is_flipped_v())))
}

fn texture_rect(node: &TextureRect) -> Option<Quad> {
    let texture = node.get_texture()?;
    let (room, own) = (node.get_size(), texture.get_size());
    let (fit, cover) = ((room.x / own.x).min(room.y / own.y), (room.x / own.x).max(room.y / own.y));
    let centred = |size: Vector2, within: Vector2| Rect2::new(0.5 * (within - size), size);
    let mode = node.get_stretch_mode();
    let rect = match mode {
        StretchMode::KEEP => Rect2::new(Vector2::ZERO, own),
        StretchMode::KEEP_CENTERED => centred(own, room),
        StretchMode::KEEP_ASPECT => Rect2::new(Vector2::ZERO, own * fit),
        StretchMode::KEEP_ASPECT_CENTERED => centred(own * fit, room),
        _ => Rect2::new(Vector2::ZERO, room),
    };
    let quad = Quad::new(texture, rect, (node.is_flipped_h(), node.is_flipped_v()));
    let region = match mode {
        StretchMode::TILE => None,
        StretchMode::KEEP_ASPECT_COVERED => Some(centred(room / cover, own)),
        _ => quad.region,
    };
    (fit > 0.0 && cover.is_finite()).then_some(Quad { region, ..quad })
}

impl DrawCommand {
    /// Replaces the commands of `item`.
    pub fn draw(&self, item: Rid) {
        let mut server = RenderingServer::singleton();
        server.canvas_item_clear(item);
        match self {
            Self::Nothing => {}
            Self::Fill(rect, color) => server.canvas_item_add_rect(item, *rect, *color),
            Self::Mesh(mesh, texture) => {
                let texture = texture.as_ref().map_or(Rid::Invalid, |texture| texture.get_rid());
                server.canvas_item_add_mesh_ex(item, mesh.get_rid()).texture(texture).done();
            }
            Self::Texture(Quad { texture, rect, flips, region, clip_uv, .. }) => {
                let sign = |flipped: bool| if flipped { -1.0 } else { 1.0 };
                let rect = Rect2::new(rect.position, rect.size * Vector2::new(sign(flips.0), sign(flips.1)));
                match region {
                    Some(region) => texture.draw_rect_region_ex(item, rect, *region).clip_uv(*clip_uv).done(),
                    None => texture.draw_rect(item, rect, true),
                }
            }
        }
    }

    pub fn bounds(&self) -> Option<Rect2> {
        match self {
            Self::Nothing => None,
            Self::Texture(Quad { rect, .. }) | Self::Fill(rect, _) => Some(*rect),
            Self::Mesh(mesh, _) => {
                let Aabb { position, size } = mesh.get_aabb();
                Some(Rect2::from_components(position.x, position.y, size.x, size.y))
            }
        }
    }
}
