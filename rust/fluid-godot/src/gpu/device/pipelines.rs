//! Compiles kernels, each once, and remembers those that failed.

use std::sync::Arc;

use fluid_gpu::{Compilation, HashMap, Program};
use godot::classes::rendering_device::{CompareOperator, RenderPrimitive};
use godot::classes::{
    RdPipelineColorBlendState, RdPipelineColorBlendStateAttachment, RdPipelineDepthStencilState,
    RdPipelineMultisampleState, RdPipelineRasterizationState, RenderingDevice,
};
use godot::prelude::*;

use super::objects::{Owned, Shader};
use crate::gpu::kernels::check_device_limits;

/// A kernel that can run.
pub struct Pipeline {
    // Objects are dropped in this order, each before what it refers to.
    /// Invalid for a kernel that is drawn.
    pub compute: Owned,
    /// By framebuffer format.
    linked: HashMap<i64, Owned>,
    pub shader: Shader,
}

#[derive(Default)]
pub struct Pipelines {
    /// By the kernel's index. `None` for one that cannot run.
    known: HashMap<usize, Option<Pipeline>>,
    /// Each gives a shader and its compute pipeline.
    compilations: Vec<Compilation<[Rid; 2]>>,
}

impl Pipelines {
    /// Starts to compile kernels, and drops `token` when they are ready.
    pub fn compile(&mut self, device: &Gd<RenderingDevice>, programs: &'static [Program], token: Arc<()>) {
        // A driver may crash on a kernel that exceeds its limits. `Kernels` has warned of those.
        if check_device_limits(device, programs).is_err() {
            return self.known.extend(programs.iter().map(|program| (program.index, None)));
        }
        let id = device.instance_id();
        let compile = move |program: &'static Program| {
            let mut device = Gd::<RenderingDevice>::from_instance_id(id);
            let shader = Shader::create(&mut device, program);
            let is_compute = shader.is_valid() && program.is_compute();
            [shader, if is_compute { device.compute_pipeline_create(shader) } else { Rid::Invalid }]
        };
        let new = programs.iter().filter(|program| !self.known.contains_key(&program.index));
        self.compilations.push(Compilation::start(new, token, compile));
    }

    /// Takes over what is compiled, and waits for what `is_needed`.
    fn collect(&mut self, device: &Gd<RenderingDevice>, is_needed: impl Fn(&Compilation<[Rid; 2]>) -> bool) {
        let ended = self.compilations.extract_if(.., |it| it.is_done() || is_needed(it));
        for (program, rids) in ended.flat_map(Compilation::finish) {
            let [shader, compute] = rids.map(|rid| Owned::new(device, |_| rid));
            let is_whole = if program.is_compute() { &compute } else { &shader }.rid.is_valid();
            if !is_whole {
                report_failure(program);
            }
            let pipeline =
                Pipeline { compute, linked: HashMap::default(), shader: Shader { shader, program } };
            self.known.insert(program.index, is_whole.then_some(pipeline));
        }
    }

    /// Takes over what is compiled, without waiting.
    pub fn poll(&mut self, device: &Gd<RenderingDevice>) {
        self.collect(device, |_| false);
    }

    /// Ends all compiling, as no worker may outlive this library.
    pub fn stop(&mut self, device: &Gd<RenderingDevice>) {
        self.compilations.iter().for_each(Compilation::cancel);
        self.collect(device, |_| true);
    }

    /// Compiles a kernel unless that has been tried, and says whether it can run.
    pub fn is_ready(&mut self, device: &Gd<RenderingDevice>, program: &'static Program) -> bool {
        if !self.known.contains_key(&program.index) {
            if !self.compilations.iter().any(|compilation| compilation.has(program)) {
                self.compile(device, std::slice::from_ref(program), Arc::default());
            }
            self.collect(device, |compilation| compilation.has(program));
        }
        self.get(program).is_some()
    }

    pub fn get(&self, program: &Program) -> Option<&Pipeline> {
        self.known.get(&program.index)?.as_ref()
    }

    /// The pipeline that draws a kernel into a framebuffer, whose first attachment is `color`.
    pub fn link(
        &mut self,
        device: &mut Gd<RenderingDevice>,
        program: &Program,
        framebuffer: Rid,
        color: Rid,
    ) -> Option<Rid> {
        let Pipeline { linked, shader, .. } = self.known.get_mut(&program.index)?.as_mut()?;
        let format = device.framebuffer_get_format(framebuffer);
        let pipeline = linked.entry(format).or_insert_with(|| {
            let pipeline = Owned::new(device, |device| create_render_pipeline(device, shader, format, color));
            if pipeline.rid.is_invalid() {
                report_failure(program);
            }
            pipeline
        });
        Some(pipeline.rid).filter(Rid::is_valid)
    }
}

fn report_failure(program: &Program) {
    let text = format!(
        "Fluid FX cannot show some effects, as the graphics driver did not compile the shader {}. Updating the \
         driver may help.",
        program.name
    );
    godot::global::push_error(vslice![text]);
}

fn create_render_pipeline(device: &mut RenderingDevice, shader: &Shader, format: i64, color: Rid) -> Rid {
    let mut samples = RdPipelineMultisampleState::new_gd();
    device.texture_get_format(color).inspect(|color| samples.set_sample_count(color.get_samples()));
    let mut depth = RdPipelineDepthStencilState::new_gd();
    depth.set_enable_depth_test(true);
    depth.set_enable_depth_write(true);
    depth.set_depth_compare_operator(CompareOperator::GREATER);
    let mut blend = RdPipelineColorBlendState::new_gd();
    blend.set_attachments(&array![&RdPipelineColorBlendStateAttachment::new_gd()]);
    let (no_vertex_format, raster) = (-1, RdPipelineRasterizationState::new_gd());
    let (shader, triangles) = (shader.shader.rid, RenderPrimitive::TRIANGLES);
    device.render_pipeline_create(
        shader,
        format,
        no_vertex_format,
        triangles,
        &raster,
        &samples,
        &depth,
        &blend,
    )
}
