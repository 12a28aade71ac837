//! The bytes of a handed-in file, read only when they are needed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::reason::Reason;

/// A file in a folder or an archive. A folder is listed with `/` at the end of its path.
#[derive(Clone)]
pub struct Entry {
    pub path: String,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    File(Arc<Path>),
    Zipped(Arc<Zipped>),
    /// Unpacked from an archive that can only be read in order.
    Unpacked(Slice),
    Refused(Reason),
}

pub struct Zipped {
    pub archive: ZipArchive<Slice>,
    pub index: usize,
    /// As the archive states it.
    pub size: u64,
}

impl Content {
    /// In bytes; 0 if it cannot be read.
    pub fn size(&self) -> u64 {
        match self {
            Content::File(path) => path.metadata().map_or(0, |file| file.len()),
            Content::Zipped(zipped) => zipped.size,
            Content::Unpacked(slice) => slice.length,
            Content::Refused(_) => 0,
        }
    }

    /// `None` if it is longer than `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<Option<Vec<u8>>> {
        match self {
            Content::File(path) => {
                let read = File::open(path).and_then(|file| {
                    let size = file.metadata()?.len();
                    (size <= limit)
                        .then(|| crate::files::read_rest(&file, size))
                        .transpose()
                });
                read.with_context(|| format!("cannot read {}", path.display()))
            }
            _ if self.size() > limit => Ok(None),
            _ => {
                let mut bytes = Vec::new();
                self.stream(|reader| reader.read_to_end(&mut bytes))?;
                Ok(Some(bytes))
            }
        }
    }

    /// Lets `consume` read it a piece at a time. Fails if an archive's file is not read to its end.
    pub fn stream<T>(&self, consume: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        match self {
            Content::File(path) => File::open(path)
                .and_then(|mut file| consume(&mut file))
                .with_context(|| format!("cannot read {}", path.display())),
            Content::Zipped(zipped) => {
                let mut archive = zipped.archive.clone();
                let mut file = archive.by_index(zipped.index)?.take(zipped.size + 1);
                let result = consume(&mut file).context("the archive is damaged")?;
                ensure!(
                    file.limit() == 1,
                    "the archive misstates the size of a file"
                );
                Ok(result)
            }
            Content::Unpacked(slice) => {
                let mut file = slice.clone();
                let result = consume(&mut file)?;
                ensure!(file.position == file.length, "an unpacked file ends early");
                Ok(result)
            }
            Content::Refused(reason) => anyhow::bail!("{reason}"),
        }
    }
}

/// Part of a file, with a position of its own, so that threads can share the file.
#[derive(Clone)]
pub struct Slice {
    file: Arc<File>,
    start: u64,
    length: u64,
    position: u64,
}

impl Slice {
    pub fn new(file: Arc<File>, start: u64, length: u64) -> Slice {
        Slice {
            file,
            start,
            length,
            position: 0,
        }
    }
}

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self
            .length
            .saturating_sub(self.position)
            .min(buffer.len() as u64) as usize;
        let count = self.file.read_at(
            &mut buffer[..wanted],
            self.start + self.position.min(self.length),
        )?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Slice {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
