//! What can be wrong with a problem's inputs, and the author's programs that make and check them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::cache::Key;
use crate::files;
use crate::grade::{PreparedProblem, PreparedCase, JuryProgram};
use crate::maze::coverage;
use crate::outcome::Severity;
use crate::problem::{Case, Convention, Spacing};
use crate::program::{Invocation, describe_exit};
use crate::sandbox::Exit;
use crate::text::{head, some_of};

pub type Remark = (Severity, String);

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
        let (usage, valid) = (
            &finished.measured.usage,
            if self.prepared.problem.jury.convention == Convention::Icpc {
                42
            } else {
                0
            },
        );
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
        Ok(
            (usage.stop.is_some() || usage.exit != Exit::Code(valid)).then(|| {
                format!(
                    "fails {} ({ending}): {}",
                    self.program.label,
                    head(said.trim().as_bytes(), 200)
                )
            }),
        )
    }

    fn check_all(&self) -> Vec<Remark> {
        if let Some(cause) = self.program.unavailable() {
            return vec![(
                Severity::Warning,
                format!("{} is not run: {cause}", self.program.label),
            )];
        }
        let judge = self.prepared.judge;
        let check = || {
            let journal = judge
                .runner
                .cache
                .journal(Key::of(&("valid inputs", self.program.key()?)));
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
            let objections = unknown.par_iter().map(|(key, data)| {
                let objection = self.objection(data.case, &data.input()?, &data.extra_files()?)?;
                if objection.is_none() {
                    journal.append(*key, &());
                }
                Ok(objection.map(|objection| {
                    (
                        Severity::Fault,
                        format!("{} {objection}", data.case.input.display()),
                    )
                }))
            });
            objections
                .filter_map(Result::transpose)
                .collect::<Result<Vec<Remark>>>()
        };
        check().unwrap_or_else(|error| vec![(Severity::Fault, format!("{error:#}"))])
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
    let (usage, call) = (
        &finished.measured.usage,
        format!("{}, given `{seed} {size}`,", generator.label),
    );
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

pub fn check(prepared: &PreparedProblem) -> Vec<Remark> {
    let validated: Vec<Vec<Remark>> = Validator::all(prepared)
        .par_iter()
        .map(Validator::check_all)
        .collect();
    [
        validated.concat(),
        untidy(prepared),
        duplicates(prepared),
        mazes(prepared),
    ]
    .concat()
}

fn untidy(prepared: &PreparedProblem) -> Vec<Remark> {
    let spaces_are_cells = prepared
        .problem
        .maze
        .as_ref()
        .is_some_and(|spec| spec.has_space_cells());
    let flaw = |data: &PreparedCase| {
        let bytes = std::fs::read(&data.case.input)
            .ok()
            .filter(|_| data.case.rules.compare.spacing != Spacing::Exact)?;
        let has = |part: &[u8]| memchr::memmem::find(&bytes, part).is_some();
        let flaws = [
            (
                crate::text::Encoding::for_bom(&bytes).is_some(),
                "begin with a byte order mark",
            ),
            (str::from_utf8(&bytes).is_err(), "are not UTF-8"),
            (has(b"\r"), "have CR in their line ends"),
            (
                !bytes.is_empty() && !bytes.ends_with(b"\n"),
                "lack a final line end",
            ),
            (
                !spaces_are_cells && (has(b" \n") || has(b"\t\n")),
                "have spaces at line ends",
            ),
            (
                !prepared.problem.is_package && bytes.ends_with(b"\n\n"),
                "end in blank lines",
            ),
        ];
        flaws.into_iter().find_map(|(found, flaw)| {
            found.then(|| {
                (
                    flaw,
                    files::relative(&data.case.input, &prepared.problem.folder),
                )
            })
        })
    };
    let mut by_flaw = BTreeMap::<&str, Vec<String>>::new();
    for (flaw, file) in prepared.cases.par_iter().filter_map(flaw).collect::<Vec<_>>() {
        by_flaw.entry(flaw).or_default().push(file);
    }
    by_flaw
        .into_iter()
        .map(|(flaw, files)| {
            (
                Severity::Warning,
                format!("untidy inputs, which {flaw}: {}", some_of(&files)),
            )
        })
        .collect()
}

/// Groups share cases on purpose, so only copies within one folder count.
fn duplicates(prepared: &PreparedProblem) -> Vec<Remark> {
    let key = |data: &PreparedCase| {
        let folder = data
            .case
            .input
            .parent()
            .filter(|_| prepared.problem.is_package);
        Some(Key::of(&(
            folder.map(Path::to_string_lossy),
            Key::of_bytes(&data.input().ok()?),
            &data.case.rules.arguments,
        )))
    };
    let mut first_with = rustc_hash::FxHashMap::default();
    let keys: Vec<Option<Key>> = prepared.cases.par_iter().map(key).collect();
    let copies = keys
        .into_iter()
        .zip(&prepared.problem.cases)
        .filter_map(|(key, case)| {
            let (name, first) = (
                |case: &Case| files::relative(&case.input, &prepared.problem.folder),
                *first_with.entry(key?).or_insert(case),
            );
            (first.input != case.input).then(|| format!("{} = {}", name(case), name(first)))
        });
    let copies: Vec<String> = copies.collect();
    Vec::from_iter((!copies.is_empty()).then(|| {
        (
            Severity::Warning,
            format!("duplicate inputs: {}", some_of(&copies)),
        )
    }))
}

fn mazes(prepared: &PreparedProblem) -> Vec<Remark> {
    let Some(spec) = &prepared.problem.maze else {
        return Vec::new();
    };
    let solved: Vec<_> = prepared
        .cases
        .iter()
        .filter_map(|data| Some((data.case, data.solved().ok()??.1)))
        .collect();
    let broken_promises = solved.iter().filter_map(|(case, solved)| {
        let fault = solved
            .mazes
            .iter()
            .find_map(|maze| spec.check(maze).err())?;
        Some((
            Severity::Fault,
            format!("{}: {fault}", case.input.display()),
        ))
    });
    let mut uncaught = BTreeMap::<&str, std::collections::BTreeSet<String>>::new();
    for variation in coverage::gaps(
        spec,
        &solved.iter().map(|(_, solved)| *solved).collect::<Vec<_>>(),
    )
    .into_iter()
    .flat_map(|gap| gap.caught)
    {
        uncaught
            .entry(variation.mistake.map_or("", |mistake| mistake.name))
            .or_default()
            .extend(variation.order());
    }
    let weak = uncaught.into_iter().map(|(mistake, orders)| {
        let orders = if orders.is_empty() {
            String::new()
        } else {
            format!(" (in the order {})", some_of(&Vec::from_iter(orders)))
        };
        (
            Severity::Warning,
            format!(
                "no case catches the mistake {mistake}{orders}; `mazejudge gen` adds cases that do"
            ),
        )
    });
    broken_promises.chain(weak).collect()
}
