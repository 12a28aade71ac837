//! Splitting a run over machines, and joining the parts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::judge::Judge;
use crate::cache::Key;
use crate::files::{self, natural_order};
use crate::intake::{Student, StudentPlan};
use crate::message::Remark;
use crate::outcome::{Finding, Report, ShardInfo};
use crate::problem::LoadedProblem;
use crate::text::some_of;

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

/// Fails unless the parts are all the shards of one run. Returns what the first says of it.
fn ensure_one_whole_run(parts: &[(String, Report)]) -> Result<ShardInfo> {
    let shards = parts
        .iter()
        .map(|(file, part)| {
            part.shard
                .as_ref()
                .with_context(|| format!("{file} was not made with --shard"))
        })
        .collect::<Result<Vec<_>>>()?;
    let first = *shards.first().context("there is nothing to merge")?;
    let first_file = &parts[0].0;
    let mut seen = BTreeSet::new();
    for (shard, (file, _)) in shards.iter().zip(parts) {
        ensure!(
            shard.count == first.count,
            "{file} is one of {} shards, but {first_file} is one of {}",
            shard.count,
            first.count
        );
        ensure!(
            shard.problems == first.problems,
            "{file} and {first_file} were made from different problems or settings"
        );
        ensure!(
            shard.submissions == first.submissions,
            "{file} and {first_file} were made from different submissions"
        );
        ensure!(
            seen.insert(shard.index),
            "{file} repeats shard {}/{}",
            shard.index,
            shard.count
        );
    }
    let missing: Vec<String> = (1..=first.count)
        .filter(|index| !seen.contains(index))
        .take(1000)
        .map(|index| format!("{index}/{}", first.count))
        .collect();
    ensure!(
        missing.is_empty(),
        "shards are missing: {}",
        some_of(&missing)
    );

    Ok(first.clone())
}

/// `parts` are reports with the names of their files.
pub fn merge(parts: Vec<(String, Report)>) -> Result<Report> {
    let first = ensure_one_whole_run(&parts)?;
    let mut findings = differences(&parts);
    let mut parts: Vec<Report> = parts.into_iter().map(|(_, part)| part).collect();
    parts.sort_by_key(|part| part.shard.as_ref().map(|shard| shard.index));
    let mut whole = Report {
        shard: None,
        ..parts.remove(0)
    };
    for part in parts {
        whole.results.extend(part.results);
        findings.extend(part.findings);
        whole
            .problems
            .iter_mut()
            .zip(part.problems)
            .for_each(|(known, other)| known.time_limit = known.time_limit.or(other.time_limit));
        whole.host.sandbox = whole
            .host
            .sandbox
            .into_iter()
            .chain(part.host.sandbox)
            .reduce(|a, b| &a & &b);
        whole.host.toolchains.extend(part.host.toolchains);
    }
    for finding in findings {
        if !whole.findings.contains(&finding) {
            whole.findings.push(finding);
        }
    }
    whole.results.sort_by(|a, b| {
        natural_order(&a.contestant, &b.contestant)
            .then_with(|| natural_order(&a.problem, &b.problem))
    });
    let count = whole.results.len();
    whole
        .results
        .dedup_by(|a, b| (&a.contestant, &a.problem) == (&b.contestant, &b.problem));
    ensure!(
        count == first.pairs && whole.results.len() == count,
        "the shards do not add up to the {} results of a whole run",
        first.pairs
    );
    Ok(whole)
}

/// What was not the same on all the hosts.
fn differences(parts: &[(String, Report)]) -> Vec<Finding> {
    let mut values = BTreeMap::<String, BTreeMap<String, Vec<&str>>>::new();
    for (file, part) in parts {
        let host = &part.host;
        let sandbox = host.sandbox.iter().map(|layers| {
            (
                "sandbox".to_owned(),
                Vec::from_iter(layers.iter().cloned()).join(" + "),
            )
        });
        let toolchains = host
            .toolchains
            .iter()
            .map(|(language, version)| (format!("toolchain for {language}"), version.clone()));
        let limits = part.problems.iter().filter_map(|problem| {
            Some((
                format!("time limit for {}", problem.name),
                format!("{} s", problem.time_limit?),
            ))
        });
        for (topic, value) in sandbox
            .chain(toolchains)
            .chain(limits)
            .chain([("judge".to_owned(), host.judge.clone())])
        {
            values
                .entry(topic)
                .or_default()
                .entry(value)
                .or_default()
                .push(file);
        }
    }
    let differing =
        values
            .into_iter()
            .filter(|(_, found)| found.len() > 1)
            .map(|(topic, found)| {
                let found: Vec<String> = found
                    .iter()
                    .map(|(value, files)| format!("{value} in {}", some_of(files)))
                    .collect();
                Finding::warning_of_run(Remark::HostsDiffered {
                    topic,
                    values: found,
                })
            });
    differing.collect()
}
