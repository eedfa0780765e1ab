//! The output of one test: Godot's lines, and the records that `tests/harness` prints among them.

use serde_json::Value;

use crate::log::{self, Expectation};

/// Starts a record, which is a JSON array of its kind and its values.
const MARK: &str = "@@fluid-test ";

/// Where a test starts or stops.
#[derive(Debug, PartialEq)]
pub enum Boundary {
    Begin,
    End,
}

/// What was printed during a test, or outside all tests.
#[derive(Default)]
pub struct Transcript {
    pub lines: Vec<String>,
    pub notes: Vec<String>,
    failures: Vec<String>,
    expectations: Vec<Expectation>,
    first_handle: Option<u64>,
}

impl Transcript {
    /// Takes in a line of output, and says if it starts or ends a test.
    pub fn read(&mut self, line: &str) -> Option<Boundary> {
        let record =
            line.split_once(MARK).and_then(|(before, json)| Some((before, json.parse::<Value>().ok()?)));
        let Some((before, record)) = record else {
            self.lines.push(line.to_owned());
            return None;
        };
        self.lines.extend((!before.is_empty()).then(|| before.to_owned()));
        let text = record[1].as_str().unwrap_or_default().to_owned();
        match (record[0].as_str(), record[2].as_u64()) {
            (Some("begin"), _) => return Some(Boundary::Begin),
            (Some("end"), _) => return Some(Boundary::End),
            (Some("note"), _) => self.notes.push(text),
            (Some("fail"), _) => self.failures.push(text),
            (Some("expect"), Some(count)) => {
                self.expectations.push(Expectation { text, count: Some(count as usize) })
            }
            (Some("allow"), _) => self.expectations.push(Expectation { text, count: None }),
            (Some("first handle"), handle) => self.first_handle = handle,
            _ => self.failures.push(format!("bad record: {record}")),
        }
        None
    }

    /// The failed checks and the faults in the log.
    pub fn problems(&self) -> Vec<String> {
        [self.failures.clone(), log::judge(&self.lines, &self.expectations, self.first_handle)].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_are_not_judged_as_log_lines() {
        let mut transcript = Transcript::default();
        transcript.read(r#"@@fluid-test ["note","0 RIDs leaked"]"#);
        transcript.read("WARNING: bad size");
        transcript.read(r#"@@fluid-test ["expect","WARNING: bad",1]"#);
        assert!(transcript.problems().is_empty());
        assert_eq!(transcript.notes, ["0 RIDs leaked"]);
    }

    #[test]
    fn a_record_is_found_after_an_unfinished_line() {
        let mut transcript = Transcript::default();
        transcript.read(r#"@@fluid-test ["fail","1 is not 2"]"#);
        assert_eq!(transcript.read(r#"ERROR: a@@fluid-test ["end"]"#), Some(Boundary::End));
        assert_eq!(transcript.problems(), ["1 is not 2", "ERROR: a"]);
    }
}
