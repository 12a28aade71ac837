//! Naming mistakes, finding weak data, generating and shrinking.

use crate::fixtures::TUTORIAL_MAZE;
use crate::workspace::{Workspace, assert_has, has};

#[test]
fn the_bundled_class_shows_each_verdict_and_mistake() {
    if !has(&["cc"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.copy_from_project(&["problems", "submissions"]);
    workspace.run("verify --strict", 0);
    let mut rows = workspace
        .grade("", 0)
        .rows(&["contestant", "verdict", "mistake"]);
    rows.retain(|row| !row.contains("MISSING"));
    rows.dedup();
    let expected = [
        "correct AC null",
        "dfs-not-shortest WA dfs-for-bfs",
        "missing-semicolon CE null",
        "never-marks MLE null",
        "never-unmarks WA never-unmarks",
        "off-by-one WA off-by-one",
        "out-of-bounds RTE null",
        "prints-forever OLE null",
        "through-walls WA ignores-walls",
        "tries-every-path TLE null",
        "wrong-order WA wrong-order",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn a_mistake_is_named_only_when_it_alone_explains_everything() {
    let workspace = Workspace::new();
    workspace.problem(
        "p",
        "[maze]\noutput = '{path}'",
        &[
            ("1", "2 5\n01000\n00010\n", ""),
            ("2", "1 2\n00\n", ""),
            ("3", "1 3\n010\n", ""),
        ],
    );
    let (winding, straight) = (
        "(0,0) (1,0) (1,1) (1,2) (0,2) (0,3) (0,4) (1,4)",
        "(0,0) (0,1)",
    );
    for (mistake, outputs) in [
        // Never going up looks the same here as never entering the first column.
        ("null", ["-1", straight, "-1"]),
        (
            "swapped-axes",
            [
                "(0,0) (0,1) (1,1) (2,1) (2,0) (3,0) (4,0) (4,1)",
                "(0,0) (1,0)",
                "-1",
            ],
        ),
        (
            "reversed-path",
            [
                "(1,4) (0,4) (0,3) (0,2) (1,2) (1,1) (1,0) (0,0)",
                "(0,1) (0,0)",
                "-1",
            ],
        ),
        (
            "off-by-one",
            [
                "(1,1) (2,1) (2,2) (2,3) (1,3) (1,4) (1,5) (2,5)",
                "(1,1)(1,2)",
                "-1",
            ],
        ),
        ("ignores-no-path", [winding, straight, ""]),
        ("ignores-no-path", [winding, straight, "no way"]),
        ("null", ["-1", "-1", "-1"]),
        ("null", ["-1", straight, ""]),
    ] {
        workspace.write_all(
            "submissions/a/p",
            &[
                ("1.out", outputs[0]),
                ("2.out", outputs[1]),
                ("3.out", outputs[2]),
            ],
        );
        assert_eq!(
            workspace.grade("", 0).rows(&["verdict", "mistake"]),
            [format!("WA {mistake}")]
        );
    }
    workspace.write("problems/p/4.in", "2 1\n0\n0\n");
    workspace.write_all(
        "submissions/a/p",
        &[
            ("1.out", "-1"),
            ("2.out", straight),
            ("3.out", "-1"),
            ("4.out", "(0,0) (1,0)"),
        ],
    );
    assert_eq!(
        workspace.grade("", 0).rows(&["mistake"]),
        ["missing-direction"]
    );
}

#[test]
fn generating_closes_what_verify_finds_and_keeps_the_style() {
    let workspace = Workspace::new();
    workspace.problem(
        "p",
        "[maze]\norder = 'DLRU'\nmax_size = 12",
        &[("7", "2 3\n. # .\n. . .\n", "3\nDRR\n")],
    );
    assert_has(
        &workspace.run("verify --strict", 1),
        &[
            "wrong-order",
            "dfs-for-bfs",
            "right-down-only",
            "ignores-no-path",
        ],
    );
    workspace.run("gen p", 0);
    workspace.run("verify --strict", 0);
    assert_eq!(
        [
            workspace.read("problems/p/08.in"),
            workspace.read("problems/p/08.ans")
        ],
        ["1 1\n.\n", "0\n\n"]
    );
    assert_has(&workspace.run("gen p --size 13", 2), &["max_size"]);
    let made = workspace.run("gen p --kind corridor --size 3x4", 0);
    assert_eq!(
        workspace.read(made.split(' ').next().unwrap()),
        "3 4\n. . . .\n# # # .\n. . . .\n"
    );
}

#[test]
fn a_seed_gives_the_same_maze_everywhere() {
    let workspace = Workspace::new();
    workspace.problem("p", "[maze]", &[]);
    workspace.run("gen p --seed 7 --kind loops --size 5x9", 0);
    assert_eq!(
        workspace.read("problems/p/cases/01.in"),
        "5 9\n010000000\n011111010\n000100010\n110101110\n000001000\n"
    );
}

#[test]
fn stress_shrinks_a_failure_to_a_few_cells() {
    if !has(&["cc"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.copy_from_project(&["submissions"]);
    workspace.problem("p", "[maze]\norder = 'DLRU'", &[("1", TUTORIAL_MAZE, "")]);
    for (seed, program) in [
        (1, "wrong-order"),
        (2, "wrong-order"),
        (3, "dfs-not-shortest"),
    ] {
        let said = workspace.run(
            &format!("stress p submissions/{program} --seed {seed} --time 100 --save {seed}.in"),
            1,
        );
        assert_has(&said, &["this path", "a right path"]);
        assert!(
            workspace
                .read(&format!("{seed}.in"))
                .lines()
                .skip(1)
                .map(str::len)
                .sum::<usize>()
                <= 20,
            "{said}"
        );
    }
    assert_has(
        &workspace.run("stress p submissions/wrong-order --save 1.in", 2),
        &["already exists"],
    );
}

#[test]
fn generated_cases_keep_the_promises_of_the_statement() {
    let workspace = Workspace::new();
    let settings = "[maze]\ninput = 'start goal grid'\nmin_size = 6\nmax_size = 6\nborder = true\noutput = 'Yes'\nno_path = 'No way'";
    workspace.problem("p", settings, &[]);
    for line in workspace
        .run("gen p --seed 1", 0)
        .lines()
        .filter_map(|line| line.split_once("  "))
    {
        let input = workspace.read(line.0);
        assert!(
            input.lines().count() == 7 && input.ends_with("1\n111111\n"),
            "{input}"
        );
        workspace.write(
            &format!(
                "submissions/yes/{}",
                line.0.replace(".in", ".out").replace("problems/", "")
            ),
            "Yes",
        );
    }
    workspace.run("verify --strict", 0);
    let results = workspace.grade("", 0);
    assert_eq!(results.rows(&["verdict", "mistake"]), ["WA null"]);
    assert_has(&results.said, &["the answer is \"No way\", not \"Yes\""]);
    workspace.write("problems/p/cases/small.in", "0 0 0 0\n0\n");
    assert_has(&workspace.run("verify", 1), &["small.in: 1 x 1 is below"]);
}
