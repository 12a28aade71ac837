//! Telling which problem a file or folder is named for.

use rustc_hash::FxHashMap;

use crate::files::split_extension;
use crate::problem::Location;

/// Covers every problem of the workspace, graded in this run or not.
pub struct ProblemNames {
    exact: FxHashMap<String, usize>,
    /// By letters and digits alone, because a Java class or Python module cannot be `maze-count`.
    /// `None` where that would be ambiguous.
    loose: FxHashMap<String, Option<usize>>,
}

fn loosened(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl ProblemNames {
    pub fn new(locations: &[Location]) -> ProblemNames {
        let mut names = ProblemNames { exact: FxHashMap::default(), loose: FxHashMap::default() };
        for (index, location) in locations.iter().enumerate() {
            for name in [&location.name, &location.long_name] {
                names.exact.insert(name.clone(), index);
                names
                    .loose
                    .entry(loosened(name))
                    .and_modify(|known| *known = known.filter(|known| *known == index))
                    .or_insert(Some(index));
                names.exact.entry(name.to_lowercase()).or_insert(index);
            }
        }
        names.loose.remove("");
        names
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        // Browsers save a second download as `name (1)`.
        let uncopied = || {
            name.strip_suffix(')')?
                .rsplit_once('(')
                .filter(|(_, copy)| copy.parse::<u8>().is_ok())
                .map(|(name, _)| name.trim_end())
        };
        let find = |name: &str| self.exact.get(name).or_else(|| self.exact.get(&name.to_lowercase())).copied();
        find(name).or_else(|| self.find(uncopied()?)).or_else(|| *self.loose.get(&loosened(name))?)
    }

    /// The problem that the last parts of a path are named for; the more parts, the better.
    pub fn ending(&self, path: &str) -> Option<usize> {
        let starts = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
        starts.into_iter().find_map(|start| self.find(&path[start..]))
    }

    /// The innermost folder of `path` that is named for a problem, and the path from there.
    pub fn enclosing<'a>(&self, path: &'a str) -> Option<(usize, &'a str)> {
        path.rmatch_indices('/').find_map(|(slash, _)| {
            let folder = &path[..slash];
            let folder = if super::archive::is_zip(folder) { split_extension(folder).0 } else { folder };
            Some((self.ending(folder)?, &path[slash + 1..]))
        })
    }

    /// `alice_maze` or `maze-alice` as (`alice`, `maze`).
    pub fn split_flat<'a>(&self, stem: &'a str) -> Option<(&'a str, &'a str)> {
        let cuts = || stem.match_indices(['_', '-', ' ', '.']).map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let mut pairs = cuts()
            .chain(cuts().collect::<Vec<_>>().into_iter().rev().map(|(problem, contestant)| (contestant, problem)));
        pairs.find(|(contestant, problem)| !contestant.is_empty() && self.exact.contains_key(&problem.to_lowercase()))
    }
}
