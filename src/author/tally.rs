//! How many cases a program could pass by always printing the same.

use std::collections::BTreeMap;

use crate::maze::Spec;
use crate::text::token_digest;

/// Stands for an answer, whatever its spacing.
pub type AnswerDigest = [u8; 32];

pub fn digest(answer: &[u8]) -> AnswerDigest {
    token_digest(answer).into()
}

pub struct Tally {
    counts: BTreeMap<AnswerDigest, usize>,
    pub total: usize,
}

impl FromIterator<AnswerDigest> for Tally {
    fn from_iter<I: IntoIterator<Item = AnswerDigest>>(answers: I) -> Tally {
        let mut counts = BTreeMap::new();
        for answer in answers {
            *counts.entry(answer).or_default() += 1;
        }
        let total = counts.values().sum();
        Tally { counts, total }
    }
}

impl Tally {
    pub fn count(&self, answer: &AnswerDigest) -> usize {
        self.counts.get(answer).copied().unwrap_or(0)
    }

    /// The commonest answer, if it is right for more than a quarter of the cases, or for more than
    /// two thirds where there are only two answers.
    pub fn too_common(&self, spec: &Spec) -> Option<AnswerDigest> {
        let has_two_answers =
            spec.is_yes_or_no() || (!spec.has_reference() && self.counts.len() == 2);
        let fair = if has_two_answers {
            self.total * 2 / 3
        } else {
            self.total / 4
        };
        let (answer, count) = self.counts.iter().max_by_key(|(_, count)| **count)?;
        (*count > fair.max(1)).then_some(*answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::Settings;

    #[test]
    fn a_quarter_is_fair_and_so_are_two_thirds_of_yes_or_no() {
        let yes_or_no = "output = 'YES'\nno_path = 'NO'";
        for (settings, answers, too_common) in [
            ("", "1 1 2 2 3 3 4 4", None),
            ("", "1 1 1 2 3 3 4 4", Some("1")),
            ("", "1 2", None),
            (yes_or_no, "YES YES YES YES NO NO", None),
            (yes_or_no, "YES NO NO NO NO NO", Some("NO")),
            ("solve = 'solution'", "a a a b b b", None),
            ("solve = 'solution'", "a a a a a a", Some("a")),
        ] {
            let settings: Settings = toml::from_str(settings).unwrap();
            let spec = Spec::try_from(&settings).unwrap();
            let of = |answer: &str| digest(answer.as_bytes());
            let tally: Tally = answers.split(' ').map(of).collect();
            assert_eq!(tally.too_common(&spec), too_common.map(of), "{answers}");
        }
    }
}
