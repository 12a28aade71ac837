//! Archives. Nothing is ever unpacked under its own name, so no entry can land anywhere.

mod seven_zip;
mod spill;
mod tar;
mod zip;

use std::io::{self, Read, Seek};

use super::content::{Content, Entry, Slice};
use super::reason::Reason;
use crate::text::Encoding;
pub use spill::Spill;

/// Longest first. Those that cannot be opened are here so that the student is told what to send.
#[rustfmt::skip]
const ENDINGS: [&str; 15] = [
    ".tar.bz2", ".tar.zst", ".tar.gz", ".tar.xz", ".zipx", ".tbz2", ".zip", ".tgz", ".txz", ".tar", ".rar", ".bz2",
    ".7z", ".gz", ".xz",
];

/// The name without an archive's ending, if it has one.
pub fn archive_stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

pub fn is_archive(name: &str) -> bool {
    archive_stem(name).is_some()
}

pub enum Failure {
    /// The archive's fault.
    Refused(Reason),
    /// The host's: the temporary file could not be written.
    Host(io::Error),
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Failure {
        Failure::Refused(reason)
    }
}

/// What may still be unpacked.
pub struct Budget {
    bytes: u64,
    files: usize,
    /// To get past a file that is too large, a tar or 7z must still be decoded.
    skippable_bytes: u64,
}

impl Budget {
    pub const STUDENT: Budget = Budget {
        bytes: 256 << 20,
        files: 20_000,
        skippable_bytes: 1 << 30,
    };
    pub const CLASS: Budget = Budget {
        bytes: 16 << 30,
        files: 5_000_000,
        skippable_bytes: 0,
    };

    fn spend(&mut self, size: u64) -> bool {
        let fits = size <= self.bytes && self.files > 0;
        if fits {
            self.bytes -= size;
            self.files -= 1;
        }
        fits
    }

    /// A zipped file costs nothing until it is known whose it is.
    pub fn admit(&mut self, content: Content) -> Content {
        match &content {
            Content::Zipped(zipped) if !self.spend(zipped.size) => {
                Content::Refused(Reason::PastArchiveLimit)
            }
            _ => content,
        }
    }
}

pub struct Opener<'a> {
    pub spill: &'a Spill,
    pub encoding: &'static Encoding,
    pub budget: Budget,
}

/// What an archive says of one of its entries.
struct Header {
    name: Vec<u8>,
    is_folder: bool,
}

impl Opener<'_> {
    /// The kind goes by the first bytes, because people rename archives.
    pub fn open(&mut self, mut archive: Slice) -> Result<Vec<Entry>, Failure> {
        let mut start = Vec::new();
        (&mut archive)
            .take(262)
            .read_to_end(&mut start)
            .and_then(|_| archive.rewind())
            .map_err(Failure::Host)?;
        let found = match &start[..] {
            [b'7', b'z', 0xbc, 0xaf, ..] => seven_zip::unpack(archive, self)?,
            [0x1f, 0x8b, ..] => tar::unpack(flate2::read::MultiGzDecoder::new(archive), self)?,
            [b'R', b'a', b'r', b'!', ..]
            | [b'B', b'Z', b'h', ..]
            | [0xfd, b'7', b'z', ..]
            | [0x28, 0xb5, ..] => {
                return Err(Reason::ClosedArchive.into());
            }
            _ if start.get(257..) == Some(b"ustar") => {
                tar::unpack(io::BufReader::new(archive), self)?
            }
            _ => zip::list(archive, self.budget.files)?,
        };
        let mut entries: Vec<Entry> = found
            .into_iter()
            .filter_map(|(header, content)| self.entry(&header, content))
            .collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    /// Opens an archive that is itself one of a student's files.
    pub fn open_content(&mut self, content: &Content) -> Result<Vec<Entry>, Failure> {
        let slice = match content.read(Budget::STUDENT.bytes) {
            Ok(Some(bytes)) => self.spill.keep(&mut &bytes[..], bytes.len() as u64)?,
            Ok(None) => return Err(Reason::PastArchiveLimit.into()),
            Err(_) if matches!(content, Content::File(_)) => return Err(Reason::Unreadable.into()),
            Err(_) => return Err(Reason::Damaged.into()),
        };
        self.open(slice)
    }

    fn entry(&self, header: &Header, content: Content) -> Option<Entry> {
        let name = crate::text::decode_borrowed(&header.name, self.encoding)
            .0
            .replace('\\', "/");
        let parts: Vec<&str> = name
            .split('/')
            .filter(|part| !part.is_empty() && *part != ".")
            .collect();
        let is_absolute = name.starts_with('/') || parts.first()?.ends_with(':');
        let escapes = is_absolute || parts.contains(&"..");
        let end = if header.is_folder || name.ends_with('/') {
            "/"
        } else {
            ""
        };
        Some(Entry {
            path: format!(
                "{}{}{end}",
                if is_absolute { "/" } else { "" },
                parts.join("/")
            ),
            content: if escapes {
                Content::Refused(Reason::LeavesItsFolder)
            } else {
                content
            },
        })
    }

    /// Keeps the next file of an archive that can only be read in order.
    fn unpack_file(&mut self, file: &mut dyn Read, size: u64) -> Result<Content, Failure> {
        if self.budget.spend(size) {
            return Ok(Content::Unpacked(self.spill.keep(file, size)?));
        }
        match self.budget.skippable_bytes.checked_sub(size) {
            Some(rest) if self.budget.files > 0 => self.budget.skippable_bytes = rest,
            _ => return Err(Reason::PastArchiveLimit.into()),
        }
        Ok(Content::Refused(Reason::PastArchiveLimit))
    }
}
