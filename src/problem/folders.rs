//! Telling a problem's folder from a folder of problems, a folder of cases and one that is neither.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::formats::{has_marker, is_marker};
use super::naming::Kind;
use super::pairing::pair;
use super::settings_files::{foreign, looks_like_settings};
use crate::files::{self, name_of, split_extension};
use crate::message::Remark;
use crate::text::pattern;

const MAX_DEPTH: usize = 16;

/// The strongest sign that a folder, or one below it, is a problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
enum Sign {
    #[default]
    Nothing,
    /// Files that a problem would have, but no case.
    Traces,
    Cases,
    Settings,
}

/// What a folder or file turned out to hold.
#[derive(Default)]
pub struct Survey {
    pub problems: Vec<PathBuf>,
    pub warnings: Vec<Remark>,
    name: String,
    sign: Sign,
    has_statement: bool,
    /// Whether it has a folder such as `cases`, as a whole problem would.
    has_case_folder: bool,
    /// Whether it is one case under another judge's names, as in `3/input.txt`.
    is_one_case: bool,
}

impl Survey {
    fn is_named_for_cases(&self) -> bool {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?ix)^(?: in | (?:case|test|data|sample|secret|public|private|hidden|input|example|subtask|group|submissions)
                                 \P{Alphabetic}* (?:s|cases|data)? \P{Alphabetic}* )$",
            )
        });
        NAME.is_match(&self.name)
            || (self.is_one_case && self.name.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// `test1` may as well be an exam's first problem as a problem's first test.
    fn has_doubtful_name(&self) -> bool {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)^(?:test|example|case)[-_ ]?\d+$"));
        let is_singular = ["test", "example"].contains(&self.name.to_lowercase().as_str());
        NAME.is_match(&self.name) || (is_singular && self.is_whole())
    }

    fn is_whole(&self) -> bool {
        self.has_statement || self.has_case_folder
    }
}

/// A folder's own files, and what its folders and zips hold.
struct Contents {
    files: Vec<String>,
    inner: Vec<Survey>,
}

impl Contents {
    fn of(folder: &Path, depth: usize) -> Result<Contents> {
        ensure!(
            depth < MAX_DEPTH,
            "{} is more than {MAX_DEPTH} folders deep; is there a loop of links?",
            folder.display()
        );
        let mut contents = Contents {
            files: Vec::new(),
            inner: Vec::new(),
        };
        for child in files::children(folder)? {
            if child.is_dir() {
                contents.inner.push(survey_folder(&child, depth + 1)?);
            } else if is_zip(&child) && !child.with_extension("").is_dir() {
                contents.inner.push(survey_zip(&child));
            } else {
                contents.files.push(name_of(&child));
            }
        }
        Ok(contents)
    }

    fn into_group(self, folder: &Path, mut survey: Survey) -> Survey {
        for name in &self.files {
            let path = folder.join(name);
            let is_telling = looks_like_settings(name) || is_other_archive(name);
            survey.warnings.extend(
                foreign(&path).or(is_telling.then_some(Remark::InNoProblem { file: path })),
            );
        }
        for inner in self.inner {
            if inner.sign == Sign::Settings
                && inner.is_named_for_cases()
                && !inner.has_doubtful_name()
            {
                let path = folder.join(&inner.name);
                survey
                    .warnings
                    .push(Remark::SettingsMayBeTooDeep { folder: path });
            }
            survey.problems.extend(inner.problems);
            survey.warnings.extend(inner.warnings);
        }
        survey
    }
}

pub fn survey(root: &Path) -> Result<Survey> {
    if root.is_file() {
        return Ok(if is_zip(root) {
            survey_zip(root)
        } else {
            Survey {
                warnings: Vec::from_iter(foreign(root)),
                ..Survey::default()
            }
        });
    }
    if !name_of(root).eq_ignore_ascii_case("problems") {
        return survey_folder(root, 0);
    }
    // A folder of problems is not itself a problem, whatever lies loose in it, unless it has settings
    // and nothing below it stands on its own.
    let contents = Contents::of(root, 0)?;
    let holds_problems = contents
        .inner
        .iter()
        .any(|inner| inner.sign >= Sign::Cases && !inner.is_named_for_cases());
    if has_marker(root) && !holds_problems {
        return survey_folder(root, 0);
    }
    Ok(contents.into_group(root, Survey::default()))
}

