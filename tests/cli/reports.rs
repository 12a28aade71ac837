//! What each report shows, and what it must not.

mod pages;

use crate::fixtures::SUM_PY;
use crate::workspace::{Workspace, assert_has, has};

/// The names in the folder `notes`, without hidden ones.
fn notes(workspace: &Workspace) -> Vec<String> {
    let entries = workspace.path("notes").read_dir().unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

/// Each of these students has solved the problem.
fn class_of(names: &[&str]) -> Workspace {
    let workspace = Workspace::with_sum("");
    for name in names {
        workspace.write_all(
            &format!("submissions/{name}"),
            &[("1.out", "3"), ("2.out", "42")],
        );
    }
    workspace
}

#[test]
fn contestants_text_stays_text() {
    let mut workspace = Workspace::new();
    workspace.problem("p", "compare = 'lines'", &[("sample", "", "1\n2\n3\n")]);
    workspace.set_variable("GITHUB_ACTIONS", "true");
    workspace.set_variable("GITHUB_STEP_SUMMARY", workspace.path("summary.md"));
    let hostile = "<img src=x>|##[error]\x1b[2J\0]]>\u{ffff}\n::error::planted";
    let names = ["=1+1", "::error::name", "a.b", "a-b", "学生", "同学"];
    names
        .iter()
        .for_each(|name| workspace.write(&format!("submissions/{name}/p/sample.out"), hostile));
    let said = workspace.run(
        "grade --csv g.csv --junit j.xml --html site --feedback notes",
        0,
    );
    assert!(
        !said.contains(['\x1b', '\0']) && !said.contains("##["),
        "{said}"
    );
    assert!(
        said.lines()
            .filter(|line| line.trim_start().starts_with("::"))
            .all(|line| line.starts_with("::warning title=")),
        "{said}"
    );
    assert_has(&workspace.read("g.csv"), &["\u{feff}", "\"'=1+1\",0,0"]);
    assert!(
        !workspace.read("summary.md").contains("<img")
            && !workspace.read("site/contestants/1-1.html").contains("<img")
    );
    assert_eq!(notes(&workspace).len(), names.len());
    let xml = workspace.read("j.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let as_gitlab_sees = |test: roxmltree::Node| {
        format!(
            "{}_{}",
            test.attribute("classname").unwrap(),
            test.attribute("name").unwrap()
        )
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-")
    };
    assert_eq!(
        junit
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
            .map(as_gitlab_sees)
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        names.len()
    );
}

#[test]
fn students_see_nothing_of_secret_cases_or_of_each_other() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem(
        "p",
        "",
        &[
            ("sample", "open-input\n", "open-answer\n"),
            ("2", "secret-input\n", "secret-answer\n"),
        ],
    );
    workspace.expect(&[
        ("raises", "p.py", "raise Exception(input())", "RTE"),
        ("echoes", "p.py", "print(input())", "WA"),
    ]);
    workspace.run("grade --feedback notes --gradescope all.json", 0);
    workspace.run("grade --contestant raises --gradescope one.json", 0);
    for text in
        ["notes/raises.txt", "notes/echoes.txt", "one.json"].map(|name| workspace.read(name))
    {
        assert_has(&text, &["open-input", "open-answer"]);
        assert!(!text.contains("secret-"), "{text}");
    }
    assert!(!workspace.read("notes/raises.txt").contains("echoes"));
    assert!(!workspace.read("all.json").contains("\"visible\""));
}

#[test]
fn the_gradescope_recipe_scores_a_student_and_withholds_a_judge_error() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write_all("source/problems/p", &[("1.in", "1 2"), ("1.ans", "3")]);
    workspace.write("submission/homework.py", SUM_PY);
    std::os::unix::fs::symlink(crate::workspace::JUDGE, workspace.path("source/mazejudge"))
        .unwrap();
    let script = crate::workspace::project().join("docs/recipes/gradescope/run_autograder");
    let run = || {
        workspace
            .command(script.to_str().unwrap())
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(
        (
            run(),
            workspace.json("results/results.json")["score"].as_f64()
        ),
        (Some(0), Some(100.0))
    );
    workspace.write("source/problems/p/2.in", "");
    assert_eq!(run(), Some(2));
    assert!(
        !workspace
            .read("results/results.json")
            .contains("\"score\":")
    );
}

