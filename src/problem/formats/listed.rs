//! What Hydro, DMOJ and LemonLime have in common: a list of subtasks, each with its files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::folder::ProblemFolder;
use crate::files;
use crate::message::Remark;
use crate::problem::findings::Findings;
use crate::problem::naming::is_public;
use crate::problem::scoring::resolve_requirements;
use crate::problem::{
    Case, CaseRules, Compare, Group, Limits, Problem, ScoreRule, SourceRules, TimeLimit,
};

/// The folders above a problem in which a `testlib.h` serves it too.
const SHARING_LEVELS: usize = 3;

pub struct ListedCase {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub limits: Limits,
    pub worth: f64,
}

pub struct ListedGroup {
    /// What others call it in `requires`.
    pub id: String,
    pub cases: Vec<ListedCase>,
    pub rule: ScoreRule,
    pub requires: Vec<String>,
    /// False if it only holds loose cases, and reports are not to speak of it.
    pub is_a_subtask: bool,
}

/// With cases, limits and scoring. Its reader adds how it is judged.
pub fn problem(
    folder: &ProblemFolder,
    listed: Vec<ListedGroup>,
    compare: Compare,
) -> Result<Problem> {
    let rules = CaseRules {
        compare,
        ..CaseRules::default()
    };
    let mut uses = FxHashMap::<String, usize>::default();
    for case in listed.iter().flat_map(|group| &group.cases) {
        *uses.entry(stem(&case.input)).or_default() += 1;
    }
    ensure!(!uses.is_empty(), "it lists no cases");
    let mut cases = Vec::new();
    let mut groups = Vec::new();
    for group in &listed {
        let first = cases.len();
        for listed_case in &group.cases {
            let mut name = stem(&listed_case.input);
            // One file may serve several subtasks.
            if uses[&name] > 1 {
                name = format!("{name}#{}", cases.len() + 1);
            }
            cases.push(Case {
                rules: CaseRules {
                    is_public: listed_case.worth == 0.0 && is_public(&name),
                    ..rules.clone()
                },
                name,
                input: listed_case.input.clone(),
                answer: listed_case.answer.clone(),
                limits: listed_case.limits,
                worth: listed_case.worth,
                ..Case::default()
            });
        }
        groups.push(Group::of_cases(
            &group.id,
            first..cases.len(),
            group.rule.clone(),
        ));
    }
    let required: Vec<Vec<String>> = listed.iter().map(|group| group.requires.clone()).collect();
    resolve_requirements(&mut groups, &required)?;
    for (group, listed) in groups.iter_mut().zip(&listed) {
        if !listed.is_a_subtask {
            group.name.clear();
        }
    }
    let scoring = Group::of_groups(groups);
    Ok(Problem {
        name: folder.name.to_owned(),
        title: folder.name.to_owned(),
        folder: folder.path.to_owned(),
        limits: cases[0].limits,
        max_score: Some(scoring.maximum(&|case| cases[case].worth)),
        cases,
        rules,
        scoring,
        is_package: true,
        ..Problem::default()
    })
}

fn stem(input: &Path) -> String {
    files::split_extension(&files::name_of(input)).0.to_owned()
}

/// Warns of each of `keys` but those that are `harmless`.
pub fn name_unread_keys<'a>(
    keys: impl Iterator<Item = &'a String>,
    harmless: &[&str],
    file: &Path,
    findings: &mut Findings,
) {
    let unread: BTreeSet<&String> = keys
        .filter(|key| !harmless.contains(&key.as_str()))
        .collect();
    for key in unread {
        findings.caveat(Remark::UnsupportedKey {
            file: file.to_owned(),
            key: key.clone(),
        });
    }
}

pub fn limits(seconds: f64, mib: f64) -> Result<Limits> {
    ensure!(
        (0.001..=600.0).contains(&seconds),
        "a time limit of {seconds} s is not from 0.001 to 600 s"
    );
    ensure!(
        (1.0..=65536.0).contains(&mib),
        "a memory limit of {mib} MiB is not from 1 to 65536 MiB"
    );
    Ok(Limits {
        time: TimeLimit::Seconds(seconds),
        memory_mib: mib.ceil() as u64,
        ..Limits::default()
    })
}

pub fn points(points: f64) -> Result<f64> {
    ensure!(
        (0.0..=1e9).contains(&points),
        "{points} points are not from 0 to 1000000000"
    );
    Ok(points)
}

/// These judges supply `testlib.h` themselves, so their problems seldom hold it.
pub fn with_shared_testlib(mut problem: Problem, findings: &mut Findings) -> Problem {
    let is_lacking = |program: &&PathBuf| {
        let has_its_own = program.with_file_name("testlib.h").exists();
        !has_its_own
            && files::read(program)
                .is_ok_and(|text| String::from_utf8_lossy(&text).contains("testlib.h"))
    };
    let Some(program) = problem.judging.programs().find(is_lacking) else {
        return problem;
    };
    let folder = files::resolve(&problem.folder);
    let mut folders = folder.ancestors().take(1 + SHARING_LEVELS);
    let shared_header = folders.find_map(|folder| files::child(folder, "testlib.h"));
    if shared_header.is_none() {
        findings.caveat(Remark::NoTestlib {
            program: program.clone(),
        });
    }
    problem.sources = SourceRules {
        shared_header,
        ..problem.sources
    };
    problem
}
