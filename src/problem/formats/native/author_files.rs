//! The author's solutions and self-checks. A fault in these is for `verify`, and stops no grading.

use std::path::Path;

use anyhow::Result;

use crate::files;
use crate::message::Remark;
use crate::outcome::Severity;
use crate::problem::expectation::{keep_expected, with_own_rules};
use crate::problem::findings::Findings;
use crate::problem::formats::folder::ProblemFolder;
use crate::problem::formats::icpc::solutions::{self, Scopes};
use crate::problem::self_checks::{self, holds_ordinary_cases, is_folder_of_checks};
use crate::problem::subtask::members_by_group;
use crate::problem::{AuthorSolution, Case, Problem, SelfCheck, Subtask};

pub fn solutions(
    folder: &ProblemFolder,
    cases: &[Case],
    subtasks: &[Subtask],
    findings: &mut Findings,
) -> Result<Vec<AuthorSolution>> {
    let mut found = with_own_rules(folder.path, cases.len())?;
    let members = members_by_group(cases);
    let group = |subtask: &Subtask| {
        let members = members.get(subtask.name.as_str()).cloned();
        (subtask.name.clone(), members.unwrap_or_default())
    };
    let scopes = Scopes {
        case_names: cases.iter().map(|case| case.name.clone()).collect(),
        groups: subtasks.iter().map(group).collect(),
    };
    let file = files::child(folder.path, "submissions").and_then(|submissions| {
        let names = ["submissions.yaml", "submissions.yml"];
        names
            .iter()
            .find_map(|name| files::child(&submissions, name))
    });
    if let Some(file) = file {
        match solutions::add_to_own_rules(&file, found.clone(), &scopes, folder.encoding) {
            Ok(expected) => {
                found = expected.solutions;
                for caveat in expected.caveats {
                    findings.tell_author(Severity::Warning, caveat);
                }
            }
            Err(error) => findings.tell_author(Severity::Fault, Remark::error(&error)),
        }
    }
    Ok(keep_expected(found, findings))
}

/// A check in a folder with a group's name is in that group.
pub fn self_checks(problem: &Problem, findings: &mut Findings) -> Result<Vec<SelfCheck>> {
    let mut checks = Vec::new();
    for folder in files::children(&problem.folder)? {
        if !is_folder_of_checks(&folder) {
            continue;
        }
        if holds_ordinary_cases(&folder) {
            findings.tell_author(Severity::Warning, Remark::ChecksAreCases { folder });
            continue;
        }
        match self_checks::read(&folder, &problem.blank_case(), &problem.cases) {
            Ok(found) => checks.extend(found),
            Err(error) => findings.tell_author(Severity::Fault, Remark::error(&error)),
        }
    }
    for SelfCheck { case, .. } in &mut checks {
        let folder = Path::new(&case.name).parent().and_then(Path::to_str);
        let group = folder.and_then(|name| problem.subtask(name));
        case.groups = Vec::from_iter(group.map(|group| group.name.clone()));
    }
    Ok(checks)
}
