//! A problem's statement, as Markdown that holds only what a reader is meant to see.

mod find;
mod latex;
mod markdown;
mod math;
mod page;

use std::path::PathBuf;

use anyhow::Result;

pub use page::{Example, Page};

use super::Warnings;
use super::programs::with_constants;
use crate::problem::Problem;
use crate::text::Encoding;
use find::Found;
use markdown::Image;

#[derive(Default)]
pub struct Statement {
    /// The heading that it began with.
    pub title: Option<String>,
    /// Without that heading or any comment. It names its images by their new names.
    pub markdown: String,
    pub images: Vec<Image>,
    /// Only where there is no text to read.
    pub pdf: Option<PathBuf>,
}

impl Statement {
    pub fn read(
        problem: &Problem,
        encoding: &'static Encoding,
        warnings: &mut Warnings,
    ) -> Result<Statement> {
        let (path, source) = match find::statement_in(&problem.folder, encoding)? {
            Some(Found::Markdown { path, text }) => (path, with_constants(problem, &text)),
            Some(Found::Latex { path, text }) => {
                let converted = latex::to_markdown(&with_constants(problem, &text));
                if let Some(command) = latex::first_command(&converted) {
                    warnings.push(format!(
                        "{}: some LaTeX, such as `{command}`, is shown as it is written",
                        path.display()
                    ));
                }
                (path, converted)
            }
            Some(Found::Pdf(path)) => {
                return Ok(Statement {
                    pdf: Some(path),
                    ..Statement::default()
                });
            }
            None => {
                warnings.push("there is no statement; write one in statement.md".to_owned());
                return Ok(Statement::default());
            }
        };
        let visible = markdown::without_comments(&source);
        let illustrated = markdown::gather_images(&visible, &path, warnings)?;
        let (title, body) = markdown::split_title(&illustrated.markdown);
        Ok(Statement {
            title,
            markdown: body.trim_start_matches('\n').to_owned(),
            images: illustrated.images,
            pdf: None,
        })
    }

    /// The title in the settings comes first.
    pub fn title_for<'a>(&'a self, problem: &'a Problem) -> &'a str {
        match &self.title {
            Some(title) if problem.title == problem.name => title,
            _ => &problem.title,
        }
    }
}
