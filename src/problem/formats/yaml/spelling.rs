//! Parsing YAML so that every scalar is the text that its author wrote.
//!
//! Many keys take a word, a list or a map. Asked for "whatever is there", YAML turns `1.10` into
//! 1.1 and `no` into false. So a file is parsed twice: for its shape, and then for its scalars' text.

use std::fmt;

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::options::NonFiniteFloatPolicy;
use serde_saphyr::{MessageFormatter, UserMessageFormatter};

use crate::text::with_its_line;

/// The result holds only strings, nulls, lists and maps.
pub fn parse(source: &str) -> Result<Value> {
    parse_twice(source).map_err(|error| {
        let cause = UserMessageFormatter.format_message(error.without_snippet());
        match error.location().map(|place| place.line() as usize) {
            Some(line) => anyhow!("line {line}: {}", with_its_line(&cause, source, line)),
            None => anyhow!("{cause}"),
        }
    })
}

fn parse_twice(source: &str) -> Result<Value, serde_saphyr::Error> {
    let options =
        || serde_saphyr::options! { non_finite_float_policy: NonFiniteFloatPolicy::AsString };
    let shape: Shape = serde_saphyr::from_str_with_options(source, options())?;
    serde_saphyr::with_deserializer_from_str_with_options(source, options(), |yaml| {
        (&shape).deserialize(yaml)
    })
}

enum Shape {
    Null,
    Scalar,
    List(Vec<Shape>),
    /// The shapes of its values, in the order of the file.
    Map(Vec<Shape>),
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> Result<Shape, D::Error> {
        yaml.deserialize_any(FirstPass)
    }
}

struct FirstPass;

macro_rules! visit_scalars {
    ($($method:ident($kind:ty)),*) => {
        $(fn $method<E: Error>(self, _: $kind) -> Result<Shape, E> {
            Ok(Shape::Scalar)
        })*
    };
}

impl<'de> Visitor<'de> for FirstPass {
    type Value = Shape;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    visit_scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_unit<E: Error>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Shape, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Shape::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Shape, A::Error> {
        let mut values = Vec::new();
        while let Some((_, value)) = map.next_entry::<String, Shape>()? {
            values.push(value);
        }
        Ok(Shape::Map(values))
    }
}

impl<'de> DeserializeSeed<'de> for &Shape {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<Value, D::Error> {
        match self {
            Shape::Null => IgnoredAny::deserialize(yaml).map(|_| Value::Null),
            Shape::Scalar => String::deserialize(yaml).map(Value::String),
            Shape::List(items) => yaml.deserialize_seq(SecondPass(items)),
            Shape::Map(values) => yaml.deserialize_map(SecondPass(values)),
        }
    }
}

/// Reads a list or a map whose members have these shapes.
struct SecondPass<'a>(&'a [Shape]);

impl SecondPass<'_> {
    fn shape(&self, place: usize) -> &Shape {
        self.0.get(place).unwrap_or(&Shape::Null)
    }
}

impl<'de> Visitor<'de> for SecondPass<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.shape(items.len()))? {
            // In a list of arguments, `null` is a word like any other.
            items.push(if item.is_null() { "null".into() } else { item });
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            entries.push((key, map.next_value_seed(self.shape(entries.len()))?));
        }
        Ok(Value::Object(Map::from_iter(entries)))
    }
}
