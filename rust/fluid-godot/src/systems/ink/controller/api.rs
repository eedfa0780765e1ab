//! The controller's methods for scripts.

use fluid_sim::ink::Texture;
use godot::classes::image::Format;
use godot::classes::{Image, Texture2D};
use godot::prelude::*;

use super::FluidSimulationController;
use super::frame::{MAX_WAITING, Splat};
use crate::base::convert::{vec2, vec4, vector2};
use crate::base::properties::{Each, FAR, Rule};

#[godot_api(secondary)]
impl FluidSimulationController {
    /// Lays one round stamp of `color` at `position`, of `radius`, both in global pixels. It adds `velocity`, in
    /// global pixels per second, to the flow at its centre, and fades like a default brush's ink. It never thins
    /// the ink that is there, so a transparent splat only pushes.
    #[func]
    fn splat(&mut self, position: Vector2, radius: f64, color: Color, velocity: Vector2) {
        let checks = [
            ("splat()'s position", Each(-FAR..=FAR).check(&position)),
            ("splat()'s radius", (0.001..=FAR).check(&radius)),
            ("splat()'s color", Each(0.0..=crate::base::properties::MAX_COLOR).check(&color)),
            ("splat()'s velocity", Each(-FAR..=FAR).check(&velocity)),
        ];
        if !self.diagnostics.accepts(&self.base(), checks) {
            return;
        }
        if self.state.splats.len() >= MAX_WAITING {
            let message = format!(
                "was called over {MAX_WAITING} times before a frame ran. Spread the calls over frames."
            );
            return self.diagnostics.report(&self.base(), "splat()", "too many", message);
        }
        let splat = Splat {
            position: vec2(position),
            radius: radius as f32,
            color: vec4(color),
            velocity: vec2(velocity),
            parallax: self
                .parallax()
                .map(|(_, layer, _)| layer)
                .filter(|layer| crate::scene::drawn::inverse(*layer).is_finite()),
        };
        self.state.splats.push(splat);
        self.schedule();
    }

    /// Removes all ink, fuel and flow, and the splats that have not been drawn yet. A fog is whole again.
    #[func]
    fn clear(&mut self) {
        self.state.clear();
        self.schedule();
    }

    /// Whether it is asleep, and so takes no time and no video memory.
    #[func]
    fn is_sleeping(&self) -> bool {
        !(self.stays_awake() || self.state.awake || self.state.has_waiting_input())
    }

    /// The simulated area in local pixels.
    #[func]
    pub fn get_area_rect(&self) -> Rect2 {
        let area = self.local_area();
        Rect2::new(vector2(area.origin), vector2(area.size))
    }

    /// The ink as a live texture: premultiplied colour, with the density in alpha. Once either texture has been taken, a
    /// small effect is no longer simulated together with others, which costs more.
    #[func]
    fn get_dye_texture(&mut self) -> Gd<Texture2D> {
        self.texture(Texture::Ink).upcast()
    }

    /// The flow as a live texture: red and green are its velocity in local pixels per second, y down.
    #[func]
    fn get_velocity_texture(&mut self) -> Gd<Texture2D> {
        self.texture(Texture::Velocity).upcast()
    }

    /// A copy of the ink as of the last frame, before any display setting: RGBA floats, premultiplied, with the
    /// density in alpha. It waits for the GPU, so it is for tools and tests.
    #[func]
    fn get_dye_image(&self) -> Option<Gd<Image>> {
        self.image(Texture::Ink, Format::RGBAF)
    }

    /// A copy of the flow as of the last frame: RG floats at the centres of its cells, in local pixels per second,
    /// y down. It waits for the GPU, so it is for tools and tests.
    #[func]
    fn get_velocity_image(&self) -> Option<Gd<Image>> {
        self.image(Texture::Velocity, Format::RGF)
    }
}

impl FluidSimulationController {
    fn image(&self, texture: Texture, format: Format) -> Option<Gd<Image>> {
        let Some(mut image) =
            self.state.filled_memory().and_then(|memory| super::buffers::read(memory.fields(), texture))
        else {
            let size = self.layout().size_of(texture).as_ivec2();
            return Image::create_empty(size.x, size.y, false, format);
        };
        image.convert(format);
        Some(image)
    }
}
