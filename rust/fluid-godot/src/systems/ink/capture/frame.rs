//! A capture's frame: finding the nodes, aiming at them and having the layers drawn.

use fluid_sim::ink::Area;
use glam::{Affine2, Vec2};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{CanvasItem, Viewport};
use godot::prelude::*;

use super::layers::{FluidCaptureLayers, NAMES, SHADERS, Sheet};
use super::{Drawn, GroupNoiseCaptureViewport, Offscreen, Request};
use crate::base::convert::{vec2, vec4};
use crate::scene::drawn;
use crate::scene::pictures;

/// Half the range of noise values over which an edge fades, at a hardness of 0 and of 1.
const EDGE_WIDTHS: (f32, f32) = (0.15, 0.001);
const UNIFORMS: [&str; 5] = ["noise", "has_noise", "tint", "tiling", "edge"];

/// A capture's running state.
#[derive(Default)]
pub(super) struct CaptureState {
    /// MaskLayer's and FinalLayer's, or none.
    sheets: Vec<Sheet>,
    offscreen: Option<Offscreen>,
    /// What its layers go back to the pool in.
    pub bundle: Option<Gd<FluidCaptureLayers>>,
    pub refresh: bool,
    /// Its layers as they were before the preview.
    pub found: Option<super::borrowed::Found>,
    /// Whether each layer is being drawn. One that nothing here asks for is, while the game shows its texture.
    drawn: [bool; 2],
    /// How far the noise has moved, in tiles.
    scroll: Vec2,
    sent: [Variant; 5],
}

impl CaptureState {
    pub fn forget_nodes(&mut self) {
        self.offscreen.iter_mut().for_each(|offscreen| offscreen.mirror.clear());
    }

    /// Returns the old offscreen viewport, empty.
    pub fn replace_offscreen(&mut self, offscreen: Option<Offscreen>) -> Option<Offscreen> {
        self.forget_nodes();
        self.sheets.clear();
        std::mem::replace(&mut self.offscreen, offscreen)
    }
}

impl GroupNoiseCaptureViewport {
    /// The capture that has `viewport` as a layer.
    pub fn of_layer(viewport: &Viewport) -> Option<Gd<Self>> {
        viewport.get_parent()?.try_cast().ok()
    }

    /// Runs its frame. `needed` says that a brush reads it or its effect is awake.
    pub fn run_frame(&mut self, needed: bool) {
        let Some(fresh) = self.bind_layers() else { return };
        let follows = self.update_mode == Self::UPDATE_ALWAYS;
        let asked = std::mem::take(&mut self.state.refresh) || (follows && (needed || fresh));
        let captures = asked || (follows && self.state.drawn.contains(&true));
        let mode = match (asked || fresh, follows) {
            (true, _) => UpdateMode::ONCE,
            (false, true) => UpdateMode::WHEN_VISIBLE,
            (false, false) => UpdateMode::DISABLED,
        };
        self.state.sheets.iter_mut().for_each(|sheet| sheet.layer.set_update_mode(mode));
        // New layers are drawn even when empty, as pooled ones still hold their last picture.
        if captures || fresh {
            self.draw_stage(captures);
        }
        if captures && follows {
            self.schedule();
        }
    }

    /// Makes sure that the layers show the offscreen viewport. Returns whether they did not yet.
    fn bind_layers(&mut self) -> Option<bool> {
        let this = self.to_gd().upcast::<Node>();
        let holds = |sheet: &Sheet| {
            sheet.layer.is_instance_valid() && sheet.layer.get_parent().as_ref() == Some(&this)
        };
        if !self.state.sheets.is_empty() && self.state.sheets.iter().all(holds) {
            return Some(false);
        }
        self.state.sheets.clear();
        self.note_layers();
        if !self.missing_layers().is_empty() {
            self.setup_children();
        }
        let [Some(mask), Some(last)] = NAMES.map(|name| self.layer(name)) else {
            self.diagnostics.report(&self.base(), "its child", "not a layer", super::inspector::NOT_A_LAYER);
            return None;
        };
        let (id, size) = (this.instance_id(), self.size());
        let picture = self.state.offscreen.get_or_insert_with(|| Offscreen::new(size)).texture();
        for (index, mut layer) in [mask, last].into_iter().enumerate() {
            layer.set_transparent_background(true);
            let on_drawn =
                |drawn| Callable::from_sync_fn("fluid_fx_layer", move |_| Self::note_drawn(id, index, drawn));
            self.state.sheets.push(Sheet::new(layer, SHADERS[index], picture, on_drawn));
        }
        (self.state.drawn, self.state.sent) = Default::default();
        Some(true)
    }

    fn note_drawn(id: InstanceId, layer: usize, drawn: bool) {
        if let Ok(mut this) = Gd::<Self>::try_from_instance_id(id) {
            this.bind_mut().state.drawn[layer] = drawn;
            this.bind().schedule();
        }
    }

