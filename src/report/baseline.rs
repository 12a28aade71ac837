//! What changed since an earlier run.

use rustc_hash::FxHashMap;

use crate::outcome::{CaseResult, Report, SubmissionResult, Verdict};
use crate::text::{plural, visible};

const SHOWN: usize = 50;

#[derive(Default)]
pub struct Changes {
    pub worse: Vec<String>,
    pub better: Vec<String>,
    /// Cases that passed and are gone.
    pub lost: Vec<String>,
    /// Cases that failed and are gone.
    pub vanished: Vec<String>,
    /// Cases that passed and are gone, where that is no fault.
    pub retired: Vec<String>,
}

impl Changes {
    /// `was_asked_for` tells the old results that this run should have covered.
    pub fn between(
        before: &Report,
        now: &Report,
        was_asked_for: impl Fn(&SubmissionResult) -> bool,
    ) -> Changes {
        Changes::counting(before, now, was_asked_for, |_, _| true)
    }

    /// Of the author's solutions. Authors replace cases, and a slow solution's run that was near the
    /// limit may fall on either side of it.
    pub fn of_solutions(before: &Report, now: &Report) -> Changes {
        let is_verified = |old: &SubmissionResult| {
            now.results
                .iter()
                .any(|result| result.problem == old.problem)
        };
        let is_real = |old: &CaseResult, new: &CaseResult| {
            new.verdict != Verdict::Tle || new.cpu_ms > 2 * old.cpu_ms || new.cpu_ms < old.cpu_ms
        };
        let mut changes = Changes::counting(before, now, is_verified, is_real);
        changes.retired = std::mem::take(&mut changes.lost);
        changes
    }

    /// `is_real` is asked of each case that passed and now fails.
    fn counting(
        before: &Report,
        now: &Report,
        was_asked_for: impl Fn(&SubmissionResult) -> bool,
        is_real: impl Fn(&CaseResult, &CaseResult) -> bool,
    ) -> Changes {
        let results: FxHashMap<_, _> = now
            .results
            .iter()
            .map(|result| ((&result.contestant, &result.problem), result))
            .collect();
        let mut changes = Changes::default();
        for old in before.results.iter().filter(|old| was_asked_for(old)) {
            let cases = results
                .get(&(&old.contestant, &old.problem))
                .into_iter()
                .flat_map(|result| &result.cases);
            let by_name: FxHashMap<_, _> = cases.map(|case| (&case.name, case)).collect();
            for case in &old.cases {
                let new = by_name.get(&case.name);
                let now = new.map(|new| &new.verdict);
                let list = match (case.verdict == Verdict::Ac, now) {
                    (true, Some(Verdict::Ac | Verdict::Skipped)) => continue,
                    (true, _) if new.is_some_and(|new| !is_real(case, new)) => continue,
                    (true, Some(_)) => &mut changes.worse,
                    (true, None) => &mut changes.lost,
                    (false, Some(Verdict::Ac)) => &mut changes.better,
                    (false, None) if case.verdict != Verdict::Missing => &mut changes.vanished,
                    (false, _) => continue,
                };
                let now = now.map_or("gone".to_owned(), Verdict::to_string);
                list.push(visible(&format!(
                    "{} / {} / {}: {} -> {now}",
                    old.contestant, old.problem, case.name, case.verdict
                )));
            }
        }
        changes
    }

    pub fn is_regression(&self) -> bool {
        !self.worse.is_empty() || !self.lost.is_empty()
    }
}

impl std::fmt::Display for Changes {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let lists = [
            ("got worse", &self.worse),
            ("vanished after passing", &self.lost),
            ("vanished after passing", &self.retired),
            ("vanished after failing", &self.vanished),
            ("got better", &self.better),
        ];
        if lists.iter().all(|(_, list)| list.is_empty()) {
            return writeln!(
                out,
                "\nNo case got worse, got better or vanished since the baseline."
            );
        }
        for (title, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            writeln!(
                out,
                "\nSince the baseline, {} {title}:",
                plural(list.len(), "case")
            )?;
            list.iter()
                .take(SHOWN)
                .try_for_each(|change| writeln!(out, "  {change}"))?;
            if list.len() > SHOWN {
                writeln!(out, "  and {} more", list.len() - SHOWN)?;
            }
        }
        Ok(())
    }
}
