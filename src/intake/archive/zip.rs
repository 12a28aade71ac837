//! Zips, whose files are read only when they are needed.

use std::sync::Arc;

use zip::ZipArchive;

use super::header::Header;
use crate::intake::content::{Content, Slice, Zipped};
use crate::intake::reason::Reason;

pub fn list(slice: Slice, most_files: usize) -> Result<Vec<(Header, Content)>, Reason> {
    let mut archive = ZipArchive::new(slice).map_err(|_| Reason::Damaged)?;
    if archive.len() > most_files {
        return Err(Reason::PastArchiveLimit);
    }
    let shared = archive.clone();
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(|_| Reason::Damaged)?;
        let content = if file.is_symlink() {
            Content::Refused(Reason::Link)
        } else if file.encrypted() {
            Content::Refused(Reason::Password)
        } else {
            Content::Zipped(Arc::new(Zipped {
                archive: shared.clone(),
                index,
                size: file.size(),
            }))
        };
        entries.push((
            Header {
                name: file.name_raw().to_vec(),
                is_folder: false,
            },
            content,
        ));
    }
    Ok(entries)
}
