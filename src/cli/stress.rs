use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::console;
use super::settings::Settings;
use super::status::Status;
use crate::author::{
    Attempt, Failure, NamedSource, Reach, StressOptions, StressResult, random_seed, stress,
};
use crate::files;
use crate::grade::PreparedProblem;
use crate::outcome::CaseResult;
use crate::problem::{AuthorSolution, Problem, Subtask, add_line, place_new_cases};
use crate::report::terminal::details;
use crate::text::{head, plural, visible, visible_lines};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's folder or name
    problem: PathBuf,
    /// The program: a source file, or a folder of sources
    source: PathBuf,
    /// Compare it with this program, in place of the accepted solution
    #[arg(long, value_name = "SOURCE")]
    against: Option<PathBuf>,
    /// Keep the failing input in this new file; without FILE, add it to the problem, as a line of `generate` if a generator made it
    #[arg(long, value_name = "FILE")]
    save: Option<Option<PathBuf>>,
    /// Keep to this group's limits, and let --save add to it
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// The largest SIZE for the generator, or the longest side of a maze
    #[arg(long, value_name = "N")]
    size: Option<NonZero<usize>>,
    /// The same seed tries the same inputs [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop hunting after this long; shrinking may take as long again
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    time: u32,
    /// Stop hunting after this many inputs
    #[arg(long, value_name = "N", default_value_t = 1000)]
    count: u32,
}

enum Destination<'a> {
    File(&'a Path),
    Problem,
}

impl Arguments {
    fn destination(&self, problem: &Problem) -> Result<Option<Destination<'_>>> {
        let settings = problem.folder.join("problem.toml");
        Ok(match &self.save {
            None => None,
            Some(Some(path)) if !files::is_same_file(path, &settings) => {
                ensure!(
                    !path.exists(),
                    "{} already exists; give --save a new name",
                    path.display()
                );
                Some(Destination::File(path))
            }
            Some(_) => {
                ensure!(
                    !problem.is_package,
                    "a package is left alone; give --save a file"
                );
                Some(Destination::Problem)
            }
        })
    }
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let problem = settings.problem(&arguments.problem)?;
    let destination = arguments.destination(&problem)?;
    let group = match (&arguments.group, &destination) {
        (None, None | Some(Destination::File(_))) => None,
        (wanted, _) => problem.group_for_new_cases(wanted.as_deref())?,
    };
    let judge = settings.judge_for(&problem)?;
    let prepared = PreparedProblem::for_authoring(&judge, &problem);
    let load = |path: &PathBuf| {
        let name = path.display().to_string();
        let solution = AuthorSolution {
            path: path.clone(),
            ..AuthorSolution::default()
        };
        let source = prepared
            .source_of(&solution)
            .with_context(|| name.clone())?;
        anyhow::Ok(NamedSource { name, source })
    };
    let program = load(&arguments.source)?;
    let rival = arguments.against.as_ref().map(load).transpose()?;
    let options = StressOptions {
        seed: arguments.seed.unwrap_or_else(random_seed),
        time: Duration::from_secs(arguments.time.into()),
        count: arguments.count as usize,
        size: arguments.size.map(NonZero::get),
        groups: Vec::from_iter(group.map(|group| group.name.clone())),
    };
    let StressResult {
        tried,
        reach,
        failure,
    } = stress(&prepared, &program, rival.as_ref(), &options)?;
    drop(prepared);
    drop(judge);
    console::say(&format!(
        "To try the same inputs again, give --seed {}.\n",
        options.seed
    ))?;
    let tried = plural(tried, "input");
    let Some(failure) = failure else {
        let reach = reach.map(describe_reach).unwrap_or_default();
        console::say(&format!("No failure in {tried}.\n{reach}"))?;
        return Ok(Status::Done);
    };
    let answerer = rival.as_ref().map(|rival| &*rival.name);
    let answerer = answerer.filter(|_| problem.is_answered_by_solution());
    console::say(&format!(
        "Failed after {tried}. The smallest failure found:\n\n"
    ))?;
    if rival.is_some() {
        console::say(&format!("Program: {}\n", visible(&failure.program)))?;
    }
    console::say(&describe(&failure, answerer))?;
    if let Some(destination) = destination {
        let said = save(&problem, group, &failure, destination, answerer.is_none())?;
        console::say(&(visible(&said) + "\n"))?;
    }
    Ok(Status::CheckFailed)
}

/// Returns what to say of it.
fn save(
    problem: &Problem,
    group: Option<&Subtask>,
    failure: &Failure,
    destination: Destination,
    is_answer_sure: bool,
) -> Result<String> {
    let (input, answer) = match (destination, &failure.line) {
        (Destination::Problem, Some(line)) => {
            let settings = add_line(problem, group, line)?;
            return Ok(format!("Added `{line}` to {}.", settings.display()));
        }
        (Destination::Problem, None) => {
            let new = place_new_cases(problem, group, 1)?.remove(0);
            (new.input, Some(new.answer))
        }
        (Destination::File(path), _) => {
            let is_a_case = path.extension().is_some_and(|extension| extension == "in");
            (
                path.to_owned(),
                is_a_case.then(|| path.with_extension("ans")),
            )
        }
    };
    files::create(&input, &failure.attempt.input)?;
    let mut said = format!("Saved as {}.", input.display());
    match answer.filter(|_| problem.is_answered_by_solution()) {
        Some(path) if is_answer_sure => files::create(&path, &failure.attempt.answer)?,
        Some(_) => said += " It has no answer yet; `solve --write` stores one.",
        None => {}
    }
    Ok(said)
}

fn describe_reach(reach: Reach) -> String {
    let largest = match reach {
        Reach::Size(size) => format!("SIZE {size}"),
        Reach::Bytes(bytes) => format!("a size of {}", plural(bytes, "byte")),
        Reach::Maze { rows, cols, .. } => format!("a size of {rows} x {cols}"),
    };
    format!("The largest had {largest}.\n")
}

/// `answerer` is the program that gave the answer, if it is not known to be right.
fn describe(failure: &Failure, answerer: Option<&str>) -> String {
    let Attempt {
        input,
        answer,
        ruling,
    } = &failure.attempt;
    let input_title = match &failure.line {
        Some(line) => format!("Input, from `{}`", visible(&line.to_string())),
        None => "Input".to_owned(),
    };
    let answer_title = match answerer {
        Some(name) => format!("The output of {}", visible(name)),
        None => "A right answer".to_owned(),
    };
    let output = ruling
        .detail
        .as_ref()
        .and_then(|detail| detail.output.as_ref())
        .map(String::as_bytes);
    let texts = [
        (&*input_title, Some(&input[..])),
        (&answer_title, Some(answer)),
        ("Its output", output),
    ];
    let texts: String = texts
        .into_iter()
        .filter_map(|(title, text)| {
            Some(format!(
                "{title}:\n{}\n\n",
                visible_lines(&head(text?, 3000))
            ))
        })
        .collect();
    let case = CaseResult {
        message: ruling.message.clone(),
        detail: ruling.detail.clone(),
        ..CaseResult::default()
    };
    format!(
        "{texts}{} ({})\n{}",
        ruling.verdict,
        ruling.verdict.meaning(),
        details(&case)
    )
}
