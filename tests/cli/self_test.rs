//! `test`: one program on one problem.

use crate::workspace::{Workspace, assert_has, has};

const SUM: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn a_student_sees_a_counterexample_and_nothing_of_a_secret_case() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let cases = [("sample", "1 2\n00\n", ""), ("1", "1 7\n0000000\n", "")];
    workspace.problem("p", "[maze]\noutput = '{steps}'\n", &cases);
    workspace.write("mine.py", "print(1)");
    let said = workspace.run("test p mine.py", 1);
    assert_has(
        &said,
        &[
            "A small input that your program fails",
            "Case 1: WA",
            "--case 1 shows",
        ],
    );
    assert!(!said.contains("0000000"), "{said}");
    assert_has(
        &workspace.run("test p mine.py --case 1", 1),
        &["0000000", "Your output:\n  1"],
    );
    assert_has(
        &workspace.run("test p mine.py --case 9", 2),
        &["only 1, sample"],
    );
}

#[test]
fn the_named_file_is_tested_with_what_it_imports_and_no_other() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    workspace.write_all(
        "work",
        &[
            ("p.py", SUM),
            ("new.py", "print(0)"),
            ("uses.py", "import lib.go"),
            ("lib/go.py", SUM),
        ],
    );
    workspace.run("test p work/new.py", 1);
    workspace.run("test p work/uses.py", 0);
    workspace.run("test p work", 0);
    workspace.write("problems/p/include/python/main.py", "import p");
    workspace.run("test p work/new.py", 1);
    assert_has(
        &workspace.run("test p problems/p/problem.toml", 2),
        &["there is no program"],
    );
}

#[test]
fn updating_stores_what_changed_or_nothing_if_a_run_fails() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let files = [
        ("1.in", "1 2\n"),
        ("1.out", "3 \r\n"),
        ("2.in", "2 2\n"),
        ("2.out", "5\n"),
        ("3.in", "0 0\n"),
    ];
    workspace.write_all("cases", &files);
    workspace.write(
        "crashes.py",
        "a, b = map(int, input().split())\nprint(a // b)",
    );
    assert_has(
        &workspace.run("test cases crashes.py --update", 1),
        &["case 3: RTE"],
    );
    assert_eq!(workspace.read("cases/2.out"), "5\n");
    workspace.write("sum.py", SUM);
    let said = workspace.run("test cases sum.py --update", 0);
    assert_has(
        &said,
        &["- 5\n  + 4", "3.ans: new\n", "2 of 3 answers changed"],
    );
    assert_eq!(workspace.read("cases/1.out"), "3 \r\n");
    workspace.run("test cases sum.py", 0);
}

#[test]
fn a_case_in_full_shows_the_conversation_and_what_was_said_aside() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("interactor = 'ask.py'\n");
    let interactor =
        "print('ping', flush=True)\nassert input() == 'pong'\nprint('bye', flush=True)\n";
    workspace.write("problems/p/ask.py", interactor);
    workspace.write(
        "mine.py",
        "import sys\ninput()\nprint('pong')\nprint(input() * 2, file=sys.stderr)\n",
    );
    assert_has(
        &workspace.run("test p mine.py --case 1", 0),
        &["< ping\n  > pong\n  < bye", "byebye"],
    );
}
