//! Output templates: text with slots in braces.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Slot {
    // Numbers.
    Case,
    Cost,
    Steps,
    Cells,
    Count,
    Regions,
    Largest,
    Smallest,
    Open,
    Layer,
    Row,
    Col,
    // Text.
    Moves,
    Path,
    Grid,
    Distances,
    Sizes,
    SizesDescending,
}

const NAMES: [(&str, Slot); 18] = [
    ("case", Slot::Case),
    ("cost", Slot::Cost),
    ("steps", Slot::Steps),
    ("cells", Slot::Cells),
    ("count", Slot::Count),
    ("regions", Slot::Regions),
    ("largest", Slot::Largest),
    ("smallest", Slot::Smallest),
    ("open", Slot::Open),
    ("layer", Slot::Layer),
    ("row", Slot::Row),
    ("col", Slot::Col),
    ("moves", Slot::Moves),
    ("path", Slot::Path),
    ("grid", Slot::Grid),
    ("distances", Slot::Distances),
    ("sizes", Slot::Sizes),
    ("sizes_descending", Slot::SizesDescending),
];

impl Slot {
    pub fn name(self) -> &'static str {
        NAMES
            .iter()
            .find(|(_, slot)| *slot == self)
            .map_or("", |(name, _)| name)
    }

    fn is_number(self) -> bool {
        (self as u8) < Slot::Moves as u8
    }
}

/// `{steps}`, `{steps-1}` or `{open-cells}`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Number {
    pub slot: Slot,
    pub minus: Option<Slot>,
    pub plus: i64,
}

impl Number {
    pub fn is_plain(self) -> bool {
        self.minus.is_none() && self.plus == 0
    }

    pub fn value(self, of: impl Fn(Slot) -> i64) -> i64 {
        of(self.slot) - self.minus.map_or(0, &of) + self.plus
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Piece {
    Text(String),
    Number(Number),
    /// A slot that is not a number.
    Slot(Slot),
}

impl Piece {
    pub fn uses(&self, wanted: Slot) -> bool {
        match self {
            Piece::Text(_) => false,
            Piece::Number(number) => number.slot == wanted || number.minus == Some(wanted),
            Piece::Slot(slot) => *slot == wanted,
        }
    }
}

/// Braces are text unless what they enclose begins with a letter. It must then be one of `allowed`.
pub fn parse(template: &str, allowed: &[Slot]) -> Result<Vec<Piece>, String> {
    let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), template);
    while let Some(first) = rest.chars().next() {
        let Some(inside) = enclosed(rest)? else {
            text.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        if !text.is_empty() {
            pieces.push(Piece::Text(std::mem::take(&mut text)));
        }
        pieces.push(slot(inside, allowed).ok_or_else(|| {
            let names: Vec<String> = allowed
                .iter()
                .map(|slot| format!("{{{}}}", slot.name()))
                .collect();
            format!(
                "{{{inside}}} is not available here; use {}",
                names.join(" ")
            )
        })?);
        rest = &rest[inside.len() + 2..];
    }
    if !text.is_empty() {
        pieces.push(Piece::Text(text));
    }
    Ok(pieces)
}

/// What stands in the braces that `text` begins with, if that is meant as a slot.
fn enclosed(text: &str) -> Result<Option<&str>, String> {
    let Some(rest) = text.strip_prefix('{') else {
        return Ok(None);
    };
    let inside = &rest[..rest.find(['{', '}', '\n']).unwrap_or(rest.len())];
    if rest[inside.len()..].starts_with('}') {
        return Ok(inside
            .trim_start()
            .starts_with(|c: char| c.is_ascii_alphabetic())
            .then_some(inside));
    }
    let word = inside
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or_default();
    let is_followed_by_a_slot = inside.trim_start_matches(word).starts_with([':', '=']);
    if NAMES.iter().any(|(name, _)| *name == word) && !is_followed_by_a_slot {
        return Err(format!("{{{word} lacks its closing brace"));
    }
    Ok(None)
}

fn slot(inside: &str, allowed: &[Slot]) -> Option<Piece> {
    let find = |name: &str| {
        allowed
            .iter()
            .copied()
            .find(|slot| slot.name().eq_ignore_ascii_case(name))
    };
    let inside = inside.replace(' ', "");
    let (name, change) = inside.split_at(inside.find(['+', '-']).unwrap_or(inside.len()));
    let slot = find(name)?;
    if !slot.is_number() {
        return change.is_empty().then_some(Piece::Slot(slot));
    }
    let number = Number {
        slot,
        minus: None,
        plus: 0,
    };
    Some(Piece::Number(match change.parse::<i32>() {
        _ if change.is_empty() => number,
        Ok(plus) => Number {
            plus: plus.into(),
            ..number
        },
        Err(_) => Number {
            minus: Some(find(change.strip_prefix('-')?).filter(|other| other.is_number())?),
            ..number
        },
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_evaluated_or_refused_and_never_left_as_text() {
        let allowed = [Slot::Steps, Slot::Open, Slot::Moves];
        let value = |template| match parse(template, &allowed).as_deref() {
            Ok([Piece::Number(number)]) => {
                Some(number.value(|slot| if slot == Slot::Steps { 3 } else { 10 }))
            }
            Ok(other) => panic!("{other:?}"),
            Err(_) => None,
        };
        assert_eq!(
            ["{steps}", "{ Steps - 1 }", "{open-steps}"].map(value),
            [Some(3), Some(2), Some(7)]
        );
        assert_eq!(
            [
                "{step}",
                "{steps*2}",
                "{moves+1}",
                "{steps:3}",
                "{steps",
                "{cost}"
            ]
            .map(value),
            [None; 6]
        );
        assert_eq!(
            parse("{1,2} {}", &allowed),
            Ok(vec![Piece::Text("{1,2} {}".into())])
        );
    }
}
