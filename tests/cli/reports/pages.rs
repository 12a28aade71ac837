//! What the pages of the HTML report say. `browser.rs` tries them in browsers.

use regex::Regex;

use super::class_of;
use crate::fixtures::{SUM_PY, TUTORIAL_MAZE};
use crate::workspace::{Workspace, assert_has, has};

/// The words of a page in `site`, with one space between each two.
fn words(workspace: &Workspace, page: &str) -> String {
    let markup = Regex::new(r"(?s)<style>.*?</style>|<script>.*?</script>|<[^>]*>").unwrap();
    let html = workspace.read(&format!("site/{page}"));
    let text = markup.replace_all(&html, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn pages_in(workspace: &Workspace, folder: &str) -> Vec<String> {
    let entries = workspace
        .path(&format!("site/{folder}"))
        .read_dir()
        .unwrap();
    let mut pages: Vec<String> = entries
        .map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
        .collect();
    pages.sort();
    pages
}

/// Fails unless each link leads somewhere, and the scoreboard leads to each page.
fn assert_linked_up(workspace: &Workspace) {
    let link = Regex::new(r##"href="(?:\.\./)?([^"#]*)(?:#([^"]*))?""##).unwrap();
    let index = workspace.read("site/index.html");
    let pages = [
        pages_in(workspace, "contestants"),
        pages_in(workspace, "cases"),
    ]
    .concat();
    for page in &pages {
        assert_has(&index, &[&format!("href=\"{page}\"")]);
    }
    for page in pages.iter().map(String::as_str).chain(["index.html"]) {
        for found in link.captures_iter(&workspace.read(&format!("site/{page}"))) {
            let file = if found[1].is_empty() { page } else { &found[1] };
            let target = workspace.read(&format!("site/{file}"));
            if let Some(anchor) = found.get(2) {
                assert_has(&target, &[&format!("id=\"{}\"", anchor.as_str())]);
            }
        }
    }
}

/// Changes the results of the class, and writes the report of what comes out.
fn report_after(workspace: &Workspace, code: i32, change: impl Fn(&mut serde_json::Value)) {
    workspace.run("grade --shard 1/1 --json shard.json", 0);
    let mut shard = workspace.json("shard.json");
    change(&mut shard);
    workspace.write("shard.json", shard.to_string());
    workspace.run("merge shard.json --html site", code);
}

#[test]
fn each_of_an_authors_solutions_has_a_page_of_its_own() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    for problem in ["p", "q"] {
        workspace.problem(problem, "", &[("1", "1 2\n", "3\n")]);
        let wrong = format!("print('from', '{problem}')");
        let solutions = [("accepted/a.py", SUM_PY), ("wrong_answer/b.py", &wrong)];
        workspace.write_all(&format!("problems/{problem}/submissions"), &solutions);
    }
    workspace.run("verify --html site", 0);
    assert_linked_up(&workspace);
    let pages = pages_in(&workspace, "contestants");
    assert_eq!(pages.len(), 4);
    assert_has(&words(&workspace, &pages[1]), &["Output from p"]);
    assert_has(&words(&workspace, &pages[3]), &["Output from q"]);
    for page in [&pages[1], "index.html", &pages_in(&workspace, "cases")[0]] {
        let text = words(&workspace, page).to_lowercase();
        assert!(
            !text.contains("student") && !text.contains("contestant"),
            "{text}"
        );
    }
}

#[test]
fn cases_that_were_not_run_or_judged_count_against_nobody() {
    let workspace = class_of(&["ann", "bob", "cy", "di"]);
    workspace.write("submissions/bob/1.out", "0");
    report_after(&workspace, 2, |shard| {
        shard["results"][1]["cases"][1]["verdict"] = "SKIPPED".into();
        let unjudged = &mut shard["results"][2];
        unjudged["verdict"] = "JE".into();
        unjudged["cases"][0]["verdict"] = "JE".into();
        unjudged["cases"][0]["message"] = "the checker crashed".into();
    });
    let index = words(&workspace, "index.html");
    assert_has(
        &index,
        &[
            "Judge errors 1 p : the checker crashed cy",
            "2 of 3 submissions accepted",
            "1 67% 2 of 3 2 100% 3 of 3",
            "1 × wrong answer bob",
        ],
    );
    assert!(!index.contains("× judge error"), "{index}");
    assert_linked_up(&workspace);
}

#[test]
fn what_needs_a_person_comes_first_and_outlasts_a_run_on_one_student() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::with_sum("");
    let steps: String = (0..20).map(|n| format!("step_{n} = {n} * {n}\n")).collect();
    let shared = SUM_PY.to_owned() + &steps;
    let files = [
        ("ann/p.py", &*shared),
        ("bob/p.pdf", "%PDF-"),
        ("cy/p.py", &shared),
    ];
    workspace.write_all("submissions", &files);
    report_after(&workspace, 0, |shard| {
        shard["absent"] = serde_json::json!(["Di <b>"])
    });
    for _ in 0..2 {
        let index = words(&workspace, "index.html");
        let (attention, _) = index.split_once("Spread of totals").unwrap();
        assert_has(
            attention,
            &[
                "Work to review 1",
                "no submission Di &#60;b",
                "comments ann cy",
            ],
        );
        assert_linked_up(&workspace);
        workspace.run("grade --contestant ann --html site", 0);
    }
    workspace.write("submissions/ann/p.py", SUM_PY);
    workspace.run("grade --contestant ann --html site", 0);
    assert!(!words(&workspace, "index.html").contains("dentical"));
}

#[test]
fn adjustments_and_places_are_shown() {
    let workspace = two_problems();
    workspace.write(
        "by-hand.csv",
        "student,problem,score,add,comment\nbob,p,80,,Close\ncy,,,5,\n",
    );
    workspace.run("grade --adjustments by-hand.csv --rank --html site", 0);
    let index = words(&workspace, "index.html");
    assert_has(
        &index,
        &[
            "1 cy adjusted 205",
            "2 ann 200",
            "3 bob 80 80 WA W adjusted",
        ],
    );
    assert_has(
        &words(&workspace, "contestants/bob.html"),
        &["Adjusted", "Close"],
    );
    assert_has(
        &words(&workspace, "contestants/cy.html"),
        &["Total adjusted"],
    );
    workspace.run("grade --contestant cy --html site", 0);
    assert_has(
        &words(&workspace, "index.html"),
        &["1 ann 200", "1 cy 200", "3 bob 80"],
    );
}

/// Eight secret mazes, and a student who walks into a wall in each.
fn eight_failures() -> Workspace {
    let workspace = Workspace::new();
    for case in 1..=8 {
        let name = case.to_string();
        workspace.problem("p", "[maze]", &[(&name, TUTORIAL_MAZE, "")]);
        workspace.write(&format!("submissions/ann/{case}.out"), format!("{case}\nR"));
    }
    workspace
}

#[test]
fn every_failure_has_its_input_its_output_and_its_picture() {
    let workspace = eight_failures();
    workspace.run("grade --html site", 0);
    let page = workspace.read("site/contestants/ann.html");
    let fault = "<g class=\"fault\" transform=\"translate(1 0)\">";
    assert_eq!(page.matches(fault).count(), 8);
    let text = words(&workspace, "contestants/ann.html");
    assert_eq!(text.matches("Input 4 6 010000").count(), 8);
    assert_has(&text, &["Output 8 R"]);
}

#[test]
fn a_program_that_was_stopped_on_a_secret_case_has_them_too() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let settings = "time_limit = 0.2\nmemory_limit = 64\n[maze]";
    workspace.problem("p", settings, &[("1", TUTORIAL_MAZE, "")]);
    let endings = [
        ("RTE", "1 // 0"),
        ("TLE", "while True: pass"),
        ("MLE", "held = b'x' * (1 << 28)"),
    ];
    for (name, ending) in endings {
        let source = format!("print('so', 'far', flush=True)\n{ending}\n");
        workspace.write(&format!("submissions/{name}/p.py"), source);
    }
    workspace.run("grade --html site", 0);
    for (name, _) in endings {
        let text = words(&workspace, &format!("contestants/{name}.html"));
        let (_, case) = text.split_once("0 of 1 case accepted").unwrap();
        assert_has(case, &["a right path", "Input 4 6 010000", "Output so far"]);
    }
}

