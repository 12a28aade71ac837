//! The flags that every command has, and the judge that they describe.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::console::{Bar, complain};
use crate::cache::Cache;
use crate::files;
use crate::grade::Judge;
use crate::problem::{LoadedProblem, Location, Problem, discover};
use crate::program::{Languages, Runner};
use crate::text::Encoding;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "General options")]
pub struct Settings {
    /// How many cases to run at once [default: one a physical core]
    #[arg(short, long, global = true, value_name = "N", value_parser = jobs)]
    jobs: Option<NonZero<u16>>,
    /// The encoding of files that are not Unicode, such as gbk or windows-1252 [default: guessed for each file]
    #[arg(long, global = true, default_value = "utf-8", hide_default_value = true, value_parser = encoding)]
    pub encoding: &'static Encoding,
    /// Neither read nor write the cache
    #[arg(long, global = true)]
    no_cache: bool,
    /// Run programs with all your rights; only for programs that you trust
    #[arg(long, global = true)]
    no_sandbox: bool,
}

fn jobs(text: &str) -> Result<NonZero<u16>, &'static str> {
    text.parse().or(Err("expected a whole number from 1 up"))
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("not a known encoding; try utf-8, gbk, big5, shift_jis or windows-1252")
}

impl Settings {
    pub fn start_workers(&self) -> Result<()> {
        // Two programs on the threads of one core slow each other down.
        let jobs = self.jobs.map_or_else(
            || num_cpus::get_physical().min(num_cpus::get()),
            |jobs| jobs.get().into(),
        );
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(jobs)
            .stack_size(16 << 20)
            .build_global()?)
    }

    pub fn without_cache(&self) -> Settings {
        Settings {
            no_cache: true,
            ..self.clone()
        }
    }

    /// `private` are the paths, besides the workspace and the cache, that programs must not see.
    pub fn judge(
        &self,
        workspace: &Path,
        private: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Judge> {
        let languages = Languages::load(
            files::child(workspace, "mazejudge.toml").as_deref(),
            self.encoding,
        )?;
        let cache = match Cache::location()
            .filter(|_| !self.no_cache)
            .map(|folder| Cache::open(&folder))
        {
            Some(Ok(cache)) => cache,
            Some(Err(error)) => {
                complain("warning", &error);
                Cache::default()
            }
            None => Cache::default(),
        };
        let own = files::child(workspace, "problems").map(|_| workspace.to_owned());
        let hidden = private
            .into_iter()
            .chain(own)
            .chain(Cache::location())
            .collect();
        Ok(Judge::new(
            Runner::new(languages, cache, !self.no_sandbox, hidden),
            self.encoding,
            Box::new(Bar::new()),
        ))
    }

    pub fn problem(&self, path: &Path) -> Result<Problem> {
        Ok(LoadedProblem::load(&locate_problem(path)?, self.encoding).problem?)
    }

    pub fn judge_for(&self, problem: &Problem) -> Result<Judge> {
        self.judge(&workspace_of(&problem.folder), [problem.folder.clone()])
    }
}

/// The one problem at `path`, or by that name in `problems/`.
pub fn locate_problem(path: &Path) -> Result<Location> {
    let by_name = || {
        let all = discover(Path::new("problems")).ok()?.locations;
        all.into_iter()
            .find(|location| path == Path::new(&location.name))
    };
    if !path.exists() {
        return by_name().with_context(|| format!("there is no problem at {}", path.display()));
    }
    // Students often keep their work in a folder of the problem's name.
    let is_another_folder = Path::new("problems").join(path).is_dir() && discover(path).is_err();
    Ok(is_another_folder
        .then(by_name)
        .flatten()
        .unwrap_or_else(|| Location::at(path)))
}

/// The folder above the `problems` that holds `path`, or else the current one.
pub fn workspace_of(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_default();
    let problems = whole
        .ancestors()
        .find(|folder| files::name_of(folder).eq_ignore_ascii_case("problems"));
    problems
        .and_then(Path::parent)
        .unwrap_or(Path::new("."))
        .to_owned()
}
