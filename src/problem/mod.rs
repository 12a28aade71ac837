//! Problems. Every format is a reader that yields the same [`Problem`].

mod cases;
mod discover;
mod expectation;
mod folders;
mod icpc;
mod naming;
mod native;
mod pairing;
mod polygon;
mod scoring;
mod settings_files;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tempfile::TempDir;

pub use discover::{Discovery, Location, discover};
pub use expectation::{Expectation, AuthorSolution};
pub use scoring::{Awards, Group, Member, ScoreRule, Scored, VerdictRule};

use crate::files;
use crate::maze::Spec;
use crate::outcome::{Finding, Severity};
use crate::program::{Languages, Source, SourceFile, Unavailable};
use crate::text::Encoding;

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub title: String,
    pub folder: PathBuf,
    /// Why it cannot be graded at all. It then has no cases.
    pub broken: Option<String>,
    pub cases: Vec<Case>,
    /// For an input that is not among the cases.
    pub rules: CaseRules,
    pub time_limit: TimeLimit,
    pub running: Running,
    pub maze: Option<Spec>,
    pub jury: Jury,
    pub scoring: Group,
    pub max_score: f64,
    /// Whether scores have no known maximum. `max_score` is then 0.
    pub is_unbounded: bool,
    pub solutions: Vec<AuthorSolution>,
    pub sources: SourceRules,
    /// What `verify` should say about the way that it is laid out.
    pub findings: Vec<Finding>,
    /// Where it is not judged quite as its author wrote it; `grade` says these too.
    pub caveats: Vec<Finding>,
    /// Whether it is in another judge's format, which the authoring commands leave alone.
    pub is_package: bool,
    unpacked: Option<TempDir>,
}

#[derive(Clone, Copy, Debug)]
pub enum TimeLimit {
    Seconds(f64),
    /// The slowest of the author's timed runs, times `factor`, up to a multiple of `resolution`.
    Derived {
        factor: f64,
        resolution: f64,
    },
}

impl Default for TimeLimit {
    fn default() -> TimeLimit {
        TimeLimit::Seconds(2.0)
    }
}

/// The conditions of a run, apart from its time.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Running {
    pub memory_mib: u64,
    pub output_mib: u64,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Where the answer belongs, if there is none yet.
    pub place_for_answer: Option<PathBuf>,
    pub rules: CaseRules,
    /// A folder whose files are copied beside the program.
    pub files: Option<PathBuf>,
    pub validator_arguments: Vec<ValidatorArguments>,
    /// For students who fail it, even if it is secret.
    pub hint: Option<String>,
    /// What students see of it if it is public, where that is not its input and answer.
    pub shown_instead: Option<Vec<ShownFile>>,
    /// Its score when accepted, and when not.
    pub worth: f64,
    pub rejected_score: f64,
    pub awards: Awards,
    /// The later cases that are not run unless this one is accepted.
    pub blocks: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct ShownFile {
    pub title: &'static str,
    pub path: PathBuf,
}

#[derive(Clone, Debug)]
pub struct ValidatorArguments {
    /// The name of the validator that gets them. Without one, all do.
    pub validator: Option<String>,
    pub words: Vec<String>,
}

impl ValidatorArguments {
    pub fn is_for(&self, validator: &Path) -> bool {
        let file_name = files::name_of(validator);
        self.validator
            .as_deref()
            .is_none_or(|name| name == file_name || name == files::split_extension(&file_name).0)
    }
}

/// What decides a case's verdict, besides its files.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseRules {
    pub is_public: bool,
    pub compare: Compare,
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    pub scale: Scale,
    /// Whether an ICPC validator may leave a score beside a wrong answer. The score does not count.
    pub allows_score_on_rejection: bool,
}

/// The numbers with which a testlib checker gives a case full marks.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scale {
    /// After `points`.
    pub points: f64,
    /// In `partially correct (n)`.
    pub partial: f64,
}

