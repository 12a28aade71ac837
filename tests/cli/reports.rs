//! What each report shows, and what it must not.

use crate::fixtures::{SUM_PY, TUTORIAL_MAZE};
use crate::workspace::{Workspace, assert_has, has};

#[test]
fn contestants_text_stays_text() {
    let mut workspace = Workspace::new();
    workspace.problem("p", "compare = 'lines'", &[("sample", "", "1\n2\n3\n")]);
    workspace.set_variable("GITHUB_ACTIONS", "true");
    workspace.set_variable("GITHUB_STEP_SUMMARY", workspace.path("summary.md"));
    let hostile = "<img src=x>|##[error]\x1b[2J\0]]>\u{ffff}\n::error::planted";
    let names = ["=1+1", "::error::name", "a.b", "a-b", "学生", "同学"];
    names.iter().for_each(|name| workspace.write(&format!("submissions/{name}/p/sample.out"), hostile));
    let said = workspace.run("grade --csv g.csv --junit j.xml --html site --feedback notes", 0);
    assert!(!said.contains(['\x1b', '\0']) && !said.contains("##["), "{said}");
    assert!(
        said.lines()
            .filter(|line| line.trim_start().starts_with("::"))
            .all(|line| line.starts_with("::warning title=")),
        "{said}"
    );
    assert_has(&workspace.read("g.csv"), &["\u{feff}", "\"'=1+1\",0,0"]);
    assert!(
        !workspace.read("summary.md").contains("<img") && !workspace.read("site/contestants/1-1.html").contains("<img")
    );
    assert_eq!(workspace.path("notes").read_dir().unwrap().count(), names.len());
    let xml = workspace.read("j.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let as_gitlab_sees = |test: roxmltree::Node| {
        format!("{}_{}", test.attribute("classname").unwrap(), test.attribute("name").unwrap())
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
        &[("sample", "open-input\n", "open-answer\n"), ("2", "secret-input\n", "secret-answer\n")],
    );
    workspace
        .expect(&[("raises", "p.py", "raise Exception(input())", "RTE"), ("echoes", "p.py", "print(input())", "WA")]);
    workspace.run("grade --feedback notes --gradescope all.json", 0);
    workspace.run("grade --contestant raises --gradescope one.json", 0);
    for text in ["notes/raises.txt", "notes/echoes.txt", "one.json"].map(|name| workspace.read(name)) {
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
    std::os::unix::fs::symlink(crate::workspace::JUDGE, workspace.path("source/mazejudge")).unwrap();
    let script = crate::workspace::project().join("docs/recipes/gradescope/run_autograder");
    let run = || workspace.command(script.to_str().unwrap()).output().unwrap().status.code();
    assert_eq!((run(), workspace.json("results/results.json")["score"].as_f64()), (Some(0), Some(100.0)));
    workspace.write("source/problems/p/2.in", "");
    assert_eq!(run(), Some(2));
    assert!(!workspace.read("results/results.json").contains("\"score\":"));
}

#[test]
fn the_scoreboard_sorts_and_searches_in_a_browser() {
    if !has(&["chromium"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem("p", "[maze]", &[("1", TUTORIAL_MAZE, "")]);
    workspace.expect(&[
        ("team-a", "p/1.out", "2 DD R", "WA"),
        ("team-b", "p/1.out", "10 DRRURRDDDR", "AC"),
        ("solo", "p/1.out", "1 R", "WA"),
    ]);
    workspace.run("grade --html site", 0);
    assert_has(&workspace.read("site/contestants/solo.html"), &["<g class=\"fault\" transform=\"translate(1 0)\">"]);
    let driver = "<script>document.querySelectorAll('th button')[1].click();
        const box = document.getElementById('search'); box.value = 'TEAM'; box.dispatchEvent(new Event('input'));
        document.title = [...document.querySelectorAll('#scores tbody tr:not([hidden]) th')].map(th => th.textContent).join();</script>";
    workspace.write("site/driven.html", workspace.read("site/index.html") + driver);
    let mut browser = workspace.command("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    browser
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", workspace.path("profile").display()));
    let page = browser.arg("--dump-dom").arg(workspace.path("site/driven.html")).output().unwrap().stdout;
    assert_has(&String::from_utf8_lossy(&page), &["<title>team-b,team-a</title>"]);
}
