//! The author's programs that check and make inputs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use crate::cache::Key;
use crate::grade::{JuryProgram, PreparedProblem, describe_ending};
use crate::message::Remark;
use crate::outcome::{Finding, Severity};
use crate::problem::{Case, Convention};
use crate::program::Invocation;
use crate::sandbox::Exit;
use crate::text::head;

/// `generator` is given sizes from 1 up to this.
pub const LARGEST_SIZE: usize = 100;

pub struct Validator<'a> {
    prepared: &'a PreparedProblem<'a>,
    path: &'a Path,
    pub program: JuryProgram<'a>,
}

impl<'a> Validator<'a> {
    pub fn all(prepared: &'a PreparedProblem<'a>) -> Vec<Self> {
        let validator = |path: &'a PathBuf| Validator {
            prepared,
            path,
            program: JuryProgram::new(prepared.judge, prepared.problem, "validator", path),
        };
        prepared
            .problem
            .jury
            .validators
            .iter()
            .map(validator)
            .collect()
    }

    fn arguments(&self, case: &Case) -> Vec<String> {
        let own = case
            .validator_arguments
            .iter()
            .filter(|arguments| arguments.is_for(self.path));
        own.flat_map(|arguments| arguments.words.clone()).collect()
    }

    /// Stands for all that it is shown of a case.
    fn key(&self, case: &Case, input: &[u8], extra_files: &[(String, Vec<u8>)]) -> Key {
        let arguments = self.arguments(case);
        Key::of(&(Key::of_bytes(input), arguments, &case.groups, extra_files))
    }

    /// What it has against the input, if anything. It is asked once for each of the case's groups,
    /// and runs beside the case's `extra_files`.
    pub fn objection(
        &self,
        case: &Case,
        input: &[u8],
        extra_files: &[(String, Vec<u8>)],
    ) -> Result<Option<String>> {
        if case.groups.is_empty() {
            return self.ask(self.arguments(case), input, extra_files);
        }
        for group in &case.groups {
            let mut arguments = self.arguments(case);
            arguments.extend(["--group".to_owned(), group.clone()]);
            if let Some(objection) = self.ask(arguments, input, extra_files)? {
                return Ok(Some(format!("in group `{group}` {objection}")));
            }
        }
        Ok(None)
    }

    /// Whether it has an objection. A rejection is remembered.
    pub fn rejects(
        &self,
        case: &Case,
        input: &[u8],
        extra_files: &[(String, Vec<u8>)],
    ) -> Result<bool> {
        let cache = &self.prepared.judge.runner.cache;
        let key = Key::of(&(
            "rejected",
            self.program.key()?,
            self.key(case, input, extra_files),
        ));
        if cache.contains(key) {
            return Ok(true);
        }
        let is_rejected = self.objection(case, input, extra_files)?.is_some();
        if is_rejected {
            cache.put(key, &());
        }
        Ok(is_rejected)
    }

    fn ask(
        &self,
        arguments: Vec<String>,
        input: &[u8],
        extra_files: &[(String, Vec<u8>)],
    ) -> Result<Option<String>> {
        let invocation = Invocation {
            arguments,
            files: extra_files
                .iter()
                .map(|(name, content)| (name.as_str(), content.as_slice()))
                .collect(),
            ..Invocation::jury(self.prepared.jury_time())
        };
        let finished = self.program.run(&invocation, input)?;
        let usage = &finished.measured.usage;
        let valid = match self.prepared.problem.jury.convention {
            Convention::Icpc => 42,
            Convention::Testlib => 0,
        };
        if usage.stop.is_none() && usage.exit == Exit::Code(valid) {
            return Ok(None);
        }
        let said = finished
            .measured
            .uncaught
            .clone()
            .unwrap_or_else(|| format!("{}{}", usage.stderr, head(&finished.stdout, 200)));
        let ending = describe_ending(usage);
        let said = head(said.trim().as_bytes(), 200);
        Ok(Some(format!(
            "fails {} ({ending}): {said}",
            self.program.label
        )))
    }

    pub fn check_all(&self) -> Vec<Finding> {
        let finding =
            |severity, remark| Finding::new(severity, &self.prepared.problem.name, remark);
        if let Some(cause) = self.program.unavailable() {
            let program = self.program.label.clone();
            return vec![finding(
                Severity::Warning,
                Remark::NotRun { program, cause },
            )];
        }
        let faults = self
            .invalid_inputs()
            .unwrap_or_else(|error| vec![Remark::error(&error)]);
        faults
            .into_iter()
            .map(|fault| finding(Severity::Fault, fault))
            .collect()
    }

    fn invalid_inputs(&self) -> Result<Vec<Remark>> {
        let cache = &self.prepared.judge.runner.cache;
        let journal = cache.journal(Key::of(&("valid inputs", self.program.key()?)));
        let keyed = self
            .prepared
            .cases
            .par_iter()
            // A case that could not be made has a finding of its own.
            .filter(|data| data.case.recipe.is_none() || data.input().is_ok())
            .map(|data| {
                Ok((
                    self.key(data.case, &data.input()?, &data.extra_files()?),
                    data,
                ))
            });
        let mut unknown = keyed.collect::<Result<Vec<_>>>()?;
        unknown.retain(|(key, _)| journal.get::<()>(*key).is_none());
        if !unknown.is_empty() {
            self.program.program()?;
        }
        let remarks = unknown.par_iter().map(|(key, data)| {
            let Some(objection) =
                self.objection(data.case, &data.input()?, &data.extra_files()?)?
            else {
                journal.append(*key, &());
                return Ok(None);
            };
            Ok(Some(Remark::InvalidInput {
                input: data.case.origin(),
                objection,
            }))
        });
        remarks.filter_map(Result::transpose).collect()
    }
}

pub fn first_objection(
    validators: &[Validator],
    case: &Case,
    input: &[u8],
) -> Result<Option<String>> {
    let mut objections = validators
        .iter()
        .map(|validator| validator.objection(case, input, &[]));
    objections.find_map(Result::transpose).transpose()
}

/// Runs the author's generator as `generator SEED SIZE`, where SIZE goes from 1 to 100.
pub fn generated_input(
    prepared: &PreparedProblem,
    generator: &JuryProgram,
    validators: &[Validator],
    seed: u64,
    size: usize,
) -> Result<Vec<u8>> {
    let input = generator.output(vec![seed.to_string(), size.to_string()])?;
    let call = format!("{}, given `{seed} {size}`,", generator.label);
    if let Some(objection) = first_objection(validators, &prepared.problem.blank_case(), &input)? {
        anyhow::bail!("{call} made an input that {objection}");
    }
    Ok(input)
}
