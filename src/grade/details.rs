//! How much of each failure is kept for the reports.

use super::case::PreparedCase;
use super::prepared::PreparedProblem;
use crate::check::Ruling;
use crate::outcome::{CaseResult, Detail, Verdict};
use crate::text::head;

/// Of each text of a public case.
pub const SHOWN_BYTES: usize = 64 << 10;
const SECRET_OUTPUT_BYTES: usize = 2 << 10;
/// How many failures of a submission have pictures and diffs in reports other than the HTML one.
const DETAILED_FAILURES: usize = 5;

/// Adds to a failure what the program printed.
pub fn keep_output(ruling: &mut Ruling, case: &PreparedCase, output: &[u8]) {
    if ruling.verdict == Verdict::Ac {
        return;
    }
    let bytes = if case.case.rules.is_public {
        SHOWN_BYTES
    } else {
        SECRET_OUTPUT_BYTES
    };
    ruling.detail.get_or_insert_default().output = Some(head(output, bytes));
}

pub fn drop_surplus_details(prepared: &PreparedProblem, results: &mut [CaseResult]) {
    let mut detailed_failures = 0;
    for (result, case) in results.iter_mut().zip(&prepared.problem.cases) {
        let has_failed = result.verdict != Verdict::Ac;
        if has_failed && result.detail.is_some() {
            detailed_failures += 1;
        }
        let is_kept =
            case.rules.is_public || (has_failed && detailed_failures <= DETAILED_FAILURES);
        if is_kept {
            continue;
        }
        let surplus = result.detail.take();
        if has_failed && surplus.is_some() && prepared.judge.keeps_sources {
            result.detail = Some(Box::new(Detail {
                surplus,
                ..Detail::default()
            }));
        }
    }
}
