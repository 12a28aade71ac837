//! Ordering contestants by their totals.

use std::cmp::Reverse;

use crate::outcome::{Report, SubmissionResult, total};

/// Equal totals share a place, and the next is counted past them: 1, 2, 2, 4. Those whose total is
/// not known come last, with no place.
pub fn rank(report: &mut Report) {
    let millionths = |results: &[SubmissionResult]| {
        total(results).map(|total| (total.earned * 1e6).round() as i64)
    };
    let mut totals: Vec<Reverse<i64>> = report
        .by_contestant()
        .filter_map(millionths)
        .map(Reverse)
        .collect();
    totals.sort_unstable();
    for results in report.by_contestant_mut() {
        let place =
            millionths(results).map(|own| totals.partition_point(|other| other.0 > own) + 1);
        results.iter_mut().for_each(|result| result.place = place);
    }
    report
        .results
        .sort_by_key(|result| result.place.unwrap_or(usize::MAX));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outcome::Verdict;

    #[test]
    fn equal_totals_share_a_place_and_unknown_ones_have_none() {
        let class = [
            ("a", Verdict::Je, 0.0),
            ("b", Verdict::Wa, 0.1 + 0.2),
            ("c", Verdict::Wa, 0.0),
            ("d", Verdict::Wa, 0.3),
        ];
        let results = class.map(|(name, verdict, score)| SubmissionResult {
            contestant: name.into(),
            verdict,
            score,
            ..SubmissionResult::default()
        });
        let mut report = Report {
            results: results.to_vec(),
            ..Report::new()
        };
        rank(&mut report);
        assert_eq!(report.contestant_names(), ["b", "d", "c", "a"]);
        let places: Vec<_> = report.results.iter().map(|result| result.place).collect();
        assert_eq!(places, [Some(1), Some(1), Some(3), None]);
    }
}
