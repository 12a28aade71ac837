//! Bytes into text, and untrusted text into something safe to show.

mod settings;

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use anyhow::Result;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::WINDOWS_1252;
pub use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthChar;

pub use settings::{in_users_words, parse_toml, with_its_line};

pub struct Decoded {
    /// UTF-8 with LF line ends.
    pub text: String,
    pub guess: Option<Guess>,
}

/// An encoding that neither the file nor the user stated.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    pub encoding: &'static Encoding,
    /// Whether there is so little text that another encoding fits as well.
    pub is_toss_up: bool,
}

/// The text with LF line ends. An encoding is used only if every byte decodes in it, so two
/// different files never become alike. A clean file is not copied.
pub fn decode_borrowed<'a>(
    bytes: &'a [u8],
    stated: &'static Encoding,
) -> (Cow<'a, str>, Option<Guess>) {
    let strictly = |encoding: &'static Encoding| {
        let (text, _, has_errors) = encoding.decode(bytes);
        (!has_errors).then_some(text)
    };
    let (text, guess) = match strictly(UTF_8).or_else(|| strictly(stated)) {
        Some(text) => (text, None),
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // A word or two fits many encodings, and GBK is the commonest in classes that are not UTF-8.
            let [likeliest, unbiased] =
                [Some(&b"cn"[..]), None].map(|region| detector.guess(region, Utf8Detection::Deny));
            let (encoding, text) = [likeliest, WINDOWS_1252]
                .into_iter()
                .find_map(|encoding| {
                    Some((
                        encoding,
                        encoding.decode_without_bom_handling_and_without_replacement(bytes)?,
                    ))
                })
                .expect("Windows-1252 has a character for every byte");
            (
                text,
                Some(Guess {
                    encoding,
                    is_toss_up: encoding != unbiased,
                }),
            )
        }
    };
    let has_cr = memchr::memchr(b'\r', text.as_bytes()).is_some();
    (
        if has_cr {
            text.replace("\r\n", "\n").replace('\r', "\n").into()
        } else {
            text
        },
        guess,
    )
}

pub fn decode(bytes: Vec<u8>, stated: &'static Encoding) -> Decoded {
    let (decoded, guess) = decode_borrowed(&bytes, stated);
    let text = match decoded {
        Cow::Borrowed(same) if same.len() == bytes.len() => {
            String::from_utf8(bytes).expect("just validated")
        }
        other => other.into_owned(),
    };
    Decoded { text, guess }
}

pub fn read(path: &Path, stated: &'static Encoding) -> Result<Decoded> {
    Ok(decode(crate::files::read(path)?, stated))
}

/// The whitespace of C's `isspace`, which is what parts tokens.
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|&byte| is_space(byte))
        .filter(|token| !token.is_empty())
}

/// The same for all texts with the same tokens. Squeezes a block at a time, with no branch for
/// each byte, so that one space follows each token.
pub fn token_digest(bytes: &[u8]) -> blake3::Hash {
    const BLOCK: usize = if cfg!(test) { 4 } else { 1 << 16 };
    let (mut hasher, mut squeezed, mut after_space) = (blake3::Hasher::new(), Vec::new(), true);
    for block in bytes.chunks(BLOCK).chain([&b" "[..]]) {
        let mut length = squeezed.len();
        let first = length;
        squeezed.extend(
            block
                .iter()
                .map(|&byte| if is_space(byte) { b' ' } else { byte }),
        );
        let buffer = &mut squeezed[..];
        for index in first..buffer.len() {
            let byte = buffer[index];
            buffer[length] = byte;
            length += usize::from(!(after_space & (byte == b' ')));
            after_space = byte == b' ';
        }
        squeezed.truncate(length);
        // Whole blocks let the hash work on many lanes at once.
        if length >= BLOCK {
            hasher.update(squeezed.drain(..BLOCK).as_slice());
        }
    }
    hasher.update(&squeezed).finalize()
}

/// The line, from 1, that holds the byte at `offset`.
pub fn line_at(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset.min(bytes.len())]).count() + 1
}

