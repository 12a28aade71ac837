//! Filling in the sheets of course platforms.

use crate::fixtures::utf16;
use crate::workspace::{Workspace, assert_has};

/// Ann has solved both cases, and Bob one.
fn class() -> Workspace {
    let workspace = Workspace::with_sum("");
    workspace.write_all(
        "submissions/Ann_1_assignsubmission_file",
        &[("1.out", "3"), ("2.out", "42")],
    );
    workspace.write_all(
        "submissions/Bob_2_assignsubmission_file",
        &[("1.out", "3"), ("2.out", "0")],
    );
    workspace
}

fn worksheet(ann: &str, bob: &str) -> Vec<u8> {
    utf16(&format!(
        "Week 1\r\n\r\nIDENTIFIER\tFull name\tGrade\tMaximum grade\tFeedback comments\r\n\
         Participant 1\tAnn\t{ann}\t5,00\t\"- tidy\ncode\"\r\nParticipant 2\tBob\t{bob}\t5,00\t=1"
    ))
}

#[test]
fn only_grade_cells_change_and_old_grades_only_on_request() {
    let workspace = class();
    workspace.write("sheet.txt", worksheet("", "4,00"));
    let filled = || std::fs::read(workspace.path("up.txt")).unwrap();
    let said = workspace.run("grade --gradebook sheet.txt --csv up.txt", 0);
    assert_has(
        &said,
        &["Bob (Participant 2) already has 4,00, which --replace-grades would make 2,5"],
    );
    assert_eq!(filled(), worksheet("5", "4,00"));
    workspace.run(
        "grade --gradebook sheet.txt --csv up.txt --replace-grades",
        0,
    );
    assert_eq!(filled(), worksheet("5", "2,5"));
}

#[test]
fn regrading_one_student_says_nothing_of_the_others() {
    let workspace = class();
    workspace.write("sheet.txt", worksheet("", ""));
    let said = workspace.run("grade --contestant 2 --gradebook sheet.txt --csv up.txt", 0);
    assert!(!said.contains("Ann"), "{said}");
    assert_eq!(
        std::fs::read(workspace.path("up.txt")).unwrap(),
        worksheet("", "2,5")
    );
}

#[test]
fn what_cannot_be_filled_is_refused_before_grading() {
    let workspace = class();
    workspace.write("sheet.txt", worksheet("", ""));
    workspace.write(
        "zero.csv",
        "Identifier,Grade,Maximum Grade\nParticipant 1,,0\n",
    );
    for (flags, cause) in [
        (
            "--gradebook zero.csv --csv up.csv",
            "zero.csv: row 2: the maximum grade is 0",
        ),
        ("--gradebook sheet.txt --csv up.csv --shard 1/2", "`merge`"),
        (
            "--gradebook sheet.txt --csv ./sheet.txt",
            "would overwrite sheet.txt",
        ),
    ] {
        assert_has(
            &workspace.run(&format!("grade --json r.json {flags}"), 2),
            &[cause],
        );
        assert!(!workspace.path("r.json").exists() && !workspace.path("up.csv").exists());
    }
}
