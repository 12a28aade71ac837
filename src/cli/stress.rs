use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::console;
use super::settings::Settings;
use super::status::Status;
use crate::author::{Failure, StressOptions, StressResult, random_seed, stress};
use crate::files;
use crate::grade::PreparedProblem;
use crate::outcome::CaseResult;
use crate::problem::Reference;
use crate::report::terminal::details;
use crate::text::{head, plural, visible, visible_lines};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's folder or name
    problem: PathBuf,
    /// The program: a source file, or a folder of sources
    source: PathBuf,
    /// Keep the failing input in this new file, such as a case of the problem
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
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

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    if let Some(path) = &arguments.save {
        ensure!(
            !path.exists(),
            "{} already exists; give --save a new name",
            path.display()
        );
    }
    let problem = settings.problem(&arguments.problem)?;
    let judge = settings.judge_for(&problem)?;
    let source = problem
        .sources
        .load(
            &arguments.source,
            None,
            &judge.runner.languages,
            settings.encoding,
        )
        .with_context(|| arguments.source.display().to_string())?;
    let options = StressOptions {
        seed: arguments.seed.unwrap_or_else(random_seed),
        time: Duration::from_secs(arguments.time.into()),
        count: arguments.count as usize,
    };
    let StressResult { tried, failure } = stress(
        &PreparedProblem::without_recipes(&judge, &problem),
        &source,
        &options,
    )?;
    drop(judge);
    console::say(&format!(
        "To try the same inputs again, give --seed {}.\n",
        options.seed
    ))?;
    let tried = plural(tried, "input");
    let Some(failure) = failure else {
        console::say(&format!("No failure in {tried}.\n"))?;
        return Ok(Status::Done);
    };
    console::say(&describe(&failure, &tried))?;
    if let Some(path) = &arguments.save {
        files::create(path, &failure.input)?;
        let needs_answer = matches!(problem.reference, Reference::Solution);
        if needs_answer && path.extension().is_some_and(|extension| extension == "in") {
            files::create(&path.with_extension("ans"), &failure.answer)?;
        }
        console::say(&format!("Saved as {}.\n", visible(&path.to_string_lossy())))?;
    }
    Ok(Status::CheckFailed)
}

fn describe(
    Failure {
        input,
        answer,
        ruling,
    }: &Failure,
    tried: &str,
) -> String {
    let output = ruling
        .detail
        .as_ref()
        .and_then(|detail| detail.output.as_ref())
        .map(String::as_bytes);
    let texts = [
        ("Input", Some(&input[..])),
        ("A right answer", Some(answer)),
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
        "Failed after {tried}. The smallest failure found:\n\n{texts}{} ({})\n{}",
        ruling.verdict,
        ruling.verdict.meaning(),
        details(&case)
    )
}
