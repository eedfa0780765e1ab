//! Turns what a kernel declares into Rust source.

use std::fmt::Write;

use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, ArraySize, Expression, Handle, ImageClass, Literal, Module, ScalarKind, Type, TypeInner,
    VectorSize,
};

/// A `Binding` expression for each resource that the kernel uses.
pub fn bindings(module: &Module, info: &ModuleInfo) -> String {
    let mut source = String::new();
    for (handle, variable) in module.global_variables.iter() {
        let used =
            (0..module.entry_points.len()).any(|entry| !info.get_entry_point(entry)[handle].is_empty());
        let Some(place) = variable.binding.filter(|_| used) else { continue };
        let kind = match (&module.types[variable.ty].inner, variable.space) {
            (TypeInner::Sampler { .. }, _) => "Sampler",
            (TypeInner::Image { class: ImageClass::Storage { .. }, .. }, _) => "StorageTexture",
            (TypeInner::Image { .. }, _) => "Texture",
            (_, AddressSpace::Storage { access }) if access.contains(naga::StorageAccess::STORE) => "Buffer",
            (_, AddressSpace::Uniform) => "UniformBuffer",
            _ => "ReadOnlyBuffer",
        };
        let name = variable.name.as_deref().unwrap();
        let (group, binding) = (place.group, place.binding);
        write!(
            source,
            "Binding {{ group: {group}, binding: {binding}, name: {name:?}, kind: BindingKind::{kind} }},"
        )
        .unwrap();
    }
    source
}

/// The kernel's `Footprint` expression.
pub fn footprint(module: &Module) -> String {
    // Each is rounded up to the strictest alignment, which is also how Godot pads push constants.
    let bytes = |space| -> u32 {
        let variables = module.global_variables.iter().filter(|(_, variable)| variable.space == space);
        variables
            .map(|(_, variable)| module.types[variable.ty].inner.size(module.to_ctx()).next_multiple_of(16))
            .sum()
    };
    let threads = module.entry_points[0].workgroup_size;
    let (shared, pushed) = (bytes(AddressSpace::WorkGroup), bytes(AddressSpace::Immediate));
    format!(
        "Footprint {{ workgroup: {threads:?}, workgroup_bytes: {shared}, push_constant_bytes: {pushed} }}"
    )
}

/// The kernel's numeric constants, and the structs that it reads from buffers and push constants.
pub fn shared_items(module: &Module) -> Vec<String> {
    let mut items = Vec::new();
    for (_, constant) in module.constants.iter() {
        let name = constant.name.as_deref().unwrap();
        match module.global_expressions[constant.init] {
            Expression::Literal(Literal::U32(value)) => {
                items.push(format!("pub const {name}: u32 = {value};\n"))
            }
            Expression::Literal(Literal::F32(value)) => {
                items.push(format!("pub const {name}: f32 = {value:?};\n"))
            }
            _ => {}
        }
    }
    for (_, variable) in module.global_variables.iter() {
        if matches!(
            variable.space,
            AddressSpace::Storage { .. } | AddressSpace::Uniform | AddressSpace::Immediate
        ) {
            rust_type(module, variable.ty, &mut items);
        }
    }
    items
}

/// The Rust name of a type. Adds the definitions that it needs to `items`.
fn rust_type(module: &Module, ty: Handle<Type>, items: &mut Vec<String>) -> String {
    let names = |kind| match kind {
        ScalarKind::Float => ("f32", "Vec"),
        ScalarKind::Sint => ("i32", "IVec"),
        _ => ("u32", "UVec"),
    };
    match &module.types[ty].inner {
        TypeInner::Matrix { columns: VectorSize::Quad, rows: VectorSize::Quad, .. } => "glam::Mat4".into(),
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            format!("[{}; {count}]", rust_type(module, *base, items))
        }
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => names(scalar.kind).0.into(),
        TypeInner::Vector { size, scalar } => format!("glam::{}{}", names(scalar.kind).1, *size as u8),
        TypeInner::Array { base, size: ArraySize::Dynamic, .. } => rust_type(module, *base, items),
        TypeInner::Struct { members, span } => {
            let name = module.types[ty].name.clone().unwrap();
            let mut fields = String::new();
            let ends = members.iter().skip(1).map(|member| member.offset).chain([*span]);
            for (member, end) in members.iter().zip(ends) {
                let field = member.name.as_deref().unwrap();
                write!(fields, "pub {field}: {},", rust_type(module, member.ty, items)).unwrap();
                let gap = end - member.offset - module.types[member.ty].inner.size(module.to_ctx());
                if gap > 0 {
                    write!(fields, "pub gap_after_{field}: [u8; {gap}],").unwrap();
                }
            }
            let derive =
                "#[repr(C)] #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]";
            items.push(format!("{derive} pub struct {name} {{ {fields} }}\n"));
            name
        }
        other => panic!("{other:?} cannot be shared with Rust"),
    }
}
