//! Catching a secret that was linked or copied into a folder that students get.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::samples::is_sample;
use crate::files;
use crate::problem::{Maker, Problem};

/// Each by its path without links.
pub struct Secrets {
    /// No link may lead to these.
    places: FxHashSet<PathBuf>,
    /// Nor may any file be a copy of these, which are listed by size.
    originals: FxHashMap<u64, Vec<PathBuf>>,
}

impl Secrets {
    pub fn of(problem: &Problem) -> Result<Secrets> {
        let mut originals = Vec::from_iter(problem.jury.generator.clone());
        originals.extend(
            problem
                .solutions
                .iter()
                .map(|solution| solution.path.clone()),
        );
        originals.extend(files::child(&problem.folder, "problem.toml"));
        // Answers are short enough to be alike by chance.
        let mut places = Vec::from_iter(files::child(&problem.folder, "submissions"));
        let mut public = FxHashSet::default();
        for case in &problem.cases {
            match case.recipe.as_ref().map(|recipe| &recipe.maker) {
                Some(Maker::Program(generator)) => originals.push(generator.clone()),
                Some(Maker::Maze { .. }) => {}
                None if is_sample(problem, case) => drop(public.insert(files::read(&case.input)?)),
                None => {
                    originals.push(case.input.clone());
                    places.extend(case.answer.clone());
                }
            }
        }
        let public_sizes: FxHashSet<u64> = public.iter().map(|input| input.len() as u64).collect();
        let mut secrets = Secrets {
            places: places.iter().map(|path| files::resolve(path)).collect(),
            originals: FxHashMap::default(),
        };
        for path in originals {
            let size = path.metadata()?.len();
            if path.is_dir() {
                secrets.places.insert(files::resolve(&path));
            } else if size > 0
                && !(public_sizes.contains(&size) && public.contains(&files::read(&path)?))
            {
                secrets.originals.entry(size).or_default().push(path);
            }
        }
        Ok(secrets)
    }

    pub fn ensure_none_below(&self, folder: &Path) -> Result<()> {
        for path in files::files_below(folder)? {
            if let Some(secret) = self.behind(&path)? {
                bail!(
                    "students would get {}, which is the same as {}; take it out of {}",
                    path.display(),
                    secret.display(),
                    folder.display()
                );
            }
        }
        Ok(())
    }

    fn behind(&self, path: &Path) -> Result<Option<PathBuf>> {
        let target = files::resolve(path);
        if target.ancestors().any(|place| self.places.contains(place)) {
            return Ok(Some(target));
        }
        let content = files::read(path)?;
        for original in self
            .originals
            .get(&(content.len() as u64))
            .into_iter()
            .flatten()
        {
            if files::read(original)? == content {
                return Ok(Some(original.clone()));
            }
        }
        Ok(None)
    }
}
