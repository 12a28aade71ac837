//! The table of languages: the built-in ones, changed and added to by `mazejudge.toml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use super::symptoms::Symptoms;
use crate::files::split_extension;
use crate::text::{self, Encoding};

/// Sources in these are programs that deserve a judge error, not files to pass over.
const OTHER_LANGUAGES: [&str; 21] = [
    "ada", "adb", "d", "dart", "f90", "fs", "hs", "jl", "kt", "lisp", "lua", "ml", "nim", "php",
    "pl", "py2", "rb", "scala", "swift", "ts", "zig",
];

#[derive(Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip_deserializing)]
    pub name: String,
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub tool: Vec<String>,
    pub probes: Vec<Vec<String>>,
    pub reads: Vec<String>,
    pub libraries: Vec<String>,
    pub environment: Vec<String>,
    pub prepare: Vec<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    pub flags: Vec<String>,
    pub flag_choices: Vec<Vec<String>>,
    pub retries: Vec<Retry>,
    pub precompile: Option<String>,
    /// With the milliseconds that each takes to compile, roughly.
    pub standard_headers: BTreeMap<String, u32>,
    pub shortcuts: Shortcuts,
    pub entry: Pattern,
    pub imports: Pattern,
    pub comments: Pattern,
    pub literals: Pattern,
    pub links: bool,
    pub defines: Pattern,
    pub time_factor: f64,
    pub idle_memory: bool,
    pub memory_headroom: u32,
    pub memory_headroom_percent: u32,
    pub out_of_memory: Pattern,
    pub uncaught: Pattern,
    pub symptoms: Symptoms,
    pub self_test: Option<String>,
}

/// Ways to save time that rest on a built-in language's own commands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shortcuts {
    None,
    /// Programs are forked from an interpreter that has already started.
    Python,
    /// Programs are compiled in batches, in one JVM.
    Java,
}

/// Flags for another try at a source whose compiler's log matches `on`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    pub on: Pattern,
    /// Leaves out the flags from `flag_choices`.
    #[serde(default)]
    pub without_choice: bool,
    pub flags: Vec<String>,
}

impl Retry {
    /// A retry never overrides what the workspace has chosen, such as a standard.
    pub fn overrides(&self, chosen: &[String]) -> bool {
        let option = |flag: &'_ String| flag.split('=').next().unwrap_or_default().to_owned();
        self.flags
            .iter()
            .any(|flag| chosen.iter().any(|other| option(other) == option(flag)))
    }
}

impl Default for Language {
    fn default() -> Language {
        Language {
            name: String::new(),
            extensions: Vec::new(),
            headers: Vec::new(),
            tool: Vec::new(),
            probes: vec![vec!["--version".into()]],
            reads: Vec::new(),
            libraries: Vec::new(),
            environment: Vec::new(),
            prepare: Vec::new(),
            compile: Vec::new(),
            run: Vec::new(),
            flags: Vec::new(),
            flag_choices: vec![Vec::new()],
            retries: Vec::new(),
            precompile: None,
            standard_headers: BTreeMap::new(),
            shortcuts: Shortcuts::None,
            entry: Pattern::default(),
            imports: Pattern::default(),
            comments: Pattern::default(),
            literals: Pattern::default(),
            links: false,
            defines: Pattern::default(),
            time_factor: 1.0,
            idle_memory: false,
            memory_headroom: 0,
            memory_headroom_percent: 0,
            out_of_memory: Pattern::default(),
            uncaught: Pattern::default(),
            symptoms: Symptoms::default(),
            self_test: None,
        }
    }
}

fn has_extension(extensions: &[String], file: &str) -> bool {
    extensions.iter().any(|extension| {
        extension
            .trim_start_matches('.')
            .eq_ignore_ascii_case(split_extension(file).1)
    })
}

impl Language {
    pub fn is_source(&self, file: &str) -> bool {
        has_extension(&self.extensions, file)
    }

    /// A source or a header.
    pub fn owns(&self, file: &str) -> bool {
        self.is_source(file) || has_extension(&self.headers, file)
    }

    /// Bytes that the runtime may use beyond a limit of `limit` bytes, besides what it needs when idle.
    pub fn headroom(&self, limit: u64) -> u64 {
        (u64::from(self.memory_headroom) << 20)
            + limit / 100 * u64::from(self.memory_headroom_percent)
    }

    fn check(&self) -> Result<()> {
        ensure!(
            !self.tool.is_empty() && !self.run.is_empty(),
            "needs `tool` and `run`"
        );
        ensure!(
            !self.flag_choices.is_empty(),
            "`flag_choices` needs at least one list"
        );
        ensure!(
            (0.01..=100.0).contains(&self.time_factor),
            "`time_factor` must be from 0.01 to 100"
        );
        let mut patterns = [
            &self.entry,
            &self.imports,
            &self.comments,
            &self.literals,
            &self.defines,
            &self.out_of_memory,
            &self.uncaught,
        ]
        .into_iter()
        .chain(self.symptoms.patterns())
        .chain(self.retries.iter().map(|retry| &retry.on));
        patterns.try_for_each(|pattern| Ok(pattern.check()?))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<T> {
    #[serde(default = "BTreeMap::new")]
    language: BTreeMap<String, T>,
    /// Flags, which the command line reads.
    #[serde(default, rename = "grade")]
    _flags: serde::de::IgnoredAny,
}

/// A workspace's own languages come first, so that they can take over an extension.
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub fn load(settings: Option<&Path>, encoding: &'static Encoding) -> Result<Languages> {
        let mut built_in =
            toml::from_str::<File<toml::Table>>(include_str!("languages.toml"))?.language;
        let named = |name: String, table: toml::Table| {
            anyhow::Ok(Arc::new(Language {
                name,
                ..table.try_into()?
            }))
        };
        let mut added = Vec::new();
        let mut changed = Vec::new();
        if let Some(path) = settings {
            let source = text::read(path, encoding)?.text;
            // Read once in its final shape, for errors that know their line.
            text::parse_toml::<File<Language>>(path, &source)?;
            for (name, table) in text::parse_toml::<File<toml::Table>>(path, &source)?.language {
                let mut base = built_in.remove(&name);
                if let Some(base) = &mut base
                    && (table.contains_key("compile") || table.contains_key("run"))
                {
                    base.remove("shortcuts");
                }
                let list = if base.is_some() {
                    &mut changed
                } else {
                    &mut added
                };
                let language = named(name, base.into_iter().flatten().chain(table).collect())?;
                language
                    .check()
                    .with_context(|| format!("{}: [language.{}]", path.display(), language.name))?;
                list.push(language);
            }
        }
        let unchanged = built_in
            .into_iter()
            .map(|(name, table)| named(name, table))
            .collect::<Result<_>>()?;
        Ok(Languages([added, changed, unchanged].concat()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.name == name)
    }

    pub fn of_file(&self, file: &str) -> Option<&Arc<Language>> {
        self.iter().find(|language| language.is_source(file))
    }

    /// Whether this is a source or a header.
    pub fn is_code(&self, file: &str) -> bool {
        self.is_program(file) || self.iter().any(|language| language.owns(file))
    }

    /// Whether this is a source in any language, set up here or not.
    pub fn is_program(&self, file: &str) -> bool {
        self.of_file(file).is_some()
            || OTHER_LANGUAGES.contains(&split_extension(file).1.to_lowercase().as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_languages_pass_the_checks_that_added_ones_get() {
        Languages::load(None, text::UTF_8)
            .unwrap()
            .iter()
            .for_each(|language| language.check().unwrap());
    }
}
