use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

use super::console;
use super::generate::seed_note;
use super::settings::{Settings, workspace_of};
use super::status::Status;
use crate::author::{Template, random_seed, scaffold, templates};
use crate::text::{nearest, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make, such as problems/first
    #[arg(required_unless_present = "list")]
    path: Option<PathBuf>,
    /// The exercise to start from; --list shows them
    #[arg(long, value_name = "NAME", default_value = "shortest", value_parser = TemplateName, hide_possible_values = true)]
    template: &'static Template,
    /// The same seed gives the same secret cases [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Show the templates, one a line
    #[arg(long, conflicts_with_all = ["path", "template"])]
    list: bool,
}

/// Offers the names to shell completions, and reads the catalogue only when it is needed.
#[derive(Clone)]
struct TemplateName;

impl TypedValueParser for TemplateName {
    type Value = &'static Template;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        StringValueParser::new()
            .try_map(|name| find(&name))
            .parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(names().map(PossibleValue::new)))
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    templates().iter().map(|template| template.name.as_str())
}

fn find(name: &str) -> Result<&'static Template, String> {
    let found = templates().iter().find(|template| template.name == name);
    found.ok_or_else(|| {
        format!(
            "there is no such template; the nearest is `{}`, and `mazejudge new --list` shows them all",
            nearest(name, names()).unwrap_or_default()
        )
    })
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    console::say(&match &arguments.path {
        Some(path) => make(path, arguments, settings)?,
        None => listing(),
    })?;
    Ok(Status::Done)
}

fn listing() -> String {
    let width = names().map(str::len).max().unwrap_or(0);
    templates()
        .iter()
        .map(|template| format!("{:width$}  {}\n", template.name, template.summary))
        .collect()
}

fn make(path: &Path, arguments: &Arguments, settings: &Settings) -> Result<String> {
    let seed = arguments.seed.unwrap_or_else(random_seed);
    let judge = settings.judge(&workspace_of(path), [])?;
    let made = scaffold(&judge, path, arguments.template, seed)?;
    let parts = if made.has_solution {
        format!("settings, {} cases and a solution", made.cases)
    } else {
        format!("settings and {} cases", made.cases)
    };
    let path = visible(&path.to_string_lossy());
    Ok(format!(
        "Made {path} with a statement, {parts}. Check it with: mazejudge verify {path}\n{}",
        seed_note(seed)
    ))
}