fn survey_folder(folder: &Path, depth: usize) -> Result<Survey> {
    let name = name_of(folder);
    if has_marker(folder) {
        return Ok(Survey {
            name,
            sign: Sign::Settings,
            problems: vec![folder.to_owned()],
            ..Survey::default()
        });
    }
    let mut contents = Contents::of(folder, depth)?;
    let own = OwnFiles::of(&name, &contents.files);
    let inner: Vec<&Survey> = contents
        .inner
        .iter()
        .filter(|inner| inner.sign > Sign::Nothing)
        .collect();
    let mut survey = Survey {
        name,
        sign: inner
            .iter()
            .map(|inner| inner.sign)
            .fold(own.sign, Sign::max),
        has_statement: own.has_statement,
        has_case_folder: inner
            .iter()
            .any(|inner| ["cases", "tests", "data"].contains(&&*inner.name.to_lowercase())),
        is_one_case: own.is_one_case,
        ..Survey::default()
    };

    match role(&own, &inner) {
        Role::Nothing => {
            let named = contents
                .files
                .iter()
                .find_map(|name| foreign(&folder.join(name)));
            survey.warnings.push(named.unwrap_or(Remark::NotAProblem {
                path: folder.to_owned(),
            }));
        }
        Role::Problem => survey.problems.push(folder.to_owned()),
        Role::Group => return Ok(contents.into_group(folder, survey)),
        Role::DoubtfulGroup => {
            survey.warnings.push(Remark::MayBeOneProblem {
                folder: folder.to_owned(),
            });
            return Ok(contents.into_group(folder, survey));
        }
        Role::Both => {
            survey.problems.push(folder.to_owned());
            contents
                .inner
                .retain(|inner| inner.sign == Sign::Settings && !inner.is_named_for_cases());
            survey
                .problems
                .extend(contents.inner.into_iter().flat_map(|inner| inner.problems));
        }
    }
    Ok(survey)
}

enum Role {
    Nothing,
    Problem,
    Group,
    DoubtfulGroup,
    /// It has cases of its own, and settings further down. Loading it says so.
    Both,
}

/// `inner` are the folders and zips that show any sign of a problem.
fn role(own: &OwnFiles, inner: &[&Survey]) -> Role {
    if inner.is_empty() {
        return if own.sign == Sign::Nothing {
            Role::Nothing
        } else {
            Role::Problem
        };
    }
    let (for_cases, others): (Vec<&Survey>, Vec<&Survey>) =
        inner.iter().partition(|inner| inner.is_named_for_cases());
    let has_sure_case_folder = for_cases
        .iter()
        .any(|inner| inner.sign < Sign::Settings && !inner.has_doubtful_name());
    if inner.iter().any(|inner| inner.sign == Sign::Settings) {
        return if own.has_answered_case || has_sure_case_folder {
            Role::Both
        } else {
            Role::Group
        };
    }
    let has_the_only_statement =
        own.has_statement && !inner.iter().any(|inner| inner.has_statement);
    if own.has_answered_case || has_the_only_statement {
        return Role::Problem;
    }
    if has_sure_case_folder {
        let whole_problems = others.iter().filter(|inner| inner.is_whole()).count();
        return if whole_problems > 1 {
            Role::DoubtfulGroup
        } else {
            Role::Problem
        };
    }
    if for_cases.is_empty() {
        let has_the_only_cases =
            own.sign == Sign::Cases && inner.iter().all(|inner| inner.sign < Sign::Cases);
        return if has_the_only_cases {
            Role::Problem
        } else {
            Role::Group
        };
    }
    if others.is_empty() && !for_cases.iter().all(|inner| inner.is_whole()) {
        Role::Problem
    } else {
        Role::DoubtfulGroup
    }
}

/// What the files that lie directly in a folder say of it.
struct OwnFiles {
    sign: Sign,
    has_statement: bool,
    has_answered_case: bool,
    is_one_case: bool,
}

impl OwnFiles {
    fn of(folder_name: &str, files: &[String]) -> OwnFiles {
        let cases = pair(files, true).cases;
        let sign = if cases
            .iter()
            .any(|case| case.answer.is_some() || case.kind == Kind::Own)
        {
            Sign::Cases
        } else if has_traces(folder_name, files) {
            Sign::Traces
        } else {
            Sign::Nothing
        };
        OwnFiles {
            sign,
            has_statement: files
                .iter()
                .any(|name| name.eq_ignore_ascii_case("statement.md")),
            has_answered_case: cases
                .iter()
                .any(|case| case.answer.is_some() && case.kind != Kind::Loose),
            is_one_case: matches!(&cases[..], [only] if only.kind != Kind::Own),
        }
    }
}

