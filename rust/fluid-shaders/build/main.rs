//! Compiles every kernel to plain WGSL and SPIR-V, and writes the Rust that describes them.

mod families;
mod reflect;
mod spirv;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use naga::valid::{Capabilities, ValidationFlags, Validator};

fn main() {
    let shaders = PathBuf::from(env::var("CARGO_MANIFEST_DIR").unwrap()).join("../../shaders");
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    println!("cargo::rerun-if-changed=../../shaders");

    for (family, kernels) in families::FAMILIES {
        let mut shared = BTreeSet::new();
        let mut table = String::new();
        for (name, file, features) in *kernels {
            let wgsl = link(&shaders, &format!("{family}::{file}"), features);
            let module = naga::front::wgsl::parse_str(&wgsl)
                .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&wgsl)));
            let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES)
                .validate(&module)
                .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&wgsl)));

            let save = |ending: &str, bytes: &[u8]| {
                let path = out.join(format!("{family}.{name}.{ending}"));
                fs::write(&path, bytes).unwrap();
                path
            };
            let mut stages = String::new();
            for entry in &module.entry_points {
                let stage = format!("{:?}", entry.stage);
                let path = save(&format!("{stage}.spv"), &spirv::compile(&module, &info, entry));
                write!(stages, "(Stage::{stage}, include_bytes!({path:?})),").unwrap();
            }
            let source = save("wgsl", wgsl.as_bytes());
            let bindings = reflect::bindings(&module, &info);
            let footprint = reflect::footprint(&module);
            writeln!(table, "{name} => (include_str!({source:?}), [{stages}], [{bindings}], {footprint}),")
                .unwrap();
            shared.extend(reflect::shared_items(&module));
        }
        let shared: String = shared.into_iter().collect();
        fs::write(out.join(format!("{family}.rs")), format!("family! {{ {{\n{shared}}}\n{table}}}")).unwrap();
    }
}

/// Resolves a file's imports and conditions into one WGSL module.
fn link(shaders: &Path, file: &str, features: &[&str]) -> String {
    let mut linker = wesl::Wesl::new(shaders);
    // Runners find resources by name, so names stay as they are written.
    linker.set_mangler(wesl::ManglerKind::None);
    for feature in features {
        linker.set_feature(feature, true);
    }
    let root = format!("package::{file}").parse().unwrap();
    linker.compile(&root).unwrap_or_else(|error| panic!("{file}: {error}")).to_string()
}
