//! Reading the cause and the place of a crash from what a runtime or a sanitizer said.

use serde::{Deserialize, Serialize};

use crate::program::{Fault, Language, PlacedFile};

/// A stack trace with this many calls in the program's own files shows recursion.
const RECURSIVE_FRAMES: usize = 20;

/// It holds none of the program's words, which could echo a secret case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub fault: Fault,
    pub frame: Option<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Its place among the files of the build, since students with other names share records.
    pub file: usize,
    pub line: usize,
}

impl Frame {
    pub fn text(self, files: &[PlacedFile]) -> Option<&str> {
        files
            .get(self.file)?
            .text
            .lines()
            .nth(self.line.checked_sub(1)?)
    }
}

pub fn read(language: &Language, files: &[PlacedFile], stderr: &str) -> Option<Trace> {
    let symptoms = &language.symptoms;
    let exception = language.uncaught.find(stderr);
    let mut fault = symptoms
        .faults
        .iter()
        .find(|(_, pattern)| pattern.find(exception.unwrap_or(stderr)).is_some())
        .map_or(Fault::Unknown, |(fault, _)| *fault);
    if exception.is_none() && fault == Fault::Unknown {
        return None;
    }
    // Traces before the exception are of errors that the program survived.
    let start = match exception {
        Some(exception) if !symptoms.innermost_last => stderr.rfind(exception)?,
        _ => 0,
    };
    let mut frames: Vec<Frame> = symptoms
        .frame
        .find_pairs(&stderr[start..])
        .filter_map(|(path, line)| own_frame(files, path, line))
        .collect();
    if symptoms.innermost_last {
        frames.reverse();
    }
    let mut frame = frames.first().copied();
    if fault == Fault::StackOverflow {
        if !symptoms.sanitizer_flags.is_empty() && frames.len() < RECURSIVE_FRAMES {
            // One huge local array fills the stack too.
            fault = Fault::Unknown;
        }
        frame = most_repeated(&frames);
    }
    Some(Trace { fault, frame })
}

/// Where the stack runs out is chance, and the call that repeats is not.
fn most_repeated(frames: &[Frame]) -> Option<Frame> {
    let count = |frame: &Frame| frames.iter().filter(|other| *other == frame).count();
    frames
        .iter()
        .copied()
        .max_by_key(|frame| (count(frame), frame.line))
}

fn own_frame(files: &[PlacedFile], path: &str, line: &str) -> Option<Frame> {
    let frame = Frame {
        file: files
            .iter()
            .position(|file| !file.is_the_problems && is_path_of(path, &file.name))?,
        line: line.parse().ok()?,
    };
    frame.text(files).map(|_| frame)
}

fn is_path_of(path: &str, name: &str) -> bool {
    let path = path.trim_start_matches("./");
    if path.starts_with('/') {
        let is_a_library = ["/lib/", "/lib64/", "/include/"]
            .iter()
            .any(|folder| path.contains(folder));
        return !is_a_library && path.ends_with(&format!("/{name}"));
    }
    // Java's traces leave the folders out.
    path == name || name.ends_with(&format!("/{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Languages;

    fn trace(name: &str, stderr: &str) -> Option<(Fault, Option<usize>)> {
        let languages = Languages::load(None, crate::text::UTF_8).unwrap();
        let file = PlacedFile {
            name: name.into(),
            text: "\n".repeat(9),
            original_name: name.into(),
            is_unit: true,
            is_spare: false,
            is_the_problems: false,
        };
        let trace = read(languages.of_file(name).unwrap(), &[file], stderr)?;
        Some((trace.fault, trace.frame.map(|frame| frame.line)))
    }

    #[test]
    fn the_innermost_call_in_the_students_files_is_the_place() {
        let stderr = "Traceback (most recent call last):\n  File \"main.py\", line 9, in <module>\n  File \"main.py\", line 3, in f\n  File \"/usr/lib/python3/main.py\", line 5, in g\nIndexError: list index out of range\n";
        assert_eq!(trace("main.py", stderr), Some((Fault::BadIndex, Some(3))));
    }

    #[test]
    fn a_line_that_the_file_lacks_is_no_place() {
        let stderr = "thread 'main' panicked at ./main.rs:555666:1:\nattempt to divide by zero\n";
        assert_eq!(trace("main.rs", stderr), Some((Fault::DividesByZero, None)));
    }

    #[test]
    fn other_words_on_standard_error_are_no_trace() {
        assert_eq!(trace("main.c", "main.c:3: reached\n"), None);
    }
}
