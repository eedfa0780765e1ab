//! `cargo xtask api`: a listing of everything that users' scripts, scenes, shaders and builds can name.
//!
//! Each line is one promise. A line that goes away breaks somebody, and a new one does not.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::reference::Extension;
use crate::workspace::Workspace;
use crate::{addon, files, flags};

const LISTING: &str = "tests/compatibility/api.txt";
const WRITER: &str = "tests/compatibility/write_api.gd";
/// The kinds of file in the add-on that users' files refer to by their path.
const REFERRED_TO: [&str; 4] = [".gdshaderinc", ".gdshader", ".tres", ".tscn"];

type Listing = BTreeSet<String>;

/// Records the additions, and the breaks if they are allowed.
pub fn write(workspace: &Workspace, flags: &flags::Api) -> Result<()> {
    addon::provide(workspace, flags.no_build)?;
    let engine = Engine::new(workspace)?;
    let current = list(workspace, &Extension::new(workspace, &engine)?)?;
    if !flags.allow_breaks {
        refuse_breaks(&recorded(workspace)?, &current)?;
    }
    workspace.shell.write_file(LISTING, current.iter().flat_map(|line| [line, "\n"]).collect::<String>())?;
    println!("Wrote {LISTING}");
    Ok(())
}

/// Fails if the API is not the recorded one, and says whether that is a break or an addition.
pub fn check(workspace: &Workspace, extension: &Extension) -> Result<()> {
    compare(&recorded(workspace)?, &list(workspace, extension)?)
}

fn compare(recorded: &Listing, current: &Listing) -> Result<()> {
    refuse_breaks(recorded, current)?;
    let added = missing_from(recorded, current, '+');
    ensure!(added.is_empty(), "the API has grown, which breaks nothing: run `cargo xtask api`{added}");
    Ok(())
}

fn refuse_breaks(recorded: &Listing, current: &Listing) -> Result<()> {
    let gone = missing_from(current, recorded, '-');
    ensure!(
        gone.is_empty(),
        "this BREAKS users' projects. Restore the lines with a minus, or see CONTRIBUTING.md{gone}{}",
        missing_from(recorded, current, '+')
    );
    Ok(())
}

fn missing_from(listing: &Listing, other: &Listing, sign: char) -> String {
    other.difference(listing).map(|line| format!("\n{sign} {line}")).collect()
}

fn recorded(workspace: &Workspace) -> Result<Listing> {
    Ok(workspace.shell.read_file(LISTING)?.lines().map(String::from).collect())
}

fn list(workspace: &Workspace, extension: &Extension) -> Result<Listing> {
    let mut listing: Listing =
        extension.describe(&workspace.root.join(WRITER))?.lines().map(String::from).collect();
    listing.extend(commands(include_str!("flags.rs")));
    for name in files::names(&workspace.addon())? {
        if REFERRED_TO.iter().any(|ending| name.ends_with(ending)) {
            listing.insert(format!("file {name}"));
        }
        if name.contains(".gdshader") && !name.ends_with(".uid") {
            let source = workspace.shell.read_file(workspace.addon().join(&name))?;
            listing.extend(declarations(&source).map(|declaration| format!("file {name}: {declaration}")));
        }
    }
    Ok(worded_as(&recorded(workspace)?, listing))
}

/// `listing`, with the recorded wording of each line that makes the same promise.
fn worded_as(recorded: &Listing, listing: Listing) -> Listing {
    let wordings: BTreeMap<_, _> = recorded.iter().map(|line| (promise(line), line)).collect();
    listing.into_iter().map(|line| wordings.get(&promise(&line)).map_or(line, |it| it.to_string())).collect()
}

/// A line without the names of a shader's arguments, which no caller can use.
fn promise(line: &str) -> String {
    let Some((head, arguments)) = line.split_once('(').filter(|_| line.starts_with("file ")) else {
        return line.to_owned();
    };
    let kinds = arguments.split(',').map(|argument| argument.trim().rsplit_once(' ').unwrap_or_default().0);
    format!("{head}({})", kinds.collect::<Vec<_>>().join(", "))
}

