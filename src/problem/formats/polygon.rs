//! Polygon's full packages.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};

use super::folder::{ProblemFolder, existing, plain_file_name};
use crate::files;
use crate::message::Remark;
use crate::outcome::Severity;
use crate::problem::findings::Findings;
use crate::problem::model::{DEFAULT_POINTS, IoFiles};
use crate::problem::scoring::resolve_requirements;
use crate::problem::{
    AuthorSolution, Case, CaseRules, Expectation, Group, Judging, Jury, Limits, Member, Problem,
    Reference, Scale, ScoreRule, SourceRules, TimeLimit, ValidatorArguments, settings_files,
};
use crate::text;

/// The `n` of `_pc(n)` that gives full marks.
const FULL_PARTIAL: f64 = 200.0;

pub fn read(folder: &ProblemFolder, path: &Path, findings: &mut Findings) -> Result<Problem> {
    settings_files::report_unread(
        folder.path,
        &files::children(folder.path)?,
        Some(path),
        findings,
    );
    let source = text::read(path, folder.encoding)?.text;
    assemble(folder, &source, findings).with_context(|| path.display().to_string())
}

fn assemble(folder: &ProblemFolder, source: &str, findings: &mut Findings) -> Result<Problem> {
    let document = Document::parse(source)?;
    let root = document.root_element();
    ensure_supported(root)?;
    let judging = judging(folder.path, root, findings)?;
    let validators = [
        sources(folder.path, root, "assets/validators/validator/source")?,
        sources(folder.path, root, "assets/validator/source")?,
    ];
    let run = *all(root, "judging")
        .first()
        .context("there is no <judging>")?;
    let testset = main_testset(run, findings)?;
    let limits = limits(testset)?;
    let mut cases = cases(folder.path, testset, limits)?;
    let Scoring { groups, max_score } = scoring(testset, &cases)?;
    set_scales(&mut cases, run, &groups);
    Ok(Problem {
        name: folder.name.to_owned(),
        title: title(root).unwrap_or(folder.name).to_owned(),
        folder: folder.path.to_owned(),
        solutions: solutions(folder.path, root, cases.len(), findings)?,
        cases,
        limits,
        rules: CaseRules::default(),
        io_files: io_files(run)?,
        maze_input: None,
        reference: Reference::Solution,
        judging,
        jury: Jury {
            validators: validators.concat(),
            ..Jury::default()
        },
        scoring: groups,
        max_score: Some(max_score),
        sources: SourceRules::default(),
        is_package: true,
        ..Problem::default()
    })
}

fn title<'a>(root: Node<'a, '_>) -> Option<&'a str> {
    let names = all(root, "names/name");
    let english = names
        .iter()
        .find(|name| name.attribute("language") == Some("english"));
    english.or(names.first())?.attribute("value")
}

fn all<'a, 'b>(node: Node<'a, 'b>, path: &str) -> Vec<Node<'a, 'b>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(tag))
            .collect()
    })
}

fn value<T: std::str::FromStr>(node: Node, tag: &str) -> Result<T> {
    all(node, tag)
        .first()
        .and_then(|found| found.text()?.trim().parse().ok())
        .with_context(|| format!("<{tag}> is missing or malformed"))
}

fn source_path(folder: &Path, source: Node) -> Result<PathBuf> {
    existing(
        folder,
        source.attribute("path").context("a <source> has no path")?,
    )
}

fn sources(folder: &Path, root: Node, path: &str) -> Result<Vec<PathBuf>> {
    all(root, path)
        .into_iter()
        .map(|source| source_path(folder, source))
        .collect()
}

fn ensure_supported(root: Node) -> Result<()> {
    if let Some(kind) = all(root, "assets/checker")
        .iter()
        .find_map(|checker| checker.attribute("type").filter(|kind| *kind != "testlib"))
    {
        bail!("a checker of type `{kind}` is not supported");
    }
    ensure!(
        all(root, "files/resources/file/assets/asset")
            .iter()
            .all(|asset| asset.attribute("name") != Some("solution")),
        "graders that are compiled with the solution are not supported"
    );
    Ok(())
}

