//! In a heap of files: which one starts the program, and which others belong to it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::language::{Language, Languages};
use super::source::SourceFile;
use crate::files::{base_name, natural_order, split_extension};
use crate::text::pattern;

/// Comments, and blocks that are compiled only on request.
static INACTIVE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)//[^\n]*|/\*.*?\*/|#\s*if(def|\s+0).*?#\s*(else|endif)"));

/// Tests, tools and old versions, by the names that people give them.
static AUXILIARY: LazyLock<Regex> = LazyLock::new(|| {
    let folders = "tests?|old|backup|build|target|dist";
    let names = "tests?([-_0-9][^/]*)?|[^/]*[-_.](tests?|spec|old|config)|[^/]* (copy|副本)|conftest|setup|gen|generator|checker|brute";
    pattern(&format!(r"(?i:(^|/)(({folders})/|({names})\.\w+$))|[a-z]Tests?\.java$"))
});

/// Whether a file stands for its whole folder.
fn is_package_file(file: &SourceFile) -> bool {
    matches!(base_name(split_extension(&file.name).0), "mod" | "__init__" | "index")
}

/// A file, with what has been learnt from its text.
pub struct Part<'a> {
    pub file: &'a SourceFile,
    language: Option<&'a Language>,
    has_main: bool,
    /// The words of its imports.
    imported: BTreeSet<String>,
}

impl<'a> Part<'a> {
    pub fn new(file: &'a SourceFile, language: Option<&'a Language>) -> Self {
        let has_main = language.is_some_and(|language| {
            language.is_source(&file.name) && language.entry.find(&INACTIVE.replace_all(&file.text, "")).is_some()
        });
        let imports = language
            .and_then(|language| language.imports.find_all(&file.text))
            .unwrap_or_else(|| INACTIVE.replace_all(&file.text, "").into_owned());
        let words = |separates: fn(char) -> bool| imports.split(separates).map(str::to_owned);
        // File names may hold hyphens and spaces, which identifiers do not.
        let imported =
            words(|c| !c.is_alphanumeric() && c != '_').chain(words(|c| "\"'/\\<>.\n".contains(c))).collect();
        Part { file, language, has_main, imported }
    }

    fn stem(&self) -> &str {
        base_name(split_extension(&self.file.name).0)
    }

    fn folder(&self) -> &str {
        &self.file.name[..self.file.name.len() - base_name(&self.file.name).len()]
    }

    pub fn is_main(&self) -> bool {
        ["main", "__main__", "index"].contains(&self.stem().to_lowercase().as_str())
    }

    pub fn has_main(&self) -> bool {
        self.has_main
    }

    fn links(&self) -> bool {
        self.language.is_some_and(|language| language.links)
    }

    fn is_auxiliary(&self) -> bool {
        AUXILIARY.is_match(&self.file.name)
    }

    fn imports(&self, other: &Part) -> bool {
        // A package is imported by its folder's name.
        let package = is_package_file(other.file).then(|| base_name(other.folder().trim_end_matches('/')));
        let is_named =
            [other.stem()].into_iter().chain(package).any(|name| !name.is_empty() && self.imported.contains(name));
        // A second main function cannot be linked in, and a file of the same name is another version.
        let is_rival = (other.links()
            && other.has_main
            && !self.file.includes(other.file)
            && other.language.is_some_and(|language| !language.headers.is_empty()))
            || (package.is_none() && base_name(&self.file.name) == base_name(&other.file.name));
        is_named && !is_rival && self.file.name != other.file.name
    }
}

