//! Verdicts and results: what `--json` stores and every report is made from.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::message::{Message, Remark, Topic, as_words, as_words_if_any};
use crate::picture::Picture;
use crate::text::Place;

pub const FORMAT: u32 = 1;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Rte,
    Ce,
    Je,
    Missing,
    #[default]
    Skipped,
}

/// What each verdict stands for.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum Meaning {
    Accepted,
    WrongAnswer,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    RunTimeError,
    CompileError,
    JudgeError,
    NothingHandedIn,
    NotRun,
}

impl Topic for Meaning {}

impl Verdict {
    pub fn meaning(self) -> Message {
        Message::from(match self {
            Verdict::Ac => Meaning::Accepted,
            Verdict::Wa => Meaning::WrongAnswer,
            Verdict::Tle => Meaning::TimeLimitExceeded,
            Verdict::Mle => Meaning::MemoryLimitExceeded,
            Verdict::Ole => Meaning::OutputLimitExceeded,
            Verdict::Rte => Meaning::RunTimeError,
            Verdict::Ce => Meaning::CompileError,
            Verdict::Je => Meaning::JudgeError,
            Verdict::Missing => Meaning::NothingHandedIn,
            Verdict::Skipped => Meaning::NotRun,
        })
    }

    pub fn mark(self) -> char {
        match self {
            Verdict::Ac => '.',
            Verdict::Missing => '-',
            Verdict::Skipped => '_',
            other => other.to_string().remove(0),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!("{self:?}").to_uppercase())
    }
}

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

/// One contestant on one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub contestant: String,
    pub problem: String,
    pub verdict: Verdict,
    #[serde(serialize_with = "whole_or_decimal")]
    pub score: f64,
    #[serde(serialize_with = "whole_or_decimal")]
    pub max_score: f64,
    /// Whether the problem's scores have no known maximum. `max_score` is then 0.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unbounded: bool,
    /// Never holds anything from a case, so students may see it.
    #[serde(default, with = "as_words")]
    pub message: Message,
    /// Why a person must look: work was handed in and not graded, or a choice was a toss-up.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "as_words_if_any"
    )]
    pub review: Option<Message>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<String>,
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "as_words_if_any"
    )]
    pub advice: Option<Message>,
    /// Where the program crashes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Where and why it crashes, in plain words.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "as_words_if_any"
    )]
    pub crash: Option<Message>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Box<Counterexample>>,
    /// On what size and kind of maze a program is too slow, if it has no other fault.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        with = "as_words_if_any"
    )]
    pub slowness: Option<Message>,
    /// The contestant's id on a course platform.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform: Option<Platform>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub compile_log: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Listing>,
    /// From `verify`: the verdict by the problem's rules for groups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overall: Option<Verdict>,
    /// From `verify`: whether this solution got what it must.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
    pub cases: Vec<CaseResult>,
}

/// A line of a source, by the name that the file was handed in with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

/// A small input that the program fails. It is no secret case, so students may see all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub output: String,
    pub verdict: Verdict,
    #[serde(with = "as_words")]
    pub message: Message,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    Ilias,
}

impl SubmissionResult {
    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::Je || self.cases.iter().any(|case| case.verdict == Verdict::Je)
    }

    /// The score, unless a judge error leaves it unknown or a review could raise it.
    pub fn grade(&self) -> Option<Score> {
        let could_rise = self.review.is_some() && self.verdict != Verdict::Ac;
        (!self.has_judge_error() && !could_rise).then(|| Score::new(self.score, self.max_score))
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases
            .iter()
            .filter(|case| !matches!(case.verdict, Verdict::Ac | Verdict::Skipped))
    }

    /// Whether a case has nothing to say beyond the result's own message.
    pub fn speaks_for(&self, case: &CaseResult) -> bool {
        case.message.is_empty() || self.message.opens_with(&case.message)
    }

    /// `None` if the problem's scores have no bound.
    pub fn maximum(&self) -> Option<f64> {
        (!self.is_unbounded).then_some(self.max_score)
    }

    /// Whether any work was judged.
    pub fn was_graded(&self) -> bool {
        self.verdict != Verdict::Missing
            || self
                .cases
                .iter()
                .any(|case| case.verdict != Verdict::Missing)
    }

    /// Whether work was handed in and only a person can grade it. Its verdict is MISSING all the same.
    pub fn awaits_grading(&self) -> bool {
        self.review.is_some() && !self.was_graded()
    }

    pub fn is_handed_in(&self) -> bool {
        self.was_graded() || self.review.is_some()
    }
}

/// The sum of grades, unless one is unknown. It is out of 0 if a problem has no maximum.
pub fn total(results: &[SubmissionResult]) -> Option<Score> {
    let mut total = Score {
        earned: 0.0,
        out_of: 0.0,
    };
    for result in results {
        let grade = result.grade()?;
        total.earned += grade.earned;
        total.out_of += grade.out_of;
    }
    if results.iter().any(|result| result.is_unbounded) {
        total.out_of = 0.0;
    }
    Some(total)
}

