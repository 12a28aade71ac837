//! Exports of course platforms, and archives.

use crate::fixtures::{SUM_PY, seven_zip, tar_gz, zip};
use crate::workspace::{Results, Workspace, assert_has, has};

const RIGHT: &[u8] = b"3";
const WRONG: &[u8] = b"4";

fn one_case() -> Workspace {
    let workspace = Workspace::new();
    workspace.problem("p", "", &[("1", "1 2\n", "3\n")]);
    workspace
}

fn grade_zip(workspace: &Workspace, entries: &[(&str, &[u8])], arguments: &str) -> Results {
    workspace.write("class.zip", zip(entries));
    workspace.grade(&format!("--submissions class.zip {arguments}"), 0)
}

#[test]
fn moodle_namesakes_stay_apart_and_fill_the_worksheet() {
    let workspace = one_case();
    workspace.write("sheet.csv", "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\nParticipant 2,Student A,,20.00,-\nParticipant 12,Student A,,20.00,-\nParticipant 4,=Absent,7,20.00,-\n");
    let entries = [
        (
            "Student A_12_assignsubmission_file/w.zip",
            &zip(&[("w/1.out", RIGHT)])[..],
        ),
        ("Student A_2_assignsubmission_file_/1.out", WRONG),
        ("学生_3_assignsubmission_file_1.out", RIGHT),
    ];
    let results = grade_zip(
        &workspace,
        &entries,
        "--gradebook sheet.csv --csv filled.csv",
    );
    assert_eq!(
        results.rows(&["contestant", "verdict"]),
        ["Student A (2) WA", "Student A (12) AC", "学生 (3) AC"]
    );
    assert_has(
        &workspace.read("filled.csv"),
        &[
            "\nParticipant 2,Student A,0,20.00,-\nParticipant 12,Student A,20,20.00,-\nParticipant 4,=Absent,7,20.00,-\n",
        ],
    );
    assert_has(
        &results.said,
        &[
            "学生 (3) matches no one row",
            "=Absent (Participant 4) is in the gradebook",
        ],
    );
}

#[test]
fn canvas_keeps_late_marks_and_restores_names() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = one_case();
    workspace.write("book.csv", "Student;ID;Section;Old (5);Lab (6)\n    Points Possible;;;1;10\nOne, Student;11;A;1;\nTwo, Student;12;A;1;EX\n");
    let helper = format!("def solve(): {SUM_PY}");
    let entries = [
        (
            "export/one_LATE_11_901_main-2.py",
            &b"import util; util.solve()"[..],
        ),
        ("export/one_LATE_11_902_util-1.py", helper.as_bytes()),
        ("export/two_12_903_1-1.out", WRONG),
        ("export/three_13_text.html", b""),
    ];
    let results = grade_zip(
        &workspace,
        &entries,
        "--gradebook book.csv --grade-column lab --csv filled.csv",
    );
    assert_eq!(
        results.rows(&["contestant", "verdict", "late"]),
        [
            "one (11) AC true",
            "three (13) MISSING null",
            "two (12) WA null"
        ]
    );
    assert_has(
        &workspace.read("filled.csv"),
        &["One, Student;11;A;1;10\nTwo, Student;12;A;1;EX"],
    );
    assert_has(
        &workspace.run(
            "grade --submissions class.zip --gradebook book.csv --csv x.csv",
            2,
        ),
        &["--grade-column", "Old (5), Lab (6)"],
    );
}

#[test]
fn blackboard_takes_the_last_attempt_of_each_whole_username() {
    let entries = [
        ("Lab_1_a_x_attempt_2026-10-01-09-00-00_1.out", RIGHT),
        ("Lab_1_a_x_attempt_2026-10-02-09-00-00_1.out", WRONG),
        ("Lab_1_b_x_attempt_2026-10-01-09-00-00_3f.out", RIGHT),
        ("Lab_1_b_x_attempt_2026-10-01-09-00-00.txt", b"Name: B (b_x)\nFiles:\n\tOriginal filename: 1.out\n\tFilename: Lab_1_b_x_attempt_2026-10-01-09-00-00_3f.out\n"),
    ];
    let results = grade_zip(&one_case(), &entries, "");
    assert_eq!(
        results.rows(&["contestant", "verdict"]),
        ["a_x WA", "b_x AC"]
    );
    assert_has(&results.said, &["earlier attempt"]);
}

