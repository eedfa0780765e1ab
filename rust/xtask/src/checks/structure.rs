//! Holds the Rust sources to their layers: which folder may name which, and which crate may need which.
//!
//! It reads tokens, not a syntax tree, so that a path inside a macro counts and one in a comment does not.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, anyhow, ensure};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use serde_json::Value;
use xshell::cmd;

use crate::files;
use crate::workspace::Workspace;

const SOURCES: &str = "rust/fluid-godot/src";
/// A file may name its own folder and those before it.
const FOLDERS: [&str; 6] = ["base", "gpu", "runtime", "scene", SYSTEMS, "tools"];
const SYSTEMS: &str = "systems";
/// Stands for `systems/mod.rs` among the systems.
const REGISTER: &str = "mod.rs";
/// State belongs to the runtime or to a system, so few files have a reason for a `thread_local!`.
const MOST_THREAD_LOCAL_FILES: usize = 6;
/// These crates depend on none of [`BACKENDS`].
const NEUTRAL_CRATES: [&str; 2] = ["fluid-gpu", "fluid-sim"];
const BACKENDS: [&str; 2] = ["godot", "wgpu"];

/// Fails with a line for each violation.
pub fn check(workspace: &Workspace) -> Result<()> {
    let folder = workspace.root.join(SOURCES);
    let mut sources = Vec::new();
    for name in files::names(&folder)? {
        let text = String::from_utf8_lossy(&fs::read(folder.join(&name))?).into_owned();
        sources.push((name, text));
    }
    let metadata = cmd!(workspace.shell, "cargo metadata --no-deps --format-version 1").read()?;
    let violations = [in_sources(&sources)?, in_manifests(&metadata.parse()?)?].concat();
    ensure!(violations.is_empty(), violations.join("\n"));
    Ok(())
}

/// What the rules need to know of a file.
#[derive(Default)]
struct Scan {
    /// Each path into the crate, from the crate's root, and the line where it ends.
    paths: Vec<(Vec<String>, usize)>,
    /// The line of the first `thread_local!`.
    thread_local: Option<usize>,
}

/// A place where one system names another.
struct Link {
    from: String,
    to: String,
    place: String,
}

/// The violations in files, each given as its name under [`SOURCES`] and its text.
fn in_sources(sources: &[(String, String)]) -> Result<Vec<String>> {
    let modules = sources.iter().map(|(name, _)| module_of(name));
    let systems: Vec<_> = modules.filter_map(|module| system_of(&module).map(String::from)).collect();
    let rank = |path: &[String]| FOLDERS.iter().position(|folder| path.first().is_some_and(|f| f == folder));
    let order = FOLDERS.join(", ");
    let (mut violations, mut links, mut thread_locals) = (Vec::new(), Vec::new(), Vec::new());
    for (name, text) in sources {
        let place = |line: usize| format!("{SOURCES}/{name}:{line}");
        let module = module_of(name);
        let own = rank(&module).filter(|_| name.contains('/'));
        if own.is_none() && name != "lib.rs" {
            violations.push(format!("{}: src/ may hold only lib.rs and the folders {order}", place(1)));
        }
        let mut scan = Scan::default();
        if name.ends_with(".rs") {
            let tokens = text.parse().map_err(|error: proc_macro2::LexError| {
                anyhow!("{}: this is not Rust: {error}", place(error.span().start().line))
            })?;
            scan.read(tokens, &module, if module == [SYSTEMS] { &systems } else { &[] });
        }
        thread_locals.extend(scan.thread_local.map(place));
        let Some(own) = own else { continue };
        for (path, line) in scan.paths {
            let (place, from) = (place(line), system_of(&module));
            if rank(&path).is_none_or(|named| named > own) {
                violations.push(format!(
                    "{place}: names {}, but a file may name only its own folder and those before it in {order}",
                    [&["crate".to_owned()], &path[..]].concat().join("::")
                ));
            } else if from.is_some() && path == [SYSTEMS] {
                violations.push(format!("{place}: names all systems at once, which could hide a circle"));
            } else if module[0] == SYSTEMS && path[0] == SYSTEMS {
                let to = system_of(&path).filter(|to| systems.iter().any(|system| system == to));
                let [from, to] = [from, to].map(|system| system.unwrap_or(REGISTER).to_owned());
                links.extend((from != to).then_some(Link { from, to, place }));
            }
        }
    }
    for link in &links {
        if let Some(back) = route(&links, &link.to, &link.from, &mut BTreeSet::new()) {
            let circle = format!("{} -> {}", link.from, back.join(" -> "));
            violations.push(format!("{}: the systems may form no circle, but {circle} is one", link.place));
        }
    }
    let count = thread_locals.len();
    if count > MOST_THREAD_LOCAL_FILES {
        let rule =
            format!("at most {MOST_THREAD_LOCAL_FILES} files may hold a thread_local!, but {count} do");
        violations.extend(thread_locals.iter().map(|place| format!("{place}: {rule}")));
    }
    Ok(violations)
}

