//! Answer files, which are judged like a program's outputs.

use std::sync::OnceLock;

use anyhow::Result;

use super::case::PreparedCase;
use super::encodings::GuessedFile;
use super::output::{Pass, judge_output};
use super::prepared::PreparedProblem;
use super::record::CaseRecord;
use super::schedule::Schedule;
use super::verdict::Unjudged;
use crate::cache::Key;
use crate::check::Ruling;
use crate::intake::Content;
use crate::message::EncodingNote;
use crate::outcome::Verdict;
use crate::text::Guess;

const MAX_ANSWER_BYTES: u64 = 1 << 30;
/// Answer files are quick to judge, so a worker takes many at once.
const BATCH: usize = 64;

/// `answers` are by case. The wrong ones whose encoding was guessed are added to `guessed`.
pub fn judge_answers(
    prepared: &PreparedProblem,
    answers: &[Option<Content>],
    guessed: &mut Vec<GuessedFile>,
) -> Vec<CaseRecord> {
    let guesses: Vec<OnceLock<Guess>> = vec![OnceLock::new(); answers.len()];
    let judge_one = |index: usize| {
        judge_file(
            prepared,
            &prepared.cases[index],
            answers[index].as_ref(),
            &guesses[index],
        )
        .unwrap_or_else(CaseRecord::judge_error)
    };
    let records = Schedule::of(prepared).judge(vec![None; answers.len()], BATCH, judge_one);
    for (index, record) in records.iter().enumerate() {
        if record.ruling.verdict == Verdict::Wa
            && let Some(&guess) = guesses[index].get()
        {
            let name = EncodingNote::AnswerToCase {
                case: prepared.case_names[index].to_string(),
            }
            .into();
            guessed.push(GuessedFile { name, guess });
        }
    }
    records
}

fn judge_file(
    prepared: &PreparedProblem,
    case: &PreparedCase,
    file: Option<&Content>,
    guessed: &OnceLock<Guess>,
) -> Result<CaseRecord> {
    case.ensure_sound()?;
    let Some(file) = file else {
        return Ok(CaseRecord::of(Ruling::of(Verdict::Missing)));
    };
    if prepared.judging.interactor().is_some() || prepared.problem.jury.extra_passes > 0 {
        return Ok(CaseRecord::of(Ruling::new(
            Verdict::Wa,
            Unjudged::NeedsAProgram,
        )));
    }
    if case.surely_accepts(file, MAX_ANSWER_BYTES) {
        case.ensure_unchanged()?;
        return Ok(CaseRecord::of(Ruling::accepted()));
    }
    let Some(bytes) = file.read(MAX_ANSWER_BYTES)? else {
        return Ok(CaseRecord::of(Ruling::new(
            Verdict::Ole,
            Unjudged::AnswerTooLarge,
        )));
    };
    let (output, guess) = case.normalised(bytes);
    if let Some(guess) = guess {
        guessed.get_or_init(|| guess);
    }
    case.ensure_unchanged()?;
    recall_or_judge(prepared, case, &output)
}

fn recall_or_judge(
    prepared: &PreparedProblem,
    case: &PreparedCase,
    output: &[u8],
) -> Result<CaseRecord> {
    let judge = || judge_output(prepared, case, output, None, &mut Pass::default());
    let Some(journal) = &prepared.checked_answers else {
        return judge();
    };
    let key = Key::of(&(prepared.key()?, case.key()?, Key::of_bytes(output)));
    if let Some(known) = journal.get(key) {
        return Ok(known);
    }
    let record = CaseRecord {
        run_id: prepared.judge.run_id,
        ..judge()?
    };
    journal.append(key, &record);
    Ok(record)
}
