//! The cases of a kit.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::jury::KitJury;
use crate::export::answers::Answers;
use crate::export::package_settings::{default_validator_flags, yaml};
use crate::export::programs::plain_name;
use crate::export::statement::Example;
use crate::export::{Destination, Warnings};
use crate::files;
use crate::grade::{PreparedCase, PreparedProblem};
use crate::problem::{Case, Convention, Problem};

#[derive(Default)]
pub struct Samples<'a> {
    /// Those that the kit judges, of which there is at least one.
    pub cases: Vec<&'a Case>,
    pub examples: Vec<Example>,
}

/// A sample's own settings in a package.
#[derive(Serialize)]
struct CaseSettings<'a> {
    args: &'a [String],
    output_validator_args: Vec<String>,
}

/// A package may give full feedback on secret cases, which does not publish them beforehand.
pub fn is_sample(problem: &Problem, case: &Case) -> bool {
    case.rules.is_public && !case.input.starts_with(problem.folder.join("data/secret"))
}

pub fn are_generated(problem: &Problem) -> bool {
    let mut samples = problem.cases.iter().filter(|case| is_sample(problem, case));
    samples.any(|case| case.recipe.is_some())
}

pub fn write<'a>(
    prepared: &'a PreparedProblem<'a>,
    jury: &KitJury,
    kit: &Destination,
    warnings: &mut Warnings,
) -> Result<Samples<'a>> {
    let problem = prepared.problem;
    let answers = Answers::new(prepared);
    let mut samples = Samples::default();
    let mut taken = BTreeSet::new();
    for data in prepared
        .cases
        .iter()
        .filter(|data| is_sample(problem, data.case))
    {
        let name = unused_name(problem, data.case, &mut taken);
        let mut answer = answers.of(data)?.into_owned();
        samples
            .examples
            .push(Example::of(prepared, data, &name, &answer)?);
        let stem = match problem.jury.convention {
            Convention::Icpc => format!("data/sample/{name}"),
            Convention::Testlib => format!("cases/{name}"),
        };
        let shown = |title: &str| {
            data.case
                .shown_instead
                .iter()
                .flatten()
                .find(|file| file.title == title)
        };
        let hides_input = shown("Input").is_some_and(|file| file.path != data.case.input);
        if jury.cannot_converse() {
            kit.write(&format!("{stem}.in"), "")?;
            kit.write(&format!("{stem}.ans"), "")?;
        } else if hides_input && (jury.has_stand_in || problem.judging.is_built_in()) {
            warnings.push(format!(
                "{} is left out, since the statement shows another input",
                data.case.name
            ));
            continue;
        } else {
            // Then the stored answer is for the checker's eyes.
            if let Some(file) = shown("A right answer").filter(|_| jury.has_stand_in) {
                answer = data.normalised(files::read(&file.path)?).0;
            }
            kit.write(&format!("{stem}.in"), data.input()?)?;
            kit.write(&format!("{stem}.ans"), answer)?;
            write_companions(problem, data, jury, &stem, kit)?;
        }
        samples.cases.push(data.case);
    }
    ensure!(
        !samples.cases.is_empty(),
        "{} has no sample that students may have; a case is one if its name begins with `sample`",
        problem.name
    );
    Ok(samples)
}

/// Its own, as far as that keeps it a sample. A generated case's would tell of the seed.
fn unused_name(problem: &Problem, case: &Case, taken: &mut BTreeSet<String>) -> String {
    let own = plain_name(&case.name.replace('/', "-"));
    let wanted = match problem.jury.convention {
        Convention::Icpc => own.trim_start_matches("sample-").to_owned(),
        _ if case.recipe.is_some() => "sample".to_owned(),
        _ if own.to_lowercase().starts_with("sample") => own,
        _ => format!("sample-{own}"),
    };
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    let mut names = [wanted.clone()].into_iter().chain(numbered);
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}

/// The arguments and files that a package's case runs with.
fn write_companions(
    problem: &Problem,
    data: &PreparedCase,
    jury: &KitJury,
    stem: &str,
    kit: &Destination,
) -> Result<()> {
    if problem.jury.convention != Convention::Icpc {
        return Ok(());
    }
    let rules = &data.case.rules;
    let settings = CaseSettings {
        args: &rules.arguments,
        output_validator_args: if jury.has_stand_in {
            Vec::new()
        } else if problem.judging.is_built_in() {
            default_validator_flags(&rules.compare)
        } else {
            rules.checker_arguments.clone()
        },
    };
    if !settings.args.is_empty() || !settings.output_validator_args.is_empty() {
        kit.write(&format!("{stem}.yaml"), yaml(&settings)?)?;
    }
    match &data.case.files {
        Some(folder) => kit.copy_folder(&format!("{stem}.files"), folder),
        None => Ok(()),
    }
}
