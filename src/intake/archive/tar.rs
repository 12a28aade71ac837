//! Tar files.

use std::io::{self, Read};

use tar::EntryType;

use super::budget::Budget;
use super::failure::Failure;
use super::header::Header;
use super::spill::Spill;
use crate::intake::content::Content;
use crate::intake::reason::Reason;

pub fn unpack(
    stream: impl Read,
    budget: &mut Budget,
    spill: &Spill,
) -> Result<Vec<(Header, Content)>, Failure> {
    let Budget {
        bytes,
        files,
        skippable_bytes,
    } = *budget;
    // Long names are read into memory before any entry shows, so the stream itself is bounded.
    let mut archive = tar::Archive::new(stream.take(bytes + skippable_bytes + 2048 * files as u64));
    let mut entries = Vec::new();
    for entry in archive.entries().map_err(|_| Reason::Damaged)? {
        let mut entry = entry.map_err(|_| Reason::Damaged)?;
        let (kind, size) = (entry.header().entry_type(), entry.size());
        let header = Header {
            name: entry.path_bytes().into_owned(),
            is_folder: kind.is_dir(),
        };
        let content = budget.unpack_file(spill, &mut entry, size)?;
        let content = match kind {
            EntryType::XGlobalHeader => continue,
            EntryType::Regular | EntryType::Continuous | EntryType::Directory => content,
            EntryType::Link | EntryType::Symlink => Content::Refused(Reason::Link),
            _ => Content::Refused(Reason::NotAPlainFile),
        };
        entries.push((header, content));
    }
    // Only at its end does gzip check what it gave.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(|_| Reason::Damaged)?;
    Ok(entries)
}
