//! The folder that an export goes to. It is filled all at once, and loses only what an earlier
//! export wrote there.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::files;
use crate::text::some_of;

/// Lists what was written. It is not hidden, since a package may hold no hidden files.
const RECORD: &str = "exported.txt";
const HEADING: &str =
    "# mazejudge export wrote these files, and may replace them while they are unchanged.\n";

/// By each file's path in the export.
type Digests = BTreeMap<String, String>;

pub struct Destination {
    /// As the user named it.
    pub path: PathBuf,
    earlier: Digests,
    staging: TempDir,
    staged: Mutex<Digests>,
}

impl Destination {
    pub fn open(path: &Path, problem_folder: &Path) -> Result<Destination> {
        let (whole, shown) = (files::resolve(path), path.display());
        ensure!(
            !whole.starts_with(files::resolve(problem_folder)),
            "{shown} is inside the problem, where its cases would count twice; name a folder elsewhere"
        );
        ensure!(
            !whole.is_file() && whole.extension().is_none_or(|end| end != "zip"),
            "{shown} is a file's name, and an export is a folder"
        );
        let earlier = read_record(&whole);
        ensure!(
            earlier.is_some() || files::children(&whole)?.is_empty(),
            "{shown} holds files and is no earlier export; name a new or empty folder"
        );
        // On the same file system, so that the files can be moved into place.
        let nearest = whole.ancestors().find(|folder| folder.is_dir());
        let staging = tempfile::Builder::new()
            .prefix(".export-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(nearest.unwrap_or(Path::new("/")))
            .with_context(|| format!("cannot write to {shown}"))?;
        Ok(Destination {
            path: path.to_owned(),
            earlier: earlier.unwrap_or_default(),
            staging,
            staged: Mutex::default(),
        })
    }

    fn staged(&self) -> MutexGuard<'_, Digests> {
        self.staged.lock().expect("no writer panics")
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.staged().keys().cloned().collect()
    }

    /// One name may be written twice only with the same content.
    pub(super) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let digest = blake3::hash(content.as_ref()).to_string();
        let before = self.staged().insert(name.to_owned(), digest.clone());
        if let Some(before) = before {
            ensure!(before == digest, "two different files would both be {name}");
            return Ok(());
        }
        files::create(&self.staging.path().join(name), content)
    }

    pub(super) fn write_script(&self, name: &str, content: &str) -> Result<()> {
        self.write(name, content)?;
        let path = self.staging.path().join(name);
        Ok(fs::set_permissions(path, Permissions::from_mode(0o755))?)
    }

    pub(super) fn copy_folder(&self, name: &str, folder: &Path) -> Result<()> {
        for path in files::files_below(folder)? {
            let inner = files::relative(&path, folder);
            self.write(&format!("{name}/{inner}"), files::read(&path)?)?;
        }
        Ok(())
    }

    /// `target` is another file of the export.
    pub(super) fn link(&self, name: &str, target: &str) -> Result<()> {
        let path = self.staging.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        symlink("../".repeat(name.matches('/').count()) + target, &path)?;
        self.staged().insert(name.to_owned(), digest_of(&path)?);
        Ok(())
    }

    /// Puts the export in place. Returns the files that were there and are not ours, which stay.
    pub fn commit(self) -> Result<Vec<String>> {
        let staged = std::mem::take(&mut *self.staged());
        let Present { ours, others } = self.survey(&staged)?;
        let replace = || {
            for name in &ours {
                self.remove(name)?;
            }
            // First, so that an export that is cut short can still be replaced.
            let lines = staged
                .iter()
                .map(|(name, digest)| format!("{digest}  {name}\n"));
            files::replace(
                &self.path.join(RECORD),
                HEADING.to_owned() + &String::from_iter(lines),
            )?;
            for name in staged.keys() {
                let path = self.path.join(name);
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                fs::rename(self.staging.path().join(name), path)?;
            }
            anyhow::Ok(())
        };
        replace().with_context(|| format!("cannot write to {}", self.path.display()))?;
        Ok(others)
    }

    /// Fails if the export would replace, or leave stale, a file that somebody else wrote.
    fn survey(&self, staged: &Digests) -> Result<Present> {
        let mut present = Present::default();
        if !self.path.exists() {
            return Ok(present);
        }
        let mut in_the_way = Vec::new();
        let walk = WalkDir::new(&self.path).min_depth(1).sort_by_file_name();
        let is_seen = |entry: &walkdir::DirEntry| !files::name_of(entry.path()).starts_with('.');
        for entry in walk.into_iter().filter_entry(is_seen) {
            let entry = entry?;
            let name = files::relative(entry.path(), &self.path);
            let is_folder = entry.file_type().is_dir();
            if name == RECORD || (is_folder && !staged.contains_key(&name)) {
                continue;
            }
            match self.earlier.get(&name) {
                Some(digest) if !is_folder && *digest == digest_of(entry.path())? => {
                    present.ours.push(name);
                }
                None if !needs_the_name(staged, &name) => present.others.push(name),
                _ => in_the_way.push(name),
            }
        }
        ensure!(
            in_the_way.is_empty(),
            "nothing was written, because these files in {} are not as an export left them: {}; move them away first",
            self.path.display(),
            some_of(&in_the_way)
        );
        Ok(present)
    }

    /// With the folders that this leaves empty.
    fn remove(&self, name: &str) -> Result<()> {
        fs::remove_file(self.path.join(name))?;
        for folder in Path::new(name).ancestors().skip(1) {
            if folder == "" || fs::remove_dir(self.path.join(folder)).is_err() {
                break;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Present {
    ours: Vec<String>,
    others: Vec<String>,
}

/// For a file, or for a folder.
fn needs_the_name(staged: &Digests, name: &str) -> bool {
    let folder = format!("{name}/");
    let next = staged.range(folder.clone()..).next();
    staged.contains_key(name) || next.is_some_and(|(inner, _)| inner.starts_with(&folder))
}

fn read_record(folder: &Path) -> Option<Digests> {
    let text = fs::read_to_string(folder.join(RECORD)).ok()?;
    let entries = text.strip_prefix(HEADING)?.lines();
    let entries = entries.filter_map(|line| line.split_once("  "));
    Some(
        entries
            .map(|(digest, name)| (name.to_owned(), digest.to_owned()))
            .collect(),
    )
}

/// A link stands for the path that it holds.
fn digest_of(path: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    match path.read_link() {
        Ok(target) => hasher.update(target.as_os_str().as_encoded_bytes()),
        Err(_) => hasher.update_reader(File::open(path)?)?,
    };
    Ok(hasher.finalize().to_string())
}
