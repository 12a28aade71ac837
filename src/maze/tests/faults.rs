//! What a wrong path is told.

use super::support::{open_maze, solved, spec};
use crate::maze::judge;

fn complaint(settings: &str, input: &str, output: &str) -> String {
    let spec = spec(settings);
    let fault = judge(&spec, &solved(&spec, input), output.as_bytes()).err();
    fault.map_or(String::new(), |fault| fault.message.to_string())
}

#[test]
fn a_wrong_path_is_told_why() {
    let maze = "3 4\n0000\n0100\n0000\n";
    let path = "solve = 'dfs'\noutput = '{path}'\njoin = '->'";
    for (settings, output, message) in [
        ("", "5 RRDDR", ""),
        ("", "5 RDDRR", "move 2 (D) walks into a wall at (1,1)"),
        ("base = 1", "5 LDDRR", "move 1 (L) leaves the maze at (1,0)"),
        (
            "",
            "7 DDRRURD",
            "a valid path of 7 steps, but the shortest has 5",
        ),
        (
            "",
            "4 DDRR",
            "the path ends at (2,2) after 4 steps, but the goal is (2,3)",
        ),
        ("", "6 DDRRR", "says 6 steps, but the path printed has 5"),
        (
            "",
            "-1",
            "says that there is no path, but there is one of 5 steps",
        ),
        (
            "",
            "5\nddrrr",
            "line 2: expected moves (the letters D, L, R, U), found \"ddrrr\"",
        ),
        (
            "",
            "5 D D R R R",
            "the moves must be one word, with no spaces between them",
        ),
        (
            "order = 'DLRU'",
            "5 RRDDR",
            "a shortest path, but not the first in the order DLRU: move 1 is R where D comes first",
        ),
        (path, "( 0, 0) -> (0,1)->(0,2)->(1,2)->(1,3)->(2,3)", ""),
        (
            path,
            "(0,-0)->(0,01)",
            "line 1: expected a cell written like \"(0,0)\", found \"(0,-0)->(0,01)\"",
        ),
        (
            path,
            "(0,0)->(1,1)",
            "move 1 jumps from (0,0) to (1,1), which is not a neighbour",
        ),
        (
            path,
            "(0,0)->(0,1)->(0,0)",
            "move 2 (L) visits a cell again at (0,0)",
        ),
        (
            path,
            "(1,1)->(1,2)",
            "the path begins at (1,1), but the start is (0,0)",
        ),
        ("solve = 'all'", "DDRRR DDRRR", "path 2 was listed before"),
        (
            "solve = 'all'",
            "DDRRR",
            "lists 1 of 7 paths; one that is missing is DDRRURD",
        ),
    ] {
        assert_eq!(complaint(settings, maze, output), message, "{output}");
    }
}

#[test]
fn the_step_marked_is_the_first_that_loses_ground() {
    let spec = spec("");
    let fault = judge(&spec, &solved(&spec, &open_maze(3, 3)), b"6 RRDLDR").unwrap_err();
    assert_eq!(fault.picture.unwrap().fault, Some((1, 1)));
}

#[test]
fn a_broken_rule_is_named() {
    #[rustfmt::skip]
    let cases = [
        ("keys = 'ab'\ndoors = 'AB'", "2 3\n.B.\nb#.\n", "RRD", "move 1 (R) enters door B at (0,1) before key b"),
        ("keys = 'ab'\ncollect = true", "2 2\n.a\nb.\n", "RD", "the path ends without key b"),
        ("hazard = 'F'", "3 4\n...F\n.###\n....\n", "RR", "move 2 (R) enters (0,2) too late: the hazard is there at time 1"),
        ("max_breaks = 1", "2 3\n.##\n...\n", "RRD", "move 2 (R) breaks one wall too many, at (0,2)"),
        ("max_breaks = 1\nbreakable = '+'", "2 2\n.#\n+.\n", "RD", "move 1 (R) walks into a wall at (0,1)"),
        ("max_turns = 1", "2 3\n...\n...\n", "RDR", "move 3 (R) is one turn too many"),
        ("extra_moves = 'diagonal'\nmax_extra = 1", "3 3\n...\n...\n...\n", "DR DR", "move 2 (DR) is one special move too many"),
        ("cell_cost = { x = 5 }\nmax_cost = 4", "2 2\n.x\n..\n", "RD", "move 1 (R) takes the path past its limit of 4"),
        ("cell_cost = { x = 5 }", "2 2\n.x\n..\n", "RD", "a valid path that costs 7, but the cheapest costs 2"),
        ("stride = 'value'", "2 2\n10\n11\n", "RD", "move 2 (D) cannot leave (0,1), whose number is 0"),
        ("stride = 'value'", "3 3\n213\n111\n211\n", "RD", "move 2 (D) leaves the maze at (3,2)"),
        ("goal = 'bottom'", "2 2\n..\n..\n", "R", "the path ends at (0,1) after 1 step, which is not a goal"),
        ("solve = 'dfs'\ngoal = 'bottom'", "2 2\n..\n..\n", "DR", "the path goes on after it has reached the goal (1,0)"),
        ("solve = 'any'", "1 2\n..\n", "RLR", "the path has more than 2 steps"),
    ];
    for (rules, maze, moves, message) in cases {
        let settings = format!("{rules}\noutput = '{{moves}}'");
        assert_eq!(complaint(&settings, maze, moves), message, "{rules}");
    }
}

#[test]
fn a_wrong_start_or_drawing_is_named() {
    let (starts, grid) = ("start = 'top'\noutput = '{path}'", "output = '{grid}'");
    #[rustfmt::skip]
    let cases = [
        (starts, "2 2\n..\n..\n", "(1,0) (1,1)", "the path begins at (1,0), which is not a start"),
        (starts, "2 2\n.#\n..\n", "(0,1) (1,1)", "the start (0,1) is a wall"),
        ("output = '{path} {moves}'", "2 2\n..\n..\n", "(0,0) (0,1) (1,1) DR", "the moves and the cells printed are two different paths"),
        (grid, "2 2\n..\n..\n", "*.\n.*", "the marked cells are not a path from the start to the goal"),
        (grid, "2 3\n...\n.#.\n", "***\n*#*", "(1,0) is marked, but the path does not need it"),
        (grid, "2 2\n..\n#.\n", "**\n.*", "line 2: expected \"#\" or the mark at (1,0), found \".*\""),
    ];
    for (settings, maze, output, message) in cases {
        assert_eq!(complaint(settings, maze, output), message, "{output}");
    }
}

#[test]
fn a_long_walk_cannot_overspend_a_budget_that_no_best_path_could() {
    let settings = "solve = 'any'\nmax_breaks = 3\nextra_moves = 'diagonal'\nmax_extra = 2\noutput = '{moves}'";
    assert_eq!(complaint(settings, "1 3\n.#.\n", "R R"), "");
    let four_breaks = "R L R L R L R R";
    assert_eq!(
        complaint(settings, "1 3\n.#.\n", four_breaks),
        "the path has more than 3 steps"
    );
}
