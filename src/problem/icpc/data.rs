//! The cases in `data/`, and the flags of the default output validator.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::yaml::{Yaml, validator_arguments, words};
use super::{Package, groups, legacy_groups};
use crate::files;
use crate::outcome::Severity;
use crate::problem::{Case, Compare, Problem, Spacing, Tolerance};

pub fn read(problem: &mut Problem, package: &Package) -> Result<()> {
    let data = problem.folder.join("data");
    let mut paths = Vec::new();
    for folder in ["sample", "secret"].map(|name| data.join(name)).iter().filter(|folder| folder.is_dir()) {
        paths.extend(files::files_below(folder)?);
    }
    for other in files::children(&data)?.iter().filter(|path| !path.ends_with("sample") && !path.ends_with("secret")) {
        let name = files::relative(other, &problem.folder);
        if ["data/invalid_", "data/valid_", "data/bad"].iter().any(|start| name.starts_with(start)) {
            problem.note(Severity::Note, format!("the self-checks in {name} are not supported, and were not run"));
        } else if files::files_below(other)?.iter().any(|file| file.extension().is_some_and(|end| end == "in")) {
            problem.caveat(format!("{name} is not used: cases belong in data/sample and data/secret"));
        }
    }
    let has = |name| data.join(name).is_file() || paths.iter().any(|path| path.ends_with(name));
    // Drafts of the new format still used the old settings files.
    let has_legacy_groups = package.is_legacy || (has("testdata.yaml") && !has("test_group.yaml"));
    paths.retain(|path| !files::relative(path, &data).contains(".files/"));
    // The format has one way to name cases.
    paths.retain(|path| {
        path.extension().is_some_and(|end| ["in", "ans", "out"].iter().any(|known| end.eq_ignore_ascii_case(known)))
    });
    problem.cases = problem.pair_cases(&paths);
    for case in &mut problem.cases {
        case.name = files::relative(&case.input.with_extension(""), &data);
        case.rules.is_public = case.name.starts_with("sample/");
    }
    problem.cases.sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    if has_legacy_groups {
        legacy_groups::read(problem, package, &data)
    } else {
        groups::read(problem, package, &data)
    }?;
    let shared = files::shared_folder(problem.cases.iter().map(|case| Path::new(&case.name)))
        .map(Path::to_owned)
        .unwrap_or_default();
    // Cases that are all samples keep that word, which is what makes a name public.
    for case in problem.cases.iter_mut().filter(|case| !case.rules.is_public) {
        case.name = files::relative(Path::new(&case.name), &shared);
    }
    Ok(())
}

/// Applies the settings that both versions have, under either's names.
pub fn configure(case: &mut Case, settings: &Yaml, package: &Package, uses_default_validator: bool) -> Result<()> {
    let either = |old, new| if settings.root[new].is_null() { &settings.root[old] } else { &settings.root[new] };
    let flags =
        [package.validator_flags.clone(), words(either("output_validator_flags", "output_validator_args"))].concat();
    if uses_default_validator {
        case.rules.compare =
            default_validator(&flags).with_context(|| format!("the validator flags for {}", case.input.display()))?;
    }
    case.rules.checker_arguments = flags;
    case.rules.arguments = words(&settings.root["args"]);
    case.validator_arguments = validator_arguments(either("input_validator_flags", "input_validator_args"));
    case.validator_arguments.push((None, case.rules.arguments.clone()));
    Ok(())
}

fn default_validator(flags: &[String]) -> Result<Compare> {
    let mut compare = Compare { ignores_case: true, ..Compare::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => compare.ignores_case = false,
            "space_change_sensitive" => compare.spacing = Spacing::Kept,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let bound = flags
                    .next()
                    .and_then(|bound| bound.parse().ok())
                    .with_context(|| format!("`{flag}` needs a number"))?;
                let old = compare.tolerance.unwrap_or_default();
                let [absolute, relative] = [("relative", old.absolute), ("absolute", old.relative)]
                    .map(|(other, old)| if flag.contains(other) { old } else { bound });
                compare.tolerance = Some(Tolerance { absolute, relative, exact_integers: false });
            }
            _ => bail!("the default validator has no flag `{flag}`"),
        }
    }
    Ok(compare)
}