#[test]
fn a_flat_folder_has_a_file_for_each_student() {
    let workspace = one_case();
    workspace.problem("q", "", &[("1", "", "4")]);
    workspace.write_all(
        "submissions",
        &[("a_p.out", "3"), ("a-Q.out", "4"), ("roster.csv", "")],
    );
    workspace.write("submissions/b.zip", zip(&[("p/1.out", WRONG)]));
    let results = workspace.grade("", 0);
    assert_eq!(
        results.rows(&["contestant", "verdict"]),
        ["a AC", "a AC", "b WA", "b MISSING"]
    );
    assert_has(&results.said, &["roster.csv"]);
}

#[test]
fn a_bad_archive_is_refused_for_its_student_alone() {
    let nested = (0..4).fold(zip(&[("1.out", RIGHT)]), |inner, _| {
        zip(&[("inner.zip", &inner)])
    });
    let mut bomb = zip(&[("1.out", RIGHT)]);
    let directory = bomb
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    bomb[directory + 27] = 0x7f;
    let entries = [
        ("bomb/a.zip", &bomb[..]),
        ("broken/a.zip", b"PK"),
        ("deep/a.zip", &nested),
        ("escapes/../honest/1.out", WRONG),
        ("honest\\1.out", RIGHT),
    ];
    let results = grade_zip(&one_case(), &entries, "");
    assert_eq!(
        results.rows(&["verdict"]),
        ["MISSING", "MISSING", "MISSING", "MISSING", "AC"]
    );
    for (contestant, reason) in [
        ("bomb", "256 MiB"),
        ("broken", "damaged"),
        ("deep", "3 deep"),
        ("escapes", "out of its folder"),
    ] {
        assert_has(
            results.of(contestant)["review"].as_str().unwrap(),
            &[reason],
        );
    }
}

#[test]
fn a_link_to_the_answer_is_not_followed() {
    let workspace = one_case();
    std::fs::create_dir_all(workspace.path("submissions/a/p")).unwrap();
    std::os::unix::fs::symlink(
        workspace.path("problems/p/1.ans"),
        workspace.path("submissions/a/p/1.out"),
    )
    .unwrap();
    assert_has(
        &workspace.grade("", 0).rows(&["verdict", "review"])[0],
        &["MISSING", "link"],
    );
}

#[test]
fn a_wrapper_folder_is_removed_but_not_a_lone_contestants() {
    let workspace = one_case();
    let class = [
        ("readme.txt", &b""[..]),
        ("hw/a/1.out", RIGHT),
        ("hw/b/1.out", WRONG),
    ];
    assert_eq!(
        grade_zip(&workspace, &class, "").rows(&["contestant"]),
        ["a", "b"]
    );
    if has(&["python3"]) {
        let project = [
            ("a/hw.py", &b"import util"[..]),
            ("a/util.py", SUM_PY.as_bytes()),
        ];
        assert_eq!(
            grade_zip(&workspace, &project, "").rows(&["contestant", "verdict"]),
            ["a AC"]
        );
    }
}

#[test]
fn ids_of_one_platform_never_fill_the_gradebook_of_another() {
    let workspace = one_case();
    workspace.write(
        "book.csv",
        "Student,ID,Section,Lab (6)\nPoints Possible,,,10\nOther,1,A,\n",
    );
    let results = grade_zip(
        &workspace,
        &[("Student_1_assignsubmission_file/1.out", RIGHT)],
        "--gradebook book.csv --csv filled.csv",
    );
    assert_has(
        &(results.said + &workspace.read("filled.csv")),
        &["matches no one row", "Other,1,A,\n"],
    );
}

#[test]
fn archives_are_opened_by_what_they_are() {
    let files = [("work/1.out", RIGHT)];
    let entries = [
        ("a/work.tar.gz", &tar_gz(&files)[..]),
        ("b/work.7z", &seven_zip(&files)),
        ("c/renamed.zip", &seven_zip(&files)),
        ("d/work.rar", b"Rar!\x1a\x07\x00"),
        ("e/cut.tgz", &tar_gz(&files)[..40]),
    ];
    let results = grade_zip(&one_case(), &entries, "");
    assert_eq!(
        results.rows(&["verdict"]),
        ["AC", "AC", "AC", "MISSING", "MISSING"]
    );
    assert_has(
        &results.rows(&["review"])[3..].join("\n"),
        &["send a zip", "damaged"],
    );
}