#[test]
fn no_other_report_depends_on_whether_pages_are_written() {
    let workspace = eight_failures();
    let reports = |to: &str| {
        format!("--json {to}/r.json --junit {to}/r.xml --feedback {to}/notes --reveal reasons")
    };
    let said = workspace.run(&format!("grade --contestant ann {}", reports("plain")), 0);
    let command = format!("grade --contestant ann {} --html site", reports("with"));
    assert_eq!(workspace.run(&command, 0), said);
    for file in ["r.json", "r.xml", "notes/ann.txt"] {
        let [plain, with] = ["plain", "with"].map(|to| workspace.read(&format!("{to}/{file}")));
        assert_eq!(plain, with, "{file}");
    }
}

#[test]
fn groups_say_why_accepted_cases_earned_nothing() {
    let workspace = Workspace::with_sum("[[group]]\nname = 'all'\npoints = 100\ncases = '*'");
    workspace.write_all("submissions/ann", &[("1.out", "3"), ("2.out", "0")]);
    workspace.run("grade --html site", 0);
    assert_has(&words(&workspace, "index.html"), &["0 of 1 group"]);
    assert_has(
        &words(&workspace, "contestants/ann.html"),
        &["all WA 0 of 100 No points, because case 2 failed"],
    );
    assert_linked_up(&workspace);
}

