//! What is said of a guessed encoding.

use serde::Serialize;

use super::value::{Message, Topic};
use crate::text::Guess;

/// A file whose encoding had to be guessed.
#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
pub enum EncodingNote {
    GuessedEncoding {
        file: Message,
        encoding: &'static str,
    },
    ProblemsCase {
        case: String,
    },
    AnswerToCase {
        case: String,
    },
}

impl Topic for EncodingNote {}

impl EncodingNote {
    pub fn guessed(guess: Guess, file: Message) -> Message {
        EncodingNote::GuessedEncoding {
            file,
            encoding: guess.encoding.name(),
        }
        .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_staff_hear_of_the_flag() {
        let file = Message::verbatim("a.py");
        let note = Message::from(EncodingNote::GuessedEncoding {
            file,
            encoding: "GBK",
        });
        assert!(note.to_string().ends_with("--encoding overrules that"));
        let for_students = crate::message::Locale::default().speak(|| note.to_string());
        assert!(for_students.ends_with("save it as UTF-8 to be safe"));
    }

    #[test]
    fn every_message_has_words() {
        crate::message::assert_has_words::<EncodingNote>();
    }
}
