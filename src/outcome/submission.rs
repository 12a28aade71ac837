//! One contestant's result on one problem.

use serde::{Deserialize, Serialize};

use super::adjustment::Adjustment;
use super::case::CaseResult;
use super::problem::Listing;
use super::score::{Score, whole_or_decimal};
use super::verdict::Verdict;
use crate::message::{Message, as_words, as_words_if_any};
use crate::picture::Picture;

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
    /// `score` already includes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Box<Adjustment>>,
    /// Of the contestant's total over several problems. Each of their results holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total_adjustment: Option<Box<Adjustment>>,
    /// From `--rank`: the contestant's place by total, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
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
    /// Canvas's number for the contestant's latest file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload: Option<u64>,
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
    /// The same for programs that differ only in spacing and comments. A short one has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_digest: Option<String>,
    /// From `verify`: the verdict by the problem's rules for groups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overall: Option<Verdict>,
    /// From `verify`: whether this solution got what it must.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
    /// Empty if the problem has no groups.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
}

/// What one group of cases earned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    #[serde(serialize_with = "whole_or_decimal")]
    pub score: f64,
    /// 0 if it has no known maximum.
    #[serde(serialize_with = "whole_or_decimal")]
    pub max_score: f64,
    /// The first case that failed, in this group or else in one that it requires.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost_on: Option<String>,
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
        let is_known = self.is_scored_by_hand() || (!self.has_judge_error() && !could_rise);
        is_known.then(|| Score::new(self.score, self.max_score))
    }

    pub fn is_scored_by_hand(&self) -> bool {
        self.adjustment
            .as_ref()
            .is_some_and(|adjustment| adjustment.score.is_some())
    }

    /// What the teacher changed about this result.
    pub fn adjustment_notes(&self) -> Vec<Message> {
        self.adjustment
            .iter()
            .flat_map(|adjustment| adjustment.notes())
            .collect()
    }

    /// What the teacher changed about the contestant's total.
    pub fn total_adjustment_notes(&self) -> Vec<Message> {
        self.total_adjustment
            .iter()
            .flat_map(|adjustment| adjustment.notes())
            .collect()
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
        self.was_graded() || self.review.is_some() || self.is_scored_by_hand()
    }
}

/// The sum of grades, unless one is unknown. It is out of 0 if a problem has no maximum.
pub fn total(results: &[SubmissionResult]) -> Option<Score> {
    let adjustment = results
        .first()
        .and_then(|first| first.total_adjustment.as_ref());
    let grades = results.iter().map(|result| Some(result.grade()?.earned));
    let by_hand = adjustment.and_then(|adjustment| adjustment.score);
    let earned = by_hand.or_else(|| grades.sum())?;
    let maximum: Option<f64> = results.iter().map(SubmissionResult::maximum).sum();
    // A sum of nothing is -0.
    Some(Score::new(
        adjustment.map_or(earned + 0.0, |adjustment| adjustment.applied_to(earned)),
        maximum.unwrap_or(0.0),
    ))
}
