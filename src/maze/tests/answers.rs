//! Answers that are known from elsewhere.

use super::support::{answer, open_maze};

const TUTORIAL: &str = "4 6\n010000\n000100\n001001\n110000\n";

#[test]
fn the_tutorials_programs() {
    assert_eq!(answer("order = 'DLRU'", TUTORIAL), "10\nDRRURRDDDR\n");
    assert_eq!(
        answer("solve = 'dfs'\norder = 'DLUR'", TUTORIAL),
        "DDRURURRDDDR\n"
    );
    let rescue = "5 4\n0010\n0000\n0010\n0100\n0001\n1 1 4 3\n";
    assert_eq!(
        answer(
            "input = 'rows cols grid start goal'\nbase = 1\noutput = '{steps}'",
            rescue
        ),
        "7\n"
    );
    assert_eq!(
        answer("solve = 'all'\norder = 'RDLU'", &open_maze(2, 2)),
        "RD\nDR\n"
    );
    assert_eq!(answer("solve = 'regions'", "2 3\n010\n101\n"), "3\n");
    assert_eq!(
        answer("solve = 'regions'\nmoves = 8", "2 3\n010\n101\n"),
        "1\n"
    );
}

#[test]
fn counts_outgrow_machine_words() {
    assert_eq!(
        answer("solve = 'count'", &open_maze(10, 10)),
        "41044208702632496804\n"
    );
    let ladder = format!("2 301\n{0}\n{0}\n", "0".repeat(301));
    assert_eq!(
        answer("solve = 'count'", &ladder).trim(),
        (num_bigint::BigUint::from(1u8) << 300u32).to_string()
    );
}

#[test]
fn a_negative_number_that_stands_for_a_wall_is_not_its_cost() {
    let settings = "wall = [-1]\ncell_cost = 'value'\nmax_breaks = 1";
    assert_eq!(answer(settings, "1 3\n1 -1 2\n"), "4\n");
}

#[test]
fn named_sets_of_moves() {
    for (moves, steps) in [
        ("'knight'", 6),
        ("'diagonal'", 7),
        ("'within 3'", 3),
        ("'DR'", 14),
        ("'D R DR'", 7),
        ("'UL'", -1),
    ] {
        let settings = format!("moves = {moves}\noutput = '{{steps}}'");
        assert_eq!(
            answer(&settings, &open_maze(8, 8)),
            format!("{steps}\n"),
            "{moves}"
        );
    }
    let floors = "input = 'layers rows cols grid'\noutput = '{moves}'";
    assert_eq!(answer(floors, "2 1 2\n.#\n..\n"), "NEXT R\n");
}

#[test]
fn a_step_off_a_layer_is_not_drawn_on_the_next() {
    let settings =
        "input = 'layers rows cols grid'\nmoves = 'D'\ngoal = 'outside'\noutput = '{grid}'";
    assert_eq!(answer(settings, "2 1 1\n.\n.\n"), "*\n.\n");
}
