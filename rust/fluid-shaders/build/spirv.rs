//! Writes SPIR-V that Godot's RenderingDevice accepts.

use std::collections::HashSet;

use naga::back::spv;
use naga::valid::ModuleInfo;

const HEADER_WORDS: usize = 5;
const OP_TYPE_ARRAY: u32 = 28;
const OP_TYPE_POINTER: u32 = 32;
const OP_DECORATE: u32 = 71;
const OP_MEMBER_DECORATE: u32 = 72;
const STORAGE_CLASS_WORKGROUP: u32 = 4;
/// Uniform, push constant and storage buffer.
const LAID_OUT_CLASSES: [u32; 3] = [2, 9, 12];

/// One entry point as SPIR-V 1.3, where Godot wants it named `main`.
pub fn compile(module: &naga::Module, info: &ModuleInfo, entry: &naga::EntryPoint) -> Vec<u8> {
    let mut module = module.clone();
    module.entry_points.iter_mut().for_each(|entry| entry.name = "main".into());
    // The kernels bound their own loops and indices, and write workgroup memory before reading it.
    let options = spv::Options {
        lang_version: (1, 3),
        // Clip space has y up in WGSL, and down in Vulkan.
        flags: spv::WriterFlags::ADJUST_COORDINATE_SPACE,
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    let entry = spv::PipelineOptions { shader_stage: entry.stage, entry_point: "main".into() };
    let words = spv::write_vec(&module, info, &options, Some(&entry)).expect("a validated module compiles");
    without_workgroup_layouts(&words).iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Drops the layout decorations that naga puts on arrays in workgroup memory and on their elements,
/// which Vulkan forbids (VUID-StandaloneSpirv-None-10684).
fn without_workgroup_layouts(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let mut instructions = Vec::new();
    while let Some(first) = rest.first() {
        let (instruction, tail) = rest.split_at((first >> 16) as usize);
        instructions.push((first & 0xffff, instruction));
        rest = tail;
    }
    let mut types: HashSet<u32> = instructions
        .iter()
        .filter(|(op, words)| *op == OP_TYPE_POINTER && words[2] == STORAGE_CLASS_WORKGROUP)
        .map(|(_, words)| words[3])
        .collect();
    for (op, words) in instructions.iter().rev() {
        if *op == OP_TYPE_ARRAY && types.contains(&words[1]) {
            types.insert(words[2]);
        }
    }
    let (dropped, kept): (Vec<_>, Vec<_>) = instructions.into_iter().partition(|(op, words)| {
        matches!(*op, OP_DECORATE | OP_MEMBER_DECORATE) && types.contains(&words[1])
    });
    let needs_dropped = |(op, pointer): &(u32, &[u32])| {
        *op == OP_TYPE_POINTER
            && LAID_OUT_CLASSES.contains(&pointer[2])
            && dropped.iter().any(|(_, decoration)| decoration[1] == pointer[3])
    };
    assert!(!kept.iter().any(needs_dropped), "workgroup memory and a buffer share a type: give each its own");
    header.iter().chain(kept.into_iter().flat_map(|(_, words)| words)).copied().collect()
}
