//! Joining the reports of a run's shards.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use crate::files::natural_order;
use crate::message::Remark;
use crate::outcome::{Finding, Report, ShardInfo, SubmissionResult};
use crate::text::some_of;

/// `parts` are reports with the names of their files.
pub fn merge(parts: Vec<(String, Report)>) -> Result<Report> {
    let run = ensure_one_whole_run(&parts)?;
    let differences = differences(&parts);
    let mut parts: Vec<Report> = parts.into_iter().map(|(_, part)| part).collect();
    parts.sort_by_key(|part| part.shard.as_ref().map(|shard| shard.index));
    let mut whole = Report {
        shard: None,
        ..parts.remove(0)
    };
    add_new_findings(&mut whole, differences);
    for part in parts {
        absorb(&mut whole, part);
    }
    whole.results.sort_by(|a, b| {
        natural_order(&a.contestant, &b.contestant)
            .then_with(|| natural_order(&a.problem, &b.problem))
    });
    ensure_each_pair_once(&whole.results, run.pairs)?;
    Ok(whole)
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

fn absorb(whole: &mut Report, part: Report) {
    whole.results.extend(part.results);
    add_new_findings(whole, part.findings);
    for (known, other) in whole.problems.iter_mut().zip(part.problems) {
        known.time_limit = known.time_limit.or(other.time_limit);
    }
    // The run as a whole had only the layers that every host had.
    let layers = whole
        .host
        .sandbox
        .take()
        .into_iter()
        .chain(part.host.sandbox);
    whole.host.sandbox = layers.reduce(|a, b| &a & &b);
    whole.host.toolchains.extend(part.host.toolchains);
}

fn add_new_findings(whole: &mut Report, findings: Vec<Finding>) {
    for finding in findings {
        if !whole.findings.contains(&finding) {
            whole.findings.push(finding);
        }
    }
}

fn ensure_each_pair_once(sorted: &[SubmissionResult], pairs: usize) -> Result<()> {
    let has_repeat = sorted
        .windows(2)
        .any(|two| two[0].contestant == two[1].contestant && two[0].problem == two[1].problem);
    ensure!(
        sorted.len() == pairs && !has_repeat,
        "the shards do not add up to the {pairs} results of a whole run"
    );
    Ok(())
}

/// What was not the same on all the hosts.
fn differences(parts: &[(String, Report)]) -> Vec<Finding> {
    let mut topics = BTreeMap::<String, BTreeMap<String, Vec<&str>>>::new();
    for (file, part) in parts {
        for (topic, value) in conditions(part) {
            let files_by_value = topics.entry(topic).or_default();
            files_by_value.entry(value).or_default().push(file);
        }
    }
    let mut findings = Vec::new();
    for (topic, files_by_value) in topics {
        if files_by_value.len() > 1 {
            let values = files_by_value
                .iter()
                .map(|(value, files)| format!("{value} in {}", some_of(files)))
                .collect();
            findings.push(Finding::warning_of_run(Remark::HostsDiffered {
                topic,
                values,
            }));
        }
    }
    findings
}

/// The conditions that a shard ran under, each as a topic and its value.
fn conditions(part: &Report) -> Vec<(String, String)> {
    let host = &part.host;
    let mut conditions = vec![("judge".to_owned(), host.judge.clone())];
    if let Some(layers) = &host.sandbox {
        let layers = Vec::from_iter(layers.iter().cloned()).join(" + ");
        conditions.push(("sandbox".to_owned(), layers));
    }
    for (language, version) in &host.toolchains {
        conditions.push((format!("toolchain for {language}"), version.clone()));
    }
    for problem in &part.problems {
        if let Some(seconds) = problem.time_limit {
            let topic = format!("time limit for {}", problem.name);
            conditions.push((topic, format!("{seconds} s")));
        }
    }
    conditions
}
