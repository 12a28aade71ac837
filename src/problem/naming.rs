//! How judges name the files of a case: which file is an input, and where its answer is.
//!
//! Paths here are `/`-separated, from the problem's folder, and match in any letter case.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::files::base_name;
use crate::text::pattern;

/// How much a name alone says that its file is an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// `X.in`, which is an input wherever it lies.
    Own,
    Foreign,
    /// Says nothing, unless the file is in a folder such as `input`.
    InInputFolder,
    /// Also what people call their scratch files, such as `input.txt`.
    Loose,
}

struct Scheme {
    kind: Kind,
    /// A pattern for the file's name. `id` is the part that tells the cases apart.
    input: &'static str,
    /// The names that its answer may have, best first.
    answers: &'static [&'static str],
}

const WORD_FOR_WORD: &[&str] = &[
    "${pre}output${gap}${id}${end}",
    "${pre}out${gap}${id}${end}",
    "${pre}answer${gap}${id}${end}",
    "${pre}ans${gap}${id}${end}",
    "${pre}expected${gap}${id}${end}",
    "${pre}expected_output${gap}${id}${end}",
];

/// Of the schemes that find an answer for an input, the first is used.
#[rustfmt::skip]
static SCHEMES: [Scheme; 10] = [
    Scheme { kind: Kind::Own, input: r"(?<id>.+)\.in", answers: &["${id}.ans", "${id}.out"] },
    Scheme { kind: Kind::Own, input: r"(?<id>.+)\.in", answers: &["${id}.sol", "${id}.ok", "${id}.a", "${id}.res", "${id}.expected"] },
    Scheme { kind: Kind::Own, input: r"input(?<id>.+)\.in", answers: &["output${id}.out", "output${id}.ans"] },
    // Test01/ADD.INP
    Scheme { kind: Kind::Foreign, input: r"(?<id>.+)\.(?:inp|input)", answers: &["${id}.out", "${id}.ans", "${id}.output"] },
    // add.in1, add.in.1
    Scheme {
        kind: Kind::Foreign,
        input: r"(?<pre>.+\.)in(?<gap>[-_.]?)(?<id>\d+[a-z]?)",
        answers: &["${pre}out${gap}${id}", "${pre}ans${gap}${id}", "${pre}ou${gap}${id}"],
    },
    // input1.txt, in_01, sample_input_1.txt
    Scheme {
        kind: Kind::Foreign,
        input: r"(?<pre>.*[-_. ])?in(?:put)?(?<gap>[-_. ]?)(?<id>(?:\d|sample)[^.]*)(?<end>\.txt|\.dat)?",
        answers: WORD_FOR_WORD,
    },
    // 1.in.txt, test1_input.txt
    Scheme {
        kind: Kind::Foreign,
        input: r"(?<id>.*\d.*?|sample.*?)(?<gap>[-_.])in(?:put)?(?<end>\.txt|\.dat)?",
        answers: &["${id}${gap}out${end}", "${id}${gap}output${end}", "${id}${gap}ans${end}", "${id}${gap}expected${end}"],
    },
    // 01 with 01.a, 001.dat with 001.ans
    Scheme { kind: Kind::Foreign, input: r"(?<id>\d+)(?:\.dat|\.txt)?", answers: &["${id}.a", "${id}.ans", "${id}.out"] },
    // input/big.txt with output/big.txt
    Scheme {
        kind: Kind::InInputFolder,
        input: r"(?<id>[^.]+)(?<end>\.txt|\.dat)?",
        answers: &["${id}${end}", "${id}.out", "${id}.ans"],
    },
    // input.txt, input_big.txt
    Scheme {
        kind: Kind::Loose,
        input: r"(?<pre>.*[-_. ])?in(?:put)?(?:(?<gap>[-_ ])(?<id>[^.]+))?(?<end>\.txt|\.dat)?",
        answers: WORD_FOR_WORD,
    },
];

const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_FOLDERS: [&str; 8] = [
    "output", "out", "outputs", "ans", "answer", "answers", "expected", "sol",
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    SCHEMES
        .iter()
        .map(|scheme| pattern(&format!("(?is)^(?:{})$", scheme.input)))
        .collect()
});

/// One of the ways to place an answer.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The folder that stands in for the input's, if the answer is not beside it.
    pub folder: Option<&'static str>,
    pub scheme: usize,
    pub answer: usize,
}

/// A path, read as an input of one scheme.
pub struct Reading<'a> {
    pub scheme: usize,
    /// With its final `/`, if there is a folder.
    folder: &'a str,
    parts: Captures<'a>,
}

/// Every way in which `path` is an input, best first.
pub fn readings(path: &str) -> Vec<Reading<'_>> {
    let file = base_name(path);
    let folder = &path[..path.len() - file.len()];
    let read = |(scheme, regex): (usize, &Regex)| {
        Some(Reading {
            scheme,
            folder,
            parts: regex.captures(file)?,
        })
    };
    let mut found: Vec<Reading> = PATTERNS.iter().enumerate().filter_map(read).collect();
    found.retain(|reading| {
        reading.kind() != Kind::InInputFolder || reading.input_folder().is_some()
    });
    // `X.in` stays what it is, whatever else its name could be read as.
    if found.iter().any(|reading| reading.kind() == Kind::Own) {
        found.retain(|reading| reading.kind() == Kind::Own);
    }
    found
}

