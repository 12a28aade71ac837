//! The files of the author's programs and of `include/`, as the judge reads them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::files;
use crate::grade::PreparedProblem;
use crate::problem::Problem;
use crate::program::{DataFile, Language, Source};

/// A package's constants are filled in, so that those which nothing public uses stay behind.
pub fn with_constants(problem: &Problem, text: &str) -> String {
    let mut text = text.to_owned();
    for (name, value) in &problem.sources.constants {
        text = text.replace(&["{{", name, "}}"].concat(), value);
    }
    text
}

/// Named from `folder`.
fn read(prepared: &PreparedProblem, path: &Path, folder: &Path) -> Result<DataFile> {
    let name = files::relative(path, folder);
    let mut file = DataFile::new(name, files::read(path)?, prepared.judge.encoding);
    if let Ok(text) = str::from_utf8(&file.content) {
        file.content = with_constants(prepared.problem, text).into_bytes();
    }
    Ok(file)
}

pub fn read_folder(prepared: &PreparedProblem, folder: &Path) -> Result<Vec<DataFile>> {
    let paths = files::files_below(folder)?;
    paths
        .iter()
        .map(|path| read(prepared, path, folder))
        .collect()
}

pub fn source_at(prepared: &PreparedProblem, path: &Path) -> Result<Source> {
    let PreparedProblem { judge, problem, .. } = prepared;
    problem
        .sources
        .load(path, None, &judge.runner.languages, judge.encoding)
}

/// All of a folder, or a file followed by those that it includes or imports.
pub fn program_files(prepared: &PreparedProblem, path: &Path) -> Result<Vec<DataFile>> {
    if path.is_dir() {
        return read_folder(prepared, path);
    }
    Ok(match source_at(prepared, path) {
        Ok(source) => source.files.into_iter().map(DataFile::from).collect(),
        // Its language may be set up elsewhere.
        Err(_) => vec![read(prepared, path, path.parent().unwrap_or(path))?],
    })
}

pub struct IncludeFolder {
    pub path: PathBuf,
    /// As the ICPC format spells its language, which our own readers take too.
    pub code: String,
}

pub fn language_code(language: &Language) -> String {
    match language.name.as_str() {
        "python" => "python3".to_owned(),
        name => name.to_owned(),
    }
}

/// Only those that join a submission. Whatever else lies in `include/` is the author's own.
pub fn include_folders(prepared: &PreparedProblem) -> Result<Vec<IncludeFolder>> {
    let sources = &prepared.problem.sources;
    let Some(include) = &sources.include else {
        return Ok(Vec::new());
    };
    let languages = &prepared.judge.runner.languages;
    let folder = |path: PathBuf| {
        let name = files::name_of(&path).to_lowercase().replace("c#", "csharp");
        let is_called = |language: &&Arc<Language>| {
            language_code(language) == name || language.name.to_lowercase() == name
        };
        let language = languages.iter().find(is_called);
        let code = match language.or(languages.of_file(&format!(".{name}"))) {
            Some(language) => language_code(language),
            None if name == "default" || !sources.is_a_lab => name,
            None => return None,
        };
        path.is_dir().then_some(IncludeFolder { path, code })
    };
    Ok(files::children(include)?
        .into_iter()
        .filter_map(folder)
        .collect())
}

/// In the letters, digits and signs that any host takes in a name.
pub fn plain_name(name: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    let plain = name.replace(|character| !is_plain(character), "_");
    if plain.is_empty() || plain.starts_with(['-', '.']) {
        return format!("_{plain}");
    }
    plain
}
