//! The author's solutions, each in the folder for the verdict that the package gives it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;

use super::groups::{CaseSettings, Layout};
use crate::check::{Award, Ruling};
use crate::export::package_settings::yaml;
use crate::export::programs::{plain_name, program_files};
use crate::export::{Destination, Warnings};
use crate::files;
use crate::grade::{PreparedProblem, TestedProgram, Timing};
use crate::outcome::Verdict;
use crate::problem::AuthorSolution;
use crate::program::Built;
use crate::text::some_of;

const ACCEPTED: &str = "accepted";
const PARTIAL: &str = "partially_accepted";

/// An entry of `submissions.yaml`.
#[derive(Serialize)]
#[serde(untagged)]
enum Demand {
    Verdicts { permitted: [&'static str; 4] },
    Score { score: [f64; 2] },
}

pub fn write(
    prepared: &PreparedProblem,
    layout: &Layout,
    package: &Destination,
    warnings: &mut Warnings,
) -> Result<()> {
    let solutions = &prepared.problem.solutions;
    let folders = solutions
        .par_iter()
        .map(|solution| folder_of(prepared, layout, solution));
    let folders: Vec<Option<&str>> = folders.collect();
    let mut demands = BTreeMap::new();
    let mut taken = BTreeSet::new();
    for (solution, folder) in solutions.iter().zip(folders) {
        let Some(folder) = folder else {
            warnings.push(format!(
                "{} is left out, since no folder of a package fits it",
                solution.name
            ));
            continue;
        };
        let name = copy(prepared, solution, folder, &mut taken, package)?;
        let mut of_the_whole = solution.rules.iter().filter(|rule| rule.scope.is_none());
        if let Some((least, most)) = of_the_whole.find_map(|rule| rule.score)
            && folder == PARTIAL
        {
            demands.insert(
                name,
                Demand::Score {
                    score: [least, most],
                },
            );
        }
        // Only the first failure counts for us, and the format would otherwise allow no other kind.
        if ![ACCEPTED, PARTIAL].contains(&folder) {
            let permitted = ["AC", "WA", "TLE", "RTE"];
            demands.insert(folder.to_owned(), Demand::Verdicts { permitted });
        }
    }
    let has_scope =
        |solution: &&AuthorSolution| solution.rules.iter().any(|rule| rule.scope.is_some());
    let scoped = Vec::from_iter(
        solutions
            .iter()
            .filter(has_scope)
            .map(|solution| &solution.name),
    );
    if !scoped.is_empty() {
        warnings.push(format!(
            "what these must get on single groups or cases is left out: {}",
            some_of(&scoped)
        ));
    }
    if demands.is_empty() {
        return Ok(());
    }
    package.write("submissions/submissions.yaml", yaml(&demands)?)
}

fn folder_for(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Wa => Some("wrong_answer"),
        Verdict::Tle => Some("time_limit_exceeded"),
        Verdict::Rte | Verdict::Mle | Verdict::Ole => Some("run_time_error"),
        _ => None,
    }
}

fn folder_of(
    prepared: &PreparedProblem,
    layout: &Layout,
    solution: &AuthorSolution,
) -> Option<&'static str> {
    if solution.is_accepted() {
        return Some(ACCEPTED);
    }
    let mut of_the_whole = solution.rules.iter().filter(|rule| rule.scope.is_none());
    let declared = of_the_whole.find_map(|rule| {
        match rule.overall.as_deref().or(rule.required.as_deref())? {
            [verdict] => folder_for(*verdict),
            _ => None,
        }
    });
    if declared.is_some() && !layout.is_scoring {
        return declared;
    }
    match try_out(prepared, layout, solution) {
        Ok(Some(PARTIAL)) => Some(PARTIAL),
        Ok(observed) => declared.or(observed),
        Err(_) => declared,
    }
}

/// With scores, a wrong solution that earns some is accepted in part. Only the cases that decide run.
fn try_out(
    prepared: &PreparedProblem,
    layout: &Layout,
    solution: &AuthorSolution,
) -> Result<Option<&'static str>> {
    let program = TestedProgram::new(
        prepared,
        Cow::Owned(prepared.source_of(solution)?),
        Timing::Stated,
    )?;
    ensure!(
        matches!(program.built()?, Built::Ready(_)),
        "it does not compile"
    );
    let rulings = vec![OnceCell::new(); prepared.cases.len()];
    let ruling = |case: usize| -> &Ruling {
        rulings[case].get_or_init(|| {
            let record = program.run_case(&prepared.cases[case]);
            record.map_or(Ruling::of(Verdict::Je), |record| record.ruling)
        })
    };
    let mut verdicts = (0..rulings.len()).map(|case| ruling(case).verdict);
    let Some(failure) = verdicts.find(|verdict| *verdict != Verdict::Ac) else {
        return Ok(None);
    };
    let passes = |case: usize, settings: &CaseSettings| {
        let earns_a_part =
            matches!(ruling(case).award, Some(Award::Fraction(share)) if share > 0.0);
        ruling(case).verdict == Verdict::Ac || (earns_a_part && settings.allows_a_part)
    };
    if layout.is_scoring && layout.secret.is_accepted(&passes) {
        return Ok(Some(PARTIAL));
    }
    Ok(folder_for(failure))
}

/// Returns its name from `submissions/`.
fn copy(
    prepared: &PreparedProblem,
    solution: &AuthorSolution,
    folder: &str,
    taken: &mut BTreeSet<String>,
    package: &Destination,
) -> Result<String> {
    let sources = program_files(prepared, &solution.path)?;
    let mut name = format!("{folder}/{}", plain_name(&files::name_of(&solution.path)));
    if solution.language.as_deref() == Some("python2") && name.ends_with(".py") {
        name.push('2');
    }
    if let [only] = &sources[..]
        && solution.path.is_file()
        && taken.insert(name.clone())
    {
        package.write(&format!("submissions/{name}"), &only.content)?;
        return Ok(name);
    }
    // A folder lets a file keep its name, which a Java class needs.
    name = files::split_extension(&name).0.to_owned();
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    for file in sources {
        package.write(&format!("submissions/{name}/{}", file.name), file.content)?;
    }
    Ok(name)
}
