//! A problem's files on disk, as cases.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::naming::{Kind, is_public};
use super::pairing::{NewCase, Pair, Pairing, name_new_cases, pair};
use super::{Case, Problem};
use crate::files;
use crate::text::some_of;

impl Problem {
    /// All that is below its folder, but for the author's solutions.
    pub(super) fn own_files(&self) -> Result<Vec<PathBuf>> {
        let mut paths = files::files_below(&self.folder)?;
        if let Some(solutions) = files::child(&self.folder, "submissions") {
            paths.retain(|path| !path.starts_with(&solutions));
        }
        Ok(paths)
    }

    fn inner_names(&self, paths: &[PathBuf]) -> Vec<String> {
        paths
            .iter()
            .map(|path| files::relative(path, &self.folder))
            .collect()
    }

    /// The cases among `paths`, in the order given, each named by its path from the problem's folder.
    pub(super) fn pair_cases(&mut self, paths: &[PathBuf]) -> Vec<Case> {
        let names = self.inner_names(paths);
        let pairing = pair(&names, self.needs_answers());
        self.report_leftovers(paths, &pairing);
        let case = |pair: &Pair| {
            let mut case = Case {
                name: pair.case_path.clone(),
                input: paths[pair.input].clone(),
                answer: pair.answer.map(|place| paths[place].clone()),
                ..Case::default()
            };
            case.rules.is_public = is_public(&pair.case_path);
            // Beside `X.in` the reference is held only to `X.ans` or `X.out`: an `X.sol` may be a drawing.
            if self.maze.is_some() && pair.kind == Kind::Own && !pair.is_in_own_style() {
                case.answer = None;
            } else if case.answer.is_none() {
                case.place_for_answer = pair
                    .answer_path(&names[pair.input])
                    .map(|path| self.folder.join(path));
            }
            case
        };
        pairing.cases.iter().map(case).collect()
    }

    fn report_leftovers(&mut self, paths: &[PathBuf], pairing: &Pairing) {
        let left_out: Vec<String> = pairing
            .left_out
            .iter()
            .map(|pair| files::relative(&paths[pair.input], &self.folder))
            .collect();
        if !left_out.is_empty() {
            self.caveat(format!(
                "not used as cases, being named unlike the others: {}",
                some_of(&left_out)
            ));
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
                self.caveat(format!("{} has no input beside it", path.display()));
            }
        }
    }

    /// Unused paths for `count` more secret cases, named like the old ones.
    pub fn place_new_cases(&self, count: usize) -> Result<Vec<NewCase<PathBuf>>> {
        let new = name_new_cases(
            &self.inner_names(&self.own_files()?),
            self.needs_answers(),
            count,
        )?;
        let place = |new: NewCase<String>| NewCase {
            input: self.folder.join(new.input),
            answer: self.folder.join(new.answer),
        };
        Ok(new.into_iter().map(place).collect())
    }
}
