//! The part of a maze around a fault, and how it is drawn as text.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use crate::message::{Message, Topic};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Picture {
    /// The numbers of the first row and column shown.
    pub top: i64,
    pub left: i64,
    /// `#` wall, `.` open, `S` start, `G` goal.
    pub maze: Vec<String>,
    /// The same cells with the contestant's path as arrows.
    pub theirs: Vec<String>,
    /// The same cells with a right path.
    pub right: Vec<String>,
    /// The row and column of the faulty step, counted within the picture.
    pub fault: Option<(usize, usize)>,
    /// The same cells as the problem writes them.
    pub symbols: Symbols,
    pub legend: Vec<LegendEntry>,
    /// The rows and columns of the whole maze.
    pub size: Option<(usize, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<i64>,
    /// The steps that `theirs` hides, because the path left the same cell again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_steps: Vec<Step>,
    /// Absent if the whole maze is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surroundings: Option<Surroundings>,
}

/// A cell of a picture, and the arrow by which a path leaves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Step {
    pub row: usize,
    pub col: usize,
    pub mark: char,
}

/// Where a picture lies in its maze. Rows and columns are those of the whole maze, from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    pub top: usize,
    pub left: usize,
    /// Evenly spaced cells of each whole path, with both of its ends.
    pub theirs: Vec<(u32, u32)>,
    pub right: Vec<(u32, u32)>,
}

/// A text for each cell. They share one string, because a class has thousands of pictures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Vec<String>>", into = "Vec<Vec<String>>")]
pub struct Symbols {
    one_a_line: Box<str>,
    width: usize,
}

impl Symbols {
    fn all(&self) -> impl Iterator<Item = &str> {
        self.one_a_line.split_terminator('\n')
    }

    fn rows(&self) -> Vec<Vec<&str>> {
        let all: Vec<&str> = self.all().collect();
        all.chunks(self.width.max(1)).map(<[_]>::to_vec).collect()
    }
}

impl From<Vec<Vec<String>>> for Symbols {
    fn from(rows: Vec<Vec<String>>) -> Symbols {
        let cells = rows.iter().flatten();
        Symbols {
            one_a_line: cells.flat_map(|cell| [cell.as_str(), "\n"]).collect(),
            width: rows.first().map_or(0, Vec::len),
        }
    }
}

