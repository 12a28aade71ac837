//! All the results of one run.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::case::CaseResult;
use super::finding::{Finding, Severity};
use super::problem::{ProblemSummary, Sample};
use super::submission::SubmissionResult;
use crate::message::{Message, as_words};

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub results: Vec<SubmissionResult>,
    #[serde(default)]
    pub problems: Vec<ProblemSummary>,
    /// How the submissions were laid out, by its name for `--layout`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<String>,
    #[serde(default)]
    pub ungraded: Vec<Ungraded>,
    /// Programs that are the same apart from spacing and comments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<Copies>,
    /// The students in the gradebook who handed in nothing at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<String>,
    #[serde(default)]
    pub findings: Vec<Finding>,
    #[serde(default)]
    pub host: Host,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardInfo>,
    /// Set in a shard that was made with `--contestant`, so that `merge` knows it too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub omits_contestants: bool,
    /// In a shard's file: each message by its words there, so that `merge` can word it afresh.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub messages: BTreeMap<String, Message>,
}

impl Report {
    pub fn new() -> Report {
        Report {
            format: FORMAT,
            ..Report::default()
        }
    }

    /// Fills `messages`, before a shard is written.
    pub fn keep_typed_messages(&mut self) {
        self.messages = self
            .messages_mut()
            .map(|message| (message.to_string(), message.clone()))
            .collect();
    }

    /// Empties `messages` into the results, after a shard is read.
    pub fn restore_typed_messages(&mut self) {
        let typed = std::mem::take(&mut self.messages);
        if typed.is_empty() {
            return;
        }
        for message in self.messages_mut() {
            if let Some(found) = typed.get(&message.to_string()) {
                *message = found.clone();
            }
        }
    }

    fn messages_mut(&mut self) -> impl Iterator<Item = &mut Message> {
        let of_results = self.results.iter_mut().flat_map(|result| {
            let of_cases = result.cases.iter_mut().map(|case| &mut case.message);
            of_cases
                .chain([&mut result.message])
                .chain(
                    result
                        .counterexample
                        .iter_mut()
                        .map(|example| &mut example.message),
                )
                .chain(&mut result.slowness)
                .chain(&mut result.review)
                .chain(&mut result.advice)
                .chain(&mut result.crash)
        });
        let of_files = self.ungraded.iter_mut().map(|file| &mut file.reason);
        of_results
            .chain(of_files)
            .filter(|message| !message.is_empty())
    }

    /// Each contestant's results, which lie side by side.
    pub fn by_contestant(&self) -> impl Iterator<Item = &[SubmissionResult]> {
        self.results.chunk_by(|a, b| a.contestant == b.contestant)
    }

    pub fn by_contestant_mut(&mut self) -> impl Iterator<Item = &mut [SubmissionResult]> {
        self.results
            .chunk_by_mut(|a, b| a.contestant == b.contestant)
    }

    /// Puts each contestant's results side by side. Solutions of several problems may share a name.
    pub fn gather_by_contestant(&mut self) {
        let mut first_places = FxHashMap::default();
        for (place, result) in self.results.iter().enumerate() {
            first_places
                .entry(result.contestant.clone())
                .or_insert(place);
        }
        self.results
            .sort_by_key(|result| first_places[&result.contestant]);
    }

    pub fn contestant_names(&self) -> Vec<&str> {
        self.by_contestant()
            .map(|results| results[0].contestant.as_str())
            .collect()
    }

    pub fn ungraded_by_contestant(&self) -> UngradedFiles<'_> {
        let mut files = FxHashMap::<&str, Vec<&Ungraded>>::default();
        for file in &self.ungraded {
            files.entry(&file.contestant).or_default().push(file);
        }
        UngradedFiles(files)
    }

    pub fn to_review(&self) -> impl Iterator<Item = &SubmissionResult> {
        self.results.iter().filter(|result| result.review.is_some())
    }

    pub fn problem(&self, name: &str) -> Option<&ProblemSummary> {
        self.problems.iter().find(|problem| problem.name == name)
    }

    pub fn problem_names(&self) -> Vec<&str> {
        let summarised = self.problems.iter().map(|problem| problem.name.as_str());
        let mut seen = BTreeSet::new();
        summarised
            .chain(self.results.iter().map(|result| result.problem.as_str()))
            .filter(|name| seen.insert(*name))
            .collect()
    }

    /// `None` if the case is secret.
    pub fn sample(&self, result: &SubmissionResult, case: &CaseResult) -> Option<&Sample> {
        self.problem(&result.problem)?
            .samples
            .iter()
            .find(|sample| *sample.name == *case.name)
    }

    pub fn has(&self, severity: Severity) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.severity == severity)
    }

    /// Whether part of the job could not be done.
    pub fn is_incomplete(&self) -> bool {
        self.has(Severity::Blocked) || self.results.iter().any(SubmissionResult::has_judge_error)
    }
}

/// The files that were not graded, by contestant.
pub struct UngradedFiles<'a>(FxHashMap<&'a str, Vec<&'a Ungraded>>);

impl UngradedFiles<'_> {
    pub fn of(&self, contestant: &str) -> &[&Ungraded] {
        self.0.get(contestant).map_or(&[], Vec::as_slice)
    }
}

/// A file that was handed in and not graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ungraded {
    pub contestant: String,
    pub file: String,
    #[serde(with = "as_words")]
    pub reason: Message,
}

/// Those who handed in one and the same program for a problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Copies {
    pub problem: String,
    pub contestants: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Host {
    pub judge: String,
    /// The layers that confined programs; absent if no program was graded.
    pub sandbox: Option<BTreeSet<String>>,
    pub toolchains: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShardInfo {
    pub index: usize,
    pub count: usize,
    /// The number of results in the whole run.
    pub pairs: usize,
    /// Digests of all that the whole run grades.
    pub problems: String,
    pub submissions: String,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::Verdict;

    #[test]
    fn a_shard_holds_words_and_gets_its_typed_messages_back() {
        let result = SubmissionResult {
            message: Verdict::Wa.meaning(),
            ..SubmissionResult::default()
        };
        let mut report = Report {
            results: vec![result],
            ..Report::new()
        };
        report.keep_typed_messages();
        let json = serde_json::to_value(&report).unwrap();
        assert_eq!(json["results"][0]["message"], "wrong answer");
        let mut read: Report = serde_json::from_value(json).unwrap();
        read.restore_typed_messages();
        assert_eq!(read.results[0].message, Verdict::Wa.meaning());
    }

    #[test]
    fn gathering_keeps_the_order_of_first_appearance() {
        let results = ["b", "a", "b"].map(|name| SubmissionResult {
            contestant: name.into(),
            ..SubmissionResult::default()
        });
        let mut report = Report {
            results: results.to_vec(),
            ..Report::new()
        };
        report.gather_by_contestant();
        assert_eq!(report.contestant_names(), ["b", "a"]);
    }
}
