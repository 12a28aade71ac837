//! One of the author's programs, compiled when it is first needed.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::judge::Judge;
use crate::cache::Key;
use crate::check::Dialect;
use crate::files;
use crate::memo::Memo;
use crate::problem::Problem;
use crate::program::{
    Built, Finished, Invocation, Measured, Program, Source, SourceFile, Unavailable, describe_exit,
};
use crate::sandbox::Usage;
use crate::text::head;

pub struct JuryProgram<'a> {
    judge: &'a Judge,
    /// Such as `the checker check.cpp`.
    pub label: String,
    time: Duration,
    source: Result<Source>,
    built: Memo<Program>,
    dialect: OnceLock<Dialect>,
}

impl<'a> JuryProgram<'a> {
    pub fn new(judge: &'a Judge, problem: &Problem, role: &str, path: &Path) -> Self {
        let source = problem
            .sources
            .load(path, None, &judge.runner.languages, judge.encoding);
        JuryProgram {
            judge,
            label: format!("the {role} {}", files::relative(path, &problem.folder)),
            time: problem.jury.time(),
            source,
            built: Memo::default(),
            dialect: OnceLock::new(),
        }
    }

    fn source(&self) -> Result<&Source> {
        self.source
            .as_ref()
            .map_err(|error| anyhow!("{}: {error:#}", self.label))
    }

    /// Empty if its source cannot be read.
    fn files(&self) -> &[SourceFile] {
        self.source.as_ref().map_or(&[], |source| &source.files)
    }

    /// What it can be given as a checker.
    pub fn dialect(&self) -> Dialect {
        *self
            .dialect
            .get_or_init(|| Dialect::of_checker(self.files()))
    }

    /// Why its language cannot be used here, if that is so.
    pub fn unavailable(&self) -> Option<String> {
        let cause =
            |error: &anyhow::Error| error.downcast_ref::<Unavailable>().map(ToString::to_string);
        match &self.source {
            Ok(source) => cause(&self.judge.runner.toolchain(&source.language).err()?),
            Err(error) => cause(error),
        }
    }

    pub fn key(&self) -> Result<Key> {
        let source = self.source()?;
        Ok(self
            .judge
            .runner
            .toolchain(&source.language)
            .with_context(|| self.label.clone())?
            .build_key(source))
    }

    pub fn program(&self) -> Result<&Program> {
        let build = || {
            let source = self.source()?;
            match self
                .judge
                .sharing(|| self.judge.runner.build(source))
                .with_context(|| self.label.clone())?
            {
                Built::Ready(program) => Ok(program),
                Built::Failed { log } => bail!(
                    "{} does not compile: {}",
                    self.label,
                    head(log.trim().as_bytes(), 600)
                ),
            }
        };
        self.built.get_or_try(build)
    }

    pub fn run(&self, invocation: &Invocation, stdin: &[u8]) -> Result<Finished<'_>> {
        let program = self.program()?;
        self.judge
            .sharing(|| self.judge.runner.run(program, invocation, stdin))
    }

    /// What it prints as a generator. Fails unless it ends well.
    pub fn output(&self, arguments: Vec<String>) -> Result<Vec<u8>> {
        let call = arguments.join(" ");
        let invocation = Invocation {
            arguments,
            ..Invocation::jury(self.time)
        };
        let finished = self.run(&invocation, b"")?;
        let Measured {
            usage, uncaught, ..
        } = &finished.measured;
        if usage.succeeded() {
            return Ok(finished.stdout);
        }
        let said = uncaught.as_ref().unwrap_or(&usage.stderr);
        bail!(
            "{}, given `{call}`, failed ({}): {}",
            self.label,
            describe_ending(usage),
            head(said.trim().as_bytes(), 400)
        )
    }
}

/// How a run of one of these programs ended.
pub fn describe_ending(usage: &Usage) -> String {
    match usage.stop {
        Some(_) => "it went past a limit".to_owned(),
        None => describe_exit(usage.exit).to_string(),
    }
}
