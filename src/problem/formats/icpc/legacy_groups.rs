//! Groups and scoring by `testdata.yaml`.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::case_settings::CaseSettings;
use super::package::{PASS_FAIL_POINTS, Package, TestData};
use crate::message::Remark;
use crate::problem::formats::yaml::{
    Number, OtherKeys, Words, refuse_other_keys, those_set, unsupported,
};
use crate::problem::{Awards, Case, Group, Member, ScoreRule, VerdictRule};

pub const FILE: &str = "testdata.yaml";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    on_reject: Option<String>,
    grading: Option<String>,
    grader_flags: Option<Words>,
    accept_score: Option<Number>,
    reject_score: Option<Number>,
    range: Option<Words>,
    #[serde(flatten)]
    for_cases: CaseSettings,
    #[serde(flatten)]
    other: OtherKeys,
}

pub fn read(mut cases: Vec<Case>, package: &Package) -> Result<TestData> {
    let everything = Folder {
        name: String::new(),
        cases: 0..cases.len(),
        rejection_ends: None,
    };
    let mut reader = Reader {
        package,
        cases: &mut cases,
        caveats: Vec::new(),
    };
    let root = reader.group(&everything, &Settings::default())?;
    let caveats = reader.caveats;
    if !package.kind.is_scoring {
        let scoring = Group {
            score: ScoreRule::AllOrNothing(PASS_FAIL_POINTS),
            ..Group::of_groups([root])
        };
        return Ok(TestData {
            cases,
            scoring,
            max_score: Some(PASS_FAIL_POINTS),
            caveats,
        });
    }
    Ok(TestData {
        max_score: best_score(&root, &cases),
        cases,
        scoring: root,
        caveats,
    })
}

/// `None` where a validator or a grader is free to give any score.
fn best_score(group: &Group, cases: &[Case]) -> Option<f64> {
    if group.ceiling.is_some() {
        return group.ceiling;
    }
    let best_of = |member: &Member| match member {
        Member::Group(inner) => best_score(inner, cases),
        Member::Case(index) if cases[*index].awards == Awards::PointsRequired => None,
        Member::Case(index) => Some(cases[*index].worth),
    };
    let scores: Vec<f64> = group.members.iter().map(best_of).collect::<Option<_>>()?;
    match group.score {
        _ if scores.is_empty() => Some(0.0),
        ScoreRule::Sum => Some(scores.iter().sum()),
        ScoreRule::Average => Some(scores.iter().sum::<f64>() / scores.len() as f64),
        ScoreRule::Min => scores.into_iter().reduce(f64::min),
        ScoreRule::Max => scores.into_iter().reduce(f64::max),
        ScoreRule::AllOrNothing(points) => Some(points),
        ScoreRule::Grader(_) => None,
    }
}

struct Folder {
    /// From `data`, which itself has no name.
    name: String,
    cases: Range<usize>,
    /// How far the enclosing groups stop if this one is rejected.
    rejection_ends: Option<usize>,
}

impl Folder {
    /// How far judging stops when one of its members is rejected.
    fn stops_at(&self, group: &Group) -> Option<usize> {
        if !group.stops_on_reject {
            return None;
        }
        let passes_rejection_up = group.verdict != VerdictRule::AlwaysAccept
            && !group.accepts_if_any_is
            && !matches!(group.score, ScoreRule::Grader(_));
        match self.rejection_ends {
            Some(end) if passes_rejection_up => Some(end),
            _ => Some(self.cases.end),
        }
    }
}

struct Reader<'a> {
    package: &'a Package<'a>,
    cases: &'a mut [Case],
    caveats: Vec<Remark>,
}

impl Reader<'_> {
    fn group(&mut self, folder: &Folder, outer: &Settings) -> Result<Group> {
        let path = self.package.data.join(&folder.name).join(FILE);
        let own: Settings = self.package.read_yaml(&path)?;
        refuse_other_keys(&path, &own.other)?;
        self.caveats
            .extend(unsupported(&path, own.unsupported_keys(self.package)));
        let settings = own.inheriting(outer, self.package);
        let mut group = settings
            .empty_group(&folder.name, self.package)
            .with_context(|| path.display().to_string())?;
        let stops_at = folder.stops_at(&group);
        let ignores_sample = folder.name.is_empty()
            && settings
                .grader_flags
                .as_ref()
                .is_some_and(|flags| flags.contains("ignore_sample"));
        let mut next = folder.cases.start;
        while next < folder.cases.end {
            if let Some(inner) =
                self.subfolder_at(next, folder, if ignores_sample { None } else { stops_at })
            {
                group
                    .members
                    .push(Member::Group(self.group(&inner, &settings)?));
                next = inner.cases.end;
            } else {
                let case = settings.applied_to(self.cases[next].clone(), self.package)?;
                self.cases[next] = Case {
                    blocks: Vec::from_iter(stops_at.map(|end| next + 1..end)),
                    ..case
                };
                group.members.push(Member::Case(next));
                next += 1;
            }
        }
        if ignores_sample && !matches!(group.score, ScoreRule::Grader(_)) {
            group
                .members
                .retain(|member| !matches!(member, Member::Group(inner) if inner.name == "sample"));
        }
        Ok(group)
    }

    /// The folder in `outer` that begins with this case, unless the case lies in `outer` itself.
    fn subfolder_at(
        &self,
        first: usize,
        outer: &Folder,
        rejection_ends: Option<usize>,
    ) -> Option<Folder> {
        let prefix = if outer.name.is_empty() {
            String::new()
        } else {
            format!("{}/", outer.name)
        };
        let (own_name, _) = self.cases[first].name[prefix.len()..].split_once('/')?;
        let name = format!("{prefix}{own_name}");
        let inside = format!("{name}/");
        let count = self.cases[first..outer.cases.end]
            .iter()
            .take_while(|case| case.name.starts_with(&inside))
            .count();
        Some(Folder {
            name,
            cases: first..first + count,
            rejection_ends,
        })
    }
}

