//! From a heap of files to one program: which file starts it, and which others belong to it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use regex::Regex;
use serde::Serialize;

use super::java;
use super::language::{Language, Languages};
use super::toolchain::Unavailable;
use crate::files::{self, base_name, natural_order, split_extension};
use crate::text::{self, Encoding};

#[derive(Clone, Debug, Serialize)]
pub struct SourceFile {
    /// A relative path with `/`.
    pub name: String,
    pub text: String,
    /// Whether bytes were replaced when it was decoded.
    #[serde(skip)]
    pub replaced: bool,
}

impl SourceFile {
    pub fn decode(name: String, bytes: Vec<u8>, encoding: &'static Encoding) -> SourceFile {
        let text::Decoded { text, replaced } = text::decode(bytes, encoding);
        SourceFile { name, text, replaced }
    }

    pub fn read(path: &Path, root: &Path, encoding: &'static Encoding) -> Result<SourceFile> {
        let bytes = files::read(path)?;
        Ok(SourceFile::decode(files::relative(path, root), bytes, encoding))
    }

    fn stem(&self) -> &str {
        base_name(split_extension(&self.name).0)
    }

    fn folder(&self) -> &str {
        &self.name[..self.name.len() - base_name(&self.name).len()]
    }

    /// Whether this file's text has the other's name as a word.
    fn mentions(&self, other: &SourceFile) -> bool {
        // A package is named by its folder.
        let word = if matches!(other.stem(), "mod" | "__init__" | "index") {
            base_name(other.folder().trim_end_matches('/'))
        } else {
            other.stem()
        };
        let is_word_byte = |at: Option<usize>| {
            at.and_then(|at| self.text.as_bytes().get(at))
                .is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let mut places = memchr::memmem::find_iter(self.text.as_bytes(), word.as_bytes());
        self.name != other.name
            && !word.is_empty()
            && places.any(|at| !is_word_byte(at.checked_sub(1)) && !is_word_byte(Some(at + word.len())))
    }

    fn includes(&self, other: &SourceFile) -> bool {
        let quoted = format!("{}\"", base_name(&other.name));
        self.text.lines().any(|line| {
            line.trim_start().starts_with('#')
                && [format!("\"{quoted}"), format!("/{quoted}")].iter().any(|name| line.contains(name))
        })
    }

    fn starts_a_program(&self, language: &Language) -> bool {
        static COMMENT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?s)//[^\n]*|/\*.*?\*/").expect("a valid pattern"));
        language.is_source(&self.name) && language.entry.find(&COMMENT.replace_all(&self.text, "")).is_some()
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
    /// The files for the compiler's command line.
    pub(super) units: Vec<String>,
    pub(super) class: String,
    /// The names that `files` came with.
    #[serde(skip)]
    pub origins: Vec<String>,
}

impl Source {
    /// The indices of the files that could start a program, likeliest first. `is_named` tells the
    /// files that are named for the problem.
    pub fn entries(languages: &Languages, files: &[SourceFile], is_named: impl Fn(&str) -> bool) -> Vec<usize> {
        let mut entries: Vec<usize> =
            (0..files.len()).filter(|&index| languages.is_program(&files[index].name)).collect();
        if entries.len() > 1 {
            entries
                .sort_by(|&a, &b| natural_order(split_extension(&files[a].name).0, split_extension(&files[b].name).0));
            entries.sort_by_cached_key(|&index| {
                let (file, language) = (&files[index], languages.of_file(&files[index].name));
                let starts = language.is_some_and(|language| file.starts_a_program(language));
                let cannot_start =
                    file.text.trim().is_empty() || language.is_none_or(|language| language.links && !starts);
                let is_main = ["main", "__main__"].contains(&file.stem().to_lowercase().as_str());
                let is_whole = is_main || (starts && language.is_some_and(|language| language.links));
                let is_used = !is_whole && files.iter().any(|other| other.mentions(file));
                (cannot_start, !is_named(&file.name), !is_main, is_used, !starts, file.name.matches('/').count())
            });
        }
        entries
    }

