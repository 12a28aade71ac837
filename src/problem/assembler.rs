//! Making a submission into what a problem builds: with its driver or its commands, and within its rules.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::expectation::AuthorSolution;
use super::language_codes::language_called;
use super::source_rules::SourceRules;
use crate::files;
use crate::message::Topic;
use crate::outcome::Location;
use crate::program::{DataFile, Included, Language, Languages, Source, SourceFile, Unavailable};
use crate::text::{Encoding, visible};

/// Why a problem does not take a source.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum SourceRefusal {
    OnlyTheseLanguages {
        languages: String,
    },
    SourceTooLarge {
        kib: usize,
    },
    ForbiddenName {
        name: String,
        file: String,
        line: usize,
    },
}

impl Topic for SourceRefusal {}

/// The rules of one problem on this host, with its included files read.
pub struct Assembler<'a> {
    pub rules: &'a SourceRules,
    languages: &'a Languages,
    /// By the name of the language, or `default`.
    included: Vec<(String, Included)>,
    /// `None` if all are.
    allowed: Option<Vec<String>>,
}

impl SourceRules {
    pub fn assembler<'a>(
        &'a self,
        languages: &'a Languages,
        encoding: &'static Encoding,
    ) -> Result<Assembler<'a>> {
        let mut assembler = Assembler {
            rules: self,
            languages,
            included: self.read_included(languages, encoding)?,
            allowed: self.stated_languages(languages)?,
        };
        if self.is_a_lab {
            assembler.ensure_no_empty_driver()?;
        }
        if self.is_a_lab && assembler.allowed.is_none() {
            assembler.allowed = assembler.languages_with_drivers();
        }
        Ok(assembler)
    }

    fn stated_languages(&self, languages: &Languages) -> Result<Option<Vec<String>>> {
        let name_of = |code: &String| match language_called(code, languages) {
            Some(language) => Ok(language.name.clone()),
            None if self.is_a_lab => bail!(
                "`languages` has `{code}`, which is not set up; `mazejudge doctor` lists those that are"
            ),
            None => Ok(code.clone()),
        };
        let stated = self.allowed_languages.as_ref();
        stated
            .map(|codes| codes.iter().map(name_of).collect())
            .transpose()
    }

    fn read_included(
        &self,
        languages: &Languages,
        encoding: &'static Encoding,
    ) -> Result<Vec<(String, Included)>> {
        let Some(include) = &self.include else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for path in files::children(include)? {
            let name = files::name_of(&path);
            let language = language_called(&name, languages).map(|language| language.name.clone());
            let language = language.or(name
                .eq_ignore_ascii_case("default")
                .then(|| "default".into()));
            match language {
                Some(language) if path.is_dir() => {
                    found.push((language, self.read_folder(&path, languages, encoding)?));
                }
                _ if self.is_a_lab => ensure_no_sources(&path, languages)?,
                _ => {}
            }
        }
        Ok(found)
    }

    fn read_folder(
        &self,
        folder: &Path,
        languages: &Languages,
        encoding: &'static Encoding,
    ) -> Result<Included> {
        let mut included = Included::default();
        for path in files::files_below(folder)? {
            if languages.is_code(&files::name_of(&path)) {
                let file = SourceFile::read(&path, folder, encoding)?;
                included.code.push(self.with_constants(file));
                continue;
            }
            let mut file = DataFile::new(
                files::relative(&path, folder),
                files::read(&path)?,
                encoding,
            );
            if let Ok(text) = str::from_utf8(&file.content) {
                file.content = self.substitute(text.to_owned()).into_bytes();
            }
            included.data.push(file);
        }
        Ok(included)
    }

    /// One of the author's solutions, as a submission is built.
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
        let path = &solution.path;
        let source = self.load(path, solution.entry.as_deref(), languages, encoding)?;
        let mut code = self.read(path, languages, encoding)?;
        code.retain(|file| languages.is_code(&file.name));
        let data = source.data().to_vec();
        Ok(self
            .assembler(languages, encoding)?
            .complete(source, || code, data))
    }
}

/// A driver in the wrong place would leave every student with a program that does nothing.
fn ensure_no_sources(path: &Path, languages: &Languages) -> Result<()> {
    let inside = if path.is_dir() {
        files::files_below(path)?
    } else {
        vec![path.to_owned()]
    };
    let Some(source) = inside
        .iter()
        .find(|file| languages.is_program(&files::name_of(file)))
    else {
        return Ok(());
    };
    let language = languages.of_file(&files::name_of(source));
    let language =
        language.with_context(|| format!("no language is set up for {}", source.display()))?;
    bail!("{} belongs in include/{}", source.display(), language.name)
}

