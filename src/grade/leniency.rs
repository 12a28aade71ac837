//! Other readings of an output, for problems that forgive prompts or letter case.

use std::borrow::Cow;

use anyhow::{Result, ensure};

use super::case::PreparedCase;
use super::prepared::PreparedProblem;
use crate::check::{Prompts, Ruling, Vocabulary, WrongOutput, asks_for_input};
use crate::outcome::Verdict;
use crate::problem::{Judging, Spacing};
use crate::program::Source;
use crate::text::tokens;

/// A ruling, and the form of the output that it is about.
pub struct Compared<'a> {
    pub ruling: Ruling,
    pub reading: Cow<'a, [u8]>,
}

/// By the problem's own comparison. There is no `source` behind an answer file.
pub fn compare<'a>(
    prepared: &PreparedProblem,
    case: &PreparedCase,
    output: &'a [u8],
    source: Option<&Source>,
) -> Result<Compared<'a>> {
    let as_printed = Compared {
        ruling: compare_in_any_case(prepared, case, output)?,
        reading: output.into(),
    };
    let vocabulary = match prepared.vocabulary()? {
        Some(vocabulary) if as_printed.ruling.verdict != Verdict::Ac => vocabulary,
        _ => return Ok(as_printed),
    };
    let answer = case.answer()?;
    let prompts = Prompts {
        vocabulary,
        answer: Vocabulary::of([&answer].into_iter()),
        literals: source.into_iter().flat_map(Source::literals).collect(),
    };
    let mut failures = Vec::new();
    for mut reading in prompts.readings(&String::from_utf8_lossy(output)) {
        if case.case.rules.compare.spacing == Spacing::Lines {
            reading = laid_out_like(&String::from_utf8_lossy(&answer), &reading);
        }
        let compared = Compared {
            ruling: compare_in_any_case(prepared, case, reading.as_bytes())?,
            reading: reading.into_bytes().into(),
        };
        if compared.ruling.verdict == Verdict::Ac {
            return Ok(compared);
        }
        failures.push(compared);
    }
    // Without its labels, the output shows best what is wrong with it.
    let mut shown = failures.swap_remove(1.min(failures.len() - 1));
    if !tokens(&shown.reading).eq(tokens(output)) {
        let message = std::mem::take(&mut shown.ruling.message);
        shown.ruling.message =
            message.amend_first_line(|fault| WrongOutput::WithoutPrompts { fault }.into());
    }
    Ok(shown)
}

/// For a program whose outputs are to become the answers.
pub fn ensure_no_prompts(prepared: &PreparedProblem, name: &str, source: &Source) -> Result<()> {
    let asks = || {
        source
            .placed_files()
            .iter()
            .any(|file| asks_for_input(&file.text))
    };
    ensure!(
        !prepared.problem.rules.compare.allows_prompts || !asks(),
        "{name} prints a prompt, which would become a part of the answers; take it out"
    );
    Ok(())
}

/// Prompts leave empty lines and spaces behind. The answer's own count only if it has some.
fn laid_out_like(answer: &str, reading: &str) -> String {
    let has_empty_lines = answer.trim().lines().any(|line| line.trim().is_empty());
    let is_indented = answer.lines().any(|line| line.starts_with([' ', '\t']));
    let lines = reading.lines().skip_while(|line| line.trim().is_empty());
    lines
        .filter(|line| has_empty_lines || !line.trim().is_empty())
        .flat_map(|line| [if is_indented { line } else { line.trim_start() }, "\n"])
        .collect()
}

/// Text is compared in any case as it is, but the moves of a path must be respelt to be read.
fn compare_in_any_case(
    prepared: &PreparedProblem,
    case: &PreparedCase,
    output: &[u8],
) -> Result<Ruling> {
    let ruling = case.compare(output)?;
    let has_paths = matches!(prepared.judging, Judging::WalkMaze);
    if ruling.verdict == Verdict::Ac || !has_paths || !case.case.rules.compare.ignores_case {
        return Ok(ruling);
    }
    for respelt in [
        output.to_ascii_uppercase(),
        output.to_ascii_lowercase(),
        capitalised(output),
    ] {
        let again = case.compare(&respelt)?;
        if again.verdict == Verdict::Ac {
            return Ok(again);
        }
    }
    Ok(ruling)
}

fn capitalised(text: &[u8]) -> Vec<u8> {
    let mut text = text.to_ascii_lowercase();
    for word in text.split_mut(|byte| !byte.is_ascii_alphabetic()) {
        if let Some(first) = word.first_mut() {
            first.make_ascii_uppercase();
        }
    }
    text
}
