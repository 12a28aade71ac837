//! Accepting large answer files without holding them.

use crate::fixtures::{tar_gz, utf16, zip};
use crate::workspace::{JUDGE, Workspace, assert_has};

fn numbers(count: u32, line_end: &str) -> String {
    (0..count).map(|n| format!("{n} 迷{line_end}")).collect()
}

#[test]
fn a_large_answer_gets_the_verdict_of_a_small_one() {
    for (settings, respaced) in [("", "AC"), ("compare = 'lines'", "WA")] {
        for count in [10, 150_000] {
            let workspace = Workspace::new();
            let answer = numbers(count, "\n");
            workspace.problem("p", settings, &[("1", "", &answer)]);
            let windows = format!("\u{feff}{}\r\n", numbers(count, " \r\n"));
            workspace.write("submissions/utf16/p/1.out", utf16(&answer));
            workspace.write(
                "submissions/zipped.zip",
                zip(&[("p/1.out", windows.as_bytes())]),
            );
            workspace.write(
                "submissions/tarred.tgz",
                tar_gz(&[("p/1.out", windows.as_bytes())]),
            );
            let results = workspace.expect(&[
                ("windows", "p/1.out", &windows, "AC"),
                ("respaced", "p/1.out", &numbers(count, "\n\n"), respaced),
                ("longer", "p/1.out", &format!("{answer}1"), "WA"),
                ("shorter", "p/1.out", &numbers(count - 1, "\n"), "WA"),
                ("joined", "p/1.out", &answer.replacen(' ', "", 1), "WA"),
            ]);
            for name in ["utf16", "zipped", "tarred"] {
                assert_eq!(results.of(name)["verdict"], "AC", "{name}");
            }
            let place = format!("line {}: expected the end", count + 1);
            assert_has(&results.cases("longer", "message"), &[&place]);
        }
    }
}

#[test]
fn a_right_answer_needs_less_memory_than_its_size() {
    let workspace = Workspace::new();
    let line = "1234567".repeat(1000);
    workspace.problem("p", "", &[("1", "", &format!("{line}\n").repeat(6000))]);
    workspace.write("submissions/a/p/1.out", format!("{line} \r\n").repeat(6000));
    let script = "ulimit -d 35000 && exec \"$0\" grade -j1 --must-pass";
    let output = workspace
        .command("sh")
        .args(["-c", script, JUDGE])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}
