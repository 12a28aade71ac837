//! Sorting the files of a folder or a zip by contestant.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::archive::{LINK, Opener, UNREADABLE, is_zip};
use super::platform::{self, Blackboard, Claim};
use super::{Content, Contestant, Entry, ProblemNames};
use crate::files::{self, is_clutter, natural_order, split_extension};
use crate::outcome::Ungraded;
use crate::program::Languages;
use crate::text::Encoding;

pub struct Class {
    /// In name order.
    pub contestants: Vec<Contestant>,
    /// The files that are nobody's.
    pub strays: Vec<Ungraded>,
    /// Whether an archive's names were in an unknown encoding.
    pub has_garbled_names: bool,
}

pub fn collect(
    source: &Path,
    problems: &ProblemNames,
    languages: &Languages,
    encoding: &'static Encoding,
) -> Result<Class> {
    let mut opener = Opener::new(encoding);
    let entries = if source.is_file() {
        unwrapped(opener.open(source)?, problems, languages)
    } else {
        list_folder(source, &opener)?
    };
    let blackboard = Blackboard::survey(&entries);
    let (mut claimed, mut strays) = (BTreeMap::<String, Vec<(Claim, Content)>>::new(), Vec::new());
    for Entry { path, content } in entries {
        let exported = platform::moodle(&path).or_else(|| blackboard.claim(&path)).or_else(|| platform::canvas(&path));
        match exported.or_else(|| plain(&path, problems, languages)) {
            Some(mut claim) => claimed.entry(std::mem::take(&mut claim.name)).or_default().push((claim, content)),
            None => {
                let reason = if let Content::Refused(reason) = content {
                    reason
                } else {
                    "it is not a program, and is in no contestant's folder"
                };
                strays.push(Ungraded { contestant: String::new(), file: path, reason: reason.into() });
            }
        }
    }
    let mut contestants = claimed
        .into_iter()
        .map(|(name, files)| contestant(name, files, problems, languages, &mut opener))
        .collect::<Result<Vec<_>>>()?;
    contestants.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(Class { contestants, strays, has_garbled_names: opener.has_garbled_names.into_inner() })
}

/// The teacher's own links, at the top, are followed. A student's could lead to the answers.
fn list_folder(root: &Path, opener: &Opener) -> Result<Vec<Entry>> {
    let listed = files::children(root)?.into_par_iter().map(|top| {
        let file = |path: &Path| Entry {
            path: distinct_text(path.strip_prefix(root).unwrap_or(path)),
            content: Content::File(path.into()),
        };
        if top.is_file() {
            let is_export = |inner: &Vec<Entry>| {
                !inner.is_empty()
                    && inner.iter().filter(|entry| platform::is_exported(&entry.path)).count() * 2 > inner.len()
            };
            let name = files::name_of(&top);
            let export = (is_zip(&name) && !platform::is_exported(&name))
                .then(|| opener.open(&top).ok())
                .flatten()
                .filter(is_export);
            return export.unwrap_or_else(|| vec![file(&top)]);
        }
        let mut entries = vec![Entry { path: file(&top).path + "/", ..file(&top) }];
        let walk = WalkDir::new(top.join("")).min_depth(1).into_iter();
        for found in walk.filter_entry(|found| found.depth() == 0 || !is_clutter(&found.file_name().to_string_lossy()))
        {
            match found {
                Ok(found) if found.file_type().is_dir() => {}
                Ok(found) if found.file_type().is_file() => entries.push(file(found.path())),
                Ok(found) => entries.push(Entry {
                    content: Content::Refused(if found.path_is_symlink() { LINK } else { "it is not a plain file" }),
                    ..file(found.path())
                }),
                Err(error) => entries.push(Entry {
                    path: format!(
                        "{}/…",
                        error.path().map_or_else(|| files::name_of(&top), |path| file(path).path).trim_end_matches('/')
                    ),
                    content: Content::Refused(UNREADABLE),
                }),
            }
        }
        entries
    });
    Ok(listed.flatten_iter().collect())
}

/// Bytes that are not UTF-8 are spelled out, so that two names never become one.
fn distinct_text(path: &Path) -> String {
    path.as_os_str()
        .as_bytes()
        .utf8_chunks()
        .map(|chunk| chunk.invalid().iter().fold(chunk.valid().to_owned(), |text, byte| format!("{text}%{byte:02X}")))
        .collect()
}