fn module_of(file: &str) -> Vec<String> {
    file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').map(String::from).collect()
}

fn system_of(path: &[String]) -> Option<&str> {
    path.get(1).filter(|_| path[0] == SYSTEMS).map(String::as_str)
}

/// The systems on a way along the links, with both ends.
fn route<'a>(
    links: &'a [Link],
    from: &'a str,
    to: &str,
    seen: &mut BTreeSet<&'a str>,
) -> Option<Vec<&'a str>> {
    if from == to {
        return Some(vec![from]);
    }
    if !seen.insert(from) {
        return None;
    }
    let rest =
        links.iter().filter(|link| link.from == from).find_map(|link| route(links, &link.to, to, seen))?;
    Some([vec![from], rest].concat())
}

impl Scan {
    /// Reads the tokens of `module`. A path counts if it starts with a keyword, or with one of `children`.
    fn read(&mut self, tokens: TokenStream, module: &[String], children: &[String]) {
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                // `pub(in path)` uses nothing.
                (_, [TokenTree::Group(_), tail @ ..]) if is(first, "pub") => tail,
                (_, [TokenTree::Ident(name), TokenTree::Group(body), tail @ ..]) if is(first, "mod") => {
                    self.read(body.stream(), &[module, &[name.to_string()]].concat(), &[]);
                    tail
                }
                (TokenTree::Group(group), _) => {
                    self.read(group.stream(), module, children);
                    after
                }
                (_, [bang, ..]) if is(first, "thread_local") && is(bang, "!") => {
                    self.thread_local.get_or_insert(first.span().start().line);
                    after
                }
                _ if starts_path(first, after, children) => self.follow(rest, module.to_vec()),
                _ => after,
            };
        }
    }

    /// Notes the path at the start of `tokens`, or each one of a group of imports, and returns what follows.
    fn follow<'a>(&mut self, mut tokens: &'a [TokenTree], mut path: Vec<String>) -> &'a [TokenTree] {
        let mut line = 0;
        while let [first, after @ ..] = tokens {
            line = first.span().start().line;
            tokens = after;
            match first {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    let inner = Vec::from_iter(group.stream());
                    for branch in inner.split(|token| is(token, ",")).filter(|branch| !branch.is_empty()) {
                        self.follow(branch, path.clone());
                    }
                    return tokens;
                }
                TokenTree::Ident(name) if name == "crate" => path.clear(),
                TokenTree::Ident(name) if name == "super" => drop(path.pop()),
                TokenTree::Ident(name) if name == "self" => {}
                TokenTree::Ident(name) => path.push(name.to_string()),
                _ => break,
            }
            let Some(next) = after_colons(tokens) else { break };
            tokens = next;
        }
        self.paths.push((path, line));
        tokens
    }
}

fn starts_path(first: &TokenTree, after: &[TokenTree], children: &[String]) -> bool {
    let leaves = is(first, "crate") || is(first, "super");
    let stays = is(first, "self") || children.iter().any(|child| is(first, child));
    let is_renamed = after.first().is_some_and(|next| is(next, "as"));
    (leaves && is_renamed) || ((leaves || stays) && after_colons(after).is_some())
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let ([first, second], rest) = tokens.split_first_chunk()?;
    (is(first, ":") && is(second, ":")).then_some(rest)
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(sign) => text.chars().eq([sign.as_char()]),
        _ => false,
    }
}