/// Each command with its required arguments, and each of its flags, from the source of the command line.
fn commands(source: &str) -> Vec<String> {
    let (mut lines, mut command) = (Vec::new(), "");
    for line in source.lines().map(str::trim).skip_while(|line| !line.starts_with("cmd xtask")).skip(1) {
        match line.split_once(' ') {
            Some(("cmd", name)) => {
                command = name.trim_end_matches([' ', '{']);
                lines.push(format!("cargo xtask {command}"));
            }
            Some(("required", argument)) => {
                let heading = lines.iter_mut().rfind(|line| !line.contains(':'));
                heading
                    .expect("an argument belongs to a command")
                    .push_str(&format!(" <{}>", argument.replace(':', "")));
            }
            Some(("optional" | "repeated", _)) => lines.push(format!("cargo xtask {command}: {line}")),
            _ => {}
        }
    }
    lines.extend(crate::checks::STAGES.map(|(name, _)| format!("cargo xtask test: stage {name}")));
    lines
}

/// The functions, and macros with arguments, that a shader declares at the start of a line. A name that ends in an
/// underscore is private.
fn declarations(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter_map(|line| {
        let head = &line[..=line.find(')')?];
        let words: Vec<_> = head.split('(').next()?.split(' ').collect();
        matches!(words[..], [kind, name] if (kind.starts_with(char::is_alphabetic) || kind == "#define") && !name.is_empty() && !name.ends_with('_'))
            .then_some(head)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_break_is_told_from_an_addition() {
        let listing = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect();
        let verdict =
            |now: &[&str]| compare(&listing(&["a = 1", "b"]), &listing(now)).map_err(|e| e.to_string());
        assert_eq!(verdict(&["b", "a = 1"]), Ok(()));
        assert!(
            verdict(&["a = 1", "b", "c"])
                .is_err_and(|text| text.contains("grown") && text.ends_with("\n+ c"))
        );
        assert!(verdict(&["a = 1"]).is_err_and(|text| text.contains("BREAKS") && text.ends_with("\n- b")));
        assert!(verdict(&["a = 2", "b"]).is_err_and(|text| text.ends_with("\n- a = 1\n+ a = 2")));
    }

    #[test]
    fn a_required_argument_changes_its_commands_line_and_a_flag_adds_one() {
        let lines = commands("cmd xtask {\ncmd a {\noptional --b\nrequired c: D\n}\n}");
        assert_eq!(lines[..2], ["cargo xtask a <c D>", "cargo xtask a: optional --b"]);
    }

    #[test]
    fn a_shaders_arguments_may_change_their_names_and_nothing_else() {
        let holds = |before: &str, now: &str| {
            let [recorded, current] = [before, now].map(|it| Listing::from([format!("file a: {it}")]));
            compare(&recorded, &worded_as(&recorded, current)).is_ok()
        };
        assert!(holds("vec2 f(vec2 a, inout float b)", "vec2 f(vec2 c, inout float d)"));
        assert!(holds("#define F(A, B)", "#define F(C, D)"));
        assert!(!holds("vec2 f(inout float b)", "vec2 f(float b)"));
        assert!(!holds("vec2 f(vec2 a)", "vec2 f(vec3 a)"));
        assert!(!holds("vec2 f(vec2 a)", "vec2 f()"));
        assert!(!holds("#define F(A, B)", "#define F(A)"));
    }

    #[test]
    fn only_a_shaders_functions_and_macros_are_listed() {
        let source =
            "// f(x)\nuniform vec2 a = vec2(0.0);\nvec2 f(vec2 b) {\n\treturn g(b);\n}\n#define G(AT) \\";
        assert_eq!(declarations(source).collect::<Vec<_>>(), ["vec2 f(vec2 b)", "#define G(AT)"]);
    }
}
