//! Holding a case's files to what they were when first read, which is what the cache's keys stand for.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use crate::cache::Key;
use crate::files;

/// The first content that was seen of a file or folder.
#[derive(Default)]
pub struct Pin {
    content: OnceLock<Key>,
    stamp: OnceLock<Option<Stamp>>,
}

/// Tells cheaply that a file has not been written to.
#[derive(PartialEq)]
struct Stamp {
    inode: u64,
    size: u64,
    changed_seconds: i64,
    changed_nanoseconds: i64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Stamp> {
        let file = path.metadata().ok()?;
        Some(Stamp {
            inode: file.ino(),
            size: file.len(),
            changed_seconds: file.ctime(),
            changed_nanoseconds: file.ctime_nsec(),
        })
    }
}

impl Pin {
    /// Fails if `path` had other content before.
    pub fn hold(&self, path: &Path, content: Key) -> Result<()> {
        let is_same = *self.content.get_or_init(|| content) == content;
        ensure!(
            is_same,
            "{} changed during the run; grade again",
            path.display()
        );
        Ok(())
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.stamp.get_or_init(|| Stamp::of(path));
        let bytes = files::read(path)?;
        self.hold(path, Key::of_bytes(&bytes))?;
        Ok(bytes)
    }

    /// Fails if the file has been read, and is no longer what it was then.
    pub fn ensure_unchanged(&self, path: &Path) -> Result<()> {
        if self
            .stamp
            .get()
            .is_some_and(|first| *first != Stamp::of(path))
        {
            self.read(path)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_content_is_refused_and_the_same_saved_again_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let (path, pin) = (folder.path().join("1.in"), Pin::default());
        files::replace(&path, "1").unwrap();
        assert_eq!(pin.read(&path).unwrap(), b"1");
        files::replace(&path, "22").unwrap();
        assert!(
            pin.read(&path)
                .unwrap_err()
                .to_string()
                .contains("changed during the run")
        );
        assert!(pin.ensure_unchanged(&path).is_err());
        files::replace(&path, "1").unwrap();
        assert!(pin.ensure_unchanged(&path).is_ok());
    }
}
