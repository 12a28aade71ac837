//! Adjustments, lateness, handing back and copying.

use std::io::Read;

use crate::workspace::{Workspace, assert_has, has};

/// Ann gets both cases right, Bob one and Cat none, in answer files.
fn class() -> Workspace {
    let workspace = Workspace::with_sum("");
    for (name, answers) in [
        ("ann", ["3", "42"]),
        ("bob", ["3", "0"]),
        ("cat", ["0", "0"]),
    ] {
        workspace.write_all(
            &format!("submissions/{name}/p"),
            &[("1.out", answers[0]), ("2.out", answers[1])],
        );
    }
    workspace
}

#[test]
fn adjustments_show_in_every_report_and_survive_a_merge() {
    let workspace = class();
    workspace.write("submissions/dan/p.rar", "Rar!");
    let sheet = "\u{feff}Lab 1\r\n\r\nStudent;Score;Add;Comment\r\nBOB;;+7,5;\"good; neat\"\r\ncat;;-10;\r\n;;;\r\ndan;80;;by eye\r\n";
    workspace.write("a.csv", sheet);
    let reports = "--csv g.csv --junit j.xml --feedback notes --gradescope s.json";
    let results = workspace.grade(&format!("--adjustments a.csv {reports}"), 0);
    let scores = ["100", "57.5", "0", "80"];
    assert_eq!(results.rows(&["score"]), scores);
    assert!(!results.said.contains("needs review"), "{}", results.said);
    for text in ["g.csv", "j.xml", "notes/bob.txt", "s.json"]
        .map(|name| workspace.read(name))
        .iter()
        .chain([&results.said])
    {
        assert_has(text, &["Points added: 7.5.", "good; neat"]);
    }
    assert_has(
        &workspace.read("notes/dan.txt"),
        &["Total: 80 of 100", "Scored by hand"],
    );
    for (to_shards, to_merge) in [
        ("--adjustments a.csv", ""),
        ("", "--adjustments a.csv"),
        ("--adjustments a.csv", "--adjustments a.csv"),
    ] {
        for shard in 1..=2 {
            workspace.run(
                &format!("grade --shard {shard}/2 --json {shard}.json {to_shards}"),
                0,
            );
        }
        workspace.run(&format!("merge 1.json 2.json --csv m.csv {to_merge}"), 0);
        assert_eq!(workspace.read("m.csv"), workspace.read("g.csv"));
    }
}

#[test]
fn a_row_without_a_problem_is_about_the_total() {
    let workspace = class();
    workspace.problem("q", "", &[("1", "1\n", "1\n")]);
    workspace.write("a.csv", "student,problem,add\nann,,5\nbob,q,20\n");
    workspace.run("grade --adjustments a.csv --csv g.csv --rank", 0);
    assert_has(
        &workspace.read("g.csv"),
        &["\"ann\",100,0,105,1,", "\"bob\",50,20,70,2,"],
    );
    workspace.run(
        "grade --adjustments a.csv --csv g.csv --problem p --contestant bob",
        0,
    );
    assert!(workspace.read("g.csv").ends_with("\"bob\",50,50\r\n"));
}

#[test]
fn a_doubtful_adjustment_is_refused_with_its_row() {
    let workspace = class();
    for (sheet, cause) in [
        (
            "student,socre\nann,5",
            "a.csv:1: the column `socre` is not known; did you mean `score`",
        ),
        (
            "student,score\nanne,5",
            "a.csv:2: there is no student `anne`",
        ),
        (
            "student,problem,add\nann,z,5",
            "a.csv:2: there is no problem `z`",
        ),
        ("student,score\nann,800", "above the maximum of 100"),
        ("student,add\nann,-10%", "`-10%` is not a number"),
        ("student,add\nann,7,5", "`5` is in no column"),
        (
            "student,score\nann,5\nann,6",
            "a.csv:3: ann has another score or file at a.csv:2",
        ),
        ("student,file\nann,p.py", "handed in no program"),
    ] {
        workspace.write("a.csv", sheet);
        assert_has(&workspace.run("grade --adjustments a.csv", 2), &[cause]);
    }
}

#[test]
fn a_chosen_file_counts_and_needs_no_review() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    workspace.write_all(
        "submissions/ann",
        &[("a.py", "print(0)"), ("old/b.py", "print(3)")],
    );
    workspace.write("a.csv", "student,file\nann,B.py\n");
    assert_eq!(
        workspace
            .grade("--adjustments a.csv", 0)
            .rows(&["file", "score", "review"]),
        ["old/b.py 50 null"]
    );
}

fn zipped_notes(workspace: &Workspace) -> Vec<(String, String)> {
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(workspace.path("back.zip")).unwrap()).unwrap();
    let read = |index| {
        let mut file = zip.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().to_string(), text)
    };
    (0..3).map(read).collect()
}

