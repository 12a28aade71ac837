//! Where each format keeps its statement. Editorials lie close by, so only known names are read.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::text::{self, Encoding};

pub enum Found {
    Markdown { path: PathBuf, text: String },
    Latex { path: PathBuf, text: String },
    Pdf(PathBuf),
}

/// Polygon's files, each with its heading.
const SECTIONS: [(&str, &str); 6] = [
    ("legend.tex", ""),
    ("input.tex", "Input"),
    ("output.tex", "Output"),
    ("interaction.tex", "Interaction"),
    ("scoring.tex", "Scoring"),
    ("notes.tex", "Notes"),
];

pub fn statement_in(folder: &Path, encoding: &'static Encoding) -> Result<Option<Found>> {
    let read = |path: &Path| anyhow::Ok(text::read(path, encoding)?.text);
    let candidates = candidates(folder)?;
    let ending_in = |wanted: &str| {
        let has_it = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|end| end.eq_ignore_ascii_case(wanted))
        };
        candidates.iter().find(has_it).cloned()
    };
    if let Some(path) = ending_in("md") {
        let text = read(&path)?;
        return Ok(Some(Found::Markdown { path, text }));
    }
    if let Some(path) = ending_in("tex") {
        let text = read(&path)?;
        return Ok(Some(Found::Latex { path, text }));
    }
    if let Some(sections) = best_language(&folder.join("statement-sections"))? {
        let mut text = String::new();
        for (name, heading) in SECTIONS {
            let Some(path) = files::child(&sections, name) else {
                continue;
            };
            if !heading.is_empty() {
                text += &format!("\n\n\\section{{{heading}}}\n");
            }
            text += &read(&path)?;
        }
        let path = sections.join(SECTIONS[0].0);
        return Ok(Some(Found::Latex { path, text }));
    }
    if let Some(path) = ending_in("txt") {
        let text = format!("~~~~~~~~\n{}\n~~~~~~~~\n", read(&path)?.trim_end());
        return Ok(Some(Found::Markdown { path, text }));
    }
    let polygons = best_language(&folder.join("statements/.pdf"))?;
    let polygons = polygons.and_then(|folder| files::child(&folder, "problem.pdf"));
    Ok(ending_in("pdf").or(polygons).map(Found::Pdf))
}

/// Files such as `statement.md` and `problem.en.tex`: first without a language, then in English.
fn candidates(folder: &Path) -> Result<Vec<PathBuf>> {
    let name =
        text::pattern(r"(?i)^(?:statement|problem)(?:[._]([a-z]{2}(?:[-_][a-z]{2})?))?\.\w+$");
    let mut ranked = Vec::new();
    for inner in ["statement", "problem_statement", ""] {
        for path in files::children(&folder.join(inner))? {
            let file_name = files::name_of(&path).to_lowercase();
            if let Some(parts) = name.captures(&file_name) {
                let language = parts.get(1).map(|code| code.as_str() != "en");
                ranked.push(((language, !file_name.starts_with("statement")), path));
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, path)| path).collect())
}

fn best_language(folder: &Path) -> Result<Option<PathBuf>> {
    let first = files::children(folder)?.into_iter().next();
    Ok(files::child(folder, "english").or(first))
}
