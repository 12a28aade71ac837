//! Choosing, from names alone, which of a problem's files are its cases.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::naming::{Kind, Reading, Style, is_public, readings};
use crate::files::split_extension;

/// `input` and `answer` are places in the list of paths.
#[derive(Debug)]
pub struct Pair {
    pub input: usize,
    pub answer: Option<usize>,
    /// The case's name, before the folders that all cases share are taken off.
    pub case_path: String,
    pub kind: Kind,
    /// Where its answer is or, failing that, where those of its like are.
    pub style: Style,
}

impl Pair {
    /// Whether it is `X.in` with `X.ans` or `X.out` beside it.
    pub fn is_in_own_style(&self) -> bool {
        self.style.scheme == 0 && self.style.folder.is_none()
    }

    /// Where an answer belongs, for `input` of this pair's scheme.
    pub fn answer_path(&self, input: &str) -> Option<String> {
        // New answers beside `X.in` are `X.ans`, even among `X.out`.
        let style = if self.is_in_own_style() {
            Style {
                answer: 0,
                ..self.style
            }
        } else {
            self.style
        };
        Some(self.read(input)?.answer(style))
    }

    fn is_numbered(&self) -> bool {
        self.case_path.contains(|c: char| c.is_ascii_digit())
    }

    fn read<'a>(&self, input: &'a str) -> Option<Reading<'a>> {
        readings(input)
            .into_iter()
            .find(|reading| reading.scheme == self.style.scheme)
    }
}

pub struct Pairing {
    pub cases: Vec<Pair>,
    /// What looks like a case and is not used, which is worth a warning.
    pub left_out: Vec<Pair>,
}

/// `needs_answers` is false if an input alone can be judged.
pub fn pair(paths: &[String], needs_answers: bool) -> Pairing {
    let mut candidates = candidates(paths);
    // A last resort is no evidence against inputs that only lack their answers so far.
    let is_firm = |pair: &Pair| pair.answer.is_some() && pair.kind != Kind::Loose;
    let schemes_in_use: FxHashSet<usize> = candidates
        .iter()
        .filter(|pair| is_firm(pair))
        .map(|pair| pair.style.scheme)
        .collect();
    let is_own = |pair: &Pair| pair.kind == Kind::Own;
    let own_suffice = !needs_answers || schemes_in_use.is_empty();
    if candidates
        .iter()
        .any(|pair| is_own(pair) && (own_suffice || is_firm(pair)))
    {
        candidates.retain(|pair| is_own(pair) || is_firm(pair));
        return split(candidates, is_own);
    }
    let is_telling = |pair: &Pair| {
        pair.kind != Kind::Loose && (pair.is_numbered() || is_public(&pair.case_path))
    };
    // With no answers to go by, the likeliest scheme is taken.
    let likeliest = candidates
        .iter()
        .filter(|pair| is_telling(pair))
        .map(|pair| pair.style.scheme)
        .min();
    let schemes = if schemes_in_use.is_empty() {
        FxHashSet::from_iter(likeliest)
    } else {
        schemes_in_use
    };
    if schemes.is_empty() {
        return last_resort(candidates, paths);
    }
    candidates.retain(|pair| {
        is_own(pair) || pair.answer.is_some() || schemes.contains(&pair.style.scheme)
    });
    split(candidates, |pair| {
        is_firm(pair) || (schemes.contains(&pair.style.scheme) && is_telling(pair))
    })
}

/// Names such as `input.txt` make cases only where nothing else does.
fn last_resort(mut candidates: Vec<Pair>, paths: &[String]) -> Pairing {
    let is_in_folder = |pair: &Pair| paths[pair.input].contains('/');
    candidates.retain(|pair| pair.kind == Kind::Loose);
    candidates.retain(|pair| pair.answer.is_some() || (is_in_folder(pair) && pair.is_numbered()));
    // Beside a folder for each case, one at the top is a scratch file.
    let has_folders = candidates.iter().any(is_in_folder);
    split(candidates, |pair| is_in_folder(pair) || !has_folders)
}

fn split(candidates: Vec<Pair>, is_case: impl Fn(&Pair) -> bool) -> Pairing {
    let (cases, left_out) = candidates.into_iter().partition(is_case);
    Pairing { cases, left_out }
}

