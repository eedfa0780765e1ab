//! Finds the errors, warnings, leaks and validation findings in Godot's output.

mod excuses;

/// How Godot starts an error or a warning.
const HEADINGS: [&str; 2] = ["ERROR:", "WARNING:"];

/// What makes a line a message even without a heading.
const SIGNS: [&str; 7] =
    ["leaked", "Leaked", "VUID-", "hazard detected", "SYNC-HAZARD", "panicked", "[panic"];

/// Defects in any circumstance: no test can expect these.
const NEVER_EXPECTED: [&str; 6] =
    ["SCRIPT ERROR", "VUID-", "hazard detected", "SYNC-HAZARD", "panicked", "[panic"];

/// Enough of the output to hold a crash's backtrace.
const TAIL_LINES: usize = 30;

/// A test's demand for exactly `count` messages that contain `text`, or its leave for any number.
pub struct Expectation {
    pub text: String,
    pub count: Option<usize>,
}

/// What is wrong with a stretch of output. A repeated message is given once, with its count.
///
/// `first_handle` is of a Vulkan object that is older than any of a test's.
pub fn judge(lines: &[String], expectations: &[Expectation], first_handle: Option<u64>) -> Vec<String> {
    let messages = excuses::remove(messages(lines), first_handle);
    let mut unexpected: Vec<(&String, usize)> = Vec::new();
    for message in messages.iter().filter(|message| !expectations.iter().any(|e| e.matches(message))) {
        match unexpected.iter_mut().find(|(known, _)| *known == message) {
            Some((_, count)) => *count += 1,
            None => unexpected.push((message, 1)),
        }
    }
    let unexpected = unexpected.into_iter().map(|(message, count)| match count {
        1 => message.clone(),
        _ => format!("({count} times) {message}"),
    });
    let unmet = expectations.iter().filter_map(|expectation| {
        let (text, count) = (&expectation.text, expectation.count?);
        let seen = messages.iter().filter(|message| expectation.matches(message)).count();
        (seen != count).then(|| format!("expected {count} message(s) with {text:?}, got {seen}"))
    });
    unexpected.chain(unmet).collect()
}

/// Describes a crash or a hang, with the last of the output.
pub fn abrupt_end(how: &str, lines: &[String]) -> String {
    let tail = &lines[lines.len().saturating_sub(TAIL_LINES)..];
    format!("Godot {how}\n{}", tail.join("\n")).trim_end().to_owned()
}

impl Expectation {
    /// The backtrace does not count: it holds the test's own name.
    fn matches(&self, message: &str) -> bool {
        let mut wording = message.lines().take_while(|line| !is_location(line));
        wording.any(|line| line.contains(&self.text)) && !contains_any(message, &NEVER_EXPECTED)
    }
}

fn messages(lines: &[String]) -> Vec<String> {
    let mut messages = Vec::new();
    let mut rest = lines;
    while let Some(start) =
        rest.iter().position(|line| contains_any(line, &HEADINGS) || contains_any(line, &SIGNS))
    {
        let (message, after) = rest[start..].split_at(message_length(&rest[start..]));
        messages.push(message.join("\n"));
        rest = after;
    }
    messages
}

/// A message runs to its `at:` line, if it has one, and on through the indented lines of its backtrace.
fn message_length(lines: &[String]) -> usize {
    let mut body = lines[1..].iter().take_while(|line| !contains_any(line, &HEADINGS));
    let wording = 1 + body.position(|line| is_location(line)).unwrap_or(0);
    wording + lines[wording..].iter().take_while(|line| line.starts_with([' ', '\t'])).count()
}

fn is_location(line: &str) -> bool {
    line.trim_start().starts_with("at: ")
}

fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(log: &str, expected: &[(&str, usize)]) -> Vec<String> {
        let lines: Vec<_> = log.lines().map(String::from).collect();
        let expected: Vec<_> = expected
            .iter()
            .map(|&(text, count)| Expectation { text: text.into(), count: Some(count) })
            .collect();
        judge(&lines, &expected, None)
    }

    #[test]
    fn ordinary_output_and_engine_noise_pass() {
        let log =
            "Godot Engine v4.6.3\nWARNING: Could not set V-Sync mode, as changing\n   at: set_use_vsync";
        assert!(problems(log, &[]).is_empty());
    }

    #[test]
    fn every_kind_of_finding_fails() {
        for line in [
            "ERROR: Condition \"!p\" is true.",
            "WARNING: 3 RIDs of type \"Texture\" were leaked.",
            "SCRIPT ERROR: Invalid call.",
            "SHADER ERROR: Expected ';'.",
            "Leaked instance: Node:123",
            "Validation Error: [ VUID-vkCmdDispatch-None-08114 ]",
            "vkCmdDispatch(): READ_AFTER_WRITE hazard detected.",
            "thread 'main' panicked at src/lib.rs:1:1:",
        ] {
            assert_eq!(problems(line, &[]), [line]);
        }
    }

    #[test]
    fn a_message_keeps_its_indented_lines_and_repeats_fold() {
        let log = "ERROR: a\n\tVUID-1\nfine\n  also fine\nERROR: a\n\tVUID-1";
        assert_eq!(problems(log, &[]), ["(2 times) ERROR: a\n\tVUID-1"]);
    }

    #[test]
    fn a_message_of_several_lines_runs_to_its_location() {
        let message = "ERROR: Vulkan Debug Report\nmaxLod is too low\nsee VUID-1\n   at: callback";
        assert_eq!(problems(&format!("{message}\nfine"), &[]), [message]);
        assert_eq!(problems("ERROR: a\nERROR: b\n   at: c", &[]).len(), 2);
    }

    #[test]
    fn an_expected_message_must_appear_exactly_that_often() {
        let log = "WARNING: bad size\nWARNING: bad size";
        assert!(problems(log, &[("size", 2)]).is_empty());
        assert_eq!(problems(log, &[("size", 1)]), ["expected 1 message(s) with \"size\", got 2"]);
        assert_eq!(problems("size", &[("size", 1)]), ["expected 1 message(s) with \"size\", got 0"]);
    }

    #[test]
    fn an_allowed_message_may_appear_any_number_of_times() {
        let allowed = [Expectation { text: "size".into(), count: None }];
        let lines = ["ERROR: size", "ERROR: size", "ERROR: other"].map(String::from);
        assert_eq!(judge(&lines, &allowed, None), ["ERROR: other"]);
        assert!(judge(&[], &allowed, None).is_empty());
    }

    #[test]
    fn an_expectation_excuses_no_other_message() {
        assert_eq!(problems("WARNING: bad size\nERROR: other", &[("size", 1)]), ["ERROR: other"]);
        assert_eq!(problems("ERROR: other\n   at: test_size (a.gd:1)", &[("size", 1)]).len(), 2);
    }

    #[test]
    fn script_errors_and_panics_cannot_be_expected() {
        assert_eq!(problems("SCRIPT ERROR: size", &[("size", 1)]).len(), 2);
        assert_eq!(problems("ERROR: [panic src/a.rs:1]\n  size", &[("size", 1)]).len(), 2);
    }
}
