//! A driver asks for `maze.py`, and students hand in `maze (1).py` or `lab3.py`.

use std::sync::LazyLock;

use regex::Regex;

use super::file::SourceFile;
use super::part::Part;
use crate::files::{base_name, split_extension};
use crate::program::language::Language;
use crate::text::pattern;

/// A statement that asks for a file of the same program, in C, Rust and JavaScript.
static ASKS_FOR_FILE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"#\s*include\s*"([^"]+)"|\bmod\s+(\w+)\s*;|["']\./([^"']+)["']"#));
/// Python asks for the student's modules and for its own in the same words.
static ASKS_FOR_MODULES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^[ \t]*(?:from[ \t]+(?<module>\w+)[ \t]+import\b(?<names>.*)|import[ \t]+(?<modules>[\w, \t]+)(?:#.*)?$)",
    )
});
const STANDARD_MODULES: &str = include_str!("python_modules.txt");

/// Renames those of the student's files that must be the ones that `included` asks for.
pub fn give(own: &mut [&mut SourceFile], included: &[SourceFile], language: &Language) {
    let wanted = wanted(included, own, language);
    let is_missing = |name: &&String| {
        let mut files = own.iter().map(|file| &**file).chain(included);
        !files.any(|file| stands_for(&file.name, name, language))
    };
    let missing: Vec<&String> = wanted.iter().filter(is_missing).collect();
    for name in &missing {
        let free: Vec<usize> = (0..own.len())
            .filter(|&place| could_be(name, place, own, &wanted, language))
            .collect();
        let stem = split_extension(name).0.to_lowercase();
        let alike = free
            .iter()
            .find(|&&place| own[place].name.to_lowercase().contains(&stem));
        if let Some(&place) = alike.or(free.first().filter(|_| missing.len() == 1)) {
            own[place].name = if language.owns(name) {
                name.to_string()
            } else {
                format!("{name}.{}", split_extension(&own[place].name).1)
            };
        }
    }
}

/// Not a file that is known by its own name, nor one that asks for `name` itself, as a copy of the driver does.
fn could_be(
    name: &str,
    place: usize,
    own: &[&mut SourceFile],
    wanted: &[String],
    language: &Language,
) -> bool {
    let file = &*own[place];
    let is_same_kind =
        language.is_source(&file.name) == (language.is_source(name) || !language.owns(name));
    let part = Part::new(file, Some(language));
    let is_a_helper =
        place > 0 && Part::new(own[0], Some(language)).imports(&part) && !asks_for(own[0], name);
    is_same_kind
        && !is_a_helper
        && !asks_for(file, name)
        && !wanted
            .iter()
            .any(|name| stands_for(&file.name, name, language))
}

fn asks_for(file: &SourceFile, name: &str) -> bool {
    files_asked_for(&file.text)
        .chain(modules_asked_for(&file.text))
        .any(|asked| asked == name)
}

fn files_asked_for(text: &str) -> impl Iterator<Item = &str> {
    let statements = ASKS_FOR_FILE.captures_iter(text);
    statements.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
}

fn modules_asked_for(text: &str) -> impl Iterator<Item = &str> {
    let statements = ASKS_FOR_MODULES.captures_iter(text);
    statements
        .filter_map(|found| found.name("module").or(found.name("modules")))
        .flat_map(|list| list.as_str().split(','))
        .filter_map(|module| module.split_whitespace().next())
}

fn wanted(included: &[SourceFile], own: &[&mut SourceFile], language: &Language) -> Vec<String> {
    let mut names = Vec::new();
    for file in included {
        let files = files_asked_for(&file.text)
            .filter(|name| !name.contains('/') && (language.owns(name) || !name.contains('.')));
        let is_the_students =
            |module: &&str| !is_standard(module) || is_rewritten(module, &file.text, own);
        names.extend(
            files
                .chain(modules_asked_for(&file.text).filter(is_the_students))
                .map(str::to_owned),
        );
    }
    names.sort();
    names.dedup();
    names
}

fn is_standard(module: &str) -> bool {
    STANDARD_MODULES
        .split_whitespace()
        .any(|standard| standard == module)
}

/// In "write your own queue", `from queue import Queue` means the student's class, not Python's.
fn is_rewritten(module: &str, driver: &str, own: &[&mut SourceFile]) -> bool {
    let is_the_only_hope = modules_asked_for(driver).all(is_standard);
    let statements = ASKS_FOR_MODULES.captures_iter(driver);
    let mut names = statements
        .filter(|found| {
            found
                .name("module")
                .is_some_and(|name| name.as_str() == module)
        })
        .filter_map(|found| found.name("names"))
        .flat_map(|list| {
            list.as_str()
                .split(',')
                .filter_map(|name| name.split_whitespace().next())
        });
    let is_defined = |name: &str| {
        let heads = ["class {}:", "class {}(", "def {}("].map(|head| head.replace("{}", name));
        own.iter()
            .any(|file| heads.iter().any(|head| file.text.contains(head)))
    };
    is_the_only_hope && names.any(is_defined)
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
