//! 7z files.

use sevenz_rust2::{ArchiveEntry, ArchiveReader, Error, Password};

use super::budget::Budget;
use super::failure::Failure;
use super::header::Header;
use super::spill::Spill;
use crate::intake::content::{Content, Slice};
use crate::intake::reason::Reason;

const DECODER_KIB: usize = 512 << 10;

pub fn unpack(
    slice: Slice,
    budget: &mut Budget,
    spill: &Spill,
) -> Result<Vec<(Header, Content)>, Failure> {
    let mut archive = ArchiveReader::new_with_memory_limit(slice, Password::empty(), DECODER_KIB)
        .map_err(reason)?;
    archive.set_thread_count(1);
    let (mut entries, mut failure) = (Vec::new(), None);
    let walked =
        archive.for_each_entries(
            |entry, file| match budget.unpack_file(spill, file, entry.size) {
                Ok(content) => {
                    let header = Header {
                        name: entry.name.clone().into_bytes(),
                        is_folder: entry.is_directory,
                    };
                    entries.push((
                        header,
                        if is_link(entry) {
                            Content::Refused(Reason::Link)
                        } else {
                            content
                        },
                    ));
                    Ok(true)
                }
                Err(cause) => {
                    failure = Some(cause);
                    Err(Error::Other("stopped".into()))
                }
            },
        );
    match failure {
        Some(failure) => Err(failure),
        None => Ok(walked.map(|()| entries).map_err(reason)?),
    }
}

/// A Unix mode is kept in the upper half of the attributes.
fn is_link(entry: &ArchiveEntry) -> bool {
    (entry.windows_attributes >> 16) & libc::S_IFMT == libc::S_IFLNK
}

fn reason(error: Error) -> Reason {
    match error {
        Error::PasswordRequired | Error::MaybeBadPassword(_) => Reason::Password,
        Error::UnsupportedCompressionMethod(_) => Reason::ClosedArchive,
        Error::MaxMemLimited { .. } => Reason::PastArchiveLimit,
        _ => Reason::Damaged,
    }
}
