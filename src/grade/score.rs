//! Scores: of a case, from what its checker awarded, and of groups.

use anyhow::{Context, Result, bail, ensure};

use super::PreparedProblem;
use crate::check::{Award, Ruling};
use crate::outcome::Verdict;
use crate::problem::{Awards, Case, Group, Scored};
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

impl PreparedProblem<'_> {
    pub fn score(&self, group: &Group, cases: &[Scored]) -> Result<Scored> {
        let (verdict, score) = group.evaluate(cases, &|arguments, members| {
            self.ask_grader(arguments, members)
        })?;
        // Equal shares must add up to the whole.
        Ok((verdict, (score * 1e6).round() / 1e6 + 0.0))
    }

    fn ask_grader(&self, arguments: &[String], members: &[Scored]) -> Result<Scored> {
        let grader = self.grader.as_ref().context("the package has no grader")?;
        let line = |&(verdict, score): &Scored| match verdict {
            Verdict::Ac | Verdict::Tle | Verdict::Rte => format!("{verdict} {score}\n"),
            Verdict::Mle => format!("RTE {score}\n"),
            _ => format!("WA {score}\n"),
        };
        let invocation = Invocation {
            arguments: arguments.to_vec(),
            ..Invocation::jury(self.jury_time())
        };
        let finished = grader.run(
            &invocation,
            members.iter().map(line).collect::<String>().as_bytes(),
        )?;
        let said = String::from_utf8_lossy(&finished.stdout);
        let parsed = said.trim().split_once(' ').and_then(|(verdict, score)| {
            Some((
                serde_json::from_value(verdict.into()).ok()?,
                score.trim().parse::<f64>().ok()?,
            ))
        });
        let scored = parsed.filter(|(verdict, score): &Scored| {
            finished.measured.succeeded() && *verdict != Verdict::Je && score.is_finite()
        });
        ensure!(
            scored.is_some(),
            "{} failed; it printed {}",
            grader.label,
            quoted(&finished.stdout)
        );
        Ok(scored.unwrap_or_default())
    }
}
