//! How much students are told, and in which language.

use crate::message::Locale;

/// What students see of secret cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, clap::ValueEnum)]
pub enum Reveal {
    /// Nothing else, since whatever a program prints could echo the input
    #[default]
    Verdicts,
    /// Also why each failed, with pictures
    Reasons,
    /// Also the input and the answer of each that failed
    Cases,
}

#[derive(Clone, Copy)]
pub struct Audience {
    pub reveal: Reveal,
    pub locale: Locale,
}
