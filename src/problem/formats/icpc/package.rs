//! What the readers of `data/` are given, and what they yield.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::settings::{Grading, Kind};
use crate::message::Remark;
use crate::problem::formats::yaml;
use crate::problem::{Case, Group, Judging, Jury, SourceRules};
use crate::text::Encoding;

pub struct Package<'a> {
    /// The folder `data`.
    pub data: PathBuf,
    pub kind: Kind,
    pub grading: Grading,
    pub validator_flags: &'a [String],
    pub judging: &'a Judging,
    pub jury: &'a Jury,
    pub sources: &'a SourceRules,
    pub encoding: &'static Encoding,
}

impl Package<'_> {
    pub fn read_yaml<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<T> {
        yaml::read(path, self.sources, self.encoding)
    }
}

pub struct TestData {
    pub cases: Vec<Case>,
    pub scoring: Group,
    /// `None` if the package puts no bound on scores.
    pub max_score: Option<f64>,
    pub caveats: Vec<Remark>,
}

/// What a pass-fail problem is worth.
pub const PASS_FAIL_POINTS: f64 = 100.0;
