//! ICPC problem packages, `legacy` and `2025-09`, with DOMjudge's additions.

mod data;
mod groups;
mod legacy_groups;
mod solutions;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Awards, Convention, Jury, Problem, Running, SourceRules, TimeLimit};
use crate::files;
use crate::text::{self, Encoding};
use yaml::{Yaml, words};

#[rustfmt::skip]
const KEYS: [&str; 22] = [
    "problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source", "source_url", "license",
    "rights_owner", "embargo_until", "keywords", "limits", "validation", "validator_flags", "grading", "scoring",
    "languages", "allow_file_writing", "constants", "libraries",
];

#[rustfmt::skip]
const LIMITS: [&str; 11] = [
    "time_limit", "time_resolution", "time_multipliers", "time_multiplier", "time_safety_margin", "memory", "output", "code",
    "validation_time", "validation_output", "validation_passes",
];

/// Our name for one of the format's language codes.
pub fn language_name(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        other => other,
    }
}

/// What `problem.yaml` says about the way that cases are judged.
struct Package {
    is_legacy: bool,
    is_scoring: bool,
    awards: Awards,
    validator_flags: Vec<String>,
    encoding: &'static Encoding,
}

pub fn read(problem: &mut Problem, path: &Path, encoding: &'static Encoding) -> Result<()> {
    let yaml = Yaml::read(path, &SourceRules::default(), encoding)?;
    let (root, limits) = (&yaml.root, &yaml.root["limits"]);
    let is_legacy = match root["problem_format_version"].as_str() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2025-09" | "2023-07" | "2023-07-draft") => false,
        Some(other) => bail!("{}: the format version `{other}` is not supported", path.display()),
    };
    for key in yaml::other_keys(root, &KEYS).chain(yaml::other_keys(limits, &LIMITS)) {
        problem.caveat(format!("{}: `{key}` is not supported, and has no effect", path.display()));
    }
    let kinds = [words(&root["type"]), words(&root["validation"])].concat();
    let known = ["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer", "default", "custom", "score"];
    if let Some(kind) = kinds.iter().find(|kind| !known.contains(&kind.as_str())) {
        bail!("{}: the type `{kind}` is not supported", path.display());
    }
    let is = |kind: &str| kinds.iter().any(|listed| listed == kind);
    ensure!(
        files::child(&problem.folder, "static_validator").is_none(),
        "{}: static validators are not supported",
        problem.folder.display()
    );
    if is("submit-answer") {
        problem.caveat("`submit-answer` is not enforced: programs are graded as well as answer files");
    }
    let name = &root["name"];
    let title =
        name.as_str().or(name["en"].as_str()).or(name.as_object().and_then(|names| names.values().next()?.as_str()));
    problem.title = title.unwrap_or(&problem.name).to_owned();
    let mib = |key, default| anyhow::Ok(yaml.positive(limits, key)?.map_or(default, |mib| mib.ceil() as u64));
    problem.running = Running {
        memory_mib: mib("memory", if is_legacy { 1024 } else { 2048 })?,
        output_mib: mib("output", 8)?,
        ..Running::default()
    };
    problem.time_limit = time_limit(problem, &yaml, is_legacy, encoding)?;
    problem.sources = source_rules(problem, &yaml)?;
    problem.jury = jury(
        problem,
        !is_legacy || is("custom"),
        is("custom") || is("interactive") || is("multi-pass"),
        is("interactive"),
    )?;
    problem.jury.time_limit = yaml.positive(limits, "validation_time")?.or(Some(60.0));
    if is("multi-pass") {
        problem.jury.extra_passes = yaml.positive(limits, "validation_passes")?.unwrap_or(2.0).max(2.0) as usize - 1;
    }
    let awards = match (is_legacy, is("score"), is("scoring")) {
        (true, true, _) => Awards::PointsRequired,
        (false, _, true) => Awards::AnyPoints,
        _ => Awards::Forbidden,
    };
    let package = Package {
        is_legacy,
        is_scoring: is("scoring"),
        awards,
        validator_flags: words(&root["validator_flags"]),
        encoding,
    };
    data::read(problem, &package)?;
    if is_legacy { problem.read_solutions() } else { solutions::read(problem, encoding) }?;
    if root["grading"]["objective"] == "min" {
        problem.caveat("`objective: min` is not supported: scores are reported as they are, and lower is better");
        problem.solutions.iter_mut().flat_map(|solution| &mut solution.rules).for_each(|rule| rule.is_partial = false);
    }
    Ok(())
}

