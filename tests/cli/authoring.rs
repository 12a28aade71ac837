//! Checkers, interactors, validators, generators and groups in problem.toml.

use crate::fixtures::{SUM_PY, sum_c};
use crate::workspace::{Workspace, assert_has, has};

#[test]
fn a_checker_that_misbehaves_is_a_judge_error() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem("p", "checker = 'check.py'", &[("1", "", "")]);
    workspace.write("problems/p/check.py", "import sys, time\ndef say(text, code): print(text, file=sys.stderr); sys.exit(code)\nexec(open(sys.argv[2]).read())");
    let results = workspace.expect(&[
        ("accepts", "p/1.out", "say('ok', 0)", "AC"),
        ("format", "p/1.out", "say('wrong output format', 2)", "WA"),
        ("quarter", "p/1.out", "say('points 0.25 nearly', 7)", "WA"),
        (
            "percent",
            "p/1.out",
            "say('partially correct (%d) x' % 1, 1)",
            "WA",
        ),
        (
            "logs",
            "p/1.out",
            "say('log\\n' * 99999 + 'points 0.5', 7)",
            "WA",
        ),
        ("too-much", "p/1.out", "say('points 1.5', 7)", "JE"),
        ("fails", "p/1.out", "say('FAIL', 3)", "JE"),
        ("raises", "p/1.out", "1 / 0", "JE"),
        ("hangs", "p/1.out", "time.sleep(60)", "JE"),
    ]);
    assert_eq!(
        ["quarter", "percent", "logs"].map(|name| &results.of(name)["score"]),
        [25, 1, 50]
    );
}

#[test]
fn a_quoted_output_is_neither_a_verdict_nor_a_crash() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem("p", "checker = 'check.py'", &[("1", "", "")]);
    workspace.write(
        "problems/p/check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read())",
    );
    let results = workspace.expect(&[
        ("partial", "p/1.out", "partially correct (1)", "WA"),
        (
            "crash",
            "p/1.out",
            "Traceback (most recent call last):\nValueError: x",
            "WA",
        ),
    ]);
    assert_eq!(results.rows(&["score"]), ["0", "0"]);
}

#[test]
fn flooding_a_slow_interactor_is_the_programs_fault() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem(
        "p",
        "interactor = 'talk.py'\ntime_limit = 0.3",
        &[("1", "", "")],
    );
    workspace.write(
        "problems/p/talk.py",
        "import sys, time\nfor _ in sys.stdin: time.sleep(0.02)\nsys.exit(1)",
    );
    let results = workspace.expect(&[("floods", "p.py", "while True: print('? 1' * 99)", "TLE")]);
    assert_has(
        &results.cases("floods", "message"),
        &["more than the interactor could handle"],
    );
}

