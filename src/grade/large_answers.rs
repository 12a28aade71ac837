//! Accepting a large answer file in memory that does not grow with it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use super::pinned::Pin;
use crate::cache::Key;
use crate::check::digest;
use crate::intake::Content;
use crate::problem::Spacing;

/// Smaller files are as quick to read whole.
const LARGE_BYTES: u64 = 1 << 20;

/// What is known of a case's stored answer, for the whole class.
#[derive(Default)]
pub struct LargeAnswer {
    is_large: OnceLock<bool>,
    digest: OnceLock<Option<blake3::Hash>>,
}

/// A case's answer file.
pub struct StoredAnswer<'a> {
    pub path: &'a Path,
    pub pin: &'a Pin,
    pub spacing: Spacing,
}

impl LargeAnswer {
    /// If false, the plain comparison decides, and reports any trouble in reading.
    pub fn is_surely_matched(
        &self,
        stored: &StoredAnswer,
        file: &Content,
        most_bytes: u64,
    ) -> bool {
        let is_large = || {
            stored
                .path
                .metadata()
                .is_ok_and(|found| found.len() >= LARGE_BYTES)
        };
        if !self.is_large.get_or_init(is_large) || file.size() > most_bytes {
            return false;
        }
        // Not rayon: a caller may be filling a lock that the jobs it would pick up wait for.
        std::thread::scope(|scope| {
            let wanted = scope.spawn(|| *self.digest.get_or_init(|| stored.digest()));
            let found = file
                .stream(|reader| digest(reader, stored.spacing))
                .ok()
                .flatten();
            found.is_some() && found == wanted.join().expect("hashing does not panic")
        })
    }
}

impl StoredAnswer<'_> {
    /// Pins the file, so that those who get the plain comparison get the same answer.
    fn digest(&self) -> Option<blake3::Hash> {
        let mut file = Hashing {
            file: File::open(self.path).ok()?,
            hasher: blake3::Hasher::new(),
        };
        let found = digest(&mut file, self.spacing).ok()??;
        let content = Key::from(file.hasher.finalize());
        self.pin.hold(self.path, content).ok()?;
        Some(found)
    }
}

/// Hashes all that is read through it.
struct Hashing {
    file: File,
    hasher: blake3::Hasher,
}

impl Read for Hashing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.hasher.update(&buffer[..count]);
        Ok(count)
    }
}
