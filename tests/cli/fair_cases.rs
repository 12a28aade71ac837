//! Generated mazes keep to the statement, and give nothing away.

use std::collections::BTreeMap;

use crate::workspace::{Workspace, assert_has, has};

const REGIONS: &str = "[maze]\nsolve = 'regions'\nmoves = 8\nmax_size = 20";

/// The files that `gen` says it added.
fn added(said: &str) -> Vec<&str> {
    let files = said.lines().filter_map(|line| line.split_once(".in  "));
    files.map(|(stem, _)| stem).collect()
}

#[test]
fn no_answer_is_right_for_more_than_a_quarter_of_new_cases() {
    let tables = [
        REGIONS,
        "[maze]\nsolve = 'count'\nmax_size = 4\npromises = []",
        "[maze]\noutput = '{steps}'\npromises = []",
    ];
    for (seed, settings) in tables.into_iter().enumerate() {
        for options in ["", "--count 12"] {
            let workspace = Workspace::new();
            workspace.problem("p", settings, &[("sample", "2 2\n00\n00\n", "")]);
            let said = workspace.run(&format!("gen p --seed {seed} {options}"), 0);
            let mut counts = BTreeMap::<String, usize>::new();
            for stem in added(&said) {
                *counts
                    .entry(workspace.run(&format!("solve p {stem}.in"), 0))
                    .or_default() += 1;
            }
            let most = counts.values().max().unwrap();
            assert!(
                most * 4 <= added(&said).len(),
                "{settings} {options}: {counts:?}"
            );
        }
    }
}

#[test]
fn verify_warns_of_one_common_answer_and_gen_outweighs_it() {
    let workspace = Workspace::new();
    workspace.problem("p", REGIONS, &[]);
    for width in 1..=8 {
        workspace.write(
            &format!("problems/p/{width}.in"),
            format!("1 {width}\n{}\n", "0".repeat(width)),
        );
    }
    assert_has(
        &workspace.run("verify --strict", 1),
        &["passes 8 of the 8 cases"],
    );
    workspace.run("gen p --seed 1", 0);
    assert!(!workspace.run("verify", 0).contains("the same answer"));
}

#[test]
fn the_seed_is_random_and_the_printed_one_repeats_the_cases() {
    let generate = |options: &str| {
        let workspace = Workspace::new();
        workspace.problem(
            "p",
            "[maze]\npromises = ['path']",
            &[("sample", "1 2\n00\n", "")],
        );
        let said = workspace.run(&format!("gen p --size 12 {options}"), 0);
        assert_has(&said, &["promises = [\"path\"]"]);
        let (_, seed) = said.split_once("--seed ").unwrap();
        let seed = seed.split_once('.').unwrap().0.to_owned();
        (seed, workspace.read(&format!("{}.in", added(&said)[0])))
    };
    let (seed, maze) = generate("");
    assert_ne!(generate("").1, maze);
    assert_eq!(generate(&format!("--seed {seed}")).1, maze);
}

#[test]
fn gen_and_stress_keep_to_the_validator() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem(
        "p",
        "validator = 'check.py'\n[maze]\nsolve = 'regions'",
        &[("sample", "2 2\n01\n10\n", "")],
    );
    workspace.write(
        "problems/p/check.py",
        "assert all(2 <= int(side) <= 6 for side in input().split())",
    );
    workspace.run("gen p --seed 1", 0);
    workspace.run("verify", 0);
    workspace.write("zero.py", "print(0)");
    assert_has(
        &workspace.run("stress p zero.py --seed 1", 1),
        &["Input:\n2 2\n"],
    );

    workspace.write("problems/p/check.py", "raise SystemExit('never')");
    assert_has(&workspace.run("gen p --seed 1 --size 3", 2), &["never"]);
}

#[test]
fn an_authors_solution_gives_the_answers_and_mazes_are_still_shrunk_and_drawn() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.problem(
        "p",
        "[maze]\nsolve = 'solution'\nmax_size = 6",
        &[("sample", "1 2\n.#\n", "1\n")],
    );
    workspace.write(
        "problems/p/submissions/accepted/walls.py",
        "print(open(0).read().count('#'))",
    );
    let said = workspace.run("gen p --seed 1", 0);
    for stem in added(&said) {
        let walls = workspace.read(&format!("{stem}.in")).matches('#').count();
        assert_eq!(workspace.read(&format!("{stem}.ans")), format!("{walls}\n"));
    }
    workspace.run("verify --strict", 0);
    workspace.write("wrong.py", "print(min(2, open(0).read().count('#')))");
    assert_has(
        &workspace.run("stress p wrong.py --seed 1", 1),
        &["A right answer:\n3\n", "the maze", "# wall"],
    );
}