/// Whether files that make no case still look like a problem's, as slides and scripts do not.
fn has_traces(folder_name: &str, files: &[String]) -> bool {
    static TELLING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ix)^(?: (?:statement|problem)\..+ | .+\.(?:ans|inp|ok)
                      | (?:in|input|output)[-_]?\d+(?:\.txt)? | (?:test|case|data)\w*\.(?:tar|tgz|tar\.gz|7z|rar) )$",
        )
    });
    static DATA_FOLDER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(?:in|inputs?|cases|tests|test[-_ ]?(?:cases|data))$"));
    let is_plain_text =
        |name: &&String| ["", "txt"].contains(&split_extension(name).1.to_lowercase().as_str());
    let mut files_by_number = FxHashMap::<String, usize>::default();
    for name in files.iter().filter(is_plain_text) {
        *files_by_number
            .entry(name.chars().filter(char::is_ascii_digit).collect())
            .or_default() += 1;
    }
    // Such as `question1.txt` with `reply1.txt`.
    let has_twins = files_by_number
        .iter()
        .any(|(number, count)| !number.is_empty() && *count > 1);
    let is_data_folder = DATA_FOLDER.is_match(folder_name) && !files_by_number.is_empty();
    let is_judges_settings =
        |name: &str| looks_like_settings(name) && (name.starts_with("prob") || name == "init.yml");
    let count = |end: &str| {
        files
            .iter()
            .filter(|name| *name != "a.out" && name.to_lowercase().ends_with(end))
            .count()
    };
    // LaTeX leaves `.out` files too.
    let has_data = count(".dat") > 1 || count(".out") > count(".tex");
    has_twins
        || is_data_folder
        || has_data
        || files
            .iter()
            .any(|name| TELLING.is_match(name) || is_judges_settings(name))
}

fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("zip") || end.eq_ignore_ascii_case("kpp"))
}

fn is_other_archive(name: &str) -> bool {
    [".tar", ".tgz", ".gz", ".7z", ".rar"]
        .iter()
        .any(|end| name.to_lowercase().ends_with(end))
}

fn survey_zip(archive: &Path) -> Survey {
    let mut survey = Survey {
        name: name_of(archive),
        ..Survey::default()
    };
    if may_hold_a_problem(archive) {
        survey.sign = Sign::Cases;
        survey.problems.push(archive.to_owned());
    } else {
        survey.warnings.push(Remark::NotAProblem {
            path: archive.to_owned(),
        });
    }
    survey
}

/// True of a damaged zip too, so that it is reported.
fn may_hold_a_problem(archive: &Path) -> bool {
    let Some(zip) = File::open(archive)
        .ok()
        .and_then(|file| zip::ZipArchive::new(file).ok())
    else {
        return true;
    };
    let paths: Vec<String> = zip
        .file_names()
        .flatten()
        .map(|path| path.to_string())
        .collect();
    let names: Vec<String> = paths
        .iter()
        .map(|path| files::base_name(path).to_owned())
        .collect();
    names
        .iter()
        .any(|name| is_marker(name) || name.ends_with(".in"))
        || pair(&paths, true)
            .cases
            .iter()
            .any(|case| case.answer.is_some())
        || has_traces("", &names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_neither_merged_nor_skipped() {
        for (paths, expected) in [
            ("exam/sum/1.in exam/test1/1.in", "exam/sum exam/test1"),
            (
                "exam/test1/cases/1.in exam/test2/cases/1.in",
                "exam/test1 exam/test2",
            ),
            (
                "exam/mul/q1.txt exam/mul/r1.txt exam/test1/1.in",
                "exam/mul exam/test1",
            ),
            ("week/stray.in week/a/1.in week/b/1.in", "week/a week/b"),
            ("p/test1/1.in p/test2/1.in", "p"),
            ("p/sample/1.in p/big/1.in", "p"),
            ("p/statement.md p/small/1.in p/big/1.in", "p"),
            ("p/input/1.txt p/output/1.txt", "p"),
            (
                "p/1/input.txt p/1/output.txt p/2/input.txt p/2/output.txt",
                "p",
            ),
            ("round/1/a.in round/2/a.in", "round/1 round/2"),
            ("p/1.in p/1.ans p/old/problem.toml", "p p/old"),
            ("problem.toml a/1.in b/1.in", "a b"),
            ("p/1.in mul/statement.pdf", "mul p"),
            (
                "p/1.in slides/1.pdf slides/week1.txt slides/w.tex slides/w.out slides/examples/a.py lib/testlib.h lib/a.out",
                "p",
            ),
        ] {
            let workspace = tempfile::tempdir().unwrap();
            let root = workspace.path().join("problems");
            paths
                .split(' ')
                .for_each(|path| files::create(&root.join(path), "").unwrap());
            let found = survey(&root).unwrap().problems;
            let names: Vec<String> = found
                .iter()
                .map(|path| files::relative(path, &root))
                .collect();
            assert_eq!(names.join(" "), expected, "{paths}");
        }
    }
}
