//! Results files of the first release still open.

use crate::workspace::Workspace;

#[test]
fn old_shards_merge_into_the_old_results() {
    let workspace = Workspace::new();
    workspace.copy_from_project(&["tests/cli/data/format-1"]);
    workspace.run("merge format-1/shard-1.json format-1/shard-2.json --baseline format-1/results.json --json new.json", 0);
    let [old, new] = ["format-1/results.json", "new.json"].map(|file| workspace.json(file));
    let old_results = old["results"].as_array().unwrap();
    assert!(!old_results.is_empty());
    for (index, old_result) in old_results.iter().enumerate() {
        for field in ["contestant", "problem", "verdict", "score", "message"] {
            assert_eq!(new["results"][index][field], old_result[field], "{field}");
        }
    }
}