/// Every file that some scheme reads as an input, with its answer if it has one.
fn candidates(paths: &[String]) -> Vec<Pair> {
    let index = Index::new(paths);
    let mut found = Vec::new();
    let mut unanswered = Vec::new();
    let mut styles_in_use = BTreeMap::new();
    for (input, path) in paths.iter().enumerate() {
        let readings = readings(path);
        match readings
            .iter()
            .find_map(|reading| index.answered(input, reading))
        {
            Some(pair) => {
                styles_in_use.entry(pair.style.scheme).or_insert(pair.style);
                found.push(pair);
            }
            None => unanswered.push((input, readings)),
        }
    }
    for (input, readings) in unanswered {
        let usual = readings.iter().find(|reading| {
            reading.kind() != Kind::Loose && styles_in_use.contains_key(&reading.scheme)
        });
        let Some(reading) = usual.or(readings.first()) else {
            continue;
        };
        let style = styles_in_use
            .get(&reading.scheme)
            .copied()
            .unwrap_or(reading.styles()[0]);
        found.push(Pair {
            input,
            answer: None,
            case_path: reading.case_path(),
            kind: reading.kind(),
            style,
        });
    }
    found.sort_by_key(|pair| pair.input);
    found
}

/// The paths, by their lower-case form.
struct Index<'a> {
    paths: &'a [String],
    places: FxHashMap<String, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(paths: &'a [String]) -> Self {
        let mut places = FxHashMap::<String, Vec<usize>>::default();
        for (place, path) in paths.iter().enumerate() {
            places.entry(path.to_lowercase()).or_default().push(place);
        }
        Index { paths, places }
    }

    /// An answer in the input's own letter case beats one in another.
    fn answered(&self, input: usize, reading: &Reading) -> Option<Pair> {
        let mut inexact = None;
        for style in reading.styles() {
            let wanted = reading.answer(style);
            for &place in self
                .places
                .get(&wanted.to_lowercase())
                .into_iter()
                .flatten()
            {
                let pair = Pair {
                    input,
                    answer: Some(place),
                    case_path: reading.case_path(),
                    kind: reading.kind(),
                    style,
                };
                if split_extension(&self.paths[place]).0 == split_extension(&wanted).0 {
                    return Some(pair);
                }
                inexact.get_or_insert(pair);
            }
        }
        inexact
    }
}

#[derive(Debug, PartialEq)]
pub struct NewCase<P> {
    pub input: P,
    pub answer: P,
}

/// Names for `count` more secret cases, in the style of those that there are.
pub fn name_new_cases(
    paths: &[String],
    needs_answers: bool,
    count: usize,
) -> Result<Vec<NewCase<String>>> {
    let old = pair(paths, needs_answers).cases;
    let first_ever = ["cases/01.in".to_owned()];
    let first_pair = pair(&first_ever, needs_answers).cases;
    // Where the secret cases are, so that no old case's name changes.
    let (model, path) = match old
        .iter()
        .rfind(|case| !is_public(&case.case_path))
        .or(old.last())
    {
        Some(model) => (model, &paths[model.input]),
        None => (&first_pair[0], &first_ever[0]),
    };
    let reading = model.read(path).expect("a pair's scheme reads its input");
    let taken: FxHashSet<String> = paths.iter().map(|path| path.to_lowercase()).collect();
    let numbers = old
        .iter()
        .filter_map(|case| case.read(&paths[case.input])?.number());
    let name = |number| {
        let input = reading.sibling(number);
        NewCase {
            answer: model
                .answer_path(&input)
                .unwrap_or_else(|| format!("{input}.ans")),
            input,
        }
    };
    let is_free = |new: &NewCase<String>| {
        [&new.input, &new.answer]
            .iter()
            .all(|path| !taken.contains(&path.to_lowercase()))
    };
    let new: Vec<_> = (u64::from(numbers.max().unwrap_or(0)) + 1..)
        .map(name)
        .filter(is_free)
        .take(count)
        .collect();
    ensure_only_adds(paths, &old, &new, needs_answers)?;
    Ok(new)
}