impl Settings {
    /// What `problem.yaml` sets comes first, then this file, then the files further out.
    fn inheriting(self, outer: &Settings, package: &Package) -> Settings {
        let overall = &package.grading;
        Settings {
            on_reject: self.on_reject.or(outer.on_reject.clone()),
            grading: self.grading.or(outer.grading.clone()),
            grader_flags: self.grader_flags.or(outer.grader_flags.clone()),
            accept_score: overall
                .accept_score
                .or(self.accept_score)
                .or(outer.accept_score),
            reject_score: overall
                .reject_score
                .or(self.reject_score)
                .or(outer.reject_score),
            range: overall.range.clone().or(self.range).or(outer.range.clone()),
            for_cases: self.for_cases.inheriting(&outer.for_cases),
            other: OtherKeys::new(),
        }
    }

    fn unsupported_keys(&self, package: &Package) -> Vec<String> {
        let is_pass_fail = !package.kind.is_scoring;
        let mut keys = those_set([
            ("accept_score", is_pass_fail && self.accept_score.is_some()),
            ("reject_score", is_pass_fail && self.reject_score.is_some()),
            (
                "range",
                self.range.is_some() && (is_pass_fail || self.bounds().is_none()),
            ),
            (
                "grading",
                self.grading
                    .as_deref()
                    .is_some_and(|grading| !["default", "custom"].contains(&grading)),
            ),
        ]);
        keys.extend(self.for_cases.unsupported_keys(package));
        keys
    }

    /// The lowest and the highest score.
    fn bounds(&self) -> Option<[f64; 2]> {
        let [low, high] = &self.range.as_ref()?.0[..] else {
            return None;
        };
        Some([
            Number::try_from(low.clone()).ok()?.0,
            Number::try_from(high.clone()).ok()?.0,
        ])
    }

    fn applied_to(&self, case: Case, package: &Package) -> Result<Case> {
        let mut case = self.for_cases.applied_to(case, package)?;
        case.worth = self.accept_score.map_or(1.0, |score| score.0);
        case.rejected_score = self.reject_score.map_or(0.0, |score| score.0);
        case.rules.allows_score_on_rejection = true;
        case.awards = match package.kind {
            kind if kind.validator_gives_scores => Awards::PointsRequired,
            kind if kind.is_scoring && !kind.is_legacy => Awards::AnyPoints,
            _ => Awards::Forbidden,
        };
        Ok(case)
    }

    fn empty_group(&self, name: &str, package: &Package) -> Result<Group> {
        let stops_on_reject = match self.on_reject.as_deref() {
            None | Some("break") => true,
            Some("continue") => false,
            Some(other) => bail!("`on_reject: {other}` is neither `break` nor `continue`"),
        };
        let bounds = if package.kind.is_scoring {
            self.bounds()
        } else {
            None
        };
        let group = Group {
            name: name.to_owned(),
            verdict: VerdictRule::WorstError,
            stops_on_reject: package.grading.stops_on_reject().unwrap_or(stops_on_reject),
            floor: bounds.map(|[low, _]| low),
            ceiling: bounds.map(|[_, high]| high).filter(|high| high.is_finite()),
            ..Group::default()
        };
        let flags = self.grader_flags.clone().unwrap_or_default().0;
        if self.grading.as_deref() == Some("custom") {
            ensure!(
                package.jury.grader.is_some(),
                "`grading: custom` needs a program in graders/"
            );
            return Ok(Group {
                score: ScoreRule::Grader(flags),
                ..group
            });
        }
        with_default_grader(group, &flags)
    }
}

fn with_default_grader(mut group: Group, flags: &[String]) -> Result<Group> {
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict = VerdictRule::WorstError,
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
