//! One node's stand-in. Only what has changed since the last frame goes to the RenderingServer.

use fluid_sim::ink::Area;
use glam::Affine2;
use godot::classes::canvas_item::ClipChildrenMode;
use godot::classes::rendering_server::{CanvasGroupMode, CanvasItemTextureFilter, CanvasItemTextureRepeat};
use godot::classes::viewport::DefaultCanvasItemTextureFilter as DefaultFilter;
use godot::classes::{CanvasGroup, CanvasItem, Control, Material, RenderingServer};
use godot::prelude::*;

use super::copy::NodeCopy;
use super::draw_command::{DrawCommand, Subject};
use crate::base::convert::{affine, transform2d, vec2};
use crate::base::owned::Owned;
use crate::scene::drawn;

/// Why a node has a proxy.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It is captured.
    Drawn,
    /// It is an ancestor, and cuts its children if it does so on screen.
    Clipping,
    /// It is an ancestor that never cuts.
    Carrying,
}

/// What a proxy or the canvas hands to the proxies under it.
#[derive(Clone, Copy)]
pub struct Inherited {
    parent: Rid,
    /// From the children's parent space to the mirror's canvas.
    global: Affine2,
    is_canvas: bool,
    filter: CanvasItemTextureFilter,
    repeat: CanvasItemTextureRepeat,
}

impl Inherited {
    pub fn from_canvas(canvas: Rid, item: &CanvasItem, to_mirror: Affine2) -> Self {
        let viewport = item.get_viewport();
        let filter = match viewport.as_ref().map(|viewport| viewport.get_default_canvas_item_texture_filter())
        {
            Some(DefaultFilter::NEAREST) => CanvasItemTextureFilter::NEAREST,
            Some(DefaultFilter::NEAREST_WITH_MIPMAPS) => CanvasItemTextureFilter::NEAREST_WITH_MIPMAPS,
            Some(DefaultFilter::LINEAR_WITH_MIPMAPS) => CanvasItemTextureFilter::LINEAR_WITH_MIPMAPS,
            _ => CanvasItemTextureFilter::LINEAR,
        };
        // The server's modes are the viewport's, after one for "default".
        let repeat =
            viewport.map_or(0, |viewport| viewport.get_default_canvas_item_texture_repeat().ord()) + 1;
        let repeat =
            CanvasItemTextureRepeat::try_from_ord(repeat).unwrap_or(CanvasItemTextureRepeat::DISABLED);
        Self { parent: canvas, global: to_mirror, is_canvas: true, filter, repeat }
    }
}

/// How an item's children are merged with it.
#[derive(Clone, Copy, PartialEq)]
enum Grouping {
    None,
    /// They are cut to its shape, which is not drawn.
    Stencil,
    /// They are cut to its shape, and drawn over it.
    Inlay,
    /// They are drawn as one picture, with these fit and clear margins.
    Merged(f32, f32),
}

#[derive(Clone, Copy, PartialEq)]
struct Style {
    parent: Rid,
    order: i32,
    z: (i32, bool),
    behind: bool,
    y_sorted: bool,
    modulate: Color,
    self_modulate: Color,
    material: Rid,
    parents_material: bool,
    filter: CanvasItemTextureFilter,
    repeat: CanvasItemTextureRepeat,
    grouping: Grouping,
    /// The size of a Control that clips its contents.
    scissor: Option<Vector2>,
}

/// What draws a node's own shape.
enum Body {
    DrawCommand(DrawCommand),
    Copy(NodeCopy),
}

pub struct Proxy {
    pub round: u64,
    source: Gd<CanvasItem>,
    subject: Subject,
    body: Body,
    item: Owned,
    stencil: Option<Owned>,
    /// Keeps the source's material alive for as long as the item has it.
    material: Option<Gd<Material>>,
    /// The material's instance uniforms.
    uniforms: Vec<StringName>,
    style: Option<Style>,
    transform: Affine2,
    global: Affine2,
    role: Role,
}

