//! Mutation fuzzing of the maze reader, the output templates and the path walker. A quick seeded
//! round by default; `FUZZ_SECONDS` makes each test go on for that long.

use std::time::{Duration, Instant};

use fastrand::Rng;
use mazejudge::maze::generate::Generator;
use mazejudge::maze::{Solved, Spec, judge, read, write};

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

fn fuzz(round: impl Fn(&mut Rng)) {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let until = Instant::now() + Duration::from_secs(seconds);
    let rounds = (0..).take_while(|&seed| seed < 20_000 || Instant::now() < until);
    println!(
        "{} rounds",
        rounds
            .inspect(|&seed| round(&mut Rng::with_seed(seed)))
            .count()
    );
}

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

fn spec(settings: toml::Table) -> Option<Spec> {
    Spec::new(&settings.try_into().ok()?).ok()
}

fn any_settings(rng: &mut Rng) -> toml::Table {
    rng.choice(SETTINGS).unwrap().parse().unwrap()
}

fn any_input(rng: &mut Rng, spec: &Spec) -> Option<Solved> {
    let mut generator = Generator::new(spec, rng.u64(..));
    let (kind, size) = generator.any_shape(4);
    generator.input(kind, size)
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
        .collect()
}

fn is_accepted(spec: &Spec, solved: &Solved, output: &str) -> bool {
    let expected =
        judge(spec, solved, output.as_bytes()).unwrap_or_else(|| Ok(spec.answer(solved).into()));
    expected.is_ok_and(|expected| tokens(&expected) == tokens(output.as_bytes()))
}

#[test]
fn an_input_is_read_whole_or_refused_at_one_of_its_lines() {
    fuzz(|rng| {
        let spec = spec(any_settings(rng)).unwrap();
        let Some(solved) = any_input(rng, &spec) else {
            return;
        };
        let text = mutated(rng, &write(&spec, &solved.mazes, ""));
        match read(&spec, &text) {
            Ok(mazes) => assert_eq!(
                read(&spec, &write(&spec, &mazes, "")),
                Ok(mazes),
                "{text:?}"
            ),
            Err(error) => assert!(
                (1..=text.lines().count().max(1)).contains(&error.line),
                "{text:?}: {error}"
            ),
        }
    });
}

#[test]
fn a_template_that_is_allowed_accepts_its_own_answers() {
    fuzz(|rng| {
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
        let answer = spec.answer(&solved);
        assert!(
            is_accepted(&spec, &solved, &answer),
            "{settings}\n{answer}\n{:?}",
            judge(&spec, &solved, answer.as_bytes())
                .map(|judged| judged.map(String::from_utf8).map_err(|fault| fault.message))
        );
    });
}

#[test]
fn where_one_answer_is_right_no_other_is_accepted() {
    fuzz(|rng| {
        let settings = any_settings(rng);
        let (is_unique, spec) = (settings.contains_key("order"), spec(settings).unwrap());
        let Some(solved) = any_input(rng, &spec) else {
            return;
        };
        let answer = spec.answer(&solved);
        let output = mutated(rng, &answer);
        if is_accepted(&spec, &solved, &output) {
            let [answer, output] = [&answer, &output].map(|text| tokens(text.as_bytes()).concat());
            assert!(
                answer == output || !is_unique,
                "{}",
                String::from_utf8_lossy(&output)
            );
        }
    });
}
