use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::settings::Settings;
use super::status::Status;
use crate::author::{GenOptions, Wishes, generate, random_seed};
use crate::grade::PreparedProblem;
use crate::maze::generate::{Kind, Size, parse_size};
use crate::text::{plural, visible};

#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's folder or name
    problem: PathBuf,
    /// The same seed gives the same cases on every machine [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add exactly this many [default: a rounded set that catches every known mistake]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    count: Option<u32>,
    /// Add them to this group, within its limits; needed where several groups have points
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Only mazes of this kind
    #[arg(long)]
    kind: Option<Kind>,
    /// Only mazes of this size, such as 20 or 10x30; with a `generator` and no mazes, its largest SIZE
    #[arg(long, value_name = "ROWSxCOLS", value_parser = parse_size)]
    size: Option<Size>,
}

pub fn run(arguments: &Arguments, settings: &Settings) -> Result<Status> {
    let problem = settings.problem(&arguments.problem)?;
    let options = GenOptions {
        seed: arguments.seed.unwrap_or_else(random_seed),
        group: arguments.group.clone(),
        wishes: Wishes {
            count: arguments.count.map(|count| count as usize),
            kind: arguments.kind,
            size: arguments.size,
        },
    };
    let added = generate(
        &PreparedProblem::for_authoring(&settings.judge_for(&problem)?, &problem),
        &options,
    )?;
    let list: String = added
        .iter()
        .map(|new| format!("{}  {}\n", visible(&new.input.to_string_lossy()), new.kind))
        .collect();
    console::say(&format!("{list}Added {}.\n", plural(added.len(), "case")))?;
    console::say(&seed_note(options.seed))?;
    if let Some(spec) = &problem.maze_input
        && (problem.jury.generator.is_none() || options.wishes.names_a_shape())
    {
        console::say(&format!(
            "They keep promises = {}. If the statement guarantees more or less, say so in [maze].\n",
            spec.promises.names()
        ))?;
    }
    Ok(Status::Done)
}

pub fn seed_note(seed: u64) -> String {
    format!("To make the same cases again, give --seed {seed}. Keep it from students.\n")
}
