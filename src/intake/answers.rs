//! Answer files, and the cases that they are named for.

use super::case_names::{CaseMatch, EXTENSIONS, preference};
use super::course::GradedProblem;
use super::layout::without_copy_number;
use super::matching::Placed;

/// Places in the list of a student's files.
pub struct Answers {
    pub by_case: Vec<Option<usize>>,
    /// Each file that lost, with the one that it lost to.
    pub passed_over: Vec<Rivals>,
}

pub struct Rivals {
    pub chosen: usize,
    pub other: usize,
    pub is_toss_up: bool,
}

/// `own` are the places of the files that are for this problem and can be read.
pub fn find(
    files: &[Placed],
    own: &[usize],
    graded: &GradedProblem,
    has_copy_numbers: bool,
) -> Answers {
    let case_of = |file: &Placed| {
        let as_a_copy = || {
            let found = graded.cases.find(&without_copy_number(file.inner))?;
            has_copy_numbers.then_some(CaseMatch {
                is_a_copy: true,
                ..found
            })
        };
        let as_the_only_answer = || {
            let preference = preference(file.inner)?;
            let is_alone =
                own.len() == 1 && EXTENSIONS[preference] != "txt" && !file.file.path.contains('/');
            let is_meant =
                graded.loaded.cases().len() == 1 && (file.likeness.is_some() || is_alone);
            is_meant.then_some(CaseMatch {
                case: 0,
                is_a_copy: false,
                extra_folders: usize::MAX,
                preference,
            })
        };
        graded
            .cases
            .find(file.inner)
            .or_else(as_a_copy)
            .or_else(as_the_only_answer)
    };
    let mut ranked: Vec<(CaseMatch, usize)> = own
        .iter()
        .filter_map(|&index| Some((case_of(&files[index])?, index)))
        .collect();
    ranked.sort_unstable();
    let mut answers = Answers {
        by_case: vec![None; graded.loaded.cases().len()],
        passed_over: Vec::new(),
    };
    for rivals in ranked.chunk_by(|a, b| a.0.case == b.0.case) {
        let (best, chosen) = rivals[0];
        answers.by_case[best.case] = Some(chosen);
        for &(found, other) in &rivals[1..] {
            let is_toss_up = found.preference == best.preference;
            answers.passed_over.push(Rivals {
                chosen,
                other,
                is_toss_up,
            });
        }
    }
    answers
}
