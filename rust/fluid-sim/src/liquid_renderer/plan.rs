//! Records the commands that draw a liquid. Each waits for the one before.

use fluid_gpu::{AddressMode, Binding, BufferUsage, Descriptor, Format, Id, Recording, Resource, Texture};
use fluid_shaders::liquid_renderer::Kernel;
use fluid_shaders::liquid_renderer::shared::{self, Call, Ellipsoid, View};
use glam::{IVec3, Mat4, UVec2, UVec3};

use super::{Anisotropy, Blur, Camera, DepthFilter, Look, ParticleLayout, Thickness};
use crate::liquid::Simulation;
use crate::space::Space;

/// The particles of a liquid, on the GPU.
#[derive(Clone, Copy)]
pub struct Particles {
    /// Their positions.
    pub buffer: Id,
    /// Where those lie in it.
    pub layout: ParticleLayout,
    /// How many there are.
    pub count: u32,
    /// With anisotropy: a buffer as [`ellipsoids_for`] describes it, which every camera of a frame reads.
    pub ellipsoids: Option<Id>,
    /// If they are the solver's.
    pub solver: Option<Solver>,
}

/// What else is drawn of the solver's liquid.
#[derive(Clone, Copy)]
pub struct Solver {
    cells: IVec3,
    foam_count: u32,
    buffers: [(&'static str, Id); 3],
}

/// The pictures that the engine lights liquids from. Every view writes them just before it draws them.
#[derive(Clone, Copy)]
pub struct LitMaps {
    /// All eyes of a view must fit in it, side by side.
    pub size: UVec2,
    /// The light that passes through.
    pub colors: Id,
    /// The depth, the normal, the albedo and the roughness, one under another.
    pub words: Id,
}

impl LitMaps {
    /// The largest that every GPU can hold.
    pub const MAX_SIZE: UVec2 = UVec2::new(8192, 16383 / shared::LIT_BANDS);

    /// Makes empty ones.
    pub fn create(recording: &mut Recording, size: UVec2) -> Self {
        let colors = recording.create(Texture::flat(size, Format::Rgba16Float));
        let words =
            recording.create(Texture::flat(size.with_y(shared::LIT_BANDS * size.y + 1), Format::R32Float));
        recording.clear(words);
        Self { size, colors, words }
    }
}

impl Particles {
    /// Those of a 3D liquid, as of its last frame.
    pub fn of(simulation: &Simulation<Space>) -> Self {
        let memory = simulation.memory();
        let solver = Solver {
            cells: memory.layout.cells,
            foam_count: memory.layout.foam_capacity(),
            buffers: ["fields", "ranges", "foams"].map(|name| (name, memory.named(name))),
        };
        let layout =
            ParticleLayout { stride: size_of::<fluid_shaders::liquid::shared::Particle>() as u32, offset: 0 };
        Self {
            buffer: memory.named("particles"),
            layout,
            count: simulation.most_particles(),
            ellipsoids: None,
            solver: Some(solver),
        }
    }
}

/// What a liquid is drawn into, and what it reflects.
pub struct Surroundings {
    /// The view's attachments. They are multisampled if the camera is.
    pub color: Resource,
    /// See `color`.
    pub depth: Resource,
    /// The handles of the sky's textures. Without a panorama the sky is white.
    pub panorama: Option<u64>,
    /// See `panorama`.
    pub cubemap: Option<u64>,
    /// If the engine lights it.
    pub lit: Option<LitMaps>,
    /// Whether it is drawn into the attachments. The engine draws the last liquid that it lights by itself.
    pub is_composited: bool,
    /// The levels of Godot's copy of the screen, if kernels can write it.
    pub screen_copy: Vec<Resource>,
}

/// One liquid's part of a recording, for one camera.
pub struct Plan<'a> {
    recording: &'a mut Recording,
    surroundings: &'a Surroundings,
    /// What the names in the kernels stand for. A later entry hides an earlier one.
    names: Vec<(&'static str, Resource)>,
    /// The planes whose content is no longer needed, with their sizes.
    spare_planes: Vec<(UVec2, Resource)>,
    call: Call,
    solver: Option<Solver>,
}

/// The buffer for the ellipsoids of so many particles.
pub fn ellipsoids_for(count: u32) -> Descriptor {
    per_particle(count, size_of::<Ellipsoid>())
}

/// Its size is rounded up, so that a count that creeps does not allocate every frame.
fn per_particle(count: u32, bytes: usize) -> Descriptor {
    Descriptor::storage(count.next_power_of_two() as usize * bytes)
}

impl<'a> Plan<'a> {
    /// Starts one. `view` is from [`Camera::view`].
    pub fn new(
        recording: &'a mut Recording,
        particles: Particles,
        view: &View,
        surroundings: &'a Surroundings,
    ) -> Self {
        let Particles { buffer, layout, count, ellipsoids, solver } = particles;
        let uniforms =
            recording.transient(Descriptor::Buffer(size_of::<View>() as u32, BufferUsage::Uniform));
        recording.upload(uniforms, 0, &[View { cells: solver.map_or(IVec3::ZERO, |it| it.cells), ..*view }]);
        let mut names = Vec::with_capacity(32);
        names.extend([
            ("view", uniforms),
            ("particles", buffer.into()),
            ("scene_color", surroundings.color),
            ("scene_depth", surroundings.depth),
            ("color_samples", surroundings.color),
            ("depth_samples", surroundings.depth),
            ("bilinear", Resource::Sampler(AddressMode::ClampToEdge)),
        ]);
        names.extend(ellipsoids.map(|id| ("ellipsoids", id.into())));
        names.extend(solver.iter().flat_map(|it| it.buffers).map(|(name, id)| (name, id.into())));
        names.extend(
            surroundings
                .lit
                .iter()
                .flat_map(|it| [("lit_colors", it.colors.into()), ("lit_words", it.words.into())]),
        );
        let call = Call { count, stride: layout.stride / 4, offset: layout.offset / 4, ..Call::default() };
        Self { recording, surroundings, names, spare_planes: Vec::new(), call, solver }
    }

    /// Finds each particle's ellipsoid. Once a frame serves all cameras.
    pub fn stretch(&mut self, anisotropy: Anisotropy, to_world: Mat4) {
        // About a cell a particle, and no fewer than 4 along an axis, so that the 27 around a cell differ.
        let bits = self.call.count.next_power_of_two().ilog2().clamp(12, 21);
        let cells = UVec3::new(1 << bits.div_ceil(3), 1 << (bits / 3), 1 << ((bits + 1) / 3));
        let call = Call {
            to_world,
            cells,
            cell_size: anisotropy.radius,
            max_ratio: anisotropy.max_ratio,
            min_neighbours: anisotropy.min_neighbours,
            recentring: anisotropy.recentring,
            ..self.call
        };
        self.zeros("grid", 2 + 2 * cells.element_product());
        self.transient("sorted", per_particle(call.count, 16));
        for (job, threads) in [
            (shared::JOB_COUNT, call.count),
            (shared::JOB_RESERVE, cells.element_product()),
            (shared::JOB_PLACE, call.count),
        ] {
            self.dispatch(Kernel::SortParticles, Call { job, ..call }, groups_for(threads));
        }
        self.dispatch(Kernel::Stretch, call, groups_for(call.count));
    }

    /// Draws the liquid: splat, smooth, shade, composite.
    pub fn draw(&mut self, look: &Look, camera: &Camera) {
        let screen = camera.screen;
        if camera.samples > 1 {
            self.resolve(camera);
        }
        let [depth_map, thickness_map] = look.map_sizes(screen);
        self.splat(look, depth_map, thickness_map);

        let filter = match look.smoothing.filter {
            DepthFilter::Bilateral => Kernel::BlurBilateral,
            DepthFilter::NarrowRange => Kernel::BlurNarrow,
        };
        let depths = self.smooth(Kernel::GatherDepth, depth_map, filter, look.depth_blur);
        let thicknesses = match look.thickness {
            Thickness::Fixed => depths,
            _ => self.smooth(
                Kernel::GatherThickness,
                thickness_map,
                Kernel::BlurThickness,
                look.thickness_blur,
            ),
        };
        self.names.extend([("depths", depths), ("thicknesses", thicknesses)]);

        let tiles = screen.map(|side| side.div_ceil(shared::TILE)).element_product();
        self.zeros("tiles", tiles);
        self.transient("color", Texture::flat(screen, Format::Rgba16Float));
        if let Some(Solver { foam_count: count, .. }) = self.solver {
            self.zeros("froth", 2 * screen.element_product());
            self.dispatch(Kernel::SplatFoam, Call { count, ..self.call }, groups_for(count));
        }
        let shade = match (self.solver, self.surroundings.lit) {
            (_, None) => Kernel::Shade,
            (None, _) => Kernel::ShadeLit,
            _ => Kernel::ShadeSolver,
        };
        let shown = self.paint(shade, self.call, screen);
        self.name("depths", shown);
        for (level, copy) in (0_u32..).zip(&self.surroundings.screen_copy) {
            self.name("screen_copy", *copy);
            self.dispatch(Kernel::Glaze, self.call, groups_on((screen >> level).max(UVec2::ONE)));
        }
        if !self.surroundings.is_composited {
            return;
        }
        let (around, names) = (self.surroundings, &self.names);
        let (attachments, vertices) = ((around.color, Some(around.depth)), tiles * shared::TILE_VERTICES);
        self.recording
            .draw(Kernel::Composite.program(), attachments, vertices, |it| bound_to(it, names, around));
    }

    fn resolve(&mut self, camera: &Camera) {
        let color = self.transient("color", Texture::flat(camera.screen, Format::Rgba16Float));
        let depth = self.paint(Kernel::Resolve, Call { count: camera.samples, ..self.call }, camera.screen);
        self.names.extend([("scene_color", color), ("scene_depth", depth)]);
    }

    fn splat(&mut self, look: &Look, depth_map: UVec2, thickness_map: UVec2) {
        use shared::{JOB_DEPTH, JOB_THICKNESS};
        let (jobs, thickness_pixels): (&[u32], _) = match look.thickness {
            Thickness::Fixed => (&[JOB_DEPTH], 0),
            _ if depth_map == thickness_map => {
                (&[JOB_DEPTH | JOB_THICKNESS], thickness_map.element_product())
            }
            _ => (&[JOB_DEPTH, JOB_THICKNESS], thickness_map.element_product()),
        };
        self.zeros("maps", shared::MAP_COUNTERS + depth_map.element_product() + thickness_pixels);
        self.transient("large", per_particle(self.call.count, 4));
        let (small, large) = match look.anisotropy {
            Some(_) => (Kernel::SplatStretched, Kernel::SplatLargeStretched),
            None => (Kernel::Splat, Kernel::SplatLarge),
        };
        for &job in jobs {
            let call = Call { job, ..self.call };
            self.dispatch(small, call, groups_for(self.call.count * shared::LANES));
            self.dispatch(large, call, UVec2::new(shared::LARGE_GROUPS, 1));
        }
    }

    /// A map as a plane, blurred.
    fn smooth(&mut self, gather: Kernel, map: UVec2, filter: Kernel, blur: Option<Blur>) -> Resource {
        let Some(blur) = blur else { return self.paint(gather, self.call, map) };
        let size = map.map(|side| side.div_ceil(blur.divisor));
        let mut plane = self.paint(gather, self.call, size);
        for job in (0..blur.rounds).flat_map(|_| [shared::JOB_ROWS, shared::JOB_COLUMNS]) {
            let source = plane;
            self.name("source", source);
            plane = self.paint(filter, Call { job, ..self.call }, size);
            self.spare_planes.push((size, source));
        }
        plane
    }

    /// Runs a kernel on every pixel of a free plane, which is its `result`.
    fn paint(&mut self, kernel: Kernel, call: Call, size: UVec2) -> Resource {
        let spare = self.spare_planes.extract_if(.., |(known, _)| *known == size).next();
        let plane =
            spare.map_or_else(|| self.recording.transient(Texture::flat(size, Format::R32Float)), |it| it.1);
        self.name("result", plane);
        self.dispatch(kernel, call, groups_on(size));
        plane
    }

    fn transient(&mut self, name: &'static str, descriptor: impl Into<Descriptor>) -> Resource {
        let resource = self.recording.transient(descriptor);
        self.name(name, resource);
        resource
    }

    fn zeros(&mut self, name: &'static str, words: u32) {
        let buffer = self.transient(name, Descriptor::storage(4 * words as usize));
        self.recording.clear(buffer);
    }

    fn name(&mut self, name: &'static str, resource: Resource) {
        self.names.push((name, resource));
    }

    fn dispatch(&mut self, kernel: Kernel, call: Call, groups: UVec2) {
        let bind = |binding: &Binding| bound_to(binding, &self.names, self.surroundings);
        self.recording.stage().dispatch(kernel.program(), groups.extend(1), &call, bind);
    }
}

fn bound_to(binding: &Binding, names: &[(&str, Resource)], around: &Surroundings) -> Resource {
    let sky = |handle: Option<u64>, otherwise: Id| {
        handle.map_or(otherwise.into(), |handle| Resource::Texture { handle, decodes_srgb: true })
    };
    match binding.name {
        "panorama" => sky(around.panorama, Id::white(binding)),
        "cubemap" => sky(around.cubemap, Id::transparent(binding)),
        wanted => names.iter().rfind(|(name, _)| *name == wanted).expect("every binding is named").1,
    }
}

fn groups_on(size: UVec2) -> UVec2 {
    UVec2::new(size.x.div_ceil(shared::GROUP_WIDTH), size.y.div_ceil(shared::GROUP_HEIGHT))
}

fn groups_for(threads: u32) -> UVec2 {
    let groups = threads.div_ceil(shared::GROUP_SIZE);
    UVec2::new(groups.min(shared::ROW_GROUPS), groups.div_ceil(shared::ROW_GROUPS))
}
