//! One program as it was handed in.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::entry::{Candidate, choose_entry};
use super::file::{DataFile, SourceFile};
use super::forbidden::{declares, first_use};
use super::members::{Members, members};
use super::part::Part;
use super::placement::PlacedFile;
use super::plan::BuildPlan;
use super::tokens::{TokenKind, tokens};
use crate::cache::Key;
use crate::files::{self, split_extension};
use crate::outcome::Location;
use crate::program::language::{Language, Languages};
use crate::program::unavailable::Unavailable;
use crate::text::{Encoding, line_at};

/// Programs of fewer words and signs are alike by chance.
const TELLING_TOKENS: usize = 80;

#[derive(Clone, Debug)]
pub struct Source {
    pub language: Arc<Language>,
    /// Under the names that they came with. The entry comes first.
    pub files: Vec<SourceFile>,
    /// The names of the files that lie at hand, in case they are needed after all.
    pub spare_names: Vec<String>,
    pub fit: Fit,
    pub(in crate::program) plan: Arc<BuildPlan>,
}

/// How a submission goes together with the files that its problem adds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    pub has_problems_files: bool,
    /// The driver would run without any of the submission.
    pub is_passed_by: bool,
    /// It reads or prints as soon as the driver imports it.
    pub runs_when_imported: bool,
}

impl Source {
    /// The program that `entry` starts, with those of `others` that belong to it.
    pub fn gather(
        languages: &Languages,
        entry: &SourceFile,
        others: &[SourceFile],
        is_own: impl Fn(&str) -> bool,
    ) -> Result<Source, Unavailable> {
        let language = language_of(languages, entry, others)?;
        Ok(Source::new(
            language,
            members(language, entry, others, is_own),
        ))
    }

    /// The files of a folder, or a file with the headers beside it and the sources that it may import.
    pub fn read_around(
        languages: &Languages,
        path: &Path,
        encoding: &'static Encoding,
    ) -> Result<Vec<SourceFile>> {
        if path.is_dir() {
            return files::files_below(path)?
                .iter()
                .map(|file| SourceFile::read(file, path, encoding))
                .collect();
        }
        let folder = files::folder_of(path);
        let entry = SourceFile {
            name: files::name_of(path),
            ..SourceFile::read(path, folder, encoding)?
        };
        let Some(language) = languages.of_file(&entry.name) else {
            return Ok(vec![entry]);
        };
        let mut beside = Vec::new();
        for path in files::children(folder)? {
            if path.is_file() && language.owns(&files::name_of(&path)) {
                beside.push(SourceFile::read(&path, folder, encoding)?);
            }
        }
        // Other sources beside it are other programs, unless they are imported.
        let entry_part = Part::new(&entry, Some(language));
        beside.retain(|file| {
            !language.is_source(&file.name) || entry_part.imports(&Part::new(file, Some(language)))
        });
        Ok([vec![entry], beside].concat())
    }

    pub fn from_files(
        languages: &Languages,
        mut files: Vec<SourceFile>,
        entry: Option<&str>,
    ) -> Result<Source> {
        let is_script = |file: &SourceFile| ["build", "run"].contains(&file.name.as_str());
        if entry.is_none()
            && let Some(script) = files.iter().position(is_script)
        {
            files.swap(0, script);
            let language = languages.named("script").context("no language `script`")?;
            return Ok(Source::new(language, Members::only(files)));
        }
        let entry = find_entry(languages, &files, entry).context("there is no source file")?;
        let mut source = Source::gather(languages, entry, &files, |_| true)?;
        let is_data = |file: &SourceFile| {
            !file.text.contains('\0')
                && !languages.is_program(&file.name)
                && !source.language.owns(&file.name)
        };
        files.retain(is_data);
        Arc::make_mut(&mut source.plan).data = files.into_iter().map(DataFile::from).collect();
        Ok(source)
    }

    /// Stands for its code apart from spacing and comments. `None` if it is so short that two
    /// students could well have written the same.
    pub fn likeness_digest(&self) -> Option<String> {
        let mut count = 0;
        let mut digests = Vec::new();
        for file in &self.files {
            let code = tokens(&self.language, &file.text);
            count += code.len();
            digests.push(Key::of(&Vec::from_iter(code.iter().map(|token| token.text))).hex());
        }
        digests.sort();
        (count >= TELLING_TOKENS).then(|| Key::of(&digests).hex()[..16].to_owned())
    }