/// The violations in the packages that `cargo metadata` lists.
fn in_manifests(metadata: &Value) -> Result<Vec<String>> {
    let root = metadata["workspace_root"].as_str().unwrap_or_default();
    let mut violations = Vec::new();
    for name in NEUTRAL_CRATES {
        let package = member(metadata, name).with_context(|| format!("the workspace has no crate {name}"))?;
        let path = package["manifest_path"].as_str().context("bad cargo metadata")?;
        let manifest = fs::read_to_string(path)?;
        for dependency in dependencies(package) {
            let Some(chain) = chain_to_backend(metadata, dependency) else { continue };
            let key = dependency["rename"].as_str().or(dependency["name"].as_str()).unwrap_or_default();
            let declares = |line: &str| {
                let keys = line.split(['=', '#']).next().unwrap_or_default();
                keys.split(['[', ']', '.', ' ']).any(|word| word == key)
            };
            violations.push(format!(
                "{}:{}: {name} may not depend on {}, but needs {chain}",
                path.trim_start_matches(root).trim_start_matches(['/', '\\']),
                1 + manifest.lines().position(declares).unwrap_or(0),
                BACKENDS.join(" or ")
            ));
        }
    }
    Ok(violations)
}

/// The crates that lead from a dependency, through the workspace, to a backend or a part such as `wgpu-types`.
fn chain_to_backend(metadata: &Value, dependency: &Value) -> Option<String> {
    let name = dependency["name"].as_str()?;
    if BACKENDS.contains(&name.split('-').next()?) {
        return Some(name.to_owned());
    }
    let mut inherited = dependencies(member(metadata, name)?).filter(|next| next["kind"] != "dev");
    Some(format!("{name} -> {}", inherited.find_map(|next| chain_to_backend(metadata, next))?))
}

fn member<'a>(metadata: &'a Value, name: &str) -> Option<&'a Value> {
    metadata["packages"].as_array()?.iter().find(|package| package["name"] == name)
}

