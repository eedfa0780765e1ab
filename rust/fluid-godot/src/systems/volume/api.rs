//! What scripts can do with a volume.

use fluid_gpu::Id;
use fluid_sim::particles::Air;
use fluid_sim::volume::{MAX_TRAVEL, Snapshot, Summary};
use glam::{Mat4, Vec3};
use godot::classes::Texture3D;
use godot::global::Error;
use godot::prelude::*;

use super::FluidVolume3D;
use super::texture::Textures;
use crate::base::convert::{mat4, transform3d, vec3};
use crate::base::properties::{Each, FAR, Rule};
use crate::runtime::pace::SECONDS;
use crate::runtime::state::{FluidState, Kind};

#[godot_api(secondary)]
impl FluidVolume3D {
    /// Whether it is empty, and so costs nothing.
    #[func]
    fn is_sleeping(&self) -> bool {
        self.running.saved.is_none() && self.running.awake().is_none()
    }

    /// Empties it, and gives its video memory back.
    #[func]
    fn clear(&mut self) {
        self.running.replace(None);
    }

    /// Runs it and its emitters ahead by up to 30 `seconds` now, while obstacles stand still. Outside the tree it waits
    /// until this node enters.
    #[func]
    fn advance(&mut self, seconds: f64) {
        if self.diagnostics.accepts(&self.base(), [("advance()'s seconds", SECONDS.check(&seconds))]) {
            self.running.behind = (self.running.behind + seconds).min(*SECONDS.end());
            self.run_now();
        }
    }

    /// All that it holds, for [method set_state]. It waits for the GPU, so call it when the game saves.
    #[func]
    fn get_state(&mut self) -> Gd<FluidState> {
        FluidState::pack(Kind::Volume, &self.snapshot().map(|it| it.bytes()).unwrap_or_default())
    }

    /// Goes on from a [FluidState] of a volume, whatever its [member resolution]. One that is damaged or of another
    /// class gives an [code]Error[/code], and changes nothing.
    #[func]
    fn set_state(&mut self, state: Option<Gd<Resource>>) -> Error {
        let unpacked = FluidState::unpack(
            (&self.base(), &self.diagnostics),
            (state, Kind::Volume),
            Snapshot::from_bytes,
        );
        unpacked.map(|snapshot| self.running.replace(snapshot)).err().unwrap_or(Error::OK)
    }

    /// Call it after moving the whole world by `offset` global metres, as large games do. The smoke moves along, and
    /// the move pushes nothing.
    #[func]
    fn shift_origin(&mut self, offset: Vector3) {
        if self
            .diagnostics
            .accepts(&self.base(), [("shift_origin()'s offset", Each(-FAR..=FAR).check(&offset))])
        {
            let (running, offset) = (&mut self.running, vec3(offset));
            running.anchor.iter_mut().for_each(|it| *it += offset);
            running.to_grid.iter_mut().for_each(|it| *it *= Mat4::from_translation(-offset));
            running.awake().inspect(|it| it.report().summary.shift(offset));
            crate::systems::world_3d::forget_motion();
        }
    }

    /// The smoke at a global position. It needs [member queryable], answers at once, and is at most three frames old.
    #[func]
    fn get_density_at(&self, position: Vector3) -> f64 {
        self.ask("get_density_at()", &[position], |summary| summary.at(vec3(position)).x)
    }

    /// The temperature at a global position, as [method get_density_at] gives the smoke.
    #[func]
    fn get_temperature_at(&self, position: Vector3) -> f64 {
        self.ask("get_temperature_at()", &[position], |summary| summary.at(vec3(position)).y)
    }

    /// The smoke times the metres of it between two global positions. The share of light that gets through is
    /// `exp(-density * get_density_along(from, to))`. It needs [member queryable].
    #[func]
    fn get_density_along(&self, from: Vector3, to: Vector3) -> f64 {
        self.ask("get_density_along()", &[from, to], |summary| summary.smoke_along(vec3(from), vec3(to)))
    }

    /// A live texture for a shader or a [FogMaterial]. Its red is the smoke, green the temperature and blue the fuel.
    /// Asking for any of the three textures has the volume write them all from then on.
    #[func]
    fn get_density_texture(&mut self) -> Gd<Texture3D> {
        self.texture(0)
    }

    /// A live texture of the air's velocity in global metres per second, without the [member wind].
    #[func]
    fn get_velocity_texture(&mut self) -> Gd<Texture3D> {
        self.texture(1)
    }

    /// A live texture of the emitters' colours in linear light, with the smoke as its alpha.
    #[func]
    fn get_color_texture(&mut self) -> Gd<Texture3D> {
        self.texture(2)
    }

    /// Places a cube of side 1 on the space that the textures cover, which may be a little larger than the box. Give it
    /// to a [FogVolume] of that size as its global transform.
    #[func]
    fn get_texture_transform(&self) -> Transform3D {
        let node = self.base();
        let Ok(layout) = self.layout() else { return Transform3D::IDENTITY };
        let mut placed = mat4(self.placed(if node.is_inside_tree() {
            node.get_global_transform()
        } else {
            node.get_transform()
        }));
        if let Some(anchor) =
            self.running.anchor.filter(|_| self.world_space && self.running.awake().is_some())
        {
            placed = Mat4::from_translation(anchor);
        }
        let unit = Mat4::from_scale(layout.cells().as_vec3()) * Mat4::from_translation(Vec3::splat(0.5));
        transform3d(placed * layout.to_local() * unit)
    }
}

impl FluidVolume3D {
    fn ask(&self, method: &'static str, points: &[Vector3], question: impl FnOnce(&Summary) -> f32) -> f64 {
        let needs = ("not queryable", "needs queryable. Turn it on.".into());
        let checks = [
            (method, self.queryable.then_some(()).ok_or(needs)),
            (method, points.iter().try_for_each(|it| Each(-FAR..=FAR).check(it))),
        ];
        let simulation =
            self.diagnostics.accepts(&self.base(), checks).then(|| self.running.awake()).flatten();
        simulation.map_or(0.0, |it| question(&it.report().summary).into())
    }

    fn texture(&mut self, index: usize) -> Gd<Texture3D> {
        self.running.textures.get_or_insert_with(Textures::new).get(index)
    }

    /// Its air for particles to ride, and the texture of that.
    pub fn lend_air(&self) -> (Air, Option<Id>) {
        let grid = self.running.awake().zip(self.running.to_grid);
        let flow = grid.map(|(simulation, to_grid)| {
            let (cells, to_global) = (simulation.memory.layout.cells().as_vec3(), to_grid.inverse());
            // No particle is flung further than air that crosses the most cells in every frame would take it.
            let max_speed = 60.0 * MAX_TRAVEL * to_global.determinant().abs().cbrt();
            (to_global * Mat4::from_scale(cells), cells, max_speed)
        });
        (Air { wind: vec3(self.wind), flow }, grid.map(|it| it.0.memory.named("flow")))
    }
}
