//! What reports know of a problem.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::picture::Picture;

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
    /// Public and secret, for the HTML report alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub all_cases: Vec<Sample>,
    /// By the name of the case, for students who fail it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hints: BTreeMap<String, String>,
}

/// What a report shows of a case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    pub input: String,
    pub answer: String,
    /// Titled texts that students see in place of the input and the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown_instead: Option<Vec<Listing>>,
    /// The first few mazes of the input.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mazes: Vec<Picture>,
    /// The part of its only maze around the start, for failures that have no picture of their own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub close_up: Option<Picture>,
}
