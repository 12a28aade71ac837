//! mazejudge's own executable, as text that a `build` script unpacks.

use std::io::Write;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

/// What makes a line of 76 characters.
const LINE_BYTES: usize = 57;

/// Text, since judges and git may take a validator's files for sources and mend their line ends.
pub fn packed() -> Result<String> {
    let mut executable =
        std::fs::read("/proc/self/exe").context("cannot read mazejudge's own executable")?;
    strip(&mut executable);
    let mut packer = GzEncoder::new(Vec::new(), Compression::new(2));
    packer.write_all(&executable)?;
    let packed = packer.finish()?;
    Ok(packed
        .chunks(LINE_BYTES)
        .map(|line| BASE64_STANDARD.encode(line) + "\n")
        .collect())
}

/// Drops all that is not loaded, such as symbols. Any file but a 64-bit little-endian ELF stays whole.
fn strip(elf: &mut Vec<u8>) {
    const SEGMENT_TABLE: usize = 0x20;
    const SEGMENT_ENTRY_SIZE: usize = 0x36;
    const SEGMENT_COUNT: usize = 0x38;
    const SEGMENT_OFFSET: usize = 0x08;
    const SEGMENT_SIZE: usize = 0x20;
    const SECTION_TABLE: std::ops::Range<usize> = 0x28..0x30;
    const SECTION_COUNTS: std::ops::Range<usize> = 0x3c..0x40;
    if !elf.starts_with(b"\x7fELF\x02\x01") {
        return;
    }
    let number = |at: usize, length: usize| {
        let bytes = elf[at..at + length].iter().rev();
        bytes.fold(0, |value, byte| value << 8 | usize::from(*byte))
    };
    let end_of_segment = |index: usize| {
        let entry = number(SEGMENT_TABLE, 8) + index * number(SEGMENT_ENTRY_SIZE, 2);
        number(entry + SEGMENT_OFFSET, 8) + number(entry + SEGMENT_SIZE, 8)
    };
    if let Some(end) = (0..number(SEGMENT_COUNT, 2)).map(end_of_segment).max() {
        elf.truncate(end);
        elf[SECTION_TABLE].fill(0);
        elf[SECTION_COUNTS].fill(0);
    }
}
