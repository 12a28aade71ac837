//! A content-addressed store that takes no locks.
//!
//! Everything stored carries a checksum bound to its key, so a torn write, a race on a network file
//! system or a damaged disk reads as a miss. For the same reason a failure to store is not an error.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

const SIZE_LIMIT: u64 = 2 << 30;
const JOURNAL_LIMIT: u64 = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u8; 32]);

impl From<blake3::Hash> for Key {
    fn from(hash: blake3::Hash) -> Key {
        Key(hash.into())
    }
}

impl Key {
    pub fn of(value: &impl Serialize) -> Key {
        Key::of_bytes(&postcard::to_stdvec(value).expect("keys are plain data"))
    }

    pub fn of_bytes(bytes: &[u8]) -> Key {
        blake3::hash(bytes).into()
    }

    pub fn of_stream(content: impl Read) -> io::Result<Key> {
        Key([0; 32]).checksum(content).map(Key)
    }

    pub fn hex(&self) -> String {
        blake3::Hash::from(self.0).to_hex().to_string()
    }

    fn checksum(&self, content: impl Read) -> io::Result<[u8; 32]> {
        Ok(blake3::Hasher::new_keyed(&self.0)
            .update_reader(content)?
            .finalize()
            .into())
    }
}

/// The default value stores nothing.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    judge_version: OnceLock<Option<Key>>,
    /// Bytes stored since the last trim.
    growth: AtomicU64,
}

impl Cache {
    pub fn location() -> Option<PathBuf> {
        let chosen = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        Some(
            chosen
                .or_else(|| Some(std::env::home_dir()?.join(".cache")))?
                .join("mazejudge"),
        )
    }

    pub fn open(folder: &Path) -> Result<Cache> {
        let prepare = || {
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(folder)?;
            ensure!(
                folder.metadata()?.uid() == rustix::process::geteuid().as_raw(),
                "it belongs to another user"
            );
            Ok(fs::set_permissions(folder, Permissions::from_mode(0o700))?)
        };
        prepare().with_context(|| format!("the cache {} is not used", folder.display()))?;
        Ok(Cache {
            folder: Some(folder.to_owned()),
            ..Cache::default()
        })
    }

    /// Another build of the judge may decide otherwise, so its own bytes are part of every name.
    fn path(&self, key: Key) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let version = self
            .judge_version
            .get_or_init(|| File::open("/proc/self/exe").and_then(Key::of_stream).ok());
        Some(folder.join(Key::of(&(version.as_ref()?, key)).hex()))
    }

    /// Opens an entry and marks it as recently used.
    fn entry(&self, key: Key) -> Option<File> {
        let file = File::open(self.path(key)?).ok()?;
        file.set_modified(SystemTime::now()).ok();
        Some(file)
    }

    pub fn contains(&self, key: Key) -> bool {
        self.path(key).is_some_and(|path| path.exists())
    }

    /// Copies an entry to `out`. After `None`, what `out` received is worthless.
    pub fn copy_to(&self, key: Key, out: &mut impl Write) -> Option<()> {
        let (mut file, mut stored) = (self.entry(key)?, [0; 32]);
        file.read_exact(&mut stored).ok()?;
        (key.checksum(&file).ok()? == stored).then_some(())?;
        file.seek(io::SeekFrom::Start(32))
            .and_then(|_| io::copy(&mut file, out))
            .ok()
            .map(drop)
    }

    pub fn copy_from(&self, key: Key, mut content: impl Read + Seek) {
        let Some((folder, path)) = self.folder.as_ref().zip(self.path(key)) else {
            return;
        };
        let store = || {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&key.checksum(&mut content)?)?;
            content.rewind()?;
            self.grow(io::copy(&mut content, file.as_file_mut())?);
            io::Result::Ok(file.persist(path)?)
        };
        store().ok();
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let mut bytes = Vec::new();
        self.copy_to(key, &mut bytes)?;
        postcard::from_bytes(&bytes).ok()
    }

    pub fn put(&self, key: Key, value: &impl Serialize) {
        if self.folder.is_some() {
            self.copy_from(
                key,
                io::Cursor::new(postcard::to_stdvec(value).expect("entries are plain data")),
            );
        }
    }

    pub fn journal(&self, key: Key) -> Journal<'_> {
        let mut stored = Vec::new();
        if let Some(mut file) = self.entry(key) {
            if file
                .metadata()
                .is_ok_and(|found| found.len() < JOURNAL_LIMIT)
            {
                file.read_to_end(&mut stored).ok();
            } else if let Some(path) = self.path(key) {
                fs::remove_file(path).ok();
            }
        }
        let records = stored.split(|&byte| byte == b'\n').filter_map(|line| {
            let (name, rest) = line.split_at_checked(64)?;
            let (checksum, json) = rest.split_at_checked(64)?;
            (Journal::checksum(key, name, json).as_bytes() == checksum)
                .then(|| (name.to_vec(), json.to_vec()))
        });
        Journal {
            cache: self,
            key,
            records: records.collect(),
            file: OnceLock::new(),
        }
    }

    fn grow(&self, bytes: u64) {
        if self.growth.fetch_add(bytes, Ordering::Relaxed) > SIZE_LIMIT / 8 {
            self.trim();
        }
    }

    /// Removes entries until the cache is within its size.
    pub fn trim(&self) {
        if self.growth.swap(0, Ordering::Relaxed) > 0 {
            self.trim_to(SIZE_LIMIT);
        }
    }

    /// Large entries that have lain long go first. A build is a hundred times the size of its
    /// runs, and is not needed while they are kept.
    fn trim_to(&self, limit: u64) {
        let entries = self
            .folder
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let mut files: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?, entry.path())))
            .collect();
        let hours_unused = |found: &fs::Metadata| {
            found
                .modified()
                .ok()
                .and_then(|used| used.elapsed().ok())
                .unwrap_or_default()
                .as_secs()
                / 3600
        };
        files
            .sort_by_cached_key(|(found, _)| (1 + hours_unused(found)).saturating_mul(found.len()));
        let mut size = 0;
        for (found, path) in files {
            size += found.len().next_multiple_of(4096);
            if size > limit {
                fs::remove_file(path).ok();
            }
        }
    }
}

