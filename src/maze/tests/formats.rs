//! The generator, the writer, the reader and the judge against each other, in many formats.

use super::oracle::Exercise;
use super::support::{content, for_seeds, is_accepted, solved, spec, try_spec};
use crate::maze::generate::Generator;
use crate::maze::judge;
use crate::maze::mistakes::coverage;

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

fn assert_gaps_close(formats: &[&str]) {
    for settings in formats {
        let spec = spec(settings);
        let inputs = coverage::closing_inputs(&spec, &[], &|_| Ok(true)).unwrap();
        assert!(
            !inputs.is_empty()
                && coverage::gaps(&spec, &Vec::from_iter(&inputs), &|_| Ok(true))
                    .unwrap()
                    .is_empty(),
            "{settings}"
        );
    }
}

#[test]
fn closing_the_gaps_leaves_none() {
    assert_gaps_close(&FORMATS[4..6]);
}

#[test]
#[ignore = "thousands of mazes for each format that prints a path"]
fn closing_the_gaps_leaves_none_in_any_format() {
    assert_gaps_close(&FORMATS);
    let caught = coverage::gaps(&spec("order = 'DLRU'"), &[], &|_| Ok(true))
        .unwrap()
        .into_iter()
        .flat_map(|gap| gap.caught);
    assert_eq!(
        caught
            .filter(|variation| variation.mistake.unwrap().name() == "wrong-order")
            .count(),
        23
    );
}

#[test]
fn generated_inputs_read_back_and_their_answers_pass() {
    for_seeds(300, |rng| {
        let settings = rng.choice(FORMATS).unwrap();
        let spec = spec(settings);
        let mut generator = Generator::new(&spec, rng.u64(..));
        let (kind, size) = generator.any_shape(if spec.method.backtracks() { 4 } else { 8 });
        let Some(solved) = generator.input(kind, size) else {
            return;
        };
        let text = spec.write(&solved.mazes, &spec.style_of(""));
        assert_eq!(
            content(&spec, &spec.read(&text).unwrap()),
            content(&spec, &solved.mazes),
            "{settings}"
        );
        let answer = solved.answer(&spec);
        if let Some(expected) = judge(&spec, &solved, answer.as_bytes()).unwrap() {
            assert_eq!(String::from_utf8(expected).unwrap(), answer, "{settings}");
        }
    });
}

#[test]
fn mazes_generated_for_any_rules_read_back() {
    let methods = [
        "bfs",
        "bfs",
        "any",
        "count-shortest",
        "spread",
        "distances",
        "enclosed",
    ];
    let mut compared = 0;
    for_seeds(300, |rng| {
        let method = rng.choice(methods).unwrap();
        let settings = Exercise::any(rng, method).settings();
        let Ok(spec) = try_spec(&settings) else {
            return;
        };
        let mut generator = Generator::new(&spec, rng.u64(..));
        let (kind, size) = generator.any_shape(6);
        let Some(made) = generator.input(kind, size) else {
            return;
        };
        let text = spec.write(&made.mazes, &spec.style_of(""));
        let read = solved(&spec, &text);
        assert_eq!(
            content(&spec, &read.mazes),
            content(&spec, &made.mazes),
            "{settings}"
        );
        assert!(
            is_accepted(&spec, &read, &made.answer(&spec)),
            "{settings}\n{text}"
        );
        compared += 1;
    });
    assert!(compared > 100);
}

#[test]
fn spacing_is_copied_though_the_first_maze_has_one_column() {
    let spec = spec("cases = 'counted'");
    let example = "2\n2 1\n0\n0\n2 2\n0 1\n0 0\n";
    let mazes = spec.read(example).unwrap();
    assert_eq!(spec.write(&mazes, &spec.style_of(example)), example);
}

#[test]
fn where_a_space_is_a_cell_the_grid_is_written_on_lines_of_its_own() {
    let spec = spec("open = '. '\nwall = '#'");
    let example = "2 3\t..#\n#..\n";
    let written = spec.write(&spec.read(example).unwrap(), &spec.style_of(example));
    assert_eq!(written, "2 3\n..#\n#..\n");
}
