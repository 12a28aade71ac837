//! The templates of `new`.

use crate::workspace::{Workspace, assert_has, has};

#[test]
fn every_template_is_made_and_verified_and_its_statement_shows_its_sample() {
    let workspace = Workspace::new();
    let listing = workspace.run("new --list", 0);
    let mut names: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    names.sort_unstable();
    assert!(names.len() >= 64 && names.is_sorted_by(|a, b| a < b));
    for name in names {
        let made = workspace.run(
            &format!("new problems/{name} --template {name} --seed 1"),
            0,
        );
        if !made.contains("a solution") || has(&["cc"]) {
            workspace.run(&format!("verify --strict problems/{name}"), 0);
        }
        let sample = format!("problems/{name}/cases/sample.in");
        let answer = workspace.run(&format!("solve problems/{name} {sample}"), 0);
        let example = format!("```\n{}```\n\n```\n{answer}```\n", workspace.read(&sample));
        assert_has(
            &workspace.read(&format!("problems/{name}/statement.md")),
            &[&example],
        );
    }
}

#[test]
fn a_template_gives_the_same_secret_cases_only_with_a_seed() {
    for (options, are_the_same) in [("", false), ("--seed 5", true)] {
        let workspace = Workspace::new();
        for folder in ["one", "two"] {
            workspace.run(&format!("new {folder} --template boj-1194 {options}"), 0);
        }
        let mut compare = workspace.command("diff");
        let status = compare
            .args(["-rq", "one/cases", "two/cases"])
            .output()
            .unwrap()
            .status;
        assert_eq!(status.success(), are_the_same);
    }
}

#[test]
fn an_unknown_template_is_refused_with_the_nearest_name() {
    let workspace = Workspace::new();
    assert_has(
        &workspace.run("new first --template boj2206", 2),
        &["`boj-2206`", "new --list"],
    );
    assert!(!workspace.path("first").exists());
}

#[test]
fn a_folder_that_is_in_use_is_left_alone() {
    let workspace = Workspace::new();
    workspace.write("first/statement.md", "mine");
    assert_has(&workspace.run("new first", 2), &["already exists"]);
    assert_eq!(workspace.read("first/statement.md"), "mine");
}
