//! A result in brief: its badges, and a mark for each case.

use std::fmt::{self, Write};

use crate::outcome::{SubmissionResult, Verdict};
use crate::report::parts::REVIEW;

/// A verdict or the like, as HTML. Its words are ours, so they need no escaping.
pub struct Badge {
    name: String,
    pub meaning: String,
}

impl Badge {
    pub fn of(verdict: &Verdict) -> Badge {
        Badge::new(&verdict.to_string(), &verdict.meaning().to_string())
    }

    fn new(name: &str, meaning: &str) -> Badge {
        Badge {
            name: name.to_owned(),
            meaning: meaning.to_owned(),
        }
    }

    pub fn all_of(result: &SubmissionResult) -> Vec<Badge> {
        if result.awaits_grading() {
            return vec![Badge::new(REVIEW, "handed in, but not graded")];
        }
        let mut badges = vec![if result.has_judge_error() {
            Badge::of(&Verdict::Je)
        } else if result.verdict == Verdict::Missing && result.was_graded() {
            Badge::new(&Verdict::Missing.to_string(), "an answer file is missing")
        } else {
            Badge::of(&result.overall.unwrap_or(result.verdict))
        }];
        if result.review.is_some() {
            badges.push(Badge::new(REVIEW, "a person must check it"));
        }
        if result.as_expected == Some(false) {
            badges.push(Badge::new("UNEXPECTED", "not what this solution must get"));
        }
        badges
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for Badge {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Badge { name, meaning } = self;
        write!(
            out,
            r#"<abbr class="verdict {name}" title="{meaning}">{name}</abbr>"#
        )
    }
}

/// One letter a case, as HTML. Like cases share an element, so that a large class stays light.
pub struct Marks<'a>(pub &'a SubmissionResult);

impl fmt::Display for Marks<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Marks(result) = self;
        if !has_cases_to_show(result) {
            return Ok(());
        }
        let (passed, all) = (passed(result), result.cases.len());
        write!(
            out,
            r#"<span class="marks" role="img" aria-label="{passed} of {all} cases accepted"><span>"#
        )?;
        for run in result.cases.chunk_by(|a, b| a.verdict == b.verdict) {
            let verdict = run[0].verdict;
            let (opening, mark, closing) = match verdict {
                Verdict::Ac => ("", '·', ""),
                Verdict::Skipped | Verdict::Je => ("<i>", verdict.mark(), "</i>"),
                _ => ("<b>", verdict.mark(), "</b>"),
            };
            out.write_str(opening)?;
            run.iter().try_for_each(|_| out.write_char(mark))?;
            out.write_str(closing)?;
        }
        out.write_str("</span></span>")
    }
}

pub fn passed(result: &SubmissionResult) -> usize {
    let cases = result.cases.iter();
    cases.filter(|case| case.verdict == Verdict::Ac).count()
}

/// False if the cases only repeat the result's own verdict, because none was run.
pub fn has_cases_to_show(result: &SubmissionResult) -> bool {
    result.cases.iter().any(|case| match case.verdict {
        Verdict::Missing | Verdict::Ce => false,
        Verdict::Je => !result.speaks_for(case),
        _ => true,
    })
}
