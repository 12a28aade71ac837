//! ICPC and Polygon packages keep their own rules.

use crate::fixtures::{SUM_PY, zip};
use crate::workspace::{Workspace, assert_has, has};

/// Each case's input and answer is its name's last character.
fn package(settings: &str, cases: &[&str], files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.yaml", settings);
    for case in cases {
        let text = format!("{}\n", &case[case.len() - 1..]);
        workspace.write_all("problems/p/data", &[(&format!("{case}.in"), &text), (&format!("{case}.ans"), &text)]);
    }
    workspace.write_all("problems/p", files);
    workspace
}

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 2}\n";
const ECHO: &str = "print(input())";
const FAILS_ON_B: &str = "print(input().replace('b', '?').upper())";

#[test]
fn legacy_subtasks_stop_and_score_by_their_flags() {
    if !has(&["python3"]) {
        return;
    }
    let files = [
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("data/secret/g1/testdata.yaml", "on_reject: break\naccept_score: 70\ngrader_flags: min"),
        ("data/secret/g2/testdata.yaml", "accept_score: 30\ngrader_flags: avg"),
        ("submissions/accepted/a.py", ECHO),
        ("submissions/partially_accepted/a.py", FAILS_ON_B),
        ("submissions/other/tagged.py", "# @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT\nprint()"),
    ];
    let workspace = package(
        "type: scoring\nlimits:\n  time_multiplier: 1",
        &["sample/b", "secret/g1/10b", "secret/g1/2a", "secret/g2/c", "secret/g2/d"],
        &files,
    );
    assert_has(&workspace.run("verify", 0), &["gives a time limit of 1 s", "tagged.py"]);
    let results = workspace.expect(&[("a", "p.py", FAILS_ON_B, "WA")]);
    assert_eq!(
        (results.cases("a", "verdict").as_str(), &results.of("a")["score"]),
        ("WA WA SKIPPED AC AC", &30.into())
    );
}

#[test]
fn a_custom_grader_and_a_scripted_validator_decide() {
    if !has(&["python3", "cc"]) {
        return;
    }
    let files = [
        (".timelimit", "1.5\n"),
        ("data/testdata.yaml", "grading: custom\ngrader_flags: 10"),
        (
            "graders/grade.py",
            "import sys\nprint('AC', int(sys.argv[1]) + sum(float(line.split()[1]) for line in sys.stdin))",
        ),
        ("output_validators/v/build", "#!/bin/sh\nset -e\ncc -o run v.c\nchmod +x run"),
        (
            "output_validators/v/v.c",
            "#include <stdio.h>\nint main() { fputs(\"2.5\", fopen(\"feedback/score.txt\", \"w\")); return 42; }",
        ),
    ];
    let results = package("type: scoring\nvalidation: custom score", &["secret/a", "secret/b"], &files)
        .expect(&[("a", "p.py", ECHO, "AC")]);
    assert_eq!((&results.of("a")["score"], &results.json["problems"][0]["time_limit"]), (&25.into(), &1.5.into()));
}

#[test]
fn current_groups_arguments_includes_and_expectations() {
    if !has(&["python3"]) {
        return;
    }
    let files = [
        ("data/secret/g1/test_group.yaml", "max_score: 40\nscore_aggregation: sum"),
        ("data/secret/g2/test_group.yaml", "max_score: 10"),
        ("data/secret/g3/test_group.yaml", "max_score: 50\nrequire_pass: secret/g2"),
        ("data/secret/g1/a.yaml", "args: [extra.txt]"),
        ("data/secret/g1/a.files/extra.txt", "a"),
        (
            "include/python3/main.py",
            "import sys, mine\nassert {{limit}} == int(open('seven.txt').read())\nprint(mine.f(open(sys.argv[1]).read() if sys.argv[1:] else input()))",
        ),
        ("include/python3/seven.txt", "7"),
        ("submissions/accepted/mine.py", "def f(x): return x"),
        ("submissions/partial/mine.py", "def f(x): return x.replace('b', '?')"),
        ("submissions/submissions.yaml", "partial/*.{py,c}:\n  score: 20\n  secret/g1:\n    required: [WA]\n"),
    ];
    let workspace = package(
        &format!("{CURRENT}type: scoring\nconstants: {{limit: 7}}"),
        &["secret/g1/a", "secret/g1/b", "secret/g2/b", "secret/g3/c"],
        &files,
    );
    assert_has(&workspace.run("verify", 0), &["20 .WW_"]);
    assert_eq!(workspace.run("solve p problems/p/data/secret/g3/c.in", 0), "c\n");
    workspace.write("problems/p/submissions/submissions.yaml", "partial:\n  secret/g2:\n    permitted: [AC]\n");
    assert_has(&workspace.run("verify", 1), &["may get only AC in secret/g2"]);
}

