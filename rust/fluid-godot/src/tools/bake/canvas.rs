//! Records the 2D fluids of a copy, and nothing else of it.

use fluid_sim::ink::Area;
use godot::classes::image::Format;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

use super::viewport::{BakeViewport, Film};
use crate::base::convert::vector2;
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::ink::material::FluidStyle;
use crate::systems::liquid::FluidLiquid2D;

/// The visibility layer that is recorded. The inspector offers only the first 20, so no user's node is on it.
const RECORDED: u32 = 1 << 31;
/// A frame is drawn at up to 8 times its size and halved again, or thin ink would flicker.
const MAX_HALVINGS: u32 = 3;

pub(super) struct CanvasFilm {
    fluids: Vec<Gd<Node2D>>,
    frame_size: Vector2i,
    /// From the effect's space to the viewport's pixels.
    view: Transform2D,
    halvings: u32,
}

/// The controllers and 2D liquids among the children.
pub(super) fn fluids_under(effect: &Node) -> Vec<Gd<Node2D>> {
    effect
        .get_children()
        .iter_shared()
        .flat_map(Gd::try_cast)
        .filter(|child| extent_of(child).is_some())
        .collect()
}

/// A fluid's area in its own space, and the most pixels along that which show more of it.
fn extent_of(fluid: &Gd<Node2D>) -> Option<(Rect2, u32)> {
    match_class! { fluid.clone(),
        it @ FluidSimulationController => Some((it.bind().get_area_rect(), it.bind().layout().ink.max_element())),
        it @ FluidLiquid2D => {
            let Area { origin, size } = it.bind().area();
            Some((Rect2::new(vector2(origin), vector2(size)), size.max_element() as u32))
        },
        _ => None,
    }
}

/// The box around the visible ones' areas, in their parent's space.
pub(super) fn region(fluids: &[Gd<Node2D>]) -> Option<Rect2> {
    let visible = fluids.iter().filter(|fluid| fluid.is_visible());
    let boxes = visible.filter_map(|fluid| Some(fluid.get_transform() * extent_of(fluid)?.0));
    boxes.reduce(Rect2::merge).filter(|region| region.is_finite() && region.has_area())
}

/// Whether the style of any of them has pixels or colours that must not be blended.
pub(super) fn is_exact(fluids: &[Gd<Node2D>]) -> bool {
    let mut styles = fluids.iter().flat_map(|it| it.get("style").try_to::<Gd<FluidStyle>>());
    styles.any(|style| style.bind().is_exact())
}

impl CanvasFilm {
    /// With `region` of the effect fitted into `frame_size`.
    pub fn new(stage: &BakeViewport, region: Rect2, frame_size: Vector2i) -> Self {
        let (mut viewport, effect) = (stage.viewport.clone(), stage.effect.clone());
        let fluids = fluids_under(&effect);
        let frame = frame_size.to_vector2();
        let scale = (frame.x / region.size.x).min(frame.y / region.size.y);
        let finest = fluids.iter().filter_map(extent_of).map(|it| it.1).max().unwrap_or(1);
        let longest = frame_size.x.max(frame_size.y) as u32;
        let fits = |halvings: &u32| longest << halvings <= (finest * 3 / 2).min(fluid_sim::ink::MAX_SIDE);
        let halvings = (1..=MAX_HALVINGS).take_while(fits).last().filter(|_| !is_exact(&fluids)).unwrap_or(0);
        let view = Transform2D::IDENTITY
            .translated(-region.center())
            .scaled(Vector2::splat(scale))
            .translated(0.5 * frame)
            .scaled(Vector2::splat((1 << halvings) as f32));

        viewport.set_size((frame_size * (1 << halvings)).coord_max(Vector2i::splat(2)));
        viewport.set_canvas_cull_mask(RECORDED);
        fluids.iter().for_each(|fluid| fluid.clone().set_visibility_layer(RECORDED));
        if let Ok(mut root) = effect.clone().try_cast::<CanvasItem>() {
            // The root has to pass the mask for its children to be drawn. Captures still see its own colour.
            root.set_visibility_layer(RECORDED);
            RenderingServer::singleton()
                .canvas_item_set_self_modulate(root.get_canvas_item(), Color::TRANSPARENT_BLACK);
        }
        Self { fluids, frame_size, view, halvings }
    }
}

impl Film for CanvasFilm {
    fn is_whole(&self) -> bool {
        self.fluids.iter().all(Gd::is_instance_valid)
    }

    fn follow(&self, stage: &BakeViewport) {
        // Deferred, so that it sees where the handlers of `stepped` have put the root.
        let (mut viewport, effect, view) = (stage.viewport.clone(), stage.effect.clone(), self.view);
        let follow = move |_: &[&Variant]| {
            let root =
                effect.is_instance_valid().then(|| effect.clone().try_cast::<CanvasItem>().ok()).flatten();
            let place = root.map_or(Vector2::ZERO, |root| root.get_global_transform().origin);
            viewport.set_canvas_transform(view.translated_local(-place));
        };
        stage.viewport.linked_callable("fluid_fx_follow", follow).call_deferred(&[]);
    }

    fn pictures(&self, stage: &BakeViewport) -> Option<Vec<Vec<u8>>> {
        let mut picture = stage.viewport.get_texture()?.get_image()?;
        picture.convert(Format::RGBA8);
        (0..self.halvings).for_each(|_| picture.shrink_x2());
        picture.crop(self.frame_size.x, self.frame_size.y);
        Some(vec![picture.get_data().to_vec()])
    }
}
