//! What changed since an earlier run.

use rustc_hash::FxHashMap;

use crate::outcome::{Report, SubmissionResult, Verdict};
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
}

impl Changes {
    /// `was_asked_for` tells the old results that this run should have covered.
    pub fn between(
        before: &Report,
        now: &Report,
        was_asked_for: impl Fn(&SubmissionResult) -> bool,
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
            let verdicts: FxHashMap<_, _> = cases.map(|case| (&case.name, case.verdict)).collect();
            for case in &old.cases {
                let now = verdicts.get(&case.name);
                let list = match (case.verdict == Verdict::Ac, now) {
                    (true, Some(Verdict::Ac | Verdict::Skipped)) => continue,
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
