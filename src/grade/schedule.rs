//! Sharing out one submission's cases, and skipping those that a failure blocks.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::judge::Progress;
use super::prepared::PreparedProblem;
use super::record::CaseRecord;
use crate::outcome::Verdict;
use crate::problem::Case;

pub struct Schedule<'a> {
    cases: &'a [Case],
    stops_early: bool,
    progress: &'a dyn Progress,
    blocked: Vec<AtomicBool>,
}

impl<'a> Schedule<'a> {
    pub fn of(prepared: &'a PreparedProblem) -> Self {
        let judge = prepared.judge;
        Schedule::new(&prepared.problem.cases, judge.stops_early, &*judge.progress)
    }

    fn new(cases: &'a [Case], stops_early: bool, progress: &'a dyn Progress) -> Self {
        Schedule {
            cases,
            stops_early,
            progress,
            blocked: cases.iter().map(|_| false.into()).collect(),
        }
    }

    /// Judges the cases that are not `known`, in parallel and at most `batch` to a worker at once.
    pub fn judge(
        self,
        known: Vec<Option<CaseRecord>>,
        batch: usize,
        judge_one: impl Fn(usize) -> CaseRecord + Sync,
    ) -> Vec<CaseRecord> {
        for (index, record) in known.iter().enumerate() {
            if record.as_ref().is_some_and(has_failed) {
                self.block_after(index);
            }
        }
        let judge_unless_blocked = |(index, known)| {
            let record = match known {
                Some(record) => record,
                None if self.is_blocked(index) => CaseRecord::default(),
                None => judge_one(index),
            };
            if has_failed(&record) {
                self.block_after(index);
            }
            self.progress.advance(1);
            record
        };
        let mut records: Vec<CaseRecord> = known
            .into_par_iter()
            .enumerate()
            .with_max_len(batch)
            .map(judge_unless_blocked)
            .collect();
        self.skip_blocked(&mut records);
        records
    }

    /// Goes in case order, so that the result does not depend on which thread finished first.
    fn skip_blocked(&self, records: &mut [CaseRecord]) {
        for (index, record) in records.iter_mut().enumerate() {
            if !self.is_blocked(index) {
                continue;
            }
            *record = CaseRecord::default();
            // What a skipped case blocks is skipped too, if anything of it is not yet.
            let mut last_cases = self.cases[index]
                .blocks
                .iter()
                .filter_map(|range| range.clone().next_back());
            if last_cases.any(|last| !self.is_blocked(last)) {
                self.block_after(index);
            }
        }
    }

    fn is_blocked(&self, index: usize) -> bool {
        self.blocked[index].load(Ordering::Relaxed)
    }

    fn block_after(&self, index: usize) {
        let rest = self.stops_early.then_some(index + 1..self.cases.len());
        for later in self.cases[index]
            .blocks
            .iter()
            .cloned()
            .chain(rest)
            .flatten()
        {
            self.blocked[later].store(true, Ordering::Relaxed);
        }
    }
}

fn has_failed(record: &CaseRecord) -> bool {
    !matches!(
        record.ruling.verdict,
        Verdict::Ac | Verdict::Je | Verdict::Skipped
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Ruling;
    use Verdict::*;

    struct Silent;

    impl Progress for Silent {
        fn plan(&self, _: u64) {}
        fn advance(&self, _: u64) {}
    }

    #[test]
    fn the_same_cases_are_skipped_whether_they_were_cached_or_not() {
        // Each of the first two cases blocks the next.
        let mut cases = vec![Case::default(); 4];
        cases[0].blocks.push(1..2);
        cases[1].blocks.push(2..3);
        for (verdicts, stops_early, expected) in [
            ([Ac, Ac, Wa, Tle], false, "..WT"),
            ([Ac, Ac, Wa, Tle], true, "..W_"),
            ([Ac, Wa, Ac, Ac], false, ".W_."),
            ([Wa, Ac, Ac, Ac], false, "W__."),
            ([Je, Ac, Ac, Ac], true, "J..."),
        ] {
            let record = |index: usize| CaseRecord::of(Ruling::of(verdicts[index]));
            for known in [vec![None; 4], (0..4).map(record).map(Some).collect()] {
                let records = Schedule::new(&cases, stops_early, &Silent).judge(known, 1, record);
                let marks: String = records
                    .iter()
                    .map(|record| record.ruling.verdict.mark())
                    .collect();
                assert_eq!(marks, expected);
            }
        }
    }
}
