//! From cases' verdicts to a score: one tree of groups serves every format.

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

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
    /// Nor if any of these groups is barred in turn. They are given by their places beside it.
    pub follows: Vec<usize>,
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

/// What a case or a group got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scored {
    pub verdict: Verdict,
    pub score: f64,
}

/// What one of [`Group::subtasks`] got.
pub struct SubtaskScore<'a> {
    pub group: &'a Group,
    pub scored: Scored,
    /// The first case that failed, among its own or else among those that it requires.
    pub lost_on: Option<usize>,
}

/// For `VerdictRule::WorstError`, from the mildest.
const BY_SEVERITY: [Verdict; 6] = [
    Verdict::Wa,
    Verdict::Ole,
    Verdict::Tle,
    Verdict::Mle,
    Verdict::Rte,
    Verdict::Ce,
];

impl Member {
    fn as_group(&self) -> Option<&Group> {
        match self {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        }
    }
}

impl ScoreRule {
    /// `None` if a grader decides.
    fn combine(&self, scores: &[f64], verdict: Verdict) -> Option<f64> {
        let scores = scores.iter().copied();
        Some(match self {
            ScoreRule::Sum => scores.sum(),
            ScoreRule::Average => scores.clone().sum::<f64>() / scores.len() as f64,
            ScoreRule::Min => scores.fold(f64::INFINITY, f64::min),
            ScoreRule::Max => scores.fold(f64::NEG_INFINITY, f64::max),
            ScoreRule::AllOrNothing(points) if verdict == Verdict::Ac => *points,
            ScoreRule::AllOrNothing(_) => 0.0,
            ScoreRule::Grader(_) => return None,
        })
    }
}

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
        if self.name == name {
            return Some(self);
        }
        self.members
            .iter()
            .find_map(|member| member.as_group()?.find(name))
    }

    /// The named groups whose scores add up to this one's, as far down as that holds.
    pub fn subtasks(&self) -> Vec<&Group> {
        match self.summands() {
            Some(parts) => parts.into_iter().flat_map(Group::subtasks).collect(),
            None if self.name.is_empty() => Vec::new(),
            None => vec![self],
        }
    }

    /// Its members, if they are all groups and its score is just their sum.
    fn summands(&self) -> Option<Vec<&Group>> {
        let is_a_sum =
            self.score == ScoreRule::Sum && self.requires.is_empty() && !self.members.is_empty();
        if !is_a_sum {
            return None;
        }
        self.members.iter().map(Member::as_group).collect()
    }

    pub fn evaluate_subtasks(
        &self,
        cases: &[Scored],
        grader: &impl Fn(&[String], &[Scored]) -> Result<Scored>,
    ) -> Result<Vec<SubtaskScore<'_>>> {
        let mut scores = Vec::new();
        let mut waiting = vec![(self, self.failed_requirement(cases))];
        while let Some((group, barrier)) = waiting.pop() {
            if let Some(parts) = group.summands() {
                waiting.extend(parts.into_iter().zip(group.barriers(cases)).rev());
            } else if !group.name.is_empty() {
                let own_failure = group
                    .cases()
                    .into_iter()
                    .find(|&case| cases[case].verdict != Verdict::Ac);
                scores.push(SubtaskScore {
                    group,
                    scored: group.evaluate_unless(barrier.is_some(), cases, grader)?,
                    lost_on: own_failure.or(barrier),
                });
            }
        }
        Ok(scores)
    }

    /// What it scores if every case gets its `worth`; 0 if only a grader knows.
    pub fn maximum(&self, worth: &impl Fn(usize) -> f64) -> f64 {
        let of_member = |member: &Member| match member {
            Member::Case(case) => worth(*case),
            Member::Group(group) => group.maximum(worth),
        };
        let scores: Vec<f64> = self.members.iter().map(of_member).collect();
        self.ceiling
            .or(self.score.combine(&scores, Verdict::Ac))
            .filter(|maximum| maximum.is_finite())
            .unwrap_or(0.0)
    }

    fn failed_requirement(&self, cases: &[Scored]) -> Option<usize> {
        let mut required = self.requires.iter().copied();
        required.find(|&case| cases[case].verdict != Verdict::Ac)
    }

    /// For each member, a failed case that bars it, directly or through the groups that it follows.
    fn barriers(&self, cases: &[Scored]) -> Vec<Option<usize>> {
        let groups: Vec<Option<&Group>> = self.members.iter().map(Member::as_group).collect();
        let mut barriers: Vec<Option<usize>> = groups
            .iter()
            .map(|group| (*group)?.failed_requirement(cases))
            .collect();
        let mut followers = FxHashMap::<usize, Vec<usize>>::default();
        for (place, group) in groups.iter().enumerate() {
            for &followed in group.iter().flat_map(|group| &group.follows) {
                followers.entry(followed).or_default().push(place);
            }
        }
        let mut barred: Vec<usize> = (0..groups.len())
            .filter(|&place| barriers[place].is_some())
            .collect();
        while let Some(place) = barred.pop() {
            for follower in followers.remove(&place).into_iter().flatten() {
                if barriers[follower].is_none() {
                    barriers[follower] = barriers[place];
                    barred.push(follower);
                }
            }
        }
        barriers
    }

    pub fn evaluate(
        &self,
        cases: &[Scored],
        grader: &impl Fn(&[String], &[Scored]) -> Result<Scored>,
    ) -> Result<Scored> {
        self.evaluate_unless(self.failed_requirement(cases).is_some(), cases, grader)
    }

    fn evaluate_unless(
        &self,
        is_barred: bool,
        cases: &[Scored],
        grader: &impl Fn(&[String], &[Scored]) -> Result<Scored>,
    ) -> Result<Scored> {
        let mut members = Vec::new();
        for (member, barrier) in self.members.iter().zip(self.barriers(cases)) {
            let scored = match member {
                Member::Case(case) => cases[*case],
                Member::Group(group) => group.evaluate_unless(barrier.is_some(), cases, grader)?,
            };
            members.push(scored);
            if self.stops_on_reject && scored.verdict != Verdict::Ac {
                break;
            }
        }
        let verdict = self.verdict_of(&members);
        if members.is_empty() || is_barred {
            return self.within_bounds(Scored {
                verdict,
                score: 0.0,
            });
        }
        if let ScoreRule::Grader(arguments) = &self.score
            && verdict != Verdict::Je
        {
            return self.within_bounds(grader(arguments, &members)?);
        }
        let scores: Vec<f64> = members.iter().map(|member| member.score).collect();
        let score = self.score.combine(&scores, verdict).unwrap_or(0.0);
        self.within_bounds(Scored { verdict, score })
    }

    fn verdict_of(&self, members: &[Scored]) -> Verdict {
        let has = |verdict| members.iter().any(|member| member.verdict == verdict);
        if has(Verdict::Je) {
            return Verdict::Je;
        }
        if self.accepts_if_any_is && has(Verdict::Ac) {
            return Verdict::Ac;
        }
        let mut errors = members
            .iter()
            .map(|member| member.verdict)
            .filter(|verdict| *verdict != Verdict::Ac);
        let severity = |verdict: &Verdict| BY_SEVERITY.iter().position(|known| known == verdict);
        let error = match self.verdict {
            VerdictRule::FirstError => errors.next(),
            VerdictRule::WorstError => errors.max_by_key(severity),
            VerdictRule::AlwaysAccept => None,
        };
        error.unwrap_or(Verdict::Ac)
    }

    fn within_bounds(&self, scored: Scored) -> Result<Scored> {
        let Scored { verdict, score } = scored;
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
        Ok(scored)
    }
}

