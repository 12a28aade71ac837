//! A problem's scoring as the folders of `data/`.
//!
//! Samples earn nothing there, and one group cannot require another. So a sample that earns points
//! appears again in `secret`, and a group holds the cases that it requires.

use anyhow::{Result, bail};

use super::validators::OutputValidator;
use crate::export::programs::plain_name;
use crate::files::base_name;
use crate::problem::{Group, Member, Problem, ScoreRule};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Rule {
    /// All members must be accepted, and the lowest score counts.
    #[default]
    Least,
    Sum,
    Best,
}

/// What the cases of one folder have in common.
#[derive(Clone, Default, PartialEq)]
pub struct CaseSettings {
    pub worth: f64,
    pub allows_a_part: bool,
    pub input_flags: Vec<String>,
    pub output_flags: Vec<String>,
}

/// Holds either cases or folders.
#[derive(Default)]
pub struct Folder {
    pub name: String,
    pub rule: Rule,
    pub settings: CaseSettings,
    pub cases: Vec<usize>,
    pub case_names: Vec<String>,
    pub folders: Vec<Folder>,
}

pub struct Layout {
    pub is_scoring: bool,
    pub sample: Folder,
    pub secret: Folder,
}

impl Folder {
    pub fn points(&self) -> f64 {
        let of_cases = self.cases.iter().map(|_| self.settings.worth);
        let points = of_cases.chain(self.folders.iter().map(Folder::points));
        let combine = match self.rule {
            Rule::Least => f64::min,
            Rule::Sum => |a, b| a + b,
            Rule::Best => f64::max,
        };
        points.reduce(combine).unwrap_or(0.0)
    }

    /// Whether a host accepts it, if it accepts just these cases.
    pub fn is_accepted(&self, passes: &impl Fn(usize, &CaseSettings) -> bool) -> bool {
        let of_cases = self.cases.iter().map(|&case| passes(case, &self.settings));
        let mut members =
            of_cases.chain(self.folders.iter().map(|folder| folder.is_accepted(passes)));
        match self.rule {
            Rule::Least => members.all(|is_accepted| is_accepted),
            Rule::Sum | Rule::Best => members.any(|is_accepted| is_accepted),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cases.is_empty() && self.folders.is_empty()
    }

    /// A single member stands for the folder itself.
    fn of_folders(name: &str, rule: Rule, mut folders: Vec<Folder>) -> Folder {
        folders.retain(|folder| !folder.is_empty());
        let names = in_order(folders.iter().map(|folder| folder.name.as_str()));
        let is_redundant = matches!(&folders[..], [only] if only.name.is_empty());
        for (folder, name) in folders.iter_mut().zip(names) {
            folder.name = name;
        }
        let mut folder = if is_redundant {
            folders.remove(0)
        } else {
            Folder {
                rule,
                folders,
                ..Folder::default()
            }
        };
        folder.name = name.to_owned();
        folder
    }
}

impl Layout {
    pub fn new(problem: &Problem, is_scoring: bool, validator: &OutputValidator) -> Result<Layout> {
        let mut planner = Planner {
            problem,
            is_scoring,
            validator,
            repeats_samples: false,
        };
        let shows_samples = problem.judging.interactor().is_none();
        let is_shown = |case: &usize| shows_samples && problem.cases[*case].rules.is_public;
        let shown: Vec<usize> = (0..problem.cases.len()).filter(is_shown).collect();
        // A package needs some secret case.
        planner.repeats_samples =
            shown.len() == problem.cases.len() || (!shows_samples && !is_scoring);
        let mut settings = shown
            .first()
            .map(|&case| planner.settings(case, "", Some(0.0)))
            .unwrap_or_default();
        if shown
            .iter()
            .any(|&case| planner.settings(case, "", Some(0.0)).input_flags != settings.input_flags)
        {
            settings.input_flags.clear();
        }
        let mut secret = planner.group(&problem.scoring)?;
        secret.name = "secret".to_owned();
        Ok(Layout {
            is_scoring,
            sample: Folder {
                name: "sample".to_owned(),
                ..planner.folder(Rule::Least, settings, shown)
            },
            secret,
        })
    }
}

struct Planner<'a> {
    problem: &'a Problem,
    is_scoring: bool,
    validator: &'a OutputValidator,
    /// Whether samples are in `secret` even where they earn nothing.
    repeats_samples: bool,
}

