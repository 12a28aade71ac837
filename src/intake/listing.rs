//! The paths in the folder or archive that holds a class's work.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::archive::{Budget, Failure, Opener, Spill, is_archive};
use super::content::{Content, Entry, Slice};
use super::reason::Reason;
use crate::files::{self, base_name};
use crate::text::Encoding;

/// What operating systems leave behind, at any depth.
fn is_junk(path: &str) -> bool {
    let name = base_name(path);
    name.starts_with("._")
        || [".DS_Store", "Thumbs.db", "desktop.ini"]
            .iter()
            .any(|junk| name.eq_ignore_ascii_case(junk))
        || path.split('/').any(|part| part == "__MACOSX")
}

/// `.git` is hidden. `. Wulan` is somebody who has one name.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && !name.starts_with(". ") && name != ".."
}

pub fn of_archive(path: &Path, spill: &Spill, encoding: &'static Encoding) -> Result<Vec<Entry>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let length = file.metadata()?.len();
    let opened = Opener {
        spill,
        encoding,
        budget: Budget::CLASS,
    }
    .open(Slice::new(Arc::new(file), 0, length));
    let mut entries = opened.map_err(|failure| match failure {
        Failure::Host(error) => {
            anyhow!(error).context("cannot write a temporary file (see TMPDIR)")
        }
        Failure::Refused(Reason::Damaged) if !is_archive(&files::name_of(path)) => {
            anyhow!(
                "{} is neither a folder nor an archive; give the folder that holds it",
                path.display()
            )
        }
        Failure::Refused(Reason::PastArchiveLimit) => {
            anyhow!("{} unpacks to more than 16 GiB", path.display())
        }
        Failure::Refused(reason) => anyhow!("cannot open {}: {reason}", path.display()),
    })?;
    entries.retain(|entry| !is_junk(&entry.path));
    Ok(entries)
}

/// The teacher's own links, at the top, are followed. A student's could lead to the answers.
pub fn of_folder(root: &Path) -> Result<Vec<Entry>> {
    if !root.exists() {
        return Ok(Vec::new());
    }
    let tops = fs::read_dir(root).and_then(|tops| {
        tops.map(|top| Ok(top?.path()))
            .collect::<Result<Vec<_>, _>>()
    });
    let tops = tops.with_context(|| format!("cannot read {}", root.display()))?;
    let mut entries: Vec<Entry> = tops
        .par_iter()
        .flat_map_iter(|top| below(top, root))
        .collect();
    entries.retain(|entry| !is_junk(&entry.path));
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

fn below(top: &Path, root: &Path) -> Vec<Entry> {
    let name = |path: &Path| distinct_text(path.strip_prefix(root).unwrap_or(path));
    let file = |path: &Path| Entry {
        path: name(path),
        content: Content::File(path.into()),
    };
    let refused = |path: String, reason| Entry {
        path,
        content: Content::Refused(reason),
    };
    if top.is_file() {
        return vec![file(top)];
    }
    if top.ends_with(".git") || (is_hidden(&name(top)) && !top.is_dir()) {
        return Vec::new();
    }
    let mut entries = vec![Entry {
        path: name(top) + "/",
        ..file(top)
    }];
    let walk = WalkDir::new(top.join("")).min_depth(1).into_iter();
    for found in walk.filter_entry(|found| found.file_name() != ".git") {
        entries.push(match found {
            Ok(found) if found.file_type().is_dir() && is_empty(found.path()) => Entry {
                path: name(found.path()) + "/",
                ..file(found.path())
            },
            Ok(found) if found.file_type().is_dir() => continue,
            Ok(found) if found.file_type().is_file() => file(found.path()),
            Ok(found) if found.path_is_symlink() => refused(name(found.path()), Reason::Link),
            Ok(found) => refused(name(found.path()), Reason::NotAPlainFile),
            Err(error) => {
                let folder = name(error.path().unwrap_or(top));
                refused(
                    format!("{}/…", folder.trim_end_matches('/')),
                    Reason::Unreadable,
                )
            }
        });
    }
    entries
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

/// Bytes that are not UTF-8 are spelled out, so that two names never become one.
fn distinct_text(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}