    /// The program that `entry` starts. Of `others` it takes what it mentions and, in languages
    /// that link, the sources beside it for which `may_link` holds.
    pub fn gather(
        languages: &Languages,
        entry: &SourceFile,
        others: &[SourceFile],
        may_link: impl Fn(&str) -> bool,
    ) -> Result<Source, Unavailable> {
        let language = language_of(languages, entry, others)?;
        let mut waiting: Vec<&SourceFile> =
            others.iter().filter(|file| file.name != entry.name && language.owns(&file.name)).collect();
        // Of two versions of a project, the one that holds the entry is meant.
        let closeness = |file: &SourceFile| {
            file.folder().split('/').zip(entry.folder().split('/')).take_while(|(a, b)| a == b).count()
        };
        let all = waiting.clone();
        waiting.retain(|file| {
            !language.links
                || all
                    .iter()
                    .all(|twin| base_name(&twin.name) != base_name(&file.name) || closeness(twin) <= closeness(file))
        });
        let linked = |file: &SourceFile| {
            language.links
                && language.is_source(&file.name)
                && file.name.starts_with(entry.folder())
                && may_link(&file.name)
        };
        let mut files = vec![entry];
        files.extend(waiting.extract_if(.., |file| linked(file) && !file.starts_a_program(language)));
        let mut next = 0;
        while let Some(&user) = files.get(next) {
            let is_rival = |file: &SourceFile| {
                !language.headers.is_empty() && file.starts_a_program(language) && !user.includes(file)
            };
            files.extend(waiting.extract_if(.., |file| user.mentions(file) && !is_rival(file)));
            next += 1;
        }
        Ok(Source::new(language, files.into_iter().cloned().collect()))
    }

    /// The files of a folder, or a file with the sources beside it that it mentions.
    pub fn read_around(languages: &Languages, path: &Path, encoding: &'static Encoding) -> Result<Vec<SourceFile>> {
        if path.is_dir() {
            return files::files_below(path)?.iter().map(|file| SourceFile::read(file, path, encoding)).collect();
        }
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let entry = SourceFile { name: files::name_of(path), ..SourceFile::read(path, folder, encoding)? };
        let Some(language) = languages.of_file(&entry.name) else { return Ok(vec![entry]) };
        // Other sources beside it are other programs, unless they are imported.
        let imports = |stem: &str| {
            entry.text.lines().any(|line| {
                line.contains(stem) && ["import ", "require(", "mod "].iter().any(|word| line.contains(word))
            })
        };
        let is_needed = |name: String| {
            name != entry.name
                && language.owns(&name)
                && (!language.is_source(&name) || (!language.links && imports(split_extension(&name).0)))
        };
        let beside =
            files::children(folder)?.into_iter().filter(|file| file.is_file() && is_needed(files::name_of(file)));
        let beside = beside.map(|file| SourceFile::read(&file, folder, encoding)).collect::<Result<Vec<_>>>()?;
        Ok([vec![entry], beside].concat())
    }

    pub fn from_files(languages: &Languages, mut files: Vec<SourceFile>, entry: Option<&str>) -> Result<Source> {
        if entry.is_none()
            && let Some(script) = files.iter().position(|file| ["build", "run"].contains(&file.name.as_str()))
        {
            files.swap(0, script);
            return Ok(Source::new(languages.named("script").context("no language `script`")?, files));
        }
        let is_named = |name: &str| entry.is_some_and(|entry| name == entry || split_extension(name).0 == entry);
        let likeliest =
            files
                .iter()
                .position(|file| is_named(&file.name))
                .or(Source::entries(languages, &files, is_named).first().copied());
        let entry = files.get(likeliest.unwrap_or(0)).context("there is no source file")?;
        let source = Source::gather(languages, entry, &files, |_| true)?;
        files.retain(|file| {
            !file.replaced
                && !file.text.contains('\0')
                && !languages.is_program(&file.name)
                && !source.language.owns(&file.name)
        });
        Ok(Source { data: files, ..source })
    }

