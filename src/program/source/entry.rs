//! Which of several files starts the program: named rules, in order, each with its reason.

use super::file::SourceFile;
use super::part::{Part, is_auxiliary, is_old_version};
use crate::files::{natural_order, split_extension};
use crate::program::language::Languages;

/// How well a name stands for a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// `ann_maze_final`
    Partial,
    /// `maze (1)`
    Copy,
    /// `MazeCount` for `maze-count`
    Loose,
    Exact,
}

/// A file, with what is known of it besides its text.
pub struct Candidate<'a> {
    pub file: &'a SourceFile,
    /// Of its own name and the problem's.
    pub likeness: Option<Likeness>,
    pub is_in_its_folder: bool,
    /// Grows with time.
    pub upload: u64,
    /// Whether the problem has a driver that will call it.
    pub has_driver: bool,
}

impl<'a> Candidate<'a> {
    pub fn unnamed(file: &'a SourceFile) -> Self {
        Candidate {
            file,
            likeness: None,
            is_in_its_folder: false,
            upload: 0,
            has_driver: false,
        }
    }
}

pub struct Choice<'a> {
    pub entry: &'a SourceFile,
    pub reason: &'static str,
    /// The other programs, likeliest first.
    pub others: Vec<Other<'a>>,
    pub doubt: Option<Doubt<'a>>,
}

pub struct Other<'a> {
    pub file: &'a SourceFile,
    pub has_main: bool,
}

pub enum Doubt<'a> {
    /// No rule tells this file from the entry.
    TossUp(&'a SourceFile),
    /// It lost, but has a claim of its own.
    MayBeMeant(&'a SourceFile),
}

struct Program<'a> {
    candidate: &'a Candidate<'a>,
    part: &'a Part<'a>,
    is_imported: bool,
    is_imported_by_main: bool,
}

impl Program<'_> {
    fn name(&self) -> &str {
        &self.candidate.file.name
    }

    fn can_start(&self) -> bool {
        !self.candidate.file.text.trim().is_empty()
            && (self.candidate.has_driver || !self.part.links() || self.part.may_have_main())
    }

    fn whole_likeness(&self) -> Option<Likeness> {
        self.candidate
            .likeness
            .filter(|likeness| *likeness > Likeness::Partial)
    }

    /// What is named for the problem, or is `main`, and does something when run is never a mere module.
    fn is_module(&self) -> bool {
        let is_meant = self.whole_likeness().is_some()
            || (self.part.is_called_main() && !self.is_imported_by_main);
        self.is_imported && !(is_meant && (self.candidate.has_driver || self.part.has_main()))
    }
}

struct Rule {
    reason: &'static str,
    /// The highest wins.
    score: fn(&Program) -> u64,
}

#[rustfmt::skip]
const RULES: [Rule; 11] = [
    Rule { reason: "the only one that can start", score: |program| program.can_start().into() },
    Rule { reason: "it imports the others", score: |program| (!program.is_module()).into() },
    Rule { reason: "the others are old versions", score: |program| (!is_old_version(program.name())).into() },
    Rule { reason: "named for the problem", score: |program| program.whole_likeness().map_or(0, |likeness| likeness as u64) },
    Rule { reason: "in the problem's folder", score: |program| program.candidate.is_in_its_folder.into() },
    Rule { reason: "the others are tests or tools", score: |program| (!is_auxiliary(program.name())).into() },
    Rule { reason: "its language is set up", score: |program| program.part.language.is_some().into() },
    Rule { reason: "its name holds the problem's", score: |program| program.candidate.likeness.is_some().into() },
    Rule { reason: "called main", score: |program| program.part.is_called_main().into() },
    Rule { reason: "the only one with a main function", score: |program| program.part.has_main().into() },
    Rule { reason: "uploaded last", score: |program| program.candidate.upload },
];

/// `None` if there is no program among the files.
pub fn choose_entry<'a>(languages: &Languages, candidates: &[Candidate<'a>]) -> Option<Choice<'a>> {
    let candidates: Vec<&Candidate> = candidates
        .iter()
        .filter(|candidate| languages.is_program(&candidate.file.name))
        .collect();
    if let [only] = candidates[..] {
        let reason = if only.likeness.is_some() {
            "named for the problem"
        } else {
            "the only program"
        };
        return Some(Choice {
            entry: only.file,
            reason,
            others: Vec::new(),
            doubt: None,
        });
    }
    let parts: Vec<Part> = candidates
        .iter()
        .map(|candidate| {
            Part::new(
                candidate.file,
                languages
                    .of_file(&candidate.file.name)
                    .map(|language| &**language),
            )
        })
        .collect();
    let users: Vec<&Part> = parts
        .iter()
        .filter(|part| !is_auxiliary(&part.file.name) && (!part.links() || part.has_main()))
        .collect();
    let programs: Vec<Program> = candidates
        .iter()
        .zip(&parts)
        .map(|(candidate, part)| {
            let importers: Vec<_> = users.iter().filter(|user| user.imports(part)).collect();
            let is_imported_by_main = importers.iter().any(|user| user.is_called_main());
            Program {
                candidate,
                part,
                is_imported: !importers.is_empty(),
                is_imported_by_main,
            }
        })
        .collect();
    let scores: Vec<[u64; RULES.len()]> = programs
        .iter()
        .map(|program| RULES.each_ref().map(|rule| (rule.score)(program)))
        .collect();
    let mut order: Vec<usize> = (0..programs.len()).collect();
    order.sort_by(|&a, &b| {
        scores[b]
            .cmp(&scores[a])
            .then_with(|| shallow_first(programs[a].name(), programs[b].name()))
    });

    let (&best, rest) = order.split_first()?;
    let file = |index: usize| candidates[index].file;
    let rivals: Vec<usize> = rest
        .iter()
        .copied()
        .filter(|&other| file(other).text != file(best).text)
        .collect();
    let deciding_rule = rivals
        .first()
        .map(|&rival| (0..RULES.len()).find(|&rule| scores[best][rule] != scores[rival][rule]));
    let (reason, doubt) = match deciding_rule {
        None => ("the others are copies of it", None),
        Some(None) => ("a toss-up", Some(Doubt::TossUp(file(rivals[0])))),
        Some(Some(rule)) => {
            let claimant = rivals
                .iter()
                .find(|&&rival| has_a_claim(&programs[rival], &programs[best]));
            (
                RULES[rule].reason,
                claimant.map(|&rival| Doubt::MayBeMeant(file(rival))),
            )
        }
    };
    let others = rest
        .iter()
        .map(|&other| Other {
            file: file(other),
            has_main: parts[other].has_main(),
        })
        .collect();
    Some(Choice {
        entry: file(best),
        reason,
        others,
        doubt,
    })
}