    fn draw_stage(&mut self, captures: bool) -> Option<()> {
        let size = self.size();
        let (area, to_global) = self.region();
        let texels = Affine2::from_scale(vec2(size.to_vector2()) / area.size);
        let view = Some(texels * Affine2::from_translation(-area.origin) * drawn::inverse(to_global))
            .filter(Affine2::is_finite);
        let roots = if captures && view.is_some() { self.members() } else { Vec::new() };
        let this = self.to_gd().upcast::<CanvasItem>();
        let to_mirror = |item: &Gd<CanvasItem>| drawn::canvas_to(item, &this);

        let mut offscreen = self.state.offscreen.take()?;
        {
            let _reentrant = self.base_mut();
            offscreen.mirror.update(&Request {
                roots: &roots,
                drawn: Drawn::Visible,
                clipped: true,
                to_mirror: &to_mirror,
            });
        }
        offscreen.resize(size);
        offscreen.look(view.unwrap_or_default());
        offscreen.draw_before(self.state.sheets[1].layer.get_viewport_rid());
        self.state.offscreen = Some(offscreen);
        self.state.sheets.iter().for_each(|sheet| sheet.stretch(size));
        self.update_noise(area.extent());
        // A layer's `size_changed` runs scripts, so this comes last.
        let layers: Vec<_> = self.state.sheets.iter().map(|sheet| sheet.layer.clone()).collect();
        let _reentrant = self.base_mut();
        for mut layer in layers {
            if layer.is_instance_valid() && layer.get_size() != size {
                layer.set_size(size);
            }
        }
        Some(())
    }

    /// What it captures, and the way from there to global pixels.
    pub(super) fn region(&mut self) -> (Area, Affine2) {
        let controller = self.controller().filter(|_| self.auto_align_to_fluid_simulation);
        let (size, this) = (vec2(self.size().to_vector2()), self.to_gd().upcast());
        let _reentrant = self.base_mut();
        match controller {
            Some(controller) => {
                let placed = drawn::placement(&controller.clone().upcast()).transform;
                controller.bind().frame_in_domain(placed)
            }
            None => (Area { origin: -0.5 * size, size }, drawn::placement(&this).transform),
        }
    }

    /// The nodes of the group that it captures, in the order of the tree.
    fn members(&self) -> Vec<Gd<Node>> {
        let node = self.base();
        let scope = if self.capture_root.is_empty() {
            self.local_scene().filter(|_| self.local_scene_only)
        } else {
            let Some(root) = self.diagnostics.find(&node, "capture_root", &self.capture_root) else {
                return Vec::new();
            };
            Some(root)
        };
        let world = node.get_world_2d();
        let counts = |member: &Gd<Node>| {
            scope.as_ref().is_none_or(|scope| scope == member || scope.is_ancestor_of(member))
                && member.get_viewport().and_then(|viewport| viewport.find_world_2d()) == world
        };
        node.get_tree().get_nodes_in_group(&self.target_group).iter_shared().filter(counts).collect()
    }

    /// The root of the scene instance that it was saved in, or else of the one that it was added to.
    fn local_scene(&self) -> Option<Gd<Node>> {
        let mut lineage =
            std::iter::successors(Some(self.to_gd().upcast::<Node>()), |node| node.get_parent());
        self.base().get_owner().or_else(|| lineage.find(|node| !node.get_scene_file_path().is_empty()))
    }

    /// `extent` is the captured region's size in shorter sides.
    fn update_noise(&mut self, extent: Vec2) {
        if self.base().can_process() {
            let staged = crate::runtime::clock::staged_delta(&self.base());
            let moved =
                vec2(self.noise_scroll_speed) * staged.unwrap_or(self.base().get_process_delta_time()) as f32;
            self.state.scroll = (self.state.scroll + moved).fract_gl();
        }
        let noise = self.usable_noise();
        let hardness = self.noise_edge_hardness as f32;
        let width = EDGE_WIDTHS.0 + (EDGE_WIDTHS.1 - EDGE_WIDTHS.0) * hardness;
        // The fade lies wholly below the noise at a threshold of 0, and wholly above it at 1.
        let middle = self.noise_threshold as f32 * (1.0 + 2.0 * width) - width;
        let (tiles, scroll) = (extent * self.noise_scale as f32, self.state.scroll);
        let values = [
            noise.map_or(Variant::nil(), |noise| noise.to_variant()),
            noise.is_some().to_variant(),
            Vector4::from_array(vec4(self.tint_color).with_w(self.tint_color.a.min(1.0)).to_array())
                .to_variant(),
            Vector4::new(tiles.x, tiles.y, scroll.x, scroll.y).to_variant(),
            Vector2::new(middle - width, middle + width).to_variant(),
        ];
        for ((name, value), sent) in UNIFORMS.into_iter().zip(values).zip(&mut self.state.sent) {
            if *sent != value {
                self.state.sheets[1].set(name, &value);
                *sent = value;
            }
        }
    }

    fn usable_noise(&self) -> Option<Rid> {
        let texture = self.noise_texture.as_ref()?;
        let viewport =
            texture.clone().try_cast().ok().and_then(|texture| pictures::viewport_of(&self.base(), &texture));
        if viewport == Some(self.state.sheets[1].layer.clone().upcast()) {
            let message = "is its own FinalLayer, which is drawn with it. Give it another texture.";
            self.diagnostics.report(&self.base(), "noise_texture", "own layer", message);
            return None;
        }
        Some(texture.get_rid()).filter(Rid::is_valid)
    }
}
