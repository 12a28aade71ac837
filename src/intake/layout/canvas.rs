//! `name_LATE_11_901_Main-1.java`: a name, the user's id, the upload's number and the file. Group
//! work has the group's name and one member's id.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::Claim;
use super::paths::top;
use super::vocabulary::{is_part_of_a_project, stem};
use crate::intake::Course;
use crate::intake::archive::is_archive;
use crate::intake::content::Content;
use crate::program::Likeness;
use crate::text::pattern;

static COPY_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"-([0-9]{1,2}|[0-9a-f]{8}-[0-9a-f-]{27})$"));
static GROUP_WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(team|group|grp|pair|gruppe|grupo|groupe|组)$"));

const ANONYMOUS: &str = "anonymous";
const MOST_WORDS_IN_A_NAME: usize = 12;

/// One way to take a file's name apart. There are several if a group's name ends in a number, or
/// the file's own begins with one.
#[derive(Clone, Copy)]
struct Reading<'a> {
    name: &'a str,
    late: bool,
    id: &'a str,
    /// Typed text and links have none.
    upload: Option<u64>,
    file: &'a str,
}

fn readings(path: &str) -> Vec<Reading<'_>> {
    if top(path).len() < path.len() {
        return Vec::new();
    }
    let starts = path
        .match_indices('_')
        .map(|(at, _)| at + 1)
        .take(MOST_WORDS_IN_A_NAME);
    starts
        .filter_map(|start| reading(&path[..start - 1], &path[start..]))
        .collect()
}

fn reading<'a>(before_id: &'a str, from_id: &'a str) -> Option<Reading<'a>> {
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let (id, rest) = from_id.split_once('_')?;
    let (upload, file) = match rest.split_once('_') {
        Some((upload, file)) if is_number(upload) && !file.is_empty() => {
            (Some(upload.parse().ok()?), file)
        }
        _ if rest == "text.html" || rest == "link.html" => (None, rest),
        _ => return None,
    };
    if ["anon", "LATE_anon", "late_anon"].contains(&before_id) {
        return Some(Reading {
            name: ANONYMOUS,
            late: before_id != "anon",
            id,
            upload,
            file,
        });
    }
    let on_time = before_id
        .strip_suffix("_LATE")
        .or(before_id.strip_suffix("_late"));
    is_number(id).then_some(Reading {
        name: on_time.unwrap_or(before_id),
        late: on_time.is_some(),
        id,
        upload,
        file,
    })
}

/// The likeliest reading of each path.
fn read_all<'a>(paths: &[&'a str]) -> Vec<Option<Reading<'a>>> {
    let all: Vec<Vec<Reading>> = paths.iter().map(|path| readings(path)).collect();
    let mut uses = FxHashMap::<_, usize>::default();
    for reading in all.iter().flatten() {
        *uses
            .entry((reading.name, reading.id, reading.upload))
            .or_default() += 1;
    }
    // Uploads are numbered in order of time, so those of one assignment lie close together.
    let mut certain: Vec<u64> = all
        .iter()
        .filter(|readings| readings.len() == 1)
        .filter_map(|only| only[0].upload)
        .collect();
    certain.sort_unstable();
    let usual = certain.get(certain.len() / 2).copied();
    let unlikeliness = |reading: &&Reading| {
        let shares_its_upload = uses[&(reading.name, reading.id, reading.upload)] > 1;
        let distance = usual
            .zip(reading.upload)
            .map(|(usual, upload)| usual.abs_diff(upload));
        (
            shares_its_upload,
            distance,
            GROUP_WORD.is_match(reading.name),
        )
    };
    all.iter()
        .map(|readings| readings.iter().min_by_key(unlikeliness).copied())
        .collect()
}

pub fn recognises(path: &str) -> bool {
    !readings(path).is_empty()
}

/// Whether these could as well be a file for each student, named like `lab_1_20260001_ann.py`.
pub fn may_be_flat(paths: &[&str], course: &Course) -> bool {
    let readings: Vec<Reading> = read_all(paths).into_iter().flatten().collect();
    let [first, _, ..] = readings[..] else {
        return false;
    };
    if first.name == ANONYMOUS || readings.iter().any(|reading| reading.name != first.name) {
        return false;
    }
    let files: FxHashSet<_> = readings
        .iter()
        .map(|reading| (reading.id, reading.file))
        .collect();
    let is_own_work =
        |reading: &Reading| is_part_of_a_project(&without_copy_number(reading.file), course);
    files.len() < readings.len() || !readings.iter().any(is_own_work)
}

