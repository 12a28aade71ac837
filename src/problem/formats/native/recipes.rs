//! The lists under `generate`, as cases.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use clap::ValueEnum;
use rustc_hash::FxHashMap;
use toml::Spanned;

use crate::maze::generate::{Kind, parse_size};
use crate::problem::Case;
use crate::problem::formats::folder::existing;
use crate::problem::formats::toml_places::SettingsFile;
use crate::problem::naming::is_public;
use crate::problem::recipe::{Identity, Line, Maker, Recipe};
use crate::problem::subtask::folder_for;
use crate::text::Diagnostic;

pub struct RecipeReader<'a, 'source> {
    pub folder: &'a Path,
    pub file: &'a SettingsFile<'source>,
    /// The problem's `seed`.
    pub secret: Option<u64>,
    pub has_mazes: bool,
}

impl RecipeReader<'_, '_> {
    /// One case a line, in their order.
    pub fn cases(&self, group: Option<&str>, lines: &[Spanned<String>]) -> Result<Vec<Case>> {
        let mut seen = FxHashMap::<Line, usize>::default();
        let mut cases = Vec::new();
        for written in lines {
            let place = self.file.place_at(written.span().start);
            let fault = |cause: anyhow::Error| {
                let cause = format!("`{}`: {cause:#}", written.get_ref());
                Diagnostic::at(&place.file, place.line, cause)
            };
            let line = Line::parse(written.get_ref()).map_err(fault)?;
            let chosen_seed = line.chosen_seed().map_err(fault)?;
            let maker = self.maker(&line, chosen_seed).map_err(fault)?;
            let repeats = seen.entry(line.clone()).or_default();
            let identity = Identity {
                secret: self.secret,
                group: group.unwrap_or_default(),
                line: &line,
                repeat: *repeats,
            };
            *repeats += 1;
            let mut case = Case {
                name: match group {
                    Some(group) => format!("{}/{}", folder_for(group), identity.name()),
                    None => identity.name(),
                },
                groups: Vec::from_iter(group.map(str::to_owned)),
                ..Case::default()
            };
            case.rules.is_public = is_public(&case.name);
            case.recipe = Some(Recipe {
                seed: chosen_seed.unwrap_or(identity.seed()),
                line,
                place,
                maker,
            });
            cases.push(case);
        }
        Ok(cases)
    }

    fn maker(&self, line: &Line, chosen_seed: Option<u32>) -> Result<Maker> {
        let program = existing(self.folder, line.command());
        if !self.has_mazes {
            return program.map(Maker::Program);
        }
        let Ok(kind) = Kind::from_str(line.command(), true) else {
            let kinds: Vec<&str> = Kind::value_variants()
                .iter()
                .map(|kind| kind.name())
                .collect();
            return program.map(Maker::Program).map_err(|cause| {
                anyhow!("{cause}, and the kinds of maze are {}", kinds.join(", "))
            });
        };
        let size = match line.plain_arguments()[..] {
            [] => None,
            [size] => Some(parse_size(size).map_err(|cause| anyhow!(cause))?),
            _ => bail!("a kind of maze takes only a size, such as 20 or 10x30"),
        };
        ensure!(
            self.secret.is_some() || chosen_seed.is_some(),
            "any student could make this maze; put a number of your own at the top of the file, such as `seed = {}`",
            fastrand::u64(1 << 52..1 << 53)
        );
        Ok(Maker::Maze { kind, size })
    }
}
