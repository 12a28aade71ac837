//! What a page shows of one failure.

use askama::Template;

use super::drawing::Drawing;
use super::site::Case;
use crate::outcome::{CaseResult, Counterexample, Verdict};
use crate::text::{head, spelled_out_lines, visible, visible_lines};

/// Of a case's input and answer on a student's page. The case's own page has more.
const EXCERPT_BYTES: usize = 1 << 10;

/// A message: a sentence, and then any text that it quotes.
pub struct Said {
    pub headline: String,
    pub quotation: String,
}

impl Said {
    pub fn new(message: &str) -> Said {
        let (headline, quotation) = message.split_once('\n').unwrap_or((message, ""));
        Said {
            headline: visible(headline),
            quotation: visible_lines(quotation),
        }
    }

    /// Whether the quotation is all of `text`, or its end.
    fn quotes(&self, text: &str) -> bool {
        let quoted = self.quotation.trim_start_matches('…');
        !quoted.is_empty() && visible_lines(text).ends_with(quoted)
    }
}

/// A titled text in a fixed-width font.
pub struct Pane {
    pub title: &'static str,
    pub text: String,
}

impl Pane {
    pub fn new(title: &'static str, text: &str) -> Pane {
        Pane {
            title,
            text: spelled_out_lines(text),
        }
    }

    /// That a stopped program left no output does not mean that it printed none.
    fn of_output(text: &str, verdict: Verdict) -> Option<Pane> {
        let was_stopped = matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole);
        (!text.is_empty() || !was_stopped).then(|| Pane::new("Output", text))
    }
}

#[derive(Default, Template)]
#[template(path = "evidence.html")]
pub struct Evidence {
    pub headline: String,
    drawing: Option<Drawing>,
    panes: Vec<Pane>,
    /// Where the same standard error is shown already.
    same_errors_as: Option<Mention>,
}

#[derive(Clone)]
struct Mention {
    words: String,
    anchor: String,
}

/// The texts of standard error that one result has shown so far, so that each appears once.
#[derive(Default)]
pub struct ShownErrors(rustc_hash::FxHashMap<String, Mention>);

impl Evidence {
    pub fn of_example(
        example: &Counterexample,
        anchor: &str,
        cases: &[CaseResult],
        shown: &mut ShownErrors,
    ) -> Evidence {
        let said = Said::new(&example.message.to_string());
        let mut evidence = Evidence {
            drawing: example.picture.as_ref().map(Drawing::new),
            panes: vec![
                Pane::new("Input", &example.input),
                Pane::new("A right answer", &example.expected),
            ],
            ..Evidence::default()
        };
        evidence
            .panes
            .extend(Pane::of_output(&example.output, example.verdict));
        // An example keeps only the end of a traceback, and a case may have the whole of it.
        let details = cases.iter().filter_map(CaseResult::full_detail);
        let mut errors = details.map(|detail| detail.stderr.as_str());
        let stderr = errors.find(|stderr| said.quotes(stderr));
        let here = Mention {
            words: "the small input".to_owned(),
            anchor: anchor.to_owned(),
        };
        evidence.add_words(said, stderr.unwrap_or(""), here, shown);
        evidence
    }

    pub fn of_case(result: &CaseResult, case: &Case, shown: &mut ShownErrors) -> Evidence {
        let detail = result.full_detail();
        let own_picture = detail.and_then(|detail| detail.picture.as_ref());
        let picture = own_picture.or(case.content.and_then(|content| content.close_up.as_ref()));
        let mut evidence = Evidence {
            drawing: picture.map(Drawing::new),
            ..Evidence::default()
        };
        let panes = &mut evidence.panes;
        if let Some(content) = case.content {
            let excerpt = |text: &str| head(text.as_bytes(), EXCERPT_BYTES);
            panes.push(Pane::new("Input", &excerpt(&content.input)));
            if !content.answer.is_empty() {
                panes.push(Pane::new("A right answer", &excerpt(&content.answer)));
            }
        }
        if let Some(detail) = detail {
            let output = detail.output.as_ref();
            panes.extend(output.and_then(|text| Pane::of_output(text, result.verdict)));
            if !detail.difference.is_empty() {
                panes.push(Pane::new("Difference", &detail.difference));
            }
        }
        let here = Mention {
            words: format!("case {}", visible(case.name)),
            anchor: case.anchor.clone(),
        };
        let stderr = detail.map_or("", |detail| &detail.stderr);
        evidence.add_words(Said::new(&result.message.to_string()), stderr, here, shown);
        evidence
    }

    fn add_words(&mut self, said: Said, stderr: &str, here: Mention, shown: &mut ShownErrors) {
        if !said.quotation.is_empty() && !said.quotes(stderr) {
            self.panes.push(Pane::new("Message", &said.quotation));
        }
        self.headline = said.headline;
        if let Some(earlier) = shown.0.get(stderr) {
            self.same_errors_as = Some(earlier.clone());
        } else if !stderr.is_empty() {
            self.panes.push(Pane::new("Standard error", stderr));
            shown.0.insert(stderr.to_owned(), here);
        }
    }
}
