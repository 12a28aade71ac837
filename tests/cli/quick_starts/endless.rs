//! Stopping endless loops sooner.

use super::figures;
use crate::fixtures::sum_c;
use crate::workspace::{Workspace, has};

/// The input says for how many milliseconds the program is to run.
fn workspace_with(milliseconds: &[u32]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.toml", "time_limit = 0.4");
    for (case, time) in milliseconds.iter().enumerate() {
        workspace.write(&format!("problems/p/{case}.in"), format!("{time} 1 2\n"));
        workspace.write(&format!("problems/p/{case}.ans"), "3\n");
    }
    let program = sum_c("int ms; scanf(\"%d\", &ms); spin(ms / 1000.0);");
    workspace.write("submissions/a/p.c", program);
    workspace
}

#[test]
fn an_endless_loop_gets_the_whole_margin_first_and_always_the_whole_limit() {
    if !has(&["cc"]) {
        return;
    }
    let results = workspace_with(&[9000, 9000, 0, 360]).grade("-j1", 0);
    assert_eq!(results.cases("a", "verdict"), "TLE TLE AC AC");
    let times = figures(&results, "a", "cpu_ms");
    assert!(times[0] >= 600 && times[1] > 400, "{times:?}");
}

#[test]
fn a_slow_program_and_the_authors_own_keep_the_whole_margin() {
    if !has(&["cc"]) {
        return;
    }
    let slow = workspace_with(&[200, 9000, 9000]);
    assert!(figures(&slow.grade("-j1", 0), "a", "cpu_ms")[2] >= 600);

    let authors = workspace_with(&[9000, 9000]);
    authors.write(
        "problems/p/submissions/time_limit_exceeded/p.c",
        authors.read("submissions/a/p.c"),
    );
    assert!(figures(&authors.grade("-j1", 0), "a", "cpu_ms")[1] >= 600);
}
