//! From cases' verdicts to a score: one tree of groups serves every format.

use anyhow::{Result, ensure};

use crate::outcome::Verdict;

/// What a checker may say about a case's score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Awards {
    /// A fraction of the case's worth, or points up to it.
    #[default]
    Bounded,
    Forbidden,
    Ignored,
    AnyPoints,
    PointsRequired,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub score: ScoreRule,
    pub verdict: VerdictRule,
    pub accepts_if_any_is: bool,
    /// Members after the first rejected one do not count.
    pub stops_on_reject: bool,
    /// It earns nothing unless all these cases are accepted.
    pub requires: Vec<usize>,
    /// The least that it can score if it is accepted.
    pub floor: Option<f64>,
    pub ceiling: Option<f64>,
}

#[derive(Clone, Debug)]
pub enum Member {
    Case(usize),
    Group(Group),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ScoreRule {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    AllOrNothing(f64),
    /// The package's own grader decides, given these arguments.
    Grader(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

pub type Scored = (Verdict, f64);

impl Group {
    pub fn of_cases(name: &str, cases: impl IntoIterator<Item = usize>, score: ScoreRule) -> Group {
        Group {
            name: name.to_owned(),
            members: cases.into_iter().map(Member::Case).collect(),
            score,
            ..Group::default()
        }
    }

    pub fn of_groups(groups: impl IntoIterator<Item = Group>) -> Group {
        Group {
            members: groups.into_iter().map(Member::Group).collect(),
            ..Group::default()
        }
    }

    pub fn cases(&self) -> Vec<usize> {
        let of_member = |member: &Member| match member {
            Member::Case(case) => vec![*case],
            Member::Group(group) => group.cases(),
        };
        self.members.iter().flat_map(of_member).collect()
    }

    pub fn find(&self, name: &str) -> Option<&Group> {
        let below = || {
            self.members.iter().find_map(|member| {
                if let Member::Group(group) = member {
                    group.find(name)
                } else {
                    None
                }
            })
        };
        if self.name == name {
            Some(self)
        } else {
            below()
        }
    }

    pub fn evaluate(
        &self,
        cases: &[Scored],
        grader: &impl Fn(&[String], &[Scored]) -> Result<Scored>,
    ) -> Result<Scored> {
        let mut members = Vec::new();
        for member in &self.members {
            let scored = match member {
                Member::Case(case) => cases[*case],
                Member::Group(group) => group.evaluate(cases, grader)?,
            };
            members.push(scored);
            if self.stops_on_reject && scored.0 != Verdict::Ac {
                break;
            }
        }
        let mut errors = members
            .iter()
            .map(|(verdict, _)| *verdict)
            .filter(|verdict| *verdict != Verdict::Ac);
        let rank = |verdict: &Verdict| {
            [
                Verdict::Wa,
                Verdict::Ole,
                Verdict::Tle,
                Verdict::Mle,
                Verdict::Rte,
                Verdict::Ce,
            ]
            .iter()
            .position(|known| known == verdict)
        };
        let verdict = match self.verdict {
            _ if errors.clone().any(|verdict| verdict == Verdict::Je) => Some(Verdict::Je),
            _ if self.accepts_if_any_is && errors.clone().count() < members.len() => None,
            VerdictRule::FirstError => errors.next(),
            VerdictRule::WorstError => errors.max_by_key(rank),
            VerdictRule::AlwaysAccept => None,
        };
        let scores = members.iter().map(|(_, score)| *score);
        let score = match &self.score {
            _ if members.is_empty()
                || self
                    .requires
                    .iter()
                    .any(|&case| cases[case].0 != Verdict::Ac) =>
            {
                0.0
            }
            ScoreRule::Sum => scores.sum(),
            ScoreRule::Average => scores.sum::<f64>() / members.len() as f64,
            ScoreRule::Min => scores.fold(f64::INFINITY, f64::min),
            ScoreRule::Max => scores.fold(f64::NEG_INFINITY, f64::max),
            ScoreRule::AllOrNothing(points) => verdict.map_or(*points, |_| 0.0),
            ScoreRule::Grader(arguments) if verdict != Some(Verdict::Je) => {
                return self.within_bounds(grader(arguments, &members)?);
            }
            ScoreRule::Grader(_) => 0.0,
        };
        self.within_bounds((verdict.unwrap_or(Verdict::Ac), score))
    }

    fn within_bounds(&self, (verdict, score): Scored) -> Result<Scored> {
        ensure!(
            verdict != Verdict::Ac || self.floor.is_none_or(|floor| score >= floor - 1e-6),
            "group `{}` scores {score}, which is below its range",
            self.name
        );
        ensure!(
            self.ceiling.is_none_or(|ceiling| score <= ceiling + 1e-6),
            "group `{}` scores {score}, which is past its maximum",
            self.name
        );
        Ok((verdict, score))
    }
}

/// Makes each group require the cases of the groups that it names, and of those that they name.
pub fn resolve_requirements(groups: &mut [Group], names: &[Vec<String>]) -> Result<()> {
    for index in 0..groups.len() {
        let (mut waiting, mut reached) = (vec![index], Vec::new());
        while let Some(group) = waiting.pop() {
            for name in &names[group] {
                let required = groups
                    .iter()
                    .position(|group| group.name.eq_ignore_ascii_case(name));
                let required = required.ok_or_else(|| {
                    anyhow::anyhow!(
                        "group `{}` requires `{name}`, which is not a group",
                        groups[group].name
                    )
                })?;
                ensure!(
                    required != index,
                    "group `{name}` requires itself, directly or through others"
                );
                if !reached.contains(&required) {
                    reached.push(required);
                    waiting.push(required);
                }
            }
        }
        groups[index].requires = reached
            .iter()
            .flat_map(|&required| groups[required].cases())
            .collect();
    }
    Ok(())
}
