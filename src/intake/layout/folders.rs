//! `ann/…`: a folder for each student. A program or archive beside the folders is a student too.

use super::claim::Claim;
use super::flat;
use super::vocabulary::{is_handout, is_part_of_a_project};
use crate::intake::Course;
use crate::intake::archive::is_archive;
use crate::intake::listing::is_hidden;

pub fn may_be_a_student(folder: &str) -> bool {
    !["", "..", "__pycache__"].contains(&folder) && !is_hidden(folder) && !is_handout(folder)
}

pub fn claims(paths: &[&str], course: &Course) -> Vec<Option<Claim>> {
    // Beside the folders, `main.py` or `maze.py` is the teacher's.
    let is_loose_work = |path: &str| {
        !path.contains('/') && (is_archive(path) || !is_part_of_a_project(path, course))
    };
    let loose: Vec<&str> = paths
        .iter()
        .map(|path| if is_loose_work(path) { *path } else { "" })
        .collect();
    let claim = |(path, as_loose): (&&str, Option<Claim>)| match path.split_once('/') {
        Some((folder, inner)) if may_be_a_student(folder) => Some(Claim {
            student: folder.to_owned(),
            path: inner.to_owned(),
            ..Claim::default()
        }),
        _ => as_loose,
    };
    paths
        .iter()
        .zip(flat::claims(&loose, course))
        .map(claim)
        .collect()
}