/// One line in which every character that moves the cursor or cannot be seen is spelled out, apart
/// from the spaces and joiners that names are written with.
pub fn visible(text: &str) -> String {
    spell_out(text, is_part_of_a_name)
}

/// As [`visible`] with no exceptions, for outputs and sources, where an odd space may be the fault.
pub fn spelled_out(text: &str) -> String {
    spell_out(text, |_, _, _| false)
}

/// `is_spared` is given an unseen character, and the nearest that can be seen before and after it.
fn spell_out(text: &str, is_spared: fn(char, char, Option<char>) -> bool) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let (seen, others) = rest.split_at(rest.find(is_unseen).unwrap_or(rest.len()));
        let (unseen, others) = others.split_at(others.find(is_seen).unwrap_or(others.len()));
        shown.push_str(seen);
        let (before, after) = (seen.chars().next_back(), others.chars().next());
        let is_kept =
            before.is_some_and(|before| unseen.chars().all(|c| is_spared(c, before, after)));
        for c in unseen.chars() {
            match c {
                '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
                _ if is_kept => shown.push(c),
                _ => shown.extend(c.escape_unicode()),
            }
        }
        rest = others;
    }
    shown
}

fn is_unseen(c: char) -> bool {
    let is_accent = (('\u{300}'..'\u{2000}').contains(&c) && c != '\u{61c}')
        || matches!(c, '\u{3099}' | '\u{309a}');
    c.width().is_none_or(|width| width == 0 && !is_accent)
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

fn is_seen(c: char) -> bool {
    !is_unseen(c)
}

fn is_part_of_a_name(c: char, before: char, after: Option<char>) -> bool {
    let is_wordlike = |c: char| c.is_alphabetic() || !c.is_ascii();
    match c {
        // The full-width space and the no-break spaces.
        '\u{3000}' | '\u{a0}' | '\u{202f}' => {
            after.is_some_and(|after| is_wordlike(before) || is_wordlike(after))
        }
        // The joiner and the non-joiner, which may also end a word in Indic scripts.
        '\u{200c}' | '\u{200d}' => {
            !before.is_ascii() || (is_wordlike(before) && after.is_some_and(is_wordlike))
        }
        // These choose a form of the ideograph or the emoji before them.
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => !before.is_ascii(),
        _ => false,
    }
}

/// As [`visible`], but lines stay lines and tabs indent.
pub fn visible_lines(text: &str) -> String {
    line_by_line(text, visible)
}

/// As [`spelled_out`], but lines stay lines and tabs indent.
pub fn spelled_out_lines(text: &str) -> String {
    line_by_line(text, spelled_out)
}

fn line_by_line(text: &str, shown: fn(&str) -> String) -> String {
    text.lines()
        .map(|line| shown(&line.replace('\t', "    ")))
        .collect::<Vec<_>>()
        .join("\n")
}

/// At most `limit` bytes from the start, with a mark where the rest was cut.
pub fn head(bytes: &[u8], limit: usize) -> String {
    if bytes.len() <= limit {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    String::from_utf8_lossy(&bytes[..limit])
        .trim_end_matches('\u{fffd}')
        .to_owned()
        + "…"
}

pub fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", spelled_out(&head(bytes, 40)))
}

/// For the patterns that are written in this crate.
pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("a valid pattern")
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A list of names that stays short however many there are.
pub fn some_of<T: AsRef<str>>(names: &[T]) -> String {
    const SHOWN: usize = 8;
    let listed = names
        .iter()
        .take(SHOWN)
        .map(AsRef::as_ref)
        .collect::<Vec<_>>()
        .join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |name: &str| strsim::jaro_winkler(&word.to_lowercase(), &name.to_lowercase());
    known
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// From 1.
    pub line: usize,
}

/// An error as a value that can be kept, with the line that it is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// With all of its causes, and the place if there is one.
    pub text: String,
    pub place: Option<Place>,
}

impl Diagnostic {
    pub fn at(file: impl fmt::Display, line: usize, cause: impl fmt::Display) -> Diagnostic {
        Diagnostic {
            text: format!("{file}:{line}: {cause}"),
            place: Some(Place {
                file: file.to_string(),
                line,
            }),
        }
    }

