//! `FluidStain2D`: its exported settings and methods.

mod coat;
mod lifecycle;
mod stains;

use fluid_sim::stain::Snapshot;
use godot::classes::image::Format;
use godot::classes::{Image, Texture2D};
use godot::global::Error;
use godot::prelude::*;

pub use self::stains::{Stains, Wet};
use crate::base::convert::vec2;
use crate::base::properties::{Any, Each, FAR, LAYERS, Rule, checked_class};
use crate::runtime::state::{FluidState, Kind};
use crate::systems::ink::controller::MAX_WAITING;
use crate::systems::ink::material::FluidStyle;

checked_class! {
    /// Keeps the ink that passes over it: blood on a floor, soot on a wall, paint on a sprite.
    ///
    /// It soaks up the ink of every [FluidSimulationController] of its canvas that it overlaps, and takes none away. It
    /// draws like any [CanvasItem], and what it holds moves with it. It has no video memory until an awake area first
    /// overlaps it, and only works while one does or while it fades.
    pub struct FluidStain2D: Node2D {
        /// Its size in local pixels. Changing it stretches what it holds, and waits for the GPU.
        #[export(range = (1.0, 4096.0, 1.0, or_greater, suffix = "px"))]
        size: Vector2 = Vector2::new(768.0, 512.0) => Each(1.0..=FAR);
        /// Centres it on the node. Otherwise the node is its top left corner.
        #[export]
        centered: bool = true => Any;
        /// The local pixels along each side of a texel, which takes 16 bytes of video memory. Texels grow if there would
        /// be more than 4096 along a side.
        #[export(range = (0.25, 16.0, 0.25, or_greater, suffix = "px"))]
        texel_size: f64 = 2.0 => 0.01..=FAR;
        /// Stretched over it, the alpha of this texture is the most that new ink can cover. For a stain on a sprite,
        /// give it the sprite's texture and size.
        #[export]
        mask: Option<Gd<Texture2D>> = None => Any;
        /// A drawn look, such as pixel art. A [member CanvasItem.material] replaces it.
        #[export]
        style: Option<Gd<FluidStyle>> = None => Any;

        /// How fast dense ink covers it, or washes it: about 0.5 for soot, and 20 for paint. At 0 it stays as it is.
        #[export_group(name = "Soaking")]
        #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "/s"))]
        absorption: f64 = 8.0 => 0.0..=1000.0;
        /// Ink up to this density leaves no mark. Higher values give sharper outlines.
        #[export(range = (0.0, 1.0, 0.01, or_greater))]
        threshold: f64 = 0.2 => 0.0..=100.0;
        /// The opacity that it loses per second. At 0 it lasts.
        #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "/s"))]
        fade_rate: f64 = 0.0 => 0.0..=1000.0;

        /// It is stained by the controllers that have one of these layers in their
        /// [member FluidSimulationController.collision_layer].
        #[export_group(name = "Collision")]
        #[export(flags_2d_physics)]
        collision_mask: i64 = 1 => LAYERS;
        /// The ink of controllers on these layers washes it instead, as water from a hose.
        #[export(flags_2d_physics)]
        wash_mask: i64 = 0 => LAYERS;
    }

    state {
        listing: Option<stains::Listed>,
        state: coat::StainState,
        drawn: Option<lifecycle::Drawn>,
    }

    api {
        /// Takes `amount` of its opacity away within a circle, whose `position` and `radius` are in global pixels.
        #[func]
        fn wash(&mut self, position: Vector2, radius: f64, #[opt(default = 1.0)] amount: f64) {
            let has_room = (self.state.wipes.len() < MAX_WAITING).then_some(()).ok_or_else(|| {
                ("too many", format!("was called over {MAX_WAITING} times before a frame ran. Spread the calls."))
            });
            let checks = [
                ("wash()'s position", Each(-FAR..=FAR).check(&position)),
                ("wash()'s radius", (0.001..=FAR).check(&radius)),
                ("wash()'s amount", (0.0..=FAR).check(&amount)),
                ("wash()", has_room),
            ];
            if self.diagnostics.accepts(&self.base(), checks) {
                self.wipe(vec2(position), radius as f32, amount as f32);
            }
        }

        /// Makes it clean, and gives its video memory back.
        #[func]
        pub fn clear(&mut self) {
            self.replace(None);
        }

        /// How much of it is covered, from 0 to 1: its mean opacity over that of [member mask]. It answers at once, and is
        /// at most three frames old.
        #[func]
        fn get_coverage(&self) -> f32 {
            self.state.coverage()
        }

        /// A copy of what it holds: RGBA floats, premultiplied. It waits for the GPU, so it is for tools and tests.
        #[func]
        fn get_image(&mut self) -> Option<Gd<Image>> {
            let texels = self.texels().as_ivec2();
            let mut image = match self.snapshot() {
                Some(snapshot) => coat::image_of(&snapshot)?,
                None => Image::create_empty(texels.x, texels.y, false, Format::RGBAH)?,
            };
            image.convert(Format::RGBAF);
            Some(image)
        }

        /// All that it holds, for [method set_state]. It waits for the GPU, so call it when the game saves.
        #[func]
        fn get_state(&mut self) -> Gd<FluidState> {
            FluidState::pack(Kind::Stain, self.snapshot().as_ref().map_or(&[], Snapshot::bytes))
        }

        /// Replaces what it holds with a [FluidState] of any stain. One that is damaged or of another class gives an
        /// [code]Error[/code], and changes nothing.
        #[func]
        fn set_state(&mut self, state: Option<Gd<Resource>>) -> Error {
            let unpacked =
                FluidState::unpack((&self.base(), &self.diagnostics), (state, Kind::Stain), Snapshot::from_bytes);
            unpacked.map(|snapshot| self.replace(snapshot)).err().unwrap_or(Error::OK)
        }
    }
}
