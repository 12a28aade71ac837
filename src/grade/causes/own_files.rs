//! A program that opens files of its own choosing, where it was to use standard input and output.

use std::sync::LazyLock;

use regex::Regex;

use super::advice::Cause;
use crate::grade::record::CaseRecord;
use crate::outcome::Verdict;
use crate::problem::Problem;
use crate::program::{Fault, Source};
use crate::text::{head, pattern, visible};

static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s:/\*.*?\*/)|(?m)(^|[\s;{])(//|# |#\w+ *[=(.]).*"));
/// Signs that files are opened only on the student's own machine.
static GUARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"ONLINE_JUDGE|#\s*if|(?i:exists|isfile|\blocal\b|\bdebug\b)|if\s*\(\s*(fopen|FILE|access)",
    )
});
static NOT_FOR_CASES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^/dev/|^/proc/|log|debug|err"));

/// The cause, and how many failures it explains.
pub fn find(problem: &Problem, source: &Source, records: &[CaseRecord]) -> Option<(Cause, usize)> {
    // A project may bring files of its own.
    if problem.sources.commands.are_given() {
        return None;
    }
    let missed_a_file = |record: &&CaseRecord| record.signs.fault() == Some(Fault::MissingFile);
    let misses = records.iter().filter(missed_a_file).count();
    let ran: Vec<&CaseRecord> = records
        .iter()
        .filter(|record| record.ruling.verdict != Verdict::Skipped)
        .collect();
    if misses == 0 && !ignores_its_input(&ran) {
        return None;
    }
    let code: String = source
        .files
        .iter()
        .map(|file| COMMENT.replace_all(&file.text, "") + "\n")
        .collect();
    let brings_files = problem.cases.iter().any(|case| case.files.is_some());
    if misses == 0 && (brings_files || GUARD.is_match(&code)) {
        return None;
    }
    let io_files = &problem.io_files;
    let wanted: Vec<String> = io_files
        .input
        .iter()
        .chain(&io_files.output)
        .cloned()
        .collect();
    let opened = source
        .language
        .symptoms
        .opens_file
        .find_each(&code)
        .find(|name| {
            !NOT_FOR_CASES.is_match(name)
                && wanted
                    .iter()
                    .all(|file| file != name.trim_start_matches("./"))
        })?;
    let file = visible(&head(opened.as_bytes(), 100));
    let cause = if wanted.is_empty() {
        Cause::OpensFiles { file }
    } else {
        Cause::OpensOtherFiles { file, wanted }
    };
    Some((cause, if misses > 0 { misses } else { ran.len() }))
}

/// Whether it fails every case with one and the same output, and for no other known reason.
fn ignores_its_input(records: &[&CaseRecord]) -> bool {
    records.iter().all(|record| {
        let signs = &record.signs;
        signs.output_digest.is_some()
            && signs.output_digest == records[0].signs.output_digest
            && signs.trace.is_none()
            && signs.slip.is_none()
    })
}