    pub fn of(error: &anyhow::Error) -> Diagnostic {
        let inner = error.downcast_ref::<Diagnostic>();
        Diagnostic {
            text: format!("{error:#}"),
            place: inner.and_then(|inner| inner.place.clone()),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_decode_alike() {
        let utf16: Vec<u8> = "\u{feff}迷\r\n1\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [
            "迷\n1\n".into(),
            "\u{feff}迷\r\n1\r\n".into(),
            "迷\r1\r".into(),
            utf16,
        ] {
            let decoded = decode(bytes, UTF_8);
            assert_eq!(decoded.text, "迷\n1\n");
            assert!(decoded.guess.is_none());
        }
    }

    #[test]
    fn a_stated_encoding_overrules_the_guess_and_never_utf8() {
        let guessed = decode(vec![0xca, 0xc7], UTF_8);
        assert_eq!(
            (guessed.text.as_str(), guessed.guess.unwrap().encoding),
            ("是", encoding_rs::GBK)
        );
        assert_eq!(
            decode(b"L\xf6sung".into(), encoding_rs::WINDOWS_1252).text,
            "Lösung"
        );
        assert_eq!(decode("没有通路".into(), encoding_rs::GBK).text, "没有通路");
    }

    #[test]
    fn no_byte_is_ever_replaced() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mark: &[u8] = random
                .choice([&b""[..], b"\xef\xbb\xbf", b"\xff\xfe"])
                .unwrap();
            let bytes: Vec<u8> = mark
                .iter()
                .copied()
                .chain((0..random.usize(1..5)).map(|_| random.u8(0x70..0xfd)))
                .collect();
            let text = decode(bytes.clone(), encoding_rs::GBK).text;
            assert!(!text.contains('\u{fffd}'), "{bytes:x?}");
        }
    }

    #[test]
    fn unseen_characters_are_spelled_out() {
        assert_eq!(
            visible("a\x1b[1m\t\u{a0}\u{202e}\u{200b}迷 e\u{301}"),
            "a\\u{1b}[1m\\t\\u{a0}\\u{202e}\\u{200b}迷 e\u{301}"
        );
    }

    #[test]
    fn names_show_as_they_are_written() {
        for name in [
            "李\u{3000}四",
            "李\u{3000}\u{3000}四 (7)",
            "2023001\u{3000}李四",
            "Jean\u{a0}Pierre",
            "Ann\u{200d}Lee",
            "علی\u{200c}رضا",
            "ශ්\u{200d}රී",
            "അവന്\u{200d}",
            "👩\u{200d}❤\u{fe0f}\u{200d}👨",
            "葛\u{e0100}城 か\u{3099}",
        ] {
            assert_eq!(visible(name), name);
            assert_eq!(visible_lines(name), name);
        }
    }

    #[test]
    fn odd_spaces_are_spelled_out_where_they_may_be_the_fault() {
        assert_eq!(visible("1\u{3000}2"), "1\\u{3000}2");
        assert_eq!(visible("\u{200d}=a\u{a0}"), "\\u{200d}=a\\u{a0}");
        assert_eq!(quoted("无\u{3000}解".as_bytes()), "\"无\\u{3000}解\"");
        assert_eq!(spelled_out_lines("int\u{a0}x;"), "int\\u{a0}x;");
    }

    #[test]
    fn control_and_direction_characters_are_spelled_out_within_a_name_too() {
        let directions = "\u{61c}\u{200e}\u{200f}\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}\u{2066}\u{2067}\u{2068}\u{2069}";
        let controls = ('\0'..='\u{9f}').filter(|c| c.is_control());
        for c in controls.chain(directions.chars()).chain(['\u{2028}']) {
            assert!(!visible(&format!("李\u{200d}{c}四")).contains(c), "{c:?}");
        }
    }

    #[test]
    fn a_cut_never_splits_a_character() {
        assert_eq!(head("a迷宫".as_bytes(), 5), "a迷…");
    }
}
