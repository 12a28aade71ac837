//! A kit's settings. That of an ICPC package is a package too, since only that format has its rules.

use anyhow::Result;

use super::jury::KitJury;
use crate::export::native_settings::{NativeSettings, maze_table};
use crate::export::package_settings::{PackageSettings, StatedLimits, yaml};
use crate::export::{Destination, Warnings};
use crate::grade::PreparedProblem;
use crate::problem::{Awards, Case, Convention, Problem, Scale};

pub struct KitSettings<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub title: &'a str,
    pub limits: StatedLimits,
    pub jury: &'a KitJury,
    /// Stands for all samples.
    pub sample: &'a Case,
}

impl KitSettings<'_> {
    pub fn write(&self, kit: &Destination, warnings: &mut Warnings) -> Result<()> {
        match self.prepared.problem.jury.convention {
            Convention::Testlib => kit.write("problem.toml", self.native(warnings)?.text()?),
            Convention::Icpc => self.write_package(kit),
        }
    }

    fn native(&self, warnings: &mut Warnings) -> Result<NativeSettings> {
        let PreparedProblem { problem, judge, .. } = self.prepared;
        let Problem {
            sources, io_files, ..
        } = problem;
        let rules = &self.sample.rules;
        let mut compare = rules.compare;
        if !problem.judging.is_built_in() {
            compare.ignores_case = false;
            compare.allows_prompts = false;
        }
        let is_told_more =
            !rules.checker_arguments.is_empty() || rules.scale.partial != Scale::default().partial;
        if is_told_more && !self.jury.has_stand_in && !problem.judging.is_built_in() {
            warnings.push(
                "the kit's checker is not told a test's group, and any points are out of 1"
                    .to_owned(),
            );
        }
        let unless_empty = |words: &Vec<String>| (!words.is_empty()).then(|| words.clone());
        let maze = maze_table(problem, judge.encoding)?;
        Ok(NativeSettings {
            title: Some(self.title.to_owned()),
            time_limit: Some(self.limits.time_limit),
            memory_limit: Some(self.limits.memory),
            output_limit: Some(self.limits.output),
            languages: sources.allowed_languages.clone(),
            forbid: unless_empty(&sources.forbidden),
            build: unless_empty(&sources.commands.build),
            run: unless_empty(&sources.commands.run),
            input_file: io_files.input.clone(),
            output_file: io_files.output.clone(),
            checker: self.jury.judging.checkers().first().cloned(),
            interactor: self.jury.judging.interactor().cloned(),
            maze: maze.filter(|_| !self.jury.cannot_converse()),
            ..NativeSettings::comparing(&compare, warnings)
        })
    }

    fn write_package(&self, kit: &Destination) -> Result<()> {
        let Problem {
            jury,
            sources,
            judging,
            ..
        } = self.prepared.problem;
        let has_own_jury = !self.jury.has_stand_in && !judging.is_built_in();
        let is_multi_pass = has_own_jury && jury.extra_passes > 0;
        // A validator's score is an error unless the problem has scores. Samples earn none.
        let is_scoring = has_own_jury && self.sample.awards != Awards::Forbidden;
        if is_scoring {
            kit.write("data/secret/test_group.yaml", "max_score: 0\n")?;
        }
        let settings = PackageSettings {
            problem_format_version: "2025-09",
            types: PackageSettings::types(&[
                ("scoring", is_scoring),
                ("interactive", self.jury.judging.interactor().is_some()),
                ("multi-pass", is_multi_pass),
            ]),
            name: self.title.to_owned(),
            uuid: None,
            limits: StatedLimits {
                code: sources.size_limit.map(|bytes| bytes.div_ceil(1024)),
                validation_time: has_own_jury.then(|| jury.time().as_secs().max(1)),
                validation_passes: is_multi_pass.then_some(jury.extra_passes + 1),
                ..self.limits
            },
            languages: sources.allowed_languages.clone(),
        };
        kit.write("problem.yaml", yaml(&settings)?)
    }
}
