//! What to say of files whose encoding had to be guessed.

use super::case::PreparedCase;
use crate::message::{EncodingNote, Message};
use crate::outcome::{SubmissionResult, Verdict};
use crate::text::Guess;

pub struct GuessedFile {
    pub name: Message,
    pub guess: Guess,
}

impl GuessedFile {
    fn note(&self) -> Message {
        EncodingNote::guessed(self.guess, self.name.clone())
    }
}

pub enum Mention {
    Nothing,
    /// The submission failed, so a guess is worth a word.
    Note(Message),
    /// A guess was a toss-up and could have caused a wrong answer, so a person must look.
    Review(Message),
}

pub fn mention(
    mut guessed: Vec<GuessedFile>,
    cases: &[PreparedCase],
    result: &SubmissionResult,
) -> Mention {
    let mut may_matter = false;
    for (case, judged) in cases.iter().zip(&result.cases) {
        if judged.verdict != Verdict::Wa {
            continue;
        }
        if let Some(guess) = case.guess() {
            let name = EncodingNote::ProblemsCase {
                case: judged.name.to_string(),
            }
            .into();
            guessed.push(GuessedFile { name, guess });
        }
        may_matter |= !guessed.is_empty() && case.answer().is_ok_and(|answer| !answer.is_ascii());
    }
    if may_matter && let Some(file) = guessed.iter().find(|file| file.guess.is_toss_up) {
        return Mention::Review(file.note());
    }
    match guessed.first() {
        Some(file) if result.failures().next().is_some() => Mention::Note(file.note()),
        _ => Mention::Nothing,
    }
}
