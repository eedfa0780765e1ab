//! Turns what a kernel binds and takes into Rust source.

use std::fmt::Write;

use naga::valid::ModuleInfo;
use naga::{AddressSpace, ImageClass, ImageDimension, Module, TypeInner};

/// A `Binding` expression for each resource that the kernel uses, in the order of their groups and numbers.
pub fn bindings(module: &Module, info: &ModuleInfo) -> Vec<(u32, String)> {
    let is_used = |handle: naga::Handle<naga::GlobalVariable>| {
        (0..module.entry_points.len()).any(|entry| !info.get_entry_point(entry)[handle].is_empty())
    };
    let used = module.global_variables.iter().filter(|(handle, _)| is_used(*handle));
    let mut placed: Vec<_> = used.filter_map(|(_, variable)| Some((variable.binding?, variable))).collect();
    placed.sort_by_key(|(place, _)| (place.group, place.binding));
    let describe = |(place, variable): (naga::ResourceBinding, &naga::GlobalVariable)| {
        let mut kind = String::from(match (&module.types[variable.ty].inner, variable.space) {
            (TypeInner::Sampler { .. }, _) => "Sampler",
            (TypeInner::Image { class: ImageClass::Storage { .. }, .. }, _) => "StorageTexture",
            (TypeInner::Image { .. }, _) => "Texture",
            (_, AddressSpace::Storage { access }) if access.contains(naga::StorageAccess::STORE) => "Buffer",
            (_, AddressSpace::Uniform) => "UniformBuffer",
            _ => "ReadOnlyBuffer",
        });
        if let TypeInner::Image { dim, arrayed, .. } = module.types[variable.ty].inner {
            let dimension = match (dim, arrayed) {
                (ImageDimension::D2, false) => "D2",
                (ImageDimension::D2, true) => "D2Array",
                (ImageDimension::D3, _) => "D3",
                (ImageDimension::Cube, false) => "Cube",
                other => panic!("the runners have no texture of the dimension {other:?}"),
            };
            write!(kind, "(Dimension::{dimension})").unwrap();
        }
        let (name, group, binding) = (variable.name.as_deref().unwrap(), place.group, place.binding);
        let fields = format!("group: {group}, binding: {binding}, name: {name:?}, kind: BindingKind::{kind}");
        (group, format!("Binding {{ {fields} }},"))
    };
    placed.into_iter().map(describe).collect()
}

/// The kernel's `Footprint` expression.
pub fn footprint(module: &Module) -> Result<String, String> {
    let shared: u32 = types_in(module, AddressSpace::WorkGroup)
        .map(|ty| ty.size(module.to_ctx()).next_multiple_of(16))
        .sum();
    let (threads, pushed) = (module.entry_points[0].workgroup_size, push_constant_bytes(module)?);
    Ok(format!(
        "Footprint {{ workgroup: {threads:?}, workgroup_bytes: {shared}, push_constant_bytes: {pushed} }}"
    ))
}

/// Up to 4.6 Godot wants push constants padded to 16 bytes, and from 4.7 it wants them to end with their last
/// member. Only a block that ends on a multiple of 16 suits both.
pub fn push_constant_bytes(module: &Module) -> Result<u32, String> {
    let Some(block) = types_in(module, AddressSpace::Immediate).next() else { return Ok(0) };
    let (end, size) = (end_of(module, block), block.size(module.to_ctx()));
    if end == size && end.is_multiple_of(16) {
        return Ok(end);
    }
    Err(format!(
        "its push constants end at byte {end}, which only some versions of Godot accept. Add members until they \
         end at byte {}.",
        size.next_multiple_of(16)
    ))
}

/// Where a type's last number ends, before any padding.
fn end_of(module: &Module, ty: &TypeInner) -> u32 {
    match ty {
        TypeInner::Struct { members, .. } => {
            members.last().map_or(0, |last| last.offset + end_of(module, &module.types[last.ty].inner))
        }
        other => other.size(module.to_ctx()),
    }
}

fn types_in(module: &Module, space: AddressSpace) -> impl Iterator<Item = &TypeInner> {
    let variables = module.global_variables.iter().filter(move |(_, variable)| variable.space == space);
    variables.map(|(_, variable)| &module.types[variable.ty].inner)
}
