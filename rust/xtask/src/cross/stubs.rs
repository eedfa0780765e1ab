//! Stand-ins for the libraries of macOS and Android, which hold a name and no code.
//!
//! A library that is linked against them asks the system for the real ones, and finds its symbols there as it loads.
//! The linker cannot tell whether those exist, so [`super::inspect`] does.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{ANDROID_PAGE, UNWINDER_TARGET};
use crate::setup::zig::Zig;

const FRAMEWORKS: [(&str, char); 5] = [
    ("CoreFoundation", 'A'),
    ("CoreGraphics", 'A'),
    ("Foundation", 'C'),
    ("Metal", 'A'),
    ("QuartzCore", 'A'),
];
pub const ANDROID_LIBRARIES: [&str; 4] = ["libc.so", "libdl.so", "liblog.so", "libm.so"];

/// The two functions that the unwinder takes from musl, and that Android's C library has under other names.
const MUSL_NAMES: &str = r#"#![no_std]
unsafe extern "C" { fn __errno() -> *mut i32; fn abort() -> !; }
#[unsafe(no_mangle)] unsafe extern "C" fn __errno_location() -> *mut i32 { unsafe { __errno() } }
#[unsafe(no_mangle)] unsafe extern "C" fn __assert_fail() -> ! { unsafe { abort() } }
"#;

/// The stand-in for each of macOS's libraries but libSystem, and where the real one lies.
pub fn macos_libraries() -> impl Iterator<Item = (String, String)> {
    let frameworks = FRAMEWORKS.into_iter().map(|(name, version)| {
        let real = format!("/System/Library/Frameworks/{name}.framework/Versions/{version}/{name}");
        (format!("System/Library/Frameworks/{name}.framework/{name}.tbd"), real)
    });
    let plain = [("iconv", '2'), ("objc", 'A')].map(|(name, version)| {
        (format!("usr/lib/lib{name}.tbd"), format!("/usr/lib/lib{name}.{version}.dylib"))
    });
    frameworks.chain(plain)
}

/// Lays `folder` out as an SDK, and returns rustc's flags.
pub fn macos(shell: &Shell, folder: &Path, zig: &Zig) -> Result<Vec<String>> {
    for (file, real) in macos_libraries() {
        let head = "--- !tapi-tbd\ntbd-version: 4\ntargets: [ x86_64-macos, arm64-macos ]";
        shell.write_file(folder.join(file), format!("{head}\ninstall-name: '{real}'\n...\n"))?;
    }
    for name in ["System", "c", "m"] {
        shell.copy_file(
            zig.file("libc/darwin/libSystem.tbd")?,
            folder.join(format!("usr/lib/lib{name}.tbd")),
        )?;
    }
    Ok(flags(&[
        "-undefined",
        "dynamic_lookup",
        "-adhoc_codesign",
        "-install_name",
        "@rpath/libfluid_fx.dylib",
    ]))
}

/// Fills `folder`, and returns rustc's flags.
pub fn android(shell: &Shell, folder: &Path, target: &str) -> Result<Vec<String>> {
    let libraries = |target| cmd!(shell, "rustc --print target-libdir --target {target}").read();
    let host = cmd!(shell, "rustc --print target-libdir").read()?;
    let linker = Path::new(&host).with_file_name("bin/rust-lld");
    let (unwinder, names) = (shell.create_dir(folder)?.join("libunwind.a"), folder.join("musl_names.o"));
    shell.copy_file(Path::new(&libraries(UNWINDER_TARGET)?).join("self-contained/libunwind.a"), &unwinder)?;
    for name in ANDROID_LIBRARIES {
        // The linker wants an input, and takes nothing from an archive.
        cmd!(
            shell,
            "{linker} -flavor gnu -m aarch64linux -shared -soname {name} {unwinder} -o {folder}/{name}"
        )
        .quiet()
        .run()?;
    }
    cmd!(shell, "rustc - -O --edition 2024 --crate-type lib --emit obj --target {target} -o {names}")
        .stdin(MUSL_NAMES)
        .quiet()
        .run()?;
    let (page, names) = (format!("-zmax-page-size={ANDROID_PAGE}"), names.to_string_lossy());
    let mut flags = flags(&[&page, &names, "-soname=libfluid_fx.so", "--no-as-needed", "-lc", "-ldl", "-lm"]);
    flags.push(format!("-Lnative={}", folder.display()));
    Ok(flags)
}

fn flags(arguments: &[&str]) -> Vec<String> {
    let arguments = arguments.iter().map(|argument| format!("-Clink-arg={argument}"));
    arguments.chain(["-Clinker=rust-lld".into()]).collect()
}
