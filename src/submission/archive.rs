//! Zips. Nothing is ever unpacked under its own name, so no entry can land anywhere.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::Entry;
use super::content::{Content, Slice, Zipped};
use crate::files::{is_clutter, split_extension};
use crate::text::{Encoding, UTF_8};

/// For each contestant, over all their archives.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 20_000;
const MAX_NESTING: usize = 3;

pub const LINK: &str = "it is a link";

pub const UNREADABLE: &str = "the judge cannot read it";

pub fn is_zip(path: &str) -> bool {
    split_extension(path).1.eq_ignore_ascii_case("zip")
}

pub struct Opener {
    encoding: &'static Encoding,
    /// One nameless file holds every student's own zip.
    spill: Option<Arc<File>>,
    pub has_garbled_names: AtomicBool,
}

impl Opener {
    pub fn new(encoding: &'static Encoding) -> Opener {
        Opener { encoding, spill: None, has_garbled_names: false.into() }
    }

    /// A folder is listed as its path with `/` at the end.
    pub fn open(&self, path: &Path) -> Result<Vec<Entry>> {
        let open = || {
            let file = File::open(path)?;
            let length = file.metadata()?.len();
            self.list(ZipArchive::new(Slice::new(Arc::new(file), 0, length))?)
        };
        open().with_context(|| format!("cannot open {} as a zip", path.display()))
    }

    fn list(&self, mut archive: ZipArchive<Slice>) -> Result<Vec<Entry>> {
        let (shared, mut entries) = (archive.clone(), Vec::new());
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index)?;
            let name = match str::from_utf8(file.name_raw()) {
                Ok(name) => name.into(),
                Err(_) if self.encoding != UTF_8 => self.encoding.decode(file.name_raw()).0,
                // The zip format's own code page, in which at least no two names become one.
                Err(_) => file.name().inspect(|_| self.has_garbled_names.store(true, Ordering::Relaxed))?,
            };
            let name = name.replace('\\', "/");
            let parts: Vec<&str> = name.split('/').filter(|part| !part.is_empty() && *part != ".").collect();
            let escapes = name.starts_with('/')
                || parts.contains(&"..")
                || parts.first().is_some_and(|drive| drive.ends_with(':'));
            let content = match () {
                _ if escapes => Content::Refused("its path leads out of its folder"),
                _ if parts.is_empty() || parts.iter().any(|part| is_clutter(part)) => continue,
                _ if file.is_symlink() => Content::Refused(LINK),
                _ if file.encrypted() => Content::Refused("it is protected by a password"),
                _ => Content::Zipped(Arc::new(Zipped { archive: shared.clone(), index, size: file.size() })),
            };
            let root = if name.starts_with('/') { "/" } else { "" };
            entries.push(Entry {
                path: format!("{root}{}{}", parts.join("/"), if name.ends_with('/') { "/" } else { "" }),
                content,
            });
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    /// One contestant's files with their zips opened, each as a folder of the zip's name.
    pub fn expand(&mut self, entries: Vec<Entry>) -> Result<Vec<Entry>> {
        let mut expanded = Vec::new();
        self.expand_into(entries, 0, &mut (MAX_BYTES, MAX_FILES), &mut expanded)?;
        expanded.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(expanded)
    }

    fn expand_into(
        &mut self,
        mut entries: Vec<Entry>,
        depth: usize,
        left: &mut (u64, usize),
        expanded: &mut Vec<Entry>,
    ) -> Result<()> {
        let size = |entry: &Entry| if let Content::Zipped(zipped) = &entry.content { Some(zipped.size) } else { None };
        // Small files first, so that a video does not crowd out the source beside it.
        entries.sort_by_key(size);
        for entry in entries.into_iter().filter(|entry| !entry.path.ends_with('/')) {
            let refused = |reason| Entry { path: entry.path.clone(), content: Content::Refused(reason) };
            if let Some(size) = size(&entry) {
                let Some(rest) = left.0.checked_sub(size).zip(left.1.checked_sub(1)) else {
                    expanded.push(refused(
                        "it is past the limit of 256 MiB and 20,000 files for one contestant's archives",
                    ));
                    continue;
                };
                *left = rest;
            }
            if !is_zip(&entry.path) || matches!(entry.content, Content::Refused(_)) {
                expanded.push(entry);
                continue;
            }
            let opened = match entry.content.read(MAX_BYTES) {
                _ if depth == MAX_NESTING => Err("archives are opened only 3 deep"),
                Ok(None) => Err("it is past the limit of 256 MiB"),
                Ok(Some(bytes)) => {
                    let slice = self.spill(&bytes)?;
                    self.list_within(slice, left.1)
                        .map_err(|_| "it is damaged, not a zip, or past the limit of 20,000 files")
                }
                Err(_) if matches!(entry.content, Content::File(_)) => Err(UNREADABLE),
                Err(_) => Err("it is damaged"),
            };
            match opened {
                Ok(inner) => {
                    let inner = inner
                        .into_iter()
                        .map(|inner| Entry { path: format!("{}/{}", entry.path, inner.path), ..inner });
                    self.expand_into(inner.collect(), depth + 1, left, expanded)?;
                }
                Err(reason) => expanded.push(refused(reason)),
            }
        }
        Ok(())
    }

    fn list_within(&self, slice: Slice, files: usize) -> Result<Vec<Entry>> {
        let archive = ZipArchive::new(slice)?;
        ensure!(archive.len() <= files);
        self.list(archive)
    }

    fn spill(&mut self, bytes: &[u8]) -> Result<Slice> {
        let file = self.spill.take().map_or_else(|| tempfile::tempfile().map(Arc::new), Ok)?;
        let start = (&*file).stream_position()?;
        (&*file).write_all(bytes).context("cannot write a temporary file (see TMPDIR)")?;
        Ok(Slice::new(self.spill.insert(file).clone(), start, bytes.len() as u64))
    }
}
