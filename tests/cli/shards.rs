//! Shards add up to one run.

use crate::fixtures::TUTORIAL_MAZE;
use crate::workspace::{Workspace, assert_has};

#[test]
fn merged_reports_equal_those_of_one_run_and_nothing_else_merges() {
    let workspace = Workspace::with_sum("");
    workspace.problem("q", "[maze]", &[("sample", TUTORIAL_MAZE, "")]);
    for number in 0..7 {
        workspace.write_all(
            &format!("submissions/s{number}"),
            &[
                ("p/1.out", &number.to_string()),
                ("q/sample.out", "3 DRD"),
                ("stray.pdf", ""),
            ],
        );
    }
    let reports = |to: &str| {
        format!(
            "--json {to}/r.json --csv {to}/r.csv --junit {to}/r.xml --html {to}/site --feedback {to}/notes"
        )
    };
    let said = workspace.run(&format!("grade {}", reports("one")), 0);
    (1..=3).for_each(|shard| {
        drop(workspace.run(&format!("grade --shard {shard}/3 --json {shard}.json"), 0))
    });
    assert_eq!(
        [1, 2, 3].map(|shard| workspace.json(&format!("{shard}.json"))["results"]
            .as_array()
            .unwrap()
            .len()),
        [5, 5, 4]
    );
    assert_eq!(
        workspace.run(
            &format!("merge 2.json 3.json 1.json {}", reports("merged")),
            0
        ),
        said
    );
    assert!(
        workspace
            .command("diff")
            .args(["-r", "one", "merged"])
            .status()
            .unwrap()
            .success()
    );

    workspace.write(
        "other-host.json",
        workspace
            .read("3.json")
            .replace("\"judge\":\"", "\"judge\":\"old "),
    );
    assert_has(
        &workspace.run("merge 1.json 2.json other-host.json", 0),
        &["the hosts differed"],
    );
    workspace.write("submissions/s0/p/1.out", "3");
    workspace.run("grade --shard 3/3 --json late.json", 0);
    for (files, cause) in [
        ("1.json 2.json", "missing: 3/3"),
        ("1.json 1.json", "repeats"),
        ("one/r.json", "--shard"),
        ("1.json 2.json late.json", "different submissions"),
    ] {
        assert_has(&workspace.run(&format!("merge {files}"), 2), &[cause]);
    }
}
