//! Deciding which of a contestant's files answer which problem.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::platform::without_canvas_copy_number;
use super::{Contestant, Entry, ProblemNames, Submission, Work};
use crate::files::{base_name, split_extension};
use crate::outcome::{Platform, Ungraded, Verdict};
use crate::problem::Problem;
use crate::program::{self, Languages, Source, SourceFile};
use crate::text::{Encoding, some_of};

const MAX_SOURCE_BYTES: u64 = 8 << 20;
const MAX_SOURCE_FILES: usize = 300;
/// In order of preference.
const ANSWER_EXTENSIONS: [&str; 3] = ["out", "ans", "txt"];
const LIBRARY_FOLDERS: [&str; 4] = ["node_modules", "site-packages", "venv", "CMakeFiles"];

/// A problem's cases, by the names that an answer file may have.
struct CaseNames(FxHashMap<String, Option<usize>>);

impl CaseNames {
    fn new(problem: &Problem) -> CaseNames {
        let mut names = FxHashMap::<String, Option<usize>>::default();
        let cases = || problem.cases.iter().map(|case| case.name.as_str()).zip(0..);
        for (name, index) in cases() {
            names
                .entry(base_name(name).to_lowercase())
                .and_modify(|ambiguous| *ambiguous = None)
                .or_insert(Some(index));
        }
        names.extend(cases().map(|(name, index)| (name.to_lowercase(), Some(index))));
        names.extend(cases().map(|(name, index)| (name.to_owned(), Some(index))));
        CaseNames(names)
    }

    /// The case, and how many leading folders had to be passed over.
    fn find(&self, stem: &str) -> Option<(usize, usize)> {
        let endings = std::iter::successors(Some(stem), |ending| Some(ending.split_once('/')?.1));
        endings.zip(0..).find_map(|(ending, skipped)| {
            Some(((*self.0.get(ending).or_else(|| self.0.get(&ending.to_lowercase()))?)?, skipped))
        })
    }
}

/// `graded` pairs each problem to grade with its place among `names`. Returns, for each
/// contestant, a submission for each of them and the files that were not graded.
pub fn assign(
    contestants: &[Contestant],
    graded: &[(usize, &Problem)],
    names: &ProblemNames,
    languages: &Languages,
    encoding: &'static Encoding,
) -> Vec<(Vec<Submission>, Vec<Ungraded>)> {
    use rayon::prelude::*;
    let cases: Vec<CaseNames> = graded.iter().map(|(_, problem)| CaseNames::new(problem)).collect();
    let assign_one = |contestant: &Contestant| {
        let files = contestant.entries.iter().map(|entry| File::new(entry, graded, names, languages)).collect();
        let mut sorter =
            Sorter { files, languages, encoding, is_from_canvas: contestant.platform == Some(Platform::Canvas) };
        let mut submissions: Vec<Submission> = graded
            .iter()
            .zip(&cases)
            .map(|(&(place, problem), cases)| sorter.submission(place, problem, cases))
            .collect();
        for submission in submissions.iter_mut().filter(|_| contestant.is_unreadable) {
            submission.work = Work::Settled(Verdict::Je, "the judge cannot read all of this contestant's files".into());
        }
        let is_for_this_run =
            |file: &&File| file.problem.is_none_or(|problem| graded.iter().any(|(place, _)| *place == problem));
        let left = sorter
            .files
            .iter()
            .filter(is_for_this_run)
            .filter_map(|file| Some(contestant.ungraded(&file.entry.path, file.unused?)));
        (submissions, contestant.refused.iter().cloned().chain(left).collect())
    };
    contestants.par_iter().map(assign_one).collect()
}

struct File<'a> {
    entry: &'a Entry,
    problem: Option<usize>,
    /// The path from the problem's folder.
    inner: &'a str,
    is_code: bool,
    /// Whether the file itself is named for its problem.
    is_named: bool,
    /// Why it is not graded, so far.
    unused: Option<&'static str>,
}

