use std::io::Read;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::console;
use super::settings::{Settings, locate_problem, workspace_of};
use super::status::Status;
use crate::export::{
    Destination, objection_to_input, objection_to_output, write_kit, write_package,
};
use crate::files;
use crate::problem::LoadedProblem;
use crate::text::{plural, some_of, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's folder or name
    problem: PathBuf,
    /// Who gets it
    #[arg(long, value_name = "FORM")]
    to: Form,
    /// A new or empty folder, or an earlier export
    path: PathBuf,
    /// Give students the checker and the interactor too; only if they hold no solution
    #[arg(long)]
    with_checker: bool,
    /// Make a package without scores, in which a solution must pass every case
    #[arg(long)]
    pass_fail: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    /// The samples, settings, drivers and statement, and nothing secret
    Student,
    /// A whole ICPC package, for DOMjudge or Kattis
    Icpc,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let Arguments {
        to,
        with_checker,
        pass_fail,
        ..
    } = *arguments;
    ensure!(
        !with_checker || to == Form::Student,
        "--with-checker goes with --to student"
    );
    ensure!(
        !pass_fail || to == Form::Icpc,
        "--pass-fail goes with --to icpc"
    );
    let location = locate_problem(&arguments.problem)?;
    let loaded = LoadedProblem::load(&location, settings.encoding);
    let problem = &loaded.problem?;
    let destination = Destination::open(&arguments.path, &problem.folder)?;
    let workspace = workspace_of(&location.path);
    let judge = settings.judge(&workspace, [problem.folder.clone()])?;
    let exported = match to {
        Form::Student => write_kit(&judge, problem, with_checker, &destination)?,
        Form::Icpc => write_package(&judge, problem, pass_fail, &destination)?,
    };
    let others = destination.commit()?;

    let caveats = loaded.findings.caveats.iter();
    let mut warnings: Vec<String> = caveats.map(|caveat| caveat.message.to_string()).collect();
    warnings.extend(exported.warnings);
    let has_languages = |path: &PathBuf| {
        crate::text::read(path, settings.encoding).is_ok_and(|file| file.text.contains("language"))
    };
    if let Some(languages) = files::child(&workspace, "mazejudge.toml").filter(has_languages) {
        warnings.push(format!(
            "the languages in {} are not part of an export",
            languages.display()
        ));
    }
    if !others.is_empty() {
        warnings.push(format!(
            "the folder also holds files of your own: {}",
            some_of(&others)
        ));
    }
    for warning in &warnings {
        console::complain("warning", warning);
    }
    let contents = match to {
        Form::Student => format!("a kit with {}", plural(exported.cases, "sample")),
        Form::Icpc => format!("a package with {}", plural(exported.cases, "case")),
    };
    let path = visible(&arguments.path.to_string_lossy());
    console::say(&format!("Wrote {contents} to {path}.\n"))?;
    Ok(Status::Done)
}

/// What the scripts of an exported package call.
#[derive(clap::Args)]
pub struct ValidatorArguments {
    /// The folder with the rules
    folder: PathBuf,
    #[command(subcommand)]
    subject: Subject,
}

/// What is on standard input.
#[derive(clap::Subcommand)]
enum Subject {
    Input { flags: Vec<String> },
    Output { input: PathBuf, answer: PathBuf },
}

pub fn validate(arguments: &ValidatorArguments, settings: &Settings) -> Result<Status> {
    let problem = settings.problem(&arguments.folder)?;
    let mut text = Vec::new();
    std::io::stdin().read_to_end(&mut text)?;
    let objection = match &arguments.subject {
        Subject::Input { flags } => objection_to_input(&problem, flags, &text),
        Subject::Output { input, answer } => {
            let judge = settings.without_cache().judge(&arguments.folder, [])?;
            objection_to_output(
                &judge,
                &problem,
                files::read(input)?,
                files::read(answer)?,
                &text,
            )?
        }
    };
    if let Some(objection) = &objection {
        console::say(&format!("{}\n", visible(objection)))?;
    }
    Ok(Status::of(false, objection.is_some()))
}
