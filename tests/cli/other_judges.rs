//! Problems in the formats of Hydro, DMOJ and LemonLime, and those that are only named.

use std::io::Write;

use serde_json::json;

use crate::workspace::{Workspace, assert_has, has};

const CASES: [(&str, &str); 6] = [
    ("a1.in", "1\n"),
    ("a1.out", "1 1\n"),
    ("a2.in", "2\n"),
    ("a2.out", "2 2\n"),
    ("a3.in", "3\n"),
    ("a3.out", "3 3\n"),
];

/// Each student is right on all cases but the one that they are named for. `split` puts each number on a line.
fn hand_in_answers(workspace: &Workspace, folder: &str) {
    for student in ["1", "2", "3", "split"] {
        for case in ["1", "2", "3"] {
            let gap = if student == "split" { "\n" } else { " " };
            let answer = if student == case {
                "0".to_owned()
            } else {
                format!("{case}{gap}{case}\n")
            };
            workspace.write(&format!("{folder}/{student}/p/a{case}.out"), answer);
        }
    }
}

fn scores(settings_file: &str, settings: &str) -> Vec<String> {
    let workspace = Workspace::new();
    let path = format!("problems/p/{settings_file}");
    workspace.write(&path, settings);
    workspace.write_all(path.rsplit_once('/').unwrap().0, &CASES);
    if settings_file.starts_with("testdata") {
        workspace.write("problems/p/problem.yaml", "pid: P1\ntitle: Twice\n");
    }
    hand_in_answers(&workspace, "submissions");
    workspace.grade("", 0).rows(&["score"])
}

#[test]
fn hydro_shares_points_and_keeps_its_subtasks() {
    assert_eq!(
        scores("testdata/config.yaml", "time: 1s\nmemory: 64MB\n"),
        ["67", "67", "66", "0"]
    );
    assert_eq!(
        scores("config.yml", "checker_type: testlib\nchecker: wcmp\n"),
        ["67", "67", "66", "100"]
    );
    let subtasks = "subtasks:\n- {id: 7, score: 30, cases: [{input: a1.in, output: a1.out}]}\n\
        - if: [7]\n  type: sum\n  cases: [{input: a2.in, output: a2.out, score: 20}, {input: a3.in, output: a3.out}]\n";
    assert_eq!(scores("config.yaml", subtasks), ["0", "80", "50", "0"]);
}

#[test]
fn dmoj_has_batches_dependencies_and_pretests() {
    let listed = "test_cases:\n- {in: a1.in, out: a1.out, points: 0}\n- {points: 3, batched: [{in: a2.in, out: a2.out}]}\n\
        - {points: 4, dependencies: [1], batched: [{in: a3.in, out: a3.out}]}\n";
    assert_eq!(scores("init.yml", listed), ["0", "0", "3", "0"]);
    assert_eq!(
        scores("init.yml", "test_cases:\n  case_points: [1, 2, 4]\n"),
        ["6", "5", "3", "0"]
    );
}

#[test]
fn dmoj_reads_its_archive_and_a_checker_gives_absolute_points() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let init = "archive: d.zip\nchecker: {name: bridged, args: {files: [c.py], type: testlib}}\n\
        test_cases:\n- {in: a1.in, out: a1.out, points: 10}\n";
    let checker = "import sys\nprint('points 4', file=sys.stderr)\nsys.exit(7)\n";
    workspace.write_all("problems/p", &[("init.yml", init), ("c.py", checker)]);
    let mut zip =
        zip::ZipWriter::new(std::fs::File::create(workspace.path("problems/p/d.zip")).unwrap());
    for (name, text) in CASES {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let results = workspace.expect(&[("a", "p.py", "print(1)", "WA")]);
    assert_eq!(results.rows(&["score", "max_score"]), ["4 10"]);
    assert_has(&results.said, &["DMOJ keeps limits on its site"]);
}

#[test]
fn a_lemonlime_contest_is_graded_as_it_lies() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write_all("data/Day 1", &CASES);
    let subtask = |score: u32, inputs: &[&str], answers: &[&str]| json!({"fullScore": score, "timeLimit": 1500, "memoryLimit": 128, "inputFiles": inputs, "outputFiles": answers});
    let task = json!({
        "problemTitle": "Twice", "sourceFileName": "p", "inputFileName": "p.in", "outputFileName": "p.out",
        "standardInputCheck": false, "standardOutputCheck": true, "taskType": 0, "comparisonMode": 1,
        "testCases": [
            subtask(30, &["Day 1\\a1.in"], &["Day 1\\a1.out"]),
            subtask(70, &["Day 1/a2.in", "1_lemon_SUbtaskDEPENDENCE_fLAg"], &["Day 1/a2.out"]),
        ],
    });
    workspace.write("round.cdf", json!({"tasks": [task]}).to_string());
    for (student, factor) in [("ann", "n"), ("bob", "1"), ("cat", "2")] {
        workspace.write(
            &format!("source/{student}/p.py"),
            format!("n = int(open('p.in').read())\nprint(n, {factor})"),
        );
    }
    let results = workspace.grade("--rank", 0);
    assert_eq!(
        results.rows(&["place", "contestant", "score"]),
        ["1 ann 100", "2 bob 30", "3 cat 0"]
    );
    assert_eq!(results.json["problems"][0]["time_limit"], 1.5);
}

#[test]
fn a_testlib_header_above_the_problem_serves_its_checker() {
    if !has(&["gcc"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write_all("problems/p", &CASES);
    workspace.write(
        "problems/p/config.yaml",
        "checker_type: testlib\nchecker: c.c\n",
    );
    workspace.write(
        "problems/p/c.c",
        "#include \"testlib.h\"\nint main(void) { return OK; }\n",
    );
    hand_in_answers(&workspace, "submissions");
    assert_has(&workspace.grade("", 2).said, &["needs testlib.h"]);
    workspace.write("problems/testlib.h", "#define OK 0\n");
    assert_eq!(workspace.grade("", 0).rows(&["score"]), ["100"; 4]);
}

#[test]
fn what_is_not_read_is_named() {
    for (file, text, code, name) in [
        ("data.yml", "subtasks: []", 0, "SYZOJ"),
        ("task.yaml", "name: p", 0, "CMS"),
        ("../dataconf.xml", "<cena/>", 0, "Cena"),
        (
            "../all.xml",
            "<?xml version='1.0'?>\n<fps version='1.2'>",
            0,
            "HUSTOJ",
        ),
        ("config.yml", "a1.in:\n  timeLimit: 1000\n", 0, "Luogu"),
        (
            "init.yml",
            "custom_judge: j.py\n",
            2,
            "`custom_judge` is not supported",
        ),
        (
            "config.yaml",
            "type: objective\ntime: 1s\n",
            2,
            "`objective` are not supported",
        ),
    ] {
        let workspace = Workspace::new();
        workspace.write_all("problems/p", &CASES);
        workspace.write(&format!("problems/p/{file}"), text);
        hand_in_answers(&workspace, "submissions");
        assert_has(&workspace.run("grade", code), &[name]);
    }
}
