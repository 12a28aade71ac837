//! Writing `data/`: each folder's `testdata.yaml`, and its inputs and answers.

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::groups::{Folder, Layout, Rule};
use crate::export::Destination;
use crate::export::answers::Answers;
use crate::export::package_settings::yaml;
use crate::grade::PreparedProblem;

/// DOMjudge inherits no key, so each folder has all that it needs.
#[derive(Default, Serialize)]
struct TestData {
    on_reject: &'static str,
    grader_flags: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    accept_score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    input_validator_flags: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    output_validator_flags: String,
}

/// One of the places where a case appears.
struct Place<'a> {
    case: usize,
    /// Without `.in` or `.ans`.
    stem: String,
    output_flags: &'a [String],
}

/// Returns the size of the longest answer.
pub fn write(
    prepared: &PreparedProblem,
    answers: &Answers,
    layout: &Layout,
    package: &Destination,
) -> Result<usize> {
    let root = if layout.is_scoring {
        TestData {
            on_reject: "continue",
            grader_flags: "first_error sum ignore_sample",
            range: Some(range(&layout.secret)),
            ..TestData::default()
        }
    } else {
        settings(&Folder::default(), false)
    };
    package.write("data/testdata.yaml", yaml(&root)?)?;
    let mut places = Vec::new();
    for folder in [&layout.sample, &layout.secret] {
        if !folder.is_empty() {
            write_folder(folder, "data", layout.is_scoring, package, &mut places)?;
        }
    }
    let mut originals = FxHashMap::<(usize, &[String]), &Place>::default();
    for place in &places {
        // A host takes a link for the same run, so it must be judged in the same way.
        let original = *originals
            .entry((place.case, place.output_flags))
            .or_insert(place);
        if original.stem != place.stem {
            for end in [".in", ".ans"] {
                package.link(&(place.stem.clone() + end), &(original.stem.clone() + end))?;
            }
        }
    }
    let write_case = |place: &Place| {
        let data = &prepared.cases[place.case];
        let answer = answers.of(data)?;
        package.write(&format!("{}.in", place.stem), data.input()?)?;
        package.write(&format!("{}.ans", place.stem), &answer)?;
        anyhow::Ok(answer.len())
    };
    let sizes = originals.par_iter().map(|(_, place)| write_case(place));
    sizes.try_reduce(|| 0, |a, b| Ok(a.max(b)))
}

fn write_folder<'a>(
    folder: &'a Folder,
    parent: &str,
    is_scoring: bool,
    package: &Destination,
    places: &mut Vec<Place<'a>>,
) -> Result<()> {
    let path = format!("{parent}/{}", folder.name);
    package.write(
        &format!("{path}/testdata.yaml"),
        yaml(&settings(folder, is_scoring))?,
    )?;
    for (&case, name) in folder.cases.iter().zip(&folder.case_names) {
        places.push(Place {
            case,
            stem: format!("{path}/{name}"),
            output_flags: &folder.settings.output_flags,
        });
    }
    let mut inner = folder.folders.iter();
    inner.try_for_each(|inner| write_folder(inner, &path, is_scoring, package, places))
}

fn settings(folder: &Folder, is_scoring: bool) -> TestData {
    // Kattis gives no points unless the verdict is AC.
    let (on_reject, grader_flags) = match folder.rule {
        Rule::Least => ("break", "first_error min"),
        Rule::Sum => ("continue", "first_error sum accept_if_any_accepted"),
        Rule::Best => ("continue", "first_error max accept_if_any_accepted"),
    };
    // Hosts split flags at spaces. The validators' scripts put these back.
    let joined = |flags: &[String]| {
        Vec::from_iter(flags.iter().map(|flag| flag.replace(' ', "%20"))).join(" ")
    };
    TestData {
        on_reject,
        grader_flags,
        accept_score: (is_scoring && !folder.cases.is_empty()).then_some(folder.settings.worth),
        range: is_scoring.then(|| range(folder)),
        input_validator_flags: joined(&folder.settings.input_flags),
        output_validator_flags: joined(&folder.settings.output_flags),
    }
}

/// Graders round their scores to six decimals.
fn range(folder: &Folder) -> String {
    format!("0 {}", (folder.points() * 1e6).round() / 1e6)
}
