//! `test`: one program on one problem.

mod hand_in;
mod one_case;
mod update;

use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::report_flags::locale;
use super::settings::{Settings, locate_problem, workspace_of};
use super::status::Status;
use crate::explain::counterexamples_for;
use crate::grade::{Judge, Recording, grade};
use crate::intake::{Plan, Work};
use crate::message::Locale;
use crate::outcome::{Report, Verdict};
use crate::problem::LoadedProblem;
use crate::report::audience::Reveal;
use crate::report::{feedback, terminal};
use crate::text::visible;

#[derive(clap::Args)]
pub struct Arguments {
    /// A problem's folder or name, or any folder of inputs and answers
    problem: PathBuf,
    /// The program: its file, or its folder or archive
    source: PathBuf,
    /// Run only this case, and show all of it
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Store the program's outputs as the answers, and show what changed
    #[arg(long)]
    update: bool,
    /// What is shown of secret cases [default: verdicts, or cases if none is a sample]
    #[arg(long, value_name = "LEVEL")]
    reveal: Option<Reveal>,
    /// The language of what is shown
    #[arg(long, value_name = "NAME", default_value = "en", value_parser = locale)]
    locale: Locale,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let location = locate_problem(&arguments.problem)?;
    let loaded = LoadedProblem::load(&location, settings.encoding);
    let problem = loaded.problem.as_ref().map_err(Clone::clone)?;
    let mut judge = settings.judge(&workspace_of(&location.path), [problem.folder.clone()])?;
    let has_samples = problem.cases.iter().any(|case| case.rules.is_public);
    let usual_reveal = if has_samples {
        Reveal::Verdicts
    } else {
        Reveal::Cases
    };
    let reveal = arguments.reveal.unwrap_or(usual_reveal);
    judge.explains = true;
    judge.reveals_cases = reveal == Reveal::Cases;
    if arguments.case.is_some() {
        judge.recording = Some(Recording::default());
    }
    let plan = hand_in::plan(&judge, &location, &loaded, &arguments.source)?;
    let case = arguments
        .case
        .as_deref()
        .map(|name| one_case::find(problem, name))
        .transpose()?;
    // What stands in the way of running is told as in a whole test.
    if let Work::Program(source) = &plan.students[0].submissions[0].work {
        let status = match case {
            _ if arguments.update => update::run(&judge, problem, source, case)?,
            Some(case) => one_case::run(&judge, problem, source, case, arguments.locale)?,
            None => None,
        };
        if let Some(status) = status {
            return Ok(status);
        }
    }
    run_all(&judge, &loaded, plan, reveal, arguments)
}

fn run_all(
    judge: &Judge,
    loaded: &LoadedProblem,
    plan: Plan,
    reveal: Reveal,
    arguments: &Arguments,
) -> Result<Status> {
    let report = grade(
        judge,
        std::slice::from_ref(loaded),
        plan,
        None,
        counterexamples_for,
    )?;
    let result = &report.results[0];
    let mut text = arguments
        .locale
        .speak(|| feedback::section(&report, result, reveal));
    text += &for_the_user(&report, reveal);
    console::say(&text)?;
    Ok(Status::of(
        report.is_incomplete(),
        result.verdict != Verdict::Ac,
    ))
}

/// What a student's note leaves out, and whoever holds the problem's folder can know.
fn for_the_user(report: &Report, reveal: Reveal) -> String {
    let result = &report.results[0];
    let mut text: String = report.findings.iter().map(terminal::finding).collect();
    if result.has_judge_error() {
        text += &format!("error: {}\n", visible(&terminal::reason(result)));
    } else if let Some(case) = result
        .failures()
        .find(|case| report.sample(result, case).is_none())
        && reveal == Reveal::Verdicts
        && result.verdict != Verdict::Ce
    {
        text += &format!(
            "\n--case {} shows that case in full.\n",
            visible(&case.name)
        );
    }
    text
}
