//! A folder with one file for each contestant, which is written again at each run.
//!
//! A hidden manifest lists the files that we wrote, so that a later run can replace or remove
//! those and leave all others. A file that is not listed is ours if it has our form and bears the
//! name of the contestant that it is about, as in a folder that an earlier release wrote.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Coverage, file_names};
use crate::files;

/// Where the files about cases lie.
const CASES: &str = "cases/";

/// The files of one sort of report.
pub struct Kind {
    pub manifest: &'static str,
    /// A contestant's file is `prefix`, a name and `suffix`.
    pub prefix: &'static str,
    pub suffix: &'static str,
    /// The file about the whole class. A report that has one also has a file about each case.
    pub index: Option<&'static str>,
    /// What a text is about, if it has the form of this report.
    pub recognise: fn(&str) -> Option<Subject>,
}

impl Kind {
    /// Whether the report could use this path within its folder.
    pub fn could_write(&self, path: &str) -> bool {
        self.index == Some(path)
            || self
                .folders()
                .any(|prefix| self.stem_of(path, prefix).is_some())
    }

    fn folders(&self) -> impl Iterator<Item = &str> {
        [self.prefix].into_iter().chain(self.index.map(|_| CASES))
    }

    /// It depends on no other case, so that the links in kept files stay right.
    fn path_of_case(&self, title: &str) -> String {
        format!("{CASES}{}{}", file_names::suffixed(title), self.suffix)
    }

    fn stem_of<'a>(&self, path: &'a str, prefix: &str) -> Option<&'a str> {
        path.strip_prefix(prefix)?
            .strip_suffix(self.suffix)
            .filter(|stem| !stem.contains('/'))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Class,
    Contestant(String),
    /// By a title that names its problem too.
    Case(String),
}

impl Subject {
    pub fn contestant(name: &str) -> Subject {
        Subject::Contestant(name.to_owned())
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    subject: Subject,
    digest: String,
}

impl Record {
    fn new(subject: Subject, content: &[u8]) -> Record {
        Record {
            subject,
            digest: blake3::hash(content).to_string(),
        }
    }
}

/// By path within the folder.
type Manifest = BTreeMap<String, Record>;

pub struct Folder {
    root: PathBuf,
    kind: &'static Kind,
    coverage: Coverage,
}

/// What a run will do to the folder.
struct Plan {
    /// For this run and for the contestants who are kept.
    paths: BTreeMap<Subject, String>,
    kept: Manifest,
    outdated: Vec<String>,
}

/// A folder that no other run is writing, and that this run has not changed yet.
pub struct Turn<'a> {
    folder: &'a Folder,
    lock: Option<File>,
}

impl<'a> Turn<'a> {
    /// What the last run gave to [`Update::remember`].
    pub fn recall(&self) -> Option<Vec<u8>> {
        fs::read(self.folder.memory_path()).ok()
    }

    /// The files of earlier runs that are still there.
    pub fn earlier_files(&self) -> Result<BTreeMap<Subject, PathBuf>> {
        let ours = self.folder.survey()?.into_iter();
        Ok(ours
            .map(|(path, record)| (record.subject, self.folder.root.join(path)))
            .collect())
    }

    /// Makes room for a report on these contestants and cases.
    pub fn begin(self, contestants: &[&str], cases: &[String]) -> Result<Update<'a>> {
        let Turn { folder, lock } = self;
        let plan = folder.plan(contestants, cases)?;
        let manifest = folder.clear(&plan)?;
        // If this run is cut short, old digests must not make its files look edited.
        folder.save(&manifest)?;
        Ok(Update {
            folder,
            paths: plan.paths,
            manifest: Mutex::new(manifest),
            _turn: lock,
        })
    }
}

/// A folder that is being written.
pub struct Update<'a> {
    folder: &'a Folder,
    paths: BTreeMap<Subject, String>,
    manifest: Mutex<Manifest>,
    _turn: Option<File>,
}

