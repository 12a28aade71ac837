//! A problem, whatever its format was.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;
use tempfile::TempDir;

use super::case::{Case, CaseRules, Limits};
use super::expectation::AuthorSolution;
use super::jury::{Judging, Jury, Reference};
use super::scoring::Group;
use super::self_checks::SelfCheck;
use super::source_rules::SourceRules;
use super::subtask::{Subtask, members_by_group};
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
    pub self_checks: Vec<SelfCheck>,
    pub sources: SourceRules,
    /// Whether it is in another judge's format, which the authoring commands leave alone.
    pub is_package: bool,
    /// Holds `folder`, if the problem came as a zip.
    pub unpacked: Option<TempDir>,
    /// Holds the cases, if only they did.
    pub unpacked_data: Option<TempDir>,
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

    pub fn blank_case_in(&self, groups: &[String]) -> Case {
        Case {
            groups: groups.to_vec(),
            ..self.blank_case()
        }
    }

    /// As against the built-in solver, or an interactor that needs no answers.
    pub fn is_answered_by_solution(&self) -> bool {
        matches!(self.reference, Reference::Solution) && self.judging.interactor().is_none()
    }

    /// Whether a new input needs an accepted solution's answer. A checker may do without.
    pub fn needs_solutions_answers(&self) -> bool {
        let has_solution = self.solutions.iter().any(AuthorSolution::is_accepted);
        self.is_answered_by_solution() && (has_solution || self.judging.needs_answer_files())
    }

    /// Whether an accepted solution answers cases that recipes make.
    pub fn generates_answers(&self) -> bool {
        self.needs_solutions_answers() && self.cases.iter().any(|case| case.recipe.is_some())
    }

    pub fn subtask(&self, name: &str) -> Option<&Subtask> {
        let is_called = |subtask: &&Subtask| subtask.name.eq_ignore_ascii_case(name);
        self.subtasks.iter().find(is_called)
    }

    /// The group that `--group` names, or else the only one that has points.
    pub fn group_for_new_cases(&self, wanted: Option<&str>) -> Result<Option<&Subtask>> {
        let names = |separator| {
            let names: Vec<&str> = self.subtasks.iter().map(|group| &*group.name).collect();
            names.join(separator)
        };
        let scored: Vec<&Subtask> = self
            .subtasks
            .iter()
            .filter(|group| group.has_points)
            .collect();
        match (wanted, &scored[..]) {
            (None, _) if self.subtasks.is_empty() => Ok(None),
            (Some(_), _) if self.subtasks.is_empty() => bail!("{} has no [[group]]", self.name),
            (Some(name), _) => match self.subtask(name) {
                Some(group) => Ok(Some(group)),
                None => bail!("there is no group `{name}`; the groups are {}", names(", ")),
            },
            (None, [only]) => Ok(Some(only)),
            (None, _) => bail!(
                "say which group the cases are for: --group {}",
                names(" or ")
            ),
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
        let members = members_by_group(&self.cases);
        let is_empty = |subtask: &&Subtask| !members.contains_key(subtask.name.as_str());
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