impl Assembler<'_> {
    fn included_for(&self, language: &Language) -> Option<&Included> {
        let named = |wanted: &str| self.included.iter().find(|(name, _)| name == wanted);
        Some(&named(&language.name).or(named("default"))?.1)
    }

    /// In any other language, a student's own `main` would take the driver's place.
    fn languages_with_drivers(&self) -> Option<Vec<String>> {
        let with_driver = self
            .languages
            .iter()
            .filter(|language| self.has_driver_in(language));
        let names: Vec<String> = with_driver.map(|language| language.name.clone()).collect();
        (!names.is_empty()).then_some(names)
    }

    /// It would run in place of every student's work, and print nothing.
    fn ensure_no_empty_driver(&self) -> Result<()> {
        let driver_in = |language: &Language| self.included_for(language)?.driver(language);
        let mut drivers = self
            .languages
            .iter()
            .filter_map(|language| driver_in(language));
        match drivers.find(|driver| driver.text.trim().is_empty()) {
            Some(empty) => bail!("the driver {} in include/ is empty", empty.name),
            None => Ok(()),
        }
    }

    fn has_driver_in(&self, language: &Language) -> bool {
        self.included_for(language)
            .is_some_and(|included| included.driver(language).is_some())
    }

    pub fn has_driver_for(&self, path: &str) -> bool {
        self.languages
            .of_file(path)
            .is_some_and(|language| self.has_driver_in(language))
    }

    /// Whether the problem is about the code, so that answer files will not do.
    pub fn needs_a_program(&self) -> bool {
        let rules = self.rules;
        rules.is_a_lab
            && (self.allowed.is_some() || !rules.forbidden.is_empty() || rules.commands.are_given())
    }

    /// Whether this source would be taken, and not be replaced by one of the problem's.
    pub fn welcomes(&self, path: &str) -> bool {
        let language = self.languages.of_file(path);
        let included = language.and_then(|language| self.included_for(language));
        self.language_refusal(language.map(|language| &**language))
            .is_none()
            && !included.is_some_and(|included| included.replaces(path))
    }

    pub fn includes(&self, name: &str, language: &Language) -> bool {
        self.included_for(language).is_some_and(|included| {
            included.replaces(name) || included.data.iter().any(|file| file.name == name)
        })
    }

    /// Whether one of the problem's files takes the place of this one, which the student has changed.
    pub fn discards_work_in(&self, file: &SourceFile, language: &Language) -> bool {
        self.included_for(language)
            .is_some_and(|included| included.discards_work_in(file, language))
    }

    /// `None` stands for a language that is not set up.
    pub fn language_refusal(&self, language: Option<&Language>) -> Option<SourceRefusal> {
        let allowed = self.allowed.as_ref()?;
        let is_refused = match language {
            Some(language) => !allowed.contains(&language.name),
            None => self.rules.is_a_lab,
        };
        is_refused.then(|| SourceRefusal::OnlyTheseLanguages {
            languages: allowed.join(", "),
        })
    }

    /// Why the problem does not take this source, if it does not.
    pub fn refusal(&self, source: &Source) -> Option<SourceRefusal> {
        let size: usize = source.files.iter().map(|file| file.text.len()).sum();
        let too_large = self.rules.size_limit.filter(|&limit| size > limit);
        let forbidden = |name: &String| {
            let Location { file, line } = source.first_use_of(name)?;
            Some(SourceRefusal::ForbiddenName {
                name: name.clone(),
                file: visible(&file),
                line,
            })
        };
        self.language_refusal(Some(&source.language))
            .or(too_large.map(|limit| SourceRefusal::SourceTooLarge { kib: limit / 1024 }))
            .or_else(|| self.rules.forbidden.iter().find_map(forbidden))
    }

    /// With the problem's files and commands. `code` and `data` are all that came with the source.
    pub fn complete(
        &self,
        source: Source,
        code: impl FnOnce() -> Vec<SourceFile>,
        mut data: Vec<DataFile>,
    ) -> Source {
        data.retain(|file| {
            !self
                .rules
                .reserved_names
                .iter()
                .any(|name| name == files::base_name(&file.name))
        });
        let included = self.included_for(&source.language);
        let commands = &self.rules.commands;
        match included {
            _ if commands.are_given() => source.into_project(
                &code(),
                data,
                included.unwrap_or(&Included::default()),
                commands,
            ),
            Some(included) => source.with_included(&code(), included),
            None => source,
        }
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
