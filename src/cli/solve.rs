use std::fs::File;
use std::os::fd::AsFd;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Settings, Status, console};
use crate::author::{Oracle, solve_maze, write_answers};
use crate::files;
use crate::grade::{PreparedProblem, PreparedCase};
use crate::problem::Case;
use crate::text::{decode_borrowed, plural, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's folder or name
    problem: PathBuf,
    /// The input [default: standard input]
    input: Option<PathBuf>,
    /// Store the answer of every case beside its input, in place of any that is there
    #[arg(long, conflicts_with = "input")]
    write: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let problem = settings.problem(&arguments.problem)?;
    if arguments.write {
        let changed = write_answers(&PreparedProblem::new(&settings.judge_for(&problem)?, &problem))?;
        let list: String = changed
            .iter()
            .map(|path| visible(&path.to_string_lossy()) + "\n")
            .collect();
        console::say(&format!(
            "{list}Wrote {}; {} were up to date.\n",
            plural(changed.len(), "answer"),
            problem.cases.len() - changed.len()
        ))?;
        return Ok(Status::Done);
    }
    let (name, file) = match arguments.input.as_ref().filter(|path| *path != "-") {
        Some(path) => (path.display().to_string(), File::open(path)),
        None => (
            "standard input".to_owned(),
            std::io::stdin()
                .as_fd()
                .try_clone_to_owned()
                .map(File::from),
        ),
    };
    let bytes = file
        .and_then(|file| files::view(&file))
        .with_context(|| format!("cannot read {name}"))?;
    if let Some(spec) = &problem.maze {
        console::verbatim(
            solve_maze(spec, &decode_borrowed(&bytes, settings.encoding).0, &name)?.as_bytes(),
        )?;
    } else {
        let (judge, case) = (
            settings.judge_for(&problem)?,
            Case {
                rules: problem.rules.clone(),
                ..Case::default()
            },
        );
        let (prepared, input) = (
            PreparedProblem::new(&judge, &problem),
            PreparedCase::new(&judge, &problem, &case)
                .normalised(bytes.to_vec())
                .0,
        );
        console::verbatim(&Oracle::new(&prepared)?.answerer()?(&case, &input, &name)?)?;
    }
    Ok(Status::Done)
}
