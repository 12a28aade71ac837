//! Flags to settings, progress and exit codes. One file a command.

mod checks;
mod console;
mod doctor;
mod dry_run;
mod export;
mod generate;
mod grade;
mod marking;
mod merge;
mod new;
mod report_flags;
mod reports;
mod settings;
mod solve;
mod status;
mod stored_flags;
mod stress;
mod test;
mod verify;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use settings::Settings;
use status::Status;

/// A batch grader for maze exercises and contest problems
#[derive(Parser)]
#[command(
    name = "mazejudge",
    version,
    after_help = "Example:\n  mazejudge new problems/first && mazejudge verify\n\nExit codes: 0 the job was done, 1 a check failed, 2 the job could not be done in full."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Grade every submission on every case
    #[command(
        after_help = "The table [grade] of mazejudge.toml can hold the flags that a course repeats.\n\nExample:\n  mazejudge grade --submissions class.zip --csv grades.csv --html report --feedback notes"
    )]
    Grade(Box<grade::Arguments>),
    /// Try one program on a problem, or on any folder of inputs and answers
    #[command(
        after_help = "Example:\n  mazejudge test problems/maze-shortest maze.py --case sample"
    )]
    Test(test::Arguments),
    /// Check problems: their inputs, stored answers and the author's solutions
    #[command(after_help = "Example:\n  mazejudge verify --strict problems/maze-shortest")]
    Verify(verify::Arguments),
    /// Print the reference answer for an input, or store the answers of all cases
    #[command(
        after_help = "Example:\n  mazejudge solve problems/maze-shortest problems/maze-shortest/cases/sample.in"
    )]
    Solve(solve::Arguments),
    /// Add cases to a problem
    #[command(
        after_help = "Example:\n  mazejudge gen problems/maze-shortest --kind loops --size 21x41 --count 3"
    )]
    Gen(generate::Arguments),
    /// Hunt for an input that a program fails, and shrink it
    #[command(
        after_help = "Example:\n  mazejudge stress problems/maze-shortest submissions/dfs-not-shortest/maze-shortest.c"
    )]
    Stress(stress::Arguments),
    /// Make a problem folder that passes `verify --strict`
    #[command(after_help = "Example:\n  mazejudge new problems/labyrinth --template any-path")]
    New(new::Arguments),
    /// Make a kit for students to test against, or an ICPC package
    #[command(
        after_help = "Example:\n  mazejudge export problems/maze-shortest --to student kits/maze-shortest"
    )]
    Export(export::Arguments),
    #[command(hide = true)]
    ExportedValidator(export::ValidatorArguments),
    /// Join the results of shards into those of one run
    #[command(
        after_help = "Example:\n  mazejudge merge shard-1.json shard-2.json --csv grades.csv"
    )]
    Merge(merge::Arguments),
    /// Show the sandbox layers and the languages that work on this host
    #[command(after_help = "Example:\n  mazejudge doctor")]
    Doctor,
    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  mazejudge completions bash > ~/.local/share/bash-completion/completions/mazejudge"
    )]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let status = parse().and_then(run).unwrap_or_else(|error| {
        console::complain("error", &error);
        Status::Incomplete
    });
    ExitCode::from(status as u8)
}

/// With the workspace's stored flags, for the commands that grade a class.
fn parse() -> Result<Cli> {
    let mut definition = Cli::command();
    let typed = definition.get_matches_mut();
    let cli = Cli::from_arg_matches(&typed)?;
    let workspace = match &cli.command {
        Command::Grade(arguments) => arguments.dir.as_path(),
        Command::Merge(_) => Path::new("."),
        _ => return Ok(cli),
    };
    let (name, typed) = typed.subcommand().expect("there is a command");
    let command = definition.find_subcommand(name).expect("it was parsed");
    let stored = stored_flags::read(workspace, command, typed, cli.settings.encoding)?;
    if stored.is_empty() {
        return Ok(cli);
    }
    let listed = stored.join(" ".as_ref());
    console::complain("note", &format!("mazejudge.toml adds {}", listed.display()));
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let end_of_flags = words
        .iter()
        .position(|word| word == "--")
        .unwrap_or(words.len());
    words.splice(end_of_flags..end_of_flags, stored);
    Ok(Cli::parse_from(words))
}

fn run(Cli { command, settings }: Cli) -> Result<Status> {
    settings.start_workers()?;
    match command {
        Command::Grade(arguments) => grade::run(&arguments, &settings),
        Command::Test(arguments) => test::run(&arguments, &settings),
        Command::Verify(arguments) => verify::run(&arguments, &settings),
        Command::Solve(arguments) => solve::run(&arguments, &settings),
        Command::Gen(arguments) => generate::run(&arguments, &settings),
        Command::Stress(arguments) => stress::run(&arguments, &settings),
        Command::New(arguments) => new::run(&arguments, &settings),
        Command::Export(arguments) => export::run(&arguments, &settings),
        Command::ExportedValidator(arguments) => export::validate(&arguments, &settings),
        Command::Merge(arguments) => merge::run(&arguments, &settings),
        Command::Doctor => doctor::run(&settings),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mazejudge", &mut script);
            console::verbatim(&script).map(|()| Status::Done)
        }
    }
}
