//! The author's solutions and what each must get.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::findings::Findings;
use crate::files;
use crate::message::Remark;
use crate::outcome::{CaseResult, Severity, Verdict};
use crate::text;

pub const FAILURES: [Verdict; 3] = [Verdict::Wa, Verdict::Tle, Verdict::Rte];

#[derive(Clone, Debug, Default)]
pub struct AuthorSolution {
    /// Such as `accepted/bfs.cpp`.
    pub name: String,
    pub path: PathBuf,
    pub language: Option<String>,
    pub entry: Option<String>,
    pub rules: Vec<Expectation>,
    /// The cases on which it must be fast enough, and from which a time limit follows.
    pub timed: Vec<usize>,
}

/// In each list, RTE stands for MLE too, and both it and WA for OLE.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The case or group that it is about, with its cases. Otherwise it is about all of them.
    pub scope: Option<(String, Vec<usize>)>,
    pub overall: Option<Vec<Verdict>>,
    pub permitted: Option<Vec<Verdict>>,
    pub required: Option<Vec<Verdict>>,
    pub score: Option<(f64, f64)>,
    /// Some of the points, and not all.
    pub is_partial: bool,
    pub message: Option<String>,
}

impl Expectation {
    pub fn overall(verdicts: &[Verdict]) -> Expectation {
        Expectation {
            overall: Some(verdicts.to_vec()),
            ..Expectation::default()
        }
    }

    pub fn demands_timeout(&self) -> bool {
        let lists = [&self.overall, &self.required];
        lists
            .iter()
            .any(|list| list.as_deref() == Some(&[Verdict::Tle]))
    }

    /// The results that it is about, of the cases that were run.
    pub fn cases_among<'a>(&self, results: &'a [CaseResult]) -> Vec<&'a CaseResult> {
        let mut cases: Vec<&CaseResult> = match &self.scope {
            Some((_, cases)) => cases.iter().map(|&case| &results[case]).collect(),
            None => results.iter().collect(),
        };
        cases.retain(|case| case.verdict != Verdict::Skipped);
        cases
    }

    pub fn admits(verdicts: &[Verdict], verdict: Verdict) -> bool {
        let stand_ins: &[Verdict] = match verdict {
            Verdict::Mle => &[Verdict::Rte],
            Verdict::Ole => &[Verdict::Wa, Verdict::Rte],
            _ => &[],
        };
        verdicts
            .iter()
            .any(|listed| *listed == verdict || stand_ins.contains(listed))
    }

    /// By the names of folders, DOMjudge's tags and Polygon's tags.
    pub(super) fn named(name: &str) -> Option<Expectation> {
        use Verdict::*;
        Some(Expectation::overall(
            match name.trim().to_lowercase().replace('-', "_").as_str() {
                "accepted" | "correct" | "main" => &[Ac],
                "wrong_answer" | "no_output" | "presentation_error" => &[Wa],
                "time_limit_exceeded" | "timelimit" => &[Tle],
                "run_time_error" | "run_error" => &[Rte],
                "memory_limit_exceeded" => &[Mle],
                "output_limit" | "output_limit_exceeded" => &[Ole],
                "compiler_error" | "compile_error" => &[Ce],
                "time_limit_exceeded_or_accepted" => &[Tle, Ac],
                "time_limit_exceeded_or_memory_limit_exceeded" => &[Tle, Mle],
                "rejected" => &FAILURES,
                "partially_accepted" => {
                    return Some(Expectation {
                        is_partial: true,
                        ..Expectation::default()
                    });
                }
                _ => return None,
            },
        ))
    }

    /// From DOMjudge's `@EXPECTED_RESULTS@` and `@EXPECTED_SCORE@` in a source.
    fn tagged(path: &Path) -> Option<Expectation> {
        let source = text::read(path, text::UTF_8).ok()?.text;
        let value = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"]
            .iter()
            .find_map(|tag| source.split_once(tag)?.1.lines().next())?;
        let value = value.trim().trim_end_matches(['*', '/', ' ']);
        if let Ok(score) = value.parse() {
            return Some(Expectation {
                score: Some((score, score)),
                ..Expectation::default()
            });
        }
        Some(Expectation::overall(
            &value
                .split(',')
                .map(|name| Expectation::named(name)?.overall)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        ))
    }
}