impl<'a> File<'a> {
    fn new(entry: &'a Entry, graded: &[(usize, &Problem)], names: &ProblemNames, languages: &Languages) -> File<'a> {
        let path = entry.path.as_str();
        let is_library = path.split('/').any(|part| LIBRARY_FOLDERS.contains(&part));
        let is_code =
            !is_library && (languages.is_program(path) || languages.iter().any(|language| language.owns(path)));
        let folder = names.enclosing(path);
        // In a problem's folder, `a.cpp` is that problem's file even if there is a problem `a`.
        let named = (is_code || folder.is_none())
            .then(|| names.ending(split_extension(path).0))
            .flatten()
            .filter(|named| folder.is_none_or(|(problem, _)| problem == *named));
        let only = if let [(only, _)] = graded { Some(*only) } else { None };
        let problem = folder.map(|(problem, _)| problem).or(named).or(only);
        let unused = if problem.is_some() {
            "it is neither a program nor named for a case"
        } else {
            "it is not named for a problem, nor in a folder that is"
        };
        File {
            entry,
            problem,
            inner: folder.map_or(path, |(_, inner)| inner),
            is_code,
            is_named: named.is_some(),
            unused: Some(unused),
        }
    }
}

struct Sorter<'a> {
    files: Vec<File<'a>>,
    languages: &'a Languages,
    encoding: &'static Encoding,
    is_from_canvas: bool,
}