#[test]
fn no_report_overwrites_an_input_or_another_report() {
    let workspace = class_of(&["ann"]);
    workspace.write("mazejudge.toml", "");
    workspace.write("elsewhere/3.out", "kept");
    workspace.write("site/own.csv", "kept");
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(workspace.path(target), workspace.path(name))
    };
    link("elsewhere/3.out", "submissions/ann/3.out").unwrap();
    link("problems/p/1.ans", "answer").unwrap();
    link("new", "dangling").unwrap();
    workspace.run("grade --json old.json", 0);
    workspace.run("grade --shard 1/1 --json shard.json", 0);
    for command in [
        "grade --csv submissions/ann/1.out",
        "grade --csv elsewhere/3.out",
        "grade --junit answer",
        "grade --json absent/../mazejudge.toml",
        "grade --feedback submissions",
        "grade --baseline old.json --csv old.json",
        "grade --csv new --json dangling",
        "grade --html new --json new/index.html",
        "grade --feedback new/notes --csv new",
        "grade --html site --csv site/own.csv",
        "verify --json problems/p/problem.toml",
        "merge shard.json --json ./shard.json",
    ] {
        let said = workspace.run(command, 2);
        assert!(
            said.contains("would overwrite") && !said.contains("accepted"),
            "{command}: {said}"
        );
    }
    assert_eq!(workspace.read("problems/p/1.ans"), "3\n");
    assert!(!workspace.path("new").exists());
}

#[test]
fn reports_may_replace_their_earlier_selves_anywhere() {
    let workspace = class_of(&["ann"]);
    workspace.run("grade --json out/r.json", 0);
    let reports =
        "--json out/r.json --csv out/r.csv --junit out/r.xml --gradescope problems/g.json";
    for _ in 0..2 {
        let said = workspace.run(
            &format!("grade --baseline out/r.json {reports} --html out --feedback out"),
            0,
        );
        assert_has(&said, &["No case got worse"]);
    }
    workspace.run("grade --csv /dev/null --json /dev/null", 0);
}

#[test]
fn a_rerun_removes_our_old_files_and_no_others() {
    for has_manifests in [true, false] {
        let workspace = class_of(&["ann", "O'Neil & co"]);
        workspace.run("grade --feedback notes --html site", 0);
        if !has_manifests {
            std::fs::remove_file(workspace.path("notes/.mazejudge-notes")).unwrap();
            std::fs::remove_file(workspace.path("site/.mazejudge-pages")).unwrap();
        }
        workspace.write("notes/copy.txt", workspace.read("notes/ann.txt"));
        std::fs::remove_dir_all(workspace.path("submissions/O'Neil & co")).unwrap();
        workspace.run("grade --feedback notes --html site", 0);
        assert_eq!(notes(&workspace), ["ann.txt", "copy.txt"]);
        assert_eq!(
            workspace
                .path("site/contestants")
                .read_dir()
                .unwrap()
                .count(),
            1
        );
    }
}

#[test]
fn a_file_that_a_person_wrote_or_edited_is_never_replaced() {
    let workspace = class_of(&["ann", "bob"]);
    workspace.write("site/index.html", "my page");
    workspace.write("own/ann.txt", "my note");
    workspace.run("grade --feedback notes", 0);
    workspace.write(
        "notes/ann.txt",
        workspace.read("notes/ann.txt") + "Well done!",
    );
    assert_has(
        &workspace.run("grade --html site", 2),
        &["site/index.html was not written by mazejudge"],
    );
    assert_has(
        &workspace.run("grade --feedback own", 2),
        &["own/ann.txt was not written by mazejudge"],
    );
    assert_has(
        &workspace.run("grade --feedback notes", 2),
        &["notes/ann.txt was edited"],
    );
    workspace.run("grade --feedback notes --contestant bob", 0);
    assert_eq!(
        [
            workspace.read("site/index.html"),
            workspace.read("own/ann.txt")
        ],
        ["my page", "my note"]
    );
    assert_has(&workspace.read("notes/ann.txt"), &["Well done!"]);
}

