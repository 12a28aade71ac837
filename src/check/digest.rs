//! Accepting a large saved file without holding it: by a digest of all that a comparison looks at.
//!
//! Files with one digest are sure to compare as equal. Others may be too, as within a tolerance.

use std::io::{self, Read};

use crate::problem::Spacing;
use crate::text::is_space;

const BLOCK: usize = if cfg!(test) { 7 } else { 1 << 17 };
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// `None` if the file must be read whole, as one that is not UTF-8 must.
pub fn digest(mut file: impl Read, spacing: Spacing) -> io::Result<Option<blake3::Hash>> {
    match spacing {
        Spacing::Tokens => digest_of_text(file, Tokens::default()),
        Spacing::Lines => digest_of_text(file, Lines::default()),
        Spacing::TokensByLine | Spacing::WholeLines => Ok(None),
        Spacing::Exact | Spacing::Kept => Ok(Some(
            blake3::Hasher::new().update_reader(&mut file)?.finalize(),
        )),
    }
}

/// The one way to write all texts that compare as equal.
trait Form {
    /// Adds to `out` what the next part of the text becomes. `None` if too much would be held back.
    fn convert(&mut self, text: &[u8], out: &mut Vec<u8>) -> Option<()>;
}

fn digest_of_text(mut file: impl Read, mut form: impl Form) -> io::Result<Option<blake3::Hash>> {
    let mut hasher = blake3::Hasher::new();
    let (mut block, mut converted) = (Vec::with_capacity(2 * BLOCK), Vec::new());
    let mut read_into = |block: &mut Vec<u8>| file.by_ref().take(BLOCK as u64).read_to_end(block);
    read_into(&mut block)?;
    if block.starts_with(BYTE_ORDER_MARK) {
        block.drain(..BYTE_ORDER_MARK.len());
    }
    loop {
        let whole = match str::from_utf8(&block) {
            Ok(text) => text.len(),
            // The next block has the rest of its last character.
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            Err(_) => return Ok(None),
        };
        if form.convert(&block[..whole], &mut converted).is_none() {
            return Ok(None);
        }
        block.drain(..whole);
        if read_into(&mut block)? == 0 {
            break;
        }
        // Whole blocks let the hash work on many lanes at once.
        let ready = converted.len() / BLOCK * BLOCK;
        hasher.update(converted.drain(..ready).as_slice());
    }
    let is_complete = block.is_empty() && form.convert(b"\n", &mut converted).is_some();
    Ok(is_complete.then(|| hasher.update(&converted).finalize()))
}

/// One space after each token.
#[derive(Default)]
struct Tokens {
    is_in_token: bool,
}

impl Form for Tokens {
    fn convert(&mut self, text: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let start = out.len();
        out.extend(
            text.iter()
                .map(|&byte| if is_space(byte) { b' ' } else { byte }),
        );
        let fresh = &mut out[start..];
        let mut kept = 0;
        let mut was_in_token = self.is_in_token;
        // No branch for each byte: where tokens end cannot be foreseen.
        for index in 0..fresh.len() {
            let byte = fresh[index];
            fresh[kept] = byte;
            kept += usize::from(was_in_token | (byte != b' '));
            was_in_token = byte != b' ';
        }
        self.is_in_token = was_in_token;
        out.truncate(start + kept);
        Some(())
    }
}

/// LF line ends, and no whitespace at the end of a line or of the text.
#[derive(Default)]
struct Lines {
    /// Whitespace that counts only if more text follows.
    held_back: Vec<u8>,
    is_after_cr: bool,
}

impl Form for Lines {
    fn convert(&mut self, text: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text) {
            self.add(&text[start..end], out);
            self.end_line(text[end]);
            start = end + 1;
        }
        self.add(&text[start..], out);
        (self.held_back.len() <= 2 * BLOCK).then_some(())
    }
}

impl Lines {
    fn add(&mut self, part_of_line: &[u8], out: &mut Vec<u8>) {
        let (words, blanks) = part_of_line.split_at(part_of_line.trim_ascii_end().len());
        if !words.is_empty() {
            out.append(&mut self.held_back);
            out.extend_from_slice(words);
        }
        self.held_back.extend_from_slice(blanks);
        self.is_after_cr &= part_of_line.is_empty();
    }

    fn end_line(&mut self, byte: u8) {
        if !(self.is_after_cr && byte == b'\n') {
            let line_start = memchr::memrchr(b'\n', &self.held_back).map_or(0, |end| end + 1);
            self.held_back.truncate(line_start);
            self.held_back.push(b'\n');
        }
        self.is_after_cr = byte == b'\r';
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::check::compare;
    use crate::outcome::Verdict;
    use crate::problem::Compare;
    use crate::text::{UTF_8, decode};

    #[test]
    fn what_is_not_utf8_has_no_digest() {
        for bytes in [
            &b"1 2 3 4 \xd6\xd0"[..],
            b"\xff\xfe1\0",
            b"12345678\xe8\xbf",
        ] {
            assert_eq!(digest(bytes, Spacing::Tokens).unwrap(), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn digests_agree_just_when_the_comparison_accepts(
            marks in ("\u{feff}?", "\u{feff}?"),
            parts in prop::collection::vec(("[a迷\u{feff}]{0,3}", "[ \r\n]{0,2}", "[ \t\x0b\r\n]{0,2}", 0..3), 0..7),
        ) {
            let (mut expected, mut output) = marks;
            for (word, gap, other_gap, choice) in &parts {
                expected += &format!("{word}{gap}");
                output += &format!("{word}{}", if *choice == 0 { other_gap } else { gap });
            }
            let [wanted, found] = [&expected, &output].map(|text| decode(text.clone().into(), UTF_8).text);
            for spacing in [Spacing::Tokens, Spacing::Lines] {
                let rules = Compare { spacing, ..Compare::default() };
                let is_accepted = compare(wanted.as_bytes(), found.as_bytes(), &rules).verdict == Verdict::Ac;
                let [a, b] = [&expected, &output].map(|text| digest(text.as_bytes(), spacing).unwrap().unwrap());
                prop_assert_eq!(a == b, is_accepted, "{:?}", spacing);
            }
        }
    }
}
