//! Discovery, answer files, bad input and exit codes.

use std::process::Stdio;

use crate::fixtures::{TUTORIAL_MAZE, utf16};
use crate::workspace::{JUDGE, Workspace, assert_has};

#[test]
fn cases_are_named_and_ordered_as_people_would() {
    let workspace = Workspace::new();
    workspace.problem(
        "p",
        "points = 10",
        &[
            ("data/sample/1", "", "1"),
            ("data/secret/10", "", "2"),
            ("data/secret/9", "", "3"),
        ],
    );
    workspace.write_all(
        "submissions/a/P",
        &[
            ("sample/1.OUT", "1"),
            ("10.txt", "0"),
            ("10.out", "2"),
            ("notes.md", ""),
            ("9.out~", "3"),
        ],
    );
    let results = workspace.grade("", 0);
    assert_eq!(results.cases("a", "name"), "sample/1 secret/9 secret/10");
    assert_eq!(results.cases("a", "verdict"), "AC MISSING AC");
    assert_eq!(
        results.rows(&["verdict", "score", "message"]),
        ["MISSING 6.666667 graded P/10.out, not P/10.txt"]
    );
    assert_has(&results.said, &["P/notes.md"]);
}

#[test]
fn nested_problems_are_found_and_namesakes_stay_apart() {
    let workspace = Workspace::new();
    for folder in ["week1/maze/cases", "week2/maze", "week2/sum/subtask1"] {
        workspace.write_all(
            &format!("problems/{folder}"),
            &[("1.in", ""), ("1.ans", folder)],
        );
    }
    workspace.write_all(
        "submissions/a",
        &[
            ("week2/maze/1.out", "week2/maze"),
            ("sum/1.out", "x"),
            ("maze/1.out", ""),
        ],
    );
    let results = workspace.grade("", 0);
    assert_eq!(
        results.rows(&["problem", "verdict"]),
        ["sum WA", "week1/maze MISSING", "week2/maze AC"]
    );
    assert_eq!(results.json["ungraded"][0]["file"], "maze/1.out");
    assert_has(
        &workspace.run("grade --problem summ", 2),
        &["the nearest is `sum`"],
    );
}

#[test]
fn saved_forms_of_every_file_grade_alike() {
    let workspace = Workspace::new();
    workspace.write(
        "problems/p/Problem.TOML",
        utf16("[maze]\r\norder = 'dlru'\r\n"),
    );
    workspace.write(
        "problems/p/1.IN",
        utf16(&format!(
            "\n{}\n\n",
            TUTORIAL_MAZE.replace('\n', " \r\n\r\n")
        )),
    );
    workspace.write("problems/p/1.Ans", "\u{feff}10\rDRRURRDDDR");
    workspace.write("submissions/b/p/1.out", b"10 DRRURRDDDR \xff");
    let results = workspace.expect(&[("a", "p/1.out", "\u{feff} 10\r\nDRRURRDDDR", "AC")]);
    assert_has(
        &results.rows(&["verdict", "message"])[1],
        &["WA", "is not UTF-8 and was read as"],
    );
}

#[test]
fn different_bytes_never_become_the_same_answer() {
    let workspace = Workspace::new();
    workspace.write("problems/p/1.in", "");
    workspace.write("problems/p/1.ans", b"\xca\xc7");
    workspace.write("submissions/a/p/1.out", b"\xb7\xf1");
    workspace.write("submissions/b/p/1.out", b"\xca\xc7\r\n");
    assert_eq!(workspace.grade("", 0).rows(&["verdict"]), ["WA", "AC"]);
    assert_eq!(
        workspace.grade("--encoding gbk", 0).cases("a", "message"),
        "line 1: expected \"是\", found \"否\""
    );
}

#[test]
fn a_broken_problem_is_located_and_the_rest_is_graded() {
    let workspace = Workspace::with_sum("");
    workspace.problem("q", "\ntime_limt = 1", &[("1", "", "1")]);
    workspace.problem("r", "[maze]\n\norder = 'DD'", &[("1", "", "1")]);
    workspace.problem(
        "s",
        "[maze]\noutput = '{steps}'",
        &[
            ("1", "1 2\n0x\n", ""),
            ("2", TUTORIAL_MAZE, "9"),
            ("3", TUTORIAL_MAZE, "10"),
        ],
    );
    workspace.write_all(
        "submissions/a",
        &[
            ("p/1.out", "3"),
            ("p/2.out", "42"),
            ("q/1.out", "1"),
            ("s/3.out", "10"),
        ],
    );
    let results = workspace.grade("--csv g.csv", 2);
    assert_eq!(results.rows(&["verdict"]), ["AC", "JE", "MISSING", "JE"]);
    assert_has(
        &results.said,
        &[
            "q/problem.toml:2:",
            "`time_limit`",
            "r/problem.toml:3: `order`",
            "s/1.in:2: 'x'",
            "s/2.ans",
        ],
    );
    assert_has(
        &workspace.read("g.csv"),
        &["\"a\",100,\"\",0,\"\",\"\"\r\n"],
    );
}