impl Reading<'_> {
    pub fn kind(&self) -> Kind {
        SCHEMES[self.scheme].kind
    }

    /// Where in the path the innermost folder such as `input` is.
    fn input_folder(&self) -> Option<Range<usize>> {
        let (mut start, mut found) = (0, None);
        for name in self.folder.split('/') {
            if INPUT_FOLDERS
                .iter()
                .any(|word| word.eq_ignore_ascii_case(name))
            {
                found = Some(start..start + name.len());
            }
            start += name.len() + 1;
        }
        found
    }

    /// Every place where the answer may be, best first.
    pub fn styles(&self) -> Vec<Style> {
        let mut folders = Vec::new();
        if self.kind() != Kind::InInputFolder {
            folders.push(None);
        }
        if self.input_folder().is_some() {
            folders.extend(ANSWER_FOLDERS.map(Some));
        }
        let scheme = self.scheme;
        let in_folder = |folder| {
            (0..SCHEMES[scheme].answers.len()).map(move |answer| Style {
                folder,
                scheme,
                answer,
            })
        };
        folders.into_iter().flat_map(in_folder).collect()
    }

    pub fn answer(&self, style: Style) -> String {
        let mut path = self.folder.to_owned();
        if let Some(name) = style.folder
            && let Some(range) = self.input_folder()
        {
            path.replace_range(range, name);
        }
        self.parts
            .expand(SCHEMES[self.scheme].answers[style.answer], &mut path);
        path
    }

    /// The path without the words that only say "input".
    pub fn case_path(&self) -> String {
        let mut path = self.folder.to_owned();
        if self.kind() == Kind::Own {
            let file = &self.parts[0];
            return path + &file[..file.len() - ".in".len()];
        }
        if let Some(range) = self.input_folder() {
            path.replace_range(range.start..=range.end, "");
        }
        self.parts.expand("${pre}${id}", &mut path);
        match path.trim_end_matches(['/', '-', '_', '.', ' ']) {
            "" => "1".to_owned(),
            trimmed => trimmed.to_owned(),
        }
    }

    /// The number that the case's own part of the name begins with.
    pub fn number(&self) -> Option<u32> {
        let id = self
            .parts
            .name("id")
            .map_or(base_name(self.folder.trim_end_matches('/')), |id| {
                id.as_str()
            });
        id.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    /// The path of another input of this scheme, which says nothing of samples.
    pub fn sibling(&self, number: u64) -> String {
        let mut file = self.parts[0].to_owned();
        let mut folders: Vec<String> = self
            .folder
            .split_terminator('/')
            .map(str::to_owned)
            .collect();
        match self.parts.name("id") {
            Some(id) => file.replace_range(id.range(), &format!("{number:02}")),
            // Each case has a folder of its own.
            None => {
                folders.pop();
                folders.push(format!("{number:02}"));
            }
        }
        if is_public(&self.case_path()) {
            if let Some(pre) = self
                .parts
                .name("pre")
                .filter(|pre| says_sample(pre.as_str()))
            {
                file.replace_range(pre.range(), "case.");
            }
            folders
                .iter_mut()
                .filter(|name| says_sample(name))
                .for_each(|name| *name = "secret".to_owned());
        }
        folders.push(file);
        folders.join("/")
    }
}

fn says_sample(name: &str) -> bool {
    name.to_lowercase().starts_with("sample")
}

/// Goes by the case's own path alone, so that no other case can change the outcome.
pub fn is_public(case_path: &str) -> bool {
    static PLAIN_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)^(?:(?:test|case|data|input|in|io|file|set|public|example)s?[-_ ]?)+$")
    });
    static SECRET: LazyLock<Regex> =
        LazyLock::new(|| pattern("(?i)/(?:secret|hidden|private)[^/]*/"));
    let first_telling = case_path
        .split('/')
        .find(|name| !PLAIN_FOLDER.is_match(name));
    first_telling.is_some_and(says_sample) && !SECRET.is_match(case_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_path_makes_a_case_public() {
        for path in [
            "sample",
            "cases/Sample2",
            "data/sample/1",
            "test_data/samples/a/b",
        ] {
            assert!(is_public(path), "{path}");
        }
        for path in [
            "1",
            "data/secret/sample",
            "big/sample1",
            "samples/hidden/1",
            "cases/example",
        ] {
            assert!(!is_public(path), "{path}");
        }
    }

    #[test]
    fn a_sibling_keeps_the_scheme_and_leaves_the_samples() {
        for (model, sibling) in [
            ("cases/sample.in", "cases/07.in"),
            ("data/sample/1.in", "data/secret/07.in"),
            ("input/input0.txt", "input/input07.txt"),
            ("sample.in.1", "case.in.07"),
            ("tests/3/input.txt", "tests/07/input.txt"),
        ] {
            assert_eq!(readings(model)[0].sibling(7), sibling);
        }
    }
}
