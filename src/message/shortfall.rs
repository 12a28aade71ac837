//! How one of the author's solutions fails to get what it must, and the words for that.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Shortfall {
    Fails {
        verdict: String,
        example: Option<String>,
    },
    WrongVerdict {
        wanted: Vec<String>,
        verdict: String,
        example: Option<String>,
    },
    ForbiddenVerdict {
        permitted: Vec<String>,
        scope: Option<String>,
        verdict: String,
        case: String,
        example: Option<String>,
    },
    MissingVerdict {
        required: Vec<String>,
        scope: Option<String>,
    },
    WrongScore {
        low: f64,
        high: f64,
        scope: Option<String>,
        score: f64,
        causes: Vec<ScoreCause>,
    },
    NotPartial {
        score: f64,
        out_of: String,
    },
    MissingMessage {
        message: String,
        scope: Option<String>,
    },
}

/// Why a score is not what was expected.
#[derive(Clone, Debug, PartialEq, strum::Display)]
pub enum ScoreCause {
    #[strum(to_string = "won {group}")]
    Won { group: String },
    #[strum(to_string = "lost {group} on case {case}")]
    Lost { group: String, case: String },
    #[strum(to_string = "lost case {case}")]
    Failed { case: String },
}

impl fmt::Display for Shortfall {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fails { verdict, example } => {
                write!(out, "gets {verdict}{}", in_brackets(example))
            }
            Self::WrongVerdict {
                wanted,
                verdict,
                example,
            } => write!(
                out,
                "must get {}, but gets {verdict}{}",
                wanted.join(" or "),
                in_brackets(example)
            ),
            Self::ForbiddenVerdict {
                permitted,
                scope,
                verdict,
                case,
                example,
            } => write!(
                out,
                "may get only {}{}, but gets {verdict} on case {case}{}",
                permitted.join(" or "),
                within(scope),
                in_brackets(example)
            ),
            Self::MissingVerdict { required, scope } => write!(
                out,
                "must get {} on some case{}, but does not",
                required.join(" or "),
                within(scope)
            ),
            Self::WrongScore {
                low,
                high,
                scope,
                score,
                causes,
            } => {
                write!(out, "expected {low}")?;
                if high != low {
                    write!(out, " to {high}")?;
                }
                write!(out, "{}, got {score}", within(scope))?;
                let causes: Vec<String> = causes.iter().map(ScoreCause::to_string).collect();
                if !causes.is_empty() {
                    write!(out, ": {}", causes.join(", "))?;
                }
                Ok(())
            }
            Self::NotPartial { score, out_of } => write!(
                out,
                "must earn part of the points, but scores {score} of {out_of}"
            ),
            Self::MissingMessage { message, scope } => write!(
                out,
                "must draw the message {message:?}{}, but does not",
                within(scope)
            ),
        }
    }
}

fn in_brackets(example: &Option<String>) -> String {
    example
        .as_ref()
        .map(|example| format!(" ({example})"))
        .unwrap_or_default()
}

fn within(scope: &Option<String>) -> String {
    scope
        .as_ref()
        .map(|name| format!(" in {name}"))
        .unwrap_or_default()
}