#[test]
fn a_baseline_fails_on_what_got_worse_or_vanished() {
    let workspace = Workspace::with_sum("");
    workspace.write_all("submissions", &[("a/p/1.out", "3"), ("b/p/1.out", "3")]);
    workspace.run("grade --json old.json --must-pass", 1);
    workspace.write("submissions/a/p/2.out", "42");
    assert_has(
        &workspace.run("grade --baseline old.json", 0),
        &["1 case got better", "a / p / 2: MISSING -> AC"],
    );
    workspace.run("grade --baseline old.json --contestant a --must-pass", 0);
    std::fs::remove_dir_all(workspace.path("submissions/b")).unwrap();
    assert_has(
        &workspace.run("grade --baseline old.json", 1),
        &["b / p / 1: AC -> gone"],
    );
    workspace.write("submissions/b/p/1.out", "4");
    assert_has(
        &workspace.run("grade --baseline old.json --json old.json", 1),
        &["b / p / 1: AC -> WA"],
    );
}

#[test]
fn results_with_only_the_documented_fields_open() {
    let workspace = Workspace::with_sum("");
    workspace.write("submissions/a/p/1.out", "4");
    let case = r#"{"name": "1", "verdict": "AC", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1, "cached": false, "message": ""}"#;
    let result = format!(
        r#"{{"contestant": "a", "problem": "p", "verdict": "AC", "score": 50, "max_score": 100, "message": "", "cases": [{case}]}}"#
    );
    workspace.write(
        "old.json",
        utf16(&format!(r#"{{"format": 1, "results": [{result}]}}"#)),
    );
    workspace.run("grade --baseline old.json", 1);
    workspace.write("new.json", r#"{"format": 2}"#);
    assert_has(
        &workspace.run("grade --baseline new.json", 2),
        &["format 2"],
    );
}

#[test]
fn the_table_lines_up_with_wide_names_and_has_no_colour_in_a_pipe() {
    let workspace = Workspace::with_sum("");
    let results = workspace.expect(&[
        ("学生", "p/1.out", "0", "WA"),
        ("student-one", "p/2.out", "42", "MISSING"),
    ]);
    assert_has(
        &results.said,
        &["student-one     50   50 -.\n学生             0    0 W-\n"],
    );
    assert!(!results.said.contains('\x1b'));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let workspace = Workspace::with_sum("");
    workspace.write("submissions/a/p/1.out", "3");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = workspace
        .command(JUDGE)
        .arg("grade")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn leftovers_among_the_problems_break_nothing() {
    let workspace = Workspace::with_sum("");
    workspace.write(
        "problems/slides.zip",
        crate::fixtures::zip(&[("talk.pdf", b"")]),
    );
    std::os::unix::fs::symlink("nowhere", workspace.path("problems/p/.#1.in")).unwrap();
    assert_has(&workspace.run("grade", 0), &["there are no submissions"]);
    workspace.run("grade --must-pass", 1);
    workspace.run("grade --submissions typo", 2);
}

#[test]
fn cases_under_other_names_take_answer_files() {
    let workspace = Workspace::new();
    workspace.write_all(
        "problems/p",
        &[
            ("input/input1.txt", ""),
            ("output/output1.txt", "3"),
            ("input.txt", ""),
            ("config.yaml", ""),
        ],
    );
    let results = workspace.expect(&[("a", "p/1.out", "3", "AC")]);
    assert_eq!(results.cases("a", "name"), "1");
    assert_has(&results.said, &["config.yaml is not read"]);
}

#[test]
fn a_folder_that_cannot_be_read_keeps_its_own_work() {
    let workspace = Workspace::with_sum("");
    workspace.write_all(
        "problems",
        &[("mul/q1.txt", ""), ("mul/r1.txt", ""), ("slides/1.pdf", "")],
    );
    workspace.write("submissions/a/mul/1.out", "3");
    let results = workspace.grade("", 2);
    assert_eq!(
        results.rows(&["problem", "verdict"]),
        ["mul JE", "p MISSING"]
    );
    assert_has(&results.said, &["problems/mul has no cases"]);
}
