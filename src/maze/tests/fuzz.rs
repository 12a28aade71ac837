//! Mutation fuzzing of the maze reader, the output templates and the path walker.

use fastrand::Rng;

use super::support::{content, for_seeds, is_accepted};
use super::trial::Trial;
use crate::maze::generate::Generator;
use crate::maze::{Settings, Solved, Spec};
use crate::text::tokens;

const ROUNDS: u64 = 2000;

const SETTINGS: [&str; 9] = [
    "",
    "input = 'grid start goal'\ncases = 'counted'\norder = 'URDL'",
    "input = 'rows cols wall_count start goal walls'\nbase = 1\nsolve = 'dfs'\noutput = '{path}'\njoin = '->'",
    "input = 'cols rows grid'\ncases = 'until-zeros'\nstart = 'A'\ngoal = '迷'\noutput = '{cells} {path} {moves}'",
    "input = 'size grid'\ncases = 'counted'\nsolve = 'all'",
    "input = 'start goal rows grid'\nsolve = 'all'\norder = 'DLRU'\noutput = \"{count}\\n{steps}: {path}\\nend\"",
    "input = 'grid'\nopen = ' '\nwall = '█'\nno_path = ''",
    "moves = 8\npoint = '{col} {row}'\nno_path = '0'\ncases = 'counted'",
    "input = 'size grid'\nstart = [1, 1]\ngoal = [-2, -2]\nbase = -1\noutput = '{path}'\njoin = '-'",
];

#[rustfmt::skip]
const FRAGMENTS: [&str; 32] = [
    "0", "1", "2", "-", "-1", " ", "\n", "\t", "\u{3000}", "#", "A", "迷", "█", "D", "L", "R", "U", "(", ")", ",", "{", "}", ":",
    "{steps}", "{cells}", "{moves}", "{path}", "{count}", "{row}", "{col}", "9223372036854775807", "-9223372036854775808",
];

fn mutated(rng: &mut Rng, text: &str) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let (from, source) = (rng.usize(..=chars.len()), rng.usize(..=chars.len()));
        let insert: Vec<char> = match rng.u8(..4) {
            0 => Vec::new(),
            1 => chars[source..]
                .iter()
                .take(rng.usize(..12))
                .copied()
                .collect(),
            _ => rng.choice(FRAGMENTS).unwrap().chars().collect(),
        };
        chars.splice(from..chars.len().min(from + rng.usize(..3)), insert);
    }
    chars.into_iter().collect()
}

fn squeezed(text: &str) -> Vec<u8> {
    tokens(text.as_bytes()).flatten().copied().collect()
}

fn spec(settings: toml::Table) -> Option<Spec> {
    Spec::try_from(&settings.try_into::<Settings>().ok()?).ok()
}

fn any_settings(rng: &mut Rng) -> toml::Table {
    rng.choice(SETTINGS).unwrap().parse().unwrap()
}

fn any_input(rng: &mut Rng, spec: &Spec) -> Option<Solved> {
    let mut generator = Generator::new(spec, rng.u64(..));
    let (kind, size) = generator.any_shape(4);
    generator.input(kind, size)
}

#[test]
fn an_input_is_read_whole_or_refused_at_one_of_its_lines() {
    for_seeds(ROUNDS, |rng| {
        let spec = spec(any_settings(rng)).unwrap();
        let Some(solved) = any_input(rng, &spec) else {
            return;
        };
        let text = mutated(rng, &spec.write(&solved.mazes, &spec.style_of("")));
        match spec.read(&text) {
            Ok(mazes) => {
                let written = spec.write(&mazes, &spec.style_of(""));
                let again = spec.read(&written).unwrap();
                assert_eq!(content(&spec, &again), content(&spec, &mazes), "{text:?}");
            }
            Err(error) => assert!(
                (1..=text.lines().count().max(1)).contains(&error.line),
                "{text:?}: {error}"
            ),
        }
    });
}

#[test]
fn a_template_that_is_allowed_accepts_its_own_answers() {
    for_seeds(ROUNDS, |rng| {
        let mut settings = any_settings(rng);
        let (key, default) = rng
            .choice([
                ("output", "{steps}\n{moves}"),
                ("point", "({row},{col})"),
                ("join", " "),
                ("no_path", "-1"),
            ])
            .unwrap();
        let changed = mutated(
            rng,
            settings
                .get(key)
                .and_then(toml::Value::as_str)
                .unwrap_or(default),
        );
        settings.insert(key.into(), changed.into());
        let Some(spec) = spec(settings.clone()) else {
            return;
        };
        let Some(solved) = any_input(rng, &spec) else {
            return;
        };
        let answer = solved.answer(&spec);
        assert!(is_accepted(&spec, &solved, &answer), "{settings}\n{answer}");
    });
}

#[test]
fn where_one_answer_is_right_no_other_is_accepted() {
    for_seeds(ROUNDS, |rng| {
        let mut settings = any_settings(rng);
        settings.entry("order").or_insert("listed".into());
        let spec = spec(settings).unwrap();
        let Some(solved) = any_input(rng, &spec) else {
            return;
        };
        let answer = solved.answer(&spec);
        let output = mutated(rng, &answer);
        assert!(
            squeezed(&answer) == squeezed(&output) || !is_accepted(&spec, &solved, &output),
            "{answer}\n{output}"
        );
    });
}

#[test]
fn under_any_rules_no_other_text_passes_for_the_first_path() {
    for_seeds(ROUNDS / 20, |rng| {
        let slot = rng.choice(["{path}", "{grid}", "{moves}"]).unwrap();
        let output = format!("output = 'Cost {{cost}}: {slot}'");
        let trial = Trial::any(rng, "bfs", 4, |exercise| {
            exercise.is_ordered.then(|| output.clone())
        });
        let answer = trial.answer();
        for output in (0..40).map(|_| mutated(rng, &answer)) {
            assert!(
                squeezed(&answer) == squeezed(&output)
                    || !is_accepted(&trial.spec, &trial.solved, &output),
                "{trial}\n{output}"
            );
        }
    });
}
