//! The solvers against exhaustive search, and the reader and judge against the writer and printer.

use std::collections::VecDeque;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::answer::list_paths;
use super::backtrack::Marks;
use super::count::{FULL_BUDGET, count_paths};
use super::generate::Generator;
use super::grid::{Dir, Grid, spell};
use super::search::{first_path, flood, regions};
use super::shortest::shortest_path;
use super::*;

const TUTORIAL: &str = "4 6\n010000\n000100\n001001\n110000\n";

const FORMATS: [&str; 12] = [
    "",
    "order = 'DLRU'",
    "input = 'grid'\noutput = '{path}'\npoint = '({row}, {col})'\njoin = \"\\n\"",
    "input = 'grid start goal'\ncases = 'counted'\noutput = '{moves}Done in {cells}'",
    "input = 'size grid start goal'\nbase = 1\noutput = '{steps}'",
    "input = 'rows cols wall_count start goal walls'\nbase = 1\nsolve = 'count'",
    "input = 'rows cols grid start goal'\nsolve = 'all'\norder = 'LURD'\noutput = \"{count}\\n{path}\\nend\"\njoin = '->'",
    "input = 'size grid'\nstart = [1, 1]\ngoal = [-2, -2]\nsolve = 'dfs'\noutput = '{path}'\njoin = ''",
    "input = 'size grid'\ncases = 'counted'\nopen = '1'\nwall = '0'\nsolve = 'all'",
    "start = 'A'\ngoal = 'B'\nopen = ' '\nwall = '█'\noutput = \"YES\\n{steps}\\n{moves}\"\nno_path = 'NO'",
    "input = 'cols rows grid'\ncases = 'until-zeros'\nstart = '@'\nsolve = 'flood'",
    "moves = 8\ncases = 'counted'\npoint = '{row} {col}'\nno_path = '0'",
];

fn try_spec(settings: &str) -> Result<Spec, spec::SettingError> {
    Spec::new(&toml::from_str(settings).unwrap())
}

fn spec(settings: &str) -> Spec {
    try_spec(settings).unwrap()
}

fn answer(settings: &str, input: &str) -> String {
    let spec = spec(settings);
    spec.answer(&spec.solve(read(&spec, input).unwrap()).unwrap())
}

fn complaint(settings: &str, input: &str, output: &str) -> String {
    let spec = spec(settings);
    let solved = spec.solve(read(&spec, input).unwrap()).unwrap();
    judge(&spec, &solved, output.as_bytes())
        .unwrap()
        .err()
        .map(|fault| fault.message)
        .unwrap_or_default()
}

fn open_square(side: usize) -> String {
    format!("{side} {side}\n{}", ("0".repeat(side) + "\n").repeat(side))
}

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
        answer("solve = 'all'\norder = 'RDLU'", &open_square(2)),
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
        answer("solve = 'count'", &open_square(10)),
        "41044208702632496804\n"
    );
    let ladder = format!("2 301\n{0}\n{0}\n", "0".repeat(301));
    assert_eq!(
        answer("solve = 'count'", &ladder).trim(),
        (num_bigint::BigUint::from(1u8) << 300u32).to_string()
    );
}

#[test]
fn hopeless_work_is_refused() {
    for method in ["count", "all"] {
        let spec = spec(&format!("solve = '{method}'"));
        assert!(
            spec.solve(read(&spec, &open_square(50)).unwrap())
                .unwrap_err()
                .to_string()
                .contains("too wide")
        );
    }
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
            "line 2: expected moves (the letters D, L, R and U), found \"ddrrr\"",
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
    let solved = spec.solve(read(&spec, &open_square(3)).unwrap()).unwrap();
    let fault = judge(&spec, &solved, b"6 RRDLDR").unwrap().unwrap_err();
    assert_eq!(fault.picture.unwrap().fault, Some((1, 1)));
}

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
        let error = read(&spec(settings), input).unwrap_err();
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
        ("moves = 8\noutput = '{moves}'", "output"),
        ("solve = 'dfs'\noutput = '{steps}'", "solve"),
        ("output = '{step}'", "output"),
        ("point = '{row}{col}'", "point"),
        ("output = '{steps}{moves}9'", "output"),
        ("output = '{moves}{moves}'", "output"),
        ("solve = 'all'\noutput = \"{count}1\\n{moves}\"", "output"),
        ("input = 'grid rows cols'", "input"),
    ] {
        assert_eq!(try_spec(settings).unwrap_err().0, key, "{settings}");
    }
}

