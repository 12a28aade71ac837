//! All that goes into one build.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::file::{DataFile, SourceFile};
use super::java;
use super::members::Members;
use super::placement::{PlacedFile, is_java, place};
use crate::program::language::Language;

/// With a toolchain, this decides what is built and how it is started. To build a program another
/// way, change a copy of its plan; the cache tells the two apart.
#[derive(Clone, Debug, Serialize)]
pub struct BuildPlan {
    #[serde(skip)]
    pub language: Arc<Language>,
    pub files: Vec<PlacedFile>,
    /// Files that are not code, such as a word list. They lie in the working folder of the compiler
    /// and of each run.
    pub data: Vec<DataFile>,
    /// The files for the compiler's command line.
    pub units: Vec<String>,
    /// Other such lists, for when that one does not compile.
    pub fallback_units: Vec<Vec<String>>,
    pub entry: Entry,
    /// With placeholders, as a language's `compile`. If it is empty, the files are run as they are.
    pub build_command: Vec<String>,
    /// With placeholders, as a language's `run`.
    pub run_command: Vec<String>,
    /// They follow the toolchain's own in `{flags}`.
    pub extra_flags: Vec<String>,
    /// Leaves out the flags from `flag_choices`.
    pub without_choice: bool,
    /// Whether its commands are a problem's own. All that was built then lies in the working folder.
    pub is_project: bool,
}

/// Where a program starts.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// As the compiler sees it.
    pub file: String,
    /// Java's main class.
    pub class: String,
}

impl BuildPlan {
    /// The language's usual way to build these files.
    pub(super) fn new(language: &Arc<Language>, members: &Members) -> BuildPlan {
        let files = place(language, members);
        let units = units_of(files.iter().filter(|file| !file.is_spare));
        // What is needed was read from the text, which can mislead either way.
        let mut fallback_units = Vec::new();
        if units.len() > 1 {
            fallback_units.push(units[..1].to_vec());
        }
        let all_units = units_of(files.iter());
        if language.links && all_units.len() > units.len() {
            fallback_units.push(all_units);
        }
        BuildPlan {
            language: language.clone(),
            entry: Entry {
                file: files[0].name.clone(),
                class: main_class(&members.needed[0]).unwrap_or_else(|| "Main".into()),
            },
            files,
            data: Vec::new(),
            units,
            fallback_units,
            build_command: language.compile.clone(),
            run_command: language.run.clone(),
            extra_flags: Vec::new(),
            without_choice: false,
            is_project: false,
        }
    }

    pub fn of_one_file(language: &Arc<Language>, file: SourceFile) -> BuildPlan {
        BuildPlan::new(language, &Members::only(vec![file]))
    }

    pub fn entry_file(&self) -> Option<&PlacedFile> {
        self.files.iter().find(|file| file.name == self.entry.file)
    }

    /// Otherwise all the files that compiling leaves are the program.
    pub fn makes_an_executable(&self) -> bool {
        self.run_command
            .iter()
            .any(|word| word.contains("{program}"))
    }

    pub fn is_compiled_as_usual(&self) -> bool {
        self.extra_flags.is_empty() && self.build_command == self.language.compile
    }

    /// Flags that find a project's headers as its own build would, without hiding the system's.
    pub fn header_folders(&self) -> Vec<String> {
        let headers = self
            .files
            .iter()
            .filter(|file| !self.language.is_source(&file.name));
        let folders = headers
            .flat_map(|file| Path::new(&file.name).ancestors().skip(1))
            .filter_map(Path::to_str);
        let mut seen = BTreeSet::new();
        folders
            .filter(|folder| seen.insert(*folder))
            .map(|folder| format!("-idirafter./{folder}"))
            .collect()
    }
}

fn units_of<'a>(files: impl Iterator<Item = &'a PlacedFile>) -> Vec<String> {
    files
        .filter(|file| file.is_unit)
        .map(|file| format!("./{}", file.name))
        .collect()
}

fn main_class(entry: &SourceFile) -> Option<String> {
    if is_java(&entry.name) {
        java::outline(&entry.text).main_class
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::Key;
    use crate::program::language::Languages;

    fn plan(needed: &[&str], spare: &[&str]) -> BuildPlan {
        let file = |name: &&str| SourceFile {
            name: name.to_string(),
            text: String::new(),
            guess: None,
        };
        let members = Members {
            needed: needed.iter().map(file).collect(),
            spare: spare.iter().map(file).collect(),
        };
        let languages = Languages::load(None, crate::text::UTF_8).unwrap();
        BuildPlan::new(languages.named("c").unwrap(), &members)
    }

    #[test]
    fn a_project_is_tried_as_read_then_alone_then_whole() {
        let plan = plan(&["hw/lab.c", "hw/lib/q.h", "hw/q.C"], &["hw/draft.c"]);
        assert_eq!(plan.units, ["./lab.c", "./q.c"]);
        assert_eq!(
            plan.fallback_units,
            [&["./lab.c"][..], &["./lab.c", "./q.c", "./draft.c"]]
        );
        assert_eq!(plan.header_folders(), ["-idirafter./lib", "-idirafter./"]);
    }

    #[test]
    fn flags_change_the_key_and_the_name_of_a_lone_file_does_not() {
        let usual = plan(&["lab3.c"], &[]);
        let entry = usual.entry_file().unwrap();
        assert_eq!([&entry.name, &entry.original_name], ["main.c", "lab3.c"]);
        assert_eq!(Key::of(&usual), Key::of(&plan(&["other.c"], &[])));
        let sanitized = BuildPlan {
            extra_flags: vec!["-fsanitize=address".into()],
            ..usual.clone()
        };
        assert_ne!(Key::of(&usual), Key::of(&sanitized));
    }
}
