//! Laying a problem's own files, such as a driver, over a submission.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::file::{DataFile, SourceFile};
use super::handed_in::Source;
use super::members::members;
use super::part::Part;
use super::placement::is_java;
use super::plan::BuildPlan;
use super::tokens::{TokenKind, tokens};
use crate::files::{base_name, split_extension};
use crate::program::language::Language;
use crate::text::pattern;

/// A statement that asks for a file of the same program: in C, Rust, JavaScript and Python.
static ASKS_FOR_FILE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?mx) \#\s*include\s*"([^"]+)" | \bmod\s+(\w+)\s*; | ["']\./([^"']+)["']
        | ^\s*from\s+(\w+)\s+import\b | ^\s*import\s+(\w+)(?:\s+as\s+\w+)?\s*$"#,
    )
});

/// Python asks for its own modules in the same words.
#[rustfmt::skip]
const STANDARD_MODULES: [&str; 36] = [
    "__future__", "abc", "array", "ast", "bisect", "collections", "contextlib", "copy", "csv", "dataclasses", "decimal",
    "enum", "fractions", "functools", "heapq", "importlib", "inspect", "io", "itertools", "json", "math", "numpy",
    "operator", "os", "pathlib", "queue", "random", "re", "string", "sys", "threading", "time", "traceback", "types",
    "typing", "unittest",
];

/// The files that a problem adds to each submission in one language.
#[derive(Default)]
pub struct Included {
    pub code: Vec<SourceFile>,
    pub data: Vec<DataFile>,
}

impl Included {
    /// The file that starts the program, and calls the submission.
    pub fn driver(&self, language: &Language) -> Option<&SourceFile> {
        let sources = self
            .code
            .iter()
            .filter(|file| language.is_source(&file.name));
        let named = sources
            .clone()
            .find(|file| Part::new(file, Some(language)).is_called_main());
        named.or_else(|| {
            sources
                .clone()
                .find(|file| Part::new(file, Some(language)).has_main())
        })
    }

    pub fn replaces(&self, path: &str) -> bool {
        let is_namesake = |file: &SourceFile| base_name(&file.name) == base_name(path);
        self.code.iter().any(is_namesake)
    }
}

/// One of the student's files, and the form in which it joins the build.
struct Joining<'a> {
    handed_in: &'a SourceFile,
    file: SourceFile,
}

impl Source {
    /// `at_hand` are the student's other sources, any of which a driver may call.
    pub fn with_included(self, at_hand: &[SourceFile], included: &Included) -> Source {
        let language = &self.language;
        let driver = included.driver(language);
        let mut own = self.joining(at_hand, included);
        if let Some(driver) = driver {
            take_wanted_names(&mut own, included, language);
            if language.links && !is_java(&driver.name) {
                for (index, joining) in own.iter_mut().enumerate() {
                    rename_main(&mut joining.file.text, index, language);
                }
            }
        }
        let own_files = own.iter().map(|joining| joining.file.clone());
        let all: Vec<SourceFile> = included.code.iter().cloned().chain(own_files).collect();
        let handed_in_as = |name: &str| {
            let joining = own.iter().find(|joining| joining.file.name == name)?;
            Some(joining.handed_in)
        };
        let comes_first = |name: &str| {
            handed_in_as(name).is_none_or(|file| self.files.iter().any(|own| own.name == file.name))
        };
        let entry = driver.unwrap_or(&all[included.code.len()]);
        let mut plan = BuildPlan::new(language, &members(language, entry, &all, comes_first));
        let mut files = Vec::new();
        let mut spare_names = Vec::new();
        for placed in &mut plan.files {
            let Some(file) = handed_in_as(&placed.original_name) else {
                placed.is_the_problems = true;
                continue;
            };
            placed.original_name.clone_from(&file.name);
            if placed.is_spare {
                spare_names.push(file.name.clone());
            } else {
                files.push(file.clone());
            }
        }
        // Work that the driver finds no use for is still the work that is graded.
        if files.is_empty() {
            files.push(self.files[0].clone());
        }
        files.sort_by_key(|file| {
            (
                file.name != self.files[0].name,
                !language.is_source(&file.name),
            )
        });
        plan.data = [&self.plan.data[..], &included.data].concat();
        Source {
            language: language.clone(),
            files,
            spare_names,
            plan: Arc::new(plan),
        }
    }

