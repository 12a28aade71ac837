//! Scores: of a case, from what its checker awarded, and of groups.

use anyhow::{Context, Result, bail};

use super::prepared::PreparedProblem;
use crate::check::{Award, Ruling};
use crate::outcome::{CaseResult, GroupResult, Verdict};
use crate::problem::{Awards, Case, Group, Problem, Scored, SubtaskScore};
use crate::program::Invocation;
use crate::text::quoted;

/// Fails if the checker awarded what the case does not allow.
pub fn of_case(case: &Case, ruling: &Ruling) -> Result<f64> {
    // The score for a rejection is only for a case that was judged.
    if matches!(
        ruling.verdict,
        Verdict::Skipped | Verdict::Missing | Verdict::Je
    ) {
        return Ok(0.0);
    }
    Ok(match (ruling.award, case.awards) {
        (None, Awards::PointsRequired) if ruling.verdict == Verdict::Ac => {
            bail!("the output validator wrote no score.txt")
        }
        (None, _) | (_, Awards::Ignored) if ruling.verdict == Verdict::Ac => case.worth,
        (None, _) | (_, Awards::Ignored) => case.rejected_score,
        (Some(Award::Fraction(fraction)), Awards::Bounded | Awards::AnyPoints) => {
            fraction * case.worth
        }
        (Some(Award::Points(points)), Awards::Bounded)
            if (0.0..=case.worth + 1e-9).contains(&points) =>
        {
            points
        }
        (Some(Award::Points(points)), Awards::AnyPoints | Awards::PointsRequired) => points,
        (Some(Award::Points(score) | Award::Fraction(score)), _) => {
            bail!("the output validator gave a score of {score}, which this case does not allow")
        }
    })
}

pub fn of_group(prepared: &PreparedProblem, group: &Group, cases: &[CaseResult]) -> Result<Scored> {
    let mut scored = group.evaluate(&scores_of(cases), &|arguments, members| {
        ask_grader(prepared, arguments, members)
    })?;
    scored.score = rounded(scored.score);
    Ok(scored)
}

/// The parts that a submission's score is the sum of.
pub fn of_subtasks(prepared: &PreparedProblem, cases: &[CaseResult]) -> Result<Vec<GroupResult>> {
    let grader =
        |arguments: &[String], members: &[Scored]| ask_grader(prepared, arguments, members);
    let subtasks = prepared
        .problem
        .scoring
        .evaluate_subtasks(&scores_of(cases), &grader)?;
    let result = |subtask: &SubtaskScore| GroupResult {
        score: rounded(subtask.scored.score),
        lost_on: subtask.lost_on.map(|case| cases[case].name.to_string()),
        ..without_points(prepared.problem, subtask.group, subtask.scored.verdict)
    };
    Ok(subtasks.iter().map(result).collect())
}

pub fn of_subtasks_not_run(problem: &Problem, verdict: Verdict) -> Vec<GroupResult> {
    let subtasks = problem.scoring.subtasks().into_iter();
    subtasks
        .map(|group| without_points(problem, group, verdict))
        .collect()
}

fn without_points(problem: &Problem, group: &Group, verdict: Verdict) -> GroupResult {
    GroupResult {
        name: group.name.clone(),
        verdict,
        score: 0.0,
        max_score: rounded(group.maximum(&|case| most_for(&problem.cases[case]))),
        lost_on: None,
    }
}

fn most_for(case: &Case) -> f64 {
    match case.awards {
        Awards::AnyPoints | Awards::PointsRequired => f64::INFINITY,
        Awards::Bounded | Awards::Forbidden | Awards::Ignored => case.worth,
    }
}

fn scores_of(cases: &[CaseResult]) -> Vec<Scored> {
    let scored = |case: &CaseResult| Scored {
        verdict: case.verdict,
        score: case.score,
    };
    cases.iter().map(scored).collect()
}

/// Equal shares must add up to the whole.
fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}

fn ask_grader(
    prepared: &PreparedProblem,
    arguments: &[String],
    members: &[Scored],
) -> Result<Scored> {
    let grader = prepared
        .grader
        .as_ref()
        .context("the package has no grader")?;
    let invocation = Invocation {
        arguments: arguments.to_vec(),
        ..Invocation::jury(prepared.jury_time())
    };
    let input: String = members.iter().map(line_for_grader).collect();
    let finished = grader.run(&invocation, input.as_bytes())?;
    match parse_grade(&String::from_utf8_lossy(&finished.stdout)) {
        Some(scored) if finished.measured.succeeded() => Ok(scored),
        _ => bail!(
            "{} failed; it printed {}",
            grader.label,
            quoted(&finished.stdout)
        ),
    }
}

fn line_for_grader(member: &Scored) -> String {
    let verdict = match member.verdict {
        Verdict::Ac | Verdict::Tle | Verdict::Rte => member.verdict,
        Verdict::Mle => Verdict::Rte,
        _ => Verdict::Wa,
    };
    format!("{verdict} {}\n", member.score)
}

fn parse_grade(said: &str) -> Option<Scored> {
    let (verdict, score) = said.trim().split_once(' ')?;
    let verdict: Verdict = serde_json::from_value(verdict.into()).ok()?;
    let score: f64 = score.trim().parse().ok()?;
    (verdict != Verdict::Je && score.is_finite()).then_some(Scored { verdict, score })
}

#[cfg(test)]
mod tests {
    use super::*;
    use Award::*;
    use Verdict::*;

    #[test]
    fn a_case_scores_what_its_rules_allow() {
        for (verdict, award, awards, expected) in [
            (Ac, None, Awards::Bounded, Some(10.0)),
            (Wa, None, Awards::Bounded, Some(1.0)),
            (Skipped, None, Awards::Bounded, Some(0.0)),
            (Wa, Some(Fraction(0.5)), Awards::Bounded, Some(5.0)),
            (Ac, Some(Points(11.0)), Awards::Bounded, None),
            (Ac, Some(Points(11.0)), Awards::AnyPoints, Some(11.0)),
            (Ac, Some(Points(3.0)), Awards::Ignored, Some(10.0)),
            (Ac, Some(Points(3.0)), Awards::Forbidden, None),
            (Ac, None, Awards::PointsRequired, None),
        ] {
            let case = Case {
                worth: 10.0,
                rejected_score: 1.0,
                awards,
                ..Case::default()
            };
            let ruling = Ruling {
                award,
                ..Ruling::of(verdict)
            };
            assert_eq!(
                of_case(&case, &ruling).ok(),
                expected,
                "{ruling:?} {awards:?}"
            );
        }
    }
}
