//! The files that belong to a program, given the one that starts it.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::Regex;

use super::file::SourceFile;
use super::part::{Part, is_auxiliary};
use super::symbols::Symbols;
use crate::files::base_name;
use crate::program::language::Language;
use crate::text::pattern;

/// A program's files, as far as their text tells.
pub struct Members {
    /// The entry, what it imports and, in languages that link, the sources that define what it lacks.
    pub needed: Vec<SourceFile>,
    /// Others that it could turn out to need. They are at hand, so a broken draft does no harm and
    /// an import that was missed still works.
    pub spare: Vec<SourceFile>,
}

impl Members {
    pub fn only(needed: Vec<SourceFile>) -> Members {
        Members {
            needed,
            spare: Vec::new(),
        }
    }
}

/// Files for which `is_own` holds are tried first.
pub fn members(
    language: &Language,
    entry: &SourceFile,
    others: &[SourceFile],
    is_own: impl Fn(&str) -> bool,
) -> Members {
    let mut others: Vec<&SourceFile> = others
        .iter()
        .filter(|file| file.name != entry.name && language.owns(&file.name))
        .collect();
    if others.is_empty() {
        return Members::only(vec![entry.clone()]);
    }
    // Of two versions of a project, the one that holds the entry is meant.
    others.sort_by_cached_key(|file| {
        let shared = file
            .name
            .split('/')
            .zip(entry.name.split('/'))
            .take_while(|(a, b)| a == b)
            .count();
        (
            Reverse(shared),
            !is_own(&file.name),
            is_auxiliary(&file.name),
            file.name.matches('/').count(),
            file.name.len(),
        )
    });
    let mended: Vec<SourceFile> = [entry]
        .iter()
        .chain(&others)
        .map(|file| with_portable_includes(file, &others))
        .collect();
    let mut parts = mended.iter().map(|file| Part::new(file, Some(language)));
    let mut project = Project {
        members: Vec::new(),
        waiting: Vec::new(),
        twins: Vec::new(),
        symbols: Symbols::default(),
    };
    let entry = parts.next().expect("the entry comes first");
    project.waiting = parts.collect();
    project.add(entry);
    while let Some(next) = project.next_needed() {
        let part = project.waiting.remove(next);
        project.add(part);
    }
    let needed: Vec<SourceFile> = project
        .members
        .iter()
        .map(|part| part.file.clone())
        .collect();
    let could_join = |part: &&Part| match language.links {
        true => !part.has_main() && !is_auxiliary(&part.file.name),
        false => needed.len() > 1,
    };
    let spare = project
        .twins
        .iter()
        .chain(&project.waiting)
        .filter(could_join)
        .map(|part| part.file.clone())
        .collect();
    Members { needed, spare }
}

struct Project<'a> {
    members: Vec<Part<'a>>,
    /// Nearest first.
    waiting: Vec<Part<'a>>,
    /// Named like a member, and so probably another version of it.
    twins: Vec<Part<'a>>,
    /// Of all members.
    symbols: Symbols,
}

impl<'a> Project<'a> {
    fn add(&mut self, part: Part<'a>) {
        let is_asked_for = |other: &Part| {
            self.members
                .iter()
                .any(|member| member.names_folder_of(other))
        };
        let is_twin = |other: &Part| {
            base_name(&other.file.name) == base_name(&part.file.name)
                && !other.is_package_file()
                && !is_asked_for(other)
        };
        self.twins
            .extend(self.waiting.extract_if(.., |other| is_twin(other)));
        if part.links() {
            self.symbols.add(part.symbols());
        }
        self.members.push(part);
    }

    /// The surest kinds of need come first, because each member that joins settles others.
    fn next_needed(&self) -> Option<usize> {
        let entry = &self.members[0];
        let first = |is_needed: &dyn Fn(&Part) -> bool| self.waiting.iter().position(is_needed);
        let is_imported = |part: &Part| self.members.iter().any(|member| member.imports(part));
        if !entry.links() {
            return first(&is_imported);
        }
        if entry
            .language
            .is_some_and(|language| !language.defines.is_empty())
        {
            return first(&|part| self.symbols.needs(part.symbols()));
        }
        let can_link = |part: &Part| part.is_source() && !part.has_main();
        if !entry.has_headers() {
            // Nothing tells what such a file defines, so a program is a folder, as in Go.
            return first(&|part| {
                can_link(part)
                    && part.folder() == entry.folder()
                    && !is_auxiliary(base_name(&part.file.name))
            });
        }
        let has_its_header = |part: &Part| {
            self.members
                .iter()
                .any(|member| !member.is_source() && member.stem() == part.stem())
        };
        first(&is_imported)
            .or_else(|| first(&|part| can_link(part) && has_its_header(part)))
            .or_else(|| first(&|part| can_link(part) && self.symbols.needs(part.symbols())))
            .or_else(|| {
                first(&|part| can_link(part) && self.symbols.may_need_variables_of(part.symbols()))
            })
    }
}

/// Windows takes `#include "Lib\add.h"` for `lib/add.h`. Every folder of headers is searched, so
/// the file's true name is enough.
fn with_portable_includes(file: &SourceFile, project: &[&SourceFile]) -> SourceFile {
    static INCLUDE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)^([ \t]*#[ \t]*include[ \t]*")([^"\n]*)"#));
    let mend = |found: &regex::Captures| {
        let written = &found[2];
        let ending = format!("/{}", written.trim_start_matches(['.', '/']));
        if project
            .iter()
            .any(|other| format!("/{}", other.name).ends_with(&ending))
        {
            return found[0].to_owned();
        }
        let wanted = written.rsplit(['/', '\\']).next().unwrap_or(written);
        let meant = project
            .iter()
            .map(|other| base_name(&other.name))
            .find(|name| name.eq_ignore_ascii_case(wanted));
        format!("{}{}", &found[1], meant.unwrap_or(written))
    };
    SourceFile {
        text: INCLUDE.replace_all(&file.text, mend).into_owned(),
        ..file.clone()
    }
}
