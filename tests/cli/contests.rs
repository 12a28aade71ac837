//! Recipes, subtasks and trust in the jury.

use crate::fixtures::SUM_PY;
use crate::workspace::{Workspace, assert_has, has};

const GROUPS: &str = "validator = 'validate.py'
[[group]]
name = 'small'
points = 30
generate = ['make.py 5', 'make.py 9']
[[group]]
name = 'large'
points = 70
generate = ['make.py 500']
";
const VALIDATOR: &str =
    "import sys\nassert int(input().split()[0]) <= (10 if 'small' in sys.argv else 1000)";
const FIRST_DIGIT_ONLY: &str = "a, b = input().split()\nprint(int(a[0]) + int(b))";

/// A sum problem whose generator prints its argument and its seed.
fn contest(settings: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.problem("p", settings, &[("sample", "1 2\n", "3\n")]);
    workspace.write_all(
        "problems/p",
        &[
            (
                "make.py",
                "import sys\nprint(int(sys.argv[1]), sys.argv[2])",
            ),
            ("validate.py", VALIDATOR),
            ("submissions/accepted/a.py", SUM_PY),
        ],
    );
    workspace
}

fn mazes(settings: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.problem("p", settings, &[("cases/sample", "2 2\n00\n00\n", "")]);
    workspace
}

/// Each secret case's name and input, in name order.
fn secret_cases(workspace: &Workspace, flags: &str) -> Vec<(String, String)> {
    workspace.write("submissions/s/p/sample.out", "0");
    let results = workspace.grade(&format!("--reveal cases {flags}"), 0);
    let revealed = results.json["problems"][0]["revealed"].as_array().unwrap();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let mut cases: Vec<_> = revealed
        .iter()
        .map(|case| (text(&case["name"]), text(&case["input"])))
        .collect();
    cases.sort();
    cases
}

#[test]
fn recipes_make_the_cases_of_their_groups() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest(GROUPS);
    workspace.run("verify --strict", 0);
    let results = workspace.expect(&[("s", "p.py", FIRST_DIGIT_ONLY, "WA")]);
    assert_eq!(results.of("s")["score"], 30);
    assert_eq!(results.cases("s", "verdict"), "AC AC AC WA");
}

#[test]
fn a_case_keeps_its_name_and_seed_whatever_the_other_lines_are() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest("generate = ['make.py 5', 'make.py 9']");
    let before = secret_cases(&workspace, "");
    let more = "generate = ['make.py 1', 'make.py  9', 'make.py 5', 'make.py 5']";
    workspace.write("problems/p/problem.toml", more);
    let mut after = secret_cases(&workspace, "--no-cache");
    assert!(before.iter().all(|case| after.contains(case)), "{after:?}");
    after.sort_by(|a, b| a.1.cmp(&b.1));
    after.dedup_by(|a, b| a.1 == b.1);
    assert_eq!(after.len(), 4);
}

#[test]
fn only_changed_lines_run_again() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest("generate = ['make.py 5', 'make.py 9']");
    let clock = "import time\nprint(time.time_ns(), 1)";
    workspace.write("problems/p/make.py", clock);
    let before = secret_cases(&workspace, "");
    let changed = "generate = ['make.py 5', 'make.py 8']";
    workspace.write("problems/p/problem.toml", changed);
    let after = secret_cases(&workspace, "");
    assert_eq!(before.iter().filter(|case| after.contains(case)).count(), 1);
}

#[test]
fn a_recipe_that_fails_is_a_judge_error_that_students_do_not_read() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = contest("generate = [\n'make.py 5',\n'make.py many']");
    let results = workspace.expect(&[("s", "p.py", SUM_PY, "JE")]);
    assert_has(
        &results.said,
        &["problem.toml:3: `make.py many`", "ValueError"],
    );
    workspace.run("grade --feedback notes --reveal cases", 2);
    assert!(!workspace.read("notes/s.txt").contains("many"));
    workspace.run("grade --dry-run", 0);

    workspace.write("problems/p/problem.toml", "\ngenerate = ['made.py']");
    assert_has(&workspace.run("verify", 2), &["problem.toml:2: `made.py`"]);
}

#[test]
fn a_validator_is_told_each_group_of_a_case() {
    if !has(&["python3"]) {
        return;
    }
    let shared = GROUPS.replace("points = 30", "points = 30\ncases = 'large/*'");
    let said = contest(&shared).run("verify", 1);
    assert_has(&said, &["`make.py 500` in group `small` fails"]);
}

#[test]
fn built_in_mazes_need_a_secret_and_keep_to_their_group() {
    let table = "[maze]\nmax_size = 30\n[[group]]\nname = 'small'\npoints = 9\nmax_size = 6\n";
    let lines = "generate = ['perfect', 'random 3x5']";
    let workspace = mazes(&format!("{table}{lines}"));
    assert_has(&workspace.run("verify", 2), &["`seed = "]);

    workspace.write(
        "problems/p/problem.toml",
        format!("seed = 1\n{table}{lines}"),
    );
    let cases = secret_cases(&workspace, "");
    let mut sizes: Vec<&str> = cases.iter().map(|case| &case.1[..3]).collect();
    sizes.sort();
    assert_eq!(sizes, ["3 5", "6 6"]);

    workspace.write("problems/p/cases/small/1.in", "1 7\n0000000\n");
    assert_has(
        &workspace.run("verify", 1),
        &["`max_size` of group `small`"],
    );
}

#[test]
fn nobody_gets_a_score_while_a_group_is_empty() {
    let workspace = Workspace::with_sum("[[group]]\nname = 'large'\npoints = 9");
    let results = workspace.expect(&[("s", "p/1.out", "3", "JE")]);
    assert_has(&results.said, &["problem.toml:1: group `large`: no case"]);
}
