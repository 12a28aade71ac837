//! The statement as one page that needs no other file, with the limits and samples that are judged.

use anyhow::Result;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark::{Event, Tag, TagEnd, html};

use super::markdown::{is_remote, parse};
use super::{Statement, math};
use crate::export::Warnings;
use crate::export::package_settings::StatedLimits;
use crate::grade::{PreparedCase, PreparedProblem};
use crate::outcome::Listing;
use crate::problem::{Problem, ShownFile};
use crate::text::{self, head};

const SHOWN_BYTES: usize = 64 << 10;

pub struct Page<'a> {
    pub problem: &'a Problem,
    pub statement: &'a Statement,
    pub limits: StatedLimits,
    pub examples: Vec<Example>,
    /// The files beside the page, to which it may link.
    pub neighbours: Vec<String>,
}

pub struct Example {
    name: String,
    listings: Vec<Listing>,
}

struct Rule {
    label: &'static str,
    value: String,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{{ title }}</title>
<style>
{{ style|safe }}</style>
</head>
<body>
<h1>{{ title }}</h1>
<dl class="rules">
{%- for rule in rules %}
<dt>{{ rule.label }}</dt><dd>{{ rule.value }}</dd>
{%- endfor %}
</dl>
{{ body|safe }}
{%- for example in examples %}
<h2>Case <code>{{ example.name }}</code></h2>
<div class="example">
{%- for listing in example.listings %}
<figure><figcaption>{{ listing.name }}</figcaption><pre>
{{ listing.text }}</pre></figure>
{%- endfor %}
</div>
{%- endfor %}
</body>
</html>
"#
)]
struct Html<'a> {
    title: &'a str,
    style: &'a str,
    rules: Vec<Rule>,
    body: String,
    examples: Vec<&'a Example>,
}

impl Example {
    /// What feedback would show of this sample.
    pub fn of(
        prepared: &PreparedProblem,
        data: &PreparedCase,
        name: &str,
        answer: &[u8],
    ) -> Result<Example> {
        let listing = |name: &str, text: &[u8]| Listing {
            name: name.to_owned(),
            text: head(text, SHOWN_BYTES),
        };
        let read = |file: &ShownFile| {
            let text = text::read(&file.path, prepared.judge.encoding)?.text;
            Ok(listing(file.title, text.as_bytes()))
        };
        let mut listings = match &data.case.shown_instead {
            Some(files) => files.iter().map(read).collect::<Result<_>>()?,
            None if prepared.judging.interactor().is_some() => Vec::new(),
            None => vec![
                listing("Input", &data.input()?),
                listing("A right answer", answer),
            ],
        };
        listings.retain(|listing| !listing.text.is_empty());
        Ok(Example {
            name: name.to_owned(),
            listings,
        })
    }
}

impl Page<'_> {
    pub fn render(&self, warnings: &mut Warnings) -> Result<String> {
        let shown = self
            .examples
            .iter()
            .filter(|example| !example.listings.is_empty());
        let html = Html {
            title: self.statement.title_for(self.problem),
            style: include_str!("page.css"),
            rules: self.rules(),
            body: self.body(warnings),
            examples: shown.collect(),
        };
        Ok(html.render()?)
    }

    fn rules(&self) -> Vec<Rule> {
        let Problem {
            io_files, sources, ..
        } = self.problem;
        let languages = sources.allowed_languages.clone().unwrap_or_default();
        let rules = [
            ("Time limit", format!("{} s", self.limits.time_limit)),
            ("Memory limit", format!("{} MiB", self.limits.memory)),
            ("Output limit", format!("{} MiB", self.limits.output)),
            ("Input file", io_files.input.clone().unwrap_or_default()),
            ("Output file", io_files.output.clone().unwrap_or_default()),
            ("Languages", languages.join(", ")),
            ("Not allowed", sources.forbidden.join(", ")),
            ("Built with", sources.commands.build.join(" ")),
            ("Run with", sources.commands.run.join(" ")),
        ];
        let stated = rules.into_iter().filter(|(_, value)| !value.is_empty());
        stated.map(|(label, value)| Rule { label, value }).collect()
    }

    fn body(&self, warnings: &mut Warnings) -> String {
        let mut markdown = self.statement.markdown.clone();
        for place_for_samples in ["{{nextsample}}", "{{remainingsamples}}"] {
            markdown = markdown.replace(place_for_samples, "");
        }
        if self.statement.pdf.is_some() {
            markdown += "The statement is in [problem.pdf](problem.pdf).\n";
        }
        let mut body = String::new();
        html::push_html(&mut body, self.events(&markdown, warnings).into_iter());
        for image in &self.statement.images {
            let address = format!(
                "data:{};base64,{}",
                image.media_type,
                BASE64_STANDARD.encode(&image.content)
            );
            for opening in ["=\"", "='", "="] {
                body = body.replace(
                    &format!("{opening}{}", image.name),
                    &format!("{opening}{address}"),
                );
            }
        }
        body
    }

    fn events<'m>(&self, markdown: &'m str, warnings: &mut Warnings) -> Vec<Event<'m>> {
        let mut events = Vec::new();
        // What closes each link and image that is open.
        let mut endings: Vec<Option<TagEnd>> = Vec::new();
        let mut parsed = parse(markdown);
        while let Some(event) = parsed.next() {
            let event = match event {
                // Other viewers hide a footnote that nothing refers to, so it may be a private note.
                Event::Start(Tag::FootnoteDefinition(label)) if !refers_to(markdown, &label) => {
                    parsed.find(|event| *event == Event::End(TagEnd::FootnoteDefinition));
                    continue;
                }
                Event::InlineMath(formula) | Event::DisplayMath(formula) => {
                    Event::InlineHtml(math::to_html(&formula).into())
                }
                Event::Start(Tag::Image {
                    link_type,
                    dest_url,
                    title,
                    id,
                }) if is_remote(&dest_url) => {
                    endings.push(Some(TagEnd::Link));
                    events.push(Event::Start(Tag::Link {
                        link_type,
                        dest_url,
                        title,
                        id,
                    }));
                    Event::Text("Image ".into())
                }
                Event::Start(Tag::Link { dest_url, .. }) if !self.can_link_to(&dest_url) => {
                    warnings.push(format!(
                        "the statement links to {dest_url}, which is not exported"
                    ));
                    endings.push(None);
                    continue;
                }
                Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                    endings.push(Some(tag.to_end()));
                    Event::Start(tag)
                }
                Event::End(TagEnd::Link | TagEnd::Image) => match endings.pop().flatten() {
                    Some(ending) => Event::End(ending),
                    None => continue,
                },
                other => other,
            };
            events.push(event);
        }
        events
    }

    fn can_link_to(&self, address: &str) -> bool {
        let is_neighbour = self
            .neighbours
            .iter()
            .any(|name| name == address.trim_start_matches("./"));
        is_neighbour || is_remote(address) || address.starts_with('#') || address.contains('@')
    }
}

fn refers_to(markdown: &str, footnote: &str) -> bool {
    parse(markdown).any(|event| matches!(event, Event::FootnoteReference(label) if label.eq_ignore_ascii_case(footnote)))
}
