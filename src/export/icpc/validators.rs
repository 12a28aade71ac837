//! Choosing and writing a package's validators: the plainest that judge just as the problem does.

use anyhow::Result;

use super::adapters;
use super::carried::Carrier;
use crate::export::native_settings::maze_table;
use crate::export::package_settings::default_validator_flags;
use crate::export::{Destination, Warnings};
use crate::grade::PreparedProblem;
use crate::maze;
use crate::problem::{Case, Judging, Scale, Spacing, Tolerance};
use crate::text::tokens;

pub enum OutputValidator {
    /// The host's own.
    Default,
    /// mazejudge itself.
    Carried,
    /// The author's checker or interactor.
    Adapted { takes_options: bool },
}

impl OutputValidator {
    /// `worth` is given where a case may earn a part of it.
    pub fn flags(&self, case: &Case, worth: Option<f64>) -> Vec<String> {
        let rules = &case.rules;
        let takes_options = match self {
            OutputValidator::Default => return default_validator_flags(&rules.compare),
            OutputValidator::Carried => return Vec::new(),
            OutputValidator::Adapted { takes_options } => *takes_options,
        };
        let mut flags = Vec::from_iter(worth.map(|worth| format!("worth={worth}")));
        let (Scale { points, partial }, usual) = (rules.scale, Scale::default());
        if points != usual.points || partial != usual.partial {
            flags.extend([format!("points={points}"), format!("partial={partial}")]);
        }
        if takes_options {
            flags.extend(rules.checker_arguments.clone());
        }
        flags
    }
}

pub fn write(
    prepared: &PreparedProblem,
    package: &Destination,
    warnings: &mut Warnings,
) -> Result<OutputValidator> {
    let problem = prepared.problem;
    let mut carrier = Carrier {
        problem,
        maze: maze_table(problem, prepared.judge.encoding)?,
        package,
        first_copy: None,
    };
    let needs = format!(
        "the host must run {} Linux, with a C library as new as the one that mazejudge was built for",
        std::env::consts::ARCH
    );
    let validator = if !problem.judging.is_built_in() {
        adapters::write_output_validator(prepared, package)?;
        let mut checkers = prepared.judging.checkers().iter();
        OutputValidator::Adapted {
            takes_options: checkers.all(|checker| checker.dialect().takes_options),
        }
    } else if let Some(reason) = beyond_the_default(prepared, carrier.maze.as_ref())? {
        warnings.push(format!(
            "{reason}, so the output validator carries mazejudge itself; {needs}"
        ));
        carrier.write_output_validator(warnings)?;
        OutputValidator::Carried
    } else {
        OutputValidator::Default
    };
    adapters::write_input_validators(prepared, package)?;
    if carrier.maze.is_some() {
        if carrier.first_copy.is_none() {
            warnings.push(format!(
                "the input validator carries mazejudge itself; to run it, {needs}"
            ));
        }
        carrier.write_input_validator()?;
    }
    Ok(validator)
}

/// Why the default validator would give some output another verdict, if it would.
fn beyond_the_default(
    prepared: &PreparedProblem,
    maze: Option<&toml::Value>,
) -> Result<Option<&'static str>> {
    if prints_paths(prepared)? && !maze.is_some_and(has_one_spelling) {
        return Ok(Some("a path can be right in more than one way"));
    }
    for data in &prepared.cases {
        let compare = &data.case.rules.compare;
        if compare.spacing == Spacing::Lines {
            return Ok(Some("the default validator cannot compare by lines"));
        }
        if let Some(tolerance) = compare
            .tolerance
            .filter(|tolerance| tolerance.exact_integers)
            && tokens(&data.answer()?).any(|token| admits_another_integer(token, &tolerance))
        {
            return Ok(Some(
                "the default validator would apply the tolerance to integers",
            ));
        }
    }
    Ok(None)
}

fn prints_paths(prepared: &PreparedProblem) -> Result<bool> {
    let data = &prepared.cases[0];
    let (Judging::WalkMaze, Some(spec)) = (&prepared.judging, &prepared.problem.maze_input) else {
        return Ok(false);
    };
    let answer = data.answer()?;
    let walked = data
        .solved()?
        .map(|solved| maze::judge(spec, solved, &answer));
    Ok(!matches!(walked, Some(Ok(None))))
}

/// Only one path is right, and it is a run of letters. Cells and named moves may be spaced at will.
fn has_one_spelling(maze: &toml::Value) -> bool {
    let output = maze
        .get("output")
        .and_then(toml::Value::as_str)
        .unwrap_or_default();
    let other_spellings = ["moves", "extra_moves", "move_names", "join"];
    maze.get("order").is_some()
        && !["{path", "{grid"].iter().any(|slot| output.contains(slot))
        && other_spellings.iter().all(|key| maze.get(key).is_none())
}

fn admits_another_integer(token: &[u8], tolerance: &Tolerance) -> bool {
    let digits = str::from_utf8(token)
        .unwrap_or_default()
        .trim_start_matches(['+', '-']);
    let is_close = |size: f64| {
        tolerance.absolute.max(tolerance.relative * size) >= 1.0 || size >= 2f64.powi(53)
    };
    digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.parse().is_ok_and(is_close)
}