fn judging(folder: &Path, root: Node, findings: &mut Findings) -> Result<Judging> {
    let checkers = sources(folder, root, "assets/checker/source")?;
    let interactor = sources(folder, root, "assets/interactor/source")?.pop();
    if interactor.as_deref().is_some_and(asks_testlib_for_group) {
        findings.caveat(Remark::InteractorGetsNoGroup);
    }
    Ok(Judging::resolve(interactor, checkers, &Reference::Solution))
}

fn asks_testlib_for_group(source: &Path) -> bool {
    text::read(source, text::UTF_8)
        .is_ok_and(|file| file.text.contains("testlib.h") && file.text.contains("getGroup("))
}

/// Fills a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let parts = pattern
        .split_once('%')
        .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) =
        parts.with_context(|| format!("the pattern `{pattern}` has no number"))?;
    Ok(format!(
        "{before}{number:0width$}{after}",
        width = width.parse().unwrap_or(0)
    ))
}

fn main_testset<'a, 'b>(judging: Node<'a, 'b>, findings: &mut Findings) -> Result<Node<'a, 'b>> {
    ensure!(
        judging
            .attribute("run-count")
            .is_none_or(|count| count == "1"),
        "problems that run a solution twice are not supported"
    );
    let (testsets, others): (Vec<Node>, Vec<Node>) = all(judging, "testset")
        .into_iter()
        .partition(|set| set.attribute("name") == Some("tests"));
    let testset = *testsets
        .first()
        .context("there is no testset named `tests`")?;
    for other in others {
        let name = other.attribute("name").unwrap_or_default().to_owned();
        findings.caveat(Remark::TestsetNotUsed { name });
    }
    Ok(testset)
}

fn limits(testset: Node) -> Result<Limits> {
    let milliseconds: u32 = value(testset, "time-limit")?;
    Ok(Limits {
        time: TimeLimit::Seconds(f64::from(milliseconds) / 1000.0),
        memory_mib: value::<u64>(testset, "memory-limit")? >> 20,
        output_mib: 256,
    })
}

fn io_files(judging: Node) -> Result<IoFiles> {
    let file = |attribute| {
        plain_file_name(judging.attribute(attribute).map(str::to_owned)).context(attribute)
    };
    Ok(IoFiles {
        input: file("input-file")?,
        output: file("output-file")?,
    })
}

fn cases(folder: &Path, testset: Node, limits: Limits) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let tests = all(testset, "tests/test");
    for number in 1..=value(testset, "test-count")? {
        let [input, answer] = ["input-path-pattern", "answer-path-pattern"].map(|tag| {
            let found = existing(folder, &numbered(&value::<String>(testset, tag)?, number)?);
            found.context("only full packages are supported; download one with its generated tests")
        });
        let attribute = |name| tests.get(number - 1).and_then(|test| test.attribute(name));
        let mut case = Case {
            input: input?,
            answer: Some(answer?),
            worth: attribute("points").map_or(Ok(0.0), str::parse)?,
            limits,
            ..Case::default()
        };
        case.name = files::name_of(&case.input);
        case.rules.is_public = attribute("sample") == Some("true");
        let options = placing_options(attribute("group"));
        if attribute("group").is_some() {
            case.rules.checker_arguments = options.clone();
        }
        case.validator_arguments = vec![ValidatorArguments {
            validator: None,
            words: options,
        }];
        cases.push(case);
    }
    Ok(cases)
}

fn set_scales(cases: &mut [Case], judging: Node, groups: &Group) {
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    for (index, case) in cases.iter_mut().enumerate() {
        let points = if is_percent {
            100.0
        } else {
            points_at_stake(index, case, groups)
        };
        case.rules.scale = Scale {
            points,
            partial: FULL_PARTIAL,
        };
    }
}