#[test]
fn a_moodle_class_is_penalised_excused_and_handed_back() {
    let workspace = Workspace::with_sum("");
    for student in ["Ann_101", "Bob_102", "Cat_103"] {
        workspace.write_all(
            &format!("submissions/{student}_assignsubmission_file"),
            &[("1.out", "3"), ("2.out", "42")],
        );
    }
    workspace.write(
        "sheet.csv",
        "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n\
         Participant 101,Ann,Submitted for grading - 2 days 3 hours late,,20.00,\n\
         Participant 102,Bob,Submitted for grading - 5 mins late - Graded,,20.00,Mine\n\
         Participant 103,Cat,Submitted for grading - 1 hour early,,20.00,[mazejudge] stale\n\
         Participant 104,Dan,No submission - Assignment is overdue by: 3 days,,20.00,\n",
    );
    workspace.write("a.csv", "student,late\n102,excused\n");
    let flags = "--gradebook sheet.csv --csv up.csv --late-penalty 10 --adjustments a.csv --feedback back.zip";
    let results = workspace.grade(flags, 0);
    assert_eq!(
        results.rows(&["score", "late"]),
        ["90 true", "100 true", "100 null"]
    );
    assert_eq!(results.json["absent"][0], "Dan (Participant 104)");
    assert_has(
        &workspace.read("up.csv"),
        &[
            ",18,20.00,\"[mazejudge] p: 90 of 100, accepted. Points taken off for lateness (10%): 10.\"\n",
            ",20,20.00,Mine\n",
            ",20,20.00,\"[mazejudge] p: 100 of 100, accepted.\"\n",
        ],
    );
    let (name, note) = &zipped_notes(&workspace)[0];
    assert_eq!(name, "Ann_101_assignsubmission_file_/feedback.txt");
    assert_has(note, &["Ann (101) (late)", "Total: 90 of 100"]);
}

#[test]
fn copies_are_listed_and_sources_are_handed_on_afresh() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let long: String = (0..20).map(|n| format!("step_{n} = {n} * {n}\n")).collect();
    let disguised = long.replace(" = ", "=").replace('\n', " # mine\r\n\r\n");
    let files = [
        ("ann_11_901_x.py", &*long),
        ("bob_12_902_y.py", &disguised),
        ("cat_13_903_z.py", "print(3)"),
    ];
    workspace.write_all("submissions", &files);
    workspace.write("submissions/dan_14_904_z.py", "print(3)");
    let results = workspace.grade("--sources out --feedback back.zip", 0);
    assert_eq!(
        results.json["copies"],
        serde_json::json!([{"problem": "p", "contestants": ["ann (11)", "bob (12)"]}])
    );
    assert_eq!(zipped_notes(&workspace)[1].0, "bob_12_902_feedback.txt");
    std::fs::rename(
        workspace.path("submissions/ann_11_901_x.py"),
        workspace.path("submissions/ann_11_905_new.py"),
    )
    .unwrap();
    workspace.run("grade --sources out --contestant ann", 0);
    assert_eq!(workspace.read("out/p/ann-11/new.py"), long);
    assert!(!workspace.path("out/p/ann-11/x.py").exists());
    assert!(workspace.path("out/p/bob-12/y.py").exists());
    assert_has(
        &workspace.run("grade --sources problems", 2),
        &["would overwrite"],
    );
}

#[test]
fn a_note_says_which_case_lost_a_group() {
    let workspace = class();
    let groups = "[[group]]\nname = 'a'\ncases = '2'\npoints = 30\n[[group]]\nname = 'b'\ncases = '1'\npoints = 70\nrequires = ['a']\n";
    workspace.write("problems/p/problem.toml", groups);
    let said = workspace.run("grade --feedback notes --csv g.csv", 0);
    assert_has(&said, &["a 0/30, b 0/70"]);
    assert_has(
        &workspace.read("notes/bob.txt"),
        &["Group b: 0 of 70, as case 2 failed"],
    );
    assert_has(
        &workspace.read("g.csv"),
        &["\"p: a\",\"p: b\"", "\"ann\",100,100,30,70"],
    );
}

#[test]
fn stored_flags_apply_unless_typed_and_a_look_at_one_student_spares_the_class() {
    let workspace = class();
    workspace.write(
        "mazejudge.toml",
        "[grade]\ncsv = 'g.csv'\nrank = true\nlocale = 'zh-CN'\n",
    );
    assert_has(
        &workspace.run("grade --feedback notes --locale en", 0),
        &["mazejudge.toml adds --csv=g.csv --rank\n"],
    );
    assert_has(&workspace.read("notes/bob.txt"), &["Total: 50"]);
    workspace.run("grade --student bob", 0);
    assert_has(&workspace.read("g.csv"), &["\"cat\",0,0,3"]);
    workspace.write("mazejudge.toml", "[grade]\nno_sandbox = true\n");
    assert_has(
        &workspace.run("grade", 2),
        &["mazejudge.toml:2: `no_sandbox`"],
    );
}

#[test]
fn a_bad_stored_value_is_reported_at_its_line() {
    let workspace = class();
    for (setting, cause) in [
        ("layout = 'heap'", "`layout`: expected one of folders, flat"),
        ("rank = 'yes'", "`rank`: expected true or false"),
        ("late_penalty = 200", "`late_penalty`: expected a number"),
        ("csv = true", "`csv`: it needs a value"),
    ] {
        workspace.write("mazejudge.toml", format!("[grade]\n{setting}\n"));
        assert_has(&workspace.run("grade", 2), &["mazejudge.toml:2: ", cause]);
    }
}

#[test]
fn a_stored_path_may_be_written_as_on_windows() {
    let workspace = class();
    workspace.write("marks/changes.csv", "student,comment\nbob,Well done\n");
    workspace.write(
        "mazejudge.toml",
        "[grade]\nadjustments = 'marks\\changes.csv'\n",
    );
    workspace.run("grade --feedback notes", 0);
    assert_has(&workspace.read("notes/bob.txt"), &["Well done"]);
}
