//! The `input` key: the fields of a maze, in the order of the file.

use super::settings::{Result, Settings, refusal, require};
use crate::maze::io::{Cases, Field, List, NamedNumber};
use crate::text::nearest;

pub fn named_numbers(settings: &Settings) -> Result<Vec<NamedNumber>> {
    let mut numbers = Vec::new();
    for (name, &[low, high]) in &settings.numbers {
        let is_a_word = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        require(
            is_a_word && known_field(name).is_none(),
            "numbers",
            &format!("`{name}` cannot be a number's name"),
        )?;
        let is_modest = low.unsigned_abs().max(high.unsigned_abs()) <= 1 << 31;
        require(
            low <= high && is_modest,
            "numbers",
            &format!("`{name}` needs [lowest, highest], within 2 billion"),
        )?;
        numbers.push(NamedNumber {
            name: name.clone(),
            range: low..=high,
        });
    }
    Ok(numbers)
}

fn known_field(word: &str) -> Option<Field> {
    Field::NAMED
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word))
        .map(|(_, field)| *field)
}

pub fn parse(settings: &Settings, numbers: &[NamedNumber]) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    for word in settings
        .input
        .as_deref()
        .unwrap_or("rows cols grid")
        .split_whitespace()
    {
        let as_number = || {
            numbers
                .iter()
                .position(|number| number.name == word)
                .map(Field::Number)
        };
        let Some(field) = known_field(word).or_else(as_number) else {
            let nearest = nearest(word, Field::NAMED.map(|(name, _)| name)).unwrap_or_default();
            let hint = format!(
                "for a number of your own, give its range in `numbers = {{ {word} = [1, 10] }}`"
            );
            return Err(refusal(
                "input",
                format!(
                    "unknown field `{word}`; the nearest known field is `{nearest}`, and {hint}"
                ),
            ));
        };
        require(
            !fields.contains(&field),
            "input",
            &format!("`{word}` appears twice"),
        )?;
        fields.push(field);
    }
    for (place, number) in numbers.iter().enumerate() {
        require(
            fields.contains(&Field::Number(place)),
            "numbers",
            &format!("`{}` is not a field of `input`", number.name),
        )?;
    }
    check_sizes(&fields)?;
    check_lists(&fields)?;
    let begins_with_a_size = fields
        .iter()
        .take_while(|field| field.is_number())
        .any(|field| field.is_size());
    require(
        settings.cases != Cases::UntilZeros || begins_with_a_size,
        "cases",
        "\"until-zeros\" needs `input` to begin with a size",
    )?;
    Ok(fields)
}

fn check_sizes(fields: &[Field]) -> Result<()> {
    let has = |field| fields.contains(&field);
    let is_sized = has(Field::Size) || (has(Field::Rows) && has(Field::Cols));
    require(
        !has(Field::Size) || !(has(Field::Rows) || has(Field::Cols)),
        "input",
        "`size` stands for both `rows` and `cols`",
    )?;
    require(
        fields.iter().filter(|field| field.is_board()).count() <= 1,
        "input",
        "takes one of `grid`, `walls` and `opens`",
    )?;
    require(
        has(Field::Grid) || is_sized,
        "input",
        "without `grid` it needs `size`, or `rows` and `cols`",
    )?;
    require(
        !has(Field::Layers) || is_sized,
        "input",
        "`layers` needs `size`, or `rows` and `cols`",
    )?;
    let mut after_the_grid = fields.iter().skip_while(|field| **field != Field::Grid);
    require(
        !after_the_grid.clone().any(|field| field.is_size()),
        "input",
        "sizes must come before `grid`",
    )?;
    let has_height = has(Field::Size) || has(Field::Rows);
    require(
        has_height || !after_the_grid.any(|field| matches!(field, Field::List(_))),
        "input",
        "a list after `grid` needs `rows` before it",
    )
}

fn check_lists(fields: &[Field]) -> Result<()> {
    let place = |wanted| fields.iter().position(|field| *field == wanted);
    for field in fields {
        let (Field::Count(list) | Field::List(list)) = *field else {
            continue;
        };
        let (count, items) = (Field::Count(list), Field::List(list));
        let is_in_order = place(count)
            .zip(place(items))
            .is_some_and(|(count, items)| count < items);
        require(
            is_in_order,
            "input",
            &format!("`{}` must come before `{}`", count.name(), items.name()),
        )?;
        if let List::Of(role) = list {
            require(
                place(Field::One(role)).is_none(),
                "input",
                &format!("takes `{}` or `{}`, not both", role.name(), items.name()),
            )?;
        }
    }
    Ok(())
}
