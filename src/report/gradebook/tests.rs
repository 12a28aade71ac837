//! Whole sheets, filled from made-up results. In a sheet, `{old>new}` marks a cell that must change.

use super::*;
use crate::outcome::{Platform, Report, SubmissionResult, Verdict};
use crate::report::Coverage;
use crate::text::{UTF_8, pattern};

fn plain(name: &str, score: f64) -> SubmissionResult {
    SubmissionResult {
        contestant: name.into(),
        verdict: Verdict::Wa,
        score,
        max_score: 100.0,
        ..SubmissionResult::default()
    }
}

fn from(platform: Platform, name: &str, id: &str, score: f64) -> SubmissionResult {
    SubmissionResult {
        id: Some(id.into()),
        platform: Some(platform),
        ..plain(&format!("{name} ({id})"), score)
    }
}

fn moodle(name: &str, id: &str, score: f64) -> SubmissionResult {
    from(Platform::Moodle, name, id, score)
}

#[derive(Default)]
struct Trial {
    column: Option<&'static str>,
    old_grades: OldGrades,
}

impl Trial {
    fn of_column(column: &'static str) -> Trial {
        Trial {
            column: Some(column),
            ..Trial::default()
        }
    }

    /// Returns the remarks.
    #[track_caller]
    fn check(&self, sheet: &str, results: &[SubmissionResult]) -> String {
        let change = pattern(r"\{([^>]*)>([^}]*)\}");
        let book = Gradebook::parse(
            change.replace_all(sheet, "$1").as_bytes(),
            UTF_8,
            self.column,
        )
        .unwrap();
        let report = Report {
            results: results.to_vec(),
            ..Report::new()
        };
        let filled = fill(
            &book,
            &report,
            Coverage::default(),
            Options {
                old_grades: self.old_grades,
                ..Options::default()
            },
        );
        assert_eq!(
            String::from_utf8(filled.file).unwrap(),
            change.replace_all(sheet, "$2")
        );
        filled.remarks.join("\n")
    }
}

#[test]
fn an_old_grade_is_kept_unless_replacing_is_asked_for() {
    let sheet = |first: &str| {
        format!(
            "Student,ID,Section,Lab (1)\nPoints Possible,,,10\na,1,,{first}\nb,2,,5.00\nc,3,,EX\nd,4,,3\n"
        )
    };
    let review = SubmissionResult {
        review: Some(crate::message::Message::verbatim("code.rar")),
        ..plain("d", 0.0)
    };
    let results = [plain("a", 50.0), plain("b", 50.0), plain("c", 50.0), review];
    assert_eq!(
        Trial::default().check(&sheet("8"), &results),
        "a (1) already has 8, which --replace-grades would make 5; the row is unchanged\n\
         c (3) is excused; the row is unchanged\n\
         d (4) needs review (code.rar); the row is unchanged"
    );
    Trial {
        old_grades: OldGrades::Replace,
        ..Trial::default()
    }
    .check(&sheet("{8>5}"), &results);
}

#[test]
fn a_grade_short_of_the_maximum_stays_short() {
    let sheet = "Identifier,Full name,Grade,Maximum grade\nParticipant 1,A,{>0.99},1\nParticipant 2,B,{>1},1\n";
    assert_eq!(
        Trial::default().check(sheet, &[moodle("A", "1", 99.6), moodle("B", "2", 100.0)]),
        ""
    );
}

#[test]
fn a_moodle_groups_grade_goes_to_its_members_and_its_id_to_nobody() {
    let body = "Participant 7,Ann,x,Blue,{>0},10\nParticipant 8,Bo,x,R&D_1,{>10},10\n\
                Participant 9,Cy,x,R&D_1,{>10},10\nParticipant 10,Di,x,Green,,10\n";
    let results = [
        moodle("RD 1", "7", 100.0),
        moodle("Blue", "8", 0.0),
        moodle("Gone", "10", 50.0),
    ];
    for (header, column) in [
        (
            "Identifier,Full name,Status,Group,Grade,Maximum Grade",
            "grade",
        ),
        ("ID,Nom,Statut,Groupe,Note,Max", "Note"),
    ] {
        let remarks = Trial::of_column(column).check(&format!("{header}\n{body}"), &results);
        assert!(
            remarks.contains("Gone (10) matches no one row"),
            "{remarks}"
        );
    }
}

#[test]
fn a_worksheet_of_another_assignment_fills_nothing() {
    let sheet =
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ann,,10\nParticipant 2,Bo,,10\n";
    let remarks = Trial::default().check(sheet, &[moodle("Bo", "1", 100.0)]);
    assert!(
        remarks.contains("could be Ann (Participant 1), Bo (Participant 2)"),
        "{remarks}"
    );
}

