//! Names that are not people's.

use std::sync::LazyLock;

use regex::Regex;

use crate::files::split_extension;
use crate::intake::Course;
use crate::intake::archive::{archive_stem, is_archive};
use crate::text::pattern;

const EXERCISE: &str =
    "(lab|hw|homework|assignment|exercise|task|sheet|week|project|problem|作业|实验)[-_ ]?[0-9]*";

static HANDOUT: LazyLock<Regex> = LazyLock::new(|| {
    let words = "handouts?|starter|templates?|skeleton|instructions|readme|docs|materials|slides|statements?|examples?|samples?";
    pattern(&format!(
        "(?i)^({EXERCISE}[-_ ])?({words})([-_ ]?(code|files))?$"
    ))
});

static PROJECT_PART: LazyLock<Regex> = LazyLock::new(|| {
    let words = "_*main_*|src|source|code|lib|include|utils?|helpers?|tests?|solution|build|bin|out|old|submissions?";
    pattern(&format!("(?i)^({words}|{EXERCISE})$"))
});

/// The name of a file or folder, without what says its type.
pub fn stem(name: &str) -> &str {
    archive_stem(name).unwrap_or(split_extension(name).0)
}

/// What a teacher leaves beside the students' work.
pub fn is_handout(stem: &str) -> bool {
    HANDOUT.is_match(stem)
}

/// A folder that holds the class, whatever lies beside it.
pub fn is_class_folder(name: &str) -> bool {
    ["students", "submissions", "class", "abgaben"].contains(&name.to_lowercase().as_str())
}

pub fn is_generic(stem: &str) -> bool {
    PROJECT_PART.is_match(stem)
}

/// Whether a file is named as a part of one student's work, not for its author.
pub fn is_part_of_a_project(name: &str, course: &Course) -> bool {
    let is_header = course.languages.is_code(name) && !course.languages.is_program(name);
    let is_answer = course
        .graded
        .iter()
        .any(|graded| graded.cases.find(name).is_some());
    is_header || is_answer || is_generic(stem(name)) || course.names.find(stem(name)).is_some()
}

/// Whether a file that lies alone could be a student's work.
pub fn may_be_work(name: &str, course: &Course) -> bool {
    let extension = split_extension(name).1.to_lowercase();
    course.languages.is_program(name)
        || is_archive(name)
        || course.languages.is_program(stem(name)) && extension == "txt"
        || ["out", "ans", "ipynb"].contains(&extension.as_str())
}