#[test]
fn part_of_a_run_keeps_the_others_notes_and_keeps_them_apart() {
    let workspace = class_of(&["a.b", "cy"]);
    workspace.run("grade --feedback notes", 0);
    workspace.write("submissions/a-b/1.out", "0");
    workspace.run("grade --feedback notes --contestant a-b", 0);
    let names = notes(&workspace);
    assert!(
        names.len() == 3 && !names.contains(&"a-b.txt".to_owned()),
        "{names:?}"
    );
    workspace.run("grade --contestant cy --shard 1/1 --json part.json", 0);
    for command in [
        "grade --contestant a.b",
        "grade --shard 1/3",
        "merge part.json",
        "grade",
    ] {
        workspace.run(&format!("{command} --feedback notes"), 0);
        assert_eq!(notes(&workspace), names, "{command}");
    }
}

/// Makes `shard.json`, with one result whose fields are then set as in `changes`.
fn with_result(changes: serde_json::Value) -> Workspace {
    let mut workspace = class_of(&["ann"]);
    workspace.run("grade --shard 1/1 --json shard.json", 0);
    let mut shard = workspace.json("shard.json");
    shard["layout"] = "folders".into();
    for (field, value) in changes.as_object().unwrap() {
        shard["results"][0][field] = value.clone();
    }
    workspace.write("shard.json", shard.to_string());
    workspace.set_variable("GITHUB_ACTIONS", "true");
    workspace.set_variable("GITHUB_STEP_SUMMARY", workspace.path("summary.md"));
    workspace
}

const MERGE_TO_ALL: &str =
    "merge shard.json --csv r.csv --junit r.xml --gradescope g.json --html site --feedback notes";

#[test]
fn work_to_review_is_never_a_zero_or_nothing_handed_in() {
    for verdict in ["MISSING", "WA"] {
        let cases = serde_json::json!([{"name": "1", "verdict": verdict}]);
        let review = "cannot open <b>";
        let workspace = with_result(
            serde_json::json!({"verdict": verdict, "score": 0, "cases": cases, "review": review}),
        );
        let said = workspace.run(MERGE_TO_ALL, 0);
        assert_has(
            &said,
            &[
                "?    ? ",
                "ann / p: cannot open <b>",
                "::warning title=ann / p%3A needs review",
            ],
        );
        assert_eq!(said.lines().last(), Some("1 submission needs review."));
        assert!(
            said.lines()
                .skip(1)
                .any(|line| line.contains("`folders`; --layout")),
            "{said}"
        );
        for name in [
            "r.xml",
            "g.json",
            "summary.md",
            "notes/ann.txt",
            "site/index.html",
            "site/contestants/ann.html",
        ] {
            let text = workspace.read(name);
            assert!(
                text.contains("cannot open") && !text.contains("nothing handed in"),
                "{name}: {text}"
            );
        }
        assert_has(
            &workspace.read("notes/ann.txt"),
            &["Total: not known yet", "? of 100", "Your teacher will"],
        );
        assert_has(&workspace.read("r.csv"), &["\"ann\",\"\",\"\""]);
        assert!(
            !workspace.read("g.json").contains("\"score\":")
                && !workspace.read("site/index.html").contains("open <b>")
        );
    }
}

#[test]
fn an_accepted_toss_up_keeps_its_score_and_is_still_counted() {
    let workspace = with_result(serde_json::json!({"review": "a.c or b.c"}));
    assert_has(
        &workspace.run(MERGE_TO_ALL, 0),
        &["100  100 ", "a.c or b.c", "1 submission needs review."],
    );
    assert_has(
        &workspace.read("r.xml"),
        &["failures=\"0\" errors=\"0\"", "a.c or b.c"],
    );
}

#[test]
fn no_report_rounds_up_to_full_marks() {
    let workspace = with_result(serde_json::json!({"verdict": "WA", "score": 99.999}));
    assert_has(&workspace.run(MERGE_TO_ALL, 0), &["99.99   99 "]);
    for name in [
        "r.csv",
        "g.json",
        "summary.md",
        "notes/ann.txt",
        "site/contestants/ann.html",
    ] {
        let text = workspace.read(name);
        assert!(
            text.contains("99.99") && !text.contains("99.999"),
            "{name}: {text}"
        );
    }
}