/// The indices of the files that could start a program, likeliest first. `is_named` tells the files
/// that are named for the problem.
pub fn entries(languages: &Languages, files: &[SourceFile], is_named: impl Fn(&str) -> bool) -> Vec<usize> {
    let mut entries: Vec<usize> = (0..files.len()).filter(|&index| languages.is_program(&files[index].name)).collect();
    if entries.len() > 1 {
        let parts: Vec<Part> = files
            .iter()
            .map(|file| Part::new(file, languages.of_file(&file.name).map(|language| &**language)))
            .collect();
        entries.sort_by(|&a, &b| natural_order(split_extension(&files[a].name).0, split_extension(&files[b].name).0));
        entries.sort_by_cached_key(|&index| {
            let (part, is_named) = (&parts[index], is_named(&files[index].name));
            let cannot_start =
                part.file.text.trim().is_empty() || part.language.is_none() || (part.links() && !part.has_main);
            let outranks = |user: &&Part| !user.is_auxiliary() && (user.is_main() || !(is_named || part.is_main()));
            let is_module = !part.links() && parts.iter().filter(outranks).any(|user| user.imports(part));
            (
                cannot_start,
                part.is_auxiliary(),
                is_module,
                !is_named,
                !part.is_main(),
                !part.has_main,
                part.file.name.matches('/').count(),
            )
        });
    }
    entries
}

/// The entry, what it imports and, in languages that link, the sources beside it that have no main
/// function and for which `may_link` holds.
pub fn members(
    language: &Language,
    entry: &SourceFile,
    others: &[SourceFile],
    may_link: impl Fn(&str) -> bool,
) -> Vec<SourceFile> {
    let others: Vec<&SourceFile> =
        others.iter().filter(|file| file.name != entry.name && language.owns(&file.name)).collect();
    if others.is_empty() {
        return vec![entry.clone()];
    }
    let mended: Vec<SourceFile> =
        [entry].iter().chain(&others).map(|file| with_portable_includes(file, &others)).collect();
    let (entry, others) = (Part::new(&mended[0], Some(language)), Vec::from_iter(&mended[1..]));
    // Of two versions of a project, the one that holds the entry is meant.
    let distance = |file: &SourceFile| {
        let shared = file.name.split('/').zip(entry.file.name.split('/')).take_while(|(a, b)| a == b).count();
        (std::cmp::Reverse(shared), file.name.matches('/').count())
    };
    let is_nearest = |file: &&&SourceFile| {
        is_package_file(file)
            || others
                .iter()
                .all(|twin| base_name(&twin.name) != base_name(&file.name) || distance(twin) >= distance(file))
    };
    let mut waiting: Vec<Part> = others.iter().filter(is_nearest).map(|file| Part::new(file, Some(language))).collect();
    let is_linked = |part: &mut Part| {
        let is_beside = part.file.name.starts_with(entry.folder()) && (entry.is_auxiliary() || !part.is_auxiliary());
        language.links
            && language.is_source(&part.file.name)
            && !part.has_main
            && is_beside
            && may_link(&part.file.name)
    };
    let mut members: Vec<Part> = waiting.extract_if(.., is_linked).collect();
    members.insert(0, entry);
    let mut next = 0;
    while let Some(user) = members.get(next) {
        let imported: Vec<Part> = waiting.extract_if(.., |part| user.imports(part)).collect();
        members.extend(imported);
        next += 1;
    }
    members.into_iter().map(|part| part.file.clone()).collect()
}

/// Windows takes `#include "Lib\add.h"` for `lib/add.h`. Every folder of headers is searched, so
/// the file's true name is enough.
fn with_portable_includes(file: &SourceFile, project: &[&SourceFile]) -> SourceFile {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^([ \t]*#[ \t]*include[ \t]*")([^"\n]*)"#));
    let mend = |found: &regex::Captures| {
        let (written, wanted) = (&found[2], base_name(&found[2].replace('\\', "/")).to_owned());
        let is_right = project
            .iter()
            .any(|other| format!("/{}", other.name).ends_with(&format!("/{}", written.trim_start_matches(['.', '/']))));
        let meant = project
            .iter()
            .map(|other| base_name(&other.name))
            .find(|name| !is_right && name.eq_ignore_ascii_case(&wanted));
        format!("{}{}", &found[1], meant.unwrap_or(written))
    };
    SourceFile { text: INCLUDE.replace_all(&file.text, mend).into_owned(), ..file.clone() }
}
