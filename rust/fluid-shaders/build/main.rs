//! Compiles every kernel to plain WGSL and SPIR-V, and writes the Rust that describes them.

mod reflect;
mod spirv;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Each kernel's name, its file, and the conditional features that it is built with.
const KERNELS: &[(&str, &str, &[&str])] = &[
    ("Clear", "fluid::clear", &[]),
    ("Resample", "fluid::resample", &[]),
    ("PlaceSolids", "fluid::place_solids", &[]),
    ("AdvectFlow", "fluid::advect_flow", &[]),
    ("AdvectFlowTextured", "fluid::advect_flow", &["textured"]),
    ("AdvectFlowSolids", "fluid::advect_flow", &["solids"]),
    ("AdvectFlowTexturedSolids", "fluid::advect_flow", &["textured", "solids"]),
    ("Viscosity", "fluid::viscosity", &[]),
    ("ViscositySolids", "fluid::viscosity", &["solids"]),
    ("Divergence", "fluid::divergence", &[]),
    ("DivergenceSolids", "fluid::divergence", &["solids"]),
    ("Coarsen", "fluid::coarsen", &[]),
    ("CoarsenSolids", "fluid::coarsen", &["solids"]),
    ("Relax", "fluid::relax", &[]),
    ("RelaxSolids", "fluid::relax", &["solids"]),
    ("Project", "fluid::project", &[]),
    ("ProjectSolids", "fluid::project", &["solids"]),
    ("AdvectInk", "fluid::advect_ink", &["ink"]),
    ("AdvectInkSolids", "fluid::advect_ink", &["ink", "solids"]),
    ("FinishInk", "fluid::finish_ink", &["ink"]),
    ("FinishInkTextured", "fluid::finish_ink", &["ink", "textured"]),
    ("FinishInkSolids", "fluid::finish_ink", &["ink", "solids"]),
    ("FinishInkTexturedSolids", "fluid::finish_ink", &["ink", "textured", "solids"]),
    ("Sense", "fluid::sense", &[]),
];

fn main() {
    let shaders = PathBuf::from(env::var("CARGO_MANIFEST_DIR").unwrap()).join("../../shaders");
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    println!("cargo::rerun-if-changed=../../shaders");

    let mut shared = BTreeSet::new();
    let mut table = String::new();
    for (name, file, features) in KERNELS {
        let wgsl = link(&shaders, file, features);
        fs::write(out.join(format!("{name}.wgsl")), &wgsl).unwrap();
        let module = naga::front::wgsl::parse_str(&wgsl)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&wgsl)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES)
            .validate(&module)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&wgsl)));
        fs::write(out.join(format!("{name}.spv")), spirv::compile(&module, &info)).unwrap();

        shared.extend(reflect::shared_items(&module));
        let bindings = reflect::bindings(&module, &info);
        writeln!(table, "{name} => [{bindings}],").unwrap();
    }
    fs::write(out.join("kernels.rs"), format!("kernels! {{\n{table}}}")).unwrap();
    fs::write(out.join("shared.rs"), shared.into_iter().collect::<String>()).unwrap();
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
