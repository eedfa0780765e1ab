//! The backend that records passes on Godot's own RenderingDevice. No pixel leaves the GPU.

mod field_set;

use std::collections::HashMap;

use fluid_core::{Dispatch, Extra, Fields, FieldsId, Frame, Resource, Texture, TextureId};
use fluid_shaders::Kernel;
use fluid_shaders::shared::Call;
use glam::UVec2;
use godot::classes::{RenderingDevice, RenderingServer};
use godot::prelude::*;

use self::field_set::FieldSet;
use super::Backend;
use super::objects::{Owned, Pipeline, UniformSet};
use super::texture::blank;
use crate::profiler::{self, FluidProfiler};

/// The input buffer's first size in bytes. It doubles as needed.
const INPUT_BYTES: usize = 1 << 18;
const FENCE_BYTES: u32 = 16;
/// A uniform set of users' textures is freed after this many frames without use.
const IDLE_FRAMES: u64 = 600;

pub struct Device {
    // Objects are dropped in this order, each before what it refers to.
    extras: HashMap<(Kernel, Extra), (UniformSet, u64)>,
    input_sets: Vec<UniformSet>,
    fields: HashMap<FieldsId, FieldSet>,
    pipelines: Vec<Pipeline>,
    input: Owned,
    fence: Owned,
    sampler: Owned,
    blank: Owned,
    device: Gd<RenderingDevice>,
    /// As long as the input buffer, and reused so that a frame allocates nothing.
    staging: PackedByteArray,
    call: PackedByteArray,
    frame_count: u64,
}

impl Device {
    pub fn new() -> Self {
        let mut device =
            RenderingServer::singleton().get_rendering_device().expect("this route has a device");
        let blank = Owned::texture(&device, UVec2::ONE);
        device.texture_clear(blank.rid, Color::TRANSPARENT_BLACK, 0, 1, 0, 1);
        let mut backend = Self {
            extras: HashMap::new(),
            input_sets: Vec::new(),
            fields: HashMap::new(),
            pipelines: Pipeline::compile(&device, fluid_shaders::fluid::PROGRAMS),
            input: Owned::buffer(&device, INPUT_BYTES),
            fence: Owned::buffer(&device, FENCE_BYTES as usize),
            sampler: Owned::sampler(&device),
            blank,
            device,
            staging: vec![0; INPUT_BYTES].into(),
            call: vec![0; size_of::<Call>()].into(),
            frame_count: 0,
        };
        backend.bind_input();
        backend
    }

    fn bind_input(&mut self) {
        let resolve = |binding: &_| match Resource::of(binding, false) {
            Resource::Sampler => self.sampler.rid,
            Resource::Fence => self.fence.rid,
            _ => self.input.rid,
        };
        self.input_sets = self.pipelines.iter().map(|pipeline| pipeline.uniform_set(0, resolve)).collect();
    }

    fn upload(&mut self, input: &[u8]) {
        if input.len() > self.staging.len() {
            self.staging.resize(input.len().next_power_of_two());
            self.input = Owned::buffer(&self.device, self.staging.len());
            self.bind_input();
        }
        self.staging.as_mut_slice()[..input.len()].copy_from_slice(input);
        self.device.buffer_update(self.input.rid, 0, input.len() as u32, &self.staging);
        self.device.buffer_clear(self.fence.rid, 0, FENCE_BYTES);
    }

    /// The uniform set of a dispatch's group 2. Godot frees it when a user's texture is freed or replaced.
    fn extra_set(&mut self, dispatch: &Dispatch) -> Option<Rid> {
        let key = (dispatch.kernel, dispatch.extra);
        if !self.extras.get_mut(&key).is_some_and(|(set, _)| set.is_alive()) {
            let pipeline = &self.pipelines[dispatch.kernel as usize];
            let set = match dispatch.extra {
                Extra::None => return None,
                Extra::Pictures(pictures) => {
                    pipeline.uniform_set(2, |binding| self.picture(pictures[binding.binding as usize]))
                }
                Extra::Old(id, odd) => {
                    let old = self.fields.get(&id);
                    pipeline
                        .uniform_set(2, |binding| old.map_or(self.blank.rid, |old| old.resolve(binding, odd)))
                }
            };
            self.extras.insert(key, (set, 0));
        }
        let (set, used) = self.extras.get_mut(&key)?;
        *used = self.frame_count;
        Some(set.rid())
    }

