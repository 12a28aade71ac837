//! A problem, whatever its format was.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use tempfile::TempDir;

use super::case::{Case, CaseRules, Limits};
use super::expectation::AuthorSolution;
use super::jury::{Judging, Jury, Reference};
use super::scoring::Group;
use super::source_rules::SourceRules;
use super::subtask::Subtask;
use crate::maze::Spec;
use crate::text::Diagnostic;

/// What a problem is worth unless it says otherwise.
pub const DEFAULT_POINTS: f64 = 100.0;

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub title: String,
    pub folder: PathBuf,
    pub cases: Vec<Case>,
    /// As the problem states them. A run goes by its case's own.
    pub limits: Limits,
    /// For an input that is not among the cases.
    pub rules: CaseRules,
    pub io_files: IoFiles,
    /// How mazes are written in its inputs, for making and shrinking them. Whether they also give
    /// the answers is up to `reference`.
    pub maze_input: Option<Arc<Spec>>,
    pub reference: Reference,
    pub judging: Judging,
    pub jury: Jury,
    pub scoring: Group,
    /// The groups that `problem.toml` lists. Other formats have only `scoring`.
    pub subtasks: Vec<Subtask>,
    /// `None` if scores have no known maximum.
    pub max_score: Option<f64>,
    pub solutions: Vec<AuthorSolution>,
    pub sources: SourceRules,
    /// Whether it is in another judge's format, which the authoring commands leave alone.
    pub is_package: bool,
    /// Holds `folder`, if the problem came as a zip.
    pub unpacked: Option<TempDir>,
}

/// The files that a program uses in place of standard input and output.
#[derive(Clone, Debug, Default, Serialize)]
pub struct IoFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl Problem {
    /// A case for an input that is in no file, such as a generated one.
    pub fn blank_case(&self) -> Case {
        Case {
            limits: self.limits,
            rules: self.rules.clone(),
            ..Case::default()
        }
    }

    /// The mazes that a case in all of these groups may hold.
    pub fn mazes_in(&self, groups: &[String]) -> Option<Spec> {
        let mut spec = Spec::clone(self.maze_input.as_ref()?);
        let own = self
            .subtasks
            .iter()
            .filter(|own| groups.contains(&own.name));
        let limits = own.filter_map(|subtask| subtask.max_size);
        spec.promises.max_size = limits.chain(spec.promises.max_size).min();
        Some(spec)
    }

    /// The fault of the first group that has no cases yet.
    pub fn empty_group(&self) -> Option<Diagnostic> {
        let is_empty = |subtask: &&Subtask| {
            let is_member = |case: &Case| case.groups.contains(&subtask.name);
            !self.cases.iter().any(is_member)
        };
        let subtask = self.subtasks.iter().find(is_empty)?;
        let cause = format!(
            "group `{}`: no case is named like `{}`; give it `generate`, or fill it with `gen --group`",
            subtask.name,
            subtask.pattern()
        );
        Some(Diagnostic::at(
            &subtask.place.file,
            subtask.place.line,
            cause,
        ))
    }
}