#[test]
fn interactive_verdicts_follow_what_came_first() {
    if !has(&["cc"]) {
        return;
    }
    let workspace = Workspace::with_sum("interactor = 'talk.c'\ntime_limit = 0.3");
    let interactor = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main() { printf(\"%200000s\\n\", \"1 2\"); char word[9];
        while (fflush(stdout), scanf(\"%8s\", word) == 1) switch (*word) { case '3': return 0; case '?': puts(\"!\"); break; case 'c': abort(); case 'h': sleep(60); default: return 1; }
        return 1; }";
    workspace.write("problems/p/talk.c", interactor);
    let after_reading =
        |rest: &str| sum_c(&format!("scanf(\"%*d %*d\"); setbuf(stdout, 0); {rest}"));
    let results = workspace.expect(&[
        ("right", "p.c", &sum_c(""), "AC"),
        ("quits", "p.c", "int main() {}", "WA"),
        (
            "quits-non-blocking",
            "p.c",
            &sum_c("return fcntl(0, F_SETFL, O_NONBLOCK);"),
            "WA",
        ),
        (
            "rejected-then-hangs",
            "p.c",
            &after_reading("puts(\"x\"); sleep(60);"),
            "WA",
        ),
        ("crashes-first", "p.c", &sum_c("abort();"), "RTE"),
        (
            "crashes-after",
            "p.c",
            &after_reading("puts(\"3\"); abort();"),
            "RTE",
        ),
        (
            "floods",
            "p.c",
            &after_reading("for (long i = 0; i < 99999999; i++) puts(\"?\"), scanf(\"%*s\");"),
            "TLE",
        ),
        (
            "never-answers",
            "p.c",
            &after_reading("scanf(\"%*s\");"),
            "TLE",
        ),
        (
            "interactor-crashes",
            "p.c",
            &after_reading("puts(\"c\"); scanf(\"%*s\");"),
            "JE",
        ),
        (
            "interactor-hangs",
            "p.c",
            &after_reading("puts(\"h\"); scanf(\"%*s\");"),
            "JE",
        ),
    ]);
    assert_eq!(results.cases("floods", "verdict"), "TLE TLE");
}

#[test]
fn requirements_are_transitive_and_checked() {
    let workspace = Workspace::new();
    let group = |name: &str, points: u8, requires: &str| {
        format!(
            "[[group]]\nname = '{name}'\ncases = '{name}*'\npoints = {points}\nrequires = [{requires}]\n"
        )
    };
    let cases = ["a", "b", "c", "d1", "d2", "e"].map(|name| (name, name, "1"));
    workspace.problem(
        "p",
        &[
            group("a", 1, ""),
            group("b", 2, "'a'"),
            group("c", 4, "'b'"),
            group("d", 8, ""),
            group("e", 16, ""),
        ]
        .concat(),
        &cases,
    );
    workspace.write_all(
        "submissions/s/p",
        &["b.out", "c.out", "d1.out", "e.out"].map(|name| (name, "1")),
    );
    assert_eq!(
        workspace.grade("", 0).rows(&["score", "max_score"]),
        ["16 31"]
    );
    workspace.problem(
        "p",
        &[group("a", 1, "'b'"), group("b", 2, "'a'")].concat(),
        &[],
    );
    assert_has(&workspace.run("verify", 2), &["requires itself"]);
}

#[test]
fn verify_reports_every_fault_in_one_pass() {
    if !has(&["python3", "cc"]) {
        return;
    }
    let workspace = Workspace::with_sum("validator = 'valid.py'\ntime_limit = 0.5");
    workspace.write_all(
        "problems/p",
        &[
            ("valid.py", "assert '-' not in input()"),
            ("3.in", "-1 1\n"),
            ("3.ans", "0"),
            ("4.in", "1 2\r\n"),
            ("4.ans", "3"),
            ("9.ans", ""),
        ],
    );
    workspace.write_all(
        "problems/p/submissions",
        &[
            ("accepted/slow.c", &sum_c("spin(0.3);")),
            ("accepted/a.hs", ""),
            ("wrong_answer/right.py", SUM_PY),
            ("partially_accepted/some.py", "print(3)"),
        ],
    );
    let said = workspace.run("verify --junit j.xml", 1);
    assert_has(
        &said,
        &[
            "3.in fails the validator",
            "4.in = 1.in",
            "CR in their line ends",
            "9.ans has no input",
            "a.hs is not run",
            "thin margin",
            "right.py must get WA, but gets AC",
            "2 errors",
        ],
    );
    assert_eq!(workspace.read("j.xml").matches("<failure").count(), 2);
}

#[test]
fn a_generator_and_a_solution_make_cases_and_find_failures() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem("p", "generator = 'gen.py'", &[("sample", "2 2\n", "")]);
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nprint(*(random.randint(0, 9 * int(sys.argv[2])) for _ in 'ab'))";
    workspace.write_all(
        "problems/p",
        &[
            ("gen.py", generator),
            ("submissions/accepted/sum.py", SUM_PY),
        ],
    );
    assert_has(&workspace.run("verify", 1), &["sample.in has no answer"]);
    workspace.run("solve p --write", 0);
    assert_eq!(workspace.read("problems/p/sample.ans"), "4\n");
    workspace.run("gen p --count 3 --seed 0", 0);
    assert_has(&workspace.run("verify --strict", 0), &["4 cases"]);
    workspace.write("wraps.py", "print(sum(map(int, input().split())) % 10)");
    workspace.run("stress p wraps.py --seed 0 --save problems/p/small.in", 1);
    assert_eq!(workspace.read("problems/p/small.in").len(), 4);
    workspace.run("verify", 0);
}

#[test]
fn new_files_follow_the_old_names_and_stay_out_of_the_samples() {
    let workspace = Workspace::new();
    workspace.write_all(
        "problems/p",
        &[
            ("problem.toml", "[maze]"),
            ("samples/input1.txt", "1 2\n00\n"),
        ],
    );
    workspace.run("solve p --write", 0);
    assert_eq!(
        workspace.read("problems/p/samples/output1.txt"),
        workspace.run("solve p problems/p/samples/input1.txt", 0)
    );
    let said = workspace.run("gen p --count 1 --seed 0", 0);
    assert_has(&said, &["problems/p/secret/input02.txt"]);
    assert!(workspace.path("problems/p/secret/output02.txt").exists());
}