    fn picture(&self, id: TextureId) -> Rid {
        let texture = if id == TextureId::default() {
            Rid::Invalid
        } else {
            RenderingServer::singleton().texture_get_rd_texture(Rid::new(id.0))
        };
        if self.device.clone().texture_is_valid(texture) { texture } else { self.blank.rid }
    }

    /// Records dispatches that need no barrier between them.
    fn record(&mut self, dispatches: &[Dispatch]) {
        let list = self.device.compute_list_begin();
        for run in dispatches.chunk_by(|a, b| a.kernel == b.kernel) {
            let kernel = run[0].kernel;
            self.device
                .compute_list_bind_compute_pipeline(list, self.pipelines[kernel as usize].pipeline.rid);
            self.device.compute_list_bind_uniform_set(list, self.input_sets[kernel as usize].rid(), 0);
            for dispatch in run {
                let Some(fields) = self.fields.get(&dispatch.fields) else { continue };
                self.device.compute_list_bind_uniform_set(list, fields.set(kernel, dispatch.odd), 1);
                if dispatch.extra != Extra::None
                    && let Some(set) = self.extra_set(dispatch)
                {
                    self.device.compute_list_bind_uniform_set(list, set, 2);
                }
                self.call.as_mut_slice().copy_from_slice(bytemuck::bytes_of(&dispatch.call));
                self.device.compute_list_set_push_constant(list, &self.call, size_of::<Call>() as u32);
                self.device.compute_list_dispatch(list, dispatch.groups.x, dispatch.groups.y, 1);
            }
        }
        self.device.compute_list_end();
    }

    fn record_with_timestamps(&mut self, frame: &Frame) {
        self.device.capture_timestamp("fluid_fx:upload");
        for run in frame.stages().flat_map(|stage| stage.chunk_by(|a, b| a.kernel == b.kernel)) {
            self.record(run);
            self.device.capture_timestamp(&format!("fluid_fx:{:?}", run[0].kernel));
        }
    }

    fn send_probes(&mut self, frame: &Frame) {
        for probe in frame.probes().iter().cloned() {
            let Some(fields) = self.fields.get(&probe.fields) else {
                probe.answer(&[]);
                continue;
            };
            let bytes = probe.bytes() as u32;
            let answer =
                move |arguments: &[&Variant]| probe.answer(arguments[0].to::<PackedByteArray>().as_slice());
            self.device
                .buffer_get_data_async_ex(
                    fields.report.rid,
                    &Callable::from_sync_fn("fluid_fx_probe", answer),
                )
                .size_bytes(bytes)
                .done();
        }
    }
}

impl Backend for Device {
    fn create(&mut self, fields: Fields) {
        self.fields
            .extend(FieldSet::new(&self.device, fields.layout, &self.pipelines).map(|set| (fields.id, set)));
    }

    fn destroy(&mut self, id: FieldsId) {
        self.fields.remove(&id);
    }

    fn show(&mut self, view: Rid, id: FieldsId, texture: Texture) {
        let Some(fields) = self.fields.get(&id) else { return self.hide(view) };
        let mut server = RenderingServer::singleton();
        let shared = server.texture_rd_create(fields.texture(texture));
        server.texture_replace(view, shared);
    }

    fn hide(&mut self, view: Rid) {
        RenderingServer::singleton().texture_replace(view, blank());
    }

    fn run(&mut self, frame: &Frame) {
        let timestamps = profiler::timestamps();
        if timestamps >= FluidProfiler::TIMESTAMPS_TOTAL {
            self.device.capture_timestamp("fluid_fx:begin");
        }
        self.upload(frame.input());
        if timestamps == FluidProfiler::TIMESTAMPS_PASSES {
            self.record_with_timestamps(frame);
        } else {
            frame.stages().for_each(|stage| self.record(stage));
        }
        if timestamps >= FluidProfiler::TIMESTAMPS_TOTAL {
            self.device.capture_timestamp("fluid_fx:end");
        }
        self.send_probes(frame);
        self.frame_count += 1;
        self.extras.retain(|_, (_, used)| *used + IDLE_FRAMES > self.frame_count);
    }

    fn read(&mut self, id: FieldsId, texture: Texture) -> Vec<u8> {
        self.fields
            .get(&id)
            .map_or(Vec::new(), |fields| self.device.texture_get_data(fields.texture(texture), 0).to_vec())
    }

    fn collect(&mut self) {
        // A blocking read submits all that is recorded, and delivers the probes in flight.
        self.device.buffer_get_data(self.fence.rid);
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // The probes' callbacks must not outlive this library.
        self.collect();
    }
}
