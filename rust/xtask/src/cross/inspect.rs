//! Reads a built library, and refuses one that its system would not load.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use goblin::elf::Elf;
use goblin::elf::header::{EM_AARCH64, EM_X86_64};
use goblin::elf::program_header::PT_LOAD;
use goblin::elf::sym::STB_WEAK;
use goblin::mach::cputype::{CPU_TYPE_ARM64, CPU_TYPE_X86_64};
use goblin::mach::load_command::CommandVariant;
use goblin::mach::{MachO, MultiArch};
use goblin::pe::PE;
use goblin::pe::header::COFF_MACHINE_X86_64;

use super::{ANDROID_PAGE, GLIBC, stubs};

const ENTRY: &str = "gdext_rust_init";
const LINUX_LIBRARIES: &str =
    "libc.so.6 libdl.so.2 libm.so.6 libpthread.so.0 ld-linux-x86-64.so.2 ld-linux-aarch64.so.1";
/// Windows 10 has these, and the `api-ms-win-` sets.
const WINDOWS_LIBRARIES: &str = "advapi32.dll bcryptprimitives.dll combase.dll dxgi.dll kernel32.dll ntdll.dll \
                                 ole32.dll oleaut32.dll rpcrt4.dll setupapi.dll user32.dll userenv.dll ws2_32.dll";
const ANDROID_SYMBOLS: &str = include_str!("android_symbols.txt");
const MACOS_SYMBOLS: &str = include_str!("macos_symbols.txt");

/// `platform` is as in the manifest. Returns what the library needs of its system.
pub fn check(platform: &str, bytes: &[u8]) -> Result<String> {
    match platform {
        "linux.x86_64" => linux(&elf(bytes, EM_X86_64)?),
        "linux.arm64" => linux(&elf(bytes, EM_AARCH64)?),
        "android.arm64" => android(&elf(bytes, EM_AARCH64)?),
        "windows.x86_64" => windows(&PE::parse(bytes)?),
        "macos" => macos(bytes),
        other => bail!("nothing is known of {other}"),
    }
}

/// Fails if any of the names that a library `imports` is not in the text `known`. Returns them.
fn all_known<'a>(imports: impl IntoIterator<Item = &'a str>, known: &str) -> Result<String> {
    let lines = known.lines().filter(|line| !line.starts_with('#'));
    let (imports, known) = (BTreeSet::from_iter(imports), lines.flat_map(str::split_whitespace).collect());
    let unknown = Vec::from_iter(imports.difference(&known).copied()).join(" ");
    ensure!(unknown.is_empty(), "it imports what its system is not known to have: {unknown}");
    Ok(Vec::from_iter(imports).join(", "))
}

fn elf(bytes: &[u8], machine: u16) -> Result<Elf<'_>> {
    let elf = Elf::parse(bytes)?;
    ensure!(elf.header.e_machine == machine, "it is for another processor");
    let mut exports = elf.dynsyms.iter().filter(|it| it.st_shndx != 0);
    ensure!(exports.any(|it| elf.dynstrtab.get_at(it.st_name) == Some(ENTRY)), "it lacks {ENTRY}");
    Ok(elf)
}

fn linux(elf: &Elf) -> Result<String> {
    let needs = elf.verneed.iter().flat_map(|section| section.iter());
    let names =
        needs.flat_map(|need| Vec::from_iter(need.iter().filter_map(|it| elf.dynstrtab.get_at(it.vna_name))));
    let (major, minor) = names.filter_map(glibc_version).max().unwrap_or_default();
    ensure!((major, minor) <= GLIBC, "it needs glibc {major}.{minor}, and {}.{} must do", GLIBC.0, GLIBC.1);
    Ok(format!("needs glibc {major}.{minor}: {}", all_known(elf.libraries.iter().copied(), LINUX_LIBRARIES)?))
}

fn glibc_version(name: &str) -> Option<(u32, u32)> {
    let mut numbers = name.strip_prefix("GLIBC_")?.split('.').map_while(|part| part.parse().ok());
    numbers.next().zip(numbers.next())
}

