//! ICPC problem packages, `legacy` and `2025-09`, with DOMjudge's additions.

mod case_settings;
mod data;
mod default_validator;
mod domjudge;
mod groups;
mod jury;
mod languages;
mod legacy_groups;
mod package;
mod settings;
mod solutions;
mod yaml;

use std::path::Path;

use anyhow::{Context, Result};

pub use languages::language_name;

use super::{Problem, SourceRules, TimeLimit};
use crate::outcome::Severity;
use crate::text::Encoding;
use package::Package;
use settings::{Kind, Settings};

/// `path` is the package's `problem.yaml`.
pub fn read(
    name: &str,
    folder: &Path,
    path: &Path,
    encoding: &'static Encoding,
) -> Result<Problem> {
    let settings: Settings = yaml::read(path, &SourceRules::default(), encoding)?;
    let kind = settings
        .kind()
        .with_context(|| path.display().to_string())?;
    let mut problem = without_data(name, folder, &settings, kind, encoding)?;
    problem.add_caveats(yaml::unsupported(path, settings.unsupported_keys()));
    let (jury, sources) = (problem.jury.clone(), problem.sources.clone());
    let package = Package {
        data: folder.join("data"),
        kind,
        grading: settings.grading(),
        validator_flags: &settings.validator_flags.0,
        jury: &jury,
        sources: &sources,
        encoding,
    };
    with_solutions(with_data(problem, &package)?, &package)
}

/// The problem's title, limits and programs.
fn without_data(
    name: &str,
    folder: &Path,
    settings: &Settings,
    kind: Kind,
    encoding: &'static Encoding,
) -> Result<Problem> {
    let limits = settings.limits();
    let found = jury::find(folder, kind, &limits)?;
    let domjudge = domjudge::read(folder, encoding)?;
    let mut problem = Problem {
        name: name.to_owned(),
        title: settings
            .title()
            .cloned()
            .or(domjudge.title)
            .unwrap_or_else(|| name.to_owned()),
        folder: folder.to_owned(),
        time_limit: domjudge
            .time_limit
            .map_or(limits.time(kind), TimeLimit::Seconds),
        running: limits.running(kind),
        sources: settings.source_rules(folder),
        jury: found.jury,
        is_package: true,
        ..Problem::default()
    };
    problem.add_caveats([found.caveats, domjudge.caveats].concat());
    if let (Some(used), Some(yaml::Positive(stated))) = (domjudge.time_limit, limits.time_limit)
        && used != stated
    {
        problem.caveat(format!(
            "DOMjudge's time limit of {used} s is used, but problem.yaml says {stated} s"
        ));
    }
    Ok(problem)
}

fn with_data(mut problem: Problem, package: &Package) -> Result<Problem> {
    let contents = data::list(&package.data)?;
    contents
        .notes
        .into_iter()
        .for_each(|note| problem.note(Severity::Note, note));
    let data = data::arrange(
        problem.pair_cases(&contents.case_files),
        &contents.yaml_files,
        package,
    )?;
    problem.add_caveats([contents.caveats, data.caveats].concat());
    if data.max_score.is_none() {
        problem.caveat(
            "scores have no known maximum, so no gradebook can scale them; give `range` or `max_score` a bound",
        );
    }
    Ok(Problem {
        cases: data.cases,
        scoring: data.scoring,
        max_score: data.max_score.unwrap_or(0.0),
        is_unbounded: data.max_score.is_none(),
        ..problem
    })
}

fn with_solutions(mut problem: Problem, package: &Package) -> Result<Problem> {
    let path = problem.folder.join(solutions::FILE);
    if package.kind.is_legacy {
        problem.read_solutions()?;
        if path.is_file() {
            problem.caveat(format!(
                "{} is not supported in the legacy format, and is not read",
                path.display()
            ));
        }
    } else {
        let expected = solutions::read(&path, problem.solution_files()?, &problem.cases, package)?;
        problem.solutions = expected.solutions;
        problem.add_caveats(expected.caveats);
    }
    if package.grading.lower_is_better() {
        problem
            .solutions
            .iter_mut()
            .flat_map(|solution| &mut solution.rules)
            .for_each(|rule| rule.is_partial = false);
    }
    Ok(problem)
}
