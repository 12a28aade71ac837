//! One machine's part of a run, and the digests that tell which run that is.

use std::fs::File;
use std::str::FromStr;

use anyhow::Result;
use rayon::prelude::*;

use super::judge::Judge;
use crate::cache::Key;
use crate::files;
use crate::intake::{Student, StudentPlan};
use crate::outcome::ShardInfo;
use crate::problem::LoadedProblem;

#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Shard {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N, with I from 1 to N")
    }
}

/// The digests go by names and contents, never by place or date, so copies on other machines agree.
pub(super) fn describe(
    judge: &Judge,
    shard: Shard,
    problems: &[LoadedProblem],
    students: &[StudentPlan],
) -> Result<ShardInfo> {
    let of_problem = |problem: &LoadedProblem| {
        let mut paths = files::files_below(problem.folder()).unwrap_or_default();
        paths.extend(files::child(problem.folder(), ".timelimit"));
        let digest = |path: &std::path::PathBuf| File::open(path).and_then(Key::of_stream).ok();
        Key::of(&(
            &problem.name,
            paths
                .par_iter()
                .map(|path| (files::relative(path, problem.folder()), digest(path)))
                .collect::<Vec<_>>(),
        ))
    };
    let of_contestant = |contestant: &Student| {
        let entries = contestant.files.iter().map(|entry| {
            (
                &entry.path,
                entry
                    .content
                    .read(1 << 30)
                    .ok()
                    .flatten()
                    .map(|bytes| Key::of_bytes(&bytes)),
            )
        });
        Key::of(&(
            &contestant.name,
            contestant.late,
            entries.collect::<Vec<_>>(),
        ))
    };
    let rules = (
        judge.stops_early,
        judge.encoding.name(),
        judge.runner.languages.iter().collect::<Vec<_>>(),
    );
    Ok(ShardInfo {
        index: shard.index,
        count: shard.count,
        pairs: problems.len() * students.len(),
        problems: Key::of(&(rules, problems.iter().map(of_problem).collect::<Vec<_>>())).hex(),
        submissions: Key::of(
            &students
                .par_iter()
                .map(|planned| of_contestant(&planned.student))
                .collect::<Vec<_>>(),
        )
        .hex(),
    })
}
