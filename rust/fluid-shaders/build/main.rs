//! Compiles every kernel to plain WGSL and SPIR-V, and writes the Rust that describes them.

mod enums;
mod families;
mod reflect;
mod spirv;
mod types;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use naga::valid::{Capabilities, ValidationFlags, Validator};

/// What all families count together.
#[derive(Default)]
struct Numbering {
    programs: usize,
    /// Each different group, as the source of its bindings.
    layouts: Vec<String>,
}

fn main() {
    let shaders = PathBuf::from(env::var("CARGO_MANIFEST_DIR").unwrap()).join("../../shaders");
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    println!("cargo::rerun-if-changed=../../shaders");

    let mut numbering = Numbering::default();
    for (family, kernels) in families::FAMILIES {
        let mut shared: BTreeSet<_> = enums_under(&shaders.join(family)).into_iter().collect();
        let mut table = String::new();
        for (name, file, features) in *kernels {
            let wgsl = link(&shaders, &format!("{family}::{file}"), features);
            let module = naga::front::wgsl::parse_str(&wgsl)
                .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&wgsl)));
            let fields =
                compile(&module, &wgsl, family, &out.join(format!("{family}.{name}")), &mut numbering)
                    .unwrap_or_else(|error| panic!("{family}/{file}.wgsl as {name}: {error}"));
            writeln!(table, "{name} => Program {{ name: {name:?}, {fields} }},").unwrap();
            shared.extend(types::shared_items(&module));
        }
        let shared: String = shared.into_iter().collect();
        fs::write(out.join(format!("{family}.rs")), format!("family! {{ {{\n{shared}}}\n{table}}}")).unwrap();
    }
}

/// Saves a kernel's code in files that begin with `stem`, and returns the fields of its `Program`.
fn compile(
    module: &naga::Module,
    wgsl: &str,
    family: &str,
    stem: &Path,
    numbering: &mut Numbering,
) -> Result<String, String> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES)
        .validate(module)
        .map_err(|error| error.emit_to_string(wgsl))?;
    let save = |ending: &str, bytes: &[u8]| {
        let path = stem.with_added_extension(ending);
        fs::write(&path, bytes).unwrap();
        path
    };
    let mut stages = String::new();
    for entry in &module.entry_points {
        let stage = format!("{:?}", entry.stage);
        let path = save(&format!("{stage}.spv"), &spirv::compile(module, &info, entry));
        write!(stages, "(Stage::{stage}, include_bytes!({path:?})),").unwrap();
    }
    let mut groups = String::new();
    for (number, group) in (0..).zip(reflect::bindings(module, &info).chunk_by(|a, b| a.0 == b.0)) {
        if group[0].0 != number {
            return Err(format!(
                "it binds nothing in group {number}, and Godot wants no gap between groups."
            ));
        }
        let bindings: String = group.iter().map(|(_, binding)| binding.as_str()).collect();
        let layout = numbering.layout(format!("{family} {:?} {bindings}", module.entry_points[0].stage));
        write!(groups, "Group {{ layout: {layout}, bindings: &[{bindings}] }},").unwrap();
    }
    let (source, footprint) = (save("wgsl", wgsl.as_bytes()), reflect::footprint(module)?);
    let index = numbering.programs;
    numbering.programs += 1;
    Ok(format!(
        "index: {index}, wgsl: include_str!({source:?}), stages: &[{stages}], groups: &[{groups}], footprint: {footprint}"
    ))
}

impl Numbering {
    fn layout(&mut self, bindings: String) -> usize {
        self.layouts.iter().position(|known| *known == bindings).unwrap_or_else(|| {
            self.layouts.push(bindings);
            self.layouts.len() - 1
        })
    }
}

fn enums_under(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(folder) => folder.flat_map(|entry| enums_under(&entry.unwrap().path())).collect(),
        Err(_) => enums::declared_in(&fs::read_to_string(path).unwrap()),
    }
}

/// Resolves a file's imports and conditions into one WGSL module.
fn link(shaders: &Path, file: &str, features: &[&str]) -> String {
    let mut linker = wesl::Wesl::new(shaders);
    // Planners find resources by name, so names stay as they are written.
    linker.set_mangler(wesl::ManglerKind::None);
    for feature in features {
        linker.set_feature(feature, true);
    }
    let root = format!("package::{file}").parse().unwrap();
    linker.compile(&root).unwrap_or_else(|error| panic!("{file}: {error}")).to_string()
}
