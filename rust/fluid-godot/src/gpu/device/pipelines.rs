//! Compiles kernels, each once, and remembers those that failed.

use fluid_gpu::{HashMap, Program};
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

/// By the kernel's index. `None` for one that cannot run.
#[derive(Default)]
pub struct Pipelines(HashMap<usize, Option<Pipeline>>);

impl Pipelines {
    /// Compiles kernels side by side. With nothing in its cache, a driver takes up to a second for one.
    pub fn compile(&mut self, device: &Gd<RenderingDevice>, programs: &'static [Program]) {
        // A driver may crash on a kernel that exceeds its limits. `Kernels` has warned of those.
        if check_device_limits(device, programs).is_err() {
            return self.0.extend(programs.iter().map(|program| (program.index, None)));
        }
        let id = device.instance_id();
        let start = |program: &'static Program| {
            let shader = Shader::new(device, program);
            let rid = shader.shader.rid;
            let compile = move || Gd::<RenderingDevice>::from_instance_id(id).compute_pipeline_create(rid);
            ((rid.is_valid() && program.is_compute()).then(|| std::thread::spawn(compile)), shader)
        };
        let new = programs.iter().filter(|program| !self.0.contains_key(&program.index));
        for (thread, shader) in new.map(start).collect::<Vec<_>>() {
            let compute =
                Owned::new(device, |_| thread.and_then(|it| it.join().ok()).unwrap_or(Rid::Invalid));
            let program = shader.program;
            let is_whole = if program.is_compute() { &compute } else { &shader.shader }.rid.is_valid();
            if !is_whole {
                report_failure(program);
            }
            self.0.insert(
                program.index,
                is_whole.then(|| Pipeline { compute, linked: HashMap::default(), shader }),
            );
        }
    }

    /// Compiles a kernel unless that has been tried, and says whether it can run.
    pub fn is_ready(&mut self, device: &Gd<RenderingDevice>, program: &'static Program) -> bool {
        if !self.0.contains_key(&program.index) {
            self.compile(device, std::slice::from_ref(program));
        }
        self.get(program).is_some()
    }

    pub fn get(&self, program: &Program) -> Option<&Pipeline> {
        self.0.get(&program.index)?.as_ref()
    }

    /// The pipeline that draws a kernel into a framebuffer, whose first attachment is `color`.
    pub fn link(
        &mut self,
        device: &mut Gd<RenderingDevice>,
        program: &Program,
        framebuffer: Rid,
        color: Rid,
    ) -> Option<Rid> {
        let Pipeline { linked, shader, .. } = self.0.get_mut(&program.index)?.as_mut()?;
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
