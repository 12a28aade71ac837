//! The folder that students test against: samples, settings, drivers and the statement.

mod jury;
mod samples;
mod secrets;
mod settings;

use anyhow::Result;

use super::package_settings::StatedLimits;
use super::programs::{include_folders, read_folder};
use super::statement::{Page, Statement};
use super::{Destination, Exported, Warnings};
use crate::files;
use crate::grade::{Judge, PreparedProblem, Timing, settle_timing};
use crate::problem::{Convention, Problem, TimeLimit};
use jury::KitJury;
use secrets::Secrets;

/// A checker or an interactor may hold a solution, so it goes along only `with_checker`.
pub fn write_kit(
    judge: &Judge,
    problem: &Problem,
    with_checker: bool,
    kit: &Destination,
) -> Result<Exported> {
    let mut warnings = Warnings::new();
    let prepared = &if samples::are_generated(problem) {
        warnings.push(
            "a sample comes from `generate`, so a short `seed` could be guessed from it".to_owned(),
        );
        PreparedProblem::new(judge, problem)
    } else {
        PreparedProblem::without_recipes(judge, problem)
    };
    let jury = KitJury::write(prepared, with_checker, kit, &mut warnings)?;
    let samples = samples::write(prepared, &jury, kit, &mut warnings)?;
    write_handouts(prepared, kit)?;

    let statement = Statement::read(problem, judge.encoding, &mut warnings)?;
    if let Some(pdf) = &statement.pdf {
        kit.write("problem.pdf", files::read(pdf)?)?;
    }
    let page = Page {
        problem,
        statement: &statement,
        limits: StatedLimits::widest(
            samples.cases.iter().copied(),
            timing(prepared, &mut warnings),
        ),
        examples: samples.examples,
        neighbours: kit.names(),
    };
    kit.write("statement.html", page.render(&mut warnings)?)?;
    let settings = settings::KitSettings {
        prepared,
        title: statement.title_for(problem),
        limits: page.limits,
        jury: &jury,
        sample: samples.cases[0],
    };
    settings.write(kit, &mut warnings)?;
    Ok(Exported {
        cases: samples.cases.len(),
        warnings,
    })
}

/// A kit has no solutions to derive a limit from, so it states the one that they give here.
fn timing(prepared: &PreparedProblem, warnings: &mut Warnings) -> Timing {
    let limit = prepared.problem.limits.time;
    if matches!(limit, TimeLimit::Seconds(_)) {
        return Timing::Stated;
    }
    let timing = settle_timing(prepared, &mut Vec::new());
    warnings.push(format!(
        "the problem states no time limit, so the kit has the one that it gets on this host: {} s",
        timing.seconds(limit)
    ));
    timing
}

/// The files that join each submission, and those that a package offers for download.
fn write_handouts(prepared: &PreparedProblem, kit: &Destination) -> Result<()> {
    let problem = prepared.problem;
    let secrets = Secrets::of(problem)?;
    for folder in include_folders(prepared)? {
        secrets.ensure_none_below(&folder.path)?;
        for file in read_folder(prepared, &folder.path)? {
            kit.write(
                &format!("include/{}/{}", files::name_of(&folder.path), file.name),
                file.content,
            )?;
        }
    }
    let attachments = problem.folder.join("attachments");
    if problem.jury.convention == Convention::Icpc && attachments.is_dir() {
        secrets.ensure_none_below(&attachments)?;
        kit.copy_folder("attachments", &attachments)?;
    }
    Ok(())
}
