//! The settings that decide how one case is judged.

use crate::fixtures::SUM_PY;
use crate::workspace::{Workspace, has};

#[test]
fn a_tolerance_forgives_small_errors_in_decimals_only() {
    let workspace = Workspace::new();
    workspace.problem("p", "tolerance = 0.01", &[("1", "-\n", "1000 0.5\n")]);
    workspace.expect(&[
        ("close", "p/1.out", "1000 0.505", "AC"),
        ("far", "p/1.out", "1000 0.52", "WA"),
        ("other-integer", "p/1.out", "1001 0.5", "WA"),
        ("no-number", "p/1.out", "1000 nan", "WA"),
    ]);
}

#[test]
fn an_exact_comparison_forgives_no_spacing() {
    let workspace = Workspace::new();
    workspace.problem("p", "compare = \"exact\"", &[("1", "-\n", "a b\n")]);
    workspace.expect(&[
        ("same", "p/1.out", "a b\n", "AC"),
        ("two-spaces", "p/1.out", "a  b\n", "WA"),
        ("no-line-end", "p/1.out", "a b", "WA"),
        ("windows", "p/1.out", "a b\r\n", "WA"),
    ]);
}

#[test]
fn a_doubtful_run_is_repeated_once_and_a_plain_failure_is_not() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem("p", "", &[("1", "1 2\n", "3\n")]);
    // A host that is short of memory kills programs in the same way.
    let killed = "os.kill(os.getpid(), 9)";
    let table = [
        (
            "killed-once",
            format!("if os.path.getsize(log) == 1: {killed}"),
            "AC",
            2,
        ),
        ("always-killed", killed.to_owned(), "RTE", 2),
        ("fails", "exit(1)".to_owned(), "RTE", 1),
    ];
    for (name, ending, ..) in &table {
        let log = workspace.path(name);
        let count = format!("import os\nlog = {log:?}\nwith open(log, 'a') as out: out.write('.')");
        workspace.write(
            &format!("submissions/{name}/p.py"),
            format!("{count}\n{ending}\n{SUM_PY}"),
        );
    }
    let results = workspace.grade("--no-sandbox", 0);
    for (name, _, verdict, runs) in table {
        assert_eq!(results.of(name)["verdict"], verdict, "{name}");
        assert_eq!(workspace.read(name).len(), runs, "{name}");
    }
}
