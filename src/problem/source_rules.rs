//! What a problem asks of sources, and how the author's own are read.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::program::{Commands, Languages, Source, SourceFile};
use crate::text::Encoding;

#[derive(Clone, Debug, Default)]
pub struct SourceRules {
    pub constants: Vec<(String, String)>,
    /// Holds a folder of files for each language.
    pub include: Option<PathBuf>,
    pub allowed_languages: Option<Vec<String>>,
    /// Whether `include` and `allowed_languages` are a teacher's. A package may name languages that
    /// are not set up here, and takes whole programs in those that it has no driver for.
    pub is_a_lab: bool,
    /// Names and headers that the code may not use.
    pub forbidden: Vec<String>,
    pub commands: Commands,
    /// The files that the judge gives to a run or takes from it. A project's own of these names are left out.
    pub reserved_names: Vec<String>,
    /// For the author's programs, besides the headers beside them.
    pub shared_header: Option<PathBuf>,
    pub size_limit: Option<usize>,
}

impl SourceRules {
    pub(super) fn substitute(&self, text: String) -> String {
        self.constants.iter().fold(text, |text, (name, value)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        })
    }

    pub(super) fn with_constants(&self, file: SourceFile) -> SourceFile {
        SourceFile {
            text: self.substitute(file.text),
            ..file
        }
    }

    pub(super) fn read(
        &self,
        path: &Path,
        languages: &Languages,
        encoding: &'static Encoding,
    ) -> Result<Vec<SourceFile>> {
        let files = Source::read_around(languages, path, encoding)?;
        Ok(files
            .into_iter()
            .map(|file| self.with_constants(file))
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
        let mut files = self.read(path, languages, encoding)?;
        if let Some(header) = &self.shared_header {
            files.push(SourceFile {
                name: files::name_of(header),
                ..SourceFile::read(header, header, encoding)?
            });
        }
        Source::from_files(languages, files, own_name.as_deref().or(entry))
    }
}