pub fn claims(paths: &[&str]) -> Vec<Option<Claim>> {
    let claim = |reading: Reading| Claim {
        late: reading.late,
        upload: reading.upload.unwrap_or(0),
        ..Claim::with_id(reading.name, reading.id, reading.file)
    };
    read_all(paths)
        .into_iter()
        .map(|reading| reading.map(claim))
        .collect()
}

/// A file name without the `-1` that Canvas adds to a name that has been used before.
pub fn without_copy_number(name: &str) -> String {
    let stem = stem(name);
    format!("{}{}", COPY_NUMBER.replace(stem, ""), &name[stem.len()..])
}

/// Takes the copy numbers off one student's sources. `util-1.h` must be `util.h` again to be
/// included, but a student's own `part-1.c` and `part-2.c` must stay two files.
pub fn restore_names(files: &mut [(Claim, Content)], course: &Course) {
    let restored: Vec<String> = files
        .iter()
        .map(|(claim, _)| without_copy_number(&claim.path))
        .collect();
    let mut sharers = FxHashMap::<&str, usize>::default();
    restored
        .iter()
        .for_each(|name| *sharers.entry(name).or_default() += 1);
    let uploaded: FxHashSet<String> = files.iter().map(|(claim, _)| claim.path.clone()).collect();
    let included = included_names(files, course);
    let likeness = |name: &str| course.names.find(stem(name)).map(|found| found.likeness);
    for ((claim, _), name) in files.iter_mut().zip(&restored) {
        let is_meant = likeness(&claim.path) == Some(Likeness::Exact)
            || (likeness(&claim.path).is_some() && likeness(name).is_none())
            || included.contains(&claim.path);
        let is_a_copy = sharers[name.as_str()] == 1
            || uploaded.contains(name)
            || likeness(name).is_some()
            || stem(name).eq_ignore_ascii_case("main");
        // Beside a project any file may be needed by its name. Elsewhere it may be an answer file.
        let needs_its_name =
            is_archive(name) || course.languages.is_code(name) || course.has_projects();
        if needs_its_name && is_a_copy && !is_meant {
            claim.path = name.clone();
        }
    }
}

/// All that a student's sources have between double quotes.
fn included_names(files: &[(Claim, Content)], course: &Course) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    if files.len() > 1 {
        for (_, content) in files
            .iter()
            .filter(|(claim, _)| course.languages.is_code(&claim.path))
        {
            let bytes = content.read(1 << 20).ok().flatten().unwrap_or_default();
            names.extend(
                String::from_utf8_lossy(&bytes)
                    .split('"')
                    .filter(|text| text.contains('-'))
                    .map(str::to_owned),
            );
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(paths: &[&str]) -> Vec<String> {
        claims(paths)
            .into_iter()
            .flatten()
            .map(|claim| format!("{} {}", claim.student, claim.path))
            .collect()
    }

    #[test]
    fn numbers_in_a_group_or_file_name_are_not_taken_for_ids() {
        assert_eq!(
            read(&[
                "red_3_11_901_a.py",
                "ann_12_902_20260001_a.py",
                "4_13_903_a.py",
                "bo_LATE_14_904_5_6_a.py"
            ]),
            [
                "red_3 (11) a.py",
                "ann (12) 20260001_a.py",
                "4 (13) a.py",
                "bo (14) 5_6_a.py"
            ]
        );
        assert_eq!(
            read(&["team_3_11_901_a.py", "ann_12_902_1_a.py"]),
            ["team_3 (11) a.py", "ann (12) 1_a.py"]
        );
        assert_eq!(
            read(&["red_3_11_901_a.py", "red_3_11_902_b.py"]),
            ["red_3 (11) a.py", "red_3 (11) b.py"]
        );
        assert_eq!(
            read(&["LATE_anon_x7Q_901_a.py", "cy_15_text.html"]),
            ["anonymous (x7Q) a.py", "cy (15) text.html"]
        );
    }
}
