//! What a problem asks of sources, and does to them before they are compiled.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::expectation::AuthorSolution;
use super::language_codes::language_name;
use crate::files;
use crate::message::Topic;
use crate::program::{Commands, Languages, Source, SourceFile, Unavailable};
use crate::text::Encoding;

/// Why a problem does not take a source.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum SourceRefusal {
    OnlyTheseLanguages { languages: String },
    SourceTooLarge { kib: usize },
}

impl Topic for SourceRefusal {}

#[derive(Clone, Debug, Default)]
pub struct SourceRules {
    pub constants: Vec<(String, String)>,
    /// Holds a folder of files for each language.
    pub include: Option<PathBuf>,
    pub allowed_languages: Option<Vec<String>>,
    /// Names and headers that the code may not use.
    pub forbidden: Vec<String>,
    pub commands: Commands,
    pub size_limit: Option<usize>,
}

impl SourceRules {
    pub(super) fn substitute(&self, text: String) -> String {
        self.constants.iter().fold(text, |text, (name, value)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        })
    }

    /// Why the problem does not take this source, if it does not.
    pub fn refusal(&self, source: &Source) -> Option<SourceRefusal> {
        let size: usize = source.files.iter().map(|file| file.text.len()).sum();
        let is_allowed = |allowed: &[String]| {
            allowed
                .iter()
                .any(|code| language_name(code) == source.language.name)
        };
        match (&self.allowed_languages, self.size_limit) {
            (Some(allowed), _) if !is_allowed(allowed) => Some(SourceRefusal::OnlyTheseLanguages {
                languages: allowed.join(", "),
            }),
            (_, Some(limit)) if size > limit => {
                Some(SourceRefusal::SourceTooLarge { kib: limit / 1024 })
            }
            _ => None,
        }
    }

    /// A submission with the package's included files laid over it.
    pub fn complete(
        &self,
        source: Source,
        languages: &Languages,
        encoding: &'static Encoding,
    ) -> Result<Source> {
        let Some(include) = &self.include else {
            return Ok(source);
        };
        let folders = files::children(include)?;
        let named = |name: &str| {
            folders
                .iter()
                .find(|folder| language_name(&files::name_of(folder)) == name)
        };
        let Some(folder) = named(&source.language.name).or(named("default")) else {
            return Ok(source);
        };
        let included = self.read(folder, languages, encoding)?;
        source.with_included(languages, included)
    }

    fn read(
        &self,
        path: &Path,
        languages: &Languages,
        encoding: &'static Encoding,
    ) -> Result<Vec<SourceFile>> {
        let files = Source::read_around(languages, path, encoding)?;
        Ok(files
            .into_iter()
            .map(|file| SourceFile {
                text: self.substitute(file.text),
                ..file
            })
            .collect())
    }

    /// One of the author's own programs.
    pub fn load(
        &self,
        path: &Path,
        entry: Option<&str>,
        languages: &Languages,
        encoding: &'static Encoding,
    ) -> Result<Source> {
        let own_name = path.is_file().then(|| files::name_of(path));
        Source::from_files(
            languages,
            self.read(path, languages, encoding)?,
            own_name.as_deref().or(entry),
        )
    }

    pub fn load_solution(
        &self,
        solution: &AuthorSolution,
        languages: &Languages,
        encoding: &'static Encoding,
    ) -> Result<Source> {
        if let Some(name) = solution
            .language
            .as_deref()
            .filter(|name| languages.named(name).is_none())
        {
            return Err(Unavailable(format!(
                "no language `{name}` is set up; add it in mazejudge.toml"
            ))
            .into());
        }
        self.load(
            &solution.path,
            solution.entry.as_deref(),
            languages,
            encoding,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<SourceRefusal>();
    }
}
