//! Makes Rust enums of WGSL constants, as WGSL has none of its own.
//!
//! A line `// enum Name` starts one, and the `u32` constants in the lines after it are its values, from 0 up.
//! `SHAPE_SPHERE_SURFACE` under `// enum Shape` becomes `Shape::SphereSurface`.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

/// The definition of each enum in a file.
pub fn declared_in(source: &str) -> Vec<String> {
    let mut lines = source.lines();
    let mut found = Vec::new();
    while let Some(name) = lines.find_map(|line| line.strip_prefix("// enum ")) {
        let prefix = format!("const {}_", name.to_shouty_snake_case());
        let constants = lines.by_ref().take_while(|line| !line.is_empty());
        let variant = |(value, line): (u32, &str)| {
            let ending = format!(": u32 = {value};");
            let word = line.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(&ending));
            word.unwrap_or_else(|| panic!("in the enum {name}, `{line}` should be `{prefix}NAME{ending}`"))
                .to_upper_camel_case()
        };
        let variants: Vec<_> =
            (0..).zip(constants.filter(|line| !line.starts_with("//"))).map(variant).collect();
        found.push(format!("choices! {{ {name}: {} }}\n", variants.join(" ")));
    }
    found
}
