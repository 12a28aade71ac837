//! ICPC and Polygon packages keep their own rules.

use crate::fixtures::{SUM_PY, zip};
use crate::workspace::{Workspace, assert_has, has};

/// Each case's input and answer is its name's last character.
fn package(settings: &str, cases: &[&str], files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.yaml", settings);
    for case in cases {
        let text = format!("{}\n", &case[case.len() - 1..]);
        workspace.write_all(
            "problems/p/data",
            &[
                (&format!("{case}.in"), &text),
                (&format!("{case}.ans"), &text),
            ],
        );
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
        (
            "data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        ),
        (
            "data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted",
        ),
        (
            "data/secret/g1/testdata.yaml",
            "on_reject: break\naccept_score: 70\ngrader_flags: min",
        ),
        (
            "data/secret/g2/testdata.yaml",
            "accept_score: 30\ngrader_flags: avg",
        ),
        ("submissions/accepted/a.py", ECHO),
        ("submissions/partially_accepted/a.py", FAILS_ON_B),
        (
            "submissions/other/tagged.py",
            "# @EXPECTED_RESULTS@: WRONG-ANSWER, TIMELIMIT\nprint()",
        ),
    ];
    let workspace = package(
        "type: scoring\nlimits:\n  time_multiplier: 1",
        &[
            "sample/b",
            "secret/g1/10b",
            "secret/g1/2a",
            "secret/g2/c",
            "secret/g2/d",
        ],
        &files,
    );
    assert_has(
        &workspace.run("verify", 0),
        &["gives a time limit of 1 s", "tagged.py"],
    );
    let results = workspace.expect(&[("a", "p.py", FAILS_ON_B, "WA")]);
    assert_eq!(
        (
            results.cases("a", "verdict").as_str(),
            &results.of("a")["score"]
        ),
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
        (
            "output_validators/v/build",
            "#!/bin/sh\nset -e\ncc -o run v.c\nchmod +x run",
        ),
        (
            "output_validators/v/v.c",
            "#include <stdio.h>\nint main() { fputs(\"2.5\", fopen(\"feedback/score.txt\", \"w\")); return 42; }",
        ),
    ];
    let results = package(
        "type: scoring\nvalidation: custom score",
        &["secret/a", "secret/b"],
        &files,
    )
    .expect(&[("a", "p.py", ECHO, "AC")]);
    assert_eq!(
        (
            &results.of("a")["score"],
            &results.json["problems"][0]["time_limit"]
        ),
        (&25.into(), &1.5.into())
    );
}

#[test]
fn current_groups_arguments_includes_and_expectations() {
    if !has(&["python3"]) {
        return;
    }
    let files = [
        (
            "data/secret/g1/test_group.yaml",
            "max_score: 40\nscore_aggregation: sum",
        ),
        ("data/secret/g2/test_group.yaml", "max_score: 10"),
        (
            "data/secret/g3/test_group.yaml",
            "max_score: 50\nrequire_pass: secret/g2",
        ),
        ("data/secret/g1/a.yaml", "args: [extra.txt]"),
        ("data/secret/g1/a.files/extra.txt", "a"),
        (
            "include/python3/main.py",
            "import sys, mine\nassert {{limit}} == int(open('seven.txt').read())\nprint(mine.f(open(sys.argv[1]).read() if sys.argv[1:] else input()))",
        ),
        ("include/python3/seven.txt", "7"),
        ("submissions/accepted/mine.py", "def f(x): return x"),
        (
            "submissions/partial/mine.py",
            "def f(x): return x.replace('b', '?')",
        ),
        (
            "submissions/submissions.yaml",
            "partial/*.{py,c}:\n  score: 20\n  secret/g1:\n    required: [WA]\n",
        ),
    ];
    let workspace = package(
        &format!("{CURRENT}type: scoring\nconstants: {{limit: 7}}"),
        &["secret/g1/a", "secret/g1/b", "secret/g2/b", "secret/g3/c"],
        &files,
    );
    assert_has(&workspace.run("verify", 0), &["20 .WW_"]);
    assert_eq!(
        workspace.run("solve p problems/p/data/secret/g3/c.in", 0),
        "c\n"
    );
    workspace.write(
        "problems/p/submissions/submissions.yaml",
        "partial:\n  secret/g2:\n    permitted: [AC]\n",
    );
    assert_has(
        &workspace.run("verify", 1),
        &["may get only AC in secret/g2"],
    );
}

#[test]
fn passes_share_feedback_and_are_limited() {
    if !has(&["python3"]) {
        return;
    }
    let validator = "import os, sys\nsaid, folder = input(), sys.argv[3]
if said == 'again' or not os.path.exists(folder + 'seen'):\n    open(folder + 'seen', 'w'); open(folder + 'nextpass.in', 'w').write('second\\n'); sys.exit(42)
sys.exit(42 if said == 'second' == open(sys.argv[1]).read().strip() else 43)";
    let workspace = package(
        &format!("{CURRENT}type: multi-pass"),
        &["secret/a"],
        &[("output_validator/v.py", validator)],
    );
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
        (
            "",
            ("data/testdata.yaml", "scoring: {score: 1}"),
            "`scoring`",
        ),
    ] {
        assert_has(
            &package(settings, &["secret/a"], &[file]).run("verify", 2),
            &[named],
        );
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
    workspace.write(
        "problems/p-3$windows.zip",
        zip(&files.map(|(name, text)| (name, text.as_bytes()))),
    );
    workspace.run("verify", 0);
    let results = workspace.expect(&[
        ("first", "p.py", "print(3)", "WA"),
        ("second", "p.py", "print(4)", "WA"),
    ]);
    assert_eq!(results.rows(&["problem", "score"]), ["p 30", "p 0"]);
}

#[test]
fn students_see_the_team_message_and_not_the_judges() {
    if !has(&["python3"]) {
        return;
    }
    let validator = "import sys\nfor who in 'judge', 'team': open(f'{sys.argv[3]}{who}message.txt', 'w').write(f'for-{who}')\nsys.exit(int(input()))";
    let workspace = package(
        CURRENT,
        &["sample/a"],
        &[("output_validator/v.py", validator)],
    );
    assert_has(
        &workspace
            .expect(&[
                ("right", "p/a.out", "42", "AC"),
                ("wrong", "p/a.out", "43", "WA"),
            ])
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

#[test]
fn an_interactive_package_is_judged_and_keeps_its_files_private() {
    if !has(&["python3"]) {
        return;
    }
    let validator = "import sys\nprint('go', flush=True)\nsys.exit(42 if sys.stdin.readline().strip() == sys.argv[4] else 43)";
    let files = [
        ("output_validator/v.py", validator),
        ("data/test_group.yaml", "output_validator_args: [1.10]"),
        ("data/sample/a.in", "hidden-input\n"),
        ("data/sample/a.ans", "hidden-answer\n"),
        ("data/sample/a.interaction", "<go\n>a guess\n"),
    ];
    let workspace = package(
        &format!("{CURRENT}type: interactive"),
        &["secret/b"],
        &files,
    );
    workspace.expect(&[
        ("right", "p.py", "input(); print('1.10')", "AC"),
        ("wrong", "p.py", "input(); print('1.1')", "WA"),
        ("crashes", "p.py", "input(); 1 / 0", "RTE"),
    ]);
    workspace.run("grade --feedback notes", 0);
    let note = workspace.read("notes/wrong.txt");
    assert!(
        note.contains(">a guess") && !note.contains("hidden-"),
        "{note}"
    );
}

#[test]
fn a_legacy_interactor_talks_in_rounds_and_the_first_failure_counts() {
    if !has(&["python3"]) {
        return;
    }
    let validator = "import sys
secret = int(open(sys.argv[1]).read())
for _ in range(4):
    guess = sys.stdin.readline().strip()
    if guess == 'break': sys.exit(0)
    if not guess.isdigit(): sys.exit(43)
    print('=' if int(guess) == secret else '<' if secret < int(guess) else '>', flush=True)
    if int(guess) == secret: sys.exit(42)
sys.exit(43)";
    let bisects = "low, high = 0, 9
while True:
    guess = (low + high) // 2
    reply = input(f'{guess}\\n')
    if reply == '=': break
    low, high = (low, guess - 1) if reply == '<' else (guess + 1, high)";
    let counts_up = "for guess in range(10):\n    if input(f'{guess}\\n') == '=': break";
    let fails_when_done = format!("{bisects}\nexit(3)");
    let files = [(".timelimit", "2\n"), ("output_validators/v.py", validator)];
    let workspace = package(
        "validation: custom interactive",
        &["secret/2", "secret/9"],
        &files,
    );
    let results = workspace.expect(&[
        ("bisects", "p.py", bisects, "AC"),
        // It crashes too, but only on finding that the interactor has gone.
        ("counts-up", "p.py", counts_up, "WA"),
        ("fails-when-done", "p.py", &fails_when_done, "RTE"),
        ("says-nothing", "p.py", "pass", "WA"),
        (
            "overfills-the-pipe",
            "p.py",
            "print('0\\n' * 200_000)",
            "WA",
        ),
        ("breaks-the-interactor", "p.py", "print('break')", "JE"),
    ]);
    assert_eq!(results.cases("counts-up", "verdict"), "AC WA");
}

#[test]
fn a_legacy_input_validator_accepts_only_by_exit_code_42() {
    if !has(&["python3"]) {
        return;
    }
    let validator = "import sys\nsys.exit(42 if int(input()) <= int(sys.argv[1]) else 0)";
    let files = [
        (".timelimit", "2\n"),
        ("input_validators/at_most.py", validator),
        ("data/secret/testdata.yaml", "input_validator_flags: 7"),
        ("submissions/accepted/a.py", ECHO),
    ];
    let workspace = package("name: Echo", &["secret/2", "secret/7"], &files);
    workspace.run("verify", 0);
    workspace.write(
        "problems/p/data/secret/testdata.yaml",
        "input_validator_flags: 5",
    );
    let said = workspace.run("verify", 1);
    assert_has(
        &said,
        &["7.in fails the validator input_validators/at_most.py"],
    );
    assert!(!said.contains("2.in fails"), "{said}");
}

#[test]
fn input_validators_get_their_own_arguments_and_the_cases_files() {
    if !has(&["python3"]) {
        return;
    }
    let files = [
        (
            "input_validators/words.py",
            "import sys\nsys.exit(42 if input() in open('words.txt').read() else 43)",
        ),
        (
            "input_validators/flags.py",
            "import sys\nsys.exit(42 if sys.argv[1:] == ['1e-6', 'no', '010'] else 43)",
        ),
        (
            "data/secret/test_group.yaml",
            "input_validator_args: {flags: [1e-6, no, 010], words: []}",
        ),
        ("data/secret/a.files/words.txt", "a"),
        ("submissions/accepted/a.py", ECHO),
    ];
    let workspace = package(CURRENT, &["secret/a"], &files);
    workspace.run("verify --strict", 0);
    workspace.write("problems/p/data/secret/a.files/words.txt", "b");
    assert_has(
        &workspace.run("verify", 1),
        &["a.in fails the validator input_validators/words.py"],
    );
}

#[test]
fn students_see_hints_and_what_the_package_marks_as_theirs() {
    let files = [
        ("data/sample/a.ans", "for-the-validator\n"),
        ("data/sample/a.out", "for-show\n"),
        ("data/secret/b.yaml", "hint: think-again"),
        ("data/secret/b.in", "kept-secret\n"),
        ("data/secret/c.yaml", "full_feedback: yes"),
        ("data/secret/c.in", "made-public\n"),
    ];
    let workspace = package(CURRENT, &["sample/a", "secret/b", "secret/c"], &files);
    workspace.write_all("submissions/s/p", &[("b.out", "x"), ("c.out", "x")]);
    workspace.run("grade --feedback notes", 0);
    let note = workspace.read("notes/s.txt");
    assert_has(&note, &["for-show", "think-again", "made-public"]);
    assert!(
        !note.contains("for-the-validator") && !note.contains("kept-secret"),
        "{note}"
    );
}

#[test]
fn keys_without_effect_are_named() {
    for (settings, file, named) in [
        (
            "limits: {validation_output: 1}",
            ("x", ""),
            "`validation_output`",
        ),
        (
            "limits: {time_multipliers: {time_limit_to_tle: 2}}",
            ("x", ""),
            "`time_limit_to_tle`",
        ),
        ("scoring: {objective: min}", ("x", ""), "`objective: min`"),
        ("", ("domjudge-problem.ini", "points = 3"), "`points`"),
        (
            "",
            ("data/secret/test_group.yaml", "max_score: 1"),
            "test_group.yaml",
        ),
        (
            CURRENT,
            ("data/secret/a.yaml", "max_score: 1"),
            "`max_score`",
        ),
        (
            CURRENT,
            ("data/secret/a.yaml", "input_validator_args: {nobody: [x]}"),
            "nobody",
        ),
        (
            CURRENT,
            ("submissions/submissions.yaml", "nothing/*: {score: 1}"),
            "`nothing/*`",
        ),
    ] {
        assert_has(
            &package(settings, &["secret/a"], &[file]).run("verify", 0),
            &[named, "not supported"],
        );
    }
}

#[test]
fn only_judged_cases_earn_the_score_for_a_rejection() {
    if !has(&["python3"]) {
        return;
    }
    let settings = "type: scoring\nscoring: {on_reject: grade, accept_score: 10, reject_score: 4}";
    let workspace = package(
        settings,
        &["secret/a", "secret/b", "secret/c"],
        &[(".timelimit", "2")],
    );
    workspace.write("submissions/s/p.py", FAILS_ON_B);
    assert_eq!(
        workspace.grade("", 0).rows(&["score", "max_score"]),
        ["24 30"]
    );
    assert_eq!(workspace.grade("--fail-fast", 0).rows(&["score"]), ["14"]);
}

#[test]
fn a_polygon_checker_knows_its_group_and_scores_on_polygons_scales() {
    if !has(&["python3"]) {
        return;
    }
    let xml = r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test group="big" points="40"/></tests></testset></judging>
        <assets><checker type="testlib"><source path="check.py"/></checker></assets></problem>"#;
    let checker = "import sys\nassert sys.argv[-2:] == ['--group', 'big']\nn = int(open(sys.argv[2]).read())
print(f'points {n}' if n <= 40 else f'partially correct ({n})', file=sys.stderr)\nsys.exit(7 if n <= 40 else n)";
    let workspace = Workspace::new();
    workspace.write_all(
        "problems/p",
        &[
            ("problem.xml", xml),
            ("check.py", checker),
            ("tests/01", ""),
            ("tests/01.a", ""),
        ],
    );
    let results = workspace.expect(&[
        ("a", "p/01.out", "10", "WA"),
        ("b", "p/01.out", "40", "AC"),
        ("c", "p/01.out", "100", "WA"),
    ]);
    assert_eq!(results.rows(&["score"]), ["10", "40", "20"]);
    workspace.write(
        "problems/p/problem.xml",
        xml.replace(
            "<judging",
            "<judging treat-points-from-checker-as-percent=\"true\"",
        ),
    );
    assert_eq!(workspace.grade("", 0).rows(&["score"]), ["4", "16", "20"]);
}

#[test]
fn a_validators_scores_have_a_maximum_only_if_a_range_gives_one() {
    if !has(&["python3"]) {
        return;
    }
    let validator =
        "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('20')\nsys.exit(int(input()))";
    let workspace = package(
        "type: scoring\nvalidation: custom score",
        &["secret/a"],
        &[("output_validators/v.py", validator)],
    );
    let results = workspace.expect(&[
        ("right", "p/a.out", "42", "AC"),
        ("wrong", "p/a.out", "43", "WA"),
    ]);
    assert_eq!(
        results.rows(&["score", "max_score", "is_unbounded"]),
        ["20 0 true", "0 0 true"]
    );
    workspace.run("grade --feedback notes", 0);
    assert_has(&workspace.read("notes/right.txt"), &["Total: 20\n"]);
    workspace.write("problems/p/data/secret/testdata.yaml", "range: 0 50");
    assert_eq!(
        workspace.grade("", 0).rows(&["score", "max_score"]),
        ["20 50", "0 50"]
    );
    workspace.write("problems/p/data/secret/testdata.yaml", "range: 0 10");
    assert_eq!(workspace.grade("", 2).rows(&["verdict"]), ["JE", "WA"]);
}