fn time_limit(problem: &mut Problem, yaml: &Yaml, is_legacy: bool, encoding: &'static Encoding) -> Result<TimeLimit> {
    let limits = &yaml.root["limits"];
    let read = |name| {
        files::child(&problem.folder, name).map(|path| text::read(&path, encoding).map(|file| file.text)).transpose()
    };
    let ini = read("domjudge-problem.ini")?.unwrap_or_default();
    let setting = |key| {
        ini.lines()
            .filter_map(|line| line.split_once('='))
            .find(|(name, _)| name.trim() == key)
            .map(|(_, value)| value.trim().trim_matches(['"', '\'']))
    };
    for key in ["special_run", "special_compare"] {
        let has_own_validator =
            ["output_validator", "output_validators"].iter().any(|name| problem.folder.join(name).is_dir());
        ensure!(
            has_own_validator || setting(key).is_none_or(str::is_empty),
            "domjudge-problem.ini: `{key}` is not supported"
        );
    }
    let seconds = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|seconds| (0.001..=3600.0).contains(seconds))
            .with_context(|| format!("DOMjudge's time limit `{}` is not a number of seconds", text.trim()))
    };
    let domjudge =
        setting("timelimit").map(str::to_owned).or(read(".timelimit")?).as_deref().map(seconds).transpose()?;
    let stated = yaml.positive(limits, "time_limit")?;
    if let Some(name) = setting("name").filter(|_| yaml.root["name"].is_null()) {
        problem.title = name.to_owned();
    }
    if let Some((domjudge, stated)) = domjudge.zip(stated).filter(|(domjudge, stated)| domjudge != stated) {
        problem.caveat(format!("DOMjudge's time limit of {domjudge} s is used, but problem.yaml says {stated} s"));
    }
    let factor =
        yaml.positive(&limits["time_multipliers"], "ac_to_time_limit")?.or(yaml.positive(limits, "time_multiplier")?);
    let derived = TimeLimit::Derived {
        factor: factor.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
        resolution: yaml.positive(limits, "time_resolution")?.unwrap_or(1.0),
    };
    Ok(domjudge.or(stated).map_or(derived, TimeLimit::Seconds))
}

fn source_rules(problem: &Problem, yaml: &Yaml) -> Result<SourceRules> {
    let mut constants = Vec::new();
    for (name, value) in yaml.root["constants"].as_object().into_iter().flatten() {
        let plain = if value.is_object() { &value["value"] } else { value };
        constants.extend([name.clone(), format!("{name}.value")].map(|name| (name, yaml::scalar(plain))));
        constants.extend(
            value
                .as_object()
                .into_iter()
                .flatten()
                .map(|(variant, value)| (format!("{name}.{variant}"), yaml::scalar(value))),
        );
    }
    let languages = &yaml.root["languages"];
    Ok(SourceRules {
        constants,
        include: files::child(&problem.folder, "include"),
        allowed_languages: (!languages.is_null() && languages != "all").then(|| words(languages)),
        size_limit: yaml.positive(&yaml.root["limits"], "code")?.map(|kib| kib as usize * 1024),
    })
}

fn jury(problem: &mut Problem, may_validate: bool, must_validate: bool, is_interactive: bool) -> Result<Jury> {
    let programs = |names: &[&str]| -> Result<Vec<PathBuf>> {
        let is_program = |path: &PathBuf| {
            path.is_dir()
                || path.extension().is_some_and(|end| {
                    !["h", "hpp", "md", "txt", "pyc", "class", "o"].iter().any(|other| end == *other)
                })
        };
        Ok(names
            .iter()
            .map(|name| files::children(&problem.folder.join(name)))
            .collect::<Result<Vec<_>>>()?
            .concat()
            .into_iter()
            .filter(is_program)
            .collect())
    };
    let mut checkers = match files::child(&problem.folder, "output_validator") {
        // Drafts of the format kept the program one level down.
        Some(folder) => match &files::children(&folder)?[..] {
            [] => Vec::new(),
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![folder],
        },
        None => programs(&["output_validators"])?,
    };
    let (validators, mut graders) =
        (programs(&["input_validators", "input_format_validators"])?, programs(&["graders"])?);
    ensure!(
        !must_validate || !checkers.is_empty(),
        "problem.yaml asks for an output validator, and the package has none"
    );
    ensure!(!is_interactive || checkers.len() == 1, "an interactive problem has exactly one output validator");
    ensure!(graders.len() <= 1, "a package has at most one grader");
    if !may_validate && !checkers.is_empty() {
        problem.caveat("the output validator is not used, because problem.yaml does not say `validation: custom`");
        checkers.clear();
    }
    let interactor = if is_interactive { checkers.pop() } else { None };
    Ok(Jury {
        convention: Convention::Icpc,
        checkers,
        interactor,
        validators,
        grader: graders.pop(),
        ..Jury::default()
    })
}