/// Returns all the cases that there would be.
pub fn ensure_only_adds(
    paths: &[String],
    old: &[Pair],
    new: &[NewCase<String>],
    needs_answers: bool,
) -> Result<Vec<Pair>> {
    let mut all = paths.to_vec();
    all.extend(
        new.iter()
            .flat_map(|new| [new.input.clone(), new.answer.clone()]),
    );
    let after = pair(&all, needs_answers).cases;
    let (kept, added): (Vec<&Pair>, Vec<&Pair>) =
        after.iter().partition(|case| case.input < paths.len());
    ensure!(
        kept.iter()
            .map(|case| case.input)
            .eq(old.iter().map(|case| case.input))
            && added.len() == new.len()
            && added.iter().all(|case| !is_public(&case.case_path)),
        "new cases cannot be named like the old ones; number those, as in cases/01.in with cases/01.ans"
    );
    Ok(after)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(paths: &str) -> Vec<String> {
        paths.split(' ').map(str::to_owned).collect()
    }

    /// Each case as `name=answer`.
    fn cases(paths: &[String]) -> Vec<String> {
        let show = |case: &Pair| {
            format!(
                "{}={}",
                case.case_path,
                case.answer.map_or("?", |place| &paths[place])
            )
        };
        pair(paths, true).cases.iter().map(show).collect()
    }

    #[test]
    fn strays_are_not_cases_and_a_lost_answer_hides_no_case() {
        for (paths, expected) in [
            ("1.in 1.out 1.ans 1.sol", "1=1.ans"),
            ("A.in a.in A.out a.ans", "A=A.out a=a.ans"),
            ("1.in 1.ans input1.txt output1.txt", "1=1.ans"),
            ("1.in input.txt output.txt", "1=?"),
            (
                "input1.txt output1.txt input2.txt input.txt output.txt scratch.in 7",
                "1=output1.txt 2=?",
            ),
            ("input/1.txt output/1.txt input/notes.txt", "1=output/1.txt"),
            (
                "t/1/input.txt t/1/output.txt input.txt output.txt",
                "t/1=t/1/output.txt",
            ),
            ("input.txt output.txt notes.txt", "1=output.txt"),
            (
                "1/input.txt 1/output.txt 2/input.txt old/input.txt",
                "1=1/output.txt 2=?",
            ),
            ("input_1.txt input.txt output.txt", "1=?"),
            ("input1.txt input2.txt 2024.txt", "1=? 2=?"),
        ] {
            assert_eq!(cases(&listed(paths)).join(" "), expected, "{paths}");
        }
    }

    /// Input, answer and case, with `#` for the number.
    const LAYOUTS: [[&str; 3]; 14] = [
        ["#.in", "#.ans", "#"],
        ["#.in", "#.sol", "#"],
        ["a#.IN", "a#.ok", "a#"],
        ["in/#.in", "out/#.out", "in/#"],
        ["input#.txt", "output#.txt", "#"],
        ["input/input#.txt", "output/output#.txt", "#"],
        ["inputs/#.txt", "expected/#.txt", "#"],
        ["#", "#.a", "#"],
        ["#.dat", "#.ans", "#"],
        ["add.in#", "add.out#", "add.#"],
        ["add.in.#", "add.out.#", "add.#"],
        ["t#_input.txt", "t#_output.txt", "t#"],
        ["Test#/ADD.INP", "Test#/ADD.OUT", "Test#/ADD"],
        ["#/input.txt", "#/output.txt", "#"],
    ];

    #[test]
    fn every_layout_pairs_in_any_order_among_clutter_and_can_be_added_to() {
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..400 {
            let layout = random.choice(LAYOUTS).unwrap();
            let folder = random
                .choice(["", "tests/", "data/secret/", "data/sample/"])
                .unwrap();
            let (mut paths, mut expected) = (Vec::new(), Vec::new());
            for number in 1..random.usize(2..13) {
                let [input, answer, name] =
                    layout.map(|part| folder.to_owned() + &part.replace('#', &number.to_string()));
                expected.push(format!("{name}={answer}"));
                paths.extend([input, answer]);
            }
            for stray in [
                "input.txt",
                "output.txt",
                "notes.txt",
                "a.out",
                "gen2.py",
                "README",
            ] {
                if random.bool() {
                    paths.push(stray.to_owned());
                }
            }
            random.shuffle(&mut paths);
            let mut found = cases(&paths);
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "{paths:?}");

            let new = name_new_cases(&paths, true, 3)
                .unwrap_or_else(|error| panic!("{paths:?}: {error}"));
            assert!(
                new.iter().all(|new| !new.input.contains("sample")),
                "{new:?}"
            );
            paths.extend(new.into_iter().flat_map(|new| [new.input, new.answer]));
            assert_eq!(
                cases(&paths)
                    .iter()
                    .filter(|case| !case.ends_with('?'))
                    .count(),
                expected.len() + 3
            );
        }
    }
}
