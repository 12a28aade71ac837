//! Opening an archive of any kind, and giving its entries safe paths.

use std::io::{self, Read, Seek};

use super::budget::Budget;
use super::failure::Failure;
use super::header::Header;
use super::spill::Spill;
use super::{seven_zip, tar, zip};
use crate::intake::content::{Content, Entry, Slice};
use crate::intake::reason::Reason;
use crate::text::Encoding;

pub struct Opener<'a> {
    pub spill: &'a Spill,
    pub encoding: &'static Encoding,
    pub budget: Budget,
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
            [b'7', b'z', 0xbc, 0xaf, ..] => {
                seven_zip::unpack(archive, &mut self.budget, self.spill)?
            }
            [0x1f, 0x8b, ..] => tar::unpack(
                flate2::read::MultiGzDecoder::new(archive),
                &mut self.budget,
                self.spill,
            )?,
            [b'R', b'a', b'r', b'!', ..]
            | [b'B', b'Z', b'h', ..]
            | [0xfd, b'7', b'z', ..]
            | [0x28, 0xb5, ..] => {
                return Err(Reason::ClosedArchive.into());
            }
            _ if start.get(257..) == Some(b"ustar") => {
                tar::unpack(io::BufReader::new(archive), &mut self.budget, self.spill)?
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
}
