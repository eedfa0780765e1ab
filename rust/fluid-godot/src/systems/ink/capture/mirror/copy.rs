//! Nodes that build their own geometry. A copy without script or children builds it again.

use std::rc::Rc;

use godot::classes::line_2d::{LineCapMode, LineJointMode};
use godot::classes::node::AutoTranslateMode;
use godot::classes::notify::CanvasItemNotification;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{
    CanvasItem, ClassDb, Control, Label, Line2D, Polygon2D, RenderingServer, Skeleton2D, SubViewport,
};
use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::base::diagnostics::find_node;
use crate::base::watch::Watch;
use crate::systems::ink::capture::Offscreen;
use crate::systems::ink::ink;

/// These draw straight to the RenderingServer, and so can be told to at any time.
const CLASSES: [&str; 4] = ["Polygon2D", "Line2D", "Label", "NinePatchRect"];
/// Properties that are set in another way, or follow from others.
const SKIPPED: [&str; 3] = ["skeleton", "text", "visible_ratio"];
const LABEL_COLORS: [&str; 3] = ["font_color", "font_outline_color", "font_shadow_color"];
const LABEL_CONSTANTS: [&str; 6] = [
    "outline_size",
    "shadow_outline_size",
    "shadow_offset_x",
    "shadow_offset_y",
    "line_spacing",
    "paragraph_spacing",
];

/// The class that a copy of `item` has, if it takes one.
pub fn class_of(item: &CanvasItem) -> Option<&'static str> {
    CLASSES.into_iter().find(|class| item.is_class(*class))
}

/// Where the copies are in the tree: a viewport that is never drawn and takes no input.
pub struct CopiesHome(Gd<SubViewport>);

impl CopiesHome {
    fn beside(source: &Node) -> Rc<Self> {
        let known = ink().copies_home.borrow().upgrade();
        known.filter(|home| home.0.is_instance_valid()).unwrap_or_else(|| {
            let mut viewport = SubViewport::new_alloc();
            viewport.set_name("FluidCaptureCopies");
            viewport.set_size(Offscreen::MIN_SIZE);
            viewport.set_update_mode(UpdateMode::DISABLED);
            viewport.set_disable_input(true);
            viewport.set_auto_translate_mode(AutoTranslateMode::DISABLED);
            if let Some(mut root) = source.get_tree().get_root() {
                crate::base::internal_child::add(&mut root, &viewport);
            }
            let home = Rc::new(Self(viewport));
            ink().copies_home.replace(Rc::downgrade(&home));
            home
        })
    }
}

impl Drop for CopiesHome {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.queue_free();
        }
    }
}

pub struct NodeCopy {
    source: Gd<CanvasItem>,
    copy: Gd<CanvasItem>,
    item: Rid,
    properties: Vec<StringName>,
    redraws: Watch,
    /// Whether it has not been drawn yet.
    fresh: bool,
    bounds: Option<Rect2>,
    _home: Rc<CopiesHome>,
}

impl NodeCopy {
    /// A copy that is drawn inside the canvas item `parent`.
    pub fn new(source: &Gd<CanvasItem>, parent: Rid) -> Self {
        let (classes, class) = (ClassDb::singleton(), class_of(source).expect("only these are copied"));
        let list = classes.class_get_property_list_ex(class).no_inheritance(true).done();
        let properties = list
            .iter_shared()
            .filter(|entry| entry.at("usage").to::<i64>() as u64 & PropertyUsageFlags::STORAGE.ord() != 0)
            .map(|entry| entry.at("name").to_string())
            .filter(|name| !SKIPPED.contains(&name.as_str()))
            .map(|name| StringName::from(&name))
            .collect();
        let copy = classes.instantiate(class).to::<Gd<CanvasItem>>();
        let home = CopiesHome::beside(source);
        home.0.clone().add_child(&copy);
        let item = copy.get_canvas_item();
        RenderingServer::singleton().canvas_item_set_parent(item, parent);

        let redraws = Watch::new(source.clone().upcast(), "draw");
        Self {
            source: source.clone(),
            copy,
            item,
            properties,
            redraws,
            fresh: true,
            bounds: None,
            _home: home,
        }
    }

    pub fn item(&self) -> Rid {
        self.item
    }

    pub fn bounds(&self) -> Option<Rect2> {
        self.bounds
    }

    /// Whether a script has freed the copy.
    pub fn is_lost(&self) -> bool {
        !self.copy.is_instance_valid()
    }

    pub fn update(&mut self) {
        let redrawn = self.redraws.take() | std::mem::take(&mut self.fresh);
        // A hidden node never draws, so it is compared in every frame.
        if !redrawn && self.source.is_visible_in_tree() {
            return;
        }
        if self.take_properties() || redrawn {
            // The copy's own redraw would come a frame late.
            RenderingServer::singleton().canvas_item_clear(self.item);
            self.copy.notify(CanvasItemNotification::DRAW);
            self.bounds = self.measure();
        }
    }