/// Removes the folder that a whole class was zipped in; not that of a single contestant.
fn unwrapped(mut entries: Vec<Entry>, problems: &ProblemNames, languages: &Languages) -> Vec<Entry> {
    let claimed = || {
        entries
            .iter()
            .filter(|entry| platform::is_exported(&entry.path) || plain(&entry.path, problems, languages).is_some())
    };
    let Some((top, _)) = claimed().next().and_then(|entry| entry.path.split_once('/')) else { return entries };
    let prefix = format!("{top}/");
    let Some(inner) = claimed().map(|entry| entry.path.strip_prefix(&prefix)).collect::<Option<Vec<_>>>() else {
        return entries;
    };
    let names: BTreeSet<String> =
        inner.iter().filter_map(|path| Some(plain(path, problems, languages)?.name)).collect();
    let is_own_work = |path: &&str| {
        let name = path.split('/').next().unwrap_or(path);
        let stem = split_extension(name).0;
        problems.find(stem).is_some()
            || ["main", "src"].contains(&stem.to_lowercase().as_str())
            || [".out", ".ans", ".h"].iter().any(|end| name.ends_with(end))
    };
    // A few files of which one names another are one project.
    let names_another = |entry: &Entry| {
        let bytes = entry.content.read(1 << 20).ok().flatten().unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 2);
        languages.is_program(&entry.path) && words.any(|word| names.contains(word) && !entry.path.contains(word))
    };
    let is_a_project = || inner.iter().any(is_own_work) || (inner.len() <= 12 && claimed().any(names_another));
    let holds_a_class = inner.iter().any(|path| platform::is_exported(path))
        || top.eq_ignore_ascii_case("submissions")
        || (names.len() > 1 && !is_a_project());
    if !holds_a_class || platform::is_exported(&prefix) {
        return entries;
    }
    entries.retain(|entry| entry.path != prefix);
    entries
        .iter_mut()
        .filter(|entry| entry.path.starts_with(&prefix))
        .for_each(|entry| drop(entry.path.drain(..prefix.len())));
    unwrapped(entries, problems, languages)
}

/// A folder for each contestant, or one file for each.
fn plain(path: &str, problems: &ProblemNames, languages: &Languages) -> Option<Claim> {
    let claim = |name: &str, path: String| {
        (!["", ".."].contains(&name) && !name.ends_with(':')).then(|| Claim {
            name: name.to_owned(),
            path,
            ..Claim::default()
        })
    };
    if let Some((name, inner)) = path.split_once('/') {
        return claim(name, inner.to_owned());
    }
    let (stem, extension) = split_extension(path);
    (languages.is_program(path) || ["zip", "out", "ans"].contains(&extension.to_lowercase().as_str())).then_some(())?;
    match problems.split_flat(stem) {
        Some((name, problem)) => claim(name, format!("{problem}.{extension}")),
        None => claim(stem, path.to_owned()),
    }
}

fn contestant(
    name: String,
    mut files: Vec<(Claim, Content)>,
    problems: &ProblemNames,
    languages: &Languages,
    opener: &mut Opener,
) -> Result<Contestant> {
    let mut contestant = Contestant {
        name,
        id: files[0].0.id.clone(),
        platform: files[0].0.platform,
        late: files.iter().any(|(claim, _)| claim.late),
        ..Contestant::default()
    };
    files.retain(|(claim, _)| !claim.path.is_empty());
    restore_canvas_names(&mut files, problems, languages);
    let last = files.iter().map(|(claim, _)| claim.attempt.clone()).max().unwrap_or_default();
    let mut newest = BTreeMap::new();
    files.sort_by_key(|(claim, _)| claim.upload);
    for (claim, content) in files {
        if claim.attempt != last {
            contestant
                .refused
                .push(contestant.ungraded(&claim.path, format!("it is from an earlier attempt ({})", claim.attempt)));
        } else if newest.insert(claim.path.clone(), content).is_some() {
            contestant.refused.push(contestant.ungraded(&claim.path, "a later upload has the same name"));
        }
    }
    for entry in opener.expand(newest.into_iter().map(|(path, content)| Entry { path, content }).collect())? {
        contestant.is_unreadable |= matches!(entry.content, Content::Refused(UNREADABLE));
        match entry.content {
            Content::Refused(reason) => {
                contestant.refused.push(contestant.ungraded(&entry.path, format!("refused: {reason}")))
            }
            _ => contestant.entries.push(entry),
        }
    }
    Ok(contestant)
}

/// `util-1.h` must be `util.h` again to be included, but a student's own `part-1.c` and `part-2.c`
/// must stay two files.
fn restore_canvas_names(files: &mut [(Claim, Content)], problems: &ProblemNames, languages: &Languages) {
    let restored: Vec<Option<String>> = files
        .iter()
        .map(|(claim, _)| claim.upload.map(|_| platform::without_canvas_copy_number(&claim.path)))
        .collect();
    let as_uploaded: Vec<String> = files.iter().map(|(claim, _)| claim.path.clone()).collect();
    for ((claim, _), name) in files.iter_mut().zip(&restored) {
        let Some(name) = name else { continue };
        let is_named = |path: &str| problems.find(split_extension(path).0).is_some();
        let is_one_file = restored.iter().flatten().filter(|other| *other == name).count() == 1
            || as_uploaded.contains(name)
            || is_named(name)
            || split_extension(name).0.eq_ignore_ascii_case("main");
        let is_code = is_zip(name) || languages.iter().any(|language| language.owns(name));
        if is_code && is_one_file && !is_named(&claim.path) {
            claim.path = name.clone();
        }
    }
}
