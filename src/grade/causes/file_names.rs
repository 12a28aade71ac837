//! Putting the student's own file names back into a compiler's log.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::program::PlacedFile;
use crate::text::pattern;

/// A path where a compiler names a place: before a colon or a bracket.
static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\./)*([\w./+-]+)(:|\(\d)"));

pub fn in_own_names(log: &str, files: &[PlacedFile]) -> String {
    let rename = |found: &Captures| match files.iter().find(|file| file.name == found[1]) {
        Some(file) => format!("{}{}", file.original_name, &found[2]),
        None => found[0].to_owned(),
    };
    PLACE.replace_all(log, rename).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_places_in_the_students_files_are_renamed() {
        let file = PlacedFile {
            name: "main.c".into(),
            text: String::new(),
            original_name: "lab 3.c".into(),
            is_unit: true,
            is_spare: false,
            is_the_problems: false,
        };
        assert_eq!(
            in_own_names(
                "./main.c:1:2: x = main.c; /usr/main.c:4 domain.c:5",
                &[file]
            ),
            "lab 3.c:1:2: x = main.c; /usr/main.c:4 domain.c:5"
        );
    }
}