impl Default for Scale {
    fn default() -> Scale {
        Scale {
            points: 1.0,
            partial: 100.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Compare {
    pub spacing: Spacing,
    pub ignores_case: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    #[default]
    Tokens,
    Lines,
    Exact,
    /// Token by token, with every run of whitespace the same too.
    #[serde(skip_deserializing)]
    Kept,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    pub exact_integers: bool,
}

/// The author's programs.
#[derive(Clone, Debug, Default)]
pub struct Jury {
    pub convention: Convention,
    /// All must accept.
    pub checkers: Vec<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub validators: Vec<PathBuf>,
    pub generator: Option<PathBuf>,
    pub grader: Option<PathBuf>,
    /// How often a checker may ask for the program to be run again.
    pub extra_passes: usize,
    /// CPU seconds for each run of these programs, if not the default.
    pub time_limit: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Convention {
    #[default]
    Testlib,
    Icpc,
}

/// What an ICPC package does to sources before they are compiled.
#[derive(Clone, Debug, Default)]
pub struct SourceRules {
    pub constants: Vec<(String, String)>,
    /// Holds a folder of files for each language.
    pub include: Option<PathBuf>,
    pub allowed_languages: Option<Vec<String>>,
    pub size_limit: Option<usize>,
}

impl SourceRules {
    fn substitute(&self, text: String) -> String {
        self.constants.iter().fold(text, |text, (name, value)| {
            text.replace(&format!("{{{{{name}}}}}"), value)
        })
    }

    /// Why the problem does not take this source, if it does not.
    pub fn refusal(&self, source: &Source) -> Option<String> {
        let size: usize = source.files.iter().map(|file| file.text.len()).sum();
        let is_allowed = |allowed: &[String]| {
            allowed
                .iter()
                .any(|code| icpc::language_name(code) == source.language.name)
        };
        match (&self.allowed_languages, self.size_limit) {
            (Some(allowed), _) if !is_allowed(allowed) => {
                Some(format!("this problem takes only {}", allowed.join(", ")))
            }
            (_, Some(limit)) if size > limit => Some(format!(
                "the source is past this problem's limit of {} KiB",
                limit / 1024
            )),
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
        let folders = self
            .include
            .iter()
            .map(|include| files::children(include))
            .next()
            .transpose()?
            .unwrap_or_default();
        let named = |name: &str| {
            folders
                .iter()
                .find(|folder| icpc::language_name(&files::name_of(folder)) == name)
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

impl Problem {
    /// Never fails: a problem that cannot be read is `broken`, and the others are still graded.
    pub fn load(location: &Location, encoding: &'static Encoding) -> Problem {
        let mut problem = Problem {
            name: location.name.clone(),
            title: location.name.clone(),
            folder: location.path.clone(),
            ..Problem::default()
        };
        problem.max_score = 100.0;
        if let Err(error) = problem.read(encoding) {
            (problem.broken, problem.cases, problem.solutions) =
                (Some(format!("{error:#}")), Vec::new(), Vec::new());
        }
        problem
    }

    fn read(&mut self, encoding: &'static Encoding) -> Result<()> {
        if self.folder.is_file() {
            let (unpacked, folder) = discover::unpack(&self.folder)
                .with_context(|| format!("cannot open {}", self.folder.display()))?;
            (self.unpacked, self.folder) = (Some(unpacked), folder);
        }
        let [toml, yaml, xml] =
            settings_files::MARKERS.map(|name| files::child(&self.folder, name));
        self.is_package =
            self.unpacked.is_some() || (toml.is_none() && (yaml.is_some() || xml.is_some()));
        if toml.is_none()
            && let Some(read) = yaml.as_ref().or(xml.as_ref())
        {
            let mut beside = files::children(&self.folder)?;
            // The ICPC reader takes DOMjudge's settings too.
            beside.retain(|path| yaml.is_none() || !path.ends_with("domjudge-problem.ini"));
            self.report_unread_settings(&beside, Some(read));
        }
        match (toml, yaml, xml) {
            (None, Some(yaml), _) => {
                let package = icpc::read(&self.name, &self.folder, &yaml, encoding)?;
                let caveats = [&self.caveats[..], &package.caveats].concat();
                *self = Problem {
                    caveats,
                    unpacked: self.unpacked.take(),
                    ..package
                };
                Ok(())
            }
            (None, None, Some(xml)) => polygon::read(self, &xml, encoding),
            (toml, ..) => native::read(self, toml.as_deref(), encoding),
        }
    }

    fn note(&mut self, severity: Severity, message: impl Into<String>) {
        self.findings
            .push(Finding::new(severity, &self.name, message));
    }

    fn caveat(&mut self, message: impl Into<String>) {
        self.caveats
            .push(Finding::new(Severity::Warning, &self.name, message));
    }

    fn add_caveats(&mut self, messages: Vec<String>) {
        messages
            .into_iter()
            .for_each(|message| self.caveat(message));
    }

    pub fn is_zipped(&self) -> bool {
        self.unpacked.is_some()
    }

    /// Whether each case needs a stored answer.
    pub fn needs_answers(&self) -> bool {
        self.maze.is_none() && self.jury.checkers.is_empty() && self.jury.interactor.is_none()
    }
}

/// A file or folder that the settings name.
fn existing(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = name
        .split(['/', '\\'])
        .try_fold(folder.to_owned(), |path, part| files::child(&path, part));
    path.with_context(|| format!("{} does not exist", folder.join(name).display()))
}

/// A name for the program to open in its working folder.
fn plain_file_name(name: Option<String>) -> Result<Option<String>> {
    let name = name.filter(|name| !["", "stdin", "stdout"].contains(&name.as_str()));
    ensure!(
        name.as_ref()
            .is_none_or(|name| !name.contains(['/', '\0']) && !name.starts_with('.')),
        "must be a plain file name, without a folder"
    );
    Ok(name)
}
