//! A problem's files on disk, as cases.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::case::{Case, Limits};
use super::findings::Findings;
use super::jury::{Judging, Reference};
use super::naming::{Kind, is_public};
use super::pairing::{Pair, Pairing, pair};
use super::self_checks::{holds_ordinary_cases, is_folder_of_checks};
use crate::files;
use crate::message::Remark;

/// All that is below a problem's folder, but for the author's solutions, the included files and
/// the self-checks.
pub fn own_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::files_below(folder)?;
    for name in ["submissions", "include"] {
        if let Some(other) = files::child(folder, name) {
            paths.retain(|path| !path.starts_with(&other));
        }
    }
    for inner in files::children(folder)? {
        if is_folder_of_checks(&inner) && !holds_ordinary_cases(&inner) {
            paths.retain(|path| !path.starts_with(&inner));
        }
    }
    Ok(paths)
}

pub fn inner_names(folder: &Path, paths: &[PathBuf]) -> Vec<String> {
    paths
        .iter()
        .map(|path| files::relative(path, folder))
        .collect()
}

/// The cases among `paths`, in the order given, each named by its path from the problem's folder.
pub fn pair_cases(
    folder: &Path,
    paths: &[PathBuf],
    judging: &Judging,
    reference: &Reference,
    limits: Limits,
    findings: &mut Findings,
) -> Vec<Case> {
    let names = inner_names(folder, paths);
    let pairing = pair(&names, judging.needs_answer_files());
    report_leftovers(folder, paths, &pairing, findings);
    let is_solved_here = matches!(reference, Reference::MazeSolver(_));
    let case = |pair: &Pair| {
        let mut case = Case {
            name: pair.case_path.clone(),
            input: paths[pair.input].clone(),
            answer: pair.answer.map(|place| paths[place].clone()),
            limits,
            ..Case::default()
        };
        case.rules.is_public = is_public(&pair.case_path);
        // Beside `X.in` the reference is held only to `X.ans` or `X.out`: an `X.sol` may be a drawing.
        if is_solved_here && pair.kind == Kind::Own && !pair.is_in_own_style() {
            case.answer = None;
        } else if case.answer.is_none() {
            case.place_for_answer = pair
                .answer_path(&names[pair.input])
                .map(|path| folder.join(path));
        }
        case
    };
    pairing.cases.iter().map(case).collect()
}

fn report_leftovers(folder: &Path, paths: &[PathBuf], pairing: &Pairing, findings: &mut Findings) {
    let left_out: Vec<String> = pairing
        .left_out
        .iter()
        .map(|pair| files::relative(&paths[pair.input], folder))
        .collect();
    if !left_out.is_empty() {
        findings.caveat(Remark::OddlyNamed { files: left_out });
    }
    let stem = |path: &Path| path.with_extension("").to_string_lossy().to_lowercase();
    let answers = pairing
        .cases
        .iter()
        .chain(&pairing.left_out)
        .filter_map(|pair| pair.answer);
    let answered: FxHashSet<String> = answers.map(|place| stem(&paths[place])).collect();
    for path in paths {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_answer =
            (extension == "ans" || extension == "out") && files::name_of(path) != "a.out";
        if is_answer && !answered.contains(&stem(path)) {
            findings.caveat(Remark::AnswerWithoutInput { file: path.clone() });
        }
    }
}