    /// With a package's files laid over it. One of those may be the real entry, which calls the submission.
    pub fn with_included(self, languages: &Languages, included: Vec<SourceFile>) -> Result<Source> {
        let is_driver = |file: &&SourceFile| {
            file.starts_a_program(&self.language)
                || (self.language.is_source(&file.name) && file.stem().trim_matches('_').eq_ignore_ascii_case("main"))
        };
        let entry =
            included.iter().find(is_driver).map_or(base_name(&self.origins[0]), |driver| &driver.name).to_owned();
        let own = self
            .files
            .iter()
            .zip(&self.origins)
            .map(|(file, origin)| SourceFile { name: base_name(origin).to_owned(), ..file.clone() });
        let own: Vec<SourceFile> = own.filter(|file| included.iter().all(|other| other.name != file.name)).collect();
        Source::from_files(languages, [included, own].concat(), Some(&entry))
    }

    /// A rough figure in milliseconds, for starting the longest work first.
    pub fn expected_cost(&self, cases: usize) -> usize {
        let is_native = self.language.run.iter().any(|word| word.contains("{program}"));
        let includes = self.files.iter().map(|file| file.text.matches("#include").count()).sum::<usize>();
        let compile = if self.language.precompile.is_some() { 500 + 50 * includes } else { 100 };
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

    pub(super) fn new(language: &Arc<Language>, mut files: Vec<SourceFile>) -> Source {
        let origins = files.iter().map(|file| file.name.clone()).collect();
        let is_unit =
            |file: &SourceFile| language.is_source(&file.name) && !files.iter().any(|other| other.includes(file));
        let is_unit: Vec<bool> = files.iter().enumerate().map(|(index, file)| index == 0 || is_unit(file)).collect();
        let (is_alone, mut class) = (files.len() == 1, None);
        let shared = files::shared_folder(files.iter().map(|file| Path::new(&file.name)))
            .map_or(0, |folder| folder.as_os_str().len());
        let shared = shared + usize::from(shared > 0);
        for file in &mut files {
            let (stem, extension) = split_extension(&file.name[shared..]);
            let extension = extension.to_lowercase();
            file.name = if extension == "java" {
                let outline = java::outline(&file.text);
                class.get_or_insert(outline.main_class);
                outline.path
            } else if !language.is_source(&file.name) {
                file.name[shared..].to_owned()
            } else {
                // A lone file gets a name that no tool minds and no library module has. In upper
                // case, an extension can mean another language to the compiler.
                format!("{}.{extension}", if is_alone { "main" } else { stem })
            };
            declare_utf8(&mut file.text);
        }
        let mut names = BTreeSet::new();
        let kept: Vec<(SourceFile, bool)> =
            files.into_iter().zip(is_unit).filter(|(file, _)| names.insert(file.name.clone())).collect();
        let units = kept.iter().filter(|(_, is_unit)| *is_unit).map(|(file, _)| format!("./{}", file.name)).collect();
        let class = class.flatten().unwrap_or_else(|| "Main".into());
        Source {
            language: language.clone(),
            files: kept.into_iter().map(|(file, _)| file).collect(),
            data: Vec::new(),
            units,
            class,
            origins,
        }
    }
}

/// The text is UTF-8 by now, whatever a Python coding line says.
fn declare_utf8(text: &mut String) {
    static CODING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)").expect("a valid pattern"));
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
    let shebang = entry.text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let extension = split_extension(&entry.name).1;
    // `.C` is C++ by convention, but Windows also saves C that way.
    let looks_like_cpp = || {
        [entry]
            .into_iter()
            .chain(others)
            .any(|file| ["std::", "namespace ", "#include <c"].iter().any(|sign| file.text.contains(sign)))
    };
    let extension = match extension {
        "py" if shebang.contains("python2") => "py2",
        "C" if looks_like_cpp() => "cpp",
        other => other,
    };
    languages
        .of_file(&format!(".{extension}"))
        .ok_or_else(|| Unavailable(format!("no language is set up for .{extension} files; add one in mazejudge.toml")))
}
