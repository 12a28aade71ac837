//! Bytes into text, and untrusted text into something safe to show.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::path::Path;

use anyhow::Result;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::WINDOWS_1252;
pub use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthChar;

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

/// One line in which every character that moves the cursor or cannot be seen is spelled out.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let accent = ('\u{300}'..'\u{2000}').contains(&c) && c != '\u{61c}';
        let unseen =
            c.width().is_none_or(|width| width == 0 && !accent) || (c.is_whitespace() && c != ' ');
        match c {
            '\n' | '\r' | '\t' => shown.extend(c.escape_default()),
            _ if unseen || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                write!(shown, "{}", c.escape_unicode()).expect("a string grows")
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// As [`visible`], but lines stay lines and tabs indent.
pub fn visible_lines(text: &str) -> String {
    text.lines()
        .map(|line| visible(&line.replace('\t', "    ")))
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
    format!("\"{}\"", visible(&head(bytes, 40)))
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

/// Parses settings; an error gives the file, the line and, for an unknown key, the nearest known one.
pub fn parse_toml<T: serde::de::DeserializeOwned>(path: &Path, source: &str) -> Result<T> {
    toml::from_str(source).map_err(|error| {
        let line = line_at(source.as_bytes(), error.span().map_or(0, |span| span.start));
        let mut names = error.message().split('`').skip(1).step_by(2);
        let cause = match (error.message().starts_with("unknown field"), names.next()) {
            (true, Some(key)) => {
                format!(
                    "unknown key `{key}`; the nearest known key is `{}`",
                    nearest(key, names).unwrap_or("")
                )
            }
            _ => error.message().to_owned(),
        };
        let shown = head(source.lines().nth(line - 1).unwrap_or("").as_bytes(), 120);
        Diagnostic::at(path.display(), line, format!("{cause}\n  {line} | {shown}")).into()
    })
}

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
    fn a_cut_never_splits_a_character() {
        assert_eq!(head("a迷宫".as_bytes(), 5), "a迷…");
    }
}
