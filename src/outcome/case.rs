//! One submission's result on one case.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;
use crate::message::{Message, as_words};
use crate::picture::Picture;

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
    /// The beginning of what the program printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// What students see of a public case, where the message holds something for staff alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
    /// A detail that only the HTML report shows. The other fields are then empty, so that no other
    /// report depends on whether that one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surplus: Option<Box<Detail>>,
}

impl CaseResult {
    /// Its detail, even if that is a surplus one.
    pub fn full_detail(&self) -> Option<&Detail> {
        let detail = self.detail.as_deref()?;
        Some(detail.surplus.as_deref().unwrap_or(detail))
    }
}
