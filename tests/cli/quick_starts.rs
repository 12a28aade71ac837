//! Each way of saving time, held against the plain way.

mod endless;
mod headers;
mod java;
mod large_answers;
mod python;

use serde_json::Value;

use crate::workspace::{Expected, Results, Workspace};

/// Grades the table the usual way, then with `plain_settings` in mazejudge.toml, and checks that
/// nothing but the measurements differs. Returns the usual results and the plain ones.
fn expect_as_plain(
    workspace: &Workspace,
    plain_settings: &str,
    table: &[Expected],
) -> [Results; 2] {
    let usual = workspace.expect(table);
    workspace.write("mazejudge.toml", plain_settings);
    let plain = workspace.expect(table);
    for (usual, plain) in usual.all().iter().zip(plain.all()) {
        assert_eq!(without_measurements(usual), without_measurements(plain));
    }
    [usual, plain]
}

fn without_measurements(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_measurements).collect(),
        Value::Object(fields) => fields
            .iter()
            // How much a run has printed when a limit stops it is a matter of timing too.
            .filter(|(name, _)| *name != "detail" || !was_stopped(value))
            .filter(|(name, _)| !name.ends_with("_ms") && !name.ends_with("_kib"))
            .map(|(name, value)| (name.clone(), without_measurements(value)))
            .collect(),
        other => other.clone(),
    }
}

fn was_stopped(case: &Value) -> bool {
    ["TLE", "MLE", "OLE"]
        .iter()
        .any(|verdict| case["verdict"] == *verdict)
}

/// One measurement of each of a contestant's cases.
fn figures(results: &Results, contestant: &str, field: &str) -> Vec<u64> {
    let words = results.cases(contestant, field);
    words.split(' ').map(|word| word.parse().unwrap()).collect()
}

fn largest_cache_entry(workspace: &Workspace) -> u64 {
    let entries = workspace.path(".cache/mazejudge").read_dir().unwrap();
    let sizes = entries.map(|entry| entry.unwrap().metadata().unwrap().len());
    sizes.max().unwrap()
}
