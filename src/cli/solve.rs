use std::fs::File;
use std::os::fd::AsFd;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::console;
use super::settings::Settings;
use super::status::Status;
use crate::author::{WrittenAnswers, write_answers};
use crate::files;
use crate::grade::{AnswerSource, PreparedCase, PreparedProblem, solve_maze};
use crate::problem::Reference;
use crate::text::{decode_borrowed, plural, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's folder or name
    problem: PathBuf,
    /// The input [default: standard input]
    input: Option<PathBuf>,
    /// Store the answer of every case beside its input, in place of any that is there; all accepted solutions must agree
    #[arg(long, conflicts_with = "input")]
    write: bool,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let problem = settings.problem(&arguments.problem)?;
    if arguments.write {
        let judge = settings.judge_for(&problem)?;
        let written = write_answers(&PreparedProblem::without_recipes(&judge, &problem))?;
        console::say(&describe(&written))?;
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
        .and_then(|file| files::read_rest(&file, file.metadata()?.len()))
        .with_context(|| format!("cannot read {name}"))?;
    let answer = match &problem.reference {
        // This needs no judge, whose set-up would cost more than a small maze does.
        Reference::MazeSolver(spec) => {
            let (text, _) = decode_borrowed(&bytes, settings.encoding);
            solve_maze(spec, &text, &name)?.into_bytes()
        }
        Reference::Solution => {
            let judge = settings.judge_for(&problem)?;
            let case = problem.blank_case();
            let (input, _) = PreparedCase::new(&judge, &problem, &case).normalised(bytes);
            AnswerSource::new(&PreparedProblem::without_recipes(&judge, &problem))?
                .answer(&case, &input, &name)?
        }
    };
    console::verbatim(&answer)?;
    Ok(Status::Done)
}

fn describe(written: &WrittenAnswers) -> String {
    let list: String = written
        .changed
        .iter()
        .map(|path| visible(&path.to_string_lossy()) + "\n")
        .collect();
    let mut source = written
        .solution
        .clone()
        .unwrap_or("the built-in maze solver".to_owned());
    if !written.agreeing.is_empty() {
        source += &format!(", checked against {}", written.agreeing.join(", "));
    }
    format!(
        "{list}Wrote {}; {} were up to date.\nThe answers come from {}.\n",
        plural(written.changed.len(), "answer"),
        written.unchanged,
        visible(&source)
    )
}