/// Many small records in one append-only file, a line each: one `write` keeps a finished run.
pub struct Journal<'a> {
    cache: &'a Cache,
    key: Key,
    records: FxHashMap<Vec<u8>, Vec<u8>>,
    file: OnceLock<Option<File>>,
}

impl Journal<'_> {
    fn checksum(journal: Key, name: &[u8], json: &[u8]) -> String {
        blake3::Hasher::new_keyed(&journal.0)
            .update(name)
            .update(json)
            .finalize()
            .to_hex()
            .to_string()
    }

    /// The latest record under `key`, as the journal stood when it was opened.
    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        serde_json::from_slice(self.records.get(key.hex().as_bytes())?).ok()
    }

    pub fn append(&self, key: Key, value: &impl Serialize) {
        let open = || {
            OpenOptions::new()
                .append(true)
                .create(true)
                .mode(0o600)
                .open(self.cache.path(self.key)?)
                .ok()
        };
        let Some(mut file) = self.file.get_or_init(open).as_ref() else {
            return;
        };
        let (name, json) = (
            key.hex(),
            serde_json::to_string(value).expect("records are plain data"),
        );
        let checksum = Journal::checksum(self.key, name.as_bytes(), json.as_bytes());
        self.cache.grow(json.len() as u64 + 128);
        // The line break comes first so that a torn record cannot spoil the next.
        file.write_all(format!("\n{name}{checksum}{json}").as_bytes())
            .ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_reads_as_a_miss_and_heals() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path()).unwrap();
        let [blob, journal, first, second] = [1, 2, 3, 4].map(|n| Key::of(&n));
        cache.put(blob, &"built");
        cache.journal(journal).append(first, &10);
        cache.journal(journal).append(second, &20);
        assert_eq!(cache.get::<String>(blob).as_deref(), Some("built"));
        for key in [blob, journal] {
            let mut bytes = fs::read(cache.path(key).unwrap()).unwrap();
            *bytes.last_mut().unwrap() ^= 1;
            fs::write(cache.path(key).unwrap(), bytes).unwrap();
        }
        assert_eq!(cache.get::<String>(blob), None);
        assert_eq!(
            [first, second].map(|key| cache.journal(journal).get(key)),
            [Some(10), None]
        );
        cache.journal(journal).append(second, &20);
        assert_eq!(cache.journal(journal).get(second), Some(20));
    }

    #[test]
    fn trimming_keeps_what_is_small_and_was_used_last() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(folder.path()).unwrap();
        let keys = [1, 2, 3].map(|n| Key::of(&n));
        for key in keys {
            cache.put(key, &0);
            File::open(cache.path(key).unwrap())
                .unwrap()
                .set_modified(SystemTime::UNIX_EPOCH)
                .unwrap();
        }
        assert_eq!(cache.get(keys[1]), Some(0));
        cache.put(keys[2], &vec![0u8; 999]);
        cache.trim_to(4096);
        assert_eq!(keys.map(|key| cache.contains(key)), [false, true, false]);
        assert_eq!(folder.path().metadata().unwrap().mode() & 0o777, 0o700);
    }
}
