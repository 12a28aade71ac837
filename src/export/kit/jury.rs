//! A kit's checker and interactor: the author's own, or stand-ins that never call an output wrong.

use std::path::Path;

use anyhow::Result;

use crate::export::programs::program_files;
use crate::export::{Destination, Warnings};
use crate::files;
use crate::grade::PreparedProblem;
use crate::problem::{Convention, Judging, Problem};
use crate::text::{self, UTF_8};

pub struct KitJury {
    /// With each program's path in the kit.
    pub judging: Judging<String>,
    pub has_stand_in: bool,
}

impl KitJury {
    pub fn write(
        prepared: &PreparedProblem,
        with_checker: bool,
        kit: &Destination,
        warnings: &mut Warnings,
    ) -> Result<KitJury> {
        let problem = prepared.problem;
        let has_stand_in =
            !(with_checker || problem.judging.is_built_in() || has_standard_checker(problem));
        let judging = if has_stand_in {
            stand_in(problem, kit, warnings)?
        } else {
            copy(prepared, kit, warnings)?
        };
        Ok(KitJury {
            judging,
            has_stand_in,
        })
    }

    /// Whether no program can be run, since its input is for the interactor's eyes.
    pub fn cannot_converse(&self) -> bool {
        self.has_stand_in && self.judging.interactor().is_some()
    }
}

/// Polygon's own checkers, such as `std::wcmp.cpp`, are public already.
fn has_standard_checker(problem: &Problem) -> bool {
    let settings =
        files::child(&problem.folder, "problem.xml").and_then(|path| text::read(&path, UTF_8).ok());
    let is_standard = text::pattern(r#"<checker\s[^>]*name="std::"#);
    problem.is_package
        && problem.jury.convention == Convention::Testlib
        && problem.judging.interactor().is_none()
        && settings.is_some_and(|settings| is_standard.is_match(&settings.text))
}

fn folder_for(problem: &Problem, name: &str) -> String {
    match problem.jury.convention {
        Convention::Icpc => format!("output_validators/{name}"),
        Convention::Testlib => name.to_owned(),
    }
}

fn stand_in(
    problem: &Problem,
    kit: &Destination,
    warnings: &mut Warnings,
) -> Result<Judging<String>> {
    let folder = folder_for(problem, "stand-in");
    let script = format!("{folder}/run");
    if problem.judging.interactor().is_some() || problem.jury.extra_passes > 0 {
        warnings.push(
            "the interactor may hold a solution, so it is left out, and the kit can only compile a program; \
             --with-checker puts it in"
                .to_owned(),
        );
        kit.write_script(&script, include_str!("no_interactor.sh"))?;
        return Ok(Judging::Interactor {
            interactor: folder,
            checkers: Vec::new(),
        });
    }
    warnings.push(
        "the checker may hold a solution, so it is left out, and the kit cannot tell whether an output other than \
         the sample's is right; --with-checker puts it in"
            .to_owned(),
    );
    kit.write_script(&script, include_str!("stand_in.sh"))?;
    Ok(Judging::Checkers(vec![folder]))
}

fn copy(
    prepared: &PreparedProblem,
    kit: &Destination,
    warnings: &mut Warnings,
) -> Result<Judging<String>> {
    let problem = prepared.problem;
    let mut written = Vec::new();
    let mut place = |name: &str, path: &Path| {
        let folder = folder_for(problem, name);
        for file in program_files(prepared, path)? {
            let name = format!("{folder}/{}", file.name);
            kit.write(&name, file.content)?;
            written.push(name);
        }
        anyhow::Ok(if path.is_dir() {
            folder
        } else {
            format!("{folder}/{}", files::name_of(path))
        })
    };
    let interactor = problem.judging.interactor();
    let interactor = interactor
        .map(|path| place("interactor", path))
        .transpose()?;
    let mut checkers = Vec::new();
    for (index, path) in problem.judging.checkers().iter().enumerate() {
        checkers.push(match index {
            0 => place("checker", path)?,
            _ => place(&format!("checker-{}", index + 1), path)?,
        });
    }
    if !written.is_empty() {
        warnings.push(format!("students can read {}", written.join(", ")));
    }
    Ok(Judging::resolve(interactor, checkers, &problem.reference))
}
