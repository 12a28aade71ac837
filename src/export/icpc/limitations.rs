//! What a package cannot say. It is refused where right solutions would fail, and named otherwise.

use anyhow::{Result, ensure};

use crate::export::native_settings::LOOSER_SPACING;
use crate::export::package_settings::StatedLimits;
use crate::export::programs::plain_name;
use crate::export::{Destination, Warnings};
use crate::files;
use crate::grade::Timing;
use crate::problem::{Case, Convention, Problem, Spacing};
use crate::text::some_of;

pub fn ensure_expressible(problem: &Problem) -> Result<()> {
    let name = &problem.name;
    ensure!(
        problem.jury.convention != Convention::Icpc,
        "{name} is an ICPC package already, or has the validator of one; only other problems can be exported"
    );
    ensure!(
        problem.io_files.input.is_none() && problem.io_files.output.is_none(),
        "{name} names an input or output file, and a package's programs use standard input and output"
    );
    ensure!(
        !problem.sources.commands.are_given(),
        "{name} has `build` or `run` commands, which a package cannot have"
    );
    Ok(())
}

fn those_that_apply<const N: usize>(candidates: [(bool, &str); N]) -> Warnings {
    let applying = candidates.into_iter().filter(|(applies, _)| *applies);
    applying.map(|(_, warning)| warning.to_owned()).collect()
}

pub fn lost_rules(problem: &Problem) -> Warnings {
    let cases = || problem.cases.iter();
    let widest = StatedLimits::widest(cases(), Timing::Stated);
    let has_foreign_spacing = |case: &Case| {
        matches!(
            case.rules.compare.spacing,
            Spacing::TokensByLine | Spacing::WholeLines
        )
    };
    let is_interactive = problem.judging.interactor().is_some();
    those_that_apply([
        (
            !problem.sources.forbidden.is_empty(),
            "a package has no `forbid`, so the host allows those names",
        ),
        (
            problem.rules.compare.allows_prompts,
            "a package has no `allow_prompts`, so the host takes a prompt for a wrong answer",
        ),
        (
            cases().any(|case| StatedLimits::widest([case], Timing::Stated) != widest),
            "a package has the same limits for all cases, so each gets the widest",
        ),
        (
            problem.judging.is_built_in() && cases().any(has_foreign_spacing),
            LOOSER_SPACING,
        ),
        (
            cases().any(|case| !case.blocks.is_empty()),
            "a failed case no longer stops the cases of other groups",
        ),
        (
            is_interactive && cases().any(|case| case.rules.is_public),
            "the package has no samples, since a host would publish the interactor's input",
        ),
        (
            is_interactive && cases().any(|case| !case.rules.checker_arguments.is_empty()),
            "the interactor is not told a test's group",
        ),
        (
            !problem.self_checks.is_empty(),
            "invalid_input/ and the other self-checks are left out, since Kattis refuses them",
        ),
    ])
}

/// Where the package is right, and some host falls short of it.
pub fn of_hosts(problem: &Problem, is_scoring: bool, package: &Destination) -> Warnings {
    let names = package.names();
    let has = |folder: &str| names.iter().any(|name| name.starts_with(folder));
    let short_name = files::name_of(&files::resolve(&package.path));
    let is_short = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let mut warnings = those_that_apply([
        (
            is_scoring,
            "the package keeps the problem's partial scores, which DOMjudge reads from version 10; --pass-fail drops them",
        ),
        (
            is_scoring && problem.judging.interactor().is_some(),
            "DOMjudge needs `type: scoring interactive` in problem.yaml, in place of the format's list",
        ),
        (
            StatedLimits::widest(&problem.cases, Timing::Stated)
                .time_limit
                .fract()
                != 0.0,
            "Kattis needs a time limit in whole seconds",
        ),
        (
            has("include/"),
            "DOMjudge does not read include/, and no host sets aside a submission's own `main`",
        ),
        (
            !has("input_validators/"),
            "there is no `validator`, and Kattis needs one",
        ),
        (
            !has("submissions/accepted/"),
            "there is no accepted solution, and Kattis needs one",
        ),
        (
            !short_name.bytes().all(is_short),
            "Kattis needs a folder whose name has only a-z and 0-9",
        ),
    ]);
    let is_odd = |name: &&String| name.split('/').any(|part| plain_name(part) != part);
    let odd: Vec<&String> = names.iter().filter(is_odd).collect();
    if !odd.is_empty() {
        warnings.push(format!(
            "a host may pass over files with these names: {}",
            some_of(&odd)
        ));
    }
    warnings
}