#[test]
fn a_draw_between_layouts_stops_until_one_is_stated() {
    let workspace = one_case();
    workspace.write_all(
        "submissions",
        &[("lab_1_2601_ann.out", "3"), ("lab_1_2602_bo.out", "4")],
    );
    assert_has(
        &workspace.run("grade", 2),
        &["--layout canvas or --layout flat"],
    );
    assert_eq!(
        workspace.grade("--layout flat", 0).rows(&["verdict"]),
        ["AC", "WA"]
    );
}

#[test]
fn a_folder_is_never_a_wrapper_unless_the_layout_is_stated() {
    let workspace = one_case();
    workspace.write_all(
        "submissions/x",
        &[
            ("A_1_assignsubmission_file/1.out", "3"),
            ("B_2_assignsubmission_file/1.out", "4"),
        ],
    );
    assert_has(
        &workspace.run("grade", 0),
        &["x is graded as one student", "--layout moodle"],
    );
    assert_eq!(
        workspace
            .grade("--layout moodle", 0)
            .rows(&["contestant", "verdict"]),
        ["A (1) AC", "B (2) WA"]
    );
}

#[test]
fn only_work_that_could_have_earned_marks_is_for_review() {
    let workspace = one_case();
    workspace.problem("q", "", &[("1", "", "4")]);
    for (student, file) in [
        ("essay", "report.pdf"),
        ("misnamed", "second.py"),
        ("packed", "rest.rar"),
        ("printed", "q.pdf"),
    ] {
        workspace.write_all(
            &format!("submissions/{student}"),
            &[("p/1.out", "3"), (file, "")],
        );
    }
    let results = workspace.grade("--csv g.csv", 0);
    let for_review = results
        .all()
        .iter()
        .filter(|result| result["review"].is_string());
    let for_review: Vec<String> = for_review
        .map(|result| format!("{} {}", result["contestant"], result["problem"]))
        .collect();
    assert_eq!(
        for_review,
        [r#""misnamed" "q""#, r#""packed" "q""#, r#""printed" "q""#]
    );
    assert_has(
        &workspace.read("g.csv"),
        &["\"essay\",100,0,100", "\"misnamed\",100,\"\",\"\""],
    );
}

#[test]
fn a_dry_run_gives_each_file_its_reason_and_runs_nothing() {
    let mut workspace = one_case();
    workspace.set_variable("PATH", "");
    workspace.problem("other", "", &[("1", "", "4")]);
    let files = [
        ("p.py", "import util"),
        ("util.py", ""),
        ("hello.py", "print(1)"),
        ("other.py", ""),
        ("p.py.bak", ""),
    ];
    workspace.write_all("submissions/ann", &files);
    workspace.write_all(
        "submissions/bob",
        &[("a.py", "print(1)"), ("b.py", "print(2)")],
    );
    let said = workspace.run("grade --problem p --dry-run --json r.json", 0);
    assert_has(
        &said,
        &[
            "Layout: folders",
            "p: p.py (named for the problem), with util.py",
            "hello.py (another file was graded",
            "other.py (it is named for other, which this run does not grade)",
            "p.py.bak (it is a hidden file or a backup)",
            "review: it is a toss-up between a.py, which was graded, and b.py",
            "2 students, 2 submissions to grade, 1 to review.",
        ],
    );
    assert!(!workspace.path("r.json").exists());
}

#[test]
fn in_a_flat_class_a_document_that_is_named_for_a_problem_is_for_review() {
    let workspace = one_case();
    workspace.problem("max", "", &[("1", "", "4")]);
    let files = [
        ("ann_p.out", "3"),
        ("ann_max.py.txt", ""),
        ("bob_p.out", "3"),
        ("bob_max.pdf", ""),
        ("max_statement.pdf", ""),
    ];
    workspace.write_all("submissions", &files);
    let results = workspace.grade("--csv g.csv", 0);
    assert_eq!(
        results.rows(&["contestant", "verdict"]),
        ["ann MISSING", "ann AC", "bob MISSING", "bob AC"]
    );
    assert_has(&results.said, &["2 submissions need review"]);
}