/// Points with their maximum, without which they cannot be rounded honestly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub earned: f64,
    pub out_of: f64,
}

impl Score {
    pub fn new(earned: f64, out_of: f64) -> Score {
        // Scores are stored to six decimals and maxima are not.
        let is_full = (earned - out_of).abs() < 1e-6;
        Score {
            earned: if is_full { out_of } else { earned },
            out_of,
        }
    }

    pub fn scaled_to(self, maximum: f64) -> Score {
        Score {
            earned: self.earned / self.out_of * maximum,
            out_of: maximum,
        }
    }

    /// To two decimals.
    pub fn shown(self) -> f64 {
        self.rounded(100.0)
    }

    /// For a narrow column: in whole points, unless those are too coarse for the maximum.
    pub fn shown_briefly(self) -> f64 {
        if self.out_of >= 10.0 && self.out_of.fract() == 0.0 {
            self.rounded(1.0)
        } else {
            self.shown()
        }
    }

    /// Every report rounds here. A score short of full marks never reaches what full marks show as.
    fn rounded(self, steps_per_point: f64) -> f64 {
        let mut steps = (self.earned * steps_per_point).round();
        if self.earned < self.out_of {
            let below_full = (self.out_of * steps_per_point).round() - 1.0;
            steps = steps.min(below_full.max(0.0));
        }
        // Adding zero turns -0 into 0.
        steps / steps_per_point + 0.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.shown().fmt(out)
    }
}

/// A maximum or a bound, with at most two decimals. What someone earned is shown as a [`Score`].
pub fn points(score: f64) -> String {
    ((score * 100.0).round() / 100.0 + 0.0).to_string()
}

fn whole_or_decimal<S: Serializer>(score: &f64, out: S) -> Result<S::Ok, S::Error> {
    if score.fract() == 0.0 && score.abs() < 1e15 {
        out.serialize_i64(*score as i64)
    } else {
        out.serialize_f64(*score)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    pub name: Arc<str>,
    pub verdict: Verdict,
    pub cpu_ms: u32,
    pub wall_ms: u32,
    pub memory_kib: u32,
    pub cached: bool,
    /// Its own score, before the rules of its groups. Results files leave it out.
    #[serde(skip)]
    pub score: f64,
    #[serde(with = "as_words")]
    pub message: Message,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub difference: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// Whether the message quotes all of `stderr`, so that a report need not show it twice.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_stderr_quoted: bool,
    /// Kept for public cases only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// What students see of a public case, where the message holds something for staff alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemSummary {
    pub name: String,
    pub title: String,
    /// In CPU seconds; absent where it would have to be derived and no program needed it.
    pub time_limit: Option<f64>,
    pub memory_limit: u64,
    pub cases: usize,
    pub samples: Vec<Sample>,
    /// The other cases, if students are to see them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub revealed: Vec<Sample>,
    /// By the name of the case, for students who fail it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hints: BTreeMap<String, String>,
}

/// A public case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    pub input: String,
    pub answer: String,
    /// Titled texts that students see in place of the input and the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown_instead: Option<Vec<Listing>>,
}

/// A file that was handed in and not graded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ungraded {
    pub contestant: String,
    pub file: String,
    #[serde(with = "as_words")]
    pub reason: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Part of the job could not be done.
    Blocked,
    Fault,
    Warning,
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["error", "error", "warning", "note"][*self as usize])
    }
}

/// Something to say about a problem or the run, not about a contestant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// Empty if it is about the whole run.
    pub problem: String,
    pub severity: Severity,
    pub message: Remark,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

impl Finding {
    pub fn new(severity: Severity, problem: &str, message: Remark) -> Finding {
        Finding {
            problem: problem.to_owned(),
            severity,
            place: message.place().cloned(),
            message,
        }
    }

    pub fn warning_of_run(message: Remark) -> Finding {
        Finding::new(Severity::Warning, "", message)
    }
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

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<Meaning>();
    }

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

    #[test]
    fn only_full_marks_show_as_full() {
        assert_eq!(Score::new(99.996, 100.0).to_string(), "99.99");
        assert_eq!(Score::new(99.6, 100.0).shown_briefly(), 99.0);
        assert_eq!(Score::new(0.6, 1.0).shown_briefly(), 0.6);
        assert_eq!(Score::new(99.9, 100.0).scaled_to(2.0).shown(), 1.99);
        assert_eq!(Score::new(33.332, 100.0 / 3.0).shown(), 33.32);
        assert_eq!(
            Score::new(33.333333, 100.0 / 3.0).scaled_to(10.0).shown(),
            10.0
        );
        assert_eq!(Score::new(66.666667, 100.0).shown(), 66.67);
    }
}