fn shallow_first(a: &str, b: &str) -> std::cmp::Ordering {
    let depth = |name: &str| name.matches('/').count();
    depth(a)
        .cmp(&depth(b))
        .then_with(|| natural_order(split_extension(a).0, split_extension(b).0))
        .then(a.cmp(b))
}

/// Whether a file that lost could still be the one that the student meant.
fn has_a_claim(loser: &Program, winner: &Program) -> bool {
    if !loser.can_start() || loser.is_module() {
        return false;
    }
    let is_current = !is_auxiliary(loser.name());
    let is_named =
        loser.whole_likeness().is_some() && (is_current || winner.whole_likeness().is_none());
    let calls_the_winner = loser.part.is_called_main() && winner.is_imported_by_main;
    // Unless one is named, files that went up at different times may be one upload or two tries.
    let is_another_upload = loser.candidate.upload != winner.candidate.upload
        && winner.whole_likeness().is_none()
        && (loser.candidate.upload > winner.candidate.upload || !winner.part.is_called_main());
    is_named || calls_the_winner || (is_current && is_another_upload)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUNS: &str = "print(1)";

    /// For the problem `p`: the entry, and the kind of doubt.
    fn choice(files: &[(&str, &str)]) -> String {
        let languages = Languages::load(None, crate::text::UTF_8).unwrap();
        let files: Vec<SourceFile> = files
            .iter()
            .map(|(name, text)| SourceFile {
                name: name.to_string(),
                text: text.to_string(),
                guess: None,
            })
            .collect();
        let candidate = |file| Candidate {
            likeness: (Part::new(file, None).stem() == "p").then_some(Likeness::Exact),
            ..Candidate::unnamed(file)
        };
        let choice =
            choose_entry(&languages, &files.iter().map(candidate).collect::<Vec<_>>()).unwrap();
        let doubt = match choice.doubt {
            Some(Doubt::TossUp(_)) => " by toss-up",
            Some(Doubt::MayBeMeant(_)) => " in doubt",
            None => "",
        };
        format!("{}{doubt}", choice.entry.name)
    }

    #[test]
    fn the_rules_choose_in_order_and_own_up_to_doubt() {
        let java = |class: &str, body: &str| {
            format!("class {class} {{ static void main(String[] a) {{ {body} }} }}")
        };
        for (files, expected) in [
            (
                &[("hello.py", "print(0)"), ("test/p.py", RUNS)][..],
                "test/p.py",
            ),
            (&[("main.py", "print(0)"), ("p.py", RUNS)], "p.py"),
            (&[("plot.py", "import p\nprint(0)"), ("p.py", RUNS)], "p.py"),
            (
                &[
                    ("run.py", "import p\np.solve()"),
                    ("p.py", "def solve(): pass"),
                ],
                "run.py",
            ),
            (
                &[
                    ("main.py", "import p\np.solve()"),
                    ("p.py", "if __name__ == '__main__': pass"),
                ],
                "p.py in doubt",
            ),
            (
                &[("old/p.py", "print(0)"), ("mine.py", RUNS)],
                "mine.py in doubt",
            ),
            (&[("old/p.py", "print(0)"), ("p.py", RUNS)], "p.py"),
            (
                &[("gen.py", "print(0)"), ("mine.py", RUNS), ("p.c", "")],
                "mine.py",
            ),
            (&[("a.py", "print(0)"), ("b.py", RUNS)], "a.py by toss-up"),
            (
                &[("p.c", "int main() {}"), ("p.py", RUNS)],
                "p.c by toss-up",
            ),
            (&[("a.py", RUNS), ("z/a.py", RUNS)], "a.py"),
            (
                &[
                    ("Graph.java", &java("Graph", "")),
                    ("Run.java", &java("Run", "new Graph();")),
                ],
                "Run.java",
            ),
        ] {
            assert_eq!(choice(files), expected, "{files:?}");
        }
    }
}