impl AuthorSolution {
    /// An accepted solution must be fast enough on all of the problem's cases.
    pub fn timed_if_accepted(self, case_count: usize) -> AuthorSolution {
        if self.is_accepted() {
            AuthorSolution {
                timed: (0..case_count).collect(),
                ..self
            }
        } else {
            self
        }
    }

    pub fn is_accepted(&self) -> bool {
        let only_accepted =
            |verdicts: &Option<Vec<Verdict>>| verdicts.as_deref() == Some(&[Verdict::Ac]);
        self.rules.iter().any(|rule| {
            rule.scope.is_none()
                && !rule.is_partial
                && (only_accepted(&rule.overall) || only_accepted(&rule.permitted))
        })
    }
}

/// Each file or folder in each folder of `submissions/`, without rules.
pub fn solution_files(folder: &Path) -> Result<Vec<AuthorSolution>> {
    let Some(root) = files::child(folder, "submissions") else {
        return Ok(Vec::new());
    };
    let mut solutions = Vec::new();
    for category in files::children(&root)? {
        let paths = if category.is_dir() {
            files::children(&category)?
        } else {
            vec![category]
        };
        solutions.extend(paths.into_iter().map(|path| AuthorSolution {
            name: files::relative(&path, &root),
            path,
            ..AuthorSolution::default()
        }));
    }
    let is_leftover = |path: &Path| {
        path.extension().is_none_or(|end| {
            [
                "yaml", "json", "md", "txt", "class", "exe", "bin", "o", "out", "pyc", "h", "hpp",
                "desc",
            ]
            .iter()
            .any(|known| end == *known)
        })
    };
    solutions.retain(|solution| solution.path.is_dir() || !is_leftover(&solution.path));
    Ok(solutions)
}

pub fn read_solutions(
    folder: &Path,
    case_count: usize,
    findings: &mut Findings,
) -> Result<Vec<AuthorSolution>> {
    Ok(keep_expected(with_own_rules(folder, case_count)?, findings))
}

/// Gives each solution the rule of its folder or, outside the known folders, of its tag.
pub fn with_own_rules(folder: &Path, case_count: usize) -> Result<Vec<AuthorSolution>> {
    let with_rules = |mut solution: AuthorSolution| {
        solution.rules = expectations_of(&solution);
        solution.timed_if_accepted(case_count)
    };
    Ok(solution_files(folder)?
        .into_iter()
        .map(with_rules)
        .collect())
}

/// Warns of the solutions that have no rule, and leaves them out.
pub fn keep_expected(
    mut solutions: Vec<AuthorSolution>,
    findings: &mut Findings,
) -> Vec<AuthorSolution> {
    let unplaced = solutions.extract_if(.., |solution| solution.rules.is_empty());
    let unplaced: Vec<String> = unplaced.map(|solution| solution.name).collect();
    if !unplaced.is_empty() {
        findings.tell_author(
            Severity::Warning,
            Remark::NoExpectation {
                solutions: unplaced,
            },
        );
    }
    solutions
}

fn expectations_of(solution: &AuthorSolution) -> Vec<Expectation> {
    let of_folder = solution
        .name
        .split_once('/')
        .and_then(|(folder, _)| Expectation::named(folder));
    let sources = files::files_below(&solution.path).unwrap_or_default();
    let of_tag = sources.iter().find_map(|file| Expectation::tagged(file));
    match (of_folder, of_tag) {
        (Some(of_folder), Some(of_tag)) if of_tag.score.is_some() => vec![of_folder, of_tag],
        (of_folder, of_tag) => Vec::from_iter(of_folder.or(of_tag)),
    }
}