impl Planner<'_> {
    fn group(&self, group: &Group) -> Result<Folder> {
        let (mut rule, points) = match group.score {
            ScoreRule::AllOrNothing(points) => (Rule::Least, Some(points)),
            ScoreRule::Min => (Rule::Least, None),
            ScoreRule::Sum => (Rule::Sum, None),
            ScoreRule::Max => (Rule::Best, None),
            _ => bail!(
                "the way that group `{}` is scored cannot be exported",
                group.name
            ),
        };
        if !self.is_scoring {
            rule = Rule::Least;
        }
        let (mut cases, mut inner) = (Vec::new(), Vec::new());
        for member in &group.members {
            match member {
                Member::Case(case) => cases.push(*case),
                Member::Group(subgroup) if points.is_some() => cases.extend(subgroup.cases()),
                Member::Group(subgroup) => inner.push(self.group(subgroup)?),
            }
        }
        let earns = self.is_scoring && group.maximum(&|case| self.problem.cases[case].worth) > 0.0;
        if !earns && !self.repeats_samples {
            cases.retain(|&case| !self.problem.cases[case].rules.is_public);
        }
        let mut members = self.runs(&cases, rule, &group.name, points);
        members.extend(inner);
        let own = Folder::of_folders(&group.name, rule, members);
        if !earns || group.requires.is_empty() {
            return Ok(own);
        }
        let required = self.runs(&group.requires, Rule::Least, "", Some(own.points()));
        let required = Folder::of_folders("required", Rule::Least, required);
        let own = Folder {
            name: "own".to_owned(),
            ..own
        };
        Ok(Folder::of_folders(
            &group.name,
            Rule::Least,
            vec![required, own],
        ))
    }

    /// One folder for each run of cases that have the same settings.
    fn runs(&self, cases: &[usize], rule: Rule, group: &str, points: Option<f64>) -> Vec<Folder> {
        let settings = |case: usize| self.settings(case, group, points);
        let runs = cases.chunk_by(|&a, &b| settings(a) == settings(b));
        runs.map(|run| self.folder(rule, settings(run[0]), run.to_vec()))
            .collect()
    }

    fn folder(&self, rule: Rule, settings: CaseSettings, cases: Vec<usize>) -> Folder {
        let names = cases
            .iter()
            .map(|&case| base_name(&self.problem.cases[case].name));
        Folder {
            rule,
            settings,
            case_names: in_order(names),
            cases,
            ..Folder::default()
        }
    }

    /// `points` are those of a group that earns all or nothing.
    fn settings(&self, index: usize, group: &str, points: Option<f64>) -> CaseSettings {
        let case = &self.problem.cases[index];
        let worth = if self.is_scoring {
            points.unwrap_or(case.worth)
        } else {
            0.0
        };
        let allows_a_part = worth > 0.0 && points.is_none();
        let arguments = case.validator_arguments.iter();
        let mut input_flags: Vec<String> = arguments.flat_map(|own| own.words.clone()).collect();
        if case.groups.iter().any(|own| own == group) {
            input_flags.extend(["--group".to_owned(), group.to_owned()]);
        }
        CaseSettings {
            worth,
            allows_a_part,
            input_flags,
            output_flags: self.validator.flags(case, allows_a_part.then_some(worth)),
        }
    }
}

/// Plain names, numbered if a host would otherwise sort them differently.
fn in_order<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let plain = |name: &str| match name {
        "" => "cases".to_owned(),
        _ => plain_name(name).replace('.', "_"),
    };
    let names: Vec<String> = names.map(plain).collect();
    // Some hosts sort the names of the files, and others those of the cases.
    let precedes = |a: &String, b: &String| a < b && format!("{a}.") < format!("{b}.");
    if names.is_sorted_by(precedes) {
        return names;
    }
    let width = names.len().to_string().len();
    let numbered = |(index, name): (usize, &String)| format!("{:0width$}-{name}", index + 1);
    names.iter().enumerate().map(numbered).collect()
}

#[cfg(test)]
mod tests {
    use super::in_order;

    #[test]
    fn names_are_numbered_only_to_keep_their_order() {
        assert_eq!(
            in_order(["01", "02", "big one"].into_iter()),
            ["01", "02", "big_one"]
        );
        assert_eq!(in_order(["2", "10"].into_iter()), ["1-2", "2-10"]);
        assert_eq!(in_order(["小", "大"].into_iter()), ["1-_", "2-_"]);
    }
}
