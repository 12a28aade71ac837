use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::settings::{Settings, workspace_of};
use super::status::Status;
use crate::author::{Template, scaffold};
use crate::text::visible;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to make, such as problems/first
    path: PathBuf,
    /// The exercise to start from
    #[arg(long, default_value = "shortest")]
    template: Template,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let cases = scaffold(
        &settings.judge(&workspace_of(&arguments.path), [])?,
        &arguments.path,
        arguments.template,
    )?;
    let path = visible(&arguments.path.to_string_lossy());
    console::say(&format!(
        "Made {path} with a statement, settings, {cases} cases and a solution. Check it with: mazejudge verify {path}\n"
    ))?;
    Ok(Status::Done)
}
