//! One program's files, named as its compiler needs them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use regex::Regex;
use serde::Serialize;

use super::entry::{Candidate, choose_entry};
use super::java;
use super::language::{Language, Languages};
use super::members::{Members, members};
use super::part::Part;
use super::toolchain::Unavailable;
use crate::files::{self, base_name, split_extension};
use crate::text::{self, Encoding, Guess};

#[derive(Clone, Debug, Serialize)]
pub struct SourceFile {
    /// A relative path with `/`.
    pub name: String,
    pub text: String,
    #[serde(skip)]
    pub guess: Option<Guess>,
}

impl SourceFile {
    pub fn decode(name: String, bytes: Vec<u8>, encoding: &'static Encoding) -> SourceFile {
        let text::Decoded { text, guess } = text::decode(bytes, encoding);
        SourceFile { name, text, guess }
    }

    pub fn read(path: &Path, root: &Path, encoding: &'static Encoding) -> Result<SourceFile> {
        let bytes = files::read(path)?;
        Ok(SourceFile::decode(
            files::relative(path, root),
            bytes,
            encoding,
        ))
    }

    pub(super) fn includes(&self, other: &SourceFile) -> bool {
        let quoted = format!("{}\"", base_name(&other.name));
        self.text.lines().any(|line| {
            line.trim_start().starts_with('#')
                && [format!("\"{quoted}"), format!("/{quoted}")]
                    .iter()
                    .any(|name| line.contains(name))
        })
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Source {
    #[serde(skip)]
    pub language: Arc<Language>,
    /// The entry comes first. Names are as the compiler will see them.
    pub files: Vec<SourceFile>,
    /// Text files that are not code, such as a word list. Only the author's programs and packages have them.
    pub(super) data: Vec<SourceFile>,
    /// Sources that lie beside `files`, in case they are needed after all.
    pub(super) spare: Vec<SourceFile>,
    /// The files for the compiler's command line.
    pub(super) units: Vec<String>,
    /// Other such lists, for when that one does not compile.
    pub(super) other_units: Vec<Vec<String>>,
    pub(super) class: String,
    /// The names that `files` came with.
    #[serde(skip)]
    pub origins: Vec<String>,
    /// The names that the spare files came with.
    #[serde(skip)]
    pub spare_origins: Vec<String>,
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
        let folder = path
            .parent()
            .filter(|folder| *folder != "")
            .unwrap_or(Path::new("."));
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
        if entry.is_none()
            && let Some(script) = files
                .iter()
                .position(|file| ["build", "run"].contains(&file.name.as_str()))
        {
            files.swap(0, script);
            return Ok(Source::new(
                languages.named("script").context("no language `script`")?,
                Members::only(files),
            ));
        }
        let is_named = |name: &str| {
            entry.is_some_and(|entry| name == entry || split_extension(name).0 == entry)
        };
        let likeliest = || {
            Some(
                choose_entry(
                    languages,
                    &files.iter().map(Candidate::unnamed).collect::<Vec<_>>(),
                )?
                .entry,
            )
        };
        let entry = files
            .iter()
            .find(|file| is_named(&file.name))
            .or_else(likeliest)
            .or(files.first());
        let entry = entry.context("there is no source file")?;
        let source = Source::gather(languages, entry, &files, |_| true)?;
        files.retain(|file| {
            !file.text.contains('\0')
                && !languages.is_program(&file.name)
                && !source.language.owns(&file.name)
        });
        Ok(Source {
            data: files,
            ..source
        })
    }

    /// With a package's files laid over it. One of those may be the real entry, which calls the submission.
    pub fn with_included(self, languages: &Languages, included: Vec<SourceFile>) -> Result<Source> {
        let is_driver = |file: &&SourceFile| {
            let part = Part::new(file, Some(&self.language));
            self.language.is_source(&file.name) && (part.has_main() || part.is_called_main())
        };
        let entry = included
            .iter()
            .find(is_driver)
            .map_or(base_name(&self.origins[0]), |driver| &driver.name)
            .to_owned();
        let own = self
            .files
            .iter()
            .zip(&self.origins)
            .map(|(file, origin)| SourceFile {
                name: base_name(origin).to_owned(),
                ..file.clone()
            });
        let own: Vec<SourceFile> = own
            .filter(|file| included.iter().all(|other| other.name != file.name))
            .collect();
        Source::from_files(languages, [included, own].concat(), Some(&entry))
    }

    /// Flags that find a project's headers as its own build would, without hiding the system's.
    pub(super) fn header_folders(&self) -> Vec<String> {
        let headers = self
            .files
            .iter()
            .chain(&self.spare)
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

    /// A rough figure in milliseconds, for starting the longest work first.
    pub fn expected_cost(&self, cases: usize) -> usize {
        let is_native = self.language.makes_an_executable();
        let includes = self
            .files
            .iter()
            .map(|file| file.text.matches("#include").count())
            .sum::<usize>();
        let compile = if self.language.precompile.is_some() {
            500 + 50 * includes
        } else {
            100
        };
        compile
            + cases
                * if is_native {
                    1
                } else if self.language.idle_memory {
                    40
                } else {
                    10
                }
    }

    pub(super) fn new(language: &Arc<Language>, Members { needed, spare }: Members) -> Source {
        let class = if is_java(&needed[0].name) {
            java::outline(&needed[0].text).main_class
        } else {
            None
        };
        let all: Vec<&SourceFile> = needed.iter().chain(&spare).collect();
        let shared = shared_folder_length(&all);
        let mut source = Source {
            language: language.clone(),
            files: Vec::new(),
            data: Vec::new(),
            spare: Vec::new(),
            units: Vec::new(),
            other_units: Vec::new(),
            class: class.unwrap_or_else(|| "Main".into()),
            origins: Vec::new(),
            spare_origins: Vec::new(),
        };
        let (mut names, mut spare_units) = (BTreeSet::new(), Vec::new());
        for (index, file) in all.iter().enumerate() {
            let mut placed = SourceFile {
                name: name_for_compiler(language, file, shared, all.len() == 1),
                ..(*file).clone()
            };
            let is_spare = index >= needed.len();
            if (is_spare && !fits_a_file_system(&placed.name)) || !names.insert(placed.name.clone())
            {
                continue;
            }
            declare_utf8(&mut placed.text);
            let is_unit = index == 0
                || (language.is_source(&file.name)
                    && !needed.iter().any(|other| other.includes(file)));
            let unit = is_unit.then(|| format!("./{}", placed.name));
            if is_spare {
                spare_units.extend(unit);
                source.spare_origins.push(file.name.clone());
                source.spare.push(placed);
            } else {
                source.units.extend(unit);
                source.origins.push(file.name.clone());
                source.files.push(placed);
            }
        }
        // What is needed was read from the text, which can mislead either way.
        if source.units.len() > 1 {
            source.other_units.push(source.units[..1].to_vec());
        }
        if language.links && !spare_units.is_empty() {
            source
                .other_units
                .push([&source.units[..], &spare_units].concat());
        }
        source
    }
}

fn is_java(name: &str) -> bool {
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