    /// The student's files by their names from the entry's folder, the entry first.
    fn joining<'a>(&'a self, at_hand: &'a [SourceFile], included: &Included) -> Vec<Joining<'a>> {
        let entry = &self.files[0];
        let folder = &entry.name[..entry.name.len() - base_name(&entry.name).len()];
        let mut own: Vec<Joining> = Vec::new();
        for handed_in in self.files.iter().chain(at_hand) {
            let inner = handed_in.name.strip_prefix(folder);
            let mut name = inner.unwrap_or(base_name(&handed_in.name)).to_owned();
            if included.replaces(&name) {
                if !own.is_empty() {
                    continue;
                }
                // It is all the work that there is, so it joins under another name.
                name = format!("own_{name}");
            }
            let is_known =
                |other: &Joining| other.file.name == name || other.handed_in.name == handed_in.name;
            if self.language.owns(&name) && !own.iter().any(is_known) {
                let file = SourceFile {
                    name,
                    ..handed_in.clone()
                };
                own.push(Joining { handed_in, file });
            }
        }
        own
    }

    /// What is left of the build without the submission. `None` if the problem adds no code.
    pub fn problems_part(&self) -> Option<Source> {
        let mut plan = BuildPlan::clone(&self.plan);
        plan.files.retain(|file| file.is_the_problems);
        let is_left = |unit: &String| {
            plan.files
                .iter()
                .any(|file| *unit == format!("./{}", file.name))
        };
        plan.units = self
            .plan
            .units
            .iter()
            .filter(|unit| is_left(unit))
            .cloned()
            .collect();
        plan.fallback_units.clear();
        (!plan.units.is_empty()).then(|| Source {
            plan: Arc::new(plan),
            ..self.clone()
        })
    }
}

/// A driver asks for `maze.py`, and students hand in `maze (1).py` or `lab3.py`.
fn take_wanted_names(own: &mut [Joining], included: &Included, language: &Language) {
    let wanted = wanted_names(included, language);
    let is_missing = |name: &&String| {
        let names = own
            .iter()
            .map(|joining| &joining.file)
            .chain(&included.code);
        !names
            .into_iter()
            .any(|file| stands_for(&file.name, name, language))
    };
    let missing: Vec<&String> = wanted.iter().filter(is_missing).collect();
    for name in &missing {
        let is_free = |joining: &&mut Joining| {
            let own_name = &joining.file.name;
            let is_same_kind =
                language.is_source(own_name) == (language.is_source(name) || !language.owns(name));
            is_same_kind
                && !wanted
                    .iter()
                    .any(|name| stands_for(own_name, name, language))
        };
        let mut free: Vec<&mut Joining> = own.iter_mut().filter(is_free).collect();
        let stem = split_extension(name).0.to_lowercase();
        let alike = free
            .iter()
            .position(|joining| joining.file.name.to_lowercase().contains(&stem));
        let only_choice = (missing.len() == 1 && !free.is_empty()).then_some(0);
        if let Some(place) = alike.or(only_choice) {
            let file = &mut free[place].file;
            file.name = if language.owns(name) {
                name.to_string()
            } else {
                format!("{name}.{}", split_extension(&file.name).1)
            };
        }
    }
}

fn wanted_names(included: &Included, language: &Language) -> Vec<String> {
    let mut names = Vec::new();
    for file in &included.code {
        for found in ASKS_FOR_FILE.captures_iter(&file.text) {
            let name = found
                .iter()
                .skip(1)
                .flatten()
                .map(|name| name.as_str())
                .collect::<String>();
            let is_standard = found.get(4).or(found.get(5)).is_some()
                && STANDARD_MODULES.contains(&name.as_str());
            let is_code = language.owns(&name) || !name.contains('.');
            if is_code && !is_standard && !name.contains('/') && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

/// Whether a file is the one that a driver asks for, with or without its extension.
fn stands_for(path: &str, wanted: &str, language: &Language) -> bool {
    let is_in_package = path
        .split_once('/')
        .is_some_and(|(folder, _)| folder == wanted);
    base_name(path) == wanted
        || is_in_package
        || (language.is_source(path) && split_extension(path).0 == wanted)
}

/// Students keep the `main` with which they tried their functions out. No line moves.
fn rename_main(text: &mut String, index: usize, language: &Language) {
    let code = tokens(language, text);
    let is_main = |name: &str| name.eq_ignore_ascii_case("main");
    let name = language.entry.find(text).and_then(|found| {
        found
            .split(|c: char| !c.is_alphanumeric())
            .find(|word| is_main(word))
    });
    let ends: Vec<usize> = code
        .array_windows()
        .filter(|[word, next]| {
            word.kind == TokenKind::Word && Some(word.text) == name && next.text == "("
        })
        .map(|[word, _]| word.start + word.text.len())
        .collect();
    let mut renamed = String::with_capacity(text.len());
    let mut copied_to = 0;
    for end in ends {
        renamed += &format!("{}_not_used_{index}", &text[copied_to..end]);
        copied_to = end;
    }
    *text = renamed + &text[copied_to..];
}
