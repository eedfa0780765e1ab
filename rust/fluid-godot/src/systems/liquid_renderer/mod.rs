//! `FluidRenderer3D`: its exported settings.

mod api;
mod buffers;
mod lifecycle;
mod light;
mod lit;
mod pass;
mod snapshot;
mod system;

use godot::classes::TextureLayered;
use godot::prelude::*;

pub use self::buffers::Buffers;
pub use self::lifecycle::NEEDS_DEVICE;
pub use self::pass::Liquid;
pub use self::system::{KERNELS, LiquidRenderer, Place};
use crate::base::properties::{Choices, Each, FAR, MAX_COLOR, Switch, checked_class};

checked_class! {
    /// Draws a set of particles as one continuous liquid surface, which refracts, absorbs and reflects.
    ///
    /// It simulates nothing. Give it positions in its local space with [method set_points],
    /// [method set_data_buffer] or, from a compute shader, [method set_data_buffer_gpu]. It is drawn after opaque
    /// and before transparent geometry, and writes depth. It needs the Forward+ or Mobile renderer, and no set-up:
    /// it runs beside the effects of any [Compositor].
    pub struct FluidRenderer3D: Node3D {
        /// A particle's diameter in world units, whatever the node's scale. About 1.6 times the distance between
        /// neighbours gives a closed surface.
        #[export(range = (0.001, 1.0, 0.001, or_greater, suffix = "m"))]
        particle_size: f64 = 0.1 => 1e-4..=1e4;
        /// The render layers that it is on. A camera draws it if its [member Camera3D.cull_mask] has one of them.
        #[export(flags_3d_render)]
        layers: i64 = 1 => crate::base::properties::LAYERS;

        /// What light turns towards on its way through. Each channel keeps
        /// `exp(-density * thickness * (1 - channel))` of it.
        #[export_group(name = "Look")]
        #[export(color_no_alpha)]
        fluid_color: Color = Color::from_rgb(0.085, 0.64, 0.77) => Each(0.0..=1.0);
        /// How strongly it absorbs, per unit of thickness. 0 is clear.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        density: f64 = 2.0 => 0.0..=1e6;
        /// How far it shifts what lies behind. 1 is water, and 0 shifts nothing.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        refraction_strength: f64 = 1.0 => 0.0..=100.0;
        /// The most that it reflects of the sky, which it does at a grazing angle.
        #[export(range = (0.0, 1.0, 0.01))]
        fresnel_clamp: f64 = 1.0 => 0.0..=1.0;
        /// The exponent of the sun's highlight. Larger is smaller and sharper.
        #[export(range = (1.0, 1000.0, 1.0, or_greater))]
        specular_power: f64 = 250.0 => 1.0..=1e6;
        /// Liquid that is fewer than this many particles thick fades into the background. 0 is off; about 5 softens
        /// free edges.
        #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "particles"))]
        edge_softness: f64 = 0.0 => 0.0..=1e4;
        /// How much light its body scatters: 0 for water, and 1 for paint or milk.
        #[export(range = (0.0, 1.0, 0.01))]
        opacity: f64 = 0.0 => 0.0..=1.0;
        /// How much light it gives of its own, as lava does.
        #[export(range = (0.0, 8.0, 0.01, or_greater))]
        glow: f64 = 0.0 => 0.0..=MAX_COLOR;

        /// Simple takes one sun, the sky and plain fog. Engine lights it as any material: by every light, with shadows,
        /// reflection probes and every kind of fog.
        #[export_group(name = "Light")]
        #[export(enum = (Simple, Engine))]
        lighting_mode: i64 = Self::LIGHTING_SIMPLE => Choices(2);
        /// How blurred its reflections and highlights are under the Engine's lighting.
        #[export(range = (0.0, 1.0, 0.01))]
        roughness: f64 = 0.08 => 0.0..=1.0;
        /// The direction in the world in which the highlight's light travels; that light is white. Zero takes the
        /// direction and colour of the scene's first visible [DirectionalLight3D].
        #[export]
        dir_light: Vector3 = Vector3::ZERO => Each(-FAR..=FAR);
        /// What it reflects: the sky or background of the camera's [Environment], [member environment_map], or
        /// nothing.
        #[export(enum = (Scene, Custom, None))]
        environment_mode: i64 = Self::ENVIRONMENT_SCENE => Choices(3);
        /// The cubemap that the Custom mode reflects: a [Cubemap] or an imported [CompressedCubemap].
        #[export]
        environment_map: Option<Gd<TextureLayered>> = None => snapshot::Cubemaps;

        /// Accumulated adds up the particles along the line of sight, so it follows how closely they are packed.
        /// Geometric is the distance from the near surface to the far one, in world units, and is even in still water.
        #[export_group(name = "Thickness")]
        #[export(enum = (Accumulated, Geometric))]
        thickness_mode: i64 = Self::THICKNESS_ACCUMULATED => Choices(2);
        /// What a particle adds to the accumulated thickness at its centre.
        #[export(range = (0.0, 0.3, 0.001, or_greater))]
        particle_thickness_alpha: f64 = 0.05 => 0.0..=1e4;
        /// Thinner liquid is not drawn. With [member use_fixed_thickness] it is the thickness everywhere.
        #[export(range = (0.0, 2.0, 0.001, or_greater))]
        minimum_thickness: f64 = 0.0 => 0.0..=1e6;
        /// Measures no thickness and takes [member minimum_thickness], which is cheaper.
        #[export]
        use_fixed_thickness: bool = false => Switch;
        /// The thickness map's width in pixels. 0, or more than the screen's, is the screen's.
        #[export(range = (0.0, 4096.0, 1.0, suffix = "px"))]
        thickness_map_size: i64 = 0 => 0..=16384;
        /// Whether the thickness is blurred, which evens out the marks of single particles.
        #[export]
        enable_blur_thickness: bool = true => Switch;
        /// The blur's radius, in pixels of the map that it runs on.
        #[export(range = (0.0, 30.0, 1.0, or_greater, suffix = "px"))]
        blur_thickness_filter_size: i64 = 5 => 0..=1024;
        /// How often the thickness is blurred along rows and columns.
        #[export(range = (0.0, 10.0, 1.0))]
        blur_thickness_num_iterations: i64 = 1 => 0..=32;
        /// Blurs at the thickness map's size divided by this, which is cheaper and reaches farther.
        #[export(range = (1.0, 8.0, 1.0))]
        blur_thickness_size_divisor: i64 = 1 => 1..=64;

        /// The depth map's width in pixels. 0, or more than the screen's, is the screen's.
        #[export_group(name = "Surface")]
        #[export(range = (0.0, 4096.0, 1.0, suffix = "px"))]
        depth_map_size: i64 = 0 => 0..=16384;
        /// Whether the depth is smoothed, which joins the spheres into one surface.
        #[export]
        enable_blur_depth: bool = true => Switch;
        /// Narrow Range keeps outlines round and separate sheets apart at a large radius.
        #[export(enum = (Bilateral, NarrowRange))]
        depth_filter: i64 = Self::DEPTH_FILTER_BILATERAL => Choices(2);
        /// The smoothing's radius, relative to a particle on the screen: 15 is one diameter. Too little shows the
        /// spheres, and too much wipes out ripples.
        #[export(range = (0.0, 60.0, 0.5, or_greater))]
        blur_depth_filter_size: f64 = 7.0 => 0.0..=1e4;
        /// How often the depth is smoothed along rows and columns.
        #[export(range = (0.0, 10.0, 1.0))]
        blur_depth_num_iterations: i64 = 3 => 0..=32;
        /// The most that the smoothing's radius may be, in pixels of the map that it runs on.
        #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "px"))]
        blur_depth_max_filter_size: i64 = 100 => 0..=1024;
        /// Depths are blended only within this many particle radii of each other. Larger merges more.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "radii"))]
        blur_depth_depth_scale: f64 = 10.0 => 0.0..=1e4;
        /// Smooths at the depth map's size divided by this, which is cheaper and coarsens outlines.
        #[export(range = (1.0, 8.0, 1.0))]
        blur_depth_size_divisor: i64 = 1 => 1..=64;

        /// Stretches each particle along its neighbours, so that calm water is flat and sheets are thin. It costs a
        /// search for neighbours on the GPU each frame.
        #[export_group(name = "Anisotropy")]
        #[export]
        use_anisotropy: bool = false => Switch;
        /// How far neighbours are sought, in world units. 0 is 1.5 times [member particle_size].
        #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "m"))]
        anisotropy_radius: f64 = 0.0 => 0.0..=1e5;
        /// The most that a particle's longest axis may be of its shortest. 1 keeps spheres.
        #[export(range = (1.0, 10.0, 0.1))]
        anisotropy_max_ratio: f64 = 4.0 => 1.0..=20.0;
        /// A particle with fewer neighbours stays a sphere, as a drop of spray should.
        #[export(range = (0.0, 50.0, 1.0, or_greater))]
        anisotropy_min_neighbors: i64 = 10 => 0..=10000;
        /// The share of the way that each particle moves to its neighbours' centre, which calms the surface.
        #[export(range = (0.0, 1.0, 0.01))]
        anisotropy_smoothing: f64 = 0.5 => 0.0..=1.0;

        /// Draws [member debug_feature] in place of the liquid.
        #[export_group(name = "Debug")]
        #[export]
        debug: bool = false => Switch;
        /// The step that [member debug] shows.
        #[export(enum = (DepthTexture, DepthBlurredTexture, ThicknessTexture, ThicknessBlurredTexture, Normals))]
        debug_feature: i64 = Self::DEBUG_DEPTH_BLURRED_TEXTURE => Choices(5);
    }

    state {
        buffers: buffers::Buffers,
        /// How many particles are drawn, from the first. The setters of data set it. It can then be anything up to
        /// what the data holds, and is not saved.
        #[var(get, set)]
        particle_count: PhantomVar<i64>,
        particles: Option<api::Particles>,
        place: Option<system::Place>,
    }

    api {
        #[func]
        fn get_particle_count(&self) -> i64 {
            self.particles.as_ref().map_or(0, |particles| particles.count.into())
        }

        #[func]
        fn set_particle_count(&mut self, count: i64) {
            self.resize(count);
        }

        /// One sun, the sky and plain fog.
        #[constant]
        const LIGHTING_SIMPLE: i64 = 0;
        /// All of the scene's lights, shadows, reflections and fog.
        #[constant]
        const LIGHTING_ENGINE: i64 = 1;
        /// Reflects the sky or background of the camera's [Environment].
        #[constant]
        const ENVIRONMENT_SCENE: i64 = 0;
        /// Reflects [member environment_map].
        #[constant]
        const ENVIRONMENT_CUSTOM: i64 = 1;
        /// Reflects nothing.
        #[constant]
        const ENVIRONMENT_NONE: i64 = 2;
        /// Adds up the particles along the line of sight.
        #[constant]
        const THICKNESS_ACCUMULATED: i64 = 0;
        /// Measures from the near surface to the far one, or to an object within.
        #[constant]
        const THICKNESS_GEOMETRIC: i64 = 1;
        /// Weighs samples by how near they are on the screen and in depth.
        #[constant]
        const DEPTH_FILTER_BILATERAL: i64 = 0;
        /// Averages a range of depths that follows the surface.
        #[constant]
        const DEPTH_FILTER_NARROW_RANGE: i64 = 1;
        /// The spheres' distance along the camera's axis, as grey. 100 particle diameters is white.
        #[constant]
        const DEBUG_DEPTH_TEXTURE: i64 = 0;
        /// That depth after smoothing.
        #[constant]
        const DEBUG_DEPTH_BLURRED_TEXTURE: i64 = 1;
        /// The thickness, as grey. 1 is white.
        #[constant]
        const DEBUG_THICKNESS_TEXTURE: i64 = 2;
        /// That thickness after blurring.
        #[constant]
        const DEBUG_THICKNESS_BLURRED_TEXTURE: i64 = 3;
        /// The surface's normals in the camera's space, as `0.5 + 0.5 * normal`.
        #[constant]
        const DEBUG_NORMALS: i64 = 4;
    }
}
