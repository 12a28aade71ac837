//! Counterexamples, and what a note shows.

use crate::workspace::{Workspace, assert_has, has};

const SECRET: &str = "4 5\n01000\n01010\n01010\n00010\n";
const NEVER_UP: &str = "rows, cols = map(int, input().split())
grid = [input() for _ in range(rows)]
steps = {(0, 0): 0}
queue = [(0, 0)]
for r, c in queue:
    for cell in (r + 1, c), (r, c - 1), (r, c + 1):
        if 0 <= cell[0] < rows and 0 <= cell[1] < cols and grid[cell[0]][cell[1]] == '0' and cell not in steps:
            steps[cell] = steps[r, c] + 1
            queue.append(cell)
print(steps.get((rows - 1, cols - 1), -1))";

fn maze_class() -> Workspace {
    let workspace = Workspace::new();
    let cases = [("sample", "1 2\n00\n", ""), ("winding", SECRET, "")];
    workspace.problem(
        "p",
        "[maze]\noutput = '{steps}'\npromises = ['path', 'open-ends']",
        &cases,
    );
    workspace.write("submissions/ann/p.py", NEVER_UP);
    workspace
}

#[test]
fn a_counterexample_really_fails_keeps_the_promises_and_is_no_secret() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = maze_class();
    assert!(workspace.grade("", 0).of("ann")["counterexample"].is_null());
    let results = workspace.grade("--feedback notes", 0);
    let example = &results.of("ann")["counterexample"];
    let input = example["input"].as_str().unwrap();
    assert!(input != SECRET && input.len() <= SECRET.len(), "{input}");
    assert_eq!(example["output"].as_str().unwrap().trim(), "-1");
    workspace.write("example.in", input);
    let answer = workspace.run("solve p example.in", 0);
    assert!(answer != "-1\n" && example["expected"].as_str().unwrap().trim() == answer.trim());
    assert_has(
        &workspace.read("notes/ann.txt"),
        &["A small input", "a right path", "Passed 1 of 2 cases."],
    );
    let again = workspace.grade("--feedback notes --no-cache -j 1", 0);
    assert_eq!(&again.of("ann")["counterexample"], example);
}

#[test]
fn a_generator_gives_the_shortest_failing_input_that_is_no_secret() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem("p", "generator = 'gen.py'", &[("1", "5\n", "10\n")]);
    workspace.write(
        "problems/p/gen.py",
        "import sys\nprint(int(sys.argv[1]) % 9)",
    );
    workspace.write(
        "problems/p/submissions/accepted/a.py",
        "print(2 * int(input()))",
    );
    workspace.write("submissions/ann/p.py", "print(min(8, 2 * int(input())))");
    let results = workspace.grade("--feedback notes", 0);
    assert_eq!(
        results.of("ann")["counterexample"]["input"]
            .as_str()
            .unwrap()
            .trim(),
        "6"
    );

    workspace.write("problems/p/gen.py", "raise SystemExit('broken')");
    assert_has(
        &workspace.run("grade --feedback notes", 0),
        &["counterexamples failed", "broken"],
    );
}

#[test]
fn each_level_reveals_more_of_a_secret_case() {
    let workspace = Workspace::new();
    workspace.problem("p", "", &[("1", "555666 1\n", "555667\n")]);
    workspace.write("submissions/ann/p/1.out", "1\n");
    for (level, shown) in [
        ("verdicts", [false, false]),
        ("reasons", [true, false]),
        ("cases", [true, true]),
    ] {
        workspace.run(
            &format!("grade --feedback notes --gradescope g.json --reveal {level}"),
            0,
        );
        for text in [workspace.read("notes/ann.txt"), workspace.read("g.json")] {
            assert_eq!(
                ["555667", "555666"].map(|part| text.contains(part)),
                shown,
                "{text}"
            );
        }
    }
}

#[test]
fn notes_can_be_in_chinese_while_results_stay_in_english() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = maze_class();
    // The second run takes its messages from the cache, and replaces a note in Chinese.
    for _ in 0..2 {
        let results = workspace.grade("--feedback notes --locale zh-CN", 0);
        assert_has(
            results.of("ann")["counterexample"]["message"]
                .as_str()
                .unwrap(),
            &["expected"],
        );
        assert_has(
            &workspace.read("notes/ann.txt"),
            &["总分", "答案错误", "墙", "你的输出"],
        );
    }
    assert_has(&workspace.run("grade --locale fr", 2), &["en, zh-CN"]);
}
