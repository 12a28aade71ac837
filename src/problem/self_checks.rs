//! Inputs and outputs that test the validators and the checker. Nobody is graded on them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::case::Case;
use crate::files;

#[derive(Clone, Debug)]
pub struct SelfCheck {
    /// Holds the input, and the answer if one is stored.
    pub case: Case,
    pub demand: Demand,
}

#[derive(Clone, Debug)]
pub enum Demand {
    InvalidInput,
    InvalidOutput(PathBuf),
    ValidOutput(PathBuf),
}

const INVALID_INPUT: &str = "invalid_input";
const INVALID_OUTPUT: &str = "invalid_output";
const VALID_OUTPUT: &str = "valid_output";
/// Files that go with a check, and are none themselves.
const COMPANIONS: [&str; 6] = ["ans", "yaml", "yml", "md", "desc", "hint"];

fn is_called(folder: &Path, name: &str) -> bool {
    files::name_of(folder).to_lowercase().trim_end_matches('s') == name
}

fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

pub fn is_folder_of_checks(folder: &Path) -> bool {
    let names = [INVALID_INPUT, INVALID_OUTPUT, VALID_OUTPUT];
    names.iter().any(|name| is_called(folder, name)) && folder.is_dir()
}

/// Whether its inputs have answers, as in an exercise on handling bad input.
pub fn holds_ordinary_cases(folder: &Path) -> bool {
    let is_answer = |path: &PathBuf| ["ans", "out"].contains(&&*extension(path));
    is_called(folder, INVALID_INPUT)
        && files::files_below(folder).is_ok_and(|paths| paths.iter().any(is_answer))
}

/// The checks in one such folder, named from there. An output without an input beside it is for the
/// one of `cases` that it, or its folder, is named after.
pub fn read(folder: &Path, blank: &Case, cases: &[Case]) -> Result<Vec<SelfCheck>> {
    let mut paths = files::files_below(folder)?;
    paths.retain(|path| {
        !COMPANIONS.contains(&&*extension(path))
            && !files::relative(path, folder).contains(".files/")
            && !files::name_of(path).to_lowercase().starts_with("readme")
    });
    let case_of = |input: PathBuf| Case {
        name: files::relative(&input.with_extension(""), folder),
        answer: Some(input.with_extension("ans")).filter(|answer| answer.is_file()),
        input,
        ..blank.clone()
    };
    if is_called(folder, INVALID_INPUT) {
        paths.retain(|path| extension(path) != "out");
        let check = |input| SelfCheck {
            case: case_of(input),
            demand: Demand::InvalidInput,
        };
        return Ok(paths.into_iter().map(check).collect());
    }
    let mut checks = Vec::new();
    for path in paths {
        if extension(&path) == "in" {
            let output = path.with_extension("out");
            anyhow::ensure!(output.is_file(), "{} does not exist", output.display());
            continue;
        }
        let input = path.with_extension("in");
        let case = if input.is_file() {
            case_of(input)
        } else {
            namesake(&path, folder, cases)?.clone()
        };
        let demand = if is_called(folder, INVALID_OUTPUT) {
            Demand::InvalidOutput(path)
        } else {
            Demand::ValidOutput(path)
        };
        checks.push(SelfCheck { case, demand });
    }
    Ok(checks)
}

fn namesake<'a>(output: &Path, folder: &Path, cases: &'a [Case]) -> Result<&'a Case> {
    let name = files::relative(&output.with_extension(""), folder);
    let named = |name: &Path| {
        let mut stored = cases.iter().filter(|case| case.recipe.is_none());
        stored.find(|case| case.name.eq_ignore_ascii_case(&name.to_string_lossy()))
    };
    Path::new(&name)
        .ancestors()
        .find_map(named)
        .with_context(|| {
            format!(
                "{} has no .in file beside it, and neither it nor its folder is named after a case",
                output.display()
            )
        })
}
