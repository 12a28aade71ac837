//! One case: its files, its limits and the rules that decide its verdict.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::recipe::Recipe;
use super::scoring::Awards;
use crate::files;

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    /// Empty if it has a recipe. `PreparedCase` gives the text of either kind.
    pub input: PathBuf,
    /// What makes it, if it is in no file.
    pub recipe: Option<Recipe>,
    /// The names of the [`Subtask`](super::Subtask)s that it is in.
    pub groups: Vec<String>,
    pub answer: Option<PathBuf>,
    /// Where the answer belongs, if there is none yet.
    pub place_for_answer: Option<PathBuf>,
    pub limits: Limits,
    pub rules: CaseRules,
    /// A folder whose files are copied beside the program.
    pub files: Option<PathBuf>,
    pub validator_arguments: Vec<ValidatorArguments>,
    /// For students who fail it, even if it is secret.
    pub hint: Option<String>,
    /// What students see of it if it is public, where that is not its input and answer.
    pub shown_instead: Option<Vec<ShownFile>>,
    /// Its score when accepted, and when not.
    pub worth: f64,
    pub rejected_score: f64,
    pub awards: Awards,
    /// The later cases that are not run unless this one is accepted.
    pub blocks: Vec<Range<usize>>,
}

impl Case {
    pub fn is_in_all(&self, groups: &[String]) -> bool {
        groups.iter().all(|group| self.groups.contains(group))
    }

    /// For the author's eyes: its file, or the line that makes it.
    pub fn origin(&self) -> String {
        match &self.recipe {
            Some(Recipe { line, place, .. }) => format!("{}:{}: `{line}`", place.file, place.line),
            None => self.input.display().to_string(),
        }
    }

    /// For the author's eyes: its name, with the line that makes it.
    pub fn title(&self) -> String {
        match &self.recipe {
            Some(recipe) => format!("{} ({})", self.name, recipe.line),
            None => self.name.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub time: TimeLimit,
    pub memory_mib: u64,
    pub output_mib: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            time: TimeLimit::Seconds(2.0),
            memory_mib: 256,
            output_mib: 64,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TimeLimit {
    Seconds(f64),
    /// The slowest of the author's timed runs, times `factor`, up to a multiple of `resolution`.
    Derived {
        factor: f64,
        resolution: f64,
    },
}

#[derive(Clone, Debug)]
pub struct ShownFile {
    pub title: &'static str,
    pub path: PathBuf,
}

#[derive(Clone, Debug)]
pub struct ValidatorArguments {
    /// The name of the validator that gets them. Without one, all do.
    pub validator: Option<String>,
    pub words: Vec<String>,
}

impl ValidatorArguments {
    pub fn is_for(&self, validator: &Path) -> bool {
        let file_name = files::name_of(validator);
        self.validator
            .as_deref()
            .is_none_or(|name| name == file_name || name == files::split_extension(&file_name).0)
    }
}

/// What decides a case's verdict, besides its files.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseRules {
    pub is_public: bool,
    pub compare: Compare,
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    pub scale: Scale,
    /// Whether an ICPC validator may leave a score beside a wrong answer. The score does not count.
    pub allows_score_on_rejection: bool,
}

/// The numbers with which a testlib checker gives a case full marks.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scale {
    /// After `points`.
    pub points: f64,
    /// In `partially correct (n)`.
    pub partial: f64,
}

impl Default for Scale {
    fn default() -> Scale {
        Scale {
            points: 1.0,
            partial: 100.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Compare {
    pub spacing: Spacing,
    pub ignores_case: bool,
    /// Whether text such as "Enter the size:" may stand around the answer.
    pub allows_prompts: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    #[default]
    Tokens,
    Lines,
    Exact,
    /// Token by token, with every run of whitespace the same too.
    #[serde(skip_deserializing)]
    Kept,
    /// Token by token, each on the same line. Empty lines do not count.
    #[serde(skip_deserializing)]
    TokensByLine,
    /// Every byte, but for the last line end.
    #[serde(skip_deserializing)]
    WholeLines,
}

impl Compare {
    pub fn by(spacing: Spacing) -> Compare {
        Compare {
            spacing,
            ..Compare::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    pub exact_integers: bool,
}