impl From<Symbols> for Vec<Vec<String>> {
    fn from(symbols: Symbols) -> Self {
        let owned = |row: Vec<&str>| row.into_iter().map(str::to_owned).collect();
        symbols.rows().into_iter().map(owned).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LegendEntry {
    pub symbols: String,
    pub meaning: Message,
}

/// The steps that a picture's arrows stand for, as (arrow, rows, columns).
pub const ARROWS: [(char, i64, i64); 8] = [
    ('v', 1, 0),
    ('<', 0, -1),
    ('>', 0, 1),
    ('^', -1, 0),
    ('↙', 1, -1),
    ('↘', 1, 1),
    ('↖', -1, -1),
    ('↗', -1, 1),
];

/// Marks a cell that a path leaves by a move that no arrow shows.
pub const LEAP: char = '•';

#[derive(Serialize, strum::VariantNames)]
#[serde(tag = "id", rename_all = "kebab-case")]
enum Caption {
    TheMaze,
    ThisPath,
    RightPath,
    PartShown {
        top: i64,
        bottom: i64,
        left: i64,
        right: i64,
        rows: usize,
        cols: usize,
    },
    FirstColumn {
        left: i64,
    },
    LayerShown {
        layer: i64,
    },
    FaultMark,
    LeapMark,
}

impl Topic for Caption {}

impl Picture {
    pub fn width(&self) -> usize {
        self.maze.first().map_or(0, String::len)
    }

    /// The cells as the problem writes them. An old results file has only those of `maze`.
    pub fn symbols_by_row(&self) -> Vec<Vec<&str>> {
        if self.symbols.width > 0 {
            return self.symbols.rows();
        }
        let rows = self.maze.iter();
        rows.map(|row| row.split_inclusive(|_| true).collect())
            .collect()
    }

    /// Drops what only a drawing can show.
    pub fn reduce_to_text(&mut self) {
        self.earlier_steps = Vec::new();
        self.surroundings = None;
    }

    /// Which part of the maze is shown.
    pub fn whereabouts(&self) -> String {
        let (height, width) = (self.maze.len(), self.width());
        let part = match self.size {
            Some((rows, cols)) if (rows, cols) != (height, width) => Caption::PartShown {
                top: self.top,
                bottom: self.top + height as i64 - 1,
                left: self.left,
                right: self.left + width as i64 - 1,
                rows,
                cols,
            },
            _ => Caption::FirstColumn { left: self.left },
        };
        match self.layer {
            Some(layer) => format!("{}, {}", words(Caption::LayerShown { layer }), words(part)),
            None => words(part),
        }
    }

    fn fault_mark(&self) -> &'static str {
        let has_x = self.symbols.all().any(|symbol| symbol == "X");
        if has_x { "!" } else { "X" }
    }

    /// One line for each row of `with_path`, which is `theirs` or `right`.
    fn lines(&self, with_path: &[String], fault: Option<(usize, usize)>) -> Vec<String> {
        let symbols = self.symbols_by_row();
        let widths = self.symbols.all().map(|symbol| symbol.chars().count());
        let cell_width = widths.max().unwrap_or(1);
        let shown = |row: usize, col: usize, mark: char| {
            let text = if fault == Some((row, col)) {
                self.fault_mark().to_owned()
            } else if mark == LEAP || ARROWS.iter().any(|(arrow, ..)| *arrow == mark) {
                mark.to_string()
            } else {
                let own = symbols.get(row).and_then(|cells| cells.get(col));
                own.map_or_else(|| mark.to_string(), |symbol| symbol.to_string())
            };
            format!("{text:>cell_width$} ")
        };
        let line = |(row, marks): (usize, &String)| {
            marks
                .chars()
                .enumerate()
                .map(|(col, mark)| shown(row, col, mark))
                .collect()
        };
        with_path.iter().enumerate().map(line).collect()
    }

    fn key(&self) -> Vec<String> {
        let entry = |entry: &LegendEntry| format!("{} {}", entry.symbols, entry.meaning);
        let mut key: Vec<String> = self.legend.iter().map(entry).collect();
        if self
            .theirs
            .iter()
            .chain(&self.right)
            .any(|row| row.contains(LEAP))
        {
            key.push(format!("{LEAP} {}", words(Caption::LeapMark)));
        }
        if self.fault.is_some() {
            key.push(format!(
                "{} {}",
                self.fault_mark(),
                words(Caption::FaultMark)
            ));
        }
        key
    }
}

fn words(caption: Caption) -> String {
    Message::from(caption).to_string()
}

impl fmt::Display for Picture {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut panels = Vec::new();
        if self.theirs != self.maze || self.fault.is_some() {
            panels.push((Caption::ThisPath, self.lines(&self.theirs, self.fault)));
        } else {
            panels.push((Caption::TheMaze, self.lines(&self.maze, None)));
        }
        if self.right != self.maze {
            panels.push((Caption::RightPath, self.lines(&self.right, None)));
        }
        let mut lines = vec![" ".repeat(6)];
        lines.extend(
            (self.top..)
                .take(self.maze.len())
                .map(|row| format!("{row:>5} ")),
        );
        for (title, rows) in panels {
            let width = (rows.first().map_or(0, |row| row.width()) + 3).max(16);
            for (line, text) in lines.iter_mut().zip([words(title)].iter().chain(&rows)) {
                line.push_str(text);
                line.push_str(&" ".repeat(width.saturating_sub(text.width())));
            }
        }
        for line in lines {
            writeln!(out, "{}", line.trim_end())?;
        }
        write!(out, "{:>5} {}", "", self.whereabouts())?;
        match self.key().join(", ") {
            key if key.is_empty() => Ok(()),
            key => write!(out, "; {key}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_shows_the_problems_own_cells_and_says_which_part_it_is() {
        crate::message::assert_has_words::<Caption>();
        let picture = Picture {
            top: 4,
            left: 1,
            maze: vec!["S.#".into()],
            theirs: vec![">>#".into()],
            right: vec!["S.#".into()],
            fault: Some((0, 1)),
            symbols: vec![vec!["7".into(), "12".into(), "X".into()]].into(),
            size: Some((9, 3)),
            ..Picture::default()
        };
        let expected = "      this path\n    4  >  !  X\n      rows 4 to 4 and columns 1 to 3 of 9 x 3; ! fault";
        assert_eq!(picture.to_string(), expected);
        let stored = serde_json::to_value(&picture).unwrap();
        assert_eq!(stored["symbols"], serde_json::json!([["7", "12", "X"]]));
        assert_eq!(serde_json::from_value::<Picture>(stored).unwrap(), picture);
    }
}