    /// Where its own files first use this name or header.
    pub fn first_use_of(&self, forbidden: &str) -> Option<Location> {
        let code: Vec<_> = self
            .files
            .iter()
            .map(|file| tokens(&self.language, &file.text))
            .collect();
        let is_own = |name: &str| code.iter().any(|tokens| declares(name, tokens));
        self.files.iter().zip(&code).find_map(|(file, tokens)| {
            let found = first_use(forbidden, tokens, is_own)?;
            Some(Location {
                file: file.name.clone(),
                line: line_at(file.text.as_bytes(), found.start),
            })
        })
    }

    /// The strings in its code and in its problem's, with their quotes.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        let code = self
            .plan
            .files
            .iter()
            .flat_map(|file| tokens(&self.language, &file.text));
        code.filter(|token| token.kind == TokenKind::Literal)
            .map(|token| token.text)
    }

    pub fn data(&self) -> &[DataFile] {
        &self.plan.data
    }

    /// Its files as the compiler sees them.
    pub fn placed_files(&self) -> &[PlacedFile] {
        &self.plan.files
    }

    /// The same program, set up to report where it crashes.
    pub fn for_rerun(&self) -> Source {
        let symptoms = &self.language.symptoms;
        let mut source = self.clone();
        let plan = Arc::make_mut(&mut source.plan);
        plan.extra_flags
            .extend_from_slice(&symptoms.sanitizer_flags);
        plan.without_choice = !symptoms.sanitizer_flags.is_empty();
        if !plan.is_project {
            plan.run_command.clone_from(&symptoms.rerun);
        }
        source
    }

    /// A rough figure in milliseconds, for starting the longest work first.
    pub fn expected_cost(&self, cases: usize) -> usize {
        let includes_in = |file: &SourceFile| file.text.matches("#include").count();
        let compiling = if self.language.precompile.is_some() {
            500 + 50 * self.files.iter().map(includes_in).sum::<usize>()
        } else {
            100
        };
        let each_run = if self.plan.makes_an_executable() {
            1
        } else if self.language.idle_memory {
            40
        } else {
            10
        };
        compiling + cases * each_run
    }

    /// Keeps the members that have a place in the plan.
    fn new(language: &Arc<Language>, members: Members) -> Source {
        let plan = BuildPlan::new(language, &members);
        let mut files = Vec::new();
        let mut spare_names = Vec::new();
        for placed in &plan.files {
            let name = &placed.original_name;
            if placed.is_spare {
                spare_names.push(name.clone());
            } else {
                files.extend(
                    members
                        .needed
                        .iter()
                        .find(|file| file.name == *name)
                        .cloned(),
                );
            }
        }
        Source {
            language: language.clone(),
            files,
            spare_names,
            fit: Fit::default(),
            plan: Arc::new(plan),
        }
    }
}

/// The file called `name`, with or without its extension, or else the likeliest.
fn find_entry<'a>(
    languages: &'a Languages,
    files: &'a [SourceFile],
    name: Option<&str>,
) -> Option<&'a SourceFile> {
    let is_named = |file: &&SourceFile| {
        name.is_some_and(|name| file.name == name || split_extension(&file.name).0 == name)
    };
    if let Some(named) = files.iter().find(is_named) {
        return Some(named);
    }
    let candidates: Vec<Candidate> = files.iter().map(Candidate::unnamed).collect();
    match choose_entry(languages, &candidates) {
        Some(choice) => Some(choice.entry),
        None => files.first(),
    }
}

fn language_of<'a>(
    languages: &'a Languages,
    entry: &SourceFile,
    others: &[SourceFile],
) -> Result<&'a Arc<Language>, Unavailable> {
    let shebang = entry
        .text
        .lines()
        .next()
        .filter(|line| line.starts_with("#!"))
        .unwrap_or_default();
    let extension = split_extension(&entry.name).1;
    // `.C` is C++ by convention, but Windows also saves C that way.
    let looks_like_cpp = || {
        [entry].into_iter().chain(others).any(|file| {
            ["std::", "namespace ", "#include <c"]
                .iter()
                .any(|sign| file.text.contains(sign))
        })
    };
    let extension = match extension {
        "py" if shebang.contains("python2") => "py2",
        "C" if looks_like_cpp() => "cpp",
        other => other,
    };
    languages.of_file(&format!(".{extension}")).ok_or_else(|| {
        Unavailable(format!(
            "no language is set up for .{extension} files; add one in mazejudge.toml"
        ))
    })
}
