//! A problem as an ICPC package, in the version that both Kattis and DOMjudge read.

mod adapters;
mod carried;
mod data;
mod executable;
mod groups;
mod limitations;
mod solutions;
mod validators;

use anyhow::{Result, bail};

pub use carried::{objection_to_input, objection_to_output};

use super::answers::Answers;
use super::package_settings::{PackageSettings, StatedLimits, yaml};
use super::programs::{include_folders, language_code, read_folder};
use super::statement::{Example, Page, Statement};
use super::{Destination, Exported, Warnings};
use crate::files;
use crate::grade::{Judge, PreparedProblem, Timing};
use crate::outcome::Severity;
use crate::problem::{Problem, ScoreRule};
use groups::Layout;

/// The last that problemtools knows. It has Markdown statements and a stated time limit.
const VERSION: &str = "2023-07-draft";

/// With `pass_fail`, the package has no scores.
pub fn write_package(
    judge: &Judge,
    problem: &Problem,
    pass_fail: bool,
    package: &Destination,
) -> Result<Exported> {
    limitations::ensure_expressible(problem)?;
    let mut warnings = limitations::lost_rules(problem);
    let prepared = &PreparedProblem::new(judge, problem);
    if let Some(fault) = prepared.unsound_cases(Severity::Fault).first() {
        bail!("{}", fault.message);
    }
    let is_scoring = !pass_fail && !matches!(problem.scoring.score, ScoreRule::AllOrNothing(_));
    let statement = Statement::read(problem, judge.encoding, &mut warnings)?;
    let answers = Answers::new(prepared);
    let output_validator = validators::write(prepared, package, &mut warnings)?;
    let layout = Layout::new(problem, is_scoring, &output_validator)?;
    let longest_answer = data::write(prepared, &answers, &layout, package)?;
    solutions::write(prepared, &layout, package, &mut warnings)?;
    for folder in include_folders(prepared)? {
        for file in read_folder(prepared, &folder.path)? {
            package.write(
                &format!("include/{}/{}", folder.code, file.name),
                file.content,
            )?;
        }
    }

    let mut limits = StatedLimits::widest(&problem.cases, Timing::Stated);
    // As in grading, the limit is never less than twice the answer.
    limits.output = limits
        .output
        .max((2 * longest_answer as u64).div_ceil(1 << 20));
    let example = |(name, case): (&String, &usize)| {
        let data = &prepared.cases[*case];
        Example::of(prepared, data, name, &answers.of(data)?)
    };
    let samples = &layout.sample;
    let page = Page {
        problem,
        statement: &statement,
        limits,
        examples: samples
            .case_names
            .iter()
            .zip(&samples.cases)
            .map(example)
            .collect::<Result<_>>()?,
        neighbours: Vec::from_iter(statement.pdf.as_ref().map(|_| "problem.pdf".to_owned())),
    };
    write_statement(&page, package, &mut warnings)?;
    write_settings(prepared, &page, is_scoring, package)?;
    warnings.extend(limitations::of_hosts(problem, is_scoring, package));
    Ok(Exported {
        cases: problem.cases.len(),
        warnings,
    })
}

/// Kattis reads `statement/`, and DOMjudge `problem.pdf` or `problem.html`.
fn write_statement(page: &Page, package: &Destination, warnings: &mut Warnings) -> Result<()> {
    let statement = page.statement;
    if let Some(pdf) = &statement.pdf {
        package.write("statement/problem.en.pdf", files::read(pdf)?)?;
        package.link("problem.pdf", "statement/problem.en.pdf")?;
        warnings.push("the statement is only a PDF, and Kattis needs Markdown or LaTeX".to_owned());
        return Ok(());
    }
    package.write("statement/problem.en.md", &statement.markdown)?;
    for image in &statement.images {
        if !["image/png", "image/jpeg"].contains(&image.media_type) {
            warnings.push(format!(
                "Kattis takes only PNG and JPEG images, and statement/{} is neither",
                image.name
            ));
        }
        package.write(&format!("statement/{}", image.name), &image.content)?;
    }
    package.write("problem.html", page.render(warnings)?)
}

fn write_settings(
    prepared: &PreparedProblem,
    page: &Page,
    is_scoring: bool,
    package: &Destination,
) -> Result<()> {
    let problem = prepared.problem;
    let title = page.statement.title_for(problem);
    let settings = PackageSettings {
        problem_format_version: VERSION,
        types: PackageSettings::types(&[
            ("scoring", is_scoring),
            ("interactive", problem.judging.interactor().is_some()),
        ]),
        name: title.to_owned(),
        uuid: Some(uuid_of(&format!("{}\n{title}", problem.name))),
        limits: page.limits,
        languages: allowed_languages(prepared)?,
    };
    package.write("problem.yaml", yaml(&settings)?)?;
    package.write(
        "domjudge-problem.ini",
        format!("timelimit = {}\n", page.limits.time_limit),
    )
}

/// `None` if all are. A lab takes only those that it has a driver for, which a package must spell out.
fn allowed_languages(prepared: &PreparedProblem) -> Result<Option<Vec<String>>> {
    let PreparedProblem { judge, problem, .. } = prepared;
    let languages = &judge.runner.languages;
    let assembler = problem.sources.assembler(languages, judge.encoding)?;
    let allowed = languages
        .iter()
        .filter(|language| assembler.language_refusal(Some(language)).is_none());
    let codes: Vec<String> = allowed.map(|language| language_code(language)).collect();
    Ok((codes.len() < languages.iter().count()).then_some(codes))
}

/// The same in each export, so that a host knows the problem again.
fn uuid_of(identity: &str) -> String {
    let digits = blake3::hash(identity.as_bytes()).to_string();
    let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|range| &digits[range]);
    format!("{a}-{b}-4{c}-8{d}-{e}")
}