/// Makes each group require the cases of the groups that it names, and follow those groups.
pub fn resolve_requirements(groups: &mut [Group], names: &[Vec<String>]) -> Result<()> {
    let places = groups
        .iter()
        .enumerate()
        .map(|(place, group)| (group.name.to_ascii_lowercase(), place));
    let places: FxHashMap<String, usize> = places.collect();
    for (index, names) in names.iter().enumerate() {
        for name in names {
            let required = *places.get(&name.to_ascii_lowercase()).with_context(|| {
                format!(
                    "group `{}` requires `{name}`, which is not a group",
                    groups[index].name
                )
            })?;
            let cases = groups[required].cases();
            groups[index].requires.extend(cases);
            groups[index].follows.push(required);
        }
    }
    ensure_no_circle(groups)
}

fn ensure_no_circle(groups: &[Group]) -> Result<()> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        OnThePath,
        Done,
    }
    let mut visits = vec![Visit::NotYet; groups.len()];
    for start in 0..groups.len() {
        let mut path = vec![(start, groups[start].follows.iter())];
        visits[start] = Visit::OnThePath;
        while let Some((group, rest)) = path.last_mut() {
            let Some(&next) = rest.next() else {
                visits[*group] = Visit::Done;
                path.pop();
                continue;
            };
            match visits[next] {
                Visit::OnThePath => bail!(
                    "group `{}` requires itself, directly or through others",
                    groups[next].name
                ),
                Visit::Done => {}
                Visit::NotYet => {
                    visits[next] = Visit::OnThePath;
                    path.push((next, groups[next].follows.iter()));
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    fn evaluate(group: &Group) -> Result<Scored> {
        let cases = [(Ac, 6.0), (Wa, 1.0), (Rte, 2.0), (Ac, 3.0), (Je, 0.0)];
        let cases = cases.map(|(verdict, score)| Scored { verdict, score });
        group.evaluate(&cases, &|_, members| Ok(members[0]))
    }

    #[test]
    fn each_rule_gives_its_verdict_and_score() {
        let four = |rule| Group::of_cases("", 0..4, rule);
        let sum = || four(ScoreRule::Sum);
        for (group, verdict, score) in [
            (sum(), Wa, 12.0),
            (four(ScoreRule::Average), Wa, 3.0),
            (four(ScoreRule::Min), Wa, 1.0),
            (four(ScoreRule::Max), Wa, 6.0),
            (four(ScoreRule::AllOrNothing(50.0)), Wa, 0.0),
            (four(ScoreRule::Grader(Vec::new())), Ac, 6.0),
            (
                Group::of_cases("", [0, 3], ScoreRule::AllOrNothing(50.0)),
                Ac,
                50.0,
            ),
            (
                Group::of_cases("", 0..5, ScoreRule::Grader(Vec::new())),
                Je,
                0.0,
            ),
            (
                Group {
                    verdict: VerdictRule::WorstError,
                    ..sum()
                },
                Rte,
                12.0,
            ),
            (
                Group {
                    accepts_if_any_is: true,
                    ..sum()
                },
                Ac,
                12.0,
            ),
            (
                Group {
                    stops_on_reject: true,
                    ..sum()
                },
                Wa,
                7.0,
            ),
            (
                Group {
                    requires: vec![1],
                    ..sum()
                },
                Wa,
                0.0,
            ),
            (Group::of_groups([sum(), four(ScoreRule::Max)]), Wa, 18.0),
        ] {
            assert_eq!(
                evaluate(&group).unwrap(),
                Scored { verdict, score },
                "{group:?}"
            );
        }
        assert!(
            evaluate(&Group {
                ceiling: Some(11.0),
                ..sum()
            })
            .is_err()
        );
    }

    #[test]
    fn requirements_are_inherited_and_may_not_form_a_circle() {
        let mut groups = [("a", 0), ("b", 1), ("c", 2)]
            .map(|(name, case)| Group::of_cases(name, [case], ScoreRule::Sum));
        let mut names = [vec![], vec!["A".to_owned()], vec!["b".to_owned()]];
        resolve_requirements(&mut groups, &names).unwrap();
        let whole = Group::of_groups(groups.clone());
        let cases = [Wa, Ac, Ac].map(|verdict| Scored {
            verdict,
            score: f64::from(verdict == Ac),
        });
        let subtasks = whole
            .evaluate_subtasks(&cases, &|_, members| Ok(members[0]))
            .unwrap();
        assert!(
            subtasks
                .iter()
                .all(|subtask| subtask.scored.score == 0.0 && subtask.lost_on == Some(0))
        );
        assert_eq!(subtasks.len(), 3);
        names[0].push("c".to_owned());
        assert!(resolve_requirements(&mut groups, &names).is_err());
    }
}
