//! What can be wrong with a problem's inputs, and the author's programs that make and check them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::cache::Key;
use crate::files;
use crate::grade::{JuryProgram, PreparedCase, PreparedProblem};
use crate::maze::mistakes::coverage;
use crate::maze::{self, Spec};
use crate::message::{Remark, Untidiness};
use crate::outcome::{Finding, Severity};
use crate::problem::{Case, Convention, Problem, Reference, Spacing};
use crate::program::{Invocation, describe_exit};
use crate::sandbox::Exit;
use crate::text::{Encoding, head};

pub struct Validator<'a> {
    prepared: &'a PreparedProblem<'a>,
    path: &'a Path,
    program: JuryProgram<'a>,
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
    fn key(&self, data: &PreparedCase) -> Result<Key> {
        Ok(Key::of(&(
            Key::of_bytes(&data.input()?),
            self.arguments(data.case),
            data.extra_files()?,
        )))
    }

    /// What it has against the input, if anything. It runs beside the case's `extra_files`.
    fn objection(
        &self,
        case: &Case,
        input: &[u8],
        extra_files: &[(String, Vec<u8>)],
    ) -> Result<Option<String>> {
        let invocation = Invocation {
            arguments: self.arguments(case),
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
        let ending = if usage.stop.is_some() {
            "it went past a limit".to_owned()
        } else {
            describe_exit(usage.exit)
        };
        let said = head(said.trim().as_bytes(), 200);
        Ok(Some(format!(
            "fails {} ({ending}): {said}",
            self.program.label
        )))
    }

    fn check_all(&self) -> Vec<Finding> {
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
            .map(|data| Ok((self.key(data)?, data)));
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
                file: data.case.input.clone(),
                objection,
            }))
        });
        remarks.filter_map(Result::transpose).collect()
    }
}

/// Runs the author's generator as `generator SEED SIZE`, where SIZE goes from 1 to 100.
pub fn generated_input(
    prepared: &PreparedProblem,
    generator: &JuryProgram,
    validators: &[Validator],
    seed: u64,
    size: usize,
) -> Result<Vec<u8>> {
    let arguments = vec![seed.to_string(), size.to_string()];
    let finished = generator.run(
        &Invocation {
            arguments,
            ..Invocation::jury(prepared.jury_time())
        },
        b"",
    )?;
    let usage = &finished.measured.usage;
    let call = format!("{}, given `{seed} {size}`,", generator.label);
    ensure!(
        finished.measured.succeeded(),
        "{call} failed ({}): {}",
        describe_exit(usage.exit),
        head(usage.stderr.trim().as_bytes(), 400)
    );
    for validator in validators {
        if let Some(objection) = validator.objection(&Case::default(), &finished.stdout, &[])? {
            anyhow::bail!("{call} made an input that {objection}");
        }
    }
    Ok(finished.stdout)
}

pub fn check(prepared: &PreparedProblem) -> Vec<Finding> {
    let problem = prepared.problem;
    let finding = |severity, remark| Finding::new(severity, &problem.name, remark);
    let mut findings: Vec<Finding> = Validator::all(prepared)
        .par_iter()
        .flat_map_iter(Validator::check_all)
        .collect();
    let mut warnings = untidy(problem);
    warnings.extend(duplicates(prepared));
    if let Some(spec) = &problem.maze_input {
        let faults = prepared
            .cases
            .iter()
            .filter_map(|case| broken_promise(spec, case));
        findings.extend(faults.map(|fault| finding(Severity::Fault, fault)));
    }
    if let Reference::MazeSolver(spec) = &problem.reference {
        warnings.extend(uncaught_mistakes(spec, &prepared.cases));
    }
    findings.extend(
        warnings
            .into_iter()
            .map(|warning| finding(Severity::Warning, warning)),
    );
    findings
}

