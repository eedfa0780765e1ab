//! Records a frame's steps on Godot's RenderingDevice, stage by stage, so that all emitters share their barriers.

use std::collections::HashMap;

use fluid_particles::{STAGES, pass_of};
use fluid_shaders::BindingKind;
use fluid_shaders::particles::shared::{Call, Step};
use fluid_shaders::particles::{Kernel, PROGRAMS};
use glam::UVec2;
use godot::classes::{RenderingDevice, RenderingServer};
use godot::prelude::*;

use super::memory::Memory;
use super::{Form, Job, Tally};
use crate::gpu::objects::{Owned, Pipeline, UniformSet};
use crate::profiler::{self, FluidProfiler};

/// How many steps the shared buffer holds at first. It doubles as needed.
const FIRST_ROOM: usize = 64;

/// The buffer of a frame's steps.
struct Shared {
    set: UniformSet,
    steps: Owned,
    /// As long as `steps`, and reused so that a frame allocates nothing.
    staging: PackedByteArray,
}

impl Shared {
    fn new(device: &Gd<RenderingDevice>, pipeline: &Pipeline, room: usize) -> Self {
        let bytes = room * size_of::<Step>();
        let steps = Owned::buffer(device, bytes);
        Self { set: pipeline.uniform_set(0, |_| steps.rid), steps, staging: vec![0; bytes].into() }
    }
}

pub struct Runner {
    // Objects are dropped in this order, each before what it refers to.
    swarms: HashMap<u32, Memory>,
    shared: Shared,
    pipelines: Vec<Pipeline>,
    sampler: Owned,
    still_air: Owned,
    device: Gd<RenderingDevice>,
    call: PackedByteArray,
    /// This frame's steps, each with its uniform sets 1 to 3.
    ready: Vec<(Step, [Rid; 3])>,
}

impl Runner {
    pub fn new() -> Self {
        let mut device =
            RenderingServer::singleton().get_rendering_device().expect("Godot draws with a device");
        let pipelines = Pipeline::compile(&device, PROGRAMS);
        let still_air = Owned::texture(&device, UVec2::ONE);
        device.texture_clear(still_air.rid, Color::TRANSPARENT_BLACK, 0, 1, 0, 1);
        Self {
            swarms: HashMap::new(),
            shared: Shared::new(&device, &pipelines[Kernel::Solo as usize], FIRST_ROOM),
            pipelines,
            sampler: Owned::sampler(&device),
            still_air,
            device,
            call: vec![0; size_of::<Call>()].into(),
            ready: Vec::new(),
        }
    }

    pub fn allocate(&mut self, id: u32, form: Form, multimesh: Rid, tally: Tally) {
        let (pipeline, old) = (&self.pipelines[Kernel::Solo as usize], self.swarms.remove(&id));
        let memory = Memory::new(&self.device, pipeline, (form, multimesh, tally), old);
        self.swarms.extend(memory.map(|memory| (id, memory)));
    }

    pub fn free(&mut self, id: u32) {
        self.swarms.remove(&id);
    }

    pub fn read(&mut self, id: u32) -> Vec<[f32; 4]> {
        self.swarms.get(&id).map_or(Vec::new(), |memory| memory.read(&mut self.device))
    }

    pub fn run(&mut self, jobs: &[Job]) {
        self.ready.clear();
        jobs.iter().for_each(|job| self.prepare(job));
        if self.ready.is_empty() {
            return;
        }
        let is_timed = profiler::timestamps() >= FluidProfiler::TIMESTAMPS_TOTAL;
        if is_timed {
            self.device.capture_timestamp("vfx_particles:begin");
        }
        self.upload();
        (0..STAGES).for_each(|stage| self.record(stage));
        if is_timed {
            self.device.capture_timestamp("vfx_particles:end");
        }
        for memory in jobs.iter().filter_map(|job| self.swarms.get(&job.swarm)) {
            memory.ask_for_count(&mut self.device);
        }
    }

    fn prepare(&mut self, job: &Job) {
        let Some(memory) = self.swarms.get_mut(&job.swarm) else { return };
        let flow = job.flow.map(|flow| RenderingServer::singleton().texture_get_rd_texture(flow));
        let flow = flow.filter(|flow| self.device.texture_is_valid(*flow)).unwrap_or(self.still_air.rid);
        // A texture's RID is never used again, so a set whose texture was freed is replaced here.
        memory.flow.take_if(|(bound, _)| *bound != flow);
        let (_, flow_set) = memory.flow.get_or_insert_with(|| {
            let is_sampler = |kind| kind == BindingKind::Sampler;
            let solo = &self.pipelines[Kernel::Solo as usize];
            (
                flow,
                solo.uniform_set(3, |binding| if is_sampler(binding.kind) { self.sampler.rid } else { flow }),
            )
        });
        let flow_set = flow_set.rid();
        let [own, commands] = memory.sets();
        self.ready.push((Step { surfaces: memory.form.surfaces, ..job.step }, [own, commands, flow_set]));
    }

    fn upload(&mut self) {
        let bytes = self.ready.len() * size_of::<Step>();
        if bytes > self.shared.staging.len() {
            let room = self.ready.len().next_power_of_two();
            self.shared = Shared::new(&self.device, &self.pipelines[Kernel::Solo as usize], room);
        }
        let places = self.shared.staging.as_mut_slice().chunks_exact_mut(size_of::<Step>());
        places
            .zip(&self.ready)
            .for_each(|(place, (step, _))| place.copy_from_slice(bytemuck::bytes_of(step)));
        self.device.buffer_update(self.shared.steps.rid, 0, bytes as u32, &self.shared.staging);
    }

    /// Godot puts barriers between compute lists, so a stage is one list.
    fn record(&mut self, stage: usize) {
        let (device, mut open) = (&mut self.device, None);
        for kernel in Kernel::ALL {
            let pipeline = &self.pipelines[*kernel as usize];
            let mut is_bound = false;
            for (emitter, (step, sets)) in self.ready.iter().enumerate() {
                let Some(pass) = pass_of(step, stage).filter(|pass| pass.kernel == *kernel) else { continue };
                let list = *open.get_or_insert_with(|| device.compute_list_begin());
                if !std::mem::replace(&mut is_bound, true) {
                    device.compute_list_bind_compute_pipeline(list, pipeline.pipeline.rid);
                    device.compute_list_bind_uniform_set(list, self.shared.set.rid(), 0);
                }
                for (group, set) in (1..pipeline.program.group_count()).zip(sets) {
                    device.compute_list_bind_uniform_set(list, *set, group);
                }
                let call = Call { emitter: emitter as u32, digit_place: pass.digit_place, ..Call::default() };
                self.call.as_mut_slice().copy_from_slice(bytemuck::bytes_of(&call));
                device.compute_list_set_push_constant(list, &self.call, size_of::<Call>() as u32);
                device.compute_list_dispatch(list, pass.groups, 1, 1);
            }
        }
        if open.is_some() {
            device.compute_list_end();
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // A blocking read delivers the reports in flight, whose callbacks must not outlive this library.
        self.device.buffer_get_data(self.shared.steps.rid);
    }
}
