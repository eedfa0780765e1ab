//! The list of commands that draws a liquid. Each waits for the one before.

use fluid_shaders::liquid::Kernel;
use fluid_shaders::liquid::shared::{self, Call, Ellipsoid};
use glam::{Mat4, UVec2, UVec3};

use super::{Anisotropy, Blur, Camera, DepthFilter, Look, ParticleLayout, Thickness};

/// Memory that a runner provides. Equal values name the same memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scratch {
    /// A texture of one 32-bit float a pixel, by size and number.
    Plane(UVec2, u8),
    /// A texture of four half floats a pixel, by size and number.
    Color(UVec2, u8),
    /// A buffer, by name and bytes.
    Buffer(&'static str, usize),
}

/// What a kernel binds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Resource {
    View,
    Particles,
    /// Multisampled if the camera is.
    SceneColor,
    SceneDepth,
    Panorama,
    Cubemap,
    Sampler,
    /// Needed only while one liquid is drawn for one camera.
    Passing(Scratch),
    /// The liquid's own, which every camera of a frame reads.
    Kept(Scratch),
}

/// A kernel's resources, by binding number.
pub type Bound = [Option<Resource>; 11];

/// One step.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Command {
    /// Fills a buffer with zeros.
    Clear(Resource),
    Dispatch {
        kernel: Kernel,
        bound: Bound,
        call: Option<Call>,
        groups: UVec2,
    },
    /// Draws triangles into the scene's colour and depth.
    Draw {
        kernel: Kernel,
        bound: Bound,
        vertices: u32,
    },
}

/// Commands, and what the names in the kernels stand for while they are planned.
#[derive(Default)]
pub struct Plan {
    commands: Vec<Command>,
    names: Vec<(&'static str, Resource)>,
    /// Planes whose content is still needed.
    busy: Vec<Resource>,
    call: Call,
}

impl Plan {
    /// Forgets the last plan, and starts one for so many particles.
    pub fn begin(&mut self, layout: ParticleLayout, count: u32) {
        self.commands.clear();
        self.busy.clear();
        self.names.clear();
        self.names.extend([
            ("view", Resource::View),
            ("particles", Resource::Particles),
            ("scene_color", Resource::SceneColor),
            ("scene_depth", Resource::SceneDepth),
            ("color_samples", Resource::SceneColor),
            ("depth_samples", Resource::SceneDepth),
            ("panorama", Resource::Panorama),
            ("cubemap", Resource::Cubemap),
            ("bilinear", Resource::Sampler),
        ]);
        self.call = Call { count, stride: layout.stride / 4, offset: layout.offset / 4, ..Call::default() };
        self.name("ellipsoids", Resource::Kept(self.per_particle("ellipsoids", size_of::<Ellipsoid>())));
    }

    /// What has been planned.
    pub fn commands(&self) -> &[Command] {
        &self.commands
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
        self.name("sorted", Resource::Passing(self.per_particle("sorted", 16)));
        for (job, threads) in [
            (shared::JOB_COUNT, call.count),
            (shared::JOB_RESERVE, cells.element_product()),
            (shared::JOB_PLACE, call.count),
        ] {
            self.dispatch(Kernel::SortParticles, Some(Call { job, ..call }), groups_for(threads));
        }
        self.dispatch(Kernel::Stretch, Some(call), groups_for(call.count));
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
        self.name("color", Resource::Passing(Scratch::Color(screen, 0)));
        let shown = self.paint(Kernel::Shade, None, screen);
        self.name("depths", shown);
        let (kernel, vertices) = (Kernel::Composite, tiles * shared::TILE_VERTICES);
        self.commands.push(Command::Draw { kernel, bound: self.bound(kernel), vertices });
    }

    fn resolve(&mut self, camera: &Camera) {
        let color = Resource::Passing(Scratch::Color(camera.screen, 1));
        self.name("color", color);
        let depth =
            self.paint(Kernel::Resolve, Some(Call { count: camera.samples, ..self.call }), camera.screen);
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
        self.name("large", Resource::Passing(self.per_particle("large", 4)));
        let (small, large) = match look.anisotropy {
            Some(_) => (Kernel::SplatStretched, Kernel::SplatLargeStretched),
            None => (Kernel::Splat, Kernel::SplatLarge),
        };
        for &job in jobs {
            let call = Some(Call { job, ..self.call });
            self.dispatch(small, call, groups_for(self.call.count * shared::LANES));
            self.dispatch(large, call, UVec2::new(shared::LARGE_GROUPS, 1));
        }
    }

    /// A map as a plane, blurred.
    fn smooth(&mut self, gather: Kernel, map: UVec2, filter: Kernel, blur: Option<Blur>) -> Resource {
        let Some(blur) = blur else { return self.paint(gather, None, map) };
        let size = map.map(|side| side.div_ceil(blur.divisor));
        let mut plane = self.paint(gather, None, size);
        for job in (0..blur.rounds).flat_map(|_| [shared::JOB_ROWS, shared::JOB_COLUMNS]) {
            let source = plane;
            self.name("source", source);
            plane = self.paint(filter, Some(Call { job, ..self.call }), size);
            self.busy.retain(|busy| *busy != source);
        }
        plane
    }

    /// Runs a kernel on every pixel of a free plane, which is its `result`.
    fn paint(&mut self, kernel: Kernel, call: Option<Call>, size: UVec2) -> Resource {
        let mut planes = (0..).map(|number| Resource::Passing(Scratch::Plane(size, number)));
        let plane = planes.find(|plane| !self.busy.contains(plane)).expect("few planes are busy");
        self.busy.push(plane);
        self.name("result", plane);
        let groups = UVec2::new(size.x.div_ceil(shared::GROUP_WIDTH), size.y.div_ceil(shared::GROUP_HEIGHT));
        self.dispatch(kernel, call, groups);
        plane
    }

    /// Its size is rounded up, so that a count that creeps does not allocate every frame.
    fn per_particle(&self, name: &'static str, bytes: usize) -> Scratch {
        Scratch::Buffer(name, self.call.count.next_power_of_two() as usize * bytes)
    }

    fn zeros(&mut self, name: &'static str, words: u32) {
        let buffer = Resource::Passing(Scratch::Buffer(name, 4 * words as usize));
        self.name(name, buffer);
        self.commands.push(Command::Clear(buffer));
    }

    fn name(&mut self, name: &'static str, resource: Resource) {
        self.names.push((name, resource));
    }

    fn dispatch(&mut self, kernel: Kernel, call: Option<Call>, groups: UVec2) {
        self.commands.push(Command::Dispatch { kernel, bound: self.bound(kernel), call, groups });
    }

    fn bound(&self, kernel: Kernel) -> Bound {
        let mut bound = Bound::default();
        for binding in kernel.program().bindings {
            let latest = self.names.iter().rfind(|(name, _)| *name == binding.name);
            bound[binding.binding as usize] = Some(latest.expect("every binding is named").1);
        }
        bound
    }
}

fn groups_for(threads: u32) -> UVec2 {
    let groups = threads.div_ceil(shared::GROUP_SIZE);
    UVec2::new(groups.min(shared::ROW_GROUPS), groups.div_ceil(shared::ROW_GROUPS))
}
