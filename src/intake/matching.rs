//! Which problem each of a student's files is for.

use rustc_hash::FxHashSet;

use super::archive::archive_stem;
use super::course::Course;
use super::names::{Match, ProblemId};
use super::student::HandedIn;
use crate::files::split_extension;
use crate::program::Likeness;

/// A file, with what its path says.
pub struct Placed<'a> {
    pub file: &'a HandedIn,
    /// `None` if nothing says, and there are several.
    pub problem: Option<ProblemId>,
    /// How well its own name stands for that problem.
    pub likeness: Option<Likeness>,
    pub is_in_its_folder: bool,
    /// Whether the teacher has chosen it.
    pub is_pinned: bool,
    /// The problem of the folder that a program is in, if its own name says another.
    pub misfiled_under: Option<ProblemId>,
    /// The path from the problem's folder.
    pub inner: &'a str,
}

impl Placed<'_> {
    pub fn is_named(&self) -> bool {
        self.likeness.is_some() || self.is_in_its_folder
    }
}

/// The problems that a path's own name and its innermost telling folder stand for.
struct Signs<'a> {
    own: Option<Match>,
    folder: Option<Match>,
    inner: &'a str,
}

impl<'a> Signs<'a> {
    fn of(path: &'a str, course: &Course) -> Self {
        let mut parts: Vec<&str> = path
            .split('/')
            .map(|part| archive_stem(part).unwrap_or(part))
            .collect();
        let last = parts.len() - 1;
        if archive_stem(path).is_none() {
            parts[last] = split_extension(parts[last]).0;
        }
        let names = &course.names;
        let whole = (0..last)
            .rev()
            .find_map(|index| Some((names.ending(&parts[..=index])?, index)));
        let folder = whole.or_else(|| {
            (0..last)
                .rev()
                .find_map(|index| Some((names.within(parts[index])?, index)))
        });
        Signs {
            own: names.ending(&parts).or_else(|| names.within(parts[last])),
            folder: folder.map(|(found, _)| found),
            inner: folder
                .and_then(|(_, index)| path.splitn(index + 2, '/').last())
                .unwrap_or(path),
        }
    }
}

/// A file's own name beats its folder's, and a whole name beats a part of one.
pub fn place<'a>(files: &'a [HandedIn], course: &Course) -> Vec<Placed<'a>> {
    let signs: Vec<Signs> = files
        .iter()
        .map(|file| Signs::of(&file.telling_path, course))
        .collect();
    let is_program = |file: &HandedIn| course.languages.is_program(&file.path);
    let is_at_home = |signs: &Signs| {
        signs.own.is_none_or(|own| {
            signs
                .folder
                .is_none_or(|folder| folder.problem == own.problem)
        })
    };
    let with_a_program: FxHashSet<ProblemId> = files
        .iter()
        .zip(&signs)
        .filter(|(file, signs)| is_program(file) && is_at_home(signs))
        .filter_map(|(_, signs)| {
            Some(
                signs
                    .folder
                    .or(signs.own.filter(|own| own.likeness > Likeness::Partial))?
                    .problem,
            )
        })
        .collect();
    let only = if let [only] = &course.graded[..] {
        Some(only)
    } else {
        None
    };
    let place = |(file, signs): (&'a HandedIn, Signs<'a>)| {
        let is_overruled = |own: &Match| match signs.folder {
            Some(folder) if folder.problem == own.problem => false,
            // An answer file is named for its case.
            Some(_)
                if !course.languages.is_code(&file.path) && archive_stem(&file.path).is_none() =>
            {
                true
            }
            // If the problem `a` has its program elsewhere, `b/a.cpp` is for `b`.
            Some(_) if with_a_program.contains(&own.problem) => true,
            Some(folder) => {
                own.likeness == Likeness::Partial && folder.likeness > Likeness::Partial
            }
            None => only.is_some_and(|only| {
                only.id != own.problem && only.cases.find(signs.inner).is_some()
            }),
        };
        let own = signs.own.filter(|own| !is_overruled(own));
        let problem = own
            .or(signs.folder)
            .map(|found| found.problem)
            .or(only.map(|only| only.id));
        Placed {
            file,
            problem,
            likeness: own.map(|own| own.likeness),
            is_in_its_folder: signs
                .folder
                .is_some_and(|folder| Some(folder.problem) == problem),
            misfiled_under: signs
                .folder
                .map(|folder| folder.problem)
                .filter(|folder| is_program(file) && Some(*folder) != problem),
            inner: signs.inner,
            is_pinned: false,
        }
    };
    files.iter().zip(signs).map(place).collect()
}
