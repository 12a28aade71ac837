//! Groups and scoring by `testdata.yaml`.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::Package;
use super::data::configure;
use super::yaml::{Yaml, other_keys, words};
use crate::outcome::Verdict;
use crate::problem::{Group, Member, Problem, ScoreRule, VerdictRule};

#[rustfmt::skip]
const KEYS: [&str; 10] = [
    "on_reject", "grading", "grader_flags", "input_validator_flags", "output_validator_flags", "accept_score", "reject_score",
    "range", "input_validator_args", "output_validator_args",
];

pub fn read(problem: &mut Problem, package: &Package, data: &Path) -> Result<()> {
    let all = 0..problem.cases.len();
    let mut reader = Reader { problem, package, data };
    let (mut root, settings) = reader.group("", all, &Yaml::default(), None)?;
    if ignores_sample(&settings) && !matches!(root.score, ScoreRule::Grader(_)) {
        root.members.retain(|member| !matches!(member, Member::Group(group) if group.name == "sample"));
    }
    if !package.is_scoring {
        problem.scoring = Group { score: ScoreRule::AllOrNothing(100.0), ..Group::of_groups([root]) };
        return Ok(());
    }
    let accepted: Vec<_> = problem.cases.iter().map(|case| (Verdict::Ac, case.worth)).collect();
    let if_all_accepted =
        root.evaluate(&accepted, &|_, members| Ok((Verdict::Ac, members.iter().map(|(_, score)| score).sum())));
    let top =
        words(&settings.root["range"]).get(1).and_then(|top| top.parse::<f64>().ok()).filter(|top| top.is_finite());
    problem.max_score = top.map_or(if_all_accepted.map(|(_, score)| score), Ok)?;
    problem.scoring = root;
    Ok(())
}

fn ignores_sample(settings: &Yaml) -> bool {
    words(&settings.root["grader_flags"]).iter().any(|flag| flag == "ignore_sample")
}

struct Reader<'a> {
    problem: &'a mut Problem,
    package: &'a Package,
    data: &'a Path,
}

impl Reader<'_> {
    /// `rejection_ends` is how far the enclosing groups stop if this one is rejected.
    fn group(
        &mut self,
        name: &str,
        cases: Range<usize>,
        outer: &Yaml,
        rejection_ends: Option<usize>,
    ) -> Result<(Group, Yaml)> {
        let own =
            Yaml::read(&self.data.join(name).join("testdata.yaml"), &self.problem.sources, self.package.encoding)?;
        if let Some(key) = other_keys(&own.root, &KEYS).next() {
            bail!("{}: `{key}` is not supported", own.path.display());
        }
        let settings = own.inheriting(outer);
        let mut group = self.rules(name, &settings).with_context(|| settings.path.display().to_string())?;
        let passes_rejection_up = group.verdict != VerdictRule::AlwaysAccept
            && !group.accepts_if_any_is
            && !matches!(group.score, ScoreRule::Grader(_));
        let stops_at =
            group.stops_on_reject.then(|| rejection_ends.filter(|_| passes_rejection_up).unwrap_or(cases.end));
        let ignores_sample = name.is_empty() && ignores_sample(&settings);
        let prefix = if name.is_empty() { String::new() } else { format!("{name}/") };
        let mut index = cases.start;
        while index < cases.end {
            if let Some((folder, _)) = self.problem.cases[index].name[prefix.len()..].split_once('/') {
                let inner = format!("{prefix}{folder}");
                let count = self.problem.cases[index..cases.end]
                    .iter()
                    .take_while(|case| case.name.starts_with(&format!("{inner}/")))
                    .count();
                group.members.push(Member::Group(
                    self.group(&inner, index..index + count, &settings, stops_at.filter(|_| !ignores_sample))?.0,
                ));
                index += count;
                continue;
            }
            let uses_default_validator = self.problem.needs_answers();
            let case = &mut self.problem.cases[index];
            configure(case, &settings, self.package, uses_default_validator)?;
            case.worth = settings.number(&settings.root, "accept_score")?.unwrap_or(1.0);
            case.consolation = settings.number(&settings.root, "reject_score")?.unwrap_or(0.0);
            case.awards = self.package.awards;
            case.blocks = Vec::from_iter(stops_at.map(|end| index + 1..end));
            group.members.push(Member::Case(index));
            index += 1;
        }
        Ok((group, settings))
    }

    fn rules(&self, name: &str, settings: &Yaml) -> Result<Group> {
        let stops_on_reject = match settings.root["on_reject"].as_str() {
            None | Some("break") => true,
            Some("continue") => false,
            Some(other) => bail!("`on_reject: {other}` is neither `break` nor `continue`"),
        };
        let mut group =
            Group { name: name.to_owned(), verdict: VerdictRule::WorstError, stops_on_reject, ..Group::default() };
        let flags = words(&settings.root["grader_flags"]);
        if settings.root["grading"] == "custom" {
            ensure!(self.problem.jury.grader.is_some(), "`grading: custom` needs a program in graders/");
            return Ok(Group { score: ScoreRule::Grader(flags), ..group });
        }
        for flag in flags {
            match flag.as_str() {
                "worst_error" => group.verdict = VerdictRule::WorstError,
                "first_error" => group.verdict = VerdictRule::FirstError,
                "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
                "sum" => group.score = ScoreRule::Sum,
                "avg" => group.score = ScoreRule::Average,
                "min" => group.score = ScoreRule::Min,
                "max" => group.score = ScoreRule::Max,
                "accept_if_any_accepted" => group.accepts_if_any_is = true,
                "ignore_sample" => {}
                _ => bail!("the default grader has no flag `{flag}`"),
            }
        }
        Ok(group)
    }
}
