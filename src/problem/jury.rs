//! How a problem is judged, where its answers come from, and the author's programs that help.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::maze::Spec;

const JURY_SECONDS: f64 = 10.0;

/// Where right answers come from.
#[derive(Clone, Default, Serialize)]
pub enum Reference {
    /// The author's accepted solution, whose answers are stored with the cases.
    #[default]
    Solution,
    /// The built-in solver, by these rules.
    MazeSolver(Arc<Spec>),
}

/// What decides whether an output is right. A program `P` is a path until it is prepared.
#[derive(Clone, Default, Serialize)]
pub enum Judging<P = PathBuf> {
    /// With the answer, by the case's rules.
    #[default]
    Compare,
    /// Any paths in the output are walked, and the text around them is compared.
    WalkMaze,
    /// All must accept.
    Checkers(Vec<P>),
    /// The checkers, if there are any, judge what an accepting interactor wrote.
    Interactor { interactor: P, checkers: Vec<P> },
}

impl<P> Judging<P> {
    pub fn resolve(interactor: Option<P>, checkers: Vec<P>, reference: &Reference) -> Self {
        match (interactor, reference) {
            (Some(interactor), _) => Judging::Interactor {
                interactor,
                checkers,
            },
            _ if !checkers.is_empty() => Judging::Checkers(checkers),
            (None, Reference::MazeSolver(_)) => Judging::WalkMaze,
            (None, Reference::Solution) => Judging::Compare,
        }
    }

    /// Whether each case needs a stored answer.
    pub fn needs_answer_files(&self) -> bool {
        matches!(self, Judging::Compare)
    }

    /// Whether no program of the author's has a say.
    pub fn is_built_in(&self) -> bool {
        matches!(self, Judging::Compare | Judging::WalkMaze)
    }

    pub fn interactor(&self) -> Option<&P> {
        match self {
            Judging::Interactor { interactor, .. } => Some(interactor),
            _ => None,
        }
    }

    pub fn checkers(&self) -> &[P] {
        match self {
            Judging::Compare | Judging::WalkMaze => &[],
            Judging::Checkers(checkers) | Judging::Interactor { checkers, .. } => checkers,
        }
    }

    pub fn programs(&self) -> impl Iterator<Item = &P> {
        self.checkers().iter().chain(self.interactor())
    }

    /// `convert` is told each program's role.
    pub fn map<Q>(&self, convert: impl Fn(&str, &P) -> Q) -> Judging<Q> {
        let checkers = self
            .checkers()
            .iter()
            .map(|checker| convert("checker", checker))
            .collect();
        match self {
            Judging::Compare => Judging::Compare,
            Judging::WalkMaze => Judging::WalkMaze,
            Judging::Checkers(_) => Judging::Checkers(checkers),
            Judging::Interactor { interactor, .. } => Judging::Interactor {
                interactor: convert("interactor", interactor),
                checkers,
            },
        }
    }
}

/// The author's other programs, and how all of them are called.
#[derive(Clone, Debug, Default)]
pub struct Jury {
    pub convention: Convention,
    pub validators: Vec<PathBuf>,
    pub generator: Option<PathBuf>,
    pub grader: Option<PathBuf>,
    /// How often a checker may ask for the program to be run again.
    pub extra_passes: usize,
    /// CPU seconds for each run of these programs, if not the default.
    pub time_limit: Option<f64>,
}

impl Jury {
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(self.time_limit.unwrap_or(JURY_SECONDS))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Convention {
    #[default]
    Testlib,
    Icpc,
}
