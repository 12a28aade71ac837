//! What a source file's name and text say about its place in a program.

use std::cell::OnceCell;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::file::SourceFile;
use super::symbols::{Symbols, active_code, without_comments};
use crate::files::{base_name, split_extension};
use crate::program::language::Language;
use crate::text::pattern;

static OLD_VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(^|/)((old|backups?|bak|[^/]*\.bak)/|[^/]*[-_.](old|backup|bak)\.\w+$)")
});

/// Tests and tools, by the names that people give them.
static TEST_OR_TOOL: LazyLock<Regex> = LazyLock::new(|| {
    let folders = "tests?|build|target|dist";
    let names = "tests?([-_0-9][^/]*)?|[^/]*[-_.](tests?|spec|config)|[^/]* (copy|副本)|conftest|setup|gen|generator|checker|brute";
    pattern(&format!(
        r"(?i:(^|/)(({folders})/|({names})\.\w+$))|[a-z]Tests?\.java$"
    ))
});

pub fn is_old_version(path: &str) -> bool {
    OLD_VERSION.is_match(path)
}

/// Whether this is a test, a tool or an old version.
pub fn is_auxiliary(path: &str) -> bool {
    TEST_OR_TOOL.is_match(path) || is_old_version(path)
}

pub struct Part<'a> {
    pub file: &'a SourceFile,
    /// `None` if it is not set up.
    pub language: Option<&'a Language>,
    has_main: OnceCell<bool>,
    /// The words of its import statements, in lower case.
    imported: OnceCell<FxHashSet<String>>,
    symbols: OnceCell<Symbols>,
}

impl<'a> Part<'a> {
    pub fn new(file: &'a SourceFile, language: Option<&'a Language>) -> Self {
        Part {
            file,
            language,
            has_main: OnceCell::new(),
            imported: OnceCell::new(),
            symbols: OnceCell::new(),
        }
    }

    pub fn stem(&self) -> &str {
        base_name(split_extension(&self.file.name).0)
    }

    pub fn folder(&self) -> &str {
        &self.file.name[..self.file.name.len() - base_name(&self.file.name).len()]
    }

    pub fn is_called_main(&self) -> bool {
        ["main", "__main__", "index"].contains(&self.stem().to_lowercase().as_str())
    }

    /// Whether it stands for its whole folder.
    pub fn is_package_file(&self) -> bool {
        matches!(self.stem(), "mod" | "__init__" | "index")
    }

    pub fn is_source(&self) -> bool {
        self.language
            .is_some_and(|language| language.is_source(&self.file.name))
    }

    pub fn links(&self) -> bool {
        self.language.is_some_and(|language| language.links)
    }

    /// Whether it is in a language where two main functions cannot be in one program.
    pub fn has_headers(&self) -> bool {
        self.language
            .is_some_and(|language| !language.headers.is_empty())
    }

    pub fn has_main(&self) -> bool {
        *self.has_main.get_or_init(|| {
            let Some(language) = self.language else {
                return false;
            };
            let code = if language.links {
                active_code(&self.file.text)
            } else {
                self.file.text.clone()
            };
            self.is_source() && language.entry.find(&code).is_some()
        })
    }

    /// Also if that function is compiled only on request.
    pub fn may_have_main(&self) -> bool {
        self.has_main()
            || self.language.is_some_and(|language| {
                language
                    .entry
                    .find(&without_comments(&self.file.text))
                    .is_some()
            })
    }

    pub fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| match self.language {
            Some(language) if language.headers.is_empty() => {
                Symbols::by_pattern(&self.file.text, &language.defines)
            }
            _ => Symbols::of_functions(&self.file.text),
        })
    }

    fn imported(&self) -> &FxHashSet<String> {
        self.imported.get_or_init(|| {
            let statements = self
                .language
                .and_then(|language| language.imports.find_all(&self.file.text));
            let statements = statements.unwrap_or_else(|| self.file.text.clone());
            let identifiers = statements.split(|c: char| !c.is_alphanumeric() && c != '_');
            // File names may hold hyphens and spaces, which identifiers do not.
            let file_names = statements.split(['"', '\'', '/', '\\', '<', '>', '.', '\n']);
            let whole_names = statements.split(['"', '\'', '`', '/', '\\', '<', '>', '\n']);
            identifiers
                .chain(file_names)
                .chain(whole_names)
                .filter(|word| !word.is_empty())
                .map(str::to_lowercase)
                .collect()
        })
    }

    pub fn names_folder_of(&self, other: &Part) -> bool {
        self.imported()
            .contains(&base_name(other.folder().trim_end_matches('/')).to_lowercase())
    }

    /// Whether its text asks for the other file, by an import, an include or a class's name.
    pub fn imports(&self, other: &Part) -> bool {
        let name = base_name(&other.file.name);
        if self.file.name == other.file.name
            || self.language.is_none_or(|language| !language.owns(name))
        {
            return false;
        }
        if self.has_headers() {
            return self.imported().contains(&name.to_lowercase());
        }
        if self.links() {
            return self.symbols().needs(other.symbols());
        }
        if other.is_package_file() && self.names_folder_of(other) {
            return true;
        }
        // A file of the same name is another version, unless its folder is named too.
        if base_name(&self.file.name) == name && !self.names_folder_of(other) {
            return false;
        }
        [other.stem(), name]
            .iter()
            .any(|spelling| self.imported().contains(&spelling.to_lowercase()))
    }
}
