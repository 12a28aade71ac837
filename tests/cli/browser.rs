//! The HTML report in real browsers. What is done there is in `tests/browser`.

use crate::fixtures::{SUM_PY, TUTORIAL_MAZE};
use crate::workspace::{Workspace, available, has, project};

const SUMS: [&str; 3] = ["sum", "third-problem", "fourth-problem"];

/// Writes `class/`. Of Student 1 to 320, each tenth doubles back in a large maze, and the last 20
/// walk through a wall. Five others have odd names or hand in odd things.
fn class_report(workspace: &Workspace) {
    let open_field = format!("99 99\n{}", format!("{}\n", "0".repeat(99)).repeat(99));
    workspace.problem("large", "[maze]", &[("99x99", &open_field, "")]);
    workspace.problem("walk", "[maze]", &[("1", TUTORIAL_MAZE, "")]);
    for problem in SUMS {
        workspace.problem(problem, "", &[("1", "1 2\n", "3\n")]);
    }
    let later_cases: Vec<(String, usize)> = (2..=7).map(|n| (format!("secret-{n}"), n)).collect();
    for (case, n) in &later_cases {
        workspace.write(&format!("problems/sum/{case}.in"), format!("{n} {n}\n"));
        workspace.write(&format!("problems/sum/{case}.ans"), format!("{}\n", 2 * n));
    }
    for number in 1..=320 {
        let hand_in = |file: &str, text: &str| {
            workspace.write(&format!("submissions/Student {number}/{file}.out"), text)
        };
        let detour = if number % 10 == 0 { "DDDUUU" } else { "" };
        let moves = format!("{}{detour}{}", "DR".repeat(40), "DR".repeat(58));
        hand_in("large/99x99", &format!("{}\n{moves}\n", moves.len()));
        let is_through_walls = number > 300;
        hand_in(
            "walk/1",
            if is_through_walls {
                "8\nDDDRRRRR\n"
            } else {
                "10\nDRRURRDDDR\n"
            },
        );
        SUMS.iter()
            .for_each(|sum| hand_in(&format!("{sum}/1"), "3"));
        for (case, n) in &later_cases {
            hand_in(&format!("sum/{case}"), &(2 * n).to_string());
        }
    }
    let remarks: String = (1..=150).map(|n| format!("# remark {n}\n")).collect();
    let long_line = "word ".repeat(80) + "end_of_a_long_line";
    let crashing = format!("{remarks}# {long_line}\nprint('working')\nprint(1 // 0)\n");
    workspace.write_all(
        "submissions",
        &[
            ("crashes/sum.py", &crashing),
            ("Émile/sum.py", "print(("),
            ("李\u{3000}四/sum.py", SUM_PY),
            ("Student 1001/sum.py", SUM_PY),
            ("sent-a-pdf/sum.pdf", "%PDF-1.7\n"),
        ],
    );
    workspace.run("grade --html class", 0);
}

/// Writes `author/`, with one solution that gets a verdict that it must not.
fn author_report(workspace: &Workspace) {
    let solutions = [("right.py", SUM_PY), ("wrong.py", "print(3)\n")];
    workspace.write_all("problems/sum/submissions/accepted", &solutions);
    workspace.run("verify --html author", 1);
}

fn read_reports_in(browser: &str) {
    let tests = project().join("tests/browser");
    let has_driver = tests.join("node_modules/puppeteer-core").exists();
    let driver = "puppeteer-core (npm install --no-package-lock --prefix tests/browser)";
    if !has(&[browser, "node", "python3", "pdftotext"]) || !available(driver, has_driver) {
        return;
    }
    let workspace = Workspace::new();
    class_report(&workspace);
    author_report(&workspace);
    let run = workspace
        .command("node")
        .arg(tests.join(format!("{browser}.test.mjs")))
        .env("BROWSER", which::which(browser).unwrap())
        .output()
        .unwrap();
    let said = [run.stdout, run.stderr].concat();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&said));
}

#[test]
fn the_report_works_in_chromium() {
    read_reports_in("chromium");
}

#[test]
fn going_back_works_in_firefox() {
    read_reports_in("firefox");
}
