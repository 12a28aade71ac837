//! What can be wrong with a problem's inputs.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::maze_checks;
use super::recipe_checks::unsteady_generators;
use super::validator::Validator;
use crate::cache::Key;
use crate::files;
use crate::grade::{PreparedCase, PreparedProblem};
use crate::message::{Remark, Untidiness};
use crate::outcome::{Finding, Severity};
use crate::problem::{Case, Problem, Spacing};
use crate::text::Encoding;

pub fn check(prepared: &PreparedProblem) -> Vec<Finding> {
    let problem = prepared.problem;
    let finding = |severity, remark| Finding::new(severity, &problem.name, remark);
    let mut findings: Vec<Finding> = Validator::all(prepared)
        .par_iter()
        .flat_map_iter(Validator::check_all)
        .collect();
    let mut warnings = untidy(problem);
    warnings.extend(duplicates(prepared));
    warnings.extend(unsteady_generators(prepared));
    if let Some(spec) = &problem.maze_input {
        let faults = maze_checks::faults(prepared).into_iter();
        findings.extend(faults.map(|fault| finding(Severity::Fault, fault)));
        warnings.extend(maze_checks::weaknesses(prepared, spec));
    }
    findings.extend(
        warnings
            .into_iter()
            .map(|warning| finding(Severity::Warning, warning)),
    );
    findings
}

fn untidy(problem: &Problem) -> Vec<Remark> {
    let flaws: Vec<Option<Untidiness>> = problem
        .cases
        .par_iter()
        .map(|case| first_flaw(problem, case))
        .collect();
    let mut by_flaw = BTreeMap::<Untidiness, Vec<String>>::new();
    for (case, flaw) in problem.cases.iter().zip(flaws) {
        if let Some(flaw) = flaw {
            by_flaw
                .entry(flaw)
                .or_default()
                .push(files::relative(&case.input, &problem.folder));
        }
    }
    by_flaw
        .into_iter()
        .map(|(flaw, files)| Remark::UntidyInputs { flaw, files })
        .collect()
}

fn first_flaw(problem: &Problem, case: &Case) -> Option<Untidiness> {
    if case.rules.compare.spacing == Spacing::Exact {
        return None;
    }
    let bytes = std::fs::read(&case.input).ok()?;
    let has = |part: &[u8]| memchr::memmem::find(&bytes, part).is_some();
    let spaces_are_cells = problem
        .maze_input
        .as_ref()
        .is_some_and(|spec| spec.has_space_cells());
    // A blank line may follow each layer, and so the last.
    let has_layers = problem
        .maze_input
        .as_ref()
        .is_some_and(|spec| spec.has_layers());
    if Encoding::for_bom(&bytes).is_some() {
        Some(Untidiness::ByteOrderMark)
    } else if str::from_utf8(&bytes).is_err() {
        Some(Untidiness::NotUtf8)
    } else if has(b"\r") {
        Some(Untidiness::CarriageReturns)
    } else if !bytes.is_empty() && !bytes.ends_with(b"\n") {
        Some(Untidiness::NoFinalLineEnd)
    } else if !spaces_are_cells && (has(b" \n") || has(b"\t\n")) {
        Some(Untidiness::TrailingSpaces)
    } else if !problem.is_package && !has_layers && bytes.ends_with(b"\n\n") {
        Some(Untidiness::BlankLines)
    } else {
        None
    }
}

/// A package's groups share cases on purpose, so there only copies within one folder count.
fn duplicates(prepared: &PreparedProblem) -> Option<Remark> {
    let problem = prepared.problem;
    let key = |data: &PreparedCase| {
        let folder = if problem.is_package {
            data.case.input.parent()
        } else {
            None
        };
        let input = Key::of_bytes(&data.input().ok()?);
        Some(Key::of(&(
            folder.map(Path::to_string_lossy),
            input,
            &data.case.rules.arguments,
        )))
    };
    let keys: Vec<Option<Key>> = prepared.cases.par_iter().map(key).collect();
    let name = |case: &Case| match case.recipe {
        Some(_) => case.title(),
        None => files::relative(&case.input, &problem.folder),
    };
    let mut first_with = rustc_hash::FxHashMap::default();
    let mut pairs = Vec::new();
    for (key, case) in keys.into_iter().zip(&problem.cases) {
        let Some(key) = key else { continue };
        let first = *first_with.entry(key).or_insert(case);
        if name(first) != name(case) {
            pairs.push(format!("{} = {}", name(case), name(first)));
        }
    }
    (!pairs.is_empty()).then_some(Remark::DuplicateInputs { pairs })
}