impl Proxy {
    pub fn new(source: Gd<CanvasItem>) -> Self {
        Self {
            round: 0,
            subject: Subject::of(&source),
            source,
            body: Body::DrawCommand(DrawCommand::Nothing),
            item: Owned::item(Rid::Invalid),
            stencil: None,
            material: None,
            uniforms: Vec::new(),
            style: None,
            transform: Affine2::IDENTITY,
            global: Affine2::IDENTITY,
            role: Role::Carrying,
        }
    }

    /// The item that has the node's commands and children. A copy's lies inside `item`, which places it.
    fn body_item(&self) -> Rid {
        match &self.body {
            Body::Copy(copy) => copy.item(),
            Body::DrawCommand(_) => self.item.0,
        }
    }

    pub fn inherited(&self) -> Inherited {
        let style = self.style.as_ref().expect("a proxy is updated when it is made");
        Inherited {
            parent: self.body_item(),
            global: self.global,
            is_canvas: false,
            filter: style.filter,
            repeat: style.repeat,
        }
    }

    /// The box around what it draws, after `transform` of the mirror's canvas.
    pub fn bounds(&self, transform: Affine2) -> Option<Area> {
        let rect = match &self.body {
            _ if self.role != Role::Drawn => None,
            Body::DrawCommand(command) => command.bounds(),
            Body::Copy(copy) => copy.bounds(),
        }?;
        Some(Area { origin: vec2(rect.position), size: vec2(rect.size) }.bounds(transform * self.global))
    }

    pub fn update(&mut self, role: Role, above: Inherited, order: i32) {
        let local = affine(drawn::local_transform(&self.source));
        self.global = above.global * local;
        let same_role = std::mem::replace(&mut self.role, role) == role;
        let transform = if above.is_canvas { self.global } else { local };
        if std::mem::replace(&mut self.transform, transform) != transform {
            let placed = if transform.is_finite() { transform } else { Affine2::ZERO };
            RenderingServer::singleton().canvas_item_set_transform(self.item.0, transform2d(placed));
        }
        let style = self.read_style(above, order);
        let recut = self.style.and_then(|old| old.scissor) != style.scissor;
        self.update_body(role == Role::Drawn || style.grouping == Grouping::Stencil, recut);
        // Drawing anew turns an item's clip off.
        if recut || style.scissor.is_some() {
            let (mut server, clips) = (RenderingServer::singleton(), style.scissor.is_some());
            let rect = Rect2::new(Vector2::ZERO, style.scissor.unwrap_or_default());
            server.canvas_item_set_clip(self.item.0, clips);
            server.canvas_item_set_custom_rect_ex(self.item.0, clips).rect(rect).done();
        }
        let old = self.style.replace(style).filter(|_| same_role);
        if old != Some(style) {
            self.send_style(&style, old.as_ref());
        }
        for name in &self.uniforms {
            let value = self.source.get_instance_shader_parameter(name);
            RenderingServer::singleton().canvas_item_set_instance_shader_parameter(
                self.body_item(),
                name,
                &value,
            );
        }
    }

    /// `recut` says that its custom rectangle changes. Godot measures an item again only after a redraw.
    fn update_body(&mut self, draws: bool, recut: bool) {
        let copied = draws && matches!(self.subject, Subject::Copied);
        if copied != matches!(self.body, Body::Copy(_))
            || matches!(&self.body, Body::Copy(copy) if copy.is_lost())
        {
            self.body = if copied {
                Body::Copy(NodeCopy::new(&self.source, self.item.0))
            } else {
                Body::DrawCommand(DrawCommand::Nothing)
            };
            self.style = None;
        }
        match &mut self.body {
            Body::Copy(copy) => copy.update(),
            Body::DrawCommand(old) => {
                let command = if draws { self.subject.command() } else { DrawCommand::Nothing };
                if recut || *old != command {
                    command.draw(self.item.0);
                    *old = command;
                }
            }
        }
    }