#[test]
fn passes_share_feedback_and_are_limited() {
    if !has(&["python3"]) {
        return;
    }
    let validator = "import os, sys\nsaid, folder = input(), sys.argv[3]
if said == 'again' or not os.path.exists(folder + 'seen'):\n    open(folder + 'seen', 'w'); open(folder + 'nextpass.in', 'w').write('second\\n'); sys.exit(42)
sys.exit(42 if said == 'second' == open(sys.argv[1]).read().strip() else 43)";
    let workspace =
        package(&format!("{CURRENT}type: multi-pass"), &["secret/a"], &[("output_validator/v.py", validator)]);
    workspace.expect(&[
        ("echo", "p.py", ECHO, "AC"),
        ("fixed", "p.py", "print('a')", "WA"),
        ("endless", "p.py", "print('again')", "JE"),
    ]);
}

#[test]
fn what_is_not_supported_is_named() {
    for (settings, file, named) in [
        ("problem_format_version: 2099-01", ("x", ""), "2099-01"),
        ("validator_flags: fuzzy", ("x", ""), "`fuzzy`"),
        (CURRENT, ("static_validator/v.py", ""), "static validators"),
        ("", ("data/testdata.yaml", "scoring: {score: 1}"), "`scoring`"),
    ] {
        assert_has(&package(settings, &["secret/a"], &[file]).run("verify", 2), &[named]);
    }
}

#[test]
fn a_zipped_polygon_package_scores_its_groups() {
    if !has(&["python3"]) {
        return;
    }
    let xml = r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test group="a" points="30" sample="true"/><test group="b" points="70"/></tests>
        <groups><group name="a" points-policy="each-test"/><group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group></groups>
        </testset></judging><assets><checker type="testlib"><source path="files/check.py"/></checker>
        <solutions><solution tag="main"><source path="sum.py"/></solution></solutions></assets></problem>"#;
    let checker = "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())";
    let files = [
        ("problem.xml", xml),
        ("files/check.py", checker),
        ("sum.py", SUM_PY),
        ("tests/01", "1 2\r\n"),
        ("tests/01.a", "3\r\n"),
        ("tests/02", "2 2\r\n"),
        ("tests/02.a", "4\r\n"),
    ];
    let workspace = Workspace::new();
    workspace.write("problems/p-3$windows.zip", zip(&files.map(|(name, text)| (name, text.as_bytes()))));
    workspace.run("verify", 0);
    let results = workspace.expect(&[("first", "p.py", "print(3)", "WA"), ("second", "p.py", "print(4)", "WA")]);
    assert_eq!(results.rows(&["problem", "score"]), ["p 30", "p 0"]);
}

#[test]
fn students_see_the_team_message_and_not_the_judges() {
    if !has(&["python3"]) {
        return;
    }
    let validator = "import sys\nfor who in 'judge', 'team': open(f'{sys.argv[3]}{who}message.txt', 'w').write(f'for-{who}')\nsys.exit(int(input()))";
    let workspace = package(CURRENT, &["sample/a"], &[("output_validator/v.py", validator)]);
    assert_has(
        &workspace
            .expect(&[("right", "p/a.out", "42", "AC"), ("wrong", "p/a.out", "43", "WA")])
            .cases("wrong", "message"),
        &["for-judge"],
    );
    workspace.run("grade --feedback notes", 0);
    assert!(
        ["right", "wrong"]
            .map(|name| workspace.read(&format!("notes/{name}.txt")))
            .iter()
            .all(|text| text.contains("for-team") && !text.contains("for-judge"))
    );
}
