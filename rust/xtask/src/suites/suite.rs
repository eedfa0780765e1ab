//! Reads a suite's tests and header comments from its source.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

/// The time that a test may take unless its suite says otherwise.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

/// One way of starting Godot. Suites that ask for the same one share a process.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Launch {
    pub arguments: Vec<String>,
    pub validation: bool,
}

/// What a `test_*.gd` file holds and asks for.
pub struct Suite {
    pub tests: Vec<String>,
    pub launches: Vec<Launch>,
    pub timeout: Duration,
}

impl Suite {
    /// Reads the `## launch:`, `## validation:` and `## timeout:` lines, and the names of the tests.
    pub fn parse(source: &str) -> Result<Self> {
        let after = |prefix| source.lines().filter_map(move |line| line.strip_prefix(prefix)).map(str::trim);
        let names = after("func test_").filter_map(|rest| rest.split_once('('));
        let tests: Vec<_> = names.map(|(name, _)| format!("test_{}", name.trim())).collect();
        ensure!(!tests.is_empty(), "the suite has no `func test_*`");

        let validation = match after("## validation:").next() {
            None | Some("on") => true,
            Some("off") => false,
            Some(other) => bail!("`## validation:` takes on or off, not {other:?}"),
        };
        let timeout = match after("## timeout:").next() {
            Some(seconds) => Duration::from_secs(seconds.parse().context("`## timeout:` takes seconds")?),
            None => DEFAULT_TIMEOUT,
        };
        let launch = |line: &str| {
            let arguments = line.split_whitespace().filter(|&word| word != "default").map(String::from);
            Launch { arguments: arguments.collect(), validation }
        };
        let mut launches: Vec<_> = after("## launch:").map(launch).collect();
        if launches.is_empty() {
            launches.push(launch("default"));
        }
        Ok(Self { tests, launches, timeout })
    }
}

impl Launch {
    /// Whether the suite asked for this argument.
    pub fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|own| own == argument)
    }

    /// Tells this launch from the ordinary one, after a name.
    pub fn label(&self) -> String {
        if self.arguments.is_empty() { String::new() } else { format!(" [{}]", self.arguments.join(" ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_suite_runs_once_with_validation() {
        let suite = Suite::parse("func test_a() -> void:\n# func test_b():\nfunc helper():").unwrap();
        assert_eq!(suite.tests, ["test_a"]);
        assert_eq!(suite.launches, [Launch { arguments: vec![], validation: true }]);
    }

    #[test]
    fn each_launch_line_is_a_run() {
        let source = "## launch: default\n## launch: --fixed-fps 144\n## validation: off\n## timeout: 7\n\
                      func test_a():";
        let suite = Suite::parse(source).unwrap();
        assert_eq!(suite.launches.iter().map(Launch::label).collect::<Vec<_>>(), ["", " [--fixed-fps 144]"]);
        assert!(suite.launches.iter().all(|launch| !launch.validation));
        assert_eq!(suite.timeout, Duration::from_secs(7));
    }

    #[test]
    fn an_empty_suite_or_a_bad_header_is_refused() {
        assert!(Suite::parse("func helper():").is_err());
        assert!(Suite::parse("## validation: no\nfunc test_a():").is_err());
        assert!(Suite::parse("## timeout: soon\nfunc test_a():").is_err());
    }
}