#[test]
fn names_show_as_written_in_every_report() {
    let names = ["李\u{3000}四", "ශ්\u{200d}රී"];
    let workspace = class_of(&[names[0], names[1], "a\u{202e}b"]);
    let said = workspace.run("grade --html site --csv r.csv --junit r.xml", 0);
    let files = ["site/index.html", "r.csv", "r.xml"].map(|file| workspace.read(file));
    for text in files.iter().chain([&said]) {
        assert_has(text, &[names[0], names[1], "a\\u{202e}b"]);
        assert!(!text.contains('\u{202e}'), "{text}");
    }
}

/// Three students with two problems each, of which Bob has failed both.
fn two_problems() -> Workspace {
    let workspace = Workspace::new();
    for problem in ["p", "q"] {
        workspace.problem(problem, "", &[("1", "1 2\n", "3\n")]);
        for (name, answer) in [("ann", "3"), ("bob", problem), ("cy", "3")] {
            workspace.write(&format!("submissions/{name}/{problem}/1.out"), answer);
        }
    }
    workspace
}

/// Every page, but for the scoreboard's remark on earlier runs.
fn whole_report(workspace: &Workspace) -> Vec<String> {
    let pages = [
        pages_in(workspace, "contestants"),
        pages_in(workspace, "cases"),
    ]
    .concat();
    let mut texts: Vec<String> = pages.iter().map(|page| words(workspace, page)).collect();
    let index = words(workspace, "index.html");
    texts.push(index.split_once("All students").unwrap().1.to_owned());
    texts
}

#[test]
fn runs_on_parts_of_the_job_leave_what_a_whole_run_would() {
    for parts in [
        &["--contestant bob"][..],
        &["--problem p"],
        &["--contestant bob --problem p", "--contestant ann"],
        &["--shard 1/2", "--shard 2/2"],
    ] {
        let workspace = two_problems();
        workspace.run("grade --html site", 0);
        workspace.write("submissions/bob/p/1.out", "3");
        for part in parts {
            workspace.run(&format!("grade {part} --html site"), 0);
        }
        assert_has(
            &words(&workspace, "index.html"),
            &["3 students", "from earlier runs"],
        );
        assert_linked_up(&workspace);
        let updated = whole_report(&workspace);
        workspace.run("grade --html site", 0);
        assert_eq!(updated, whole_report(&workspace), "{parts:?}");
    }
}

#[test]
fn a_new_case_counts_only_for_those_who_were_run_on_it() {
    let workspace = class_of(&["ann", "bob"]);
    workspace.run("grade --html site", 0);
    workspace.problem("p", "", &[("0", "0 0\n", "0\n")]);
    workspace.write("submissions/ann/0.out", "1");
    workspace.run("grade --contestant ann --html site", 0);
    assert_has(
        &words(&workspace, "index.html"),
        &["0 0% 0 of 1 1 100% 2 of 2"],
    );
    assert_linked_up(&workspace);
}

#[test]
fn a_folder_from_an_earlier_release_keeps_its_class_and_is_updated() {
    let workspace = class_of(&["ann", "bob"]);
    let page =
        |rest: &str| format!("<!doctype html>\n<style>:root {{ --ink: #1c2330; }}</style>{rest}");
    workspace.write("site/index.html", page("<table id=\"scores\">"));
    workspace.write("site/contestants/ann.html", page("<title>ann</title>"));
    workspace.write("site/contestants/bob.html", page("<title>bob</title>"));
    workspace.run("grade --contestant ann --html site", 0);
    assert_has(
        &words(&workspace, "index.html"),
        &["2 students", "1 earlier page"],
    );
    assert_linked_up(&workspace);
    workspace.run("grade --html site", 0);
    assert_has(
        &words(&workspace, "contestants/bob.html"),
        &["Total 100 of 100"],
    );
}