/// Tells a testlib program where a test stands.
fn placing_options(group: Option<&str>) -> Vec<String> {
    let group = group.into_iter().flat_map(|group| ["--group", group]);
    ["--testset", "tests"]
        .into_iter()
        .chain(group)
        .map(str::to_owned)
        .collect()
}

/// A test's own points or, if it has none, those of the all-or-nothing group that it is in.
fn points_at_stake(index: usize, case: &Case, scoring: &Group) -> f64 {
    if case.worth > 0.0 {
        return case.worth;
    }
    let subgroups = scoring.members.iter().filter_map(|member| match member {
        Member::Group(group) => Some(group),
        Member::Case(_) => None,
    });
    let stake = |group: &Group| match group.score {
        ScoreRule::AllOrNothing(points) if group.cases().contains(&index) => Some(points),
        _ => None,
    };
    subgroups.chain([scoring]).find_map(stake).unwrap_or(0.0)
}

struct Scoring {
    groups: Group,
    max_score: f64,
}

fn scoring(testset: Node, cases: &[Case]) -> Result<Scoring> {
    let tests = all(testset, "tests/test");
    let worth = |members: &[usize]| members.iter().map(|&case| cases[case].worth).sum::<f64>();
    let mut groups = Vec::new();
    let mut required = Vec::new();
    let mut loose = Vec::from_iter(0..cases.len());
    let mut total = 0.0;
    for group in all(testset, "groups/group") {
        let name = group.attribute("name").unwrap_or_default();
        let members: Vec<usize> = loose
            .extract_if(.., |case| {
                tests.get(*case).and_then(|test| test.attribute("group")) == Some(name)
            })
            .collect();
        let of_cases = worth(&members);
        let (rule, points) = match group.attribute("points-policy") {
            Some("complete-group") => {
                let points = group.attribute("points").map_or(Ok(of_cases), str::parse)?;
                (ScoreRule::AllOrNothing(points), points)
            }
            Some("each-test") | None => (ScoreRule::Sum, of_cases),
            Some(other) => bail!("the points policy `{other}` is not supported"),
        };
        total += points;
        groups.push(Group::of_cases(name, members, rule));
        required.push(
            all(group, "dependencies/dependency")
                .iter()
                .filter_map(|dependency| dependency.attribute("group"))
                .map(str::to_owned)
                .collect(),
        );
    }
    resolve_requirements(&mut groups, &required)?;
    total += worth(&loose);
    groups.push(Group::of_cases("", loose, ScoreRule::Sum));
    if total > 0.0 {
        return Ok(Scoring {
            groups: Group::of_groups(groups),
            max_score: total,
        });
    }
    Ok(Scoring {
        groups: Group::of_cases("", 0..cases.len(), ScoreRule::AllOrNothing(DEFAULT_POINTS)),
        max_score: DEFAULT_POINTS,
    })
}

fn solutions(
    folder: &Path,
    root: Node,
    case_count: usize,
    findings: &mut Findings,
) -> Result<Vec<AuthorSolution>> {
    let mut solutions = Vec::new();
    for solution in all(root, "assets/solutions/solution") {
        let source = *all(solution, "source")
            .first()
            .context("a <solution> has no <source>")?;
        let path = source_path(folder, source)?;
        let tag = solution.attribute("tag").unwrap_or_default();
        let name = format!("{tag}/{}", files::name_of(&path));
        let language = source
            .attribute("type")
            .filter(|kind| ["python.2", "python.pypy2"].contains(kind))
            .map(|_| "python2".to_owned());
        let Some(rule) = Expectation::named(tag) else {
            findings.tell_author(
                Severity::Warning,
                Remark::UnsupportedTag {
                    solution: name,
                    tag: tag.to_owned(),
                },
            );
            continue;
        };
        let solution = AuthorSolution {
            name,
            path,
            language,
            rules: vec![rule],
            ..AuthorSolution::default()
        };
        solutions.push(solution.timed_if_accepted(case_count));
    }
    Ok(solutions)
}
