//! From how both sides of an interaction ended to a verdict, as a pure function.

use anyhow::{Result, bail};

use super::verdict::RunFailure;
use crate::check::Ruling;
use crate::outcome::Verdict;
use crate::sandbox::Stop;

pub struct ProgramEnd {
    /// The limit that it passed, or its crash.
    pub failure: Option<Ruling>,
    pub stop: Option<Stop>,
    /// It filled the pipe faster than the interactor emptied it.
    pub left_backlog: bool,
    /// It was still computing or exchanging messages, not stuck on one.
    pub was_busy: bool,
}

pub struct InteractorEnd {
    /// An `Err` says how it failed.
    pub ruling: Result<Ruling>,
    pub stop: Option<Stop>,
    pub ended_first: bool,
    /// It computed for as long as the program may idle.
    pub was_slow: bool,
    /// It crashed on finding that its input had ended.
    pub ran_out_of_input: bool,
}

/// Whether the interactor's ruling ends the run, whatever the program does next.
pub fn is_rejection(ruling: &Ruling) -> bool {
    ruling.verdict != Verdict::Ac && ruling.award.is_none()
}

/// An `Err` says how the interactor failed, to follow its name.
pub fn verdict(program: ProgramEnd, interactor: InteractorEnd) -> Result<Ruling> {
    if is_flood(&program, &interactor) {
        return Ok(Ruling::new(Verdict::Tle, RunFailure::Flooded));
    }
    if interactor.ended_first && interactor.ruling.as_ref().map_or(true, is_rejection) {
        return interactor.ruling;
    }
    if was_kept_waiting(&program, &interactor) {
        bail!("kept the program waiting");
    }
    if let Some(failure) = program.failure {
        return Ok(failure);
    }
    if interactor.ran_out_of_input {
        return Ok(Ruling::new(Verdict::Wa, RunFailure::LeftTheInteractor));
    }
    interactor.ruling
}

/// Whether the interactor was stopped because of how much the program sent.
fn is_flood(program: &ProgramEnd, interactor: &InteractorEnd) -> bool {
    let has_own_failure =
        program.failure.is_some() && program.stop != Some(Stop::Idle) && !interactor.ended_first;
    match interactor.stop {
        None => false,
        Some(_) if has_own_failure => false,
        Some(Stop::Cpu | Stop::Memory) if interactor.ended_first => {
            program.left_backlog || program.was_busy
        }
        Some(_) => program.left_backlog,
    }
}

fn was_kept_waiting(program: &ProgramEnd, interactor: &InteractorEnd) -> bool {
    let only_waited =
        program.stop == Some(Stop::Idle) && !program.was_busy && !program.left_backlog;
    only_waited && (interactor.stop.is_some() || interactor.was_slow)
}

#[cfg(test)]
mod tests {
    use anyhow::anyhow;

    use super::*;
    use crate::check::Award;
    use Verdict::*;

    fn ends() -> ProgramEnd {
        ProgramEnd {
            failure: None,
            stop: None,
            left_backlog: false,
            was_busy: false,
        }
    }

    fn fails(verdict: Verdict, stop: Option<Stop>) -> ProgramEnd {
        ProgramEnd {
            failure: Some(Ruling::of(verdict)),
            stop,
            ..ends()
        }
    }

    fn says(verdict: Verdict) -> InteractorEnd {
        let ruling = Ok(Ruling::of(verdict));
        InteractorEnd {
            ruling,
            stop: None,
            ended_first: false,
            was_slow: false,
            ran_out_of_input: false,
        }
    }

    fn breaks(stop: Option<Stop>) -> InteractorEnd {
        InteractorEnd {
            ruling: Err(anyhow!("broke")),
            stop,
            ..says(Je)
        }
    }

    fn first(interactor: InteractorEnd) -> InteractorEnd {
        InteractorEnd {
            ended_first: true,
            ..interactor
        }
    }

    #[test]
    fn each_ending_has_its_verdict() {
        let crashes = || fails(Rte, None);
        let idles = || fails(Tle, Some(Stop::Idle));
        let is_stopped = || fails(Rte, Some(Stop::Ordered));
        let floods = |program| ProgramEnd {
            left_backlog: true,
            ..program
        };
        let chatters = |program| ProgramEnd {
            was_busy: true,
            ..program
        };
        let half = Ruling {
            award: Some(Award::Fraction(0.5)),
            ..Ruling::of(Wa)
        };
        for (what, program, interactor, expected) in [
            ("accepted", ends(), first(says(Ac)), Ac),
            ("quits early", ends(), says(Wa), Wa),
            (
                "quits on a trusting interactor",
                ends(),
                InteractorEnd {
                    ran_out_of_input: true,
                    ..breaks(None)
                },
                Wa,
            ),
            ("rejected, then stopped", is_stopped(), first(says(Wa)), Wa),
            ("crashes, then rejected", crashes(), says(Wa), Rte),
            (
                "crashes, and so does the interactor",
                crashes(),
                breaks(None),
                Rte,
            ),
            ("accepted, then crashes", crashes(), first(says(Ac)), Rte),
            (
                "scores, then crashes",
                crashes(),
                first(InteractorEnd {
                    ruling: Ok(half),
                    ..says(Wa)
                }),
                Rte,
            ),
            ("both wait", idles(), says(Wa), Tle),
            (
                "the interactor crashes first",
                is_stopped(),
                first(breaks(None)),
                Je,
            ),
            ("the interactor crashes last", ends(), breaks(None), Je),
            (
                "the interactor hangs",
                idles(),
                breaks(Some(Stop::Idle)),
                Je,
            ),
            (
                "the interactor is slow",
                idles(),
                InteractorEnd {
                    was_slow: true,
                    ..says(Wa)
                },
                Je,
            ),
            (
                "the interactor loops",
                is_stopped(),
                first(breaks(Some(Stop::Cpu))),
                Je,
            ),
            (
                "floods until it blocks",
                floods(idles()),
                breaks(Some(Stop::Ordered)),
                Tle,
            ),
            (
                "floods and leaves",
                floods(ends()),
                breaks(Some(Stop::Idle)),
                Tle,
            ),
            (
                "floods the interactor's memory",
                floods(is_stopped()),
                first(breaks(Some(Stop::Memory))),
                Tle,
            ),
            (
                "floods and is rejected",
                floods(is_stopped()),
                first(says(Wa)),
                Wa,
            ),
            (
                "floods and crashes",
                floods(crashes()),
                breaks(Some(Stop::Ordered)),
                Rte,
            ),
            (
                "asks without end",
                chatters(is_stopped()),
                first(breaks(Some(Stop::Cpu))),
                Tle,
            ),
        ] {
            assert_eq!(
                verdict(program, interactor).map_or(Je, |ruling| ruling.verdict),
                expected,
                "{what}"
            );
        }
    }
}
