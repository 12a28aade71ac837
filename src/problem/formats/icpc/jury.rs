//! Finding a package's validators and its grader.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::settings::{Kind, Limits};
use crate::files;
use crate::message::Remark;
use crate::problem::{Convention, Judging, Jury, Reference};

pub struct FoundJury {
    pub judging: Judging,
    pub jury: Jury,
    pub caveats: Vec<Remark>,
}

pub fn find(folder: &Path, kind: Kind, limits: &Limits) -> Result<FoundJury> {
    ensure!(
        files::child(folder, "static_validator").is_none(),
        "{}: static validators are not supported",
        folder.display()
    );
    let mut checkers = output_validators(folder)?;
    let mut graders = programs(&folder.join("graders"))?;
    let needs_validator = kind.has_custom_validator || kind.is_interactive || kind.is_multi_pass;
    ensure!(
        !needs_validator || !checkers.is_empty(),
        "problem.yaml asks for an output validator, and the package has none"
    );
    ensure!(
        !kind.is_interactive || checkers.len() == 1,
        "an interactive problem has exactly one output validator"
    );
    ensure!(graders.len() <= 1, "a package has at most one grader");
    let mut caveats = Vec::new();
    if kind.is_legacy && !needs_validator && !checkers.is_empty() {
        caveats.push(Remark::ValidatorNotUsed);
        checkers.clear();
    }
    let passes = limits
        .validation_passes
        .map_or(2, |passes| passes.0 as usize)
        .max(2);
    let interactor = if kind.is_interactive {
        checkers.pop()
    } else {
        None
    };
    let judging = Judging::resolve(interactor, checkers, &Reference::Solution);
    let jury = Jury {
        convention: Convention::Icpc,
        validators: [
            programs(&folder.join("input_validators"))?,
            programs(&folder.join("input_format_validators"))?,
        ]
        .concat(),
        generator: None,
        grader: graders.pop(),
        extra_passes: if kind.is_multi_pass { passes - 1 } else { 0 },
        time_limit: Some(limits.validation_time.map_or(60.0, |seconds| seconds.0)),
    };
    Ok(FoundJury {
        judging,
        jury,
        caveats,
    })
}

fn output_validators(package: &Path) -> Result<Vec<PathBuf>> {
    let Some(folder) = files::child(package, "output_validator") else {
        return programs(&package.join("output_validators"));
    };
    Ok(match &files::children(&folder)?[..] {
        [] => Vec::new(),
        // Drafts of the format kept the program one level down.
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![folder],
    })
}

fn programs(folder: &Path) -> Result<Vec<PathBuf>> {
    const NOT_PROGRAMS: [&str; 7] = ["h", "hpp", "md", "txt", "pyc", "class", "o"];
    let mut paths = files::children(folder)?;
    paths.retain(|path| {
        path.is_dir()
            || path
                .extension()
                .is_some_and(|end| !NOT_PROGRAMS.iter().any(|other| end == *other))
    });
    Ok(paths)
}