fn android(elf: &Elf) -> Result<String> {
    let mut segments = elf.program_headers.iter().filter(|it| it.p_type == PT_LOAD);
    ensure!(segments.all(|it| it.p_align >= ANDROID_PAGE), "it does not fit pages of 16 KiB");
    let imports = elf.dynsyms.iter().skip(1).filter(|it| it.st_shndx == 0 && it.st_bind() != STB_WEAK);
    all_known(imports.filter_map(|it| elf.dynstrtab.get_at(it.st_name)), ANDROID_SYMBOLS)?;
    let libraries = all_known(elf.libraries.iter().copied(), &stubs::ANDROID_LIBRARIES.join(" "))?;
    Ok(format!("fits pages of 16 KiB, and needs {libraries}"))
}

fn windows(library: &PE) -> Result<String> {
    ensure!(library.header.coff_header.machine == COFF_MACHINE_X86_64, "it is for another processor");
    ensure!(library.exports.iter().any(|it| it.name == Some(ENTRY)), "it lacks {ENTRY}");
    let names = Vec::from_iter(library.libraries.iter().map(|it| it.to_lowercase()));
    let named = names.iter().map(String::as_str).filter(|it| !it.starts_with("api-ms-win-"));
    Ok(format!("needs the universal C runtime, {}", all_known(named, WINDOWS_LIBRARIES)?))
}

fn macos(bytes: &[u8]) -> Result<String> {
    let real = stubs::macos_libraries().map(|it| it.1).chain(["/usr/lib/libSystem.B.dylib".into()]);
    let (known, universal) = (Vec::from_iter(real).join(" "), MultiArch::new(bytes)?);
    let mut libraries = BTreeSet::new();
    for processor in [CPU_TYPE_ARM64, CPU_TYPE_X86_64] {
        let Some(part) = universal.find_cputype(processor)? else { bail!("it lacks a processor") };
        let part = MachO::parse(part.slice(bytes), 0)?;
        ensure!(part.exports()?.iter().any(|it| it.name == format!("_{ENTRY}")), "it lacks {ENTRY}");
        let mut commands = part.load_commands.iter();
        ensure!(
            commands.any(|it| matches!(it.command, CommandVariant::CodeSignature(_))),
            "it is not signed"
        );
        // The linker has found the rest in libSystem.
        let sought =
            part.symbols().flatten().filter(|(_, it)| it.is_undefined() && it.n_desc >> 8 == ANY_LIBRARY);
        all_known(sought.map(|it| it.0), MACOS_SYMBOLS)?;
        // The first is its own name.
        all_known(part.libs.iter().skip(1).copied(), &known)?;
        libraries.extend(part.libs.iter().skip(1).filter_map(|it| it.rsplit('/').next()));
    }
    Ok(format!("is universal and signed, and needs {}", Vec::from_iter(libraries).join(", ")))
}

/// Mach-O's `DYNAMIC_LOOKUP_ORDINAL`.
const ANY_LIBRARY: u16 = 0xfe;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_must_be_a_whole_word_of_the_list() {
        let known = "# free\nmalloc calloc\nread";
        assert_eq!(all_known(["read", "malloc", "read"], known).unwrap(), "malloc, read");
        assert!(
            all_known(["read", "free", "alloc"], known).unwrap_err().to_string().ends_with(": alloc free")
        );
    }

    #[test]
    fn glibc_versions_are_compared_as_numbers() {
        assert!(
            glibc_version("GLIBC_2.3.4").unwrap() < GLIBC && glibc_version("GLIBC_2.34").unwrap() > GLIBC
        );
        assert_eq!(glibc_version("GCC_3.0"), None);
    }

    #[test]
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    fn a_program_passes_for_no_platform() {
        let bytes = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        let fault = |platform| check(platform, &bytes).unwrap_err().to_string();
        assert_eq!(fault("linux.x86_64"), "it lacks gdext_rust_init");
        assert_eq!(fault("android.arm64"), "it is for another processor");
        assert!(check("windows.x86_64", &bytes).is_err() && check("macos", &bytes).is_err());
        let program = Elf::parse(&bytes).unwrap();
        assert!(android(&program).unwrap_err().to_string().contains("16 KiB"));
        assert!(linux(&program).is_err(), "it links libgcc_s");
    }
}