fn dependencies(package: &Value) -> impl Iterator<Item = &Value> {
    package["dependencies"].as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn violations(files: &[(&str, &str)]) -> Vec<String> {
        let sources: Vec<_> = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        in_sources(&sources).unwrap().iter().map(|found| found[SOURCES.len() + 1..].to_owned()).collect()
    }

    /// Requires one violation for each of `starts`, in order.
    #[track_caller]
    fn assert_found(found: Vec<String>, starts: &[&str]) {
        let fits = found.iter().zip(starts).all(|(found, start)| found.starts_with(start));
        assert!(fits && found.len() == starts.len(), "{found:#?}");
    }

    #[test]
    fn a_tree_in_order_passes() {
        let files = [
            ("lib.rs", "mod base; use crate::tools::Preview;"),
            (
                "base/mod.rs",
                "/// [`crate::tools`]\npub(crate) const A: &str = \"crate::tools\"; // crate::gpu",
            ),
            ("gpu/a/b.rs", "use super::super::C; use crate::{base::*, gpu::{self, D}}; use other::tools;"),
            ("gpu/mod.rs", "use super::base; mod tests { use super::*; } pub(in crate) fn f() {}"),
            ("gpu/notes.txt", "it's crate::tools ("),
            ("systems/mod.rs", "mod ink; use ink::Ink; use self::weather::Rain;"),
            ("systems/ink/mod.rs", "pub(in crate::systems) struct Ink(crate::scene::Form);"),
            ("systems/weather/mod.rs", "use super::ink::Ink; use crate::systems::weather::Rain;"),
            ("tools/bake.rs", "use crate::systems::*;"),
        ];
        assert_found(violations(&files), &[]);
    }

    #[test]
    fn each_folder_may_name_itself_and_those_before_it() {
        let order = ["base", "gpu", "runtime", "scene", "systems", "tools"];
        for (own, folder) in order.iter().enumerate() {
            for (named, other) in order.iter().enumerate() {
                let found = violations(&[(&format!("{folder}/a.rs"), &format!("use crate::{other}::a::B;"))]);
                assert_eq!(found.len(), usize::from(named > own), "{folder} names {other}");
            }
        }
    }

    #[test]
    fn every_way_of_naming_a_later_folder_is_found_on_its_line() {
        for text in [
            "\nuse crate::scene::A;",
            "use crate::{base::B,\nscene::{A},\n};",
            "use {std::fmt,\ncrate::scene::A as B};",
            "\nuse super::super::scene::A;",
            "use super::{B,\nsuper::scene::A};",
            "\nuse self::super::super::scene::A;",
            "mod inner {\nuse super::super::super::scene::A; }",
            "fn f(\na: crate::scene::A) {}",
            "fn f() {\ncrate::scene::A::<u8>(); }",
            "fn f() { println!(\"{}\",\ncrate::scene::A); }",
            "macro_rules! m { () => {\n$crate::scene::A } }",
        ] {
            let rule = "gpu/a.rs:2: names crate::scene::A, but a file may name only its own folder";
            assert_found(violations(&[("gpu/a.rs", text)]), &[rule]);
        }
        assert_found(
            violations(&[("gpu/mod.rs", "use super::scene;")]),
            &["gpu/mod.rs:1: names crate::scene,"],
        );
    }

    #[test]
    fn the_root_is_no_way_round_the_order() {
        for text in ["use crate::*;", "use crate::Reexported;", "use crate as root;", "use super::*;"] {
            assert_found(violations(&[("base/mod.rs", text)]), &["base/mod.rs:1: names crate"]);
        }
    }

    #[test]
    fn nothing_else_lies_in_src() {
        for name in ["util.rs", "base.rs", "notes.txt", "util/mod.rs"] {
            assert_found(violations(&[(name, "")]), &[&format!("{name}:1: src/ may hold only lib.rs")]);
        }
    }

    #[test]
    fn each_link_of_a_circle_is_named() {
        let files = [
            ("systems/a/mod.rs", "use super::b::B;"),
            ("systems/b/deep/c.rs", "\nuse crate::systems::{b::B, c::C};"),
            ("systems/c/mod.rs", "use crate::systems::a;"),
            ("systems/d/mod.rs", "use crate::systems::a;"),
        ];
        let circle = [
            "systems/a/mod.rs:1: the systems may form no circle, but a -> b -> c -> a",
            "systems/b/deep/c.rs:2: the systems may form no circle, but b -> c -> a -> b",
            "systems/c/mod.rs:1: the systems may form no circle, but c -> a -> b -> c",
        ];
        assert_found(violations(&files), &circle);
    }

    #[test]
    fn their_parent_hides_no_circle_of_systems() {
        let files = [
            ("systems/mod.rs", "pub use b::B;"),
            ("systems/a/mod.rs", "use super::B;"),
            ("systems/b/mod.rs", "use super::a::A;"),
        ];
        assert_found(violations(&files), &["systems/mod.rs:1", "systems/a/mod.rs:1", "systems/b/mod.rs:1"]);
        for text in ["use super::*;", "use crate::systems;"] {
            assert_found(
                violations(&[("systems/a/mod.rs", text)]),
                &["systems/a/mod.rs:1: names all systems"],
            );
        }
    }

    #[test]
    fn a_seventh_file_with_a_thread_local_fails() {
        let text = "\nstd::thread_local! {}\nfn f() { thread_local!(); }";
        let mut files = ["lib.rs", "base/a.rs", "base/b.rs", "gpu/a.rs", "gpu/b.rs", "tools/a.rs"]
            .map(|name| (name, text))
            .to_vec();
        files.push(("tools/b.rs", "// thread_local! {}"));
        assert_found(violations(&files), &[]);
        files.push(("tools/c.rs", "fn f() { thread_local!(); }"));
        let found = violations(&files);
        assert_eq!(found.len(), 7);
        assert_eq!(found[0], "lib.rs:2: at most 6 files may hold a thread_local!, but 7 do");
    }

    #[test]
    fn a_neutral_crate_reaches_no_backend() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("Cargo.toml");
        let manifest = "[dependencies]\ngodot.workspace = true\ngpu = { package = \"wgpu-types\" }\n\
                        [dependencies.runner]";
        fs::write(&path, manifest).unwrap();
        let found = |name: &str, dependency: Value| {
            let packages = json!([
                {"name": name, "manifest_path": path, "dependencies": [dependency]},
                {"name": "fluid-gpu", "manifest_path": path},
                {"name": "fluid-sim", "manifest_path": path},
                {"name": "runner", "dependencies": [{"name": "wgpu"}]},
                {"name": "shaders", "dependencies": [{"name": "naga"}, {"name": "wgpu", "kind": "dev"}]},
            ]);
            in_manifests(&json!({"workspace_root": root.path(), "packages": packages})).unwrap()
        };
        for name in ["fluid-gpu", "fluid-sim"] {
            let rule = |line, chain| {
                format!("Cargo.toml:{line}: {name} may not depend on godot or wgpu, but needs {chain}")
            };
            assert_found(found(name, json!({"name": "shaders"})), &[]);
            assert_found(found(name, json!({"name": "godot"})), &[&rule(2, "godot")]);
            assert_found(
                found(name, json!({"name": "wgpu-types", "rename": "gpu"})),
                &[&rule(3, "wgpu-types")],
            );
            assert_found(found(name, json!({"name": "runner"})), &[&rule(4, "runner -> wgpu")]);
        }
        assert!(in_manifests(&json!({"packages": []})).is_err());
    }
}