    fn read_style(&self, above: Inherited, order: i32) -> Style {
        let source = &self.source;
        let group = source.clone().try_cast::<CanvasGroup>().ok().filter(|_| self.role == Role::Drawn);
        let grouping = match (group, source.get_clip_children_mode(), self.role) {
            (Some(group), ..) => Grouping::Merged(group.get_fit_margin(), group.get_clear_margin()),
            (_, ClipChildrenMode::DISABLED, _) | (.., Role::Carrying) => Grouping::None,
            (_, ClipChildrenMode::AND_DRAW, Role::Drawn) => Grouping::Inlay,
            _ => Grouping::Stencil,
        };
        let control = source.clone().try_cast::<Control>().ok().filter(|_| self.role != Role::Carrying);
        // A node's modes are numbered as the server's, with "inherit" for "default".
        let filter = CanvasItemTextureFilter::try_from_ord(source.get_texture_filter().ord());
        let repeat = CanvasItemTextureRepeat::try_from_ord(source.get_texture_repeat().ord());
        Style {
            parent: above.parent,
            order,
            z: (source.get_z_index(), source.is_z_relative()),
            behind: source.is_draw_behind_parent_enabled(),
            y_sorted: source.is_y_sort_enabled(),
            modulate: source.get_modulate(),
            self_modulate: source.get_self_modulate(),
            material: source.get_material().map_or(Rid::Invalid, |material| material.get_rid()),
            parents_material: source.get_use_parent_material(),
            filter: filter
                .filter(|filter| *filter != CanvasItemTextureFilter::DEFAULT)
                .unwrap_or(above.filter),
            repeat: repeat
                .filter(|repeat| *repeat != CanvasItemTextureRepeat::DEFAULT)
                .unwrap_or(above.repeat),
            grouping,
            scissor: control
                .filter(|control| control.is_clipping_contents())
                .map(|control| control.get_size()),
        }
    }

    fn send_style(&mut self, style: &Style, old: Option<&Style>) {
        let (mut server, item, body) = (RenderingServer::singleton(), self.item.0, self.body_item());
        server.canvas_item_set_modulate(item, style.modulate);
        server.canvas_item_set_self_modulate(body, style.self_modulate);
        // A fade changes nothing else, frame after frame.
        let faded =
            |old: &Style| Style { modulate: style.modulate, self_modulate: style.self_modulate, ..*old };
        if old.map(faded) == Some(*style) {
            return;
        }
        server.canvas_item_set_parent(item, style.parent);
        server.canvas_item_set_draw_index(item, style.order);
        server.canvas_item_set_z_index(item, style.z.0);
        server.canvas_item_set_z_as_relative_to_parent(item, style.z.1);
        server.canvas_item_set_draw_behind_parent(item, style.behind);
        server.canvas_item_set_sort_children_by_y(item, style.y_sorted);
        server.canvas_item_set_sort_children_by_y(body, style.y_sorted);
        server.canvas_item_set_default_texture_filter(body, style.filter);
        server.canvas_item_set_default_texture_repeat(body, style.repeat);

        let stencil = (style.grouping == Grouping::Stencil)
            .then(|| self.stencil.get_or_insert_with(|| Owned::material(include_str!("../clip.gdshader"))).0);
        server.canvas_item_set_use_parent_material(item, true);
        server.canvas_item_set_use_parent_material(body, style.parents_material && stencil.is_none());
        server.canvas_item_set_material(body, stencil.unwrap_or(style.material));
        self.material = self.source.get_material();
        match style.grouping {
            Grouping::None => server.canvas_item_set_canvas_group_mode(body, CanvasGroupMode::DISABLED),
            Grouping::Stencil => server.canvas_item_set_canvas_group_mode(body, CanvasGroupMode::TRANSPARENT),
            Grouping::Inlay => server.canvas_item_set_canvas_group_mode(body, CanvasGroupMode::CLIP_AND_DRAW),
            Grouping::Merged(fit, clear) => server
                .canvas_item_set_canvas_group_mode_ex(body, CanvasGroupMode::TRANSPARENT)
                .fit_empty(true)
                .fit_margin(fit)
                .clear_margin(clear)
                .done(),
        }
        if old.is_none_or(|old| old.material != style.material) {
            self.uniforms.clear();
            if self.role == Role::Drawn && style.material.is_valid() {
                let list =
                    server.canvas_item_get_instance_shader_parameter_list(self.source.get_canvas_item());
                self.uniforms
                    .extend(list.iter_shared().map(|entry| StringName::from(&entry.at("name").stringify())));
            }
        }
    }
}
