//! Giving a program's files the names that its compiler needs.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::file::SourceFile;
use super::java;
use super::members::Members;
use crate::files::{base_name, split_extension};
use crate::program::language::Language;
use crate::text;

/// A file as the compiler sees it.
#[derive(Clone, Debug, Serialize)]
pub struct PlacedFile {
    pub name: String,
    pub text: String,
    /// The name that it was handed in with. It changes nothing in a build, so it is in no key.
    #[serde(skip)]
    pub original_name: String,
    /// Whether it can go on the compiler's command line, which what others include cannot.
    pub is_unit: bool,
    /// Whether it only lies at hand, in case it is needed after all.
    pub is_spare: bool,
    /// Whether the problem added it, as it does a driver.
    pub is_the_problems: bool,
}

impl PlacedFile {
    pub fn as_it_is(file: &SourceFile, name: String) -> PlacedFile {
        let mut text = file.text.clone();
        declare_utf8(&mut text);
        PlacedFile {
            name,
            text,
            original_name: file.name.clone(),
            is_unit: false,
            is_spare: false,
            is_the_problems: false,
        }
    }
}

/// The entry comes first, and the spare files last. Of two that need the same name, the first is kept.
pub fn place(language: &Language, members: &Members) -> Vec<PlacedFile> {
    let all: Vec<&SourceFile> = members.needed.iter().chain(&members.spare).collect();
    let shared = shared_folder_length(&all);
    let is_included = |file| members.needed.iter().any(|other| other.includes(file));
    let mut taken = BTreeSet::new();
    let mut placed = Vec::new();
    for (index, file) in all.iter().enumerate() {
        let name = name_for_compiler(language, file, shared, all.len() == 1);
        let is_spare = index >= members.needed.len();
        if is_spare && !fits_a_file_system(&name) {
            continue;
        }
        if !taken.insert(name.clone()) {
            continue;
        }
        placed.push(PlacedFile {
            is_unit: index == 0 || (language.is_source(&file.name) && !is_included(file)),
            is_spare,
            ..PlacedFile::as_it_is(file, name)
        });
    }
    placed
}

pub fn is_java(name: &str) -> bool {
    split_extension(name).1.eq_ignore_ascii_case("java")
}

fn fits_a_file_system(path: &str) -> bool {
    path.len() < 1000 && path.split('/').all(|part| part.len() < 250)
}

/// `shared` is the length of the folders that all the program's files are in.
fn name_for_compiler(
    language: &Language,
    file: &SourceFile,
    shared: usize,
    is_alone: bool,
) -> String {
    let name = &file.name[shared..];
    if is_java(name) {
        return java::outline(&file.text).path;
    }
    if !language.is_source(name) {
        return name.to_owned();
    }
    // A lone file gets a name that no tool minds and no library module has. In upper case, an
    // extension can mean another language to the compiler.
    let (stem, extension) = split_extension(name);
    format!(
        "{}.{}",
        if is_alone { "main" } else { stem },
        extension.to_lowercase()
    )
}

/// The length of the folders, with their last `/`, that all the names begin with.
fn shared_folder_length(files: &[&SourceFile]) -> usize {
    let first = &files[0].name;
    let folders = &first[..first.len() - base_name(first).len()];
    let shared_with = |file: &&SourceFile| {
        let pairs = folders
            .split_inclusive('/')
            .zip(file.name.split_inclusive('/'));
        pairs
            .take_while(|(a, b)| a == b)
            .map(|(folder, _)| folder.len())
            .sum()
    };
    files.iter().map(shared_with).min().unwrap_or(0)
}

/// The text is UTF-8 by now, whatever a Python coding line says.
fn declare_utf8(text: &mut String) {
    static CODING: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r"\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)"));
    if text.lines().take(2).any(|line| line.contains("coding"))
        && let Some(name) = CODING.captures(text).and_then(|found| found.get(1))
    {
        text.replace_range(name.range(), "utf-8");
    }
}