    /// Returns whether any differed.
    fn take_properties(&mut self) -> bool {
        let (mut changed, sized) = (false, self.copy.clone().try_cast::<Control>());
        let mut take = |name: &StringName, value: Variant| {
            if self.copy.get(name) != value {
                self.copy.set(name, &value);
                changed = true;
            }
        };
        if let Ok(label) = self.source.clone().try_cast::<Label>() {
            take(&"text".into(), label.atr(&label.get_text()).to_variant());
            theme_of(&label).for_each(|(name, value)| take(&StringName::from(&name), value));
        }
        if let Ok(polygon) = self.source.clone().try_cast::<Polygon2D>() {
            let path = skeleton_of(&polygon).map(|skeleton| skeleton.get_path()).unwrap_or_default();
            take(&"skeleton".into(), path.to_variant());
        }
        self.properties.iter().for_each(|name| take(name, self.source.get(name)));
        if let Ok(control) = self.source.clone().try_cast::<Control>() {
            // A hidden Control does not grow with its text, and the copy does.
            let least = sized.map_or(Vector2::ZERO, |copy| copy.get_combined_minimum_size());
            take(&"size".into(), control.get_size().coord_max(least).to_variant());
        }
        changed
    }

    /// The box that the source draws in, or a little more.
    fn measure(&self) -> Option<Rect2> {
        let around = |points: PackedVector2Array| {
            let (first, rest) = points.as_slice().split_first()?;
            Some(rest.iter().fold(Rect2::new(*first, Vector2::ZERO), |rect, point| rect.expand(*point)))
        };
        if let Ok(polygon) = self.source.clone().try_cast::<Polygon2D>() {
            let mut rect = around(polygon.get_polygon())?;
            rect.position += polygon.get_offset();
            if skeleton_of(&polygon).is_some() {
                // Bones move the points on the GPU. A limb can swing about as far as it is long.
                rect = rect.grow(rect.size.x.max(rect.size.y));
                RenderingServer::singleton()
                    .canvas_item_set_custom_rect_ex(self.item, true)
                    .rect(rect)
                    .done();
            }
            return Some(rect.grow(if polygon.get_invert_enabled() {
                polygon.get_invert_border()
            } else {
                0.0
            }));
        }
        if let Ok(line) = self.source.clone().try_cast::<Line2D>() {
            return Some(around(line.get_points())?.grow(line_reach(&line)));
        }
        let control = self.copy.clone().try_cast::<Control>().ok()?;
        let margin = control.clone().try_cast::<Label>().map_or(0.0, |label| label_overhang(&label));
        Some(Rect2::new(Vector2::ZERO, control.get_size()).grow(margin))
    }
}

impl Drop for NodeCopy {
    fn drop(&mut self) {
        if self.copy.is_instance_valid() {
            let mut server = RenderingServer::singleton();
            server.canvas_item_set_parent(self.item, Rid::Invalid);
            server.canvas_item_set_material(self.item, Rid::Invalid);
            self.copy.queue_free();
        }
    }
}

fn skeleton_of(polygon: &Polygon2D) -> Option<Gd<Skeleton2D>> {
    find_node(polygon, &polygon.get_skeleton())
}

/// The label's look, from whichever theme gives it, as overrides.
fn theme_of(label: &Label) -> impl Iterator<Item = (String, Variant)> {
    let colors = LABEL_COLORS.map(|name| ("colors", name, label.get_theme_color(name).to_variant()));
    let constants =
        LABEL_CONSTANTS.map(|name| ("constants", name, label.get_theme_constant(name).to_variant()));
    let others = [
        ("fonts", "font", label.get_theme_font("font").to_variant()),
        ("font_sizes", "font_size", label.get_theme_font_size("font_size").to_variant()),
        ("styles", "normal", label.get_theme_stylebox("normal").to_variant()),
    ];
    let items = colors.into_iter().chain(constants).chain(others);
    items.map(|(kind, name, value)| (format!("theme_override_{kind}/{name}"), value))
}

/// How far a line's edge can be from its points.
fn line_reach(line: &Line2D) -> f32 {
    let widest = line.get_curve().map_or(1.0, |curve| curve.get_max_value().max(1.0));
    let mitred = line.get_joint_mode() == LineJointMode::SHARP && line.get_point_count() > 2;
    let boxed = [line.get_begin_cap_mode(), line.get_end_cap_mode()].contains(&LineCapMode::BOX);
    let joint = if mitred { line.get_sharp_limit() } else { 1.0 };
    0.5 * line.get_width() * widest * joint.max(if boxed { std::f32::consts::SQRT_2 } else { 1.0 })
}

/// How far a label's outline and shadow can reach beyond its box.
fn label_overhang(label: &Label) -> f32 {
    let constant = |name: &str| label.get_theme_constant(name).abs() as f32;
    match label.get_label_settings() {
        Some(settings) => {
            (settings.get_outline_size() + settings.get_shadow_size()) as f32
                + settings.get_shadow_offset().length()
        }
        None => {
            let shadow = constant("shadow_offset_x").max(constant("shadow_offset_y"));
            constant("outline_size") + constant("shadow_outline_size") + shadow
        }
    }
}
