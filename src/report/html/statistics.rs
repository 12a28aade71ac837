//! What a class's results add up to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::site::{Attempt, Case, Link, Problem, Site};
use crate::outcome::{Score, Verdict, points};

/// Scores short of full marks fall into this many equal bands.
const BANDS: usize = 10;

pub struct Statistics<'a> {
    pub problem: &'a Problem<'a>,
    pub accepted: PassRate,
    pub spread: Option<Spread>,
    pub cases: Vec<CaseRate<'a>>,
    /// Commonest first.
    pub mistakes: Vec<Mistake>,
}

pub struct CaseRate<'a> {
    pub case: &'a Case<'a>,
    pub rate: PassRate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PassRate {
    pub passed: usize,
    pub judged: usize,
    pub left_out: usize,
}

pub struct Mistake {
    pub name: String,
    pub advice: String,
    pub made_by: Vec<Link>,
}

/// Whether a verdict on a case says anything of how hard the case is.
pub fn is_judged(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Skipped | Verdict::Je | Verdict::Ce)
}

impl PassRate {
    pub fn of_case(attempts: &[Attempt], index: usize) -> PassRate {
        let cases = attempts
            .iter()
            .filter_map(|one| one.result.cases.get(index));
        PassRate::of(cases.map(|case| is_judged(case.verdict).then_some(case.verdict)))
    }

    /// `None` stands for one that is left out.
    fn of(verdicts: impl Iterator<Item = Option<Verdict>>) -> PassRate {
        let mut rate = PassRate::default();
        for verdict in verdicts {
            rate.passed += usize::from(verdict == Some(Verdict::Ac));
            rate.judged += usize::from(verdict.is_some());
            rate.left_out += usize::from(verdict.is_none());
        }
        rate
    }

    /// It is 0 or 100 only if nobody or everybody passed.
    pub fn percent(&self) -> usize {
        match self.passed {
            0 => 0,
            all if all == self.judged => 100,
            some => ((100 * some + self.judged / 2) / self.judged).clamp(1, 99),
        }
    }
}

impl<'a> Statistics<'a> {
    pub fn new(site: &Site, problem: &'a Problem<'a>) -> Self {
        let attempts = site.attempts(problem);
        let results = || attempts.iter().map(|attempt| attempt.result);
        let case_rate = |(index, case)| CaseRate {
            case,
            rate: PassRate::of_case(&attempts, index),
        };
        Statistics {
            problem,
            accepted: PassRate::of(
                results().map(|result| (!result.has_judge_error()).then_some(result.verdict)),
            ),
            spread: Spread::of(results().filter_map(|result| result.grade()).collect()),
            cases: problem.cases.iter().enumerate().map(case_rate).collect(),
            mistakes: mistakes(&attempts, problem),
        }
    }

    /// Those that someone failed, hardest first.
    pub fn hardest_cases(&self) -> Vec<&CaseRate<'a>> {
        let cases = self.cases.iter();
        let mut failed: Vec<_> = cases
            .filter(|one| one.rate.passed < one.rate.judged)
            .collect();
        let share = |one: &CaseRate| one.rate.passed as f64 / one.rate.judged as f64;
        failed.sort_by(|a, b| share(a).total_cmp(&share(b)));
        failed
    }
}

/// A failure without a named mistake counts under its verdict.
fn mistakes(attempts: &[Attempt], problem: &Problem) -> Vec<Mistake> {
    let mut by_name = BTreeMap::<String, Vec<&Attempt>>::new();
    for attempt in attempts {
        let result = attempt.result;
        let name = match (&result.mistake, result.verdict) {
            _ if result.has_judge_error() => continue,
            (_, Verdict::Ac) => continue,
            (Some(mistake), _) => mistake.clone(),
            (None, Verdict::Missing) => "an answer file is missing".to_owned(),
            (None, verdict) => verdict.meaning().to_string(),
        };
        by_name.entry(name).or_default().push(attempt);
    }
    let mistake = |(name, attempts): (String, Vec<&Attempt>)| {
        let advice = attempts.iter().filter_map(|one| one.result.advice.as_ref());
        // The longer wordings add what holds for one student only.
        let advice = advice.map(ToString::to_string).min_by_key(String::len);
        let links = attempts.iter().map(|one| one.row.link_to(&problem.anchor));
        Mistake {
            name,
            advice: advice.unwrap_or_default(),
            made_by: links.collect(),
        }
    };
    let mut mistakes: Vec<Mistake> = by_name.into_iter().map(mistake).collect();
    mistakes.sort_by_key(|mistake| Reverse(mistake.made_by.len()));
    mistakes
}

/// A histogram of scores.
pub struct Spread {
    pub bands: Vec<Band>,
    pub median: Score,
    pub mean: Score,
}

pub struct Band {
    /// Its lowest score.
    pub from: String,
    pub count: usize,
    /// In percent of the fullest band.
    pub height: usize,
}

impl Spread {
    /// The last band is for full marks. Scores without a maximum are set against the best one.
    pub fn of(mut scores: Vec<Score>) -> Option<Spread> {
        scores.sort_by(|a, b| a.earned.total_cmp(&b.earned));
        let best = scores.last()?.earned;
        let out_of = scores.iter().map(|score| score.out_of).fold(0.0, f64::max);
        let top = if out_of > 0.0 { out_of } else { best.max(1.0) };
        let mut counts = [0usize; BANDS + 1];
        for score in &scores {
            let band = (score.earned * BANDS as f64 / top + 1e-9) as usize;
            counts[band.min(BANDS)] += 1;
        }
        let fullest = *counts.iter().max()?;
        let band = |(index, count): (usize, usize)| Band {
            from: points(top * index as f64 / BANDS as f64),
            count,
            height: (100 * count).div_ceil(fullest),
        };
        let mean_of = |scores: &[Score]| {
            let sum: f64 = scores.iter().map(|score| score.earned).sum();
            Score::new(sum / scores.len() as f64, out_of)
        };
        Some(Spread {
            bands: counts.into_iter().enumerate().map(band).collect(),
            median: mean_of(&scores[(scores.len() - 1) / 2..=scores.len() / 2]),
            mean: mean_of(&scores),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_rate_is_never_rounded_to_none_or_all() {
        for (passed, judged, percent) in [(0, 0, 0), (1, 3000, 1), (2, 3, 67), (2999, 3000, 99)] {
            let rate = PassRate {
                passed,
                judged,
                left_out: 0,
            };
            assert_eq!(rate.percent(), percent);
        }
    }

    #[test]
    fn only_full_marks_and_bonuses_are_in_the_last_band() {
        let scores = [-5.0, 0.0, 30.0, 99.9, 100.0, 105.0].map(|earned| Score::new(earned, 100.0));
        let spread = Spread::of(scores.to_vec()).unwrap();
        let counts: Vec<usize> = spread.bands.iter().map(|band| band.count).collect();
        assert_eq!(counts, [2, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2]);
        assert_eq!(spread.median.to_string(), "64.95");
        assert!(Spread::of(Vec::new()).is_none());
    }
}
