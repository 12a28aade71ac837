//! Right answers: from the built-in reference, or from the author's accepted solution.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;

use crate::files;
use crate::grade::{PreparedProblem, PreparedCase, TestedProgram};
use crate::maze::{self, Spec};
use crate::problem::Case;
use crate::program::{Built, Source};
use crate::text::{decode_borrowed, head};

/// The accepted solution is not being judged, so it gets ample time.
const TIME_LIMIT: f64 = 60.0;

/// `name` is what errors call the input.
pub fn solve_maze(spec: &Spec, input: &str, name: &str) -> Result<String> {
    let mazes = maze::read(spec, input).map_err(|error| anyhow!("{name}:{error}"))?;
    Ok(spec.answer(&spec.solve(mazes).with_context(|| name.to_owned())?))
}

/// From a case's rules, an input and a name for it, to the answer.
pub trait Answerer: Fn(&Case, &[u8], &str) -> Result<Vec<u8>> + Sync {}

impl<F: Fn(&Case, &[u8], &str) -> Result<Vec<u8>> + Sync> Answerer for F {}

pub struct Oracle<'a> {
    prepared: &'a PreparedProblem<'a>,
    /// With its name. `None` for a maze problem.
    solution: Option<(&'a str, Source)>,
}

impl<'a> Oracle<'a> {
    pub fn new(prepared: &'a PreparedProblem<'a>) -> Result<Self> {
        let (problem, runner) = (prepared.problem, &prepared.judge.runner);
        if problem.maze.is_some() {
            return Ok(Oracle {
                prepared,
                solution: None,
            });
        }
        ensure!(
            problem.jury.interactor.is_none(),
            "{} is interactive, so it has no answers to work out",
            problem.name
        );
        runner.sandbox()?;
        let mut accepted = problem
            .solutions
            .iter()
            .filter(|solution| solution.is_accepted());
        let usable = accepted
            .find_map(|solution| Some((solution.name.as_str(), prepared.source_of(solution).ok()?)));
        let solution = usable.with_context(|| {
            format!(
                "{} has no [maze] table, and no solution in submissions/accepted that runs here",
                problem.name
            )
        })?;
        Ok(Oracle {
            prepared,
            solution: Some(solution),
        })
    }

    pub fn answerer(&self) -> Result<impl Answerer> {
        let (prepared, solution) = (self.prepared, self.solution.as_ref());
        let contender = solution
            .map(|(name, source)| {
                TestedProgram::new(prepared, source, TIME_LIMIT).map(|contender| (name, contender))
            })
            .transpose()?;
        if let Some((name, contender)) = &contender
            && let Built::Failed { log } = contender.built()?
        {
            bail!("{name} does not compile: {}", head(log.as_bytes(), 600));
        }
        Ok(
            move |case: &Case, input: &[u8], name: &str| match (&contender, &prepared.problem.maze) {
                (Some((solution, contender)), _) => {
                    let data = PreparedCase::given(
                        prepared.judge,
                        prepared.problem,
                        case,
                        input.to_vec(),
                        Vec::new(),
                    );
                    contender.output_for(&data)?.map_err(|failure| {
                        anyhow!(
                            "{solution} gets {} on {name}: {}",
                            failure.verdict,
                            failure.message
                        )
                    })
                }
                (None, spec) => Ok(solve_maze(
                    spec.as_ref().expect("it is one or the other"),
                    &decode_borrowed(input, crate::text::UTF_8).0,
                    name,
                )?
                .into_bytes()),
            },
        )
    }
}

/// Stores the answer of every case, or of none if one fails. Returns the files that changed.
pub fn write_answers(prepared: &PreparedProblem) -> Result<Vec<PathBuf>> {
    ensure!(
        !prepared.problem.is_zipped(),
        "answers cannot be written into a zip; unpack it first"
    );
    let oracle = Oracle::new(prepared)?;
    let answer = oracle.answerer()?;
    let answers = prepared
        .cases
        .par_iter()
        .map(|data| {
            answer(
                data.case,
                &data.input()?,
                &data.case.input.to_string_lossy(),
            )
        })
        .collect::<Result<Vec<_>>>()?;
    let mut changed = Vec::new();
    for (case, answer) in prepared.problem.cases.iter().zip(answers) {
        let path = case
            .answer
            .as_ref()
            .or(case.place_for_answer.as_ref())
            .cloned();
        let path = path.unwrap_or_else(|| case.input.with_extension("ans"));
        if std::fs::read(&path).ok().as_ref() != Some(&answer) {
            files::replace(&path, answer)?;
            changed.push(path);
        }
    }
    Ok(changed)
}
