//! Inputs and settings that cannot work.

use super::support::{spec, try_spec};

#[test]
fn a_broken_input_gives_its_line_and_cause() {
    for (settings, input, line, cause) in [
        ("", "2 3\n000\n0x0\n", 3, "'x' is neither open"),
        (
            "",
            "2 3\n00\n0000\n",
            2,
            "this line has 2 cells, but the maze has 3 columns",
        ),
        ("", "2 3\n0 0 0 0\n0 0\n", 2, "this line has 4 cells"),
        ("", "3 3\n000\n000\n", 3, "ends after 2 rows of 3"),
        ("", "1 3\n000\n000\n", 3, "follows the last maze"),
        ("", "2000000000 2000000000\n00\n", 1, "past the limit"),
        ("", "", 1, "ends where the number of rows should be"),
        ("start = 'A'", "1 2\nAA\n", 2, "a second 'A'"),
        (
            "input = 'size start goal grid'",
            "2\n0 0\n2 2\n00\n00\n",
            3,
            "the goal (2,2) is outside",
        ),
    ] {
        let error = spec(settings).read(input).unwrap_err();
        assert!(
            error.line == line && error.cause.contains(cause),
            "{input:?}: {error}"
        );
    }
}

#[test]
fn settings_that_cannot_work_name_their_key() {
    for (settings, key) in [
        ("open = '1'", "open"),
        ("order = 'DLR'", "order"),
        ("moves = 'knight'\noutput = '{moves}'", "output"),
        ("solve = 'dfs'\noutput = '{steps}'", "solve"),
        ("output = '{step}'", "output"),
        ("point = '{row}{col}'", "point"),
        ("output = '{steps}{moves}9'", "output"),
        ("output = '{moves}{moves}'", "output"),
        ("solve = 'all'\noutput = \"{count}1\\n{moves}\"", "output"),
        ("moves = 8\noutput = '{moves}'\njoin = ''", "join"),
        ("start = 'top'\noutput = '{moves} {path}'", "output"),
        (
            "input = 'layers size grid'\ngoal = 'outside'\noutput = '{path}'",
            "output",
        ),
        ("input = 'grid rows cols'", "input"),
    ] {
        assert_eq!(try_spec(settings).unwrap_err(), key, "{settings}");
    }
}
