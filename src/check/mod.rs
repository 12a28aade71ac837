//! Is this output right? By tokens, lines, a walk through the maze or an outside checker.

mod checker;
mod compare;
mod difference;
mod icpc;
mod number;
mod testlib;

use serde::{Deserialize, Serialize};

pub use checker::{CheckerCall, NEXT_PASS};
pub use testlib::Dialect;

use crate::maze::{self, Solved, Spec};
use crate::outcome::{Detail, Verdict};
use crate::problem::Compare;
use crate::text::quoted;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
    pub detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Award {
    /// Of the case's worth.
    Fraction(f64),
    Points(f64),
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Ruling {
        Ruling {
            verdict,
            message: message.into(),
            ..Ruling::default()
        }
    }

    pub fn accepted() -> Ruling {
        Ruling::new(Verdict::Ac, "")
    }

    fn wrong(message: String, detail: Detail) -> Ruling {
        Ruling {
            detail: Some(Box::new(detail)),
            ..Ruling::new(Verdict::Wa, message)
        }
    }
}

pub fn check(
    answer: &[u8],
    output: &[u8],
    rules: &Compare,
    maze: Option<(&Spec, &Solved)>,
) -> Ruling {
    if answer == output {
        return Ruling::accepted();
    }
    let for_its_paths = match maze
        .and_then(|(spec, solved)| maze::judge(spec, solved, output))
        .transpose()
    {
        Ok(expected) => expected,
        Err(fault) => {
            return Ruling::wrong(
                fault.message,
                Detail {
                    picture: fault.picture.map(|picture| *picture),
                    ..Detail::default()
                },
            );
        }
    };
    let expected = for_its_paths.as_deref().unwrap_or(answer);
    let Some(mismatch) = compare::first_mismatch(expected, output, rules) else {
        return Ruling::accepted();
    };
    let picture = maze
        .filter(|_| for_its_paths.is_none())
        .and_then(|(spec, solved)| spec.picture(solved));
    let difference = difference::around(expected, output, &mismatch);
    let message = match maze
        .and_then(|(spec, solved)| spec.no_path_answer(solved))
        .filter(|answer| answer.as_bytes() != output.trim_ascii())
    {
        Some(answer) => format!(
            "there is no path, so the answer is {}, not {}",
            quoted(answer.as_bytes()),
            quoted(output.trim_ascii())
        ),
        None => mismatch.message,
    };
    Ruling::wrong(
        message,
        Detail {
            difference,
            picture,
            ..Detail::default()
        },
    )
}