fn untidy(problem: &Problem) -> Vec<Remark> {
    let flaws: Vec<Option<Untidiness>> = problem
        .cases
        .par_iter()
        .map(|case| first_flaw(problem, case))
        .collect();
    let mut by_flaw = BTreeMap::<Untidiness, Vec<String>>::new();
    for (case, flaw) in problem.cases.iter().zip(flaws) {
        if let Some(flaw) = flaw {
            by_flaw
                .entry(flaw)
                .or_default()
                .push(files::relative(&case.input, &problem.folder));
        }
    }
    by_flaw
        .into_iter()
        .map(|(flaw, files)| Remark::UntidyInputs { flaw, files })
        .collect()
}

fn first_flaw(problem: &Problem, case: &Case) -> Option<Untidiness> {
    if case.rules.compare.spacing == Spacing::Exact {
        return None;
    }
    let bytes = std::fs::read(&case.input).ok()?;
    let has = |part: &[u8]| memchr::memmem::find(&bytes, part).is_some();
    let spaces_are_cells = problem
        .maze_input
        .as_ref()
        .is_some_and(|spec| spec.has_space_cells());
    if Encoding::for_bom(&bytes).is_some() {
        Some(Untidiness::ByteOrderMark)
    } else if str::from_utf8(&bytes).is_err() {
        Some(Untidiness::NotUtf8)
    } else if has(b"\r") {
        Some(Untidiness::CarriageReturns)
    } else if !bytes.is_empty() && !bytes.ends_with(b"\n") {
        Some(Untidiness::NoFinalLineEnd)
    } else if !spaces_are_cells && (has(b" \n") || has(b"\t\n")) {
        Some(Untidiness::TrailingSpaces)
    } else if !problem.is_package && bytes.ends_with(b"\n\n") {
        Some(Untidiness::BlankLines)
    } else {
        None
    }
}

/// A package's groups share cases on purpose, so there only copies within one folder count.
fn duplicates(prepared: &PreparedProblem) -> Option<Remark> {
    let problem = prepared.problem;
    let key = |data: &PreparedCase| {
        let folder = if problem.is_package {
            data.case.input.parent()
        } else {
            None
        };
        let input = Key::of_bytes(&data.input().ok()?);
        Some(Key::of(&(
            folder.map(Path::to_string_lossy),
            input,
            &data.case.rules.arguments,
        )))
    };
    let keys: Vec<Option<Key>> = prepared.cases.par_iter().map(key).collect();
    let name = |case: &Case| files::relative(&case.input, &problem.folder);
    let mut first_with = rustc_hash::FxHashMap::default();
    let mut pairs = Vec::new();
    for (key, case) in keys.into_iter().zip(&problem.cases) {
        let Some(key) = key else { continue };
        let first = *first_with.entry(key).or_insert(case);
        if first.input != case.input {
            pairs.push(format!("{} = {}", name(case), name(first)));
        }
    }
    (!pairs.is_empty()).then_some(Remark::DuplicateInputs { pairs })
}

fn broken_promise(spec: &Spec, case: &PreparedCase) -> Option<Remark> {
    let solved = case.solved().ok()??;
    let fault = solved
        .iter()
        .find_map(|(maze, solution)| maze::check_promises(spec, maze, solution).err())?;
    Some(Remark::BrokenPromise {
        file: case.case.input.clone(),
        fault: fault.to_string(),
    })
}

fn uncaught_mistakes(spec: &Spec, cases: &[PreparedCase]) -> Vec<Remark> {
    let solved: Vec<_> = cases
        .iter()
        .filter_map(|case| case.solved().ok()?)
        .collect();
    let mut uncaught = BTreeMap::<&str, BTreeSet<String>>::new();
    for variation in coverage::gaps(spec, &solved)
        .into_iter()
        .flat_map(|gap| gap.caught)
    {
        let mistake = variation.mistake.map_or("", |mistake| mistake.name());
        uncaught
            .entry(mistake)
            .or_default()
            .extend(variation.order());
    }
    uncaught
        .into_iter()
        .map(|(mistake, orders)| Remark::UncaughtMistake {
            mistake: mistake.to_owned(),
            orders: Vec::from_iter(orders),
        })
        .collect()
}
