//! ICPC problem packages, `legacy` and `2025-09`, with DOMjudge's additions.

mod case_settings;
mod data;
mod default_validator;
mod domjudge;
mod groups;
mod jury;
mod legacy_groups;
mod package;
mod self_checks;
mod settings;
pub(super) mod solutions;

use std::path::Path;

use anyhow::{Context, Result};

use super::folder::ProblemFolder;
use super::yaml;
use crate::files;
use crate::message::Remark;
use crate::outcome::Severity;
use crate::problem::cases::pair_cases;
use crate::problem::expectation::{read_solutions, solution_files};
use crate::problem::findings::Findings;
use crate::problem::model::IoFiles;
use crate::problem::{
    AuthorSolution, Case, CaseRules, Limits, Problem, Reference, SourceRules, TimeLimit,
    settings_files,
};
use package::{Package, TestData};
use settings::{Kind, Settings};

/// `path` is the package's `problem.yaml`.
pub fn read(folder: &ProblemFolder, path: &Path, findings: &mut Findings) -> Result<Problem> {
    let mut beside = files::children(folder.path)?;
    beside.retain(|other| !other.ends_with(domjudge::INI));
    settings_files::report_unread(folder.path, &beside, Some(path), findings);

    let settings: Settings = yaml::read(path, &SourceRules::default(), folder.encoding)?;
    let kind = settings
        .kind()
        .with_context(|| path.display().to_string())?;
    let found = jury::find(folder.path, kind, &settings.limits())?;
    let domjudge = domjudge::read(folder.path, folder.encoding)?;
    findings.add_caveats(found.caveats);
    findings.add_caveats(domjudge.caveats);
    let limits = limits(&settings, kind, domjudge.time_limit, findings);
    findings.add_caveats(yaml::unsupported(path, settings.unsupported_keys()));

    let sources = settings.source_rules(folder.path);
    let package = Package {
        data: folder.path.join("data"),
        kind,
        grading: settings.grading(),
        validator_flags: &settings.validator_flags.0,
        judging: &found.judging,
        jury: &found.jury,
        sources: &sources,
        encoding: folder.encoding,
    };
    let contents = data::list(&package.data)?;
    let check_folders = contents.check_folders.clone();
    let data = test_data(folder.path, contents, &package, limits, findings)?;
    let mut self_checks = Vec::new();
    for folder in check_folders {
        match self_checks::read(&folder, &data.cases, &package) {
            Ok(found) => self_checks.extend(found),
            Err(error) => findings.tell_author(Severity::Fault, Remark::error(&error)),
        }
    }
    let title = settings.title().cloned().or(domjudge.title);
    Ok(Problem {
        name: folder.name.to_owned(),
        title: title.unwrap_or_else(|| folder.name.to_owned()),
        folder: folder.path.to_owned(),
        solutions: solutions(folder.path, &package, &data.cases, findings)?,
        cases: data.cases,
        self_checks,
        limits,
        rules: CaseRules::default(),
        io_files: IoFiles::default(),
        maze_input: None,
        reference: Reference::Solution,
        judging: found.judging,
        jury: found.jury,
        scoring: data.scoring,
        max_score: data.max_score,
        sources,
        is_package: true,
        ..Problem::default()
    })
}

fn limits(
    settings: &Settings,
    kind: Kind,
    domjudge_seconds: Option<f64>,
    findings: &mut Findings,
) -> Limits {
    let written = settings.limits();
    let mut limits = written.of_cases(kind);
    if let Some(used) = domjudge_seconds {
        if let TimeLimit::Seconds(stated) = limits.time
            && stated != used
        {
            findings.caveat(Remark::TwoTimeLimits { used, stated });
        }
        limits.time = TimeLimit::Seconds(used);
    }
    limits
}

fn test_data(
    folder: &Path,
    contents: data::Contents,
    package: &Package,
    limits: Limits,
    findings: &mut Findings,
) -> Result<TestData> {
    for note in contents.notes {
        findings.tell_author(Severity::Note, note);
    }
    let cases = pair_cases(
        folder,
        &contents.case_files,
        package.judging,
        &Reference::Solution,
        limits,
        findings,
    );
    let data = data::arrange(cases, &contents.yaml_files, package)?;
    findings.add_caveats(contents.caveats);
    findings.add_caveats(data.caveats.clone());
    if data.max_score.is_none() {
        findings.caveat(Remark::UnboundedScores);
    }
    Ok(data)
}

fn solutions(
    folder: &Path,
    package: &Package,
    cases: &[Case],
    findings: &mut Findings,
) -> Result<Vec<AuthorSolution>> {
    let file = folder.join(solutions::FILE);
    let mut solutions = if package.kind.is_legacy {
        if file.is_file() {
            findings.caveat(Remark::NotInLegacyFormat { file });
        }
        read_solutions(folder, cases.len(), findings)?
    } else {
        let expected = solutions::read(&file, solution_files(folder)?, cases, package)?;
        findings.add_caveats(expected.caveats);
        expected.solutions
    };
    if package.grading.lower_is_better() {
        for rule in solutions
            .iter_mut()
            .flat_map(|solution| &mut solution.rules)
        {
            rule.is_partial = false;
        }
    }
    Ok(solutions)
}