#[test]
fn closing_the_gaps_leaves_none() {
    for settings in FORMATS {
        let spec = spec(settings);
        let inputs = coverage::closing_inputs(&spec, &[]);
        assert!(
            !inputs.is_empty() && coverage::gaps(&spec, &Vec::from_iter(&inputs)).is_empty(),
            "{settings}"
        );
    }
    let caught = coverage::gaps(&spec("order = 'DLRU'"), &[])
        .into_iter()
        .flat_map(|gap| gap.caught);
    assert_eq!(
        caught
            .filter(|variation| variation.mistake.unwrap().name == "wrong-order")
            .count(),
        23
    );
}

fn any_maze(side: usize) -> impl Strategy<Value = Maze> {
    (1..=side, 1..=side, 0..50u8, any::<u64>()).prop_map(|(rows, cols, walls, seed)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let grid = Grid::from_fn(rows, cols, |_| rng.u8(..100) >= walls);
        let [start, goal] = [(); 2].map(|_| (rng.i64(0..rows as i64), rng.i64(0..cols as i64)));
        Maze { grid, start, goal }
    })
}

fn any_order(moves: usize) -> impl Strategy<Value = Vec<Dir>> {
    Just(Dir::ALL[..moves].to_vec()).prop_shuffle()
}

/// The textbook algorithm: a queue of whole paths.
fn plain_bfs(maze: &Maze, order: &[Dir]) -> Option<String> {
    let mut unseen = maze.grid.clone();
    let mut queue = VecDeque::from([(maze.start, String::new())]);
    while let Some((at, path)) = queue.pop_front() {
        if unseen.is_open(at) {
            unseen.set(at, false);
            if at == maze.goal {
                return Some(path);
            }
            queue.extend(
                order
                    .iter()
                    .map(|dir| (dir.step(at), path.clone() + dir.name())),
            );
        }
    }
    None
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn solvers_agree_with_exhaustive_search((maze, order) in prop_oneof![(any_maze(5), any_order(4)), (any_maze(3), any_order(8))]) {
        let every = list_paths(&maze, &order, Marks::Cleared, u64::MAX).unwrap();
        prop_assert_eq!(shortest_path(&maze, &order), every.iter().min_by_key(|path| path.len()).cloned());
        prop_assert_eq!(first_path(&maze, &order), every.first().cloned());
        prop_assert_eq!(count_paths(&maze, &order, FULL_BUDGET), Some(every.len().into()));
    }

    #[test]
    fn wide_mazes_with_few_loops_are_counted(seed: u64) {
        let spec = spec("input = 'rows cols grid start goal'");
        let maze = Generator::new(&spec, seed).mazes(generate::Kind::Loops, (13, 15)).unwrap().remove(0);
        let every = list_paths(&maze, &Dir::STRAIGHT, Marks::Cleared, u64::MAX).unwrap();
        prop_assert_eq!(count_paths(&maze, &Dir::STRAIGHT, FULL_BUDGET), Some(every.len().into()));
    }

    #[test]
    fn the_fast_search_agrees_with_plain_bfs(maze in any_maze(150), order in prop_oneof![any_order(4), any_order(8)]) {
        prop_assert_eq!(shortest_path(&maze, &order).map(|path| spell(&path)), plain_bfs(&maze, &order));
    }

    #[test]
    fn regions_and_floods_agree_with_reachability(maze in any_maze(6)) {
        let reached = |start| maze.grid.points().filter(|&goal| plain_bfs(&Maze { start, goal, ..maze.clone() }, &Dir::STRAIGHT).is_some()).collect::<Vec<_>>();
        prop_assert_eq!(flood(&maze.grid, maze.start, &Dir::STRAIGHT), reached(maze.start).len());
        prop_assert_eq!(regions(&maze.grid, &Dir::STRAIGHT), maze.grid.points().filter(|&cell| reached(cell).first() == Some(&cell)).count());
    }

    #[test]
    fn packed_and_spaced_rows_read_alike(maze in any_maze(150)) {
        let spec = spec("input = 'rows cols grid start goal'");
        for example in ["", "2 3\n0 0 1\n0 0 0\n", "1 3\n..#\n"] {
            prop_assert_eq!(&read(&spec, &write(&spec, std::slice::from_ref(&maze), example)).unwrap()[0], &maze);
        }
    }

    #[test]
    fn generated_inputs_read_back_and_their_answers_pass(format in 0..FORMATS.len(), seed: u64) {
        let spec = spec(FORMATS[format]);
        let mut generator = Generator::new(&spec, seed);
        let (kind, size) = generator.any_shape(8);
        if let Some(solved) = generator.input(kind, size) {
            prop_assert_eq!(&read(&spec, &write(&spec, &solved.mazes, "")).unwrap(), &solved.mazes);
            let answer = spec.answer(&solved);
            if let Some(judged) = judge(&spec, &solved, answer.as_bytes()) {
                prop_assert_eq!(String::from_utf8(judged.unwrap()).unwrap(), answer);
            }
        }
    }
}
