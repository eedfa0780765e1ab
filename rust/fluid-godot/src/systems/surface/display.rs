//! Draws a surface, and keeps the uniforms of `fluid_water.gdshaderinc` current.

use fluid_gpu::Id;
use glam::{Mat4, Vec2, Vec3};
use godot::classes::{BoxMesh, Mesh, PlaneMesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::FluidSurface3D;
use super::plane::{Plane, Window, level};
use crate::base::convert::{transform3d, vector2};
use crate::base::instance::{Instance, Placement};
use crate::base::owned::{Code, Owned};
use crate::gpu::TextureView;
use crate::scene::fed::{Fed, Uniform, set_uniforms};
use crate::systems::weather;

macro_rules! shader {
    ($file:literal) => {
        concat!(
            "shader_type spatial;\n",
            include_str!("../../../../../addons/fluid_fx/shaders/fluid_water.gdshaderinc"),
            include_str!("../../../../../addons/fluid_fx/shaders/fluid_weather.gdshaderinc"),
            include_str!("noise.gdshaderinc"),
            include_str!($file),
        )
    };
}

const WATER: Code = shader!("water.gdshaderinc");
const FOG: Code = shader!("fog.gdshaderinc");
/// The mesh of the simulated part has a quad for so many cells along a side, and at most so many quads.
const CELLS_PER_QUAD: u32 = 3;
const MOST_QUADS: u32 = 128;
/// Around a followed node, waves fade over this share of the square's side.
const FADE: f32 = 0.12;
/// The material's clock and drift repeat after so many seconds and metres.
const PERIOD: f64 = 3600.0;

/// Each thing is dropped before what it refers to.
pub struct Display {
    /// Each with its mesh.
    parts: Vec<(Instance, Rid)>,
    fed: Fed,
    /// Its own material, with the kind that it is for.
    own: Option<(i64, Owned)>,
    /// The count of quads on a side of the fine plane, and that plane.
    fine: (u32, Gd<Mesh>),
    plain: Gd<Mesh>,
    /// What fog is drawn on.
    cube: Gd<Mesh>,
    pictures: [(TextureView, bool); 2],
}

fn unit_plane(quads: u32) -> Gd<Mesh> {
    let mut mesh = PlaneMesh::new_gd();
    mesh.set_size(Vector2::ONE);
    mesh.set_subdivide_width(quads as i32 - 1);
    mesh.set_subdivide_depth(quads as i32 - 1);
    mesh.upcast()
}

impl Display {
    fn new() -> Self {
        Self {
            parts: Vec::new(),
            fed: Fed::default(),
            own: None,
            fine: (1, unit_plane(1)),
            plain: unit_plane(1),
            cube: BoxMesh::new_gd().upcast(),
            pictures: [(); 2].map(|()| (TextureView::new(), false)),
        }
    }

    /// The waves and the ink.
    pub fn show_pictures(&mut self, pictures: [Option<Id>; 2]) {
        for ((view, is_shown), picture) in self.pictures.iter_mut().zip(pictures) {
            view.show(picture);
            *is_shown = picture.is_some();
        }
    }

    /// The fine plane over the window, and plain ones around that. Each is a mesh and where it lies in the plane.
    fn water(&mut self, plane: &Plane, window: &Window) -> Vec<(Rid, Mat4)> {
        let quads = (window.layout.cells.max_element() / CELLS_PER_QUAD).min(MOST_QUADS);
        if self.fine.0 != quads {
            self.parts.clear();
            self.fine = (quads, unit_plane(quads));
        }
        let (outer, plain) = (0.5 * plane.size, self.plain.get_rid());
        let half = Vec2::select(window.size.cmplt(plane.size), 0.5 * window.size, Vec2::INFINITY);
        let [low, high] = [window.middle - half, window.middle + half].map(|it| it.clamp(-outer, outer));
        let rectangles = [
            (self.fine.1.get_rid(), low, high),
            (plain, -outer, outer.with_y(low.y)),
            (plain, (-outer).with_y(high.y), outer),
            (plain, low.with_x(-outer.x), high.with_x(low.x)),
            (plain, low.with_x(high.x), high.with_x(outer.x)),
        ];
        let place = |(mesh, low, high): (Rid, Vec2, Vec2)| {
            (
                mesh,
                Mat4::from_translation(level(0.5 * (low + high)))
                    * Mat4::from_scale(level(high - low).with_y(1.0)),
            )
        };
        rectangles.into_iter().filter(|it| (it.2 - it.1).min_element() > 1e-4).map(place).collect()
    }

    fn show(
        &mut self,
        parts: &[(Rid, Mat4)],
        (scenario, plane): (Rid, &Plane),
        (material, layers): (Rid, u32),
    ) {
        self.parts.truncate(self.parts.iter().zip(parts).take_while(|(old, new)| old.1 == new.0).count());
        let added = parts[self.parts.len()..].iter().map(|it| (Instance::new(it.0), it.0));
        self.parts.extend(added);
        for ((instance, _), (_, placed)) in self.parts.iter_mut().zip(parts) {
            instance.dress(material, false, layers);
            let bounds = Aabb::new(Vector3::new(-0.5, -1.0, -0.5), Vector3::new(1.0, 2.0, 1.0));
            instance.show(Placement {
                scenario,
                transform: transform3d(plane.placed * *placed),
                bounds,
                sorting_offset: 0.0,
            });
        }
    }

    fn fields(&self, plane: &Plane, window: &Window) -> [Uniform; 4] {
        let Window { layout, size, .. } = *window;
        let extent = layout.cells.as_vec2() * layout.cell;
        let to_map =
            Mat4::from_scale(level(layout.cells.as_vec2().recip()).with_y(layout.cell)) * window.to_grid;
        let follows = size.cmplt(plane.size);
        let edge = Vec2::select(follows, 0.5 * size / extent, Vec2::splat(0.5));
        let sharpness = Vec2::select(follows, extent / (FADE * size), 0.125 * layout.cells.as_vec2());
        // A texture that shows nothing would read as opaque black.
        let picture = |(view, is_shown): &(TextureView, bool)| {
            if *is_shown { view.rid().to_variant() } else { Variant::nil() }
        };
        [
            ("fluid_water_waves", picture(&self.pictures[0])),
            ("fluid_water_ink", picture(&self.pictures[1])),
            ("fluid_water_to_map", transform3d(to_map).to_variant()),
            ("fluid_water_edge", Vector4::new(edge.x, edge.y, sharpness.x, sharpness.y).to_variant()),
        ]
    }
}

impl FluidSurface3D {
    pub(super) fn draw(&mut self) {
        let Some((plane, window)) = self.running.plane.zip(self.running.window) else {
            return self.running.display = None;
        };
        let mut display = self.running.display.take().unwrap_or_else(Display::new);
        display.show_pictures(self.running.simulation().map_or([None; 2], |it| it.pictures()));
        let (is_fog, fields) = (self.kind == Self::KIND_FOG, display.fields(&plane, &window));
        let replaced = self.material.clone().filter(|_| !is_fog);
        let users = replaced.clone().and_then(|it| it.try_cast::<ShaderMaterial>().ok());
        display.fed.feed(self.field_materials.iter_shared().flatten().chain(users), &fields);
        if !self.base().is_visible_in_tree() {
            display.parts.clear();
            return self.running.display = Some(display);
        }

        let code = if is_fog { FOG } else { WATER };
        let _old = display.own.take_if(|it| it.0 != self.kind);
        let material = replaced.map(|it| it.get_rid()).unwrap_or_else(|| {
            let own = display.own.get_or_insert_with(|| {
                let material = Owned::material(code);
                // Water hides what was drawn before it, so other transparent things follow.
                RenderingServer::singleton()
                    .material_set_render_priority(material.0, if is_fog { -1 } else { -2 });
                (self.kind, material)
            });
            set_uniforms(own.1.0, &fields);
            set_uniforms(own.1.0, &self.looks(&plane, display.pictures[1].1));
            own.1.0
        });
        let parts = if is_fog {
            let height = self.thickness();
            vec![(
                display.cube.get_rid(),
                Mat4::from_translation(0.5 * height * Vec3::Y)
                    * Mat4::from_scale(level(plane.size).with_y(height)),
            )]
        } else {
            display.water(&plane, &window)
        };
        display.show(&parts, (self.scenario(), &plane), (material, self.layers as u32));
        self.running.display = Some(display);
    }

    /// The uniforms of its own material.
    fn looks(&self, plane: &Plane, has_ink: bool) -> Vec<Uniform> {
        let drift = (self.running.drift % PERIOD).as_vec2();
        let mut looks = vec![
            ("time", (self.running.time % PERIOD).to_variant()),
            ("drift", vector2(drift).to_variant()),
            ("to_plane", transform3d(plane.placed.inverse()).to_variant()),
        ];
        if self.kind == Self::KIND_FOG {
            let size = Vector3::new(plane.size.x, self.thickness(), plane.size.y);
            looks.extend([
                ("color", self.fog_color.to_variant()),
                ("size", size.to_variant()),
                ("density", self.fog_density.to_variant()),
                ("is_simulated", has_ink.to_variant()),
            ]);
        } else {
            looks.extend([
                ("color", self.color.to_variant()),
                ("clarity", self.clarity.to_variant()),
                ("choppiness", self.choppiness.to_variant()),
            ]);
            looks.extend(
                weather::rain_in(self.scenario())
                    .map_or(vec![("fluid_rain", Variant::nil()), ("fluid_roof_map", Variant::nil())], |it| {
                        it.uniforms().into()
                    }),
            );
        }
        looks
    }
}