#[test]
fn a_translated_worksheet_keeps_its_title_and_decimal_commas() {
    let sheet = "Kurs 1, Labor;;\r\n\r\nID;Vollständiger Name;E-Mail;Bewertung;Bestwertung\r\n\
                 Teilnehmer/in5;Jörg;j@x.de;{>2,5};10,00\r\nTeilnehmer/in6;Udo;u6@x.de;{>10};10,00\r\n;;;;\r\n";
    let remarks = Trial::of_column("BEWERTUNG")
        .check(sheet, &[moodle("Jörg", "5", 25.0), plain("U6", 100.0)]);
    assert_eq!(
        remarks,
        "column `Bestwertung` was taken for the maximum grade"
    );
}

#[test]
fn canvas_group_work_fills_the_known_member_and_lists_the_rest() {
    let sheet = "Student,ID,Section,Lab (1)\nPoints Possible,,,10\n\"Lee, Ann\",11,A,{>10}\n\"Ray, Bo\",12,A,\n";
    let remarks = Trial::default().check(sheet, &[from(Platform::Canvas, "red", "11", 100.0)]);
    assert!(
        remarks.contains("red (11) is matched to Lee, Ann (11) by id alone; if it is a group"),
        "{remarks}"
    );
    assert!(
        remarks.contains("Ray, Bo (12) is in the gradebook but has no files of their own"),
        "{remarks}"
    );
}

#[test]
fn canvas_maxima_are_found_under_another_title() {
    let sheet = "Student,ID,Section,Lab (1)\n,,,Manual Posting\nMögliche Punkte,,,10\nAnn Lee,11,A,{>5}\nMean,,,7\n";
    assert_eq!(
        Trial::default().check(sheet, &[from(Platform::Canvas, "leeann", "11", 50.0)]),
        ""
    );
}

#[test]
fn only_identifying_columns_match_and_only_when_one_fits_one() {
    let sheet = "Student,ID,SIS Login ID,Section,Old (1),Lab (2)\nPoints Possible,,,,20,10\n\
                 \"Lee, Ann\",91,al,A,17,\nBo,92,bo1,B,1,\nBo,93,bo2,B,1,\n\"Wu, Cy\",94,cy,B,1,{>5}\n";
    let results = ["17", "A", "Bo", "al", "Ann Lee", "cy_wu"].map(|name| plain(name, 50.0));
    let remarks = Trial::of_column("lab").check(sheet, &results);
    for part in [
        "17 matches no",
        "A matches no",
        "could be Bo (92), Bo (93)",
        "several contestants: al, Ann Lee",
    ] {
        assert!(remarks.contains(part), "{remarks}");
    }
}

#[test]
fn blackboard_is_matched_by_username_and_its_totals_are_passed_over() {
    let sheet = "Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 20 Score] |1\tLab [Total Pts: 20 Score] |2\n\
                 Lee\tAnn\tAL1\t0\t{Needs Grading>15}\n";
    let result = SubmissionResult {
        contestant: "al1".into(),
        ..from(Platform::Blackboard, "", "al1", 75.0)
    };
    assert_eq!(Trial::default().check(sheet, &[result]), "");
}

#[test]
fn brightspace_is_matched_by_name_and_never_by_its_user_id() {
    let sheet = "OrgDefinedId,Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:4 Weight:10>,End\n\
                 #102,#al,Lee,Ann,{>4},#\n#101,#br,Ray,Bo,{>2},#\n";
    let results = [
        from(Platform::Brightspace, "Ann Lee", "101", 100.0),
        plain("br", 50.0),
    ];
    assert_eq!(Trial::default().check(sheet, &results), "");
}

#[test]
fn an_unusable_sheet_is_refused_with_the_cause() {
    for (sheet, column, cause) in [
        ("\n", None, "empty"),
        ("a,b\n1,2\n", None, "--grade-column"),
        ("Identifier,Grade,Maximum Grade\n", None, "no students"),
        (
            "Identifier,Grade,Attendance\nParticipant 1,,2\n",
            None,
            "missing",
        ),
        (
            "Identifier,Grade,Maximum Grade\nParticipant 1,,0.00\n",
            None,
            "row 2: the maximum grade is 0.00",
        ),
        (
            "Identifier,Grade,Maximum Grade\nParticipant 1,,10,00\n",
            None,
            "more cells",
        ),
        (
            "Identifier,Grade,Scale\nParticipant 1,,\"Fail\nPass\"\n",
            None,
            "scale",
        ),
        (
            "ID,Name,Note,Skala\nTeilnehmer/in1,A,,\"Nein\nJa\"\n",
            Some("Note"),
            "scale",
        ),
        ("Login,Lab,Attendance\ns1,,2\n", Some("Lab"), "missing"),
        (
            "Student,ID,Section,Lab (1)\na,1,,\n",
            None,
            "Points Possible",
        ),
        (
            "Student,ID,Section,Lab (1),Lab (2)\n",
            Some("Lab"),
            "Lab (1), Lab (2)",
        ),
        (
            "Username,Lab [Total Pts: 20 Letter] |1\na,\n",
            None,
            "scale",
        ),
        ("Username,Lab Points Grade\n#a,\n", None, "missing"),
    ] {
        let error = Gradebook::parse(sheet.as_bytes(), UTF_8, column)
            .err()
            .expect(sheet);
        assert!(format!("{error:#}").contains(cause), "{sheet}: {error:#}");
    }
}
