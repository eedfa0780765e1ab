//! Writes a kernel's constants and structs in Rust, with the same bytes in the same places.

use std::fmt::Write;

use naga::{
    AddressSpace, ArraySize, Expression, Handle, Literal, Module, Scalar, ScalarKind, StructMember, Type,
    TypeInner, VectorSize,
};

/// The kernel's numeric constants, and the structs that it reads from buffers and push constants.
pub fn shared_items(module: &Module) -> Vec<String> {
    let mut items = Vec::new();
    for (_, constant) in module.constants.iter() {
        let (ty, value) = match module.global_expressions[constant.init] {
            Expression::Literal(Literal::U32(value)) => ("u32", value.to_string()),
            Expression::Literal(Literal::I32(value)) => ("i32", value.to_string()),
            Expression::Literal(Literal::F32(value)) => ("f32", format!("{value:?}")),
            _ => continue,
        };
        items.push(format!("pub const {}: {ty} = {value};\n", constant.name.as_deref().unwrap()));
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
    match &module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => number(*scalar).into(),
        TypeInner::Vector { size, scalar } => vector(*scalar, *size as u32),
        TypeInner::Matrix { columns: VectorSize::Quad, rows: VectorSize::Quad, scalar: Scalar::F32 } => {
            "glam::Mat4".into()
        }
        TypeInner::Matrix { columns, rows, scalar } => {
            format!("[{}; {}]", padded_vector(*scalar, *rows), *columns as u8)
        }
        TypeInner::Array { base, size, .. } => {
            let element = match module.types[*base].inner {
                TypeInner::Vector { size, scalar } => padded_vector(scalar, size),
                _ => rust_type(module, *base, items),
            };
            match size {
                ArraySize::Constant(count) => format!("[{element}; {count}]"),
                _ => format!("[{element}; 0]"),
            }
        }
        TypeInner::Struct { members, span } => {
            let name = module.types[ty].name.clone().unwrap();
            let definition = structure(module, &name, members, *span, items);
            items.push(definition);
            name
        }
        other => panic!("{other:?} cannot be in a buffer"),
    }
}

/// Every gap is a field. A struct that ends in an array of any length stops where that array starts.
fn structure(
    module: &Module,
    name: &str,
    members: &[StructMember],
    span: u32,
    items: &mut Vec<String>,
) -> String {
    let is_open = |member: &&StructMember| {
        matches!(module.types[member.ty].inner, TypeInner::Array { size: ArraySize::Dynamic, .. })
    };
    let tail = members.last().filter(is_open);
    let size = tail.map_or(span, |tail| tail.offset);
    let (mut fields, mut checks) = (String::new(), format!("assert!(size_of::<{name}>() == {size});"));
    let ends = members.iter().skip(1).map(|member| member.offset).chain([size]);
    for (member, end) in members.iter().zip(ends) {
        let (field, offset) = (member.name.as_deref().unwrap(), member.offset);
        write!(fields, "pub r#{field}: {},", rust_type(module, member.ty, items)).unwrap();
        write!(checks, "assert!(std::mem::offset_of!({name}, r#{field}) == {offset});").unwrap();
        let gap = (end - offset).saturating_sub(module.types[member.ty].inner.size(module.to_ctx()));
        if gap > 0 {
            write!(fields, "pub gap_after_{field}: [u8; {gap}],").unwrap();
        }
    }
    // Rust would round the size up to the members' alignment.
    let packing = if tail.is_some() { ", packed" } else { "" };
    format!(
        "#[repr(C{packing})] #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
         pub struct {name} {{ {fields} }}
         impl Default for {name} {{ fn default() -> Self {{ bytemuck::Zeroable::zeroed() }} }}
         const _: () = {{ {checks} }};\n"
    )
}

fn number(scalar: Scalar) -> &'static str {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Float, 2) => "half::f16",
        (ScalarKind::Float, 4) => "f32",
        (ScalarKind::Float, 8) => "f64",
        (ScalarKind::Sint, 4) => "i32",
        (ScalarKind::Sint, 8) => "i64",
        (ScalarKind::Uint, 4) => "u32",
        (ScalarKind::Uint, 8) => "u64",
        _ => panic!("{scalar:?} cannot be in a buffer"),
    }
}

fn vector(scalar: Scalar, size: u32) -> String {
    match scalar {
        Scalar::F32 => format!("glam::Vec{size}"),
        Scalar::I32 => format!("glam::IVec{size}"),
        Scalar::U32 => format!("glam::UVec{size}"),
        other => format!("[{}; {size}]", number(other)),
    }
}

/// In an array, and as a matrix's column, a vector of three takes the room of four.
fn padded_vector(scalar: Scalar, size: VectorSize) -> String {
    vector(scalar, (size as u32).next_power_of_two())
}
