//! Validators that carry mazejudge along, so that its rules need not be written again. The package
//! holds the executable and the settings, and its scripts call the functions at the end of this file.

use anyhow::{Context, Result};

use super::executable;
use crate::check::read_mazes;
use crate::export::native_settings::{GroupSettings, NativeSettings};
use crate::export::package_settings::OUTPUT_VALIDATOR;
use crate::export::{Destination, Warnings};
use crate::grade::{Judge, PreparedCase, PreparedProblem, ruling_on};
use crate::maze;
use crate::outcome::Verdict;
use crate::problem::{Problem, Subtask};

pub struct Carrier<'a> {
    pub problem: &'a Problem,
    pub maze: Option<toml::Value>,
    pub package: &'a Destination,
    /// Where the executable is, once it has been written.
    pub first_copy: Option<String>,
}

impl Carrier<'_> {
    pub fn write_output_validator(&mut self, warnings: &mut Warnings) -> Result<()> {
        let mut compare = self.problem.cases[0].rules.compare;
        // Prompts are told by the submission's source, which a validator never sees.
        compare.allows_prompts = false;
        let rules = NativeSettings {
            maze: self.maze.clone(),
            ..NativeSettings::comparing(&compare, warnings)
        };
        self.write(
            OUTPUT_VALIDATOR,
            &rules,
            include_str!("scripts/carried_output.sh"),
        )
    }

    pub fn write_input_validator(&mut self) -> Result<()> {
        let group = |subtask: &Subtask| GroupSettings {
            name: subtask.name.clone(),
            points: 0.0,
            max_size: subtask.max_size,
        };
        let rules = NativeSettings {
            maze: self.maze.clone(),
            group: self.problem.subtasks.iter().map(group).collect(),
            ..NativeSettings::default()
        };
        self.write(
            "input_validators/maze",
            &rules,
            include_str!("scripts/carried_input.sh"),
        )
    }

    fn write(&mut self, folder: &str, rules: &NativeSettings, run: &str) -> Result<()> {
        let package = self.package;
        package.write(&format!("{folder}/rules.toml"), rules.text()?)?;
        package.write_script(
            &format!("{folder}/build"),
            include_str!("scripts/carried_build.sh"),
        )?;
        package.write_script(&format!("{folder}/run"), run)?;
        let name = format!("{folder}/mazejudge.b64");
        match &mut self.first_copy {
            Some(first) => package.link(&name, first),
            none => package.write(none.insert(name), executable::packed()?),
        }
    }
}

/// `flags` are those of the case's `testdata.yaml`.
pub fn objection_to_input(problem: &Problem, flags: &[String], input: &[u8]) -> Option<String> {
    let named = flags.windows(2).filter(|pair| pair[0] == "--group");
    let groups: Vec<String> = named.map(|pair| pair[1].replace("%20", " ")).collect();
    let check = || {
        let spec = problem
            .mazes_in(&groups)
            .context("there is no [maze] table")?;
        let solved = maze::solve(&spec, read_mazes(&spec, str::from_utf8(input)?, "input")?)?;
        let mut mazes = solved.iter();
        mazes.try_for_each(|(maze, solution)| maze::check_promises(&spec, maze, solution))
    };
    check().err().map(|fault| format!("{fault:#}"))
}

pub fn objection_to_output(
    judge: &Judge,
    problem: &Problem,
    input: Vec<u8>,
    answer: Vec<u8>,
    output: &[u8],
) -> Result<Option<String>> {
    let case = problem.blank_case();
    let data = PreparedCase::given(judge, problem, &case, input, answer);
    let ruling = ruling_on(
        &PreparedProblem::without_recipes(judge, problem),
        &data,
        output,
    )?;
    Ok((ruling.verdict != Verdict::Ac).then(|| ruling.message.to_string()))
}