impl Update<'_> {
    /// Within the folder.
    pub fn path_of(&self, subject: &Subject) -> &str {
        &self.paths[subject]
    }

    /// Those of this run, and those whose files are kept.
    pub fn contestants(&self) -> impl Iterator<Item = &str> {
        self.paths.keys().filter_map(|subject| match subject {
            Subject::Contestant(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Keeps a hidden file for the next run.
    pub fn remember(&self, content: &[u8]) -> Result<()> {
        files::replace(&self.folder.memory_path(), content)
    }

    pub fn write(&self, subject: Subject, text: &str) -> Result<()> {
        let path = self.path_of(&subject).to_owned();
        files::replace(&self.folder.root.join(&path), text)?;
        let record = Record::new(subject, text.as_bytes());
        self.manifest
            .lock()
            .expect("no writer panics")
            .insert(path, record);
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.folder
            .save(&self.manifest.lock().expect("no writer panics"))
    }
}

impl Folder {
    pub fn new(root: &Path, kind: &'static Kind, coverage: Coverage) -> Folder {
        Folder {
            root: root.to_owned(),
            kind,
            coverage,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn kind(&self) -> &Kind {
        self.kind
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// Whether the files of contestants who are not in this run stay.
    pub fn keeps_others(&self) -> bool {
        self.coverage.is_shard || self.coverage.omits_contestants
    }

    /// Fails if a report on these contestants would cost a file that is not ours. Changes nothing.
    pub fn check(&self, contestants: &[&str]) -> Result<()> {
        let _turn = self.wait_for_turn();
        self.plan(contestants, &[]).map(drop)
    }

    /// Makes room for a report on these contestants.
    pub fn begin(&self, contestants: &[&str]) -> Result<Update<'_>> {
        self.take_turn()?.begin(contestants, &[])
    }

    pub fn take_turn(&self) -> Result<Turn<'_>> {
        fs::create_dir_all(&self.root)
            .with_context(|| format!("cannot write {}", self.root.display()))?;
        Ok(Turn {
            folder: self,
            lock: self.wait_for_turn(),
        })
    }

    /// Shards may share a folder. Where the file system has no locks, they go on without.
    fn wait_for_turn(&self) -> Option<File> {
        let folder = File::open(&self.root).ok()?;
        folder.lock().ok()?;
        Some(folder)
    }

    fn plan(&self, contestants: &[&str], cases: &[String]) -> Result<Plan> {
        let ours = self.survey()?;
        let in_run: FxHashSet<&str> = contestants.iter().copied().collect();
        let (mut kept, mut outdated) = (Manifest::new(), Vec::new());
        let mut everyone = in_run.clone();
        for (path, record) in &ours {
            match &record.subject {
                Subject::Contestant(name)
                    if self.keeps_others() && !in_run.contains(name.as_str()) =>
                {
                    everyone.insert(name);
                    kept.insert(path.clone(), record.clone());
                }
                _ => outdated.push(path.clone()),
            }
        }
        let first_fault = outdated
            .par_iter()
            .find_map_first(|path| self.ensure_unedited(path, &ours[path]).err());
        if let Some(fault) = first_fault {
            return Err(fault);
        }
        let mut paths = self.paths(&Vec::from_iter(everyone));
        for title in cases {
            paths.insert(Subject::Case(title.clone()), self.kind.path_of_case(title));
        }
        for path in paths.values() {
            let is_free =
                ours.contains_key(path) || self.root.join(path).symlink_metadata().is_err();
            ensure!(is_free, self.refusal(path, "was not written by mazejudge"));
        }
        Ok(Plan {
            paths,
            kept,
            outdated,
        })
    }

    fn ensure_unedited(&self, path: &str, record: &Record) -> Result<()> {
        let content = files::read(&self.root.join(path))?;
        ensure!(
            record.digest == blake3::hash(&content).to_string(),
            self.refusal(path, "was edited after mazejudge wrote it")
        );
        Ok(())
    }

    fn refusal(&self, path: &str, cause: &str) -> String {
        format!(
            "{} {cause}, and would be lost; move it or choose another folder",
            self.root.join(path).display()
        )
    }

    fn paths(&self, contestants: &[&str]) -> BTreeMap<Subject, String> {
        let Kind {
            prefix,
            suffix,
            index,
            ..
        } = self.kind;
        let mut paths = BTreeMap::from_iter(index.map(|index| (Subject::Class, index.to_owned())));
        for (&contestant, name) in contestants.iter().zip(file_names::for_class(contestants)) {
            paths.insert(
                Subject::contestant(contestant),
                format!("{prefix}{name}{suffix}"),
            );
        }
        paths
    }

    /// Removes what is outdated. A kept file is renamed if a newcomer has made its name ambiguous.
    fn clear(&self, plan: &Plan) -> Result<Manifest> {
        for path in plan.outdated.iter().map(|path| self.root.join(path)) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        let mut manifest = Manifest::new();
        for (old, record) in &plan.kept {
            let new = &plan.paths[&record.subject];
            let path = if plan.kept.contains_key(new) {
                old
            } else {
                new
            };
            if path != old {
                let from = self.root.join(old);
                fs::rename(&from, self.root.join(path))
                    .with_context(|| format!("cannot rename {}", from.display()))?;
            }
            manifest.insert(path.clone(), record.clone());
        }
        Ok(manifest)
    }

    fn memory_path(&self) -> PathBuf {
        self.root.join(format!("{}-data", self.kind.manifest))
    }

    fn save(&self, manifest: &Manifest) -> Result<()> {
        files::replace(
            &self.root.join(self.kind.manifest),
            serde_json::to_vec(manifest)?,
        )
    }

    /// The files of earlier runs that are still there.
    fn survey(&self) -> Result<Manifest> {
        let stored = fs::read(self.root.join(self.kind.manifest)).unwrap_or_default();
        let mut listed: Manifest = serde_json::from_slice(&stored).unwrap_or_default();
        let mut ours = Manifest::new();
        for path in self.possible_files()? {
            let record = match listed.remove(&path) {
                Some(record) => Some(record),
                None => self.recognise(&path, &files::read(&self.root.join(&path))?),
            };
            ours.extend(record.map(|record| (path, record)));
        }
        Ok(ours)
    }

    /// The plain files that have names like ours. We never write a link.
    fn possible_files(&self) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for folder in self.kind.folders() {
            paths.extend(files::children(&self.root.join(folder))?);
        }
        paths.extend(self.kind.index.map(|index| self.root.join(index)));
        paths.retain(|path| {
            path.symlink_metadata()
                .is_ok_and(|metadata| metadata.is_file())
        });
        let within_folder = paths.iter().map(|path| files::relative(path, &self.root));
        Ok(within_folder
            .filter(|path| self.kind.could_write(path))
            .collect())
    }

    fn recognise(&self, path: &str, content: &[u8]) -> Option<Record> {
        let subject = (self.kind.recognise)(str::from_utf8(content).ok()?)?;
        let is_in_its_place = match &subject {
            Subject::Class => self.kind.index == Some(path),
            Subject::Contestant(name) => {
                file_names::could_be_of(self.kind.stem_of(path, self.kind.prefix)?, name)
            }
            Subject::Case(title) => path == self.kind.path_of_case(title),
        };
        is_in_its_place.then(|| Record::new(subject, content))
    }
}