impl Sorter<'_> {
    fn submission(&mut self, place: usize, problem: &Problem, cases: &CaseNames) -> Submission {
        let own: Vec<usize> = (0..self.files.len()).filter(|&index| self.files[index].problem == Some(place)).collect();
        if let Some(cause) = problem
            .broken
            .as_deref()
            .or(problem.cases.is_empty().then_some("it has no cases"))
            .filter(|_| !own.is_empty())
        {
            own.iter().for_each(|&index| self.files[index].unused = None);
            let first_line = cause.lines().next().unwrap_or(cause);
            return Submission::of(Work::Settled(Verdict::Je, format!("the problem cannot be graded: {first_line}")));
        }
        let (answers, mut passed_over) = self.answers(&own, problem, cases);
        let has_answers = answers.iter().any(Option::is_some);
        let is_runnable = |file: &File| {
            file.is_code
                && if has_answers {
                    self.languages.of_file(&file.entry.path).is_some()
                } else {
                    self.languages.is_program(&file.entry.path)
                }
        };
        let mut submission = if own.iter().any(|&index| is_runnable(&self.files[index])) {
            passed_over.extend(answers.iter().flatten());
            self.program(place, problem, &mut passed_over)
                .unwrap_or_else(|error| Submission::of(Work::Settled(Verdict::Je, format!("{error:#}"))))
        } else if has_answers {
            answers.iter().flatten().for_each(|&index| self.files[index].unused = None);
            Submission::of(Work::Answers(
                answers.iter().map(|index| Some(self.files[(*index)?].entry.content.clone())).collect(),
            ))
        } else {
            Submission::of(Work::Nothing)
        };
        if !passed_over.is_empty() {
            passed_over
                .iter()
                .for_each(|&index| self.files[index].unused = Some("another file was graded for this problem"));
            let others: Vec<&str> = passed_over.iter().map(|&index| self.files[index].entry.path.as_str()).collect();
            let rivals = answers.iter().flatten().map(|&index| self.files[index].entry.path.as_str());
            let rivals: Vec<&str> = rivals
                .filter(|path| {
                    others.iter().any(|other| {
                        base_name(split_extension(other).0).eq_ignore_ascii_case(base_name(split_extension(path).0))
                    })
                })
                .collect();
            submission.notes.push(format!(
                "graded {}, not {}",
                submission.file.clone().unwrap_or_else(|| some_of(&rivals)),
                some_of(&others)
            ));
        }
        submission
    }

    /// The file for each case, and the files that lost to those.
    fn answers(&self, own: &[usize], problem: &Problem, cases: &CaseNames) -> (Vec<Option<usize>>, Vec<usize>) {
        let mut ranked = Vec::new();
        for &index in own {
            let file = &self.files[index];
            let (stem, extension) = split_extension(file.inner);
            let Some(preference) = ANSWER_EXTENSIONS.iter().position(|known| known.eq_ignore_ascii_case(extension))
            else {
                continue;
            };
            let is_only_answer = problem.cases.len() == 1
                && (file.is_named || (own.len() == 1 && preference < 2 && !file.entry.path.contains('/')));
            let uncopied = || {
                self.is_from_canvas
                    .then(|| cases.find(split_extension(&without_canvas_copy_number(file.inner)).0))
                    .flatten()
            };
            ranked.extend(
                cases
                    .find(stem)
                    .or_else(uncopied)
                    .or(is_only_answer.then_some((0, usize::MAX)))
                    .map(|(case, skipped)| (case, skipped, preference, index)),
            );
        }
        ranked.sort_unstable();
        let (mut answers, mut losers) = (vec![None; problem.cases.len()], Vec::new());
        for (case, .., index) in ranked {
            if *answers[case].get_or_insert(index) != index {
                losers.push(index);
            }
        }
        (answers, losers)
    }

    fn program(&mut self, place: usize, problem: &Problem, passed_over: &mut Vec<usize>) -> Result<Submission> {
        // The problem's own files first; files of no problem can be helpers.
        let code = |problem| {
            self.files
                .iter()
                .enumerate()
                .filter(move |(_, file)| file.is_code && file.problem == problem)
                .map(|(index, _)| index)
        };
        let refuse = |cause: String| Ok(Submission::of(Work::Settled(Verdict::Ce, cause)));
        if code(Some(place)).count() > MAX_SOURCE_FILES {
            return refuse(format!("there are more than {MAX_SOURCE_FILES} source files"));
        }
        let (mut indices, mut sources, mut left) = (Vec::new(), Vec::new(), MAX_SOURCE_BYTES);
        for index in code(Some(place)).chain(code(None).take(MAX_SOURCE_FILES)) {
            let file = &self.files[index];
            match file.entry.content.read(left)? {
                Some(bytes) => {
                    left -= bytes.len() as u64;
                    indices.push(index);
                    sources.push(SourceFile::decode(file.entry.path.clone(), bytes, self.encoding));
                }
                None if file.problem.is_some() => {
                    return refuse(format!("the sources are past the limit of {} MiB", MAX_SOURCE_BYTES >> 20));
                }
                None => {}
            }
        }
        let own = &sources[..code(Some(place)).count()];
        let is_named = |name: &str| {
            own.iter().zip(&indices).any(|(source, &index)| source.name == name && self.files[index].is_named)
        };
        let entries = program::entries(self.languages, own, is_named);
        let entry = &own[entries[0]];
        let gathered =
            Source::gather(self.languages, entry, &sources, |name| own.iter().any(|source| source.name == name));
        let used = gathered.as_ref().map_or_else(|_| vec![entry.name.clone()], |source| source.origins.clone());
        let notes = Vec::new();
        for (source, &index) in sources.iter().zip(&indices).filter(|(source, _)| used.contains(&source.name)) {
            self.files[index].unused = None;
            let _ = source;
        }
        passed_over
            .extend(entries.iter().filter(|&&other| !used.contains(&own[other].name)).map(|&other| indices[other]));
        let work = match gathered {
            Ok(source) => match problem.sources.refusal(&source) {
                Some(cause) => Work::Settled(Verdict::Ce, cause),
                None => Work::Program(problem.sources.complete(source, self.languages, self.encoding)?),
            },
            Err(unavailable) => Work::Settled(Verdict::Je, unavailable.to_string()),
        };
        Ok(Submission { work, file: Some(entry.name.clone()), notes })
    }
}
