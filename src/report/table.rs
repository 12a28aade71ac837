//! Columns that line up in a terminal, whatever script the names are in.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::outcome::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => AnsiColor::Green.on_default(),
        Verdict::Missing | Verdict::Skipped => DIM,
        Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        Verdict::Wa | Verdict::Ce => AnsiColor::Red.on_default(),
        _ => AnsiColor::Yellow.on_default(),
    }
}

pub fn painted(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text)
        .map(UnicodeWidthStr::width)
        .sum()
}

/// Keeps both ends, since a platform's id at the end is what tells namesakes apart.
pub fn shortened(text: &str, limit: usize) -> String {
    if width(text) <= limit {
        return text.to_owned();
    }
    let fitting = |chars: &mut dyn Iterator<Item = char>| -> Vec<char> {
        let mut room = (limit - 1) / 2;
        chars
            .take_while(|c| {
                room.checked_sub(c.width().unwrap_or(0))
                    .map(|left| room = left)
                    .is_some()
            })
            .collect()
    };
    fitting(&mut text.chars())
        .into_iter()
        .chain(['…'])
        .chain(fitting(&mut text.chars().rev()).into_iter().rev())
        .collect()
}

/// The first row is the header, and a cell may have several lines. Columns that do not fit in
/// `limit` go into further tables, each of which repeats the first column.
pub fn render(rows: &[Vec<String>], limit: usize) -> String {
    let widths: Vec<usize> = (0..rows[0].len())
        .map(|column| {
            rows.iter()
                .flat_map(|row| row[column].lines())
                .map(width)
                .max()
                .unwrap_or(0)
                + 2
        })
        .collect();
    let mut tables = vec![vec![0]];
    for column in 1..widths.len() {
        match tables.last_mut() {
            Some(table)
                if table.len() == 1
                    || table
                        .iter()
                        .chain([&column])
                        .map(|&column| widths[column])
                        .sum::<usize>()
                        <= limit + 2 =>
            {
                table.push(column)
            }
            _ => tables.push(vec![0, column]),
        }
    }
    let mut text = String::new();
    for table in tables {
        for (index, row) in rows.iter().enumerate() {
            for line in 0..table
                .iter()
                .map(|&column| row[column].lines().count())
                .max()
                .unwrap_or(0)
            {
                let cells = table
                    .iter()
                    .map(|&column| (row[column].lines().nth(line).unwrap_or(""), widths[column]));
                let line: String = cells
                    .map(|(cell, room)| format!("{cell}{}", " ".repeat(room - width(cell))))
                    .collect();
                text += &(painted(
                    if index == 0 { BOLD } else { Style::new() },
                    line.trim_end(),
                ) + "\n");
            }
        }
        text.push('\n');
    }
    text
}
