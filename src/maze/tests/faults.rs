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
